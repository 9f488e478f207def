//! The short way through a tick, for a unit that only follows its path to a building.
//!
//! Most units do that in most ticks. While such a unit stays out of range and in the area of its
//! steady goal, its mode, its path and its speed cannot change without an event. Its stride depends
//! on nobody else, so all strides are worked out before anyone moves, where their square roots and
//! divisions overlap.

use super::unit::Unit;
use super::update::UnitUpdate;
use crate::lanes::contact::{Body, MAX_STEP, Stride, has_reached};
use crate::lanes::geometry::{Vec2, square};
use crate::lanes::seat::Seat;

/// In the unit's own frame. Any event that bears on the unit's mode, path or speed must drop it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cruise {
    /// The distance between centres at which it attacks.
    range: i32,
    /// The centre of its next node.
    aim: Vec2,
    /// This tick's.
    stride: Stride,
}

impl Unit {
    /// Works out a cruising unit's stride, or ends its cruise. Returns whether it cruises.
    #[inline(always)]
    pub fn plan_cruise(&mut self, body: &Body, seat: &Seat<'_>) -> bool {
        let (Some(cruise), Some(steady)) = (&mut self.state.cruise, &self.state.steady_goal) else {
            self.state.cruise = None;
            return false;
        };
        let from = seat.point(body.pos);
        if steady.holds(from)
            && (steady.target - from).len2() > square(cruise.range)
            && let Some(stride) = Stride::toward(cruise.aim - from, self.stats.speed)
        {
            cruise.stride = stride;
            return true;
        }
        self.state.cruise = None;
        false
    }
}

impl UnitUpdate<'_> {
    /// Lets a unit that has just walked toward a building cruise from the next tick, if it can.
    /// `range` is the distance between their centres at which it attacks.
    #[inline(always)]
    pub fn start_cruise(&mut self, range: i32) {
        let Unit { stats, state, lists } = &*self.unit;
        let is_plain = lists.buffs.is_empty()
            && stats.stop_ms == 0
            && stats.speed <= MAX_STEP
            && state.special_move.is_none()
            && state.segment != Vec2::ZERO;
        let aim = self.next_node_centre().filter(|_| is_plain);
        self.unit.state.cruise = aim.map(|aim| Cruise { range, aim, stride: Stride::default() });
    }

    /// The update of a unit that cruises in this tick.
    #[inline(always)]
    pub fn update_cruising(&mut self) {
        let response = self.avoid_and_separate(true);
        let Some(cruise) = &self.unit.state.cruise else { return };
        let range = cruise.range;
        if response.drops_waypoint {
            self.reborrow().follow_shortened_path(response.push);
        } else {
            let (body, seat) = (&mut self.bodies[self.index], &self.nav.seat);
            let to =
                seat.clamp(seat.point(body.pos) + response.push + cruise.stride.take(body, seat));
            body.pos = seat.point(to);
            if !has_reached(cruise.aim - to, self.unit.state.segment) {
                return;
            }
            self.pass_node();
        }
        self.start_cruise(range);
    }

    #[cold]
    #[inline(never)]
    fn follow_shortened_path(mut self, push: Vec2) {
        self.follow_path(self.unit.stats.speed, push);
    }
}
