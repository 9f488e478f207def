//! Ids to handles, by open addressing.

use super::pool::Handle;
use crate::fault::Fault;

const SMALLEST: usize = 64;

#[derive(Clone, Copy)]
enum Cell {
    Empty,
    Tombstone,
    Full(Handle),
}

pub struct Ids {
    cells: Vec<Cell>,
    full: usize,
    tombstones: usize,
}

impl Default for Ids {
    fn default() -> Ids {
        Ids::with_room(0)
    }
}

impl Ids {
    fn with_room(entries: usize) -> Ids {
        Ids {
            cells: vec![Cell::Empty; (4 * entries).next_power_of_two().max(SMALLEST)],
            full: 0,
            tombstones: 0,
        }
    }

    pub fn get(&self, id: u32) -> Option<Handle> {
        self.find(id).map(|(_, handle)| handle)
    }

    pub fn insert(&mut self, handle: Handle) {
        let used = self.full + if Fault::TombstonesFillTable.on() { 0 } else { self.tombstones };
        if 2 * used >= self.cells.len() {
            for cell in std::mem::replace(self, Ids::with_room(self.full)).cells {
                if let Cell::Full(kept) = cell {
                    self.insert(kept);
                }
            }
        }
        let mut at = self.home(handle.id);
        while let Cell::Full(_) = self.cells[at] {
            at = (at + 1) % self.cells.len();
        }
        if let Cell::Tombstone = std::mem::replace(&mut self.cells[at], Cell::Full(handle)) {
            self.tombstones -= 1;
        }
        self.full += 1;
    }

    pub fn remove(&mut self, id: u32) {
        if let Some((at, _)) = self.find(id) {
            self.cells[at] = Cell::Tombstone;
            self.full -= 1;
            self.tombstones += 1;
        }
    }

    fn home(&self, id: u32) -> usize {
        (id ^ (id >> 16)) as usize & (self.cells.len() - 1)
    }

    fn find(&self, id: u32) -> Option<(usize, Handle)> {
        let mut at = self.home(id);
        loop {
            match self.cells[at] {
                Cell::Empty => return None,
                Cell::Full(handle) if handle.id == id => return Some((at, handle)),
                _ => at = (at + 1) & (self.cells.len() - 1),
            }
        }
    }
}
