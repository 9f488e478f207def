//! The river hop (4.7).

use super::world::World;
use crate::fault::Fault;
use crate::lanes::case::Mover;
use crate::math::ZERO;

impl World<'_> {
    pub fn try_hop(&mut self, me: usize) {
        let (unit, body) = (&mut self.units[me], &mut self.crowd.bodies[me]);
        let board = self.arena.board(body.flip);
        let [goal, .., next] = unit.path[..] else { return };
        if Fault::PauseSkipsHop.on()
            && unit.last_target.is_some_and(|id| self.pool.find(id).is_none())
        {
            return;
        }
        if unit.mover == Mover::Jumper && board.is_water(next) {
            let landing =
                unit.path.iter().copied().rfind(|&node| !board.is_water(node)).unwrap_or(goal);
            unit.set_path(&[landing]);
            (unit.hopping, body.tangible) = (true, false);
            if Fault::HopDropsNewBuff.on() && unit.buffed == Some(self.tick) {
                unit.buffs.drop_newest();
            }
            self.aim_segment(me);
        }
    }

    pub fn leap(&mut self, me: usize) {
        let Some(landing) = self.next_centre(me) else { return };
        let speed = self.units[me].jump_speed;
        self.crowd.bodies[me].decay();
        self.step(me, landing, speed, ZERO);
        if (landing - self.crowd.bodies[me].pos).len() / speed <= 1 {
            let unit = &mut self.units[me];
            unit.hopping = false;
            if Fault::LandingUsesOldTarget.on() && unit.retargeted == Some(self.tick) {
                unit.target = unit.last_target.and_then(|id| self.pool.find(id));
            }
            self.clear_path(me);
            self.replan(me);
            self.aim_segment(me);
        }
    }
}
