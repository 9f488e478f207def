//! Section 4.7: the river hop.

use super::turn::Turn;
use crate::lanes::boundaries::*;
use crate::lanes::law::numbers::{ZERO, len, sub};
use crate::lanes::{Mover, rules};
use crate::report::{ge, lt, note};

impl Turn<'_> {
    /// Begins a hop if one is due. A walking unit checks each time it removes a reached node.
    pub fn check_for_hop(&mut self) {
        let (board, path) = (&self.field.board, &self.unit.path);
        let at_water = self.unit.card.mover == Mover::Jumper
            && path.last().is_some_and(|&last| board.is_water(last));
        if !(at_water && ge(self.observer, &HOP_NODES, path.len() as i64, 2)) {
            return;
        }
        let node = path.iter().copied().rfind(|&node| !board.is_water(node)).unwrap_or(path[0]);
        self.unit.path = vec![node];
        self.aim_segment();
        note!(match self.field.board.is_water(node) {
            false => note!(self.observer, HOP, node, segment = self.unit.segment),
            true => note!(self.observer, HOP_INTO_WATER, node, segment = self.unit.segment),
        });
        self.unit.hopping = true;
        self.body().tangible = false;
    }

    pub fn leap(&mut self) {
        let centre = self.next_centre().expect("a hop has its node");
        let jump_speed = self.unit.card.jump_speed;
        self.decay();
        self.step(centre, jump_speed, ZERO);
        let distance = len(sub(centre, self.pos()));
        // This is `distance / jump_speed ≤ 1`, multiplied out so that its margin is a distance.
        if lt(self.observer, &HOP_LANDS, distance, 2 * jump_speed) {
            note!(self.observer, HOP_LANDS, distance, jump_speed);
            self.unit.hopping = false;
            self.unit.clear_path();
            if let Some(target) = self.field.body(self.unit.target) {
                self.replan(target);
                self.aim_segment();
                note!(self.observer, if !self.unit.path.is_empty(), HOP_REPLANS, segment = self.unit.segment);
            }
        }
    }
}
