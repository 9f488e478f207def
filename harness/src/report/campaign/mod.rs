//! A campaign's record as one HTML page with no script.

use std::path::Path;
use std::time::Duration;

use html_escape::{encode_double_quoted_attribute, encode_text};
use itertools::Itertools;

use crate::base::error::{Error, Status};
use crate::base::text::printable;
use crate::base::write::write_atomically;
use crate::model::evidence::timeline::Sample;
use crate::model::finding::Finding;
use crate::model::store::FINDINGS;
use crate::model::summary::Summary;
use crate::runs::folder::REPORT;

pub fn write(folder: &Path, summary: &Summary) -> Result<(), Error> {
    let timeline = summary.evidence.as_ref().map(|evidence| evidence.timeline());
    write_atomically(&folder.join(REPORT), render(summary, &timeline.unwrap_or_default().0))
}

fn render(summary: &Summary, timeline: &[Sample]) -> String {
    let remarks = [&summary.errors, &summary.shortfalls, &summary.remarks(), &summary.warnings];
    let remarks = remarks.into_iter().flatten().cloned().collect();
    let findings = summary.findings.iter().enumerate().map(finding).join("\n");
    let charts = [
        chart("Rules fired and boundary margins landed on", timeline, |sample| sample.covered),
        chart("Pairs of rules fired in one turn", timeline, |sample| sample.pairs),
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
        findings = if findings.is_empty() { "<p>None.</p>".to_owned() } else { findings },
        charts = if timeline.len() < 2 {
            "<p>There is no timeline.</p>".to_owned()
        } else {
            charts.concat()
        },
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

fn table(summary: &Summary) -> String {
    let row = |(number, cells): (usize, &Vec<String>)| {
        let tag = if number == 0 { "th" } else { "td" };
        format!(
            "<tr>{}</tr>",
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", text(cell))).join("")
        )
    };
    summary.table().iter().enumerate().map(row).join("\n")
}

fn finding((number, finding): (usize, &Finding)) -> String {
    let name =
        finding.file.as_ref().and_then(|file| file.file_name()).map(|name| name.to_string_lossy());
    let link = name.map(|name| {
        format!(r#" <a href="{FINDINGS}/{}">case file</a>"#, encode_double_quoted_attribute(&name))
    });
    let (title, body) = (text(&finding.title()), text(&finding.to_string()));
    format!("<h3>{}. {title}{}</h3>\n<pre>{body}</pre>", number + 1, link.unwrap_or_default())
}

fn missing(summary: &Summary, of: impl Fn(&crate::model::tally::KindTally) -> String) -> String {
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
