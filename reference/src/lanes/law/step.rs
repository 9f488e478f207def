//! Section 3.4: the step.

use super::body::Body;
use super::numbers::{ZERO, add, cell_of, dir, len, len2, scale, sub};
use crate::lanes::boundaries::*;
use crate::lanes::{Board, Point, rules};
use crate::observe::Observer;
use crate::report::{gt, le, lt, max, min, note};

/// What a step is given.
#[derive(Clone, Copy)]
pub struct Step {
    pub aim: Point,
    pub speed: i64,
    pub push: Point,
    pub deploying: bool,
    /// Whether item 4 is left out, as it is in a knockback.
    pub keeps_facing: bool,
}

/// Items 1 to 5: moves the unit and turns it.
pub fn step(board: &Board, u: &mut Body, given: Step, observer: &mut dyn Observer) {
    let Step { aim, speed, push, deploying, keeps_facing } = given;
    let d = sub(aim, u.pos);
    let dist = max(observer, &DIST, len(d), 1);
    let n = min(observer, &SPEED, speed, dist);
    let n = min(observer, &STRIDE, n, 250);
    let mut s = d.map(|part| part * 256 / dist * n / 256);
    note!(observer, STEP, aim, speed, d, dist, n, s);
    note!(observer, if len2(d) >= 1 << 32, STEP_FAR);
    note!(observer, if n < speed && n == dist, STEP_SHORT);
    note!(observer, if n < speed && n < dist, STEP_CAPPED);

    if u.offset != 0 {
        let (a, k) = (u.offset, 256 - u.offset.abs());
        let turned =
            [((s[0] * k) >> 8) + ((s[1] * a) >> 8), ((s[1] * k) >> 8) + ((-s[0] * a) >> 8)];
        note!(observer, if s != ZERO, STEP_TURNED, a, k, turned, s = scale(turned, n));
        s = scale(turned, n);
    }

    if d == ZERO {
        note!(observer, FACING_KEPT);
    } else if !keeps_facing {
        u.facing = dir(d);
        note!(observer, FACING, facing = u.facing);
    }

    let (from, to) = (u.pos, add(add(u.pos, s), push));
    let shuns_water = deploying && !u.flies;
    u.pos = [0, 1].map(|axis| stopped(board, from, axis, to[axis], shuns_water, observer));
    note!(observer, if s == ZERO && u.pos != from, SEPARATION_ALONE, pos = u.pos);
    note!(observer, if u.offset != 0, NONZERO_OFFSET, offset = u.offset);
}

/// Item 5, on one axis: the coordinate `to`, or the edge of the unit's cell if it is stopped there.
fn stopped(
    board: &Board,
    from: Point,
    axis: usize,
    to: i64,
    shuns_water: bool,
    observer: &mut dyn Observer,
) -> i64 {
    let cell = cell_of(from);
    let (first, last) = (500 * cell[axis], 500 * cell[axis] + 499);
    let [below, above] = [-1, 1].map(|way| add(cell, if axis == 0 { [way, 0] } else { [0, way] }));
    let stops = |next| !board.has_cell(next) || shuns_water && board.is_water(next);
    let stopped_below = stops(below) && lt(observer, &EDGE_LOW, to, first);
    let stopped_above = stops(above) && gt(observer, &EDGE_HIGH, to, last);
    if !(stopped_below || stopped_above) {
        note!(observer, if to < first && board.is_water(below), INTO_WATER, cell = below);
        note!(observer, if to > last && board.is_water(above), INTO_WATER, cell = above);
        return to;
    }
    let limit = if stopped_below { first } else { last };
    note!(match board.has_cell(if stopped_below { below } else { above }) {
        true => note!(observer, EDGE_WATER, axis = ["x", "y"][axis], to, limit),
        false => note!(observer, EDGE_BOARD, axis = ["x", "y"][axis], to, limit),
    });
    limit
}

/// Item 6: whether a unit that has stepped to `pos` has reached its aim.
pub fn is_reached(pos: Point, aim: Point, segment: Point, observer: &mut dyn Observer) -> bool {
    let t = sub(aim, pos);
    let ahead = t[0] * segment[0] / 256 + t[1] * segment[1] / 256;
    let reached = le(observer, &REACHED, ahead, 1000);
    note!(observer, if reached, REACHED, pos, t, segment, ahead);
    note!(observer, if !reached, NOT_REACHED, pos, t, segment, ahead);
    reached
}
