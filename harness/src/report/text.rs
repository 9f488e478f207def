//! A summary for the terminal or a log. What matters most comes last, where the eye lands.

use std::fmt::Display;

use itertools::Itertools;

use super::style::{BAD, BOLD, GOOD};
use super::table::table;
use crate::base::error::Status;
use crate::base::text::printable;
use crate::evidence::summary::Summary;
use crate::evidence::tally::KindTally;

const WIDTH: usize = 100;

/// Which of the long lists of counts are asked for.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub rules: bool,
    pub boundaries: bool,
    pub statistics: bool,
}

pub fn render(summary: &Summary, counts: Counts) -> String {
    let mut paragraphs = vec![printable(&summary.heading())];
    // Stored cases are not meant to cover the law, so a rule that they miss is no news.
    let has_news = |tally: &KindTally| summary.seed.is_some() && tally.unfired().next().is_some();
    paragraphs.extend(summary.kinds.iter().filter(|it| counts.rules || has_news(it)).map(rules));
    if counts.boundaries {
        paragraphs.extend(summary.kinds.iter().map(boundaries));
    }
    if counts.statistics {
        paragraphs.push(printable(&summary.statistics().join("\n")));
    }
    if !summary.kinds.is_empty() {
        paragraphs.push(table(summary.table(), 1));
    }
    paragraphs.push(printable(&summary.remarks().join("\n")));
    paragraphs
        .extend((1..).zip(&summary.findings).map(|(number, it)| finding(number, &it.title(), it)));
    paragraphs.push(printable(&summary.shortfalls.join("\n")));
    paragraphs.push(verdict(summary));
    paragraphs.iter().filter(|paragraph| !paragraph.is_empty()).join("\n\n")
}

pub fn verdict(summary: &Summary) -> String {
    last_line(summary.status(), &summary.verdict(), summary.seconds)
}

pub(super) fn finding(number: usize, title: &str, body: &dyn Display) -> String {
    let body = body.to_string().lines().map(|line| format!("  {line}")).join("\n");
    format!("{BAD}Finding {number}{BAD:#}: {BOLD}{}{BOLD:#}\n{body}", printable(title))
}

pub(super) fn last_line(status: Status, verdict: &str, seconds: f64) -> String {
    let style = if status == Status::Agreed { GOOD } else { BAD };
    format!("{style}{verdict}{style:#} ({seconds:.1} s)")
}

fn rules(tally: &KindTally) -> String {
    let counts = tally.rules.iter().map(|rule| (rule.name.clone(), rule.cases.to_string()));
    columns(&tally.kind, "cases that fired each rule", counts.collect())
}

fn boundaries(tally: &KindTally) -> String {
    let by_name = tally.boundaries.iter().chunk_by(|margin| &margin.name);
    let counts = by_name.into_iter().map(|(name, margins)| {
        (name.clone(), margins.map(|m| format!("{:>+4}:{:<5}", m.margin, m.cases)).join(""))
    });
    columns(&tally.kind, "cases at each margin of each boundary", counts.collect())
}

/// Named counts in as many columns as fit, read downward.
fn columns(kind: &str, what: &str, counts: Vec<(String, String)>) -> String {
    let Some(name_width) = counts.iter().map(|(name, _)| name.len()).max() else {
        return String::new();
    };
    let count_width = counts.iter().map(|(_, count)| count.len()).max().unwrap_or_default();
    let rows = counts.len().div_ceil((WIDTH / (name_width + count_width + 3)).max(1));
    let cell = |(name, count): &(_, _)| format!("  {name:<name_width$} {count:>count_width$}");
    let line = |row| counts.iter().skip(row).step_by(rows).map(cell).join("").trim_end().to_owned();
    format!("{BOLD}{kind}{BOLD:#}: {what}\n{}", (0..rows).map(line).join("\n"))
}
