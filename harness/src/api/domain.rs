//! What a generator is seen to make, so that the shrinker does not leave it.
//!
//! A strategy such as `1..100` promises a range that the JSON does not show. Samples do: for each
//! field they give its range, its few values, its letters, its lengths, or that it is sorted.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::Value;

/// Fewer samples of a field say nothing of it.
const LEAST_SAMPLES: usize = 50;
/// A field has a fixed set of values if it has at most this many, each seen about ten times.
const MAX_CHOICES: usize = 32;
const MAX_LETTERS: usize = 100;

#[derive(Default)]
pub struct Domain {
    choices: Option<Vec<Value>>,
    numbers: Option<(f64, f64)>,
    letters: Option<BTreeSet<char>>,
    lengths: Option<(usize, usize)>,
    is_sorted: bool,
    fields: BTreeMap<String, Domain>,
    /// One for each place of a tuple, or one for all the entries of a list.
    entries: Vec<Domain>,
}

impl Domain {
    pub fn of(samples: &[&Value]) -> Self {
        if samples.len() < LEAST_SAMPLES {
            return Self::default();
        }
        let all = || samples.iter().copied();
        let scalars = enough(all().filter(|it| it.is_number() || it.is_string()));
        let choices = scalars.iter().copied().unique().take(MAX_CHOICES + 1).cloned().collect_vec();
        let is_few = (1..=MAX_CHOICES.min(scalars.len() / 10)).contains(&choices.len());
        let texts = enough(all().filter_map(Value::as_str));
        let letters: BTreeSet<char> = texts.iter().flat_map(|text| text.chars()).collect();
        let lists = enough(all().filter_map(Value::as_array));
        let fields = all().filter_map(Value::as_object).flatten().into_group_map();
        let long_lists = enough(lists.iter().filter(|list| list.len() > 2));
        Self {
            choices: is_few.then_some(choices),
            numbers: enough(all().filter_map(Value::as_f64)).into_iter().minmax().into_option(),
            letters: (1..=MAX_LETTERS).contains(&letters.len()).then_some(letters),
            lengths: lengths(&enough(all().filter_map(length))),
            is_sorted: !long_lists.is_empty() && lists.iter().all(|list| is_sorted(list)),
            fields: fields.into_iter().map(|(name, it)| (name.clone(), Self::of(&it))).collect(),
            entries: match lists.iter().map(|list| list.len()).all_equal_value() {
                Ok(places) => {
                    let place = |at| Self::of(&lists.iter().map(|list| &list[at]).collect_vec());
                    (0..places).map(|at: usize| place(at)).collect()
                }
                Err(None) => Vec::new(),
                Err(Some(_)) => vec![Self::of(&lists.into_iter().flatten().collect_vec())],
            },
        }
    }

    /// How many values within `value` are unlike every sample.
    pub fn outliers(&self, value: &Value) -> usize {
        let within = match value {
            Value::Object(fields) => fields
                .iter()
                .filter_map(|(name, it)| Some(self.fields.get(name)?.outliers(it)))
                .sum(),
            Value::Array(list) => {
                list.iter().zip(self.entries.iter().cycle()).map(|(it, of)| of.outliers(it)).sum()
            }
            _ => 0,
        };
        within + usize::from(!self.holds(value))
    }

    fn holds(&self, value: &Value) -> bool {
        let is_scalar = value.is_number() || value.is_string();
        self.choices.as_ref().is_none_or(|choices| !is_scalar || choices.contains(value))
            && is_within(self.numbers, value.as_f64())
            && is_within(self.lengths, length(value))
            && (self.letters.as_ref().zip(value.as_str()))
                .is_none_or(|(letters, text)| text.chars().all(|it| letters.contains(&it)))
            && value.as_array().is_none_or(|list| !self.is_sorted || is_sorted(list))
    }
}

fn enough<T>(samples: impl Iterator<Item = T>) -> Vec<T> {
    Some(samples.collect_vec()).filter(|all| all.len() >= LEAST_SAMPLES).unwrap_or_default()
}

/// A greatest length that few samples have is only chance.
fn lengths(lengths: &[usize]) -> Option<(usize, usize)> {
    let (&least, &most) = lengths.iter().minmax().into_option()?;
    let is_limit = lengths.iter().filter(|&&length| length == most).count() >= 5;
    Some((least, if is_limit { most } else { usize::MAX }))
}

fn length(value: &Value) -> Option<usize> {
    value.as_array().map(Vec::len).or_else(|| Some(value.as_str()?.chars().count()))
}

fn is_within<T: PartialOrd>(range: Option<(T, T)>, value: Option<T>) -> bool {
    range.zip(value).is_none_or(|((least, most), value)| least <= value && value <= most)
}

fn is_sorted(list: &[Value]) -> bool {
    list.iter().all(Value::is_number) && list.iter().map(Value::as_f64).is_sorted()
}
