//! Section 3.4: the step.

use super::body::Body;
use super::numbers::{ZERO, add, cell_of, dir, len, len2, scale, sub};
use crate::lanes::{Board, Point};
use crate::observe::Observer;

/// What a step is given.
#[derive(Clone, Copy)]
pub struct Step {
    pub aim: Point,
    pub speed: i64,
    pub push: Point,
    pub deploying: bool,
}

/// Items 1 to 5: moves the unit and turns it.
pub fn step(board: &Board, u: &mut Body, given: Step, observer: &mut dyn Observer) {
    let Step { aim, speed, push, deploying } = given;
    let d = sub(aim, u.pos);
    let dist = len(d).max(1);
    let n = speed.min(dist).min(250);
    let mut s = d.map(|part| part * 256 / dist * n / 256);
    edge!(observer, DIST, len(d), 1);
    edge!(observer, if speed <= 250, SPEED, speed, dist);
    edge!(observer, STRIDE, speed.min(dist), 250);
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

    if d != ZERO {
        u.facing = dir(d);
    }
    note!(observer, if d != ZERO, FACING, facing = u.facing);
    note!(observer, if d == ZERO, FACING_KEPT);

    let (from, to) = (u.pos, add(add(u.pos, s), push));
    let shuns_water = deploying && !u.flies;
    u.pos = [0, 1].map(|axis| stopped(board, from, axis, to[axis], shuns_water, observer));
    note!(observer, if s == ZERO && u.pos != from, SEPARATION_ALONE, pos = u.pos);
    note!(observer, if u.offset != 0, NONZERO_OFFSET, offset = u.offset);
}

/// Item 5: where a unit at `from` that would go to the coordinate `to` on one axis ends up.
fn stopped(
    board: &Board,
    from: Point,
    axis: usize,
    mut to: i64,
    shuns_water: bool,
    observer: &mut dyn Observer,
) -> i64 {
    let cell = cell_of(from);
    let (first, last) = (500 * cell[axis], 500 * cell[axis] + 499);
    let [below, above] = [-1, 1].map(|way| add(cell, if axis == 0 { [way, 0] } else { [0, way] }));
    let stops = |next| !board.has_cell(next) || shuns_water && board.is_water(next);
    edge!(observer, if stops(below), EDGE_LOW, to, first);
    edge!(observer, if stops(above), EDGE_HIGH, to, last);
    for (leaves, next, limit) in [(to < first, below, first), (to > last, above, last)] {
        if leaves && stops(next) {
            note!(observer, if !board.has_cell(next), EDGE_BOARD, axis = ["x", "y"][axis], to, limit);
            note!(observer, if board.has_cell(next), EDGE_WATER, axis = ["x", "y"][axis], to, limit);
            to = limit;
        }
        note!(observer, if leaves && !stops(next) && board.is_water(next), INTO_WATER, cell = next);
    }
    to
}

/// Item 6: whether a unit that has stepped to `pos` has reached its aim.
pub fn is_reached(pos: Point, aim: Point, segment: Point, observer: &mut dyn Observer) -> bool {
    let t = sub(aim, pos);
    let ahead = t[0] * segment[0] / 256 + t[1] * segment[1] / 256;
    edge!(observer, REACHED, ahead, 1000);
    note!(observer, if ahead <= 1000, REACHED, pos, t, segment, ahead);
    note!(observer, if ahead > 1000, NOT_REACHED, pos, t, segment, ahead);
    ahead <= 1000
}
