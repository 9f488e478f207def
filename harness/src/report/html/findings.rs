//! The findings in the report.

use std::path::Path;

use itertools::Itertools;

use super::markup::{address, element, link, text};
use crate::evidence::finding::Finding;
use crate::evidence::life::MendedFinding;
use crate::evidence::replay_command::{ENGINE_VARIABLE, REFERENCE_VARIABLE};
use crate::store::FINDINGS;

pub fn index(findings: &[&Finding]) -> String {
    let entry = |(number, it): (usize, &&Finding)| {
        let (picture, summary) = (link(it.page.as_deref(), &it.title()), text(&it.summary));
        format!(r##"<li>{picture}<br>{summary} <a href="#finding-{number}">details</a></li>"##)
    };
    element("ol", &(1..).zip(findings).map(entry).join("\n"))
}

pub fn excused(groups: &[Finding]) -> String {
    let entry = |it: &Finding| {
        let (picture, by) =
            (link(it.page.as_deref(), &it.title()), text(&it.known_as.iter().join("")));
        format!("<li>{picture}, as in {by}<br>{}</li>", text(&it.summary))
    };
    element("ul", &groups.iter().map(entry).join("\n"))
}

pub fn mended(findings: &[MendedFinding]) -> String {
    let entry = |it: &MendedFinding| {
        format!("<li>{} {}</li>", text(&it.to_string()), link(Some(&it.file), "case file"))
    };
    element("ul", &findings.iter().map(entry).join("\n"))
}

pub fn in_full((number, finding): (usize, &&Finding)) -> String {
    let mut finding = (*finding).clone();
    finding.relocate(Path::new(FINDINGS));
    let (title, account) = (text(&finding.title()), text(&finding.account().join("\n")));
    let links = finding.files().map(|(label, file)| link(Some(file), label)).join(" ");
    let commands = finding.file.as_ref().map(|file| commands(&finding, file)).unwrap_or_default();
    format!(
        "<h3 id=\"finding-{number}\">{number}. {title} {links}</h3>\n<pre>{account}</pre>\n{commands}"
    )
}

/// Each stands alone, with its file marked for the page's script.
fn commands(finding: &Finding, file: &Path) -> String {
    let word = text(&shell_words::quote(&file.to_string_lossy()));
    let marked = format!(r#"<span class="file" data-link="{}">{word}</span>"#, address(file));
    let mut html = finding
        .commands()
        .map(|(label, line)| {
            format!(
                "<p class=\"command\"><strong>{label}</strong><code>{}</code></p>\n",
                text(&line).replacen(&word, &marked, 1)
            )
        })
        .join("");
    let Some(replay) = &finding.replay else { return html };
    html += "<p class=\"note relative\">The file's path starts from this report's folder.</p>\n";
    for variable in
        [ENGINE_VARIABLE, REFERENCE_VARIABLE].into_iter().filter(|it| replay.contains(it))
    {
        html += &format!(
            "<p class=\"note\">First set <code>{}</code> to that program's command. It could hold a secret, so it is not stored.</p>\n",
            &variable[1..]
        );
    }
    html
}
