//! Section 4.5: walking.

use super::turn::Turn;
use crate::lanes::Point;
use crate::lanes::law::body::Body;
use crate::lanes::law::numbers::{ZERO, add, scale, sub};
use crate::lanes::law::step::is_reached;

impl Turn<'_> {
    pub fn walk(&mut self) {
        let target = self.field.body(self.unit.target);
        let failed = target.is_some_and(|target| self.replan(target));
        self.avoid();
        self.decay();
        let push = self.separate();
        let speed = self.speed();
        if self.unit.path.is_empty() {
            note!(self.observer, if target.is_none(), STAND_IDLE);
            note!(self.observer, if failed, STAND_FAILED);
            match target.filter(|_| !failed) {
                None => self.step(self.pos(), 0, push),
                Some(target) => self.close_in(target, speed, push),
            }
        } else {
            note!(self.observer, if target.is_none(), WALK_ON);
            let speed = if self.pauses() { 0 } else { speed };
            self.follow_path(speed, push);
        }
    }

    /// Item 3.
    fn speed(&mut self) -> i64 {
        let (speed, stop_ms, wait_ms) =
            (self.unit.card.speed, self.unit.card.stop_ms, self.unit.card.wait_ms);
        edge!(self.observer, STOMPER, stop_ms, 0);
        let s = if stop_ms > 0 { speed * (stop_ms + wait_ms) / stop_ms } else { speed };
        let buffs = &self.unit.buffs;
        buffs.iter().for_each(|buff| edge!(self.observer, BUFF_UP, buff.percent, 100));
        note!(self.observer, if buffs.len() > 1, BUFFS_SEVERAL, buffs = buffs.len());
        note!(self.observer, if buffs.iter().any(|it| it.percent > 100), SPEED_RAISED, s, speed = self.buffed(s));
        note!(self.observer, if buffs.iter().any(|it| it.percent < 0), SPEED_LOWERED, s, speed = self.buffed(s));
        self.buffed(s)
    }

    fn buffed(&self, v: i64) -> i64 {
        let percents = || self.unit.buffs.iter().map(|buff| buff.percent);
        let up = percents().fold(100, i64::max);
        let down = percents().fold(0, i64::min).abs();
        (100 - down).max(0) * (up * v / 100) / 100
    }

    /// Item 4: advances a stomper's clock, and says whether it pauses.
    fn pauses(&mut self) -> bool {
        let (stop_ms, wait_ms) = (self.unit.card.stop_ms, self.unit.card.wait_ms);
        if stop_ms == 0 {
            return false;
        }
        let advance = self.buffed(100) / 2;
        edge!(self.observer, STOMP_WRAP, self.unit.clock + advance, stop_ms + wait_ms);
        let clock = (self.unit.clock + advance) % (stop_ms + wait_ms);
        self.unit.clock = clock;
        edge!(self.observer, STOMP_PAUSE, clock, stop_ms);
        note!(self.observer, if advance != 50, STOMP_BUFFED, advance);
        note!(self.observer, if clock <= stop_ms, STOMP, clock);
        note!(self.observer, if clock > stop_ms, STOMP_PAUSE, clock);
        clock > stop_ms
    }

    /// Item 5.
    fn close_in(&mut self, target: Body, speed: i64, push: Point) {
        let away = sub(self.pos(), target.pos);
        let aim = add(target.pos, scale(if away == ZERO { [0, 1] } else { away }, self.reach()));
        note!(self.observer, CLOSE_IN, away, aim);
        self.step(aim, speed, push);
    }

    /// Item 6.
    fn follow_path(&mut self, mut left: i64, mut push: Point) {
        while let Some(aim) = self.next_centre() {
            if self.unit.segment == ZERO {
                self.aim_segment();
                note!(self.observer, SEGMENT_SET, segment = self.unit.segment);
            }
            self.step(aim, left, push);
            if is_reached(self.pos(), aim, self.unit.segment, self.observer) {
                self.unit.path.pop();
                self.aim_segment();
                note!(
                    self.observer,
                    NODE_REACHED,
                    left = self.unit.path.len(),
                    segment = self.unit.segment
                );
                note!(self.observer, if self.unit.path.is_empty(), PATH_ENDS);
                self.check_for_hop();
            }
            edge!(self.observer, SPEED_LEFT, left, 250);
            if left <= 250 || self.unit.hopping {
                return;
            }
            (left, push) = (left - 250, ZERO);
            note!(self.observer, if !self.unit.path.is_empty(), SECOND_STEP, left);
        }
    }
}
