//! Tunnelling (4.8).

use super::script::Tunnel;
use super::world::World;
use crate::lanes::case::Mover;
use crate::lanes::planner::View;
use crate::math::ZERO;

impl World<'_> {
    pub fn dig(&mut self, me: usize) {
        let (unit, body) = (&mut self.units[me], &self.crowd.bodies[me]);
        let Some(Tunnel { to, speed }) = unit.tunnel else { return };
        // Only the first tick starts without a path.
        if unit.path.is_empty() {
            let board = self.arena.board(body.flip);
            let view = View { board, boxes: &self.boxes[body.side], rules: self.arena.rules };
            let goal = board.index_at(to);
            let nodes = self.planner.request(view, Mover::Tunneller, body.pos, Some(goal));
            unit.set_path(&nodes.filter(|nodes| !nodes.is_empty()).unwrap_or_else(|| vec![goal]));
        }
        for spent in (0..speed).step_by(250) {
            let Some(centre) = self.next_centre(me) else { break };
            self.step(me, centre, speed - spent, ZERO);
            if (centre - self.crowd.bodies[me].pos).len() <= speed + 1 {
                self.units[me].path.pop();
            }
        }
        if self.units[me].path.is_empty() {
            (self.crowd.bodies[me].pos, self.units[me].tunnel) = (to, None);
        }
    }
}
