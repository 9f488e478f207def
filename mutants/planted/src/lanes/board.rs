//! Terrain, and the two frames from which it is seen.

use super::case::{BoardText, FrameRule, Rules, Standard};
use crate::math::{V, hash, v};

pub const ROAD: u8 = b'=';
pub const WATER: u8 = b'~';

const STANDARD: &str = include_str!("standard-board.txt");

pub struct Board {
    /// Columns and rows.
    pub shape: V,
    pub cells: Vec<u8>,
    pub hash: u64,
}

impl Board {
    fn new(shape: V, cells: Vec<u8>) -> Board {
        Board { shape, hash: hash((shape, &cells)), cells }
    }

    pub fn size(&self) -> V {
        self.shape.ratio(500, 1)
    }

    pub fn index(&self, cell: V) -> u32 {
        (cell.y * self.shape.x + cell.x) as u32
    }

    pub fn cell(&self, index: u32) -> V {
        let cols = self.shape.x as u32;
        v((index % cols).into(), (index / cols).into())
    }

    pub fn index_at(&self, point: V) -> u32 {
        self.index(cell_of(point))
    }

    pub fn centre(&self, index: u32) -> V {
        self.cell(index).ratio(500, 1) + v(250, 250)
    }

    pub fn is_water(&self, index: u32) -> bool {
        self.cells[index as usize] == WATER
    }
}

pub fn cell_of(point: V) -> V {
    point.ratio(1, 500)
}

pub struct Arena {
    pub rules: Rules,
    upright: Board,
    rotated: Option<Board>,
}

impl Arena {
    pub fn new(text: &BoardText, rules: Rules) -> Arena {
        let rows: Vec<&str> = match text {
            BoardText::Rows(rows) => rows.iter().map(String::as_str).collect(),
            BoardText::Named(Standard::Standard) | BoardText::Omitted => STANDARD.lines().collect(),
        };
        let shape = v(rows[0].len() as i64, rows.len() as i64);
        let upright = Board::new(shape, rows.concat().into_bytes());
        let rotated = (rules.frame == FrameRule::Seat)
            .then(|| Board::new(shape, upright.cells.iter().rev().copied().collect()));
        Arena { rules, upright, rotated }
    }

    /// Whether this side works in the rotated frame.
    pub fn flips(&self, side: usize) -> bool {
        side == 1 && self.rotated.is_some()
    }

    pub fn board(&self, flip: bool) -> &Board {
        self.rotated.as_ref().filter(|_| flip).unwrap_or(&self.upright)
    }

    /// Takes a point into the other frame if `flip`.
    pub fn point(&self, p: V, flip: bool) -> V {
        if flip { self.upright.size() - p } else { p }
    }

    /// The column and row, in the world, of a cell of the given frame.
    pub fn world_cell(&self, index: u32, flip: bool) -> V {
        let cell = self.upright.cell(index);
        if flip { self.upright.shape - v(1, 1) - cell } else { cell }
    }
}

/// Takes a vector into the other frame if `flip`.
pub fn turn(vector: V, flip: bool) -> V {
    if flip { -vector } else { vector }
}
