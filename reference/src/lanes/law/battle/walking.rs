//! Section 4.5: walking.

use super::turn::Turn;
use super::world::Buff;
use crate::lanes::boundaries::*;
use crate::lanes::law::body::Body;
use crate::lanes::law::numbers::{ZERO, add, scale, sub};
use crate::lanes::law::step::is_reached;
use crate::lanes::{Point, rules};
use crate::observe::Observer;
use crate::report::{gt, le, max, note, rem};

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
    pub fn speed(&mut self) -> i64 {
        let (speed, stop_ms, wait_ms) =
            (self.unit.card.speed, self.unit.card.stop_ms, self.unit.card.wait_ms);
        let stomps = gt(self.observer, &STOMPER, stop_ms, 0);
        let s = if stomps { speed * (stop_ms + wait_ms) / stop_ms } else { speed };
        buffed(&self.unit.buffs, s, self.observer)
    }

    /// Item 4: advances a stomper's clock, and says whether it pauses.
    fn pauses(&mut self) -> bool {
        let (stop_ms, wait_ms) = (self.unit.card.stop_ms, self.unit.card.wait_ms);
        if stop_ms == 0 {
            return false;
        }
        // The buffs have been reported with the speed.
        let advance = buffed(&self.unit.buffs, 100, &mut ()) / 2;
        let clock = rem(self.observer, &STOMP_WRAP, self.unit.clock + advance, stop_ms + wait_ms);
        self.unit.clock = clock;
        let pauses = gt(self.observer, &STOMP_PAUSE, clock, stop_ms);
        note!(self.observer, if advance != 50, STOMP_BUFFED, advance);
        note!(self.observer, if !pauses, STOMP, clock);
        note!(self.observer, if pauses, STOMP_PAUSE, clock);
        pauses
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
            note!(self.given.segment.get_or_insert(self.unit.segment));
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
            if le(self.observer, &SPEED_LEFT, left, 250) || self.unit.hopping {
                return;
            }
            (left, push) = (left - 250, ZERO);
            note!(self.observer, if !self.unit.path.is_empty(), SECOND_STEP, left);
        }
    }
}

/// Item 3: `buffed(v)`.
fn buffed(buffs: &[Buff], v: i64, observer: &mut dyn Observer) -> i64 {
    let percents = || buffs.iter().map(|buff| buff.percent);
    let up = percents().map(|percent| max(observer, &BUFF_UP, percent, 100)).max().unwrap_or(100);
    let down = percents().fold(0, i64::min).abs();
    let speed = (100 - down).max(0) * (up * v / 100) / 100;
    note!(observer, if buffs.len() > 1, BUFFS_SEVERAL, buffs = buffs.len());
    note!(observer, if up != 100, SPEED_RAISED, up, from = v, speed = up * v / 100);
    note!(observer, if down != 0, SPEED_LOWERED, down, from = up * v / 100, speed);
    speed
}
