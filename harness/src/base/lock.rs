//! A lock that a panic does not poison. Panics are findings here, and the run goes on.

use std::sync::{MutexGuard, PoisonError};

#[derive(Default)]
pub struct Mutex<T>(std::sync::Mutex<T>);

impl<T> From<T> for Mutex<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T> Mutex<T> {
    pub const fn new(value: T) -> Self {
        Self(std::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
