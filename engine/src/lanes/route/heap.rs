//! The open list: a binary heap that orders ties exactly as the law's does, because that order
//! decides between equally cheap routes.
//!
//! An entry is `f` and a cell in one integer. Slots count from 1 here, so the children of `i` are
//! `2i` and `2i + 1`. Slot 0 holds the lowest possible `f`, and every slot past the end the
//! highest. With these sentinels, neither sifting up nor sifting down needs to test for the heap's
//! ends.
//!
//! To lower an entry's `f` the heap has to find it. A pop lifts about six entries by one level, and
//! recording each new slot would cost more than it saves. So a cell's slot is only a hint: the
//! entry is there or at one of that slot's ancestors.

use std::hint::select_unpredictable;
use std::mem::{replace, take};

use super::table::Table;
use super::word::Word;

pub(super) struct Heap<W: Word> {
    entries: W::Table<W::Pair>,
    /// For each open cell, the slot at or above which it is.
    hints: W::Table<W>,
    len: usize,
}

impl<W: Word> Heap<W> {
    pub fn new(cells: usize) -> Self {
        let mut entries = W::Table::filled(Self::empty(), (cells + 1).next_power_of_two());
        entries[0] = W::pair(W::ZERO, W::ZERO);
        Self { entries, hints: Table::filled(W::ZERO, cells), len: 0 }
    }

    /// The sentinel in every slot past the end.
    fn empty() -> W::Pair {
        W::pair(W::MAX, W::ZERO)
    }

    #[inline(always)]
    fn place(&mut self, slot: usize, entry: W::Pair) {
        self.entries[slot] = entry;
        self.hints[W::cell(entry).get()] = W::of(slot);
    }

    /// Pushes `cell` if it is new, and otherwise lowers its `f`.
    #[inline(always)]
    pub fn push_or_decrease(&mut self, cell: usize, f: usize, is_new: bool) {
        let entry = W::pair(W::of(f), W::of(cell));
        let slot = if is_new {
            self.len += 1;
            self.len
        } else {
            self.slot_of(cell)
        };
        let mut slot = self.entries.in_bounds(slot);
        while W::f(entry) < W::f(self.entries[slot / 2]) {
            self.place(slot, self.entries[slot / 2]);
            slot /= 2;
        }
        self.entries[slot] = entry;
        self.hints[cell] = W::of(slot);
    }

    #[inline(always)]
    fn slot_of(&self, open_cell: usize) -> usize {
        let mut slot = self.hints[open_cell].get();
        while W::cell(self.entries[slot]) != W::of(open_cell) {
            debug_assert!(slot > 1, "an open cell is at its hinted slot or above");
            slot /= 2;
        }
        slot
    }

    /// The `f` and the cell that the next pop takes. In an empty heap `f` is `W::MAX`.
    #[inline(always)]
    pub fn peek(&self) -> (usize, usize) {
        (W::f(self.entries[1]).get(), self.hints.in_bounds(W::cell(self.entries[1]).get()))
    }

    /// Removes the top of a heap that is not empty, and sinks the last entry from there.
    ///
    /// The depth at which it stops is unpredictable. To avoid a branch, the loop always follows the
    /// smaller child (the right one in a tie) to the bottom, and only `hole` stops moving.
    #[inline(always)]
    pub fn pop(&mut self) {
        let last = replace(&mut self.entries[self.len], Self::empty());
        self.len -= 1;
        if self.len == 0 {
            return;
        }
        let (mut slot, mut hole, mut below) = (1, 1, self.len / 2);
        while below > 0 {
            let first = self.entries.in_bounds(2 * slot);
            let (left, right) = (self.entries[first], self.entries[first + 1]);
            let goes_left = W::f(left) < W::f(right);
            let child = select_unpredictable(goes_left, left, right);
            slot = select_unpredictable(goes_left, first, first + 1);
            self.entries[hole] = child;
            hole =
                self.entries.in_bounds(select_unpredictable(W::f(child) < W::f(last), slot, hole));
            below /= 2;
        }
        self.place(hole, last);
    }

    /// Empties every slot, and yields the cells that were still open.
    pub fn drain(&mut self) -> impl Iterator<Item = W> {
        (1..take(&mut self.len) + 1)
            .map(|slot| W::cell(replace(&mut self.entries[slot], Self::empty())))
    }
}
