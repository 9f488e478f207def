//! The pieces of HTML that the report is made of. Whatever is called `text` is escaped here.

use std::iter::zip;
use std::path::Path;

use html_escape::encode_text;
use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::base::text::printable;
use crate::report::particulars::Rows;
use crate::store::{FINDINGS, PAGES, name_of};

pub fn text(text: &str) -> String {
    encode_text(&printable(text)).into_owned()
}

/// Nothing, if there is no `html` to put in it.
pub fn element(tag: &str, html: &str) -> String {
    if html.is_empty() { String::new() } else { format!("<{tag}>\n{html}\n</{tag}>\n") }
}

/// Nothing, if there is no `html` to put in it.
pub fn section(title: &str, html: String) -> String {
    if html.is_empty() { html } else { element("section", &format!("<h2>{title}</h2>\n{html}")) }
}

pub fn details(summary: &str, is_open: bool, html: &str) -> String {
    let open = if is_open { " open" } else { "" };
    format!("<details{open}><summary>{}</summary>\n{html}</details>\n", text(summary))
}

pub fn list(texts: impl IntoIterator<Item: AsRef<str>>) -> String {
    element("ul", &texts.into_iter().map(|it| format!("<li>{}</li>", text(it.as_ref()))).join("\n"))
}

pub fn definitions(texts: impl IntoIterator<Item = (&'static str, impl AsRef<str>)>) -> String {
    let mut pairs = texts
        .into_iter()
        .map(|(name, it)| format!("<dt>{name}</dt><dd>{}</dd>", text(it.as_ref())));
    element("dl", &pairs.join("\n"))
}

pub fn table(class: &str, texts: Rows) -> String {
    table_of_html(class, texts.iter().map(|row| row.iter().map(|it| text(it)).collect()).collect())
}

/// Each cell names its column, for a screen so narrow that rows are shown as lists.
pub fn table_of_html(class: &str, rows: Rows) -> String {
    let Some((headings, rows)) = rows.split_first() else { return String::new() };
    let head = headings.iter().map(|name| format!("<th>{name}</th>")).join("");
    let cell = |(name, cell): (&String, _)| {
        format!(r#"<td data-column="{}">{cell}</td>"#, name.replace('"', "&quot;"))
    };
    let body = rows
        .iter()
        .map(|cells| format!("<tr>{}</tr>", zip(headings, cells).map(cell).join("")))
        .join("\n");
    format!(
        "<table class=\"{class}\"><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>\n"
    )
}

/// The address of a page or of a finding's file, which still holds when the folder has been moved.
pub fn address(file: &Path) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');
    let folder = if file.extension().is_some_and(|it| it == "html") { PAGES } else { FINDINGS };
    format!("{folder}/{}", utf8_percent_encode(&name_of(file), RESERVED))
}

/// The `words`, as a link if there is a `file`.
pub fn link(file: Option<&Path>, words: &str) -> String {
    file.map_or_else(
        || text(words),
        |file| format!(r#"<a href="{}">{}</a>"#, address(file), text(words)),
    )
}
