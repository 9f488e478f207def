//! Slots for bodies, with a free list.

use super::ids::Ids;
use crate::fault::Fault;

#[derive(Clone, Copy)]
pub struct Handle {
    pub id: u32,
    pub slot: usize,
    generation: u32,
}

#[derive(Default)]
pub struct Pool {
    /// The slots in use, in creation order.
    pub order: Vec<usize>,
    /// How many bodies there have been.
    pub spawned: u32,
    generations: Vec<u32>,
    free: Vec<usize>,
    ids: Ids,
}

impl Pool {
    pub fn take(&mut self, id: u32) -> usize {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.generations.push(0);
            self.generations.len() - 1
        });
        self.ids.insert(Handle { id, slot, generation: self.generations[slot] });
        self.order.push(slot);
        self.spawned += 1;
        slot
    }

    /// Returns the slot if the id was on the board.
    pub fn release(&mut self, id: u32) -> Option<usize> {
        let handle = self.ids.get(id)?;
        if !self.is_live(handle) {
            if self.is_vacant(handle.slot) {
                self.free.push(handle.slot);
            }
            return None;
        }
        if !Fault::DoubleFree.on() {
            self.ids.remove(id);
        }
        self.generations[handle.slot] += 1;
        self.free.push(handle.slot);
        self.order.retain(|&slot| slot != handle.slot);
        Some(handle.slot)
    }

    pub fn find(&self, id: u32) -> Option<Handle> {
        self.ids.get(id).filter(|&handle| self.is_live(handle))
    }

    pub fn is_live(&self, handle: Handle) -> bool {
        self.generations[handle.slot] == handle.generation
    }

    pub fn is_vacant(&self, slot: usize) -> bool {
        self.free.contains(&slot)
    }
}
