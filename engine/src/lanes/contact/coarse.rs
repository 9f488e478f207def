//! The coarse neighbour test: it may offer too many candidates, and never too few.
//!
//! It looks only at start-of-tick positions, with room for how far a body has moved since. So what
//! it reads does not change during a pass, and one unit's query need not wait for another's step.

use super::body::Body;
use super::probe::MAX_FEELER_RADIUS;

/// Coordinates are kept in units of 16, so that any board fits an `i16`.
const COARSE_SHIFT: u32 = 4;

/// Allowances for how far, on either axis, a body has moved in this pass; the least that holds is
/// used. The first covers ordinary speeds under a full push, and the second any single step. The last
/// always holds: a body that started further out of range than that shares no bucket with the asker.
pub(super) const DRIFTS: [i32; 3] = [90 + 150, 250 + 150, 1024 + 250 + 20];

pub(super) fn coarse(value: i32) -> u16 {
    (value >> COARSE_SHIFT) as u16
}

/// A body is a candidate if it is within `range` and its own radius of `(x, y)` on both axes.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub x: u16,
    pub y: u16,
    pub range: u16,
}

impl Query {
    /// Finds every body that may turn or push `body`, which has not moved yet.
    #[inline(always)]
    pub fn new(body: &Body, drift: i32) -> Self {
        let feeler = body.radius.min(MAX_FEELER_RADIUS) + body.facing().max_abs();
        // The range and the other's radius are each rounded down by less than one coarse unit.
        let range = coarse(body.radius.max(feeler) + drift) + 2;
        Self { x: coarse(body.start.x), y: coarse(body.start.y), range }
    }

    #[inline(always)]
    pub fn finds(self, x: u16, y: u16, radius: u16) -> bool {
        x.abs_diff(self.x).max(y.abs_diff(self.y)) <= self.range + radius
    }
}
