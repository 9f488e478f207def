//! Small random changes to a case, made on its JSON so that they suit any kind.

use arbitrary::Unstructured;
use serde_json::Value;

use super::case::Case;
use super::generate::Draw;
use crate::base::json::{self, places};

/// The most work, by [`Kind::work`](crate::Kind::work), that a fuzzer spends on a case which it did not generate.
pub(crate) const MAX_FUZZED_WORK: u64 = 5_000_000;
const ATTEMPTS: usize = 6;

/// A valid case that is a few changes from `parent`, and quick to run. `donor` is another case of
/// the kind, to take parts from.
pub fn mutant(u: &mut Unstructured, parent: &Case, donor: &Case) -> Option<Case> {
    let (kind, parent, donor) = (parent.kind(), parent.to_value(), donor.to_value());
    (0..ATTEMPTS).find_map(|_| {
        let mut changed = parent.clone();
        for _ in 0..u.pick(&[1, 1, 2, 4]) {
            mutate(u, &mut changed, &donor);
        }
        let text = (changed != parent).then(|| changed.to_string())?;
        let mut fields = json::fields(&text).ok()?;
        json::take(&mut fields, "kind");
        kind.parse_case(&fields).ok().filter(|case| case.work() <= MAX_FUZZED_WORK)
    })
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
        // Equal values are what makes bodies coincide and events share a tick.
        (1, value) => *value = sibling?,
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::Number(number)) => {
            *number = nudged(u, number.as_i64()?, sibling?.as_i64()).into()
        }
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

fn nudged(u: &mut Unstructured, number: i64, sibling: Option<i64>) -> i64 {
    // Steps of every size are as likely as each other, so a boundary can be closed in on.
    let bits = u.int(0..=11);
    let step = u.int(1..=1i64 << bits) * u.pick(&[1, -1]);
    match u.int(0..=7) {
        0 => number.saturating_neg(),
        1 => sibling.unwrap_or(0).saturating_add(step),
        2 | 3 => number.saturating_add(step.signum()),
        _ => number.saturating_add(step),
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
