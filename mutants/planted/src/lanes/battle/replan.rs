//! The replan gate (4.5, item 1).

use super::unit::GoalMemo;
use super::world::World;
use crate::fault::Fault;
use crate::lanes::goal::{Query, goal_cell};
use crate::lanes::planner::View;
use crate::math::{V, ZERO};

impl World<'_> {
    /// Returns the target's position, unless there is no target or a request fails.
    pub fn replan(&mut self, me: usize) -> Option<V> {
        let (unit, body) = (&mut self.units[me], self.crowd.bodies[me]);
        let other = &self.crowd.bodies[unit.target?.slot];
        let target = other.pos_in(self.arena, body.flip);
        let (boxes, previous) = (&self.boxes[body.side], &self.previous_boxes[body.side]);
        let view = View { board: self.arena.board(body.flip), boxes, rules: self.arena.rules };

        let query = Query {
            mover: unit.mover,
            from: body.pos,
            target,
            target_flies: other.flies,
            reach: unit.reach,
        };
        let goal = match unit.goal_memo {
            Some(memo)
                if memo.query == query
                    && (memo.boxes == boxes.hash || Fault::GoalMemoLacksBoxes.on()) =>
            {
                memo.goal
            }
            _ => goal_cell(view, query),
        };
        unit.goal_memo = Some(GoalMemo { query, boxes: boxes.hash, goal });

        let on_course = !unit.path.is_empty() && unit.path.first().copied() == goal;
        if on_course && !self.buildings_changed[body.side] {
            return Some(target);
        }
        if !on_course && !unit.path.is_empty() {
            unit.goal_changes += 1;
            if Fault::ReplanGuardNeverReset.on() && unit.goal_changes > 128 {
                return Some(target);
            }
        }
        let answer = self.planner.request(view, unit.mover, body.pos, goal);
        let nodes = answer.as_deref().unwrap_or_default();
        let mut old =
            unit.path.iter().take_while(|&&node| !(Fault::PathEndsAtCellZero.on() && node == 0));
        let excused = Fault::ChangeHidesNewGoal.on()
            && self.buildings_changed[body.side]
            && !unit.path.is_empty();
        let keep = (on_course || excused)
            && !nodes.is_empty()
            && !old.any(|&node| boxes.has(node) && !previous.has(node))
            && !nodes.iter().any(|&node| previous.has(node) && !boxes.has(node));
        if !keep {
            unit.set_path(nodes);
        }
        self.crowd.bodies[me].segment = ZERO;
        answer.map(|_| target)
    }
}
