//! What can be said of a case or an outcome from its JSON alone. For a kind with no rules, this is
//! all that tells one bug from another, and a new case from an old one.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::base::json::exact::as_f64;
use crate::base::json::path::is_name;

/// A longer string is data, and no word of the format.
const MAX_WORD_BYTES: usize = 16;

/// Each field that is not zero or empty, with its sign or its word, and its order of magnitude.
pub fn facets(value: &Value) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    visit(value, "", true, &mut found);
    found
}

/// The facets of a shrunk case that other shrunk cases of the same bug are likely to share. Several
/// numbers can share out what a bug needs in many ways, so their magnitudes are then left out.
pub fn outline(case: &Value) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    visit(case, "", telling_numbers(case) <= 2, &mut found);
    found
}

fn visit(value: &Value, place: &str, with_sizes: bool, found: &mut BTreeSet<String>) {
    let bits = |size: f64| {
        if with_sizes { (size.log2().floor() as i32).to_string() } else { String::new() }
    };
    let length = |count: usize| match count {
        0..=3 if with_sizes => format!("{count} long"),
        _ => format!("long {}", bits(count as f64)),
    };
    let what = match value {
        _ if is_nothing(value) => return,
        _ if as_f64(value).is_some_and(f64::is_finite) => {
            let number = as_f64(value).unwrap_or_default();
            format!("{}{}", if number < 0.0 { '-' } else { '+' }, bits(number.abs()))
        }
        Value::String(word) if word.len() <= MAX_WORD_BYTES => format!("{word:?}"),
        Value::String(text) => length(text.len()),
        Value::Array(entries) => {
            entries.iter().for_each(|entry| visit(entry, &format!("{place}[]"), with_sizes, found));
            length(entries.len())
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                let name = if is_name(key) || key.starts_with('$') { key } else { "*" };
                visit(field, &format!("{place}.{name}"), with_sizes, found);
            }
            String::new()
        }
        _ => String::new(),
    };
    found.insert(format!("{place} {what}"));
}

fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(entries) => entries.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}

/// How many numbers are more than the 0 or 1 that shrinking leaves of one that plays no part.
fn telling_numbers(value: &Value) -> usize {
    match value {
        Value::Array(entries) => entries.iter().map(telling_numbers).sum(),
        Value::Object(fields) => fields.values().map(telling_numbers).sum(),
        other => {
            usize::from(as_f64(other).is_some_and(|number| ![0.0, 1.0].contains(&number.abs())))
        }
    }
}

/// Whether `large` becomes `small` when entries are dropped and numbers are moved toward zero.
pub fn shrinks_to(large: &Value, small: &Value) -> bool {
    match (large, small) {
        _ if is_nothing(small) => true,
        _ if large != small && as_f64(small).is_some() => {
            as_f64(large).zip(as_f64(small)).is_some_and(|(large, small)| large / small >= 1.0)
        }
        (Value::String(large), Value::String(small)) => {
            let mut letters = large.chars();
            small.chars().all(|wanted| letters.any(|letter| letter == wanted))
        }
        (Value::Array(large), Value::Array(small)) => {
            let mut entries = large.iter();
            small.iter().all(|wanted| entries.any(|entry| shrinks_to(entry, wanted)))
        }
        (Value::Object(large), Value::Object(small)) => small.iter().all(|(key, wanted)| {
            match large.get(key) {
                Some(field) => shrinks_to(field, wanted),
                // The keys of a map shrink too.
                None => !is_name(key) && large.values().any(|field| shrinks_to(field, wanted)),
            }
        }),
        _ => large == small,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn outlines_differ_by_field_sign_word_and_magnitude_but_not_by_how_a_sum_is_split() {
        let distinct = [
            json!({"a": 5}),
            json!({"b": 5}),
            json!({"a": -5}),
            json!({"a": 900}),
            json!({"a": "x"}),
            json!({"a": [0, 0]}),
            json!({"a": [0]}),
        ];
        assert_eq!(distinct.iter().map(outline).collect::<BTreeSet<_>>().len(), distinct.len());
        assert_ne!(
            outline(&json!({"a": 90, "b": 1, "c": 1})),
            outline(&json!({"a": 1, "b": 1, "c": 90}))
        );
        assert_eq!(outline(&json!([100, 100, 56])), outline(&json!([1, 85, 85, 85])));
    }

    #[test]
    fn a_case_shrinks_to_its_parts_in_their_order() {
        let large = json!({"ops": [{"add": 7}, {"cut": -3}, {"add": 90}]});
        assert!(shrinks_to(&large, &json!({"ops": [{"cut": -1}, {"add": 8}]})));
        assert!(!shrinks_to(&large, &json!({"ops": [{"add": 8}, {"cut": -1}]})));
        assert!(!shrinks_to(&large, &json!({"ops": [{"cut": 1}]})));
    }
}
