//! Small random changes to a case: to its JSON where its kind says what is valid, and else to its draws.

use itertools::Itertools;
use serde_json::{Number, Value};

use super::case::Case;
use super::definition::Editing;
use super::mutate_draws;
use super::scope::Scope;
use super::smaller::{COMPLICATE, SIMPLIFY, after_steps};
use super::tagging::read_untagged;
use crate::base::json::exact;
use crate::base::json::path::{Path, Step, count};
use crate::base::lock::Mutex;
use crate::edit::draws::{Choice, Draw, Unstructured};

/// The most work, by [`Kind::work`](crate::Kind::work), that a fuzzer spends on a case which it did not generate.
pub(crate) const MAX_FUZZED_WORK: u64 = 5_000_000;
const ATTEMPTS: usize = 6;

/// A case with its JSON, which is made once for all its mutants.
pub struct Parent {
    case: Case,
    json: Value,
    /// A copy to make changes in. Undoing them is much quicker than copying again.
    draft: Mutex<Option<Value>>,
    editing: Editing,
    draws: Vec<Choice>,
}

impl From<Case> for Parent {
    fn from(case: Case) -> Self {
        let editing = case.editing();
        let (json, draws) = match editing {
            Editing::Value => (case.to_value(), Vec::new()),
            _ => (Value::Null, case.draws().unwrap_or_default()),
        };
        Self { json, case, draft: Mutex::default(), editing, draws }
    }
}

impl Parent {
    /// An [echo](crate::Kind::echo) of it, as a mutation that knows the law.
    pub fn echo(&self, u: &mut Unstructured, scope: &Scope) -> Option<Case> {
        let kind = self.case.kind();
        let echo = Case::of_kind(kind, (kind.echo)(u, self.case.data(), scope)?);
        is_worth_running(&self.case, &echo).then_some(echo)
    }
}

/// A valid case that is a few changes from `parent`, and quick to run. `donor` is another case of
/// the kind, to take parts from.
pub fn mutant(u: &mut Unstructured, parent: &Parent, donor: &Parent) -> Option<Case> {
    if parent.case.is_game() {
        return Some(parent.case.with_script(&parent.case.script().mutant(u)));
    }
    if parent.editing == Editing::Value {
        return changed_value(u, parent, donor);
    }
    (0..ATTEMPTS).find_map(|_| {
        let (mut draws, changes) = (parent.draws.clone(), 0..u.pick(&[1, 1, 2, 4]));
        if parent.editing == Editing::Steps {
            let steps = (0..u.int(1..=16))
                .flat_map(|_| u.pick(&[&[SIMPLIFY][..], &[SIMPLIFY, COMPLICATE]]));
            draws = after_steps(&draws, steps.copied().collect());
        } else {
            changes.for_each(|_| _ = mutate_draws::mutate(u, &mut draws, &donor.draws));
        }
        let case = parent.case.redrawn(draws).filter(|_| !parent.draws.is_empty())?;
        (case.draws()? != parent.draws && is_worth_running(&parent.case, &case)).then_some(case)
    })
}

fn is_worth_running(parent: &Case, case: &Case) -> bool {
    case.validate().is_ok() && case.work() <= MAX_FUZZED_WORK && (case.kind().admits)(parent, case)
}

fn changed_value(u: &mut Unstructured, parent: &Parent, donor: &Parent) -> Option<Case> {
    let spare = || parent.draft.lock();
    let taken = spare().take();
    let mut draft = taken.unwrap_or_else(|| parent.json.clone());
    let found = (0..ATTEMPTS).find_map(|_| {
        let mut undo = Vec::new();
        for _ in 0..u.pick(&[1, 1, 2, 4]) {
            let place = Path::nth(&draft, u.int(0..=count(&draft) - 1));
            let before = place.get(&draft).cloned().expect("the place is within it");
            mutate(u, &mut draft, &place, &donor.json);
            undo.push((place, before));
        }
        let is_changed = undo.iter().any(|(place, _)| place.get(&draft) != place.get(&parent.json));
        let case = is_changed.then(|| offspring(&parent.case, &mut draft));
        for (place, before) in undo.into_iter().rev() {
            *place.get_mut(&mut draft).expect("later changes have been undone") = before;
        }
        case?
    });
    *spare() = Some(draft);
    found
}

