//! Which of its eight steps each cell allows (section 3.2).
//!
//! A search never stands in a blocked cell, so it is enough to bar the steps *into* a footprint.
//! That touches only the ring of cells round it, however large it is.

use super::footprint::Footprint;
use super::{Arena, Cell};

/// The steps as `(columns, rows)`. Step `i` is bit `i` of a set of steps.
pub(super) const STEPS: [(i8, i8); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

const UP: u8 = 0b0000_0111;
const DOWN: u8 = 0b1110_0000;
const LEFT: u8 = 0b0010_1001;
const RIGHT: u8 = 0b1001_0100;

/// The set of steps out of each slot; it means nothing for a blocked cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Exits(Vec<u8>);

impl Exits {
    /// Allows every step that stays on the arena.
    pub(super) fn reset(&mut self, arena: Arena) {
        self.0.clear();
        self.0.resize(arena.slots(), u8::MAX);
        let last = Cell::of(arena.far_corner());
        for col in 0..=last.col {
            self.0[arena.slot(Cell { col, row: 0 })] &= !UP;
            self.0[arena.slot(Cell { col, ..last })] &= !DOWN;
        }
        for row in 0..=last.row {
            self.0[arena.slot(Cell { col: 0, row })] &= !LEFT;
            self.0[arena.slot(Cell { row, ..last })] &= !RIGHT;
        }
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// Bars the steps that enter the footprint's cells or cut their corners.
    pub(super) fn block(&mut self, arena: Arena, footprint: &Footprint) {
        let (first, last) = footprint.blocked_cells(arena);
        let above = |col| arena.slot(Cell { col, ..first }) - arena.stride();
        let below = |col| arena.slot(Cell { col, ..last }) + arena.stride();
        for col in first.col..=last.col {
            self.0[above(col)] &= !DOWN;
            self.0[below(col)] &= !UP;
        }
        for row in first.row..=last.row {
            self.0[arena.slot(Cell { row, ..first }) - 1] &= !RIGHT;
            self.0[arena.slot(Cell { row, ..last }) + 1] &= !LEFT;
        }
        self.0[above(first.col) - 1] &= !(DOWN & RIGHT);
        self.0[above(last.col) + 1] &= !(DOWN & LEFT);
        self.0[below(first.col) - 1] &= !(UP & RIGHT);
        self.0[below(last.col) + 1] &= !(UP & LEFT);
    }

    pub(super) fn of(&self, slot: usize) -> u8 {
        self.0[slot]
    }
}
