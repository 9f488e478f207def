//! The density of bodies (section 4.1).

use super::numbers::{Cell, cell_of, len2, sub};
use super::{Arena, Point};

/// Each cell's density, in hundredths.
pub(super) struct Density {
    arena: Arena,
    cells: Vec<i64>,
}

impl Density {
    pub(super) fn stamped(arena: Arena, bodies: impl IntoIterator<Item = Point>) -> Self {
        let mut cells = vec![0; arena.cells().count()];
        for own in bodies.into_iter().map(cell_of) {
            for cell in arena.around(own) {
                cells[arena.index(cell)] += match len2(sub(cell, own)) {
                    0 => 100,
                    1 => 35,
                    _ => 15,
                };
            }
        }
        Self { arena, cells }
    }

    pub(super) fn at(&self, cell: Cell) -> i64 {
        self.cells[self.arena.index(cell)]
    }

    pub(super) fn crowd(&self, a: Point, b: Point) -> i64 {
        let [c, r] = cell_of(a);
        let [dc, dr] = sub(cell_of(b), [c, r]);
        let n = dc.abs().max(dr.abs());
        (1..=n).map(|i| self.at([c + dc * i / n, r + dr * i / n])).sum()
    }
}
