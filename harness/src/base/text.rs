//! Keeping other people's text from being more than text.

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;

/// `text` with its control characters spelt out, but for line ends and tabs, so that it cannot
/// steer a terminal. So are the two other characters that XML cannot hold.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let is_forbidden = letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        if is_forbidden && !matches!(letter, '\n' | '\t') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// `text` as one printable line of at most about `most` characters.
pub fn one_line(text: &str, most: usize) -> String {
    printable(&clipped(text, most)).replace('\n', "\\n")
}

/// `text`, less its middle if it has more than `most` characters. The end of a message often
/// says what is allowed.
pub fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    let head = text.char_indices().nth(most / 2).map_or(0, |(at, _)| at);
    let tail = text.char_indices().nth_back(most / 2).map_or(head, |(at, _)| at);
    format!("{} … {}", &text[..head], &text[tail..]).into()
}

/// `count` with its noun: `1 case`, `2 cases`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of `items`, and a word that there are more.
pub fn some_of(items: impl IntoIterator<Item: Display>) -> String {
    const SHOWN: usize = 8;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(SHOWN).join(", ");
    if items.next().is_some() { shown + " and more" } else { shown }
}

/// A share that is rounded down, so that only all is 100%.
pub fn percent(part: u64, whole: u64) -> String {
    let thousandths = u128::from(part) * 100_000 / u128::from(whole);
    format!("{}.{:03}%", thousandths / 1000, thousandths % 1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_line_ends_are_spelt_out() {
        assert_eq!(one_line("a\u{1b}[2J\r\né\u{9b}", 80), "a\\u{1b}[2J\\r\\né\\u{9b}");
    }

    #[test]
    fn long_text_keeps_both_ends() {
        assert_eq!(clipped("àbcdefghíj", 4), "àb … híj");
        assert_eq!(clipped("àbcd", 4), "àbcd");
    }
}
