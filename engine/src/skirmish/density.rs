//! How crowded each cell is (section 4.1).

use super::{Arena, Cell, Point};

const STAMP: [[u32; 3]; 3] = [[15, 35, 15], [35, 100, 35], [15, 35, 15]];

/// The density of each slot, in hundredths.
#[derive(Clone, Debug, Default)]
pub(super) struct Density {
    arena: Arena,
    slots: Vec<u32>,
}

impl Density {
    /// Empties the grid and stamps these bodies on it.
    pub(super) fn restamp(&mut self, arena: Arena, bodies: impl Iterator<Item = Point>) {
        self.arena = arena;
        self.slots.clear();
        self.slots.resize(arena.slots(), 0);
        for body in bodies {
            let corner = arena.slot(Cell::of(body)) - arena.stride() - 1;
            for (line, stamp) in self.slots[corner..].chunks_mut(arena.stride()).zip(STAMP) {
                line.iter_mut().zip(stamp).for_each(|(density, more)| *density += more);
            }
        }
    }

    pub(super) fn of(&self, slot: usize) -> u32 {
        self.slots[slot]
    }

    /// The density along the way from `a` to `b`, without the cell of `a`.
    pub(super) fn crowd(&self, a: Point, b: Point) -> u64 {
        let (from, to) = (Cell::of(a), Cell::of(b));
        let steps = i32::from(from.col.abs_diff(to.col).max(from.row.abs_diff(to.row)));
        let cell_after = |step| {
            let between = |from, to| (from + (to - from) * step / steps) as u8;
            let col = between(i32::from(from.col), i32::from(to.col));
            Cell { col, row: between(i32::from(from.row), i32::from(to.row)) }
        };
        (1..=steps).map(|step| u64::from(self.of(self.arena.slot(cell_after(step))))).sum()
    }
}
