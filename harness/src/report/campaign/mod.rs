//! An output folder's record as one HTML page with no script.

use std::iter::zip;
use std::path::PathBuf;
use std::time::Duration;

use html_escape::{encode_double_quoted_attribute, encode_text};
use itertools::Itertools;

use super::life::rfc_3339;
use crate::base::error::Status;
use crate::base::text::printable;
use crate::evidence::finding::Finding;
use crate::evidence::life::MendedFinding;
use crate::evidence::summary::Summary;
use crate::evidence::timeline::Sample;
use crate::store::{FINDINGS, PAGES, name_of};

/// What the table's columns count.
const COLUMNS: [(&str, &str); 9] = [
    ("kind", "The sort of question that a case asks."),
    ("cases", "Cases given to the engine, not counting their twins."),
    (
        "compared",
        "Cases and twins that both sides answered. A twin is a symmetric copy of a case, such as its rotation.",
    ),
    ("failed", "Those on which the engine differed, crashed, hung or answered nonsense."),
    ("unsupported", "Those that the engine declined. They never count as agreement."),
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
        summary.evidence.as_ref().map(|evidence| evidence.timeline()).unwrap_or_default();
    let timeline = &timeline.0;
    let remarks = [&summary.errors, &summary.shortfalls, &summary.remarks(), &summary.warnings];
    let remarks = remarks.into_iter().flatten().cloned().collect();
    let numbered = || (1..).zip(&summary.findings);
    let charts = [
        chart("Rules fired and boundary margins landed on", timeline, |sample| sample.covered),
        chart("Pairs of rules that fired together", timeline, |sample| sample.pairs),
        chart("Cases compared", timeline, |sample| sample.compared),
    ];
    format!(
        include_str!("report.html"),
        style = include_str!("report.css"),
        class = if summary.status() == Status::Agreed { "pass" } else { "fail" },
        verdict = text(&summary.verdict()),
        heading = text(&summary.heading()),
        time = time(summary.seconds),
        table = table(summary),
        remarks = list(remarks),
        date = date(summary),
        index = section("Findings", "ol", numbered().map(index_entry).join("\n")),
        findings = section("Each finding", "div", numbered().map(finding).join("\n")),
        mended =
            section("Mended findings", "ul", summary.mended_findings.iter().map(mended).join("\n")),
        columns =
            COLUMNS.map(|(name, meaning)| format!("<dt>{name}</dt><dd>{meaning}</dd>")).join("\n"),
        charts = section(
            "Coverage over time",
            "div",
            charts.iter().filter(|_| timeline.len() > 1).join("")
        ),
        unfired = missing(summary, |tally| tally.unfired().join(", ")),
        unlanded = missing(summary, |tally| tally.unlanded().join(", ")),
    )
}

fn text(text: &str) -> String {
    encode_text(&printable(text)).into_owned()
}

fn time(seconds: f64) -> String {
    humantime::format_duration(Duration::from_secs(seconds as u64)).to_string()
}

fn list(items: Vec<String>) -> String {
    format!("<ul>{}</ul>", items.iter().map(|item| format!("<li>{}</li>", text(item))).join(""))
}

/// When the latest run began.
fn date(summary: &Summary) -> String {
    let runs = summary.evidence.iter().flat_map(|evidence| evidence.runs.values());
    runs.filter_map(|run| rfc_3339(run.started)).max().map_or("Date unknown".to_owned(), |moment| {
        format!(r#"<time datetime="{moment}">{} {} UTC</time>"#, &moment[..10], &moment[11..16])
    })
}

fn section(title: &str, tag: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("<h2>{title}</h2>\n<{tag}>\n{body}\n</{tag}>") }
}

/// Each cell names its column, for a screen so narrow that rows are shown as lists.
fn table(summary: &Summary) -> String {
    let rows = summary.table();
    let heading = rows[0].iter().map(|name| format!("<th>{name}</th>")).join("");
    let cell =
        |(name, cell): (_, &String)| format!(r#"<td data-column="{name}">{}</td>"#, text(cell));
    let row = |cells| format!("<tr>{}</tr>", zip(&rows[0], cells).map(cell).join(""));
    format!(
        "<thead><tr>{heading}</tr></thead>\n<tbody>{}</tbody>",
        rows[1..].iter().map(row).join("\n")
    )
}

/// A link that still holds when the folder has been moved.
fn link(folder: &str, file: &Option<PathBuf>, words: &str) -> Option<String> {
    let name = name_of(file.as_ref()?);
    Some(format!(r#"<a href="{folder}/{}">{words}</a>"#, encode_double_quoted_attribute(&name)))
}

fn index_entry((number, finding): (usize, &Finding)) -> String {
    let (title, summary) = (text(&finding.title()), text(&finding.summary));
    let picture = link(PAGES, &finding.page, &title).unwrap_or(title);
    format!(r##"<li>{picture}<br>{summary} <a href="#finding-{number}">details</a></li>"##)
}

fn finding((number, finding): (usize, &Finding)) -> String {
    let links = [link(PAGES, &finding.page, "picture"), link(FINDINGS, &finding.file, "case file")];
    let (title, links) = (text(&finding.title()), links.into_iter().flatten().join(" "));
    let body = text(&finding.to_string());
    format!("<h3 id=\"finding-{number}\">{number}. {title} {links}</h3>\n<pre>{body}</pre>")
}

fn mended(finding: &MendedFinding) -> String {
    let link = link(FINDINGS, &Some(finding.file.clone()), "case file").unwrap_or_default();
    format!("<li>{} {link}</li>", text(&finding.to_string()))
}

fn missing(summary: &Summary, of: impl Fn(&crate::evidence::tally::KindTally) -> String) -> String {
    let lines = summary.kinds.iter().map(|tally| (&tally.kind, of(tally)));
    let lines = lines
        .filter(|(_, names)| !names.is_empty())
        .map(|(kind, names)| format!("{kind}: {names}"));
    let lines = lines.collect_vec();
    if lines.is_empty() { "<p>None.</p>".to_owned() } else { list(lines) }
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
