//! A summary as Markdown, fit for a CI job's page.

use itertools::Itertools;

use crate::base::text::printable;
use crate::evidence::summary::Summary;

pub fn render(summary: &Summary) -> String {
    let mut blocks = vec![format!("## Twinstep {}", summary.result()), literal(&summary.heading())];
    summary.caveats().iter().for_each(|caveat| blocks[0] += &format!("; {}", literal(caveat)));
    let mut rows = summary.table();
    rows.insert(
        1,
        (0..rows[0].len()).map(|at| if at == 0 { "---" } else { "--:" }.to_owned()).collect(),
    );
    blocks.push(rows.iter().map(|row| format!("| {} |", row.join(" | "))).join("\n"));
    let remarks = [&summary.remarks(), &summary.errors, &summary.shortfalls, &summary.warnings];
    let remarks = remarks.into_iter().flatten().join("\n");
    blocks.extend((!remarks.is_empty()).then(|| fenced(&remarks)));
    for (number, finding) in summary.findings.iter().enumerate() {
        blocks.push(format!("### Finding {}: {}", number + 1, literal(&finding.title())));
        blocks.push(fenced(&finding.to_string()));
    }
    page(blocks)
}

/// As many of the blocks as GitHub takes. It drops a summary of over 1 MiB whole.
pub fn page(blocks: Vec<String>) -> String {
    const MAX_BYTES: usize = 1_000_000;
    let mut page = String::new();
    for block in blocks {
        if page.len() + block.len() > MAX_BYTES {
            return page
                + "The rest is left out, to keep this under 1 MiB. The log has all of it.\n";
        }
        page += &(block + "\n\n");
    }
    page.trim_end().to_owned() + "\n"
}

/// One line that Markdown shows as it is: a code span, in which not even a bare address is a link.
pub fn literal(text: &str) -> String {
    let ticks = "`".repeat(longest_ticks(text) + 1);
    format!("{ticks} {} {ticks}", printable(text).replace('\n', " "))
}

/// A block that nothing in `text` can close.
pub fn fenced(text: &str) -> String {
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
