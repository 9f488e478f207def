//! An output folder's record as one HTML page, `report.html`.

mod findings;
mod markup;
mod misses;

use itertools::Itertools;

use self::markup::{definitions, details, element, list, section, table, text};
use super::life::rfc_3339;
use super::particulars::{time, unreached};
use crate::base::error::Status;
use crate::evidence::summary::Summary;
use crate::evidence::tally::KindTally;
use crate::evidence::timeline::Sample;

/// What the columns of the counts mean.
const COLUMNS: [(&str, &str); 15] = [
    (
        "situation",
        "What the law did with a unit in a tick, or what the log calls that. One unit-tick can be in several.",
    ),
    ("judged", "The unit-ticks that were held to the law."),
    ("exact", "Those in which the log has what the law has."),
    ("missed", "The others, known or not."),
    ("share", "The share that is exact."),
    ("kind", "The sort of question that a case asks."),
    ("cases", "Cases given to the engine, not counting their twins."),
    (
        "compared",
        "Cases and twins that both sides answered. A twin is a symmetric copy of a case, such as its rotation.",
    ),
    ("failed", "Those on which the engine differed, crashed, hung or answered nonsense."),
    ("excused", "Those failures that the baseline or a known finding has too."),
    (
        "unsupported",
        "Cases that a side declined, or that are outside its greeting. They never count as agreement.",
    ),
    ("rules", "How many of the law's rules applied in at least one case, of all its rules."),
    (
        "boundaries",
        "For each comparison in the law there are three margins: equal, just below and just above. This is how many of them some case landed on.",
    ),
    ("exact twins", "Twins whose outcome had to be the symmetric copy of the case's outcome."),
    (
        "twin bias",
        "The share of the other twins whose outcome is not that copy. This is part of the law, and not a bug.",
    ),
];

pub fn render(summary: &Summary) -> String {
    let timeline =
        summary.evidence.as_ref().map(|evidence| evidence.timeline()).unwrap_or_default().0;
    let charts = [
        chart("Rules fired and boundary margins landed on", &timeline, |sample| sample.covered),
        chart("Pairs of rules that fired together", &timeline, |sample| sample.pairs),
        chart("Cases compared", &timeline, |sample| sample.compared),
    ];
    let (findings, counts) = (summary.shown_findings(), summary.table());
    let headings = counts.first().cloned().unwrap_or_default();
    let columns = COLUMNS.into_iter().filter(|(name, _)| headings.iter().any(|it| it == name));
    let misses = summary.audited.iter().flat_map(|it| &*it.misses).collect_vec();
    let sections = [
        section("Findings", findings::index(&findings)),
        section("Other readings of the logs", list(summary.readings())),
        list(
            [&summary.errors, &summary.shortfalls, &summary.remarks(), &summary.warnings]
                .into_iter()
                .flatten(),
        ),
        section("Excused failures", findings::excused(&summary.known)),
        section("What was run", definitions(summary.facts()) + &table("parts", summary.parts())),
        section(
            "What was compared",
            table("counts", counts) + &element("small", &definitions(columns)),
        ),
        section("Each finding", (1..).zip(&findings).map(findings::in_full).join("\n")),
        section("Misses by the log's fields", misses::by_field(&misses)),
        section("Each miss", summary.audited.iter().map(|it| misses::each(it, &misses)).join("")),
        section("Mended findings", findings::mended(&summary.mended_findings)),
        section(
            "Coverage over time",
            element("div", &charts.iter().filter(|_| timeline.len() > 1).join("")),
        ),
        section(
            "Rules and margins that were not reached",
            summary.kinds.iter().map(coverage).join(""),
        ),
    ];
    format!(
        include_str!("report.html"),
        style = include_str!("report.css"),
        script = include_str!("report.js"),
        class = if summary.status() == Status::Agreed { "pass" } else { "fail" },
        verdict = text(&summary.verdict()),
        heading = text(&summary.heading()),
        date = date(summary),
        sections = sections.concat(),
    )
}

/// Nothing, for a kind whose rules were not counted.
fn coverage(tally: &KindTally) -> String {
    const MOST_OPEN_ROWS: usize = 20;
    let (kind, rows) = (text(&tally.kind), unreached(tally));
    let (rules, margins) = (tally.unfired().count(), tally.unlanded().count());
    match (tally.rules.len(), tally.boundaries.len()) {
        (0, 0) => String::new(),
        _ if tally.compared == 0 => {
            format!("<p>{kind}: no case was compared, so nothing was reached.</p>\n")
        }
        _ if rows.is_empty() => format!("<p>{kind}: all were reached.</p>\n"),
        (all_rules, all_margins) => {
            let summary = format!(
                "{}: {rules} of {all_rules} rules, and {margins} of {all_margins} margins",
                tally.kind
            );
            details(&summary, rows.len() <= MOST_OPEN_ROWS, &table("words", rows))
        }
    }
}

/// When the latest run began.
fn date(summary: &Summary) -> String {
    let runs = summary.evidence.iter().flat_map(|evidence| evidence.runs.values());
    runs.filter_map(|run| rfc_3339(run.started)).max().map_or("Date unknown".to_owned(), |moment| {
        format!(r#"<time datetime="{moment}">{} {} UTC</time>"#, &moment[..10], &moment[11..16])
    })
}

fn chart(title: &str, timeline: &[Sample], value: fn(&Sample) -> u64) -> String {
    let end = timeline.last().map_or(0.0, |sample| sample.seconds).max(1e-3);
    let top = timeline.iter().map(value).max().unwrap_or_default().max(1);
    let point = |sample: &Sample| {
        let (across, up) = (sample.seconds / end, value(sample) as f64 / top as f64);
        format!("{:.1},{:.1}", 4.0 + 292.0 * across, 136.0 - 116.0 * up)
    };
    format!(
        r#"<figure><figcaption>{title}</figcaption><svg viewBox="0 0 300 156" role="img" aria-label="{title}: {top}">
<path class="axis" d="M4,20V136H296"/><polyline points="{}"/>
<text x="4" y="13">{top}</text><text x="4" y="151">0</text><text x="296" y="151" text-anchor="end">{}</text>
</svg></figure>"#,
        timeline.iter().map(point).join(" "),
        time(end),
    )
}
