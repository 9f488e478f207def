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

use super::search::Node;
use super::word::Word;

/// The sentinel in every slot past the end.
pub(super) fn empty_entry<W: Word>() -> W::Pair {
    W::pair(W::MAX, W::MAX)
}

pub(super) struct Heap<'a, W: Word> {
    entries: &'a mut [W::Pair],
    len: usize,
}

impl<'a, W: Word> Heap<'a, W> {
    /// An empty heap in `entries`, which must all be [`empty_entry`], with two slots for each cell.
    pub fn new(entries: &'a mut [W::Pair]) -> Self {
        entries[0] = W::pair(W::ZERO, W::ZERO);
        Self { entries, len: 0 }
    }

    #[inline(always)]
    fn place(&mut self, slot: usize, entry: W::Pair, nodes: &mut [Node<W>]) {
        self.entries[slot] = entry;
        nodes[W::low(entry).get()].slot = W::of(slot);
    }

    /// Pushes `cell`, or lowers its `f` if it is open already.
    #[inline(always)]
    pub fn push_or_decrease(&mut self, cell: usize, f: usize, nodes: &mut [Node<W>]) {
        let entry = W::pair(W::of(f), W::of(cell));
        let hint = nodes[cell].slot.get();
        let is_new = hint == 0;
        self.len += usize::from(is_new);
        self.entries[self.len] = select_unpredictable(is_new, entry, self.entries[self.len]);
        let mut slot = select_unpredictable(is_new, self.len, hint);
        while W::low(self.entries[slot]) != W::low(entry) {
            debug_assert!(slot > 1, "an open cell is at its hinted slot or above");
            slot /= 2;
        }
        while W::high_below(entry, self.entries[slot / 2]) {
            self.place(slot, self.entries[slot / 2], nodes);
            slot /= 2;
        }
        self.place(slot, entry, nodes);
    }

    /// The `f` and the cell that the next pop takes.
    #[inline(always)]
    pub fn peek(&self) -> Option<(usize, usize)> {
        (self.len > 0).then(|| (W::high(self.entries[1]).get(), W::low(self.entries[1]).get()))
    }

    /// Removes the top of a heap that is not empty, and sinks the last entry from there.
    ///
    /// The depth at which it stops is unpredictable. To avoid a branch, the loop always follows the
    /// smaller child (the right one in a tie) to the bottom, and only `hole` stops moving.
    #[inline(always)]
    pub fn pop(&mut self, nodes: &mut [Node<W>]) {
        let last = std::mem::replace(&mut self.entries[self.len], empty_entry::<W>());
        self.len -= 1;
        let Some(depth) = self.len.checked_ilog2() else { return };
        let (mut slot, mut hole) = (1, 1);
        for _ in 0..depth {
            let (right, left) = (self.entries[2 * slot + 1], self.entries[2 * slot]);
            let goes_right = !W::high_below(left, right);
            let child = select_unpredictable(goes_right, right, left);
            slot = 2 * slot + usize::from(goes_right);
            self.entries[hole] = child;
            hole = select_unpredictable(W::high_below(child, last), slot, hole);
        }
        self.place(hole, last, nodes);
    }

    /// Empties every slot, and yields the cells that were still open.
    pub fn drain(self) -> impl Iterator<Item = W> {
        self.entries[1..=self.len]
            .iter_mut()
            .map(|entry| W::low(std::mem::replace(entry, empty_entry::<W>())))
    }
}
