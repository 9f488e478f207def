//! Skirmishes that are valid by construction, and aimed at the boundaries of the law.

mod aim;
mod field;
mod fight;
mod long;
mod route;
mod timed;
pub mod vary;

pub use fight::fight;
pub use route::route;

use crate::Scope;
use crate::laws::bounds::Bounded;

/// How many more bodies the engine takes.
struct Room(usize);

impl Room {
    fn of(scope: &Scope) -> Self {
        Self(scope.max_bodies().unwrap_or(usize::MAX))
    }

    /// Keeps as many of these as there is room for.
    fn admit<T>(&mut self, bodies: &mut Vec<T>) {
        bodies.truncate(self.0);
        self.0 -= bodies.len();
    }
}
