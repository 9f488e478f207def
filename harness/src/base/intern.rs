//! Values that last as long as the program, for types that must be `Copy` or `'static`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Keeps each value once, however often it is asked for.
pub struct Interner<T: ?Sized + 'static>(Mutex<BTreeSet<&'static T>>);

impl<T: ?Sized + Ord> Interner<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeSet::new()))
    }

    pub fn keep(&self, value: impl Into<Box<T>>) -> &'static T {
        let (value, mut kept) =
            (value.into(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let value = kept.get(&*value).copied().unwrap_or_else(|| Box::leak(value));
        kept.insert(value);
        value
    }
}

pub fn interned(name: &str) -> &'static str {
    static NAMES: Interner<str> = Interner::new();
    NAMES.keep(name)
}