/// The valid cases that differ from `parent` in one sweeping way: a field at the top is left to its
/// default or is a donor's, or one letter is another throughout that field.
pub fn variations(parent: &Parent, donors: &[Parent]) -> Vec<Case> {
    const MOST_LETTERS: usize = 8;
    let whole = &parent.json;
    let mut found = Vec::new();
    for (name, field) in whole.as_object().into_iter().flatten() {
        let gifts = donors.iter().filter_map(|donor| donor.json.get(name));
        let palette = gifts.clone().chain([field]).flat_map(letters).unique().take(MOST_LETTERS);
        let swaps =
            itertools::iproduct!(letters(field).unique().take(MOST_LETTERS), palette.collect_vec());
        let repainted = swaps.map(|(old, new)| {
            let rows = field.as_array().into_iter().flatten().filter_map(exact::as_text);
            rows.map(|row| row.replace(old, new.encode_utf8(&mut [0; 4]))).collect::<Value>()
        });
        for value in gifts.cloned().chain(repainted).unique().map(Some).chain([None]) {
            let mut changed = whole.as_object().cloned().unwrap_or_default();
            match value {
                Some(value) if value == *field => continue,
                Some(value) => changed.insert(name.clone(), value),
                None => changed.shift_remove(name),
            };
            found.extend(offspring(&parent.case, &mut changed.into()));
        }
    }
    found
}

/// The letters of a list of rows.
fn letters(field: &Value) -> impl Iterator<Item = char> {
    field.as_array().into_iter().flatten().filter_map(exact::as_text).flat_map(str::chars)
}

/// The case that `changed` is, if it is valid and quick to run.
fn offspring(parent: &Case, changed: &mut Value) -> Option<Case> {
    let data = read_untagged(changed, |own| parent.data().sibling(own))?;
    let case = Case::of_kind(parent.kind(), data);
    is_worth_running(parent, &case).then_some(case)
}

/// Makes one change to the value at `place` in `case`. The result may well be invalid.
fn mutate(u: &mut Unstructured, case: &mut Value, place: &Path, donor: &Value) -> Option<()> {
    let (sibling, gift) = (like(u, place, case), like(u, place, donor));
    let (change, sibling) = (u.int(0..=7), sibling?);
    // Only a whole copy needs all of a sibling that is a list or an object.
    let is_needed = change == 1 || !(sibling.is_array() || sibling.is_object());
    let sibling = is_needed.then(|| sibling.clone());
    match (change, place.get_mut(case)?) {
        (0, value) => *value = gift?.clone(),
        // Equal values are what makes things coincide.
        (1, value) => *value = sibling?,
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::Number(number)) => {
            *number = nudged_number(u, number, &sibling.unwrap_or_default())?
        }
        (_, value) if value.as_str().and_then(exact::spelling).is_some() => {
            *value = nudged_tagged(u, value.as_str().and_then(exact::spelling)?, &sibling?)?
        }
        (_, Value::String(row)) => {
            repaint(u, row, gift.and_then(exact::as_text).or(exact::as_text(&sibling?))?)?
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

/// A value within `whole` that is the same field as `place`, perhaps of another entry of a list.
fn like<'a>(u: &mut Unstructured, place: &Path, whole: &'a Value) -> Option<&'a Value> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !byte.is_ascii_digit())
    }
    let mut alike = vec![whole];
    for (depth, step) in place.0.iter().enumerate() {
        let (name, last) = match step {
            Step::Field(name) => (name.as_str(), name.bytes().last()),
            Step::Index(index) => ("", Some(last_digit(*index))),
        };
        // The last index of a point says which axis it is, so it is kept.
        let axis = last.filter(|last| depth + 1 == place.0.len() && b"01".contains(last));
        let is_on_axis = |last: Option<u8>| axis.is_none() || axis == last;
        for value in std::mem::take(&mut alike) {
            match value {
                Value::Array(entries) if letters(name).next().is_none() => alike.extend(
                    (0..)
                        .zip(entries)
                        .filter(|(at, _)| is_on_axis(Some(last_digit(*at))))
                        .map(|it| it.1),
                ),
                Value::Object(fields) => {
                    alike.extend(fields.iter().filter_map(|(other, field)| {
                        (letters(other).eq(letters(name)) && is_on_axis(other.bytes().last()))
                            .then_some(field)
                    }))
                }
                _ => {}
            }
        }
    }
    (!alike.is_empty()).then(|| u.pick(&alike))
}

