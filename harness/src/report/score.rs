//! Scores against outside data, as text and as JSON.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::{Value, json};

use super::style::BOLD;
use super::table::table;
use crate::base::text::one_line;
use crate::runs::score::{Remark, Score, Tally};

/// The most misses of one file that the text lists.
const MAX_LISTED: usize = 20;

pub fn json(scores: &[(PathBuf, Score)]) -> Value {
    let names = |remarks: fn(&Score) -> &[Remark]| {
        scores.iter().flat_map(|(_, score)| remarks(score)).map(|remark| &remark.name).collect_vec()
    };
    let file = |(path, score): &(PathBuf, Score)| {
        let mut fields = json!(score);
        fields["file"] = path.to_string_lossy().into();
        fields
    };
    json!({
        "exact": scores.iter().map(|(_, score)| score.exact).sum::<u64>(),
        "total": scores.iter().map(|(_, score)| score.total).sum::<u64>(),
        "misses": names(|score| &score.misses),
        "skipped": names(|score| &score.skipped),
        "files": scores.iter().map(file).collect_vec(),
    })
}

pub fn text(scores: &[(PathBuf, Score)]) -> String {
    let mut lines = Vec::new();
    for (path, score) in scores {
        lines.push(headline(&path.to_string_lossy(), score.exact, score.total, score.unit));
        for (label, remarks) in [("miss", &score.misses), ("skipped", &score.skipped)] {
            let line =
                |Remark { name, why }: &Remark| one_line(&format!("  {label} {name}: {why}"), 400);
            lines.extend(remarks.iter().take(MAX_LISTED).map(line));
            let more = remarks.len().saturating_sub(MAX_LISTED);
            lines.extend((more > 0).then(|| format!("  and {more} more, which --json lists")));
        }
        lines.extend(score.facts.iter().map(|fact| {
            one_line(
                format!("  {} of {} {} {}", fact.count, fact.total, fact.name, fact.group)
                    .trim_end(),
                400,
            )
        }));
        lines.extend(
            (!score.controls.is_empty()).then(|| format!("\n{}\n", controls(&score.controls))),
        );
    }
    for unit in scores.iter().map(|(_, score)| score.unit).duplicates() {
        let alike = scores.iter().map(|(_, score)| score).filter(|score| score.unit == unit);
        let (exact, total) =
            alike.fold((0, 0), |sum, score| (sum.0 + score.exact, sum.1 + score.total));
        lines.push(headline("in all", exact, total, unit));
    }
    lines.join("\n").trim_end().to_owned()
}

fn headline(what: &str, exact: u64, total: u64, unit: &str) -> String {
    format!("{}: {BOLD}{exact} of {total}{BOLD:#} {unit} exact", one_line(what, 200))
}

fn controls(tallies: &[Tally]) -> String {
    let groups = tallies.iter().unique_by(|tally| &tally.group).collect_vec();
    let heading = |first: &&Tally| match first.group.as_str() {
        "" => format!("of {}", first.total),
        group => format!("{}, of {}", one_line(group, 60), first.total),
    };
    let header = ["model".to_owned()].into_iter().chain(groups.iter().map(heading)).collect();
    let row = |name: &String| {
        let cell =
            |first: &&Tally| tallies.iter().find(|t| t.name == *name && t.group == first.group);
        let counts =
            groups.iter().map(cell).map(|t| t.map(|t| t.count.to_string()).unwrap_or_default());
        [name.clone()].into_iter().chain(counts).collect()
    };
    table([header].into_iter().chain(tallies.iter().map(|tally| &tally.name).unique().map(row)), 1)
}
