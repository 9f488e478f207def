//! Section 4.1: events.

use super::world::{Buff, Unit, World};
use crate::lanes::battle::{self, Action, Event};
use crate::lanes::law::body::Body;
use crate::lanes::law::seat::{is_rotated, rotate_point};
use crate::lanes::{Building, Mover, new_facing, rules};
use crate::observe::Observer;
use crate::report::note;

impl World {
    /// Runs the tick's events, and gives the ids that they removed.
    pub(super) fn run_events(
        &mut self,
        tick: i64,
        events: &[&Event],
        observer: &mut dyn Observer,
    ) -> Vec<i64> {
        let mut removed = Vec::new();
        for &&Event { id, ref action, .. } in events {
            observer.turn(Some(id as u64));
            match (action, self.field.find(id)) {
                (Action::Unit(card), _) => self.spawn_unit(id, card, observer),
                (Action::Building(building), _) => self.spawn_building(id, *building, observer),
                (_, None) => note!(observer, EVENT_ABSENT, id),
                (Action::Remove, Some(index)) => {
                    self.remove(index, observer);
                    removed.push(id);
                }
                (_, Some(index)) => self.change(tick, index, action, observer),
            }
        }
        removed
    }

    fn spawn_unit(&mut self, id: i64, card: &battle::Unit, observer: &mut dyn Observer) {
        let battle::Unit { side, pos, radius, mass, mover, .. } = *card;
        note!(observer, SPAWN_UNIT, id, pos);
        let body = Body::new(id, Building { side, pos, radius, mass }, observer);
        let flies = mover == Mover::Flyer;
        self.field.bodies.push(Body { is_static: false, flies, facing: new_facing(side), ..body });
        self.units.push(Some(Unit::new(card.clone())));
    }

    fn spawn_building(&mut self, id: i64, building: Building, observer: &mut dyn Observer) {
        // A new building affects every unit, so it is reported for the world as a whole.
        observer.turn(None);
        note!(observer, SPAWN_BUILDING, id, side = building.side, pos = building.pos);
        self.field.bodies.push(Body::new(id, building, observer));
        self.units.push(None);
        self.field.changed[building.side as usize] = true;
    }

    fn remove(&mut self, index: usize, observer: &mut dyn Observer) {
        let body = self.field.bodies.remove(index);
        self.units.remove(index);
        self.field.changed[body.side as usize] |= body.is_static;
        observer.turn(None);
        note!(observer, if body.is_static, REMOVE_BUILDING, id = body.name, side = body.side);
        note!(observer, if !body.is_static, REMOVE_UNIT, id = body.name);
    }

    fn change(&mut self, tick: i64, index: usize, action: &Action, observer: &mut dyn Observer) {
        let body = &mut self.field.bodies[index];
        let Some(unit) = &mut self.units[index] else {
            return note!(observer, EVENT_BUILDING, id = body.name);
        };
        match *action {
            Action::Targets { ref targets } => {
                note!(observer, EVENT_TARGETS, targets = targets.len());
                unit.card.targets = targets.clone();
            }
            Action::Buff { percent, ticks } => {
                note!(observer, EVENT_BUFF, percent, ticks);
                unit.buffs.push(Buff { percent, last_tick: tick + ticks - 1 });
            }
            Action::Charge { on } => {
                note!(observer, EVENT_CHARGE, on);
                note!(observer, if body.charged && !on, CHARGE_ENDS);
                body.charged = on;
            }
            Action::Knockback { from, distance } => {
                let rotated = is_rotated(self.field.rules, body.side);
                let from = if rotated { rotate_point(&self.field.board, from) } else { from };
                self.in_own_frame(index, observer, |turn| turn.begin_knockback(from, distance));
            }
            Action::Unit(_) | Action::Building(_) | Action::Remove => {}
        }
    }
}
