//! The script's events (4.1).

use super::script::{Event, Spawn};
use super::unit::Unit;
use super::world::World;
use crate::fault::Fault;
use crate::lanes::body::Body;
use crate::lanes::boxes::Boxes;
use crate::lanes::case::{Building, Mover};

impl World<'_> {
    pub fn run_events(&mut self, events: impl Iterator<Item = Event>) {
        // For each side, how many buildings came and went.
        let (mut came, mut went) = ([0; 2], [0; 2]);
        for event in events {
            self.stirred = self.tick;
            match event {
                Event::Unit(spawn) => self.spawn(spawn, false),
                Event::Building(spawn) => {
                    came[spawn.side] += 1;
                    self.spawn(spawn, true);
                }
                Event::Remove { id } => {
                    if let Some(body) = self.pool.release(id).map(|slot| &self.crowd.bodies[slot]) {
                        went[body.side] += i32::from(body.is_static);
                    }
                }
                Event::Targets { id, targets } => {
                    self.with_unit(id, |world, me| world.units[me].targets = targets)
                }
                Event::Buff { id, percent, ticks } => {
                    self.with_unit(id, |world, me| {
                        world.units[me].buffs.add(percent, world.tick + ticks - 1)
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
            let boxes = self.bake_boxes();
            self.previous_boxes = std::mem::replace(&mut self.boxes, boxes);
            if Fault::LoadForgetsBoxes.on() && self.just_loaded {
                self.previous_boxes = Default::default();
            }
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
