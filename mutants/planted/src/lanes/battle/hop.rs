//! The river hop (4.7).

use super::world::World;
use crate::lanes::case::Mover;
use crate::math::ZERO;

impl World<'_> {
    pub fn try_hop(&mut self, me: usize) {
        let (unit, body) = (&mut self.units[me], &mut self.crowd.bodies[me]);
        let board = self.arena.board(body.flip);
        let [goal, .., next] = unit.path[..] else { return };
        if unit.mover == Mover::Jumper && board.is_water(next) {
            let landing =
                unit.path.iter().copied().rfind(|&node| !board.is_water(node)).unwrap_or(goal);
            unit.set_path(&[landing]);
            (unit.hopping, body.tangible) = (true, false);
            self.aim_segment(me);
        }
    }

    pub fn leap(&mut self, me: usize) {
        let Some(landing) = self.next_centre(me) else { return };
        let speed = self.units[me].jump_speed;
        self.crowd.bodies[me].decay();
        self.step(me, landing, speed, ZERO);
        if (landing - self.crowd.bodies[me].pos).len() / speed <= 1 {
            self.units[me].hopping = false;
            self.clear_path(me);
            self.replan(me);
            self.aim_segment(me);
        }
    }
}
