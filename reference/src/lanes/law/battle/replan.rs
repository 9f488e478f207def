//! Section 4.5, item 1: the replan gate.

use super::turn::Turn;
use crate::lanes::boundaries::*;
use crate::lanes::law::body::Body;
use crate::lanes::law::boxes::Boxes;
use crate::lanes::law::goal::goal_cell;
use crate::lanes::law::numbers::ZERO;
use crate::lanes::law::route::answer;
use crate::lanes::{Building, Cell, Mover, Point, route, rules};
use crate::report::{max, note};

impl Turn<'_> {
    /// Section 4.2.
    pub fn reach(&mut self) -> i64 {
        let card = &self.unit.card;
        let reach = card.range + card.radius - if card.continuous { 500 } else { 0 };
        note!(self.observer, if card.continuous, REACH_CONTINUOUS, reach = reach.max(0));
        max(self.observer, &REACH_LEAST, reach, 0)
    }

    /// A request from where the unit is, among the buildings now standing.
    pub fn request(&self, mover: Mover, target: Point, reach: i64) -> route::Case {
        let Body { side, pos: start, .. } = self.field.bodies[self.index];
        let (board, rules, buildings) =
            (self.field.board.clone(), self.field.rules, self.field.buildings());
        route::Case {
            board,
            rules,
            side,
            start,
            target,
            reach,
            mover,
            target_flies: false,
            buildings,
        }
    }

    /// Runs the gate, and says whether it made a request that failed.
    pub fn replan(&mut self, target: Body) -> bool {
        let reach = self.reach();
        let request = self.request(self.unit.card.mover, target.pos, reach);
        let request = route::Case { target_flies: target.flies, ..request };
        let failed = self.gate(&request);
        note!(self.given.request = Some(request));
        failed
    }

    fn gate(&mut self, request: &route::Case) -> bool {
        let route::Case { start: from, target, reach, target_flies: flies, .. } = *request;
        note!(self.observer, GATE, from, target, reach, flies);
        let boxes = self.boxes(&request.buildings);
        let goal = goal_cell(request, &boxes, self.observer);

        let is_empty = self.unit.path.is_empty();
        let goal_moved = goal != self.unit.path.first().copied();
        let changed = self.field.changed[request.side as usize];
        note!(self.observer, if is_empty, REPLAN_EMPTY);
        note!(self.observer, if !is_empty && goal_moved, REPLAN_GOAL, first = self.unit.path[0]);
        note!(self.observer, if changed, REPLAN_BUILDINGS);
        if !(is_empty || goal_moved || changed) {
            note!(self.observer, if self.field.changed.contains(&true), REPLAN_ENEMY);
            return false;
        }

        let answer = answer(request, &boxes, goal, self.observer);
        let failed = answer.is_none();
        let nodes = answer.unwrap_or_default();
        if is_empty || goal_moved || !self.keeps_old_path(&nodes, &boxes) {
            self.unit.path = nodes;
        }
        self.unit.segment = ZERO;
        failed
    }

    /// Whether the old path stays, when a change of buildings is the only reason to replan.
    /// `answer` is empty if the request failed.
    fn keeps_old_path(&mut self, answer: &[Cell], now: &Boxes) -> bool {
        let before = self.boxes(&self.field.previous_buildings);
        let newly_boxed = self.unit.path.iter().any(|&node| now.hold(node) && !before.hold(node));
        let newly_free = answer.iter().any(|&node| before.hold(node) && !now.hold(node));
        let stays = !(answer.is_empty() || newly_boxed || newly_free);
        note!(self.observer, if answer.is_empty(), OLD_PATH_EMPTIED);
        note!(self.observer, if newly_boxed, OLD_PATH_BOXED);
        note!(self.observer, if newly_free, OLD_PATH_FREED);
        note!(self.observer, if stays && answer != self.unit.path, OLD_PATH_STAYS);
        stays
    }

    fn boxes(&self, buildings: &[Building]) -> Boxes {
        let side = self.field.bodies[self.index].side;
        // Not reported: listing every box in every tick would swamp an explanation.
        Boxes::of(&self.field.board, self.field.rules, side, buildings, &mut ())
    }
}
