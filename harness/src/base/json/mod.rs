//! Reading JSON with errors that name the field, and writing it for people.

pub mod decimal;
pub mod exact;
mod lossless;
mod numbers;
pub mod path;
mod tree;

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use serde::de::{DeserializeOwned, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use serde_path_to_error::Track;
use twinstep_observe::limits::Invalid;

use self::lossless::{Reading, Writing};
use self::numbers::{canonical, with_integers};

/// The most fields that [`fields`] takes.
pub const MAX_FIELDS: usize = 256;
/// The refusal of lists and objects that are nested past what `serde_json` reads.
pub const TOO_DEEP: &str = "nested too deeply: at most 127 levels";

/// The fields of an object in order, their values not yet parsed.
pub type Fields<'a> = Vec<(String, &'a RawValue)>;

/// Splits an object into its fields. It builds nothing for their values, so it is quick on any input.
pub fn fields(text: &str) -> Result<Fields<'_>, serde_json::Error> {
    struct Split;
    impl<'de> Visitor<'de> for Split {
        type Value = Fields<'de>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a JSON object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Fields<'de>, A::Error> {
            let mut fields = Fields::new();
            while let Some((name, value)) = map.next_entry::<String, _>()? {
                if fields.iter().any(|(earlier, _)| *earlier == name) {
                    return Err(Error::custom(format_args!("duplicate field `{name}`")));
                }
                if fields.len() == MAX_FIELDS {
                    return Err(Error::custom(format_args!("more than {MAX_FIELDS} fields")));
                }
                fields.push((name, value));
            }
            Ok(fields)
        }
    }
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let fields = deserializer.deserialize_map(Split)?;
    deserializer.end().map(|()| fields)
}

/// The object that has these fields.
pub fn joined(fields: &Fields) -> String {
    let all = fields.iter().format_with(",", |(name, value), write| {
        write(&format_args!("{}:{value}", Value::from(name.as_str())))
    });
    format!("{{{all}}}")
}

/// Takes the field `name` out of `fields`, if it is there.
pub fn take<'a>(fields: &mut Fields<'a>, name: &str) -> Option<&'a RawValue> {
    let position = fields.iter().position(|(field, _)| field == name)?;
    Some(fields.remove(position).1)
}

/// Deserialises part of a document, naming the field that is refused.
pub fn parse<'de, T: Deserialize<'de>>(
    part: impl Deserializer<'de, Error = serde_json::Error>,
) -> Result<T, Invalid> {
    serde_path_to_error::deserialize(part).map_err(refusal)
}

fn refusal(error: serde_path_to_error::Error<serde_json::Error>) -> Invalid {
    let at_top = error.path().iter().next().is_none();
    let field = if at_top { String::new() } else { error.path().to_string() };
    Invalid::new(field, without_position(error.inner()))
}

/// Deserialises a frame or the like, in which a whole number may be written as `7.0` or `-0`.
pub fn parse_data<T: DeserializeOwned>(text: &RawValue) -> Result<T, Invalid> {
    parse_text(text.get())
}

/// Like [`parse_data`], for text that is known to be one JSON value.
pub fn parse_text<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    let read = |text: &str| {
        // The path is tracked on the inside, where every key is still text.
        let (mut json, mut track) = (serde_json::Deserializer::from_str(text), Track::new());
        T::deserialize(Reading(serde_path_to_error::Deserializer::new(&mut json, &mut track)))
            .map_err(|error| refusal(serde_path_to_error::Error::new(track.path(), error)))
    };
    // Nearly all text parses as it is, so only text that does not is tracked and looked through.
    if let Ok(data) = T::deserialize(Reading(&mut serde_json::Deserializer::from_str(text))) {
        return Ok(data);
    }
    read(text).or_else(|refusal| match with_integers(text) {
        Cow::Borrowed(_) => Err(refusal),
        Cow::Owned(text) => read(&text),
    })
}

/// Like [`parse_text`], but it refuses a field that `T` would pass over, such as one that has been renamed.
pub fn parse_whole<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    let read = |text: &str| {
        let (mut json, mut unknown) = (serde_json::Deserializer::from_str(text), None);
        let mut note =
            |path: serde_ignored::Path| _ = unknown.get_or_insert_with(|| path.to_string());
        let data = T::deserialize(Reading(serde_ignored::Deserializer::new(&mut json, &mut note)));
        Some((data.ok()?, unknown))
    };
    match read(text).or_else(|| read(&with_integers(text))) {
        Some((data, None)) => Ok(data),
        Some((_, Some(field))) => Err(Invalid::new(field.replace(".?", ""), "unknown field")),
        None => parse_text(text),
    }
}

/// Reads any JSON, so that numbers which are equal as doubles compare so however they were written.
pub fn parse_any(text: &str) -> Result<Value, Invalid> {
    tree::parse(&canonical(text))
}

/// The `T` that `value` holds, if it holds one.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(Reading(value)).ok()
}

