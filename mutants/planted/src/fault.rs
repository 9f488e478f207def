//! The switch that says which fault is on.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::catalogue::ENTRIES;
pub use crate::catalogue::Fault;

static ACTIVE: AtomicUsize = AtomicUsize::new(usize::MAX);

/// Returns false if no fault has this name.
pub fn switch_on(name: &str) -> bool {
    ENTRIES
        .iter()
        .position(|entry| entry.name == name)
        .map(|index| ACTIVE.store(index, Relaxed))
        .is_some()
}

impl Fault {
    #[inline]
    pub fn on(self) -> bool {
        ACTIVE.load(Relaxed) == self as usize
    }
}
