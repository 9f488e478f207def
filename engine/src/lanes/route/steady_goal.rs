//! Sparing a unit the scan for its goal while it walks toward a building.
//!
//! The points from which one candidate is the nearest form a convex area. This finds a rectangle
//! within that area, around the mover. It holds no tie, so the order of the scan plays no part.

use std::cmp::Ordering;

use super::goal::{GoalQuery, lines_within};
use super::{Mover, NavMap};
use crate::lanes::geometry::{CELL, Cell, Vec2, centre_of};

/// A goal with an area in which the mover can stand anywhere and get the same one, for as long as
/// the target and the boxes stay as they are.
#[derive(Clone, Copy, Debug)]
pub(in crate::lanes) struct SteadyGoal {
    pub goal: Option<Cell>,
    pub target: Vec2,
    target_flies: bool,
    /// The corners of the area, which are part of it.
    low: Vec2,
    high: Vec2,
}

impl SteadyGoal {
    /// Whether it answers a later query of the same mover.
    #[inline(always)]
    pub fn answers(&self, query: &GoalQuery) -> bool {
        (query.target == self.target)
            & (query.target_flies == self.target_flies)
            & self.holds(query.from)
    }

    /// Whether a point is in the area.
    #[inline(always)]
    pub fn holds(&self, point: Vec2) -> bool {
        let (above, below) = (point - self.low, self.high - point);
        above.x | above.y | below.x | below.y >= 0
    }

    /// Shrinks the area to where `goal` is nearer than `rival`, as it is at `from`.
    ///
    /// A move changes the difference of their squared distances by `2 · (rival − goal) · move`. If
    /// they differ on both axes, each axis may use up half of the goal's lead.
    #[inline(always)]
    fn exclude(&mut self, from: Vec2, goal: Vec2, rival: Vec2) {
        let (apart, lead) = (rival - goal, (rival - from).len2() - (goal - from).len2());
        if lead == 0 {
            // A tie empties the area.
            if rival != goal {
                self.high.x = -1;
            }
            return;
        }
        // The most that a move within the area adds to that product.
        let gain = |apart: i32, from: i32, low: i32, high: i32| {
            i64::from(apart) * i64::from(if apart < 0 { low - from } else { high - from })
        };
        let Self { low, high, .. } = *self;
        if 2 * (gain(apart.x, from.x, low.x, high.x) + gain(apart.y, from.y, low.y, high.y)) < lead
        {
            return;
        }
        let axes = i64::from(apart.x != 0) + i64::from(apart.y != 0);
        let limit = |apart: i32, from: i32, low: &mut i32, high: &mut i32| {
            let room = || ((lead - 1) / (2 * axes * i64::from(apart))) as i32;
            match apart.cmp(&0) {
                Ordering::Less => *low = (*low).max(from + room()),
                Ordering::Equal => {}
                Ordering::Greater => *high = (*high).min(from + room()),
            }
        };
        limit(apart.x, from.x, &mut self.low.x, &mut self.high.x);
        limit(apart.y, from.y, &mut self.low.y, &mut self.high.y);
    }
}

impl GoalQuery {
    /// The goal and its area. This takes a few times as long as the goal alone.
    pub fn steady_goal(&self, nav: &NavMap<'_>) -> SteadyGoal {
        let Self { from, target, target_flies, .. } = *self;
        let (low, high) = (Vec2::ZERO, nav.seat.size);
        let mut steady = SteadyGoal { goal: self.goal(nav), target, target_flies, low, high };
        let Some(goal) = steady.goal else { return steady };
        let takes_any = self.mover == Mover::Flyer || self.is_poor(nav, goal);
        let accepts = |cell| takes_any || !self.is_poor(nav, cell);
        let board = nav.seat.board;
        for row in lines_within(target.y, self.reach, board.rows()) {
            let [left, right] = self.beside_in_row(row, board.cols(), accepts);
            // Up to half a cell beyond these two, no other cell of the row is as near as they are.
            if let Some(left) = left {
                steady.low.x = steady.low.x.max(left * CELL + 1);
                steady.exclude(from, goal.centre(), Vec2::new(centre_of(left), centre_of(row)));
            }
            if let Some(right) = right {
                steady.high.x = steady.high.x.min((right + 1) * CELL - 1);
                steady.exclude(from, goal.centre(), Vec2::new(centre_of(right), centre_of(row)));
            }
        }
        steady
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::route::{Boxes, Building};
    use crate::lanes::seat::Seat;
    use crate::lanes::{Board, Rules, Side};

    /// The area is convex, so its corners stand for all of it.
    #[test]
    fn every_corner_of_an_area_has_its_goal() {
        let (board, rules, mut boxes) = (Board::standard(), Rules::default(), Boxes::default());
        boxes.rebuild(&board, rules, Side::Zero, Building::standard_towers().into_iter());
        let nav =
            &NavMap { seat: Seat::new(&board, rules.frame, Side::Zero), rules, boxes: &boxes };
        let targets = [Vec2::new(3500, 25_500), Vec2::new(9000, 29_000), Vec2::new(8123, 16_250)];
        let mut areas = 0;
        for (target, reach) in
            targets.into_iter().flat_map(|it| [400, 1000, 1700, 5500].map(|r| (it, r)))
        {
            // Every other point is on a line where cells tie.
            for from in (0..144 * 256).map(|index| Vec2::new(index % 144 * 125, index / 144 * 125))
            {
                let query =
                    GoalQuery { from, target, reach, mover: Mover::Walker, target_flies: false };
                let steady @ SteadyGoal { goal, low, high, .. } = query.steady_goal(nav);
                if steady.answers(&query) {
                    areas += 1;
                    for from in [low, high, Vec2::new(low.x, high.y), Vec2::new(high.x, low.y)] {
                        assert_eq!(GoalQuery { from, ..query }.goal(nav), goal, "{steady:?}");
                    }
                }
            }
        }
        assert!(areas > 300_000, "most points have an area, and {areas} did");
    }
}
