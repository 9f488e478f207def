//! Any JSON in a [`Value`], with nothing rounded, for the kinds that have no types.
//!
//! | What | To and from a program | In a file | In a `Value` |
//! |---|---|---|---|
//! | a number that 64 bits do not hold | `1e400` | `1e400` | `"$number:1e400"` |
//! | a number that is not finite | `NaN` | `"$number:NaN"` | `"$number:NaN"` |
//! | a string that looks like one of these | `"$number:1"` | `"$string:$number:1"` | the same |

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde_json::{Number, Value};
use twinstep_observe::limits::Invalid;

use super::decimal::Decimal;
use super::numbers::{Scalar, respelt};
use super::{inline, tree};

const NUMBER: &str = "$number:";
const STRING: &str = "$string:";
const NOT_FINITE: [&str; 3] = ["Infinity", "-Infinity", "NaN"];

/// A program's line as a file has it, which is JSON.
pub fn from_program(line: &str) -> Cow<'_, str> {
    respelt(line, |scalar| match scalar {
        Scalar::Number(word) => NOT_FINITE.contains(&word).then(|| tagged(word).to_string()),
        Scalar::String(literal)
            if literal.contains("\\u") && serde_json::from_str::<String>(literal).is_err() =>
        {
            with_whole_characters(literal)
        }
        Scalar::String(literal) => {
            let text = with_dollar(literal)?;
            let is_mistakable = spelling(&text).is_some() || text.starts_with(STRING);
            is_mistakable.then(|| format!("\"{STRING}{}", &literal[1..]))
        }
    })
}

/// The JSON of a value as a program is given it.
pub fn to_program(json: &str) -> Cow<'_, str> {
    respelt(json, |scalar| {
        let Scalar::String(literal) = scalar else { return None };
        let text = with_dollar(literal)?;
        let string = text.strip_prefix(STRING).map(|text| Value::from(text).to_string());
        string.or_else(|| spelling(&text).map(str::to_owned))
    })
}

/// The JSON of a value as a file has it.
pub fn to_file(json: &str) -> Cow<'_, str> {
    respelt(json, |scalar| {
        let Scalar::String(literal) = scalar else { return None };
        spelling(&with_dollar(literal)?).filter(|it| !NOT_FINITE.contains(it)).map(str::to_owned)
    })
}

/// A value on one line, for people.
pub fn shown(value: &Value) -> String {
    to_program(&inline(value)).into_owned()
}

/// Reads a file's JSON. An integer stays an integer, and `1.0` does not become one.
pub fn parse(json: &str) -> Result<Value, Invalid> {
    parse_with(json, |_| None)
}

/// Like [`parse`], but each whole number of up to 64 bits is an integer, however it is written.
pub fn parse_by_value(json: &str) -> Result<Value, Invalid> {
    parse_with(json, |number| Decimal::parse(number)?.to_integer(20).filter(|it| is_held(it)))
}

/// Like [`parse_by_value`], but -0 is not 0.
pub fn parse_by_value_and_sign(json: &str) -> Result<Value, Invalid> {
    parse_with(json, |number| {
        match Decimal::parse(number)?.to_integer(20).filter(|it| is_held(it))? {
            whole if whole == "0" && number.starts_with('-') => Some("-0.0".to_owned()),
            whole => Some(whole),
        }
    })
}

fn parse_with(json: &str, integer: fn(&str) -> Option<String>) -> Result<Value, Invalid> {
    tree::parse(&respelt(json, |scalar| match scalar {
        Scalar::Number(number) if number == "-0" || !is_integer(number) || !is_held(number) => {
            integer(number).or_else(|| (!is_held(number)).then(|| tagged(number).to_string()))
        }
        _ => None,
    }))
}

/// Whether a [`Number`] gives it back with the same value, and as an integer if it is one.
fn is_held(number: &str) -> bool {
    if is_integer(number) {
        return number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok();
    }
    let written = number.parse().ok().and_then(Number::from_f64).map(|it| it.to_string());
    written.is_some_and(|it| it == number || Decimal::parse(&it) == Decimal::parse(number))
}