fn last_digit(index: usize) -> u8 {
    b'0' + (index % 10) as u8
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

/// An integer keeps its length, and any other finite number moves as its nearest double would.
fn nudged_tagged(u: &mut Unstructured, number: &str, sibling: &Value) -> Option<Value> {
    if exact::is_integer(number) {
        return Some(exact::tagged(&format!("{}{}", &number[..number.len() - 1], u.int(0..=9))));
    }
    Number::from_f64(nudged_float(u, number.parse().ok()?, exact::as_f64(sibling))).map(Value::from)
}

pub fn nudged(u: &mut Unstructured, number: i128, sibling: Option<i128>) -> i128 {
    // Steps of every size are as likely as each other, so a boundary can be closed in on.
    let bits = u.int(0..=11);
    let step = i128::from(u.int(1..=1i64 << bits) * u.pick(&[1, -1]));
    match u.int(0..=7) {
        0 => number.wrapping_neg(),
        1 => sibling.unwrap_or(0).wrapping_add(step),
        2 | 3 => number.wrapping_add(step.signum()),
        _ => number.wrapping_add(step),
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

    /// What mutation makes of the first of two numbers.
    fn mutants(pair: Value) -> Vec<Value> {
        let case = json!([{ "x": pair[0] }, { "x": pair[1] }]);
        let mutant = |index| {
            let mut changed = case.clone();
            let u = &mut Unstructured::seeded(0, "mutate", index);
            let place = Path::nth(&case, u.int(0..=count(&case) - 1));
            mutate(u, &mut changed, &place, &case);
            changed[0]["x"].clone()
        };
        (0..40_000).map(mutant).collect()
    }

    #[test]
    fn a_like_value_is_the_same_field_of_any_entry_and_on_the_same_axis() {
        let case = json!({"a": [{"at": [1, 2], "r": 3}, {"at": [4, 5]}], "b": {"7": 6, "8": 7}});
        let alike = |place: Vec<Step>| {
            let pick = |byte| like(&mut Unstructured::new(&[byte]), &Path(place.clone()), &case);
            Value::from_iter((0..8).filter_map(pick).unique().cloned())
        };
        assert_eq!(alike(Path::parse("a[0].at[1]").0), json!([2, 5]));
        assert_eq!(alike(Path::parse("a[5].r").0), json!([3]));
        assert_eq!(alike(Path::parse("b.9").0), json!([6, 7]));
        assert_eq!(alike(Path::parse("c").0), json!([]));
    }

    #[test]
    fn a_mutant_does_not_depend_on_those_before_it() {
        fn check<T: crate::Data>(data: T) {
            let cases = crate::Generator::from_fn(move |_| data.clone());
            let property = crate::Property::new("any", cases, |_| (), |_| ());
            let kind = crate::AnyKind::from(property.valid_if(|_| true));
            let fresh = || Parent::from(kind.seeded(0, 0, &Default::default()).unwrap());
            let (used, mut found) = (fresh(), Vec::new());
            for index in 0..500 {
                let of = |it: &Parent| {
                    mutant(&mut Unstructured::seeded(0, "mutant", index), it, it)
                        .map(|it| it.to_json())
                };
                found.push(of(&used));
                assert_eq!(found.last(), Some(&of(&fresh())));
            }
            assert!(found.iter().unique().count() > 100);
        }
        let lists = vec![vec![1, 2], vec![3], vec![4, 5, 6]];
        check(std::collections::BTreeMap::from([("lists".to_owned(), lists.clone())]));
        check(lists);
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
    fn tagged_numbers_move_and_stay_numbers() {
        let mutants = |number| mutants(json!([exact::tagged(number), exact::tagged("NaN")]));
        let (long, precise) = (mutants("100000000000000000000000"), mutants("0.10000000000000001"));
        assert!(long.contains(&exact::tagged("100000000000000000000001")));
        assert!(precise.contains(&json!(0.1_f64.next_up())));
        assert!(long.iter().chain(&precise).all(|it| exact::as_f64(it).is_some()));
    }

    #[test]
    fn signed_numbers_saturate() {
        assert!(mutants(json!([i64::MIN, i64::MAX])).iter().all(Value::is_i64));
    }
}
