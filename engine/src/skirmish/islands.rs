//! Islands: the connected components into which footprints cut an arena.
//!
//! A search for a goal on another island closes every cell of its own, whatever the order and the
//! weights, and fails. So its whole answer is that island's size. A unit that is cut off asks
//! again on each of its turns, which makes this worth knowing.

use super::exits::STEPS;
use super::{Cell, Ground};

/// No island has this number: they count from 1.
const BLOCKED: u16 = 0;

#[derive(Clone, Debug)]
pub(super) struct Islands {
    /// Each slot's island. No two touch at a side, so there are at most 2^15.
    numbers: Vec<u16>,
    /// How many cells each has.
    sizes: Vec<u32>,
}

impl Islands {
    pub(super) fn of(ground: &Ground) -> Self {
        let arena = ground.arena();
        let mut islands = Self { numbers: vec![BLOCKED; arena.slots()], sizes: vec![0] };
        let last = Cell::of(arena.far_corner());
        for cell in (0..=last.row).flat_map(|row| (0..=last.col).map(move |col| Cell { col, row }))
        {
            let slot = arena.slot(cell);
            if islands.numbers[slot] == BLOCKED && ground.is_clear(cell.centre(), cell.centre()) {
                islands.flood(ground, slot);
            }
        }
        islands
    }

    /// The size of the first slot's island, if the second is on another.
    pub(super) fn cut_off(&self, from: usize, to: usize) -> Option<u32> {
        let number = self.numbers[from];
        (number != self.numbers[to]).then(|| self.sizes[usize::from(number)])
    }

    fn flood(&mut self, ground: &Ground, seed: usize) {
        let (number, mut size) = (self.sizes.len() as u16, 0);
        self.numbers[seed] = number;
        let mut waiting = vec![seed];
        while let Some(slot) = waiting.pop() {
            size += 1;
            for (bit, step) in STEPS.into_iter().enumerate() {
                let next = slot.wrapping_add_signed(ground.arena().offset(step));
                if ground.exits().of(slot) & (1 << bit) != 0 && self.numbers[next] == BLOCKED {
                    self.numbers[next] = number;
                    waiting.push(next);
                }
            }
        }
        self.sizes.push(size);
    }
}
