//! What the cases' serde and schemars attributes refer to.

use std::ops::RangeInclusive;

use schemars::Schema;
use serde::{Deserialize, Deserializer};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn yes() -> bool {
    true
}

pub fn is_yes(value: &bool) -> bool {
    *value
}

/// Reads a field that may be left out. Unlike a plain `Option`, it does not take `null` for that.
pub fn given<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    T::deserialize(deserializer).map(Some)
}

/// Puts a limit into the schema of a number.
pub fn ranged(allowed: RangeInclusive<i64>) -> impl FnMut(&mut Schema) {
    move |schema| {
        schema.insert("minimum".into(), (*allowed.start()).into());
        schema.insert("maximum".into(), (*allowed.end()).into());
    }
}

/// Puts a limit into the schema of a list of numbers.
pub fn each_ranged(allowed: RangeInclusive<i64>) -> impl FnMut(&mut Schema) {
    move |schema| schemars::transform::transform_subschemas(&mut ranged(allowed.clone()), schema)
}
