//! What turns one JSON value into the next. `assets/frames.js` applies it.
//!
//! | Patch | Means |
//! |---|---|
//! | `0` | no change |
//! | another integer | add it |
//! | a string | that string |
//! | `{"=": value}` | that value |
//! | a list | a patch for each entry or field in turn; the rest are unchanged |
//! | `{"from": [start, count, …], "with": patch}` | first pick these runs of the old list's entries |

use std::iter::zip;

use serde_json::{Map, Value, json};

/// JavaScript adds integers exactly up to twice this.
const MAX_ADDEND: i64 = 1 << 52;
/// How far around its expected place an entry's counterpart in the old list is looked for.
const REACH: usize = 32;
/// About the bytes that it takes to write a small value anew.
const UNLIKE: u32 = 16;

pub fn between(old: &Value, new: &Value) -> Value {
    match (old, new) {
        _ if old == new => 0.into(),
        (_, Value::String(_)) => new.clone(),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => each(zip(old, new)),
        (Value::Array(old), Value::Array(new)) if !old.is_empty() => {
            let picked = align(old, new);
            json!({ "from": runs(&picked), "with": each(zip(picked.iter().map(|&at| &old[at]), new)) })
        }
        (Value::Object(old), Value::Object(new)) if have_one_order(old, new) => {
            each(zip(old.values(), new.values()))
        }
        _ => addend(old, new).map_or_else(|| json!({ "=": new }), Value::from),
    }
}

fn addend(old: &Value, new: &Value) -> Option<i64> {
    let small = |it: &Value| it.as_i64().filter(|n| (-MAX_ADDEND..MAX_ADDEND).contains(n));
    Some(small(new)? - small(old)?)
}

/// JavaScript moves keys that are numbers to the front.
fn have_one_order(old: &Map<String, Value>, new: &Map<String, Value>) -> bool {
    old.keys().eq(new.keys())
        && !old.keys().any(|key| key.starts_with(|c: char| c.is_ascii_digit()))
}

fn each<'a>(pairs: impl Iterator<Item = (&'a Value, &'a Value)>) -> Value {
    let mut patches = Vec::from_iter(pairs.map(|(old, new)| between(old, new)));
    while patches.pop_if(|last| *last == 0).is_some() {}
    patches.into()
}

/// For each new entry, the place of an old one that is much like it. Any choice gives a right patch.
fn align(old: &[Value], new: &[Value]) -> Vec<usize> {
    let mut next = 0;
    let pick = |entry| {
        let expected = (old.len() - 1).min(next);
        let near = expected.saturating_sub(REACH)..old.len().min(expected + REACH);
        let cost = |&at: &usize| distance(&old[at], entry) + 2 * u32::from(at != expected);
        let same = (expected..near.end).take(2).find(|&at| old[at] == *entry);
        let best = same.or_else(|| near.min_by_key(cost)).unwrap_or(expected);
        next = best + 1;
        best
    };
    new.iter().map(pick).collect()
}

/// A rough guess at the size of the patch, from the front of each value.
fn distance(old: &Value, new: &Value) -> u32 {
    let sum = |(old, new)| distance(old, new);
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            zip(old, new).take(2).map(sum).sum::<u32>() + UNLIKE * u32::from(old.len() != new.len())
        }
        (Value::Object(old), Value::Object(new)) if old.len() == new.len() => {
            zip(old.values(), new.values()).take(8).map(sum).sum()
        }
        (Value::Object(_), _) => 16 * UNLIKE,
        _ if old == new => 0,
        _ => addend(old, new).map_or(UNLIKE, |it| 2 + it.unsigned_abs().max(1).ilog2()),
    }
}

fn runs(places: &[usize]) -> Vec<usize> {
    places.chunk_by(|a, b| a + 1 == *b).flat_map(|run| [run[0], run.len()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changed_is_written() {
        let unit = |id, x, nodes: &[i32]| json!({"id": id, "pos": [x, 9000], "nodes": nodes});
        let old = json!([unit(1, 500, &[4, 5]), unit(2, 7000, &[]), unit(3, 3000, &[7, 8, 9])]);
        let new = json!([unit(1, 560, &[4, 5]), unit(3, 3000, &[7, 8])]);
        let shorter = json!({"from": [0, 2], "with": []});
        let patch = json!({"from": [0, 1, 2, 1], "with": [[0, [60]], [0, 0, shorter]]});
        assert_eq!(between(&old, &new), patch);
    }

    #[test]
    fn what_javascript_would_get_wrong_is_written_whole() {
        for (old, new) in [
            (json!(1), json!(i64::MAX)),
            (json!(1), json!(1.5)),
            (json!({"b": 1, "7": 2}), json!({"b": 1, "7": 3})),
        ] {
            assert_eq!(between(&old, &new), json!({ "=": new }));
        }
    }
}
