//! A summary for the terminal or a log. What matters most comes last, where the eye lands.

use itertools::Itertools;

use super::particulars::{Rows, unreached};
use super::style::{BAD, BOLD, GOOD};
use super::table::table;
use crate::base::error::Status;
use crate::base::text::printable;
use crate::evidence::summary::Summary;
use crate::evidence::tally::KindTally;
use crate::store::MISSES;

const WIDTH: usize = 100;
/// The most rows of a long table. The report has all.
const MOST_ROWS: usize = 10;

/// Which of the long lists of counts are asked for.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub rules: bool,
    pub boundaries: bool,
    pub statistics: bool,
}

pub fn render(summary: &Summary, counts: Counts) -> String {
    let mut paragraphs = vec![printable(&summary.heading())];
    if counts.rules {
        paragraphs.extend(summary.kinds.iter().map(rules));
    }
    if counts.boundaries {
        paragraphs.extend(summary.kinds.iter().map(boundaries));
    }
    if counts.statistics {
        paragraphs.push(printable(&summary.statistics().join("\n")));
    }
    // Stored cases are not meant to cover the law, so a rule that they miss is no news.
    let is_short = |kind: &String| {
        summary.findings.is_empty()
            && summary.outcomes.iter().any(|it| it.kind == *kind && !it.problems.is_empty())
    };
    let has_news = |it: &&KindTally| {
        summary.seed.is_some()
            && it.compared > 0
            && (it.unfired().next().is_some() || is_short(&it.kind))
    };
    for (kind, rows) in summary.kinds.iter().filter(has_news).map(|it| (&it.kind, unreached(it))) {
        if !rows.is_empty() {
            paragraphs.push(format!(
                "{BOLD}{kind}{BOLD:#}: not reached\n{}",
                clipped(rows[1..].to_vec(), 3)
            ));
        }
    }
    let parts = summary.parts();
    let numbers_from = parts.iter().flatten().position(|it| it == "time").unwrap_or(0);
    paragraphs.extend([clipped(parts, numbers_from), table(summary.table(), 1)]);
    paragraphs.push(printable(&[summary.remarks(), summary.excuses()].concat().join("\n")));
    for (number, finding) in (1..).zip(summary.shown_findings()) {
        let (title, body) =
            (printable(&finding.title()), finding.to_string().replace('\n', "\n  "));
        paragraphs.push(format!("{BAD}Finding {number}{BAD:#}: {BOLD}{title}{BOLD:#}\n  {body}"));
    }
    paragraphs.extend(
        [summary.readings(), summary.shortfalls.clone()].map(|it| printable(&it.join("\n"))),
    );
    paragraphs.push(verdict(summary));
    paragraphs.iter().filter(|paragraph| !paragraph.is_empty()).join("\n\n")
}

/// Where the report is, and the last line.
pub fn verdict(summary: &Summary) -> String {
    let style = if summary.status() == Status::Agreed { GOOD } else { BAD };
    let has_misses = summary.audited.as_ref().is_some_and(|it| !it.misses.is_empty());
    let misses = summary
        .report
        .iter()
        .filter(|_| has_misses)
        .map(|it| ("misses", it.with_file_name(MISSES)));
    let files = misses.chain(summary.report.clone().map(|it| ("report", it)));
    let files =
        printable(&files.map(|(what, file)| format!("{what}: {}\n", file.display())).join(""));
    format!("{files}{style}{}{style:#} ({:.1} s)", printable(&summary.verdict()), summary.seconds)
}

fn clipped(mut rows: Rows, numbers_from: usize) -> String {
    // A campaign's latest runs matter most.
    let more = rows.len().saturating_sub(MOST_ROWS);
    if more > 0 {
        rows.drain(1..=more);
    }
    let rest = if more > 0 {
        format!("\n after {more} more, which the report lists")
    } else {
        String::new()
    };
    printable(&table(rows, numbers_from)) + &rest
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
