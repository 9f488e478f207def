//! Keeping other people's text from being more than text.

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;

use super::digest::fingerprint;
use super::secrets::mask;

/// A byte that is not UTF-8 becomes the character so far past this one, which is for private use.
const BAD_BYTES: u32 = 0x10_fe00;
/// GitHub's runner obeys a command that starts so, anywhere in a line. In JSON the two mean the same.
pub const RUNNER_COMMAND: &str = "##[";
pub const NO_RUNNER_COMMAND: &str = "##\\u005b";

/// `bytes` as text, in which each byte that is not UTF-8 has a character of its own, so that
/// different answers stay different.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let own = |&byte: &u8| char::from_u32(BAD_BYTES + u32::from(byte));
    let chunks = bytes.utf8_chunks();
    chunks.flat_map(|it| it.valid().chars().chain(it.invalid().iter().filter_map(own))).collect()
}

/// `text` with its control characters spelt out, but for line ends and tabs, so that it cannot
/// steer a terminal. So are the two other characters that XML cannot hold, and whatever
/// GitHub's runner would take for a command.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let is_forbidden = letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
        if is_forbidden && !matches!(letter, '\n' | '\t') {
            shown.extend(letter.escape_default());
        } else if let Some(byte @ 0x80..=0xff) = u32::from(letter).checked_sub(BAD_BYTES) {
            shown += &format!("\\x{byte:02x}");
        } else {
            shown.push(letter);
        }
    }
    let lines = shown.split('\n').map(|line| match line.trim_start().starts_with("::") {
        true => line.replacen(':', "\\u003a", 1).into(),
        false => Cow::from(line),
    });
    itertools::join(lines, "\n").replace(RUNNER_COMMAND, NO_RUNNER_COMMAND)
}

/// `text` as one printable line of at most about `most` characters, with its secrets masked.
pub fn one_line(text: &str, most: usize) -> String {
    printable(&clipped(&mask(text), most)).replace('\n', "\\n")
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

/// Prints to standard error at once. `cargo test` would hide an `eprintln!` in a test that passes or hangs.
pub fn say(text: &str) {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), (printable(text) + "\n").as_bytes());
}

/// `text` as a part of a file's name: its ASCII letters and digits in lower case, with hyphens between.
pub fn file_name(text: &str) -> String {
    let mut words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    Some(words.join("-").to_ascii_lowercase())
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| fingerprint(text))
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
    fn no_line_is_a_command_to_githubs_runner() {
        let shown = printable("a::b\n\u{a0} ::error::x\n###[group]");
        assert_eq!(shown, "a::b\n\u{a0} \\u003a:error::x\n###\\u005bgroup]");
        assert_eq!(printable(&shown), shown);
    }

    #[test]
    fn a_byte_that_is_no_text_is_kept_and_spelt_out() {
        assert_eq!(printable(&decoded(b"caf\xe9 \xc3\xa9\xff")), "caf\\xe9 é\\xff");
    }

    #[test]
    fn long_text_keeps_both_ends() {
        assert_eq!(clipped("àbcdefghíj", 4), "àb … híj");
        assert_eq!(clipped("àbcd", 4), "àbcd");
    }
}
