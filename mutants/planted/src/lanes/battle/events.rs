//! The script's events (4.1).

use super::script::{Event, Spawn};
use super::unit::{Mode, Unit};
use super::world::World;
use crate::fault::Fault;
use crate::lanes::body::Body;
use crate::lanes::boxes::Boxes;
use crate::lanes::case::{Building, Mover};

impl World<'_> {
    pub fn run_events(&mut self, events: impl Iterator<Item = Event>) {
        // For each side, how many buildings came and went.
        let (mut came, mut went) = ([0; 2], [0; 2]);
        self.first_new = self.pool.spawned;
        self.gone_on_surfacing.clear();
        for event in events {
            self.stirred = self.tick;
            match event {
                Event::Unit(spawn) => self.spawn(spawn, false),
                Event::Building(spawn) => {
                    came[spawn.side] += 1;
                    self.spawn(spawn, true);
                }
                Event::Remove { id } => {
                    if let Some(slot) = self.pool.release(id) {
                        let body = &self.crowd.bodies[slot];
                        went[body.side] += i32::from(body.is_static);
                        if Fault::SurfacedIsMissed.on()
                            && self.units[slot].just_finished(Mode::Tunnelling)
                        {
                            self.gone_on_surfacing.push(id);
                        }
                    }
                }
                Event::Targets { id, targets } => self.with_unit(id, |world, me| {
                    let unit = &mut world.units[me];
                    (unit.targets, unit.retargeted) = (targets, Some(world.tick));
                }),
                Event::Buff { id, percent, ticks } => {
                    self.with_unit(id, |world, me| {
                        let (unit, tick) = (&mut world.units[me], world.tick);
                        let appended =
                            Fault::RenewalIsAppended.on() && unit.buffs.has(percent, tick);
                        unit.buffs.add(percent, tick + ticks - 1 + u32::from(appended));
                        unit.buffed = Some(tick);
                    });
                }
                Event::Charge { id, on } => {
                    self.with_unit(id, |world, me| world.crowd.bodies[me].charged = on)
                }
                Event::Knockback { id, from, distance } => {
                    self.with_unit(id, |world, me| world.knock(me, from, distance));
                }
            }
        }
        let net = Fault::ChangeByNetCount.on();
        self.buildings_changed =
            [0, 1].map(|s| if net { came[s] != went[s] } else { came[s] + went[s] > 0 });
        if came != [0; 2] || went != [0; 2] {
            self.update_boxes(came, went);
        }
    }

    fn update_boxes(&mut self, came: [i32; 2], went: [i32; 2]) {
        let (mut empty, mut no_units) = ([true; 2], [true; 2]);
        for body in self.pool.order.iter().map(|&slot| &self.crowd.bodies[slot]) {
            empty[body.side] = false;
            no_units[body.side] &= body.is_static;
        }
        if Fault::FlagsByActiveSide.on() && no_units[0] {
            self.buildings_changed[1] = self.buildings_changed[0];
        }
        let unseen = |s: usize| {
            let put_off =
                Fault::IdleSideBakesLate.on() && self.tick > 0 && no_units[s] && !no_units[1 - s];
            (came[s] == 0 || put_off) && (went[s] == 0 || Fault::EmptySideKeepsBox.on() && empty[s])
        };
        if unseen(0) && unseen(1) {
            return;
        }
        let boxes = self.bake_boxes();
        let previous = std::mem::replace(&mut self.boxes, boxes);
        if !(Fault::LoneSideKeepsPrevious.on() && empty.contains(&true)) {
            self.previous_boxes = previous;
        }
        if Fault::LoadForgetsBoxes.on() && self.just_loaded {
            self.previous_boxes = Default::default();
        }
    }

    pub fn bake_boxes(&self) -> [Boxes; 2] {
        let standing = self
            .pool
            .order
            .iter()
            .map(|&slot| &self.crowd.bodies[slot])
            .filter(|body| body.is_static);
        let buildings: Vec<_> = standing
            .map(|b| Building { side: b.side, pos: b.pos_in(self.arena, false), radius: b.radius })
            .collect();
        [0, 1].map(|side| Boxes::new(self.arena, side, &buildings))
    }

    /// Gives the body a slot, and the last place in the creation order.
    pub fn place(&mut self, id: u32, body: Body) -> usize {
        let serial = self.pool.spawned;
        let slot = self.pool.take(id);
        if slot == self.units.len() {
            self.units.push(Unit::default());
            self.crowd.bodies.push(Body::default());
        }
        let charged =
            body.charged || Fault::SlotKeepsCharge.on() && self.crowd.bodies[slot].charged;
        self.crowd.bodies[slot] = Body { serial, charged, ..body };
        slot
    }

    fn spawn(&mut self, mut spawn: Spawn, is_static: bool) {
        let body = Body::new(self.arena, spawn.side, spawn.pos, spawn.radius, spawn.mass);
        let slot =
            self.place(spawn.id, Body { is_static, flies: spawn.mover == Mover::Flyer, ..body });
        if let Some(tunnel) = &mut spawn.tunnel {
            tunnel.to = self.arena.point(tunnel.to, body.flip);
        }
        self.units[slot].respawn(spawn);
    }

    fn with_unit(&mut self, id: u32, work: impl FnOnce(&mut Self, usize)) {
        if let Some(handle) =
            self.pool.find(id).filter(|handle| !self.crowd.bodies[handle.slot].is_static)
        {
            work(self, handle.slot);
        }
    }
}
