//! The density grid (4.1).

use super::arena::{Arena, cell_of};
use crate::fault::Fault;
use crate::math::V;

pub struct Density {
    arena: Arena,
    cells: Vec<u32>,
}

impl Density {
    pub fn new(arena: Arena) -> Density {
        Density { arena, cells: vec![0; arena.cells()] }
    }

    pub fn empty(&mut self) {
        self.cells.fill(0);
    }

    pub fn stamp(&mut self, body: V) {
        let (middle, most) =
            (cell_of(body), if Fault::DensityInAByte.on() { 5 * 255 } else { u32::MAX });
        for cell in self.arena.block(middle) {
            let density = &mut self.cells[self.arena.index(cell)];
            *density = most.min(*density + [100, 35, 15][(cell - middle).len2() as usize]);
        }
    }

    pub fn at(&self, cell: V) -> i64 {
        self.cells[self.arena.index(cell)].into()
    }

    pub fn crowd(&self, a: V, b: V) -> i64 {
        let (from, d) = (cell_of(a), cell_of(b) - cell_of(a));
        let n = d.x.abs().max(d.y.abs());
        (1..=n).map(|i| self.at(from + d.ratio(i, n))).sum()
    }
}
