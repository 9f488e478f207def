//! The vocabulary of shrinking passes, and passes that suit any case.
//!
//! A pass only proposes. The shrinker keeps a proposal if it is valid, strictly smaller and still
//! fails in the same way, so a pass may propose whatever might work.

use std::iter::successors;
use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::data::Data;
use crate::base::json::{places, to_value};

/// A measure of a case, compared entry by entry: the weightiest concern first.
pub type Size = Vec<u64>;

/// Cases to try in place of the current one, boldest first.
pub type Moves<'a, C> = Box<dyn Iterator<Item = C> + 'a>;

/// Where the current case goes wrong, as far as is known. A crash has no site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The first frame that differs.
    pub frame: Option<usize>,
    /// The unit that differs, as [`Kind::unit_at`](crate::Kind::unit_at) names it.
    pub unit: Option<u64>,
}

/// One named way of making a case smaller.
pub struct Pass<C> {
    /// Shown while it runs, such as `drop bodies`.
    pub name: &'static str,
    /// Its proposals. After one is kept the pass is asked again, and resumes at that position.
    pub moves: for<'a> fn(&'a C, Site) -> Moves<'a, C>,
}

/// The stretches to try dropping from a list: all of it, its halves, and so on to single entries.
pub fn stretches(len: usize) -> impl Iterator<Item = Range<usize>> {
    widths(len).flat_map(move |width| {
        // From the back, since later entries tend to depend on earlier ones.
        (0..len).step_by(width).rev().map(move |start| start..len.min(start + width))
    })
}

/// The lengths of those stretches: `len`, its half, and so on to 1.
pub(crate) fn widths(len: usize) -> impl Iterator<Item = usize> {
    successors((len > 0).then_some(len), |&width| (width > 1).then(|| width.div_ceil(2)))
}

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

/// A size read off the JSON: its values, its text, its numbers' roughness, and their magnitude.
pub fn structural_size(case: &impl Serialize) -> Size {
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

/// Passes that know only the JSON: drop list entries, reset fields and simplify numbers.
pub fn structural_passes<C: Data>() -> Vec<Pass<C>> {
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
            serde_json::from_value(edited).ok()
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
    fn stretches_run_from_the_whole_list_to_single_entries() {
        assert_eq!(stretches(3).collect_vec(), [0..3, 2..3, 0..2, 2..3, 1..2, 0..1]);
        assert_eq!(stretches(0).count(), 0);
    }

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
