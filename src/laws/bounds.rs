//! The bounds that an engine's greeting can put on the cases of any of these laws.

use crate::Scope;

const STANDARD_ONLY: &str = "standard_only";
const MAX_BODIES: &str = "max_bodies";
const MAX_CELLS: &str = "max_cells";

/// Each bound, with the help of its flag.
pub const BOUNDS: &[(&str, &str)] = &[
    (STANDARD_ONLY, "Only the standard board, under the default rules"),
    (MAX_BODIES, "The most bodies in one case"),
    (MAX_CELLS, "The most cells in one board"),
    ("movers", "Only these movers"),
];

/// A scope in the words of these laws.
pub trait Bounded {
    fn standard_only(&self) -> bool;
    fn max_bodies(&self) -> Option<usize>;
    fn max_cells(&self) -> Option<usize>;

    /// Whether a case with this many bodies and cells is within the bounds.
    fn holds(&self, bodies: usize, cells: usize) -> bool {
        self.max_bodies().is_none_or(|most| bodies <= most)
            && self.max_cells().is_none_or(|most| cells <= most)
    }
}

impl Bounded for Scope {
    fn standard_only(&self) -> bool {
        self.is_set(STANDARD_ONLY)
    }

    fn max_bodies(&self) -> Option<usize> {
        self.most(MAX_BODIES)
    }

    fn max_cells(&self) -> Option<usize> {
        self.most(MAX_CELLS)
    }
}
