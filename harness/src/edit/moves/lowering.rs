//! Edits that lower values one by one, or to zero in bulk.

use std::rc::Rc;

use super::edit::{Change, Changes, Edit, edit, replace};
use super::number::Number;
use super::outline::{Id, Outline, Shape};
use super::stretches;

/// Sets these numbers, letters and flags to their least. Keys stay, since they would collide.
pub fn zeroed(outline: &Outline, ids: impl Iterator<Item = Id>) -> Changes {
    let zero = |id: Id| match outline[id].shape {
        _ if outline.is_key(id) || outline.is_key(outline[id].parent) => None,
        Shape::Bool(true) => Some((id, Change::Value(false.into()))),
        Shape::Number(number) if !number.is_zero() => Some((id, Change::Number(number.zero()))),
        _ => None,
    };
    ids.filter_map(zero).collect()
}

/// Most values play no part in a failure, so whole stretches of them are zeroed at once.
pub fn zeros(outline: &Outline, id: Id) -> Vec<Edit> {
    if id > 0 {
        return Vec::new();
    }
    let all = Rc::new(zeroed(outline, outline.within(0)));
    let zero = |stretch: std::ops::Range<usize>| {
        let all = all.clone();
        edit(move |_| all[stretch].to_vec())
    };
    stretches(all.len()).map(zero).collect()
}

pub fn small_values(outline: &Outline, id: Id) -> Vec<Edit> {
    each(outline, id, Number::small_values)
}

pub fn bisections(outline: &Outline, id: Id) -> Vec<Edit> {
    each(outline, id, Number::bisections)
}

/// Zeroes an integer's last digits, which are decimal places where a generator divides it.
pub fn roundings(outline: &Outline, id: Id) -> Vec<Edit> {
    each(outline, id, |number| {
        let powers = (1..=number.magnitude.ilog10().min(9)).rev().map(|digits| 10_u128.pow(digits));
        powers.map(|power| number.with(number.magnitude / power * power)).collect()
    })
}

pub fn strides(outline: &Outline, id: Id) -> Vec<Edit> {
    each(outline, id, Number::strides)
}

fn each(outline: &Outline, id: Id, lower: fn(Number) -> Vec<Number>) -> Vec<Edit> {
    let values =
        outline.number(id).filter(|number| !number.is_zero()).map(lower).unwrap_or_default();
    values.into_iter().map(|value| replace(id, Change::Number(value))).collect()
}
