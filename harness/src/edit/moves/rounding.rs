//! Shrinking toward round numbers, for kinds that prefer them to small ones.

use std::iter::successors;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::{Moves, Pass, Size, stretches};
use crate::base::json::{from_value, places, to_value};
use crate::edit::data::Data;

/// Values to try in place of `value`, simplest first: zero, round neighbours, then steps toward zero.
pub fn simpler_numbers(value: i64) -> impl Iterator<Item = i64> {
    let steps = [1_000_000, 10_000, 1_000, 500, 100, 50, 10].into_iter();
    let rounded =
        steps.filter(move |step| step / 2 <= value.saturating_abs()).flat_map(move |step| {
            let down = value - value % step;
            [down, down.saturating_add(step * value.signum())]
        });
    // These keep a round number round, which halving its distance from zero does not.
    let digit = 10_i64.pow(value.unsigned_abs().saturating_sub(1).checked_ilog10().unwrap_or(0));
    let rounded = rounded.chain([value / 10, value - digit * value.signum()]);
    let nearer = successors(Some(value / 2), |gap| Some(gap / 2))
        .take_while(|&gap| gap != 0)
        .map(move |gap| value - gap);
    [0, 1].into_iter().chain(rounded).chain(nearer).unique().filter(move |&other| other != value)
}

/// How hard a number is to work with by hand: its significant digits.
pub fn roughness(value: i64) -> u64 {
    let mut digits = value.unsigned_abs();
    while digits != 0 && digits.is_multiple_of(10) {
        digits /= 10;
    }
    digits.checked_ilog10().map_or(0, |log| u64::from(log) + 1)
}

/// The size that goes with [`rounding_passes`]: a case's values, its text, its numbers' roughness,
/// and their magnitude. So 3,500 is less than 3,499.
pub fn rounding_size(case: &impl Serialize) -> Size {
    fn add(value: &Value, size: &mut [u64; 4]) {
        size[0] += 1;
        match value {
            Value::Null => {}
            Value::Bool(flag) => size[2] += u64::from(*flag),
            Value::String(text) => size[1] += text.len() as u64,
            Value::Array(entries) => entries.iter().for_each(|entry| add(entry, size)),
            Value::Object(fields) => fields.values().for_each(|field| add(field, size)),
            Value::Number(number) => {
                let number = number.as_i64().unwrap_or(i64::MAX);
                size[2] += roughness(number);
                size[3] = size[3].saturating_add(number.unsigned_abs());
            }
        }
    }
    let mut size = [0; 4];
    add(&to_value(case), &mut size);
    size.to_vec()
}

/// Passes for cases of integers that people work by hand: drop list entries, reset fields and round
/// numbers, up as well as down. Use them with [`rounding_size`].
pub fn rounding_passes<C: Data>() -> Vec<Pass<C>> {
    vec![
        Pass { name: "drop entries", moves: |case, _| edits(case, without_entries) },
        Pass { name: "reset fields", moves: |case, _| edits(case, without_fields) },
        Pass { name: "simplify numbers", moves: |case, _| edits(case, simpler_scalars) },
    ]
}

/// Every case that `edit` makes of one value within this one, where it still deserialises.
fn edits<'a, C: Data>(case: &C, edit: fn(Value) -> Moves<'static, Value>) -> Moves<'a, C> {
    let whole = to_value(case);
    Box::new(places(&whole).into_iter().flat_map(move |place| {
        let replacements = edit(whole.pointer(&place).cloned().unwrap_or_default());
        let mut replacements = replacements.peekable();
        let whole = replacements.peek().map(|_| whole.clone()).unwrap_or_default();
        replacements.filter_map(move |replacement| {
            let mut edited = whole.clone();
            *edited.pointer_mut(&place)? = replacement;
            from_value(&edited)
        })
    }))
}

fn without_entries(value: Value) -> Moves<'static, Value> {
    let entries = if let Value::Array(entries) = value { entries } else { Vec::new() };
    Box::new(
        stretches(entries.len())
            .map(move |gap| [&entries[..gap.start], &entries[gap.end..]].concat().into()),
    )
}

fn without_fields(value: Value) -> Moves<'static, Value> {
    let fields = if let Value::Object(fields) = value { fields } else { Default::default() };
    Box::new(fields.keys().cloned().collect_vec().into_iter().map(move |name| {
        let mut rest = fields.clone();
        rest.shift_remove(&name);
        rest.into()
    }))
}

fn simpler_scalars(value: Value) -> Moves<'static, Value> {
    match value {
        Value::Bool(true) => Box::new([false.into()].into_iter()),
        Value::Number(number) => {
            Box::new(simpler_numbers(number.as_i64().unwrap_or(i64::MAX)).map(Value::from))
        }
        _ => Box::new(std::iter::empty()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simpler_numbers_offer_round_neighbours_and_the_next_smaller() {
        let offers = simpler_numbers(-3_499).collect_vec();
        assert_eq!(offers[0], 0);
        for wanted in [-3_000, -3_500, -3_490, -3_498] {
            assert!(offers.contains(&wanted), "{wanted} is not among {offers:?}");
        }
        assert!(simpler_numbers(i64::MIN).all(|offer| offer != i64::MIN));
    }

    #[test]
    fn roughness_counts_significant_digits() {
        assert_eq!([0, 7, 3_000, -3_500, 3_499].map(roughness), [0, 1, 1, 2, 4]);
    }
}
