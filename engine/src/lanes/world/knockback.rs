//! Knockback: a unit slides toward a landing point at a speed, its *pace*, that drops each tick.
//! If it is in water it is moved to the nearest land. Positions are in the unit's own frame.

use crate::lanes::geometry::{CELL, Vec2};
use crate::lanes::seat::Seat;

/// What the pace loses in each tick.
pub(super) const PACE_DROP: i32 = 25;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Knockback {
    /// May be off the board.
    pub landing: Vec2,
    pub pace: i32,
}

impl Knockback {
    pub fn new(id: u32, pos: Vec2, from: Vec2, distance: i32) -> Self {
        let away = (pos - from).or(Vec2::new(if id.is_multiple_of(2) { 1 } else { -1 }, 0));
        Self { landing: pos + away.scale(distance), pace: starting_pace(distance) }
    }
}

/// The lowest starting pace that travels at least `distance` before it drops to 0.
pub(super) fn starting_pace(distance: i32) -> i32 {
    let (mut pace, mut covered) = (0, 0);
    while covered < distance {
        pace += PACE_DROP;
        covered += pace;
    }
    pace
}

/// Where a unit that stands in water is put.
pub(super) fn nearest_land(pos: Vec2, seat: &Seat<'_>) -> Vec2 {
    let size = seat.size;
    let inside = |part: i32, size: i32| part.clamp(CELL / 2, size - CELL / 2);
    let pos = Vec2::new(inside(pos.x, size.x), inside(pos.y, size.y));
    let is_land = |point: Vec2| seat.contains(point) && !seat.is_water(point.cell());
    if is_land(pos) {
        return pos;
    }
    let offsets = || (-2250..=2750).step_by(CELL as usize);
    let approx_len =
        |offset: &Vec2| offset.max_abs() + ((offset.x.abs().min(offset.y.abs()) * 53) >> 7);
    let candidates = offsets().flat_map(|dy| offsets().map(move |dx| Vec2::new(dx, dy)));
    pos + candidates
        .filter(|&offset| is_land(pos + offset))
        .min_by_key(approx_len)
        .unwrap_or(Vec2::ZERO)
}