pub fn is_integer(number: &str) -> bool {
    number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

/// A literal with half of a surrogate pair in it, as JavaScript writes a cut emoji. Rust's text cannot
/// hold that, so each half of any pair becomes a private character of its own.
fn with_whole_characters(literal: &str) -> Option<String> {
    const PRIVATE_PLANE: u32 = 0xf_0000;
    let (mut whole, mut rest) = (String::new(), literal);
    while let Some((before, escape)) = rest.split_once('\\') {
        let code =
            escape.strip_prefix('u').and_then(|it| u32::from_str_radix(it.get(..4)?, 16).ok());
        whole += before;
        if let Some(half @ 0xd800..=0xdfff) = code {
            whole.push(char::from_u32(PRIVATE_PLANE + half)?);
            rest = &escape[5..];
        } else {
            whole.extend(["\\", escape.get(..1)?]);
            rest = &escape[1..];
        }
    }
    Some(whole + rest)
}

/// The text of a string's literal, if that may be tagged. Nearly all are ruled out unread.
fn with_dollar(literal: &str) -> Option<String> {
    literal[1..].starts_with(['$', '\\']).then(|| serde_json::from_str(literal).ok())?
}

/// The value that stands for the number which is written so.
pub fn tagged(number: &str) -> Value {
    format!("{NUMBER}{number}").into()
}

/// How the number is written for which `text` stands, if it stands for one.
pub fn spelling(text: &str) -> Option<&str> {
    let is_finite = |number: &str| {
        number.starts_with(|first: char| first == '-' || first.is_ascii_digit())
            && number.ends_with(|last: char| last.is_ascii_digit())
            && serde_json::from_str::<IgnoredAny>(number).is_ok()
    };
    text.strip_prefix(NUMBER).filter(|it| NOT_FINITE.contains(it) || is_finite(it))
}

/// The string that `value` is, unless that stands for a number.
pub fn as_text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| spelling(text).is_none())
}

/// The double that is nearest to a number.
pub fn as_f64(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| spelling(value.as_str()?)?.parse().ok())
}

/// The value of a finite number.
pub fn as_decimal(value: &Value) -> Option<Decimal> {
    match value {
        Value::Number(number) => Decimal::parse(&number.to_string()),
        other => Decimal::parse(spelling(other.as_str()?)?),
    }
}

/// Makes every number a whole one.
pub fn round(value: &mut Value) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(round),
        Value::Object(fields) => fields.values_mut().for_each(round),
        _ => *value = as_f64(value).map_or(value.take(), |it| (it.round() as i64).into()),
    }
}

/// Like `==`, but a tagged number is equal to any other of the same value.
pub fn is_same_scalar(ours: &Value, theirs: &Value) -> bool {
    ours == theirs
        || (ours.is_string() || theirs.is_string())
            && as_decimal(ours).is_some_and(|ours| Some(ours) == as_decimal(theirs))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::json::path::identical;

    fn agree(ours: &str, theirs: &str) -> bool {
        let [ours, theirs] = [ours, theirs].map(|it| parse_by_value(&from_program(it)).unwrap());
        identical(&ours, &theirs)
    }

    #[test]
    fn spellings_agree_within_a_row_and_with_no_other() {
        let rows = [
            "0 -0 0.0 -0.0e7",
            "1 1.0 1e0 10E-1",
            "0.1 1e-1 0.100",
            "0.10000000000000001 1.0000000000000001e-1",
            "9007199254740992 9007199254740992.0",
            "9007199254740993 9007199254740993.0",
            "18446744073709551615 1.8446744073709551615e19",
            "18446744073709551616",
            "1.8446744073709552e19 18446744073709552000",
            "100000000000000000000000 1e23 1e+23",
            "99999999999999991611392",
            "1e400 10e399",
            "1e-400",
            "Infinity",
            "-Infinity",
            "NaN",
            r#""NaN""#,
            r#""NaN(0x1)""#,
            r#""18446744073709551616""#,
            r#""$number:NaN" "\u0024number:NaN" "$\u006eumber:NaN""#,
            r#""$number:1""#,
            r#""$string:$number:1""#,
        ];
        let all = (0..).zip(rows).flat_map(|(row, all)| all.split(' ').map(move |it| (row, it)));
        for ((row, ours), (other, theirs)) in itertools::iproduct!(all.clone(), all) {
            assert_eq!(agree(ours, theirs), row == other, "{ours} and {theirs}");
        }
    }

    #[test]
    fn a_line_comes_back_from_a_file_as_it_was() {
        let line = r#"{"$number:1":[1.0,1e400,100000000000000000000000,NaN,-Infinity,"NaN","$number:1","$string:","$number:x"]}"#;
        let file = to_file(&parse(&from_program(line)).unwrap().to_string()).into_owned();
        assert!(file.contains(r#"1e400,100000000000000000000000,"$number:NaN""#), "{file}");
        assert_eq!(to_program(&parse(&file).unwrap().to_string()), line);
    }

    #[test]
    fn half_a_surrogate_pair_agrees_only_with_itself() {
        assert!(agree(r#""ab\ud83d""#, r#""ab\uD83D""#));
        assert!(!agree(r#""ab\ud83d""#, r#""ab\ud83e""#) && !agree(r#""\ud83d""#, r#""\\ud83d""#));
    }

    #[test]
    fn what_is_not_json_does_not_become_it() {
        for line in ["{NaN: 1}", "[NaNa]", "[-NaN]", "[01]", "[1.]", "[1e]", "\"$", "\"\\", "[-]"] {
            assert!(serde_json::from_str::<IgnoredAny>(&from_program(line)).is_err(), "{line}");
        }
    }
}
