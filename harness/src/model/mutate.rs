//! Small random changes to a case, made on its JSON so that they suit any kind.

use arbitrary::Unstructured;
use itertools::Itertools;
use serde_json::{Number, Value};

use super::case::Case;
use super::generate::Draw;
use crate::base::json::{self, places};

/// The most work, by [`Kind::work`](crate::Kind::work), that a fuzzer spends on a case which it did not generate.
pub(crate) const MAX_FUZZED_WORK: u64 = 5_000_000;
const ATTEMPTS: usize = 6;

/// A valid case that is a few changes from `parent`, and quick to run. `donor` is another case of
/// the kind, to take parts from.
pub fn mutant(u: &mut Unstructured, parent: &Case, donor: &Case) -> Option<Case> {
    let (before, donor) = (parent.to_value(), donor.to_value());
    (0..ATTEMPTS).find_map(|_| {
        let mut changed = before.clone();
        for _ in 0..u.pick(&[1, 1, 2, 4]) {
            mutate(u, &mut changed, &donor);
        }
        (changed != before).then(|| offspring(parent, &changed))?
    })
}

/// The valid cases that differ from `parent` in one sweeping way: a field at the top is left to its
/// default or is a donor's, or one letter is another throughout that field.
pub fn variations(parent: &Case, donors: &[Case]) -> Vec<Case> {
    const MOST_LETTERS: usize = 8;
    let (whole, donors) = (parent.to_value(), donors.iter().map(Case::to_value).collect_vec());
    let mut found = Vec::new();
    for (name, field) in whole.as_object().into_iter().flatten() {
        let gifts = donors.iter().filter_map(|donor| donor.get(name));
        let palette = gifts.clone().chain([field]).flat_map(letters).unique().take(MOST_LETTERS);
        let swaps =
            itertools::iproduct!(letters(field).unique().take(MOST_LETTERS), palette.collect_vec());
        let repainted = swaps.map(|(old, new)| {
            let rows = field.as_array().into_iter().flatten().filter_map(Value::as_str);
            rows.map(|row| row.replace(old, new.encode_utf8(&mut [0; 4]))).collect::<Value>()
        });
        for value in gifts.cloned().chain(repainted).unique().map(Some).chain([None]) {
            let mut changed = whole.as_object().cloned().unwrap_or_default();
            match value {
                Some(value) if value == *field => continue,
                Some(value) => changed.insert(name.clone(), value),
                None => changed.shift_remove(name),
            };
            found.extend(offspring(parent, &changed.into()));
        }
    }
    found
}

/// The letters of a list of rows.
fn letters(field: &Value) -> impl Iterator<Item = char> {
    field.as_array().into_iter().flatten().filter_map(Value::as_str).flat_map(str::chars)
}

/// The case that `changed` is, if it is valid and quick to run.
fn offspring(parent: &Case, changed: &Value) -> Option<Case> {
    let text = changed.to_string();
    let mut fields = json::fields(&text).ok()?;
    json::take(&mut fields, "kind");
    let case = parent.kind().parse_case(&fields).ok()?;
    (case.work() <= MAX_FUZZED_WORK && case.law().admits(parent, &case)).then_some(case)
}

/// Makes one change within `case`. The result may well be invalid.
fn mutate(u: &mut Unstructured, case: &mut Value, donor: &Value) -> Option<()> {
    let all = places(case);
    let place = u.pick(&all);
    let sibling = case.pointer(&like(u, &place, &all)).cloned();
    let gift = donor.pointer(&like(u, &place, &places(donor)));
    let value = case.pointer_mut(&place)?;
    match (u.int(0..=7), value) {
        (0, value) => *value = gift?.clone(),
        // Equal values are what makes things coincide.
        (1, value) => *value = sibling?,
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::Number(number)) => *number = nudged_number(u, number, &sibling?)?,
        (_, Value::String(row)) => {
            repaint(u, row, gift.and_then(Value::as_str).or(sibling?.as_str())?)?
        }
        (_, Value::Array(entries)) => rearrange(u, entries, gift.and_then(Value::as_array))?,
        (_, Value::Object(fields)) => {
            let gift = gift?.as_object()?;
            let names: Vec<_> = fields.keys().chain(gift.keys()).cloned().collect();
            let name = names.get(u.int(0..=names.len().checked_sub(1)?))?;
            match gift.get(name) {
                Some(field) => fields.insert(name.clone(), field.clone()),
                None => fields.shift_remove(name),
            };
        }
        (_, Value::Null) => return None,
    }
    Some(())
}

/// One of `among` that is the same field as `place`, perhaps of another entry of a list.
fn like(u: &mut Unstructured, place: &str, among: &[String]) -> String {
    let letters = |place: &str| place.replace(|c: char| c.is_ascii_digit(), "");
    // The last index of a point says which axis it is, so it is kept.
    let is_like = |other: &&String| {
        letters(other) == letters(place)
            && (!place.ends_with(['0', '1']) || other.ends_with(&place[place.len() - 1..]))
    };
    let alike: Vec<_> = among.iter().filter(is_like).collect();
    if alike.is_empty() { place.to_owned() } else { u.pick(&alike).clone() }
}

