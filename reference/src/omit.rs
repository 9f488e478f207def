//! Lets serde fill in a case's defaults, and leave them out when it writes one.

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn usual<const N: i64>() -> i64 {
    N
}

pub(crate) fn is<const N: i64>(value: &i64) -> bool {
    *value == N
}
