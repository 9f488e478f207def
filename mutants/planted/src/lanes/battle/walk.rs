//! Walking (4.5).

use super::unit::Unit;
use super::world::World;
use crate::fault::Fault;
use crate::math::{V, ZERO, v};

impl World<'_> {
    pub fn walk(&mut self, me: usize) {
        let target = self.replan(me);
        self.avoid(me);
        self.crowd.bodies[me].decay();
        let push = self.push(me);
        let speed = tick_speed(&mut self.units[me]);
        let pos = self.crowd.bodies[me].pos;
        if !self.units[me].path.is_empty() {
            self.follow_path(me, speed, push);
        } else if let Some(target) = target {
            let away = if pos == target { v(0, 1) } else { pos - target };
            self.step(me, target + away.scale(self.units[me].reach), speed, push);
        } else if let Some(aim) = self.lingering_aim(me) {
            self.step(me, aim, speed, push);
        } else {
            self.step(me, pos, 0, push);
        }
    }

    /// The centre of the board's last cell, if the fault keeps that node for a tick too long.
    fn lingering_aim(&self, me: usize) -> Option<V> {
        let (unit, board) = (&self.units[me], self.arena.board(self.crowd.bodies[me].flip));
        let (tick, node) = unit.arrival.filter(|_| Fault::LastCellLingers.on())?;
        let just_lost = unit.target.is_none() && unit.last_target.is_some();
        (just_lost && tick + 1 == self.tick && node as usize + 1 == board.cells.len())
            .then(|| board.centre(node))
    }

    fn follow_path(&mut self, me: usize, mut left: i64, mut push: V) {
        while let Some(aim) = self.next_centre(me) {
            if self.crowd.bodies[me].segment == ZERO {
                self.aim_segment(me);
            }
            if self.step(me, aim, left, push) {
                let unit = &mut self.units[me];
                if let Some(node) = unit.path.pop()
                    && unit.path.is_empty()
                {
                    unit.arrival = Some((self.tick, node));
                }
                self.aim_segment(me);
                self.try_hop(me);
            }
            if left <= 250 || self.units[me].hopping {
                break;
            }
            (left, push) = (left - 250, ZERO);
        }
    }
}

/// Runs the stomp clock, and gives this tick's speed.
fn tick_speed(unit: &mut Unit) -> i64 {
    if unit.stop_ms > 0 && !unit.path.is_empty() {
        let period = unit.stop_ms + unit.wait_ms;
        unit.clock += unit.buffs.apply(100) / 2;
        unit.clock %= if Fault::StompTotalWraps.on() { 1 << 16 } else { period };
        if unit.clock % period > unit.stop_ms {
            return 0;
        }
    }
    unit.buffs.apply(unit.speed)
}
