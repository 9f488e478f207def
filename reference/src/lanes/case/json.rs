//! What the cases' serde attributes refer to.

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
