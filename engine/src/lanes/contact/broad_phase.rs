//! The broad phase: a cheap box test that may find too many neighbours, but never misses one.
//!
//! It reads only start-of-tick positions, and adds a margin for how far a body has moved since (its
//! *drift*). So its input is constant during a pass, and one unit's query need not wait for
//! another's step.

use super::body::Body;
use super::narrow_phase::SURE_DRIFT;
use crate::lanes::geometry::Vec2;

/// Coordinates are kept in units of 16, so that any board fits an `i16`.
pub(super) const QUANTISE_SHIFT: i32 = 4;

/// Margins for a body's drift on either axis; the smallest that covers every drift so far is used.
/// The first covers a speed of 120 under a full push, and the second any single step. The last is
/// always enough: a body that started further out of range than that shares no bucket with the
/// querying unit.
pub(super) const DRIFT_MARGINS: [i32; 3] = [SURE_DRIFT, 250 + 150, 1024 + 250 + 20];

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
        // One square holds the unit and the circle that it looks ahead with. An attacker has none.
        let ahead = if body.attacking { Vec2::ZERO } else { body.facing().map(|part| part >> 1) };
        let centre = (body.start + ahead).map(|part| part.max(0));
        // Add 1 for the halving, and 2 as quantising rounds down this and the other's radius.
        let range = quantise(body.radius + ahead.max_abs() + 1 + margin) + 2;
        Self { x: quantise(centre.x), y: quantise(centre.y), range }
    }

    #[inline(always)]
    pub fn matches(self, x: u16, y: u16, radius: u16) -> bool {
        x.abs_diff(self.x).max(y.abs_diff(self.y)) <= self.range + radius
    }
}
