//! Saving and loading between ticks. Slots, handles, grids, boxes and memos are rebuilt.

use super::knock::first_pace;
use super::pool::Pool;
use super::unit::Unit;
use super::world::World;
use crate::fault::Fault;
use crate::lanes::body::Body;
use crate::lanes::crowd::Crowd;

/// In creation order.
pub struct Save(Vec<Saved>);

struct Saved {
    body: Body,
    unit: Unit,
    /// By id, since a handle does not outlive its pool.
    target: Option<u32>,
}

impl World<'_> {
    pub fn save(&self) -> Save {
        let mut slots = self.pool.order.clone();
        if Fault::SaveInSlotOrder.on() {
            slots.sort_unstable();
        }
        Save(slots.into_iter().map(|slot| self.save_one(slot)).collect())
    }

    fn save_one(&self, slot: usize) -> Saved {
        let mut unit = Unit { goal_memo: None, idle: 0, ..self.units[slot].clone() };
        let target = unit
            .target
            .take()
            .map(|handle| handle.id)
            .filter(|_| !Fault::LoadForgetsLastTarget.on());
        if Fault::LoadForgetsStompClock.on() {
            unit.clock = 0;
        }
        if Fault::SaveKeepsStrongestBuffs.on() {
            unit.buffs.keep_strongest();
        }
        Saved { body: self.crowd.bodies[slot], unit, target }
    }

    pub fn load(&mut self, save: Save) {
        (self.pool, self.crowd, self.units) = (Pool::default(), Crowd::default(), Vec::new());
        let mut targets = Vec::new();
        for Saved { body, mut unit, target } in save.0 {
            if Fault::LoadGuessesHop.on() {
                let board = self.arena.board(body.flip);
                unit.hopping &= board.is_water(board.index_at(body.pos));
            }
            if let Some(knock) = unit.knock.as_mut().filter(|_| Fault::LoadRebuildsPace.on()) {
                knock.pace = first_pace((knock.landing - body.pos).len());
            }
            let slot = self.place(unit.id, body);
            self.units[slot] = unit;
            targets.push((slot, target));
        }
        for (slot, target) in targets {
            self.units[slot].target = target.and_then(|id| self.pool.find(id));
        }
        (self.boxes, self.previous_boxes) = (self.bake_boxes(), Default::default());
        self.just_loaded = true;
    }
}
