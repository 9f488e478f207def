//! *Trace-fitted*: road 5, plain 8 and diagonals × √2, toward the target's own cell. Water and boxes
//! are impassable but for the first and the last cell, and it ends at the first cell in reach.

use super::Errand;
use super::search::cheapest;
use crate::lanes::law::numbers::{len2, sub};
use crate::lanes::{Cell, Terrain, cell_of, centre};

/// 1 and √2, in millionths.
const LENGTHS: [i64; 2] = [1_000_000, 1_414_214];

pub fn walk(errand: &Errand) -> Option<Vec<Cell>> {
    let request = errand.request;
    let in_reach = |cell| len2(sub(centre(cell), request.target)) <= request.reach.pow(2);
    // The target is mostly inside its own box. What is in reach is never walked, except the last cell.
    let weight = |cell| match request.board.terrain(cell)? {
        _ if !errand.is_open(cell) && !in_reach(cell) => None,
        Terrain::Road => Some(5),
        Terrain::Plain | Terrain::Water => Some(8),
    };
    let mut cells = cheapest([errand.start, cell_of(request.target)], LENGTHS, 5, weight)?;
    cells.truncate(cells.iter().position(|&cell| in_reach(cell))? + 1);
    Some(cells)
}
