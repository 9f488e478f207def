//! The shape that a program's cases are seen to have: what its types would say, if they were known.
//!
//! Shrinking and mutation keep to it, so that the program need only check values, and is not crashed
//! by a missing field. It says nothing of the range of a number or the length of a list.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::mem::{Discriminant, discriminant};

use itertools::Itertools;
use serde_json::Value;

use crate::base::json::exact::as_text;

/// With more alternatives than this, a string is free text and an object is a map.
const MAX_CHOICES: usize = 64;
/// Each alternative must have been seen about this often, or there are probably more.
const SAMPLES_PER_CHOICE: usize = 5;

#[derive(Default)]
pub struct Shape {
    types: HashSet<Discriminant<Value>>,
    words: Option<HashSet<String>>,
    /// The sets of fields that an object has, or the lengths of a tuple, each with its tag if any.
    forms: Option<HashSet<String>>,
    fields: BTreeMap<String, Shape>,
    /// One for each place of a tuple, or one for all the entries of a list or a map.
    entries: Vec<Shape>,
}

impl Shape {
    pub fn of(samples: &[&Value]) -> Self {
        let all = || samples.iter().copied();
        let mut shape = Self {
            types: all().map(sort).collect(),
            words: few(all().filter_map(as_text).map(str::to_owned)),
            ..Self::default()
        };
        let (lists, objects) =
            (all().filter_map(Value::as_array), all().filter_map(Value::as_object));
        let fields = objects.flatten().into_group_map();
        let mut entries = lists.clone().flatten().collect_vec();
        if fields.len() <= MAX_CHOICES {
            shape.fields = fields.iter().map(|(&name, it)| (name.clone(), Self::of(it))).collect();
        } else {
            entries.extend(fields.into_values().flatten());
        }
        shape.entries =
            match few(lists.clone().map(Vec::len)).map(|it| it.into_iter().exactly_one()) {
                Some(Ok(places @ 1..)) => (0..places)
                    .map(|at| Self::of(&lists.clone().map(|it| &it[at]).collect_vec()))
                    .collect(),
                _ => Vec::from_iter((!entries.is_empty()).then(|| Self::of(&entries))),
            };
        shape.forms = few(all().flat_map(|sample| shape.forms_of(sample)));
        shape
    }

    /// How many values within `value` are of a sort that no sample has there.
    pub fn misfits(&self, value: &Value) -> usize {
        let within: usize = match value {
            Value::Object(fields) => {
                let shape = |name| self.fields.get(name).or(self.entries.first());
                fields.iter().filter_map(|(name, it)| Some(shape(name)?.misfits(it))).sum()
            }
            Value::Array(list) => {
                list.iter().zip(self.entries.iter().cycle()).map(|(it, of)| of.misfits(it)).sum()
            }
            _ => 0,
        };
        let fits = (self.types.is_empty() || self.types.contains(&sort(value)))
            && self.words.as_ref().zip(as_text(value)).is_none_or(|(words, it)| words.contains(it))
            && self
                .forms
                .as_ref()
                .is_none_or(|seen| self.forms_of(value).iter().all(|it| seen.contains(it)));
        within + usize::from(!fits)
    }

    fn forms_of(&self, value: &Value) -> Vec<String> {
        match value {
            Value::Object(fields) => {
                let names = format!("{:?}", fields.keys().sorted().collect_vec());
                let is_tag =
                    |name: &str| self.fields.get(name).is_some_and(|it| it.words.is_some());
                let tags =
                    fields.iter().filter(|(name, word)| as_text(word).is_some() && is_tag(name));
                let tagged =
                    tags.map(|(name, word)| format!("{names} {name} {word}")).collect_vec();
                tagged.into_iter().chain([names]).collect()
            }
            Value::Array(list) => match list.as_slice() {
                _ if self.entries.len() > 1 => vec![list.len().to_string()],
                // Such as `["move", 3, 4]`, beside `["stop"]`.
                _ if self
                    .entries
                    .first()
                    .is_some_and(|it| it.words.is_some() && it.types.len() > 1) =>
                {
                    let sort = |it: &Value| format!("{:?}", sort(it));
                    vec![format!(
                        "{:?} {}",
                        list.first().and_then(as_text),
                        list.iter().map(sort).join(" ")
                    )]
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

fn sort(value: &Value) -> Discriminant<Value> {
    let is_number = value.is_string() && as_text(value).is_none();
    if is_number { discriminant(&Value::from(0)) } else { discriminant(value) }
}

/// The distinct ones of `samples`, if they seem to be all that there are.
fn few<T: Eq + Hash>(samples: impl Iterator<Item = T>) -> Option<HashSet<T>> {
    let counts = samples.counts();
    let most = MAX_CHOICES.min(counts.values().sum::<usize>() / SAMPLES_PER_CHOICE);
    (1..=most).contains(&counts.len()).then(|| counts.into_keys().collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_shape_has_types_fields_tags_and_tuples_but_no_ranges() {
        let sample = |n: usize| {
            let ops = [json!({"op": "go", "to": [n, 1]}), json!({"op": "stop"})];
            let calls = [json!(["push", n]), json!(["pop"])];
            json!({"ops": ops[..1 + n % 2], "calls": calls[..1 + n % 2], "name": n.to_string()})
        };
        let samples = (1..100).map(sample).collect_vec();
        let shape = Shape::of(&samples.iter().collect_vec());
        let fits =
            |ops, calls| shape.misfits(&json!({"ops": ops, "calls": calls, "name": ""})) == 0;
        assert!(fits(json!([]), json!([])));
        assert!(fits(
            json!([{"op": "go", "to": [-7, 9000]}]),
            json!([["pop"], ["push", 0], ["pop"]])
        ));
        for op in [
            json!({"op": "go"}),
            json!({"op": "g", "to": [0, 0]}),
            json!({"op": "go", "to": [0]}),
            json!({"op": "go", "to": null}),
            json!({}),
            json!(0),
        ] {
            assert!(!fits(json!([op]), json!([])), "{op}");
        }
        for call in [json!(["push"]), json!([]), json!([1, "push"])] {
            assert!(!fits(json!([]), json!([call])), "{call}");
        }
    }
}
