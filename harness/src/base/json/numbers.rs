//! JSON has one sort of number, so `-0`, `3337.0` and `1e3` are whole numbers like any other.

use std::borrow::Cow;

/// The digits of the longest integer that a field can have.
const MAX_DIGITS: i64 = 39;

/// `json` with each whole number written as an integer. It is borrowed if none had to be.
pub fn with_integers(json: &str) -> Cow<'_, str> {
    with_numbers(json, as_integer)
}

/// `json` with one spelling for each number, for a reader that has no types to go by. An integer
/// that neither 64 bits nor a double can hold becomes a string, so that it is not rounded.
pub fn canonical(json: &str) -> Cow<'_, str> {
    with_numbers(json, |number| {
        if is_overlong(number) {
            return Some(format!("\"{number}\""));
        }
        as_integer(number)?;
        let whole: i128 = number.parse::<f64>().ok()?.to_string().parse().ok()?;
        Some(whole.to_string())
    })
}

/// The first integer in `json` that would be rounded by reading it.
pub fn first_overlong(json: &str) -> Option<String> {
    let mut first = None;
    with_numbers(json, |number| {
        first = first.take().or_else(|| is_overlong(number).then(|| number.to_owned()));
        None
    });
    first
}

fn is_overlong(number: &str) -> bool {
    let is_double = |double: f64| number == double.to_string() || number == format!("{double:.0}");
    !number.contains(['.', 'e', 'E'])
        && number.parse::<i64>().is_err()
        && number.parse::<u64>().is_err()
        && !number.parse().is_ok_and(is_double)
}

fn with_numbers(json: &str, mut respell: impl FnMut(&str) -> Option<String>) -> Cow<'_, str> {
    let bytes = json.as_bytes();
    let (mut respelt, mut copied, mut at) = (String::new(), 0, 0);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        if byte == b'"' {
            while bytes.get(at).is_some_and(|&byte| byte != b'"') {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            at += 1;
        } else if byte == b'-' || byte.is_ascii_digit() {
            let is_part =
                |byte: &&u8| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-');
            at += bytes[at..].iter().take_while(is_part).count();
            if let Some(number) = respell(&json[start..at]) {
                respelt.extend([&json[copied..start], &number]);
                copied = at;
            }
        }
    }
    if copied == 0 { json.into() } else { (respelt + &json[copied..]).into() }
}

/// The integer that `number` is, unless it is written as one. The digits are moved and never
/// rounded, so that `1.0000000000000000001` stays a fraction.
fn as_integer(number: &str) -> Option<String> {
    if number != "-0" && !number.contains(['.', 'e', 'E']) {
        return None;
    }
    let (sign, number) = number.split_at(usize::from(number.starts_with('-')));
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_matches('0');
    let trailing = digits.len() - digits.trim_end_matches('0').len();
    let zeros = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64 + trailing as i64;
    if significant.is_empty() {
        return Some("0".to_owned());
    }
    (zeros >= 0 && zeros + significant.len() as i64 <= MAX_DIGITS)
        .then(|| format!("{sign}{significant}{}", "0".repeat(zeros as usize)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_become_integers() {
        assert_eq!(
            with_integers("[-0, 0.0, -0.0e5, 3337.0, -10.00, 1e3, 1.25E+2, 1200e-2, 0.07e2, 7]"),
            "[0, 0, 0, 3337, -10, 1000, 125, 12, 7, 7]"
        );
    }

    #[test]
    fn equal_numbers_get_one_spelling_and_unequal_ones_keep_two() {
        assert_eq!(
            canonical("[-0, -0.0, 3.0, 1e3, 2.5, 1e20]"),
            "[0, 0, 3, 1000, 2.5, 100000000000000000000]"
        );
        assert_eq!(canonical("18446744073709551617"), r#""18446744073709551617""#);
        assert_eq!(first_overlong("[18446744073709551615, 18446744073709551616]"), None);
    }

    #[test]
    fn fractions_and_text_stay_as_they_are() {
        let json = r#"{"1.0": "\"2.0\\", "é": [0.5, 1.0000000000000000001, 15e-1, 1e999, true]}"#;
        assert!(matches!(with_integers(json), Cow::Borrowed(_)));
    }
}
