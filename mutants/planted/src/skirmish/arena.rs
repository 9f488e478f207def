//! The arena's cells.

use serde::Deserialize;

use crate::math::{V, v};

/// Columns and rows.
#[derive(Clone, Copy, Hash, Deserialize)]
pub struct Arena(pub V);

impl Default for Arena {
    fn default() -> Arena {
        Arena(v(25, 15))
    }
}

impl Arena {
    pub fn size(self) -> V {
        self.0.ratio(6000, 1)
    }

    pub fn cells(self) -> usize {
        (self.0.x * self.0.y) as usize
    }

    pub fn has(self, cell: V) -> bool {
        cell.within(self.0)
    }

    pub fn index(self, cell: V) -> usize {
        (cell.y * self.0.x + cell.x) as usize
    }

    pub fn cell(self, index: usize) -> V {
        v(index as i64 % self.0.x, index as i64 / self.0.x)
    }

    /// The cells within one column and one row of this one, by index.
    pub fn block(self, middle: V) -> impl Iterator<Item = V> {
        (0..9).map(move |i| middle + v(i % 3 - 1, i / 3 - 1)).filter(move |&cell| self.has(cell))
    }
}

pub fn cell_of(point: V) -> V {
    point.ratio(1, 6000)
}

pub fn centre(cell: V) -> V {
    cell.ratio(6000, 1) + v(3000, 3000)
}