fn nudged_number(u: &mut Unstructured, number: &Number, sibling: &Value) -> Option<Number> {
    if let Some(signed) = number.as_i64() {
        let nudged = nudged(u, signed.into(), sibling.as_i64().map(i128::from));
        Some((nudged.clamp(i64::MIN.into(), i64::MAX.into()) as i64).into())
    } else if let Some(unsigned) = number.as_u64() {
        // Its negation is the one that wraps, since its type has no sign.
        let nudged = nudged(u, unsigned.into(), sibling.as_u64().map(i128::from));
        Some((nudged.min(u64::MAX.into()) as u64).into())
    } else {
        Number::from_f64(nudged_float(u, number.as_f64()?, sibling.as_f64()))
    }
}

fn nudged(u: &mut Unstructured, number: i128, sibling: Option<i128>) -> i128 {
    // Steps of every size are as likely as each other, so a boundary can be closed in on.
    let bits = u.int(0..=11);
    let step = i128::from(u.int(1..=1i64 << bits) * u.pick(&[1, -1]));
    match u.int(0..=7) {
        0 => -number,
        1 => sibling.unwrap_or(0) + step,
        2 | 3 => number + step.signum(),
        _ => number + step,
    }
}

fn nudged_float(u: &mut Unstructured, number: f64, sibling: Option<f64>) -> f64 {
    let is_up = u.chance(1, 2);
    let step = 0.5_f64.powi(u.int(0..=23)) * if is_up { 1.0 } else { -1.0 };
    let neighbour = |float: f64| if is_up { float.next_up() } else { float.next_down() };
    match u.int(0..=9) {
        0 => -number,
        1 => sibling.unwrap_or(0.0),
        2 => neighbour(sibling.unwrap_or(0.0)),
        3 => neighbour(number),
        // The field may be an f32, to which a neighbouring f64 is the same number.
        4 => f64::from(if is_up { (number as f32).next_up() } else { (number as f32).next_down() }),
        5 if is_up => number.floor() + 1.0,
        5 => number.ceil() - 1.0,
        // A relative step cannot leave zero.
        6 => number + step,
        _ => number * (1.0 + step),
    }
}

/// Puts a letter of `palette` somewhere in a row of a map.
fn repaint(u: &mut Unstructured, row: &mut String, palette: &str) -> Option<()> {
    let letter = palette.chars().nth(u.int(0..=palette.len().checked_sub(1)?))?;
    let (at, old) = row.char_indices().nth(u.int(0..=row.len().checked_sub(1)?))?;
    row.replace_range(at..at + old.len_utf8(), letter.encode_utf8(&mut [0; 4]));
    Some(())
}

fn rearrange(
    u: &mut Unstructured,
    entries: &mut Vec<Value>,
    gifts: Option<&Vec<Value>>,
) -> Option<()> {
    let last = entries.len().checked_sub(1)?;
    let (one, other) = (u.int(0..=last), u.int(0..=last));
    match u.int(0..=3) {
        0 => drop(entries.remove(one)),
        1 => entries.swap(one, other),
        2 => entries.insert(one, entries[other].clone()),
        _ => entries.insert(one, gifts?.get(u.int(0..=gifts?.len().checked_sub(1)?))?.clone()),
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::generate::entropy;

    /// What mutation makes of the first of two numbers.
    fn mutants(pair: Value) -> Vec<Value> {
        let case = json!([{ "x": pair[0] }, { "x": pair[1] }]);
        let mutant = |index| {
            let mut changed = case.clone();
            mutate(&mut Unstructured::new(&entropy(0, "mutate", index, 64)), &mut changed, &case);
            changed[0]["x"].clone()
        };
        (0..40_000).map(mutant).collect()
    }

    #[test]
    fn floats_move_by_ulps_by_relative_steps_to_whole_numbers_and_to_siblings() {
        let found = mutants(json!([3.3, 70.5]));
        let ulps = [3.3_f64.next_up(), 3.3_f64.next_down(), 3.3_f32.next_up().into()];
        for wanted in ulps.into_iter().chain([3.3 * 1.5, -3.3, 3.0, 4.0, 70.5, 70.5_f64.next_up()])
        {
            assert!(found.contains(&json!(wanted)), "no mutant is {wanted}");
        }
        assert!(mutants(json!([0.0, 0.0])).contains(&json!(0.5)));
        assert!(mutants(json!([f64::MAX, f64::MAX])).iter().all(Value::is_f64));
    }

    #[test]
    fn unsigned_numbers_above_the_signed_range_move_and_stay_unsigned() {
        let found = mutants(json!([u64::MAX - 1, 1_u64 << 63]));
        for wanted in [u64::MAX, u64::MAX - 2, (1 << 63) + 1, 2] {
            assert!(found.contains(&json!(wanted)), "no mutant is {wanted}");
        }
        assert!(found.iter().all(Value::is_u64));
    }

    #[test]
    fn signed_numbers_saturate() {
        assert!(mutants(json!([i64::MIN, i64::MAX])).iter().all(Value::is_i64));
    }
}