/// An error's message alone: its line and column count from the part, not from the file.
pub fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    message
        .strip_suffix(&position)
        .unwrap_or(&message)
        .replace("expected i64", "expected an integer")
        .replace("recursion limit exceeded", TOO_DEEP)
}

/// An error's message and, for a slip of syntax, what stands there in `text`: a comment, say.
pub fn with_excerpt(error: &serde_json::Error, text: &str) -> String {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.char_indices().skip_while(|&(at, _)| at + 1 < error.column());
    let excerpt: String = rest.map(|(_, letter)| letter).take(24).collect();
    match excerpt.trim() {
        excerpt if excerpt.is_empty() || !error.is_syntax() => without_position(error),
        excerpt => format!("{}, at `{excerpt}`", without_position(error)),
    }
}

/// A case or frame as one line of JSON. One that refuses to be serialised is `null`.
pub fn to_line(data: &impl Serialize) -> String {
    serde_json::to_string(&Writing::<_, true>(data)).unwrap_or_else(|_| Value::Null.to_string())
}

/// Like [`to_line`], as a JSON value.
pub fn to_value(data: &impl Serialize) -> Value {
    serde_json::to_value(Writing::<_, false>(data)).unwrap_or_default()
}

/// Like [`to_value`], naming the field that refuses to be serialised.
pub fn try_to_value(data: &impl Serialize) -> Result<Value, Invalid> {
    serde_path_to_error::serialize(&Writing::<_, false>(data), serde_json::value::Serializer)
        .map_err(refusal)
}

/// The JSON Pointer of every value within `whole`, parents first.
pub fn places(whole: &Value) -> Vec<String> {
    fn visit(value: &Value, place: String, found: &mut Vec<String>) {
        found.push(place.clone());
        match value {
            Value::Array(entries) => {
                for (index, entry) in entries.iter().enumerate() {
                    visit(entry, format!("{place}/{index}"), found);
                }
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    let name = name.replace('~', "~0").replace('/', "~1");
                    visit(field, format!("{place}/{name}"), found);
                }
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    visit(whole, String::new(), &mut found);
    found
}

/// JSON for people: a field to a line, and a line for each entry of a long list.
pub fn readable(value: &Value) -> String {
    const LINE: usize = 100;
    fn write(value: &Value, depth: usize, out: &mut String) {
        let line = inline(value);
        let (brackets, entries): (_, Vec<_>) = match value {
            Value::Object(fields) if depth == 0 || (line.len() > LINE && holds_list(value)) => {
                let label = |name: &str| format!("{}: ", Value::from(name));
                (['{', '}'], fields.iter().map(|(name, field)| (label(name), field)).collect())
            }
            Value::Array(entries) if is_list(value) => {
                (['[', ']'], entries.iter().map(|entry| (String::new(), entry)).collect())
            }
            _ => return out.push_str(&line),
        };
        out.push(brackets[0]);
        for (index, (label, entry)) in entries.into_iter().enumerate() {
            out.push_str(if index == 0 { "\n" } else { ",\n" });
            out.push_str(&"  ".repeat(depth + 1));
            out.push_str(&label);
            write(entry, depth + 1, out);
        }
        out.push('\n');
        out.push_str(&"  ".repeat(depth));
        out.push(brackets[1]);
    }
    let mut out = String::new();
    write(value, 0, &mut out);
    out + "\n"
}

/// Whether this is a list of objects or rows, which reads best with an entry to a line.
fn is_list(value: &Value) -> bool {
    value
        .as_array()
        .and_then(|entries| entries.first())
        .is_some_and(|first| first.is_object() || exact::as_text(first).is_some() || is_list(first))
}

fn holds_list(value: &Value) -> bool {
    value.as_object().is_some_and(|fields| fields.values().any(|v| is_list(v) || holds_list(v)))
}

/// JSON on one line, with a space after each colon and comma.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Array(entries) => format!("[{}]", entries.iter().map(inline).join(", ")),
        Value::Object(fields) => {
            let field = |(name, field): (&String, _)| {
                format!("{}: {}", Value::from(name.as_str()), inline(field))
            };
            format!("{{{}}}", fields.iter().map(field).join(", "))
        }
        scalar => scalar.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_place_points_at_a_value() {
        let whole = json!({"a/b": [1, {"~": 2}]});
        let found: Vec<_> = places(&whole).iter().map(|p| whole.pointer(p).cloned()).collect();
        assert_eq!(found.len(), 5);
        assert_eq!(found[4], Some(json!(2)));
        let nth = |number| path::Path::nth(&whole, number).get(&whole).cloned();
        assert_eq!(Vec::from_iter((0..path::count(&whole)).map(nth)), found);
    }

    #[test]
    fn readable_json_has_a_body_to_a_line_and_reads_back() {
        let case = json!({"kind": "k", "at": [1, 2], "bodies": [{"pos": [3, 4]}, {"r": "\"x"}]});
        let text = readable(&case);
        assert!(text.contains("\n  \"at\": [1, 2],\n"), "{text}");
        assert!(text.contains("\n    {\"pos\": [3, 4]},\n"), "{text}");
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), case);
    }
}
