//! One tick: apply the pending events, choose each unit's mode, then move the units in order.

use std::mem;

use super::unit::{Mode, Target};
use super::update::UnitUpdate;
use super::{World, find_id};
use crate::lanes::geometry::square;
use crate::lanes::route::{Boxes, NavMap};
use crate::lanes::rules::Side;
use crate::lanes::scratch::Scratch;
use crate::lanes::seat::Seat;

/// The part of a [`Scratch`] that a world uses within one tick.
#[derive(Default)]
pub(in crate::lanes) struct TickScratch {
    /// Valid only in a tick in which buildings changed, which is the only time they are read.
    pub(super) previous_boxes: [Boxes; 2],
    /// The new index of each entity while removed ones are dropped.
    new_indices: Vec<Option<u16>>,
    /// The units whose target was removed in this tick.
    lost_target: Vec<u16>,
}

impl World {
    /// Runs one tick of 50 ms. Once the world and the scratch are warm, this does not allocate.
    pub fn step(&mut self, scratch: &mut Scratch) {
        let pending = mem::take(&mut self.pending);
        if pending.removals {
            self.drop_removed(&mut scratch.tick);
        }
        if pending.removals || pending.targets {
            self.pick_targets(&mut scratch.tick.lost_target);
        }
        if pending.buildings.contains(&true) {
            scratch.tick.previous_boxes.clone_from(&self.boxes);
            self.rebuild_boxes(self.bodies.len());
        }
        self.choose_modes();
        self.move_units(scratch, pending.buildings);
        self.first_new = self.entities.len();
        self.ticks = self.ticks.wrapping_add(1);
    }

    fn drop_removed(&mut self, scratch: &mut TickScratch) {
        let TickScratch { new_indices, lost_target, .. } = scratch;
        let mut kept = 0..;
        new_indices.clear();
        new_indices.extend(
            self.entities.iter().map(|entity| if entity.removed { None } else { kept.next() }),
        );
        let mut remapped = new_indices.iter();
        self.bodies.retain(|_| remapped.next().is_some_and(Option::is_some));
        self.entities.retain(|entity| !entity.removed);
        self.first_unit = self.bodies.iter().take_while(|body| body.is_static).count();
        for (_, index) in &mut self.index_by_id {
            *index = new_indices[usize::from(*index)].expect("the id index lists nothing removed");
        }
        for (index, entity) in (0..).zip(&mut self.entities) {
            if let Some(unit) = &mut entity.unit
                && let Some(target) = &mut unit.state.target
            {
                match new_indices[usize::from(target.index)] {
                    Some(moved_to) => target.index = moved_to,
                    None => lost_target.push(index),
                }
            }
        }
    }

    fn pick_targets(&mut self, lost_target: &mut Vec<u16>) {
        for index in self.first_unit..self.entities.len() {
            if self.entities[index].unit.as_ref().is_some_and(|it| !it.state.has_first_choice) {
                self.set_target(index, self.first_target(index));
            }
        }
        // A unit whose target was removed has none for this tick, and picks again in the next.
        for index in lost_target.drain(..) {
            self.set_target(index.into(), None);
            self.pending.targets = true;
        }
    }

    fn first_target(&self, index: usize) -> Option<Target> {
        let entity = &self.entities[index];
        let others = entity.unit.as_ref()?.lists.targets.iter().filter(|&&id| id != entity.id);
        others.filter_map(|&id| find_id(&self.index_by_id, id).ok()).find_map(|entry| {
            let index = self.index_by_id[entry].1;
            match &self.entities[usize::from(index)].unit {
                Some(unit) if unit.is_underground() => None,
                unit => Some(Target {
                    index,
                    flies: unit.as_ref().is_some_and(|unit| unit.stats.flies()),
                }),
            }
        })
    }

    fn set_target(&mut self, index: usize, target: Option<Target>) {
        let id = target.map(|target| self.entities[usize::from(target.index)].id);
        if let Some(unit) = &mut self.entities[index].unit {
            unit.state.cruise.take_if(|_| unit.state.target != target);
            unit.state.target = target;
            unit.state.has_first_choice = unit.lists.targets.first() == id.as_ref();
        }
    }

    /// Works out the boxes of the buildings among the first `count` bodies.
    pub(super) fn rebuild_boxes(&mut self, count: usize) {
        for side in [Side::Zero, Side::One] {
            if self.rules.box_owner(side) == side {
                let buildings = self.bodies[..count].iter().filter_map(|body| body.as_building());
                self.boxes[side as usize].rebuild(&self.board, self.rules, side, buildings);
            }
        }
        for unit in self.entities.iter_mut().filter_map(|entity| entity.unit.as_mut()) {
            unit.state.steady_goal = None;
        }
    }

    fn choose_modes(&mut self) {
        let seats =
            [Side::Zero, Side::One].map(|side| Seat::new(&self.board, self.rules.frame, side));
        let bodies = &mut self.bodies[..self.entities.len()];
        for (index, entity) in self.entities.iter_mut().enumerate().skip(self.first_unit) {
            let Some(unit) = &mut entity.unit else { continue };
            if unit.plan_cruise(&bodies[index], &seats[bodies[index].side as usize]) {
                continue;
            }
            let own = bodies[index];
            let to_target_in_range = || {
                let target = &bodies[usize::from(unit.state.target?.index)];
                let to_target = target.pos - own.pos;
                (to_target.len2() <= square(unit.stats.range + own.radius + target.radius))
                    .then_some(to_target)
            };
            unit.state.mode = match (unit.forced_mode(), to_target_in_range()) {
                (Some(mode), _) => mode,
                (None, None) => Mode::Walking,
                (None, Some(to_target)) => {
                    unit.attack(&mut bodies[index], to_target);
                    Mode::Attacking
                }
            };
            unit.show_mode(&mut bodies[index]);
        }
    }

    fn move_units(&mut self, scratch: &mut Scratch, buildings_changed: [bool; 2]) {
        let Scratch { planner, neighbours, tick, .. } = scratch;
        neighbours.begin_pass(&mut self.bodies, self.board.size());
        let sides = [Side::Zero, Side::One].map(
            #[inline(always)]
            |side| {
                let owner = self.rules.box_owner(side) as usize;
                let seat = Seat::new(&self.board, self.rules.frame, side);
                let nav = NavMap { seat, rules: self.rules, boxes: &self.boxes[owner] };
                (nav, buildings_changed[side as usize].then_some(&tick.previous_boxes[owner]))
            },
        );
        let bodies = &mut self.bodies[..self.entities.len()];
        for (index, entity) in self.entities.iter_mut().enumerate().skip(self.first_unit) {
            let Some(unit) = &mut entity.unit else { continue };
            let (ref nav, previous_boxes) = sides[bodies[index].side as usize];
            let mut update =
                UnitUpdate { unit, index, bodies, nav, previous_boxes, planner, neighbours };
            if update.unit.state.cruise.is_some() {
                update.update_cruising();
            } else {
                update.run();
                // A unit that has surfaced can be a target.
                self.pending.targets |=
                    unit.state.mode == Mode::Tunnelling && !unit.is_underground();
            }
            neighbours.track(bodies, index);
        }
    }
}
