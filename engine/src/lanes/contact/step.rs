//! The step: moves a unit toward its aim, turned by its offset, and adds its push.
//!
//! The heading is also the new facing, so both cost one square root and one division for each axis.

use super::body::Body;
use crate::lanes::geometry::{CELL, DIRECTION_LEN, Vec2};
use crate::lanes::seat::Seat;

/// The longest single step.
pub(in crate::lanes) const MAX_STEP: i32 = 250;
/// An aim is reached when no more than this is left along the segment.
const REACHED_WITHIN: i32 = 1000;

/// One step, in the unit's own frame.
#[derive(Clone, Copy)]
pub(in crate::lanes) struct Step {
    pub aim: Vec2,
    pub speed: i32,
    pub push: Vec2,
    /// Set for a deploying ground unit.
    pub stops_at_water: bool,
}

impl Step {
    /// A step with no push, which only the edge of the board stops.
    pub fn toward(aim: Vec2, speed: i32) -> Self {
        Self { aim, speed, push: Vec2::ZERO, stops_at_water: false }
    }

    /// Moves and turns `body`, and returns its new position and its heading, in its own frame.
    #[inline(always)]
    pub fn apply(self, body: &mut Body, seat: &Seat<'_>) -> (Vec2, Vec2) {
        let from = seat.point(body.pos);
        let (mut to, mut heading) = (from + self.push, Vec2::ZERO);
        if let Some(stride) = Stride::toward(self.aim - from, self.speed) {
            (to, heading) = (to + stride.take(body, seat), stride.heading);
        }
        // A step and a push together are shorter than a cell, so only an edge cell leads off the board.
        to = seat.clamp(to);
        if self.stops_at_water {
            to = stop_at_water(from, to, seat);
        }
        body.pos = seat.point(to);
        (to, heading)
    }
}

/// The part of a step that no other body bears on, in the unit's own frame.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::lanes) struct Stride {
    heading: Vec2,
    length: i32,
    /// The move of a unit that does not swerve.
    straight: Vec2,
}

impl Stride {
    /// `None` if the unit stands at its aim.
    #[inline(always)]
    pub fn toward(to_aim: Vec2, speed: i32) -> Option<Self> {
        if to_aim == Vec2::ZERO {
            return None;
        }
        let distance = to_aim.len().max(1);
        let heading = to_aim.map(|part| part * DIRECTION_LEN / distance);
        let length = speed.min(distance).min(MAX_STEP);
        Some(Self { heading, length, straight: heading.map(|part| part * length / DIRECTION_LEN) })
    }

    /// Turns `body`, and returns how it moves, before its push.
    #[inline(always)]
    pub fn take(&self, body: &mut Body, seat: &Seat<'_>) -> Vec2 {
        body.face(seat.vector(self.heading));
        if body.offset == 0 {
            self.straight
        } else {
            swerve(self.straight, body.offset.into()).scale_short(self.length)
        }
    }
}

fn swerve(step: Vec2, offset: i32) -> Vec2 {
    let keep = DIRECTION_LEN - offset.abs();
    Vec2::new(
        ((step.x * keep) >> 8) + ((step.y * offset) >> 8),
        ((step.y * keep) >> 8) + ((-step.x * offset) >> 8),
    )
}

/// Clamps each axis separately to the cell of `from`, if moving along it would enter water.
fn stop_at_water(from: Vec2, to: Vec2, seat: &Seat<'_>) -> Vec2 {
    let stop = |from: i32, to: i32, entered: Vec2| {
        let first = from / CELL * CELL;
        if seat.is_water(entered.cell()) { to.clamp(first, first + CELL - 1) } else { to }
    };
    Vec2::new(
        stop(from.x, to.x, Vec2::new(to.x, from.y)),
        stop(from.y, to.y, Vec2::new(from.x, to.y)),
    )
}

/// Whether the aim counts as reached, given the vector from the unit to it.
pub(in crate::lanes) fn has_reached(to_aim: Vec2, segment: Vec2) -> bool {
    to_aim.x * segment.x / DIRECTION_LEN + to_aim.y * segment.y / DIRECTION_LEN <= REACHED_WITHIN
}
