//! The boxed cells that one side sees, as a bitmap.

use super::board::{Arena, cell_of};
use super::case::{BoxRule, Building};
use crate::fault::Fault;
use crate::math::{ZERO, hash, v};

#[derive(Default)]
pub struct Boxes {
    bits: Vec<u64>,
    /// The same for the same boxes in any order.
    pub hash: u64,
}

impl Boxes {
    pub fn new(arena: &Arena, side: usize, buildings: &[Building]) -> Boxes {
        let flip = arena.flips(side);
        let board = arena.board(flip);
        let mut boxes = Boxes { bits: vec![0; board.cells.len().div_ceil(64)], hash: 0 };
        for building in
            buildings.iter().filter(|b| arena.rules.boxes == BoxRule::All || b.side == side)
        {
            let snapped = (arena.point(building.pos, flip) - v(1, 1)).ratio(1, 500).ratio(500, 1)
                + v(500, 500);
            let half = v(building.radius, building.radius);
            if !(snapped - half).within(board.size()) || !(snapped + half).within(board.size()) {
                continue;
            }
            let (first, last) = (cell_of(snapped - half), cell_of(snapped + half - v(1, 1)));
            if Fault::BoxAtCellZero.on() && first == ZERO {
                continue;
            }
            let mark = hash((first, last));
            boxes.hash = if Fault::MemoBoxesCancel.on() {
                boxes.hash ^ mark
            } else {
                boxes.hash.wrapping_add(mark)
            };
            for row in first.y..=last.y {
                for index in board.index(v(first.x, row))..=board.index(v(last.x, row)) {
                    boxes.bits[index as usize / 64] |= 1 << (index % 64);
                }
            }
        }
        boxes
    }

    pub fn has(&self, index: u32) -> bool {
        self.bits.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }
}
