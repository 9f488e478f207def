//! The broad phase: a cheap box test that may find too many neighbours, but never misses one.
//!
//! It reads only start-of-tick positions, and adds a margin for how far a body has moved since (its
//! *drift*). So its input is constant during a pass, and one unit's query need not wait for
//! another's step.

use super::body::Body;
use super::narrow_phase::RADIUS_CAP;

/// Coordinates are kept in units of 16, so that any board fits an `i16`.
const QUANTISE_SHIFT: u32 = 4;

/// Margins for a body's drift on either axis; the smallest that covers every drift so far is used.
/// The first covers ordinary speeds under a full push, and the second any single step. The last is
/// always enough: a body that started further out of range than that shares no bucket with the
/// querying unit.
pub(super) const DRIFT_MARGINS: [i32; 3] = [90 + 150, 250 + 150, 1024 + 250 + 20];

pub(super) fn quantise(value: i32) -> u16 {
    (value >> QUANTISE_SHIFT) as u16
}

/// A body is a candidate if it is within `range` plus its own radius of `(x, y)` on both axes.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub x: u16,
    pub y: u16,
    pub range: u16,
}

impl Query {
    /// Finds every body that may turn or push `body`, which has not moved yet.
    #[inline(always)]
    pub fn new(body: &Body, margin: i32) -> Self {
        let look_ahead = body.radius.min(RADIUS_CAP) + body.facing().max_abs();
        // Add 2, as quantising rounds down the range and the other's radius by less than 1 each.
        let range = quantise(body.radius.max(look_ahead) + margin) + 2;
        Self { x: quantise(body.start.x), y: quantise(body.start.y), range }
    }

    #[inline(always)]
    pub fn matches(self, x: u16, y: u16, radius: u16) -> bool {
        x.abs_diff(self.x).max(y.abs_diff(self.y)) <= self.range + radius
    }
}
