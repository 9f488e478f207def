//! Keeping a program's set-ups and inputs to the forms that it made, so that it need only check values.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;

use super::Game;
use crate::base::json::exact::as_text;

type Untyped = Game<Value, Vec<Value>>;

/// Whether each value of `edited` has the form of one at its place in `game`.
pub fn is_kept(game: &Untyped, edited: &Untyped) -> bool {
    let forms = |game: &Untyped| {
        let mut forms = BTreeSet::new();
        game.setup.iter().for_each(|setup| note(setup, "setup", &mut forms));
        game.inputs().for_each(|input| note(input, "input", &mut forms));
        forms
    };
    forms(edited).is_subset(&forms(game))
}

/// A form is a value's type, its text, the names and texts of its fields, and the length of a tuple.
fn note(value: &Value, place: &str, forms: &mut BTreeSet<String>) {
    let place = match value {
        Value::Object(fields) => {
            let form = fields
                .iter()
                .map(|(name, it)| format!("{name}{:?}", as_text(it)))
                .sorted()
                .join(" ");
            let place = format!("{place}{{{form}}}");
            fields.iter().for_each(|(name, it)| note(it, &format!("{place}.{name}"), forms));
            place
        }
        // Such as `[x, y]` or `["move", 3]`. Any other list may lose entries.
        Value::Array(entries) if is_tuple(entries) => {
            let place = format!("{place}({:?})", entries.iter().map(as_text).collect_vec());
            entries
                .iter()
                .enumerate()
                .for_each(|(at, it)| note(it, &format!("{place}{at}"), forms));
            place
        }
        Value::Array(entries) => {
            entries.iter().for_each(|it| note(it, &format!("{place}[]"), forms));
            format!("{place} list")
        }
        Value::Null => format!("{place} null"),
        Value::Bool(_) => format!("{place} flag"),
        _ => format!("{place} {:?}", as_text(value)),
    };
    forms.insert(place);
}

fn is_tuple(entries: &[Value]) -> bool {
    let is_plain = |it: &Value| !it.is_array() && !it.is_object();
    (2..=4).contains(&entries.len()) && entries.iter().all(is_plain)
        || !entries.iter().map(|it| (as_text(it).is_some(), is_plain(it))).all_equal()
}
