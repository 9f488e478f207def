//! Section 2.4: the open list, an array heap ordered by `f` alone. The way it breaks ties decides
//! which path is found, so it is part of the law.

use crate::lanes::Cell;
use crate::lanes::boundaries::*;
use crate::observe::Observer;
use crate::report::lt;

#[derive(Clone, Copy)]
struct Entry {
    cell: Cell,
    f: i64,
}

#[derive(Default)]
pub struct Heap(Vec<Entry>);

impl Heap {
    pub fn push(&mut self, cell: Cell, f: i64, observer: &mut dyn Observer) {
        self.0.push(Entry { cell, f });
        self.rise(self.0.len() - 1, observer);
    }

    /// Gives an open cell a smaller `f`. It rises from where it sits.
    pub fn lower(&mut self, cell: Cell, f: i64, observer: &mut dyn Observer) {
        let slot = self.0.iter().position(|entry| entry.cell == cell).expect("the cell is open");
        self.0[slot].f = f;
        self.rise(slot, observer);
    }

    pub fn pop(&mut self, observer: &mut dyn Observer) -> Option<Cell> {
        let top = self.0.first()?.cell;
        self.0.swap_remove(0);
        self.sink(0, observer);
        Some(top)
    }

    fn rise(&mut self, mut slot: usize, observer: &mut dyn Observer) {
        while slot != 0 {
            let parent = (slot - 1) / 2;
            if lt(observer, &RISE, self.0[slot].f, self.0[parent].f) {
                self.0.swap(slot, parent);
                slot = parent;
            } else {
                return;
            }
        }
    }

    fn sink(&mut self, mut slot: usize, observer: &mut dyn Observer) {
        loop {
            let (left, right) = (2 * slot + 1, 2 * slot + 2);
            let mut best = slot;
            if right < self.0.len() && lt(observer, &SINK_RIGHT, self.0[right].f, self.0[best].f) {
                best = right;
            }
            if left < self.0.len() && lt(observer, &SINK_LEFT, self.0[left].f, self.0[best].f) {
                best = left;
            }
            if best == slot {
                return;
            }
            self.0.swap(slot, best);
            slot = best;
        }
    }
}
