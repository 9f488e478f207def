//! Steering: seek, separation and sliding (section 5.5).

use super::Point;
use super::fight::{Fighter, World};
use super::footprint::is_clear;
use super::numbers::{add, len, scale, sub};
use super::rules::{self, *};
use crate::observe::Observer;
use crate::report::{le, lt, min, note};

impl Fighter<'_> {
    /// Item 1.
    pub(super) fn seek(&self, observer: &mut dyn Observer) -> Point {
        let (aim, speed) = (self.aim(), self.unit.speed);
        let d = sub(aim, self.pos);
        let slows = self.corners.is_empty() && lt(observer, &SLOWING, len(d), 8000);
        let pace = if slows { speed * len(d) / 8000 } else { min(observer, &PACE, len(d), speed) };
        let seek = scale(d, pace);
        note!(observer, if slows, SEEK_SLOW, aim, pace, seek);
        note!(observer, if !slows && pace != speed, SEEK_SHORT, aim, pace, seek);
        note!(observer, if !slows && pace == speed, SEEK, aim, pace, seek);
        seek
    }

    /// Items 2 to 5.
    pub(super) fn step(&mut self, seek: Point, world: &World, observer: &mut dyn Observer) {
        let mut s = add(seek, self.separation(world, observer));
        if lt(observer, &STEP_CAP, self.unit.speed, len(s)) {
            note!(
                observer,
                STEP_CAPPED,
                from = s,
                speed = self.unit.speed,
                s = scale(s, self.unit.speed)
            );
            s = scale(s, self.unit.speed);
        }
        let free = add(self.pos, s);
        let to = [0, 1].map(|axis| {
            let last = world.case.arena.extent()[axis] - 1;
            match (
                lt(observer, &EDGE_LOW, free[axis], 0),
                lt(observer, &EDGE_HIGH, last, free[axis]),
            ) {
                (true, _) => 0,
                (_, true) => last,
                _ => free[axis],
            }
        });
        note!(observer, if to != free, CLAMPED, from = free, to);
        self.pos = self.slide(to, world, observer);
    }

    /// Item 2: the sum of the shares.
    fn separation(&self, world: &World, observer: &mut dyn Observer) -> Point {
        let mut sum = [0, 0];
        for &(other, pos) in world.bodies.iter().filter(|(other, _)| other.id != self.unit.id) {
            let d = sub(self.pos, pos);
            if d == [0, 0] {
                let share = if self.unit.id < other.id { [-4000, 0] } else { [4000, 0] };
                note!(observer, SHARE_COINCIDENT, other = other.id, share);
                sum = add(sum, share);
            } else if lt(observer, &TOUCH, len(d), 8000) {
                let share = scale(d, (8000 - len(d)) / 2);
                note!(observer, SHARE, other = other.id, d, share);
                sum = add(sum, share);
            }
        }
        sum
    }

    /// Item 5: where the unit ends.
    fn slide(&self, to: Point, world: &World, observer: &mut dyn Observer) -> Point {
        let pos = self.pos;
        let mut solid = world.footprints.clone();
        solid.retain(|footprint| !footprint.has_inside(pos, observer));
        note!(observer, if solid.len() < world.footprints.len(), WALKS_OUT, pos);
        if is_clear(&solid, pos, to, observer) {
            note!(observer, MOVED, from = pos, to);
            return to;
        }
        let (along_x, along_y) = ([to[0], pos[1]], [pos[0], to[1]]);
        let [dx, dy] = sub(to, pos).map(i64::abs);
        let x_first = le(observer, &SLIDE_AXIS, dy, dx);
        let (first, second) = if x_first { (along_x, along_y) } else { (along_y, along_x) };
        if is_clear(&solid, pos, first, observer) {
            note!(observer, SLID_FIRST, from = pos, barred = to, to = first);
            first
        } else if is_clear(&solid, pos, second, observer) {
            note!(observer, SLID_SECOND, from = pos, barred = to, to = second);
            second
        } else {
            note!(observer, STUCK, pos, barred = to);
            pos
        }
    }
}
