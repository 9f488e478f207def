//! Sticky paths: when a unit replans, and the corners that it gets (section 5.3).

use super::fight::{Fighter, World};
use super::footprint::is_clear;
use super::numbers::{add, len, scale, sub};
use super::request::Request;
use super::rules::{self, *};
use super::{Point, Unit};
use crate::observe::Observer;
use crate::report::{le, lt, note};

/// A unit's last request.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    tick: i64,
    goal: Point,
    failed: bool,
}

impl Unit {
    fn id_hash(&self) -> i64 {
        self.id * 1_640_531_527 % (1 << 32)
    }

    /// Which tick in six is its turn to replan.
    pub fn phase(&self) -> i64 {
        self.id_hash() * 6 / (1 << 32)
    }

    fn shift(&self) -> i64 {
        self.id_hash() % 12_001 - 6000
    }
}

impl Fighter<'_> {
    pub(super) fn must_replan(&self, world: &World, observer: &mut dyn Observer) -> bool {
        if world.case.steering_only {
            note!(observer, STEERING_ONLY);
            return false;
        }
        let its_turn = world.tick % 6 == self.unit.phase();
        let Some(plan) = self.plan else {
            note!(observer, if its_turn, STALE_NEW, phase = self.unit.phase());
            return its_turn;
        };
        let drift = len(sub(self.goal, plan.goal));
        if lt(observer, &DRIFT, 9000, drift) {
            note!(observer, DRIFTED, drift);
            return true;
        }
        if !its_turn {
            return false;
        }
        if !le(observer, &AGE, 6, world.tick - plan.tick) {
            note!(observer, TOO_SOON, planned = plan.tick);
            return false;
        }
        self.is_stale(plan, world, observer)
    }

    fn is_stale(&self, plan: Plan, world: &World, observer: &mut dyn Observer) -> bool {
        let mut changes = (world.case.barriers.iter())
            .flat_map(|barrier| [Some(barrier.from), barrier.until])
            .flatten();
        let is_news = |change: i64, observer: &mut dyn Observer| {
            lt(observer, &CHANGE_AFTER, plan.tick, change)
                && le(observer, &CHANGE_BY_NOW, change, world.tick)
        };
        if plan.failed {
            note!(observer, STALE_FAILED, planned = plan.tick);
        } else if world.case.body_routing {
            note!(observer, STALE_BODIES);
        } else if let Some(change) = changes.find(|&change| is_news(change, observer)) {
            note!(observer, STALE_BARRIER, planned = plan.tick, change);
        } else if !is_clear(&world.footprints, self.pos, self.aim(), observer) {
            note!(observer, STALE_SIGHT, pos = self.pos, aim = self.aim());
        } else {
            note!(observer, STICKS, planned = plan.tick);
            return false;
        }
        true
    }

    pub(super) fn replan(&mut self, world: &World, observer: &mut dyn Observer) {
        let friends: Vec<Point> = (world.bodies.iter())
            .filter(|(other, _)| other.side == self.unit.side && other.id != self.unit.id)
            .map(|&(_, pos)| pos)
            .collect();
        let request = Request {
            arena: world.case.arena,
            rocks: &world.footprints,
            bodies: world.density.map(|density| (density, &friends[..])),
            start: self.pos,
            goal: self.goal,
        };
        let answer = request.answer(observer).corners;
        self.plan = Some(Plan { tick: world.tick, goal: self.goal, failed: answer.is_empty() });
        self.corners.clear();
        for pair in answer.windows(2) {
            let before = self.corners.last().copied().unwrap_or(self.pos);
            self.corners.push(self.shifted([before, pair[0], pair[1]], world, observer));
        }
    }

    /// The corner `k` between `a` and `b`, shifted sideways if there is room.
    fn shifted(&self, [a, k, b]: [Point; 3], world: &World, observer: &mut dyn Observer) -> Point {
        let d = sub(k, a);
        let to = add(k, scale([-d[1], d[0]], self.unit.shift()));
        let on_arena = to.into_iter().zip(world.case.arena.extent()).all(|(part, extent)| {
            le(observer, &SHIFT_LOW, 0, part) && lt(observer, &SHIFT_HIGH, part, extent)
        });
        if !on_arena {
            note!(observer, SHIFT_OFF, corner = k, to);
        } else if !is_clear(&world.footprints, a, to, observer) {
            note!(observer, SHIFT_IN, corner = k, to, a);
        } else if !is_clear(&world.footprints, to, b, observer) {
            note!(observer, SHIFT_OUT, corner = k, to, b);
        } else {
            note!(observer, SHIFTED, corner = k, to, shift = self.unit.shift());
            return to;
        }
        k
    }
}
