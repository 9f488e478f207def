//! A summary as Markdown, fit for a CI job's page.

use itertools::Itertools;

use super::particulars::Rows;
use crate::base::text::printable;
use crate::evidence::summary::Summary;

pub fn render(summary: &Summary) -> String {
    let mut blocks = vec![format!("## Twinstep {}", summary.result()), literal(&summary.heading())];
    summary.caveats().iter().for_each(|caveat| blocks[0] += &format!("; {}", literal(caveat)));
    blocks.push(table(summary.table(), usize::from(summary.audited.is_some())));
    let said = [summary.remarks(), summary.excuses(), summary.readings()];
    let remarks = said
        .iter()
        .chain([&summary.errors, &summary.shortfalls, &summary.warnings])
        .flatten()
        .join("\n");
    blocks.extend((!remarks.is_empty()).then(|| fenced(&remarks)));
    for (number, finding) in summary.shown_findings().into_iter().enumerate() {
        blocks.push(format!("### Finding {}: {}", number + 1, literal(&finding.title())));
        blocks.push(fenced(&finding.to_string()));
    }
    let facts = summary.facts().into_iter().map(|(name, text)| format!("{name}: {text}"));
    blocks.extend([fenced(&facts.collect_vec().join("\n")), table(summary.parts(), 3)]);
    page(blocks)
}

/// So many of its first columns can hold a user's text. A bar would end a cell even within a code span.
fn table(mut rows: Rows, texts: usize) -> String {
    let Some((headings, body)) = rows.split_first_mut() else { return String::new() };
    for cell in body.iter_mut().flat_map(|row| &mut row[..texts]).filter(|it| !it.is_empty()) {
        *cell = literal(cell).replace('|', "\\|");
    }
    let rule = (0..headings.len())
        .map(|at| if at < texts.max(1) { "---" } else { "--:" }.to_owned())
        .collect();
    rows.insert(1, rule);
    rows.iter().map(|row| format!("| {} |", row.join(" | "))).join("\n")
}

/// As many of the blocks as GitHub takes. It drops a summary of over 1 MiB whole.
fn page(blocks: Vec<String>) -> String {
    const MAX_BYTES: usize = 1_000_000;
    let mut page = String::new();
    for block in blocks.into_iter().filter(|it| !it.is_empty()) {
        if page.len() + block.len() > MAX_BYTES {
            return page
                + "The rest is left out, to keep this under 1 MiB. The log has all of it.\n";
        }
        page += &(block + "\n\n");
    }
    page.trim_end().to_owned() + "\n"
}

/// One line that Markdown shows as it is: a code span, in which not even a bare address is a link.
fn literal(text: &str) -> String {
    let ticks = "`".repeat(longest_ticks(text) + 1);
    format!("{ticks} {} {ticks}", printable(text).replace('\n', " "))
}

/// A block that nothing in `text` can close.
fn fenced(text: &str) -> String {
    let fence = "`".repeat(longest_ticks(text).max(2) + 1);
    format!("{fence}text\n{}\n{fence}", printable(text))
}

fn longest_ticks(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_page_is_cut_between_blocks_and_says_so() {
        let page = page(vec![fenced(&"é".repeat(9_000)); 100]);
        assert!((900_000..1 << 20).contains(&page.len()));
        assert!(page.contains("```\n\nThe rest is left out"));
    }
}
