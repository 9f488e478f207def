//! An audit's misses in the report.

use std::cmp::Reverse;

use itertools::Itertools;

use super::markup::{address, details, table, table_of_html, text};
use crate::base::text::{counted, some_of};
use crate::evidence::audit::{Audited, ListedMiss, by_value, field_names};
use crate::store::MISSES;

/// The page shows so many misses of a cause, so many values of a field, and so many of the log's fields.
const MOST_MISSES: usize = 1_000;
const MOST_VALUES: usize = 50;
const MOST_FIELDS: usize = 100;
const MOST_COLUMNS: usize = 6;

/// A table for each field. Those that say in words what a unit is come first, and are open.
pub fn by_field(misses: &[&ListedMiss]) -> String {
    let of_field = |(name, is_word): (&str, bool)| {
        let values = by_value(misses, name);
        let row = |(value, misses): &(&str, Vec<&ListedMiss>)| {
            let causes = misses
                .iter()
                .map(|it| it.cause)
                .counts()
                .into_iter()
                .sorted_by_key(|it| (Reverse(it.1), it.0));
            vec![
                value.to_string(),
                misses.len().to_string(),
                some_of(causes.map(|(it, count)| format!("{it} ({count})"))),
            ]
        };
        let headings = [name, "misses", "causes"].map(str::to_owned).into();
        let rows = [headings].into_iter().chain(values.iter().take(MOST_VALUES).map(row));
        let summary = format!(
            "{name}: {}{}",
            counted(values.len() as u64, "value"),
            first(MOST_VALUES, values.len())
        );
        details(&summary, is_word && values.len() > 1, &table("words", rows.collect()))
    };
    field_names(misses)
        .into_iter()
        .sorted_by_key(|it| !it.1)
        .take(MOST_FIELDS)
        .map(of_field)
        .join("")
}

fn first(most: usize, all: usize) -> String {
    if all > most { format!(", of which the first {most} are shown") } else { String::new() }
}

/// A table for each cause, the largest first.
pub fn each(audited: &Audited, misses: &[&ListedMiss]) -> String {
    let names = field_names(misses)
        .into_iter()
        .filter(|it| it.1)
        .map(|it| it.0)
        .take(MOST_COLUMNS)
        .collect_vec();
    let row = |it: &&&ListedMiss| {
        let picture = match &it.page {
            Some(page) => {
                format!(r#"<a href="{}{}">picture</a>"#, address(page), text(&it.anchor()))
            }
            None => format!(
                "<code>{}</code>",
                text(&format!("view {} --line {} --ticks 1", shell_words::quote(&it.log), it.line))
            ),
        };
        let own = [
            format!("{}:{}", it.log, it.line),
            it.tick.to_string(),
            it.id.to_string(),
            it.summary.clone(),
        ];
        let fields = names.iter().map(|name| it.fields.get(*name).iter().join(""));
        [picture].into_iter().chain(own.into_iter().chain(fields).map(|cell| text(&cell))).collect()
    };
    let groups = misses.iter().into_group_map_by(|it| (it.known_as.is_some(), it.cause));
    let groups = groups
        .into_iter()
        .sorted_by_key(|&((is_known, cause), ref all)| (is_known, Reverse(all.len()), cause));
    let mut tables = groups.map(|((is_known, cause), all)| {
        let headings = ["see", "log", "tick", "unit", "differs"]
            .iter()
            .chain(&names)
            .map(|it| text(it))
            .collect();
        let rows = [headings].into_iter().chain(all.iter().take(MOST_MISSES).map(row));
        let known = if is_known { ", known" } else { "" };
        let summary = format!("{cause}{known}: {}{}", all.len(), first(MOST_MISSES, all.len()));
        details(
            &summary,
            misses.len() <= MOST_MISSES,
            &table_of_html("words misses", rows.collect()),
        )
    });
    let (listed, all) = (misses.len(), audited.judged.saturating_sub(audited.exact));
    let how_many = if (listed as u64) < all {
        format!("the first {listed} of the {all}")
    } else {
        "all".to_owned()
    };
    match listed {
        0 => String::new(),
        _ => format!(
            "<p><a href=\"{MISSES}\">{MISSES}</a> has {how_many}, with every field.</p>\n{}",
            tables.join("")
        ),
    }
}
