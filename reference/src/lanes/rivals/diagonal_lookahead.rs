//! *Diagonal lookahead*: straight at the nearer bridge, over it and then at the goal, stepping round
//! a box ahead.
//!
//! It goes diagonally and then straight to each end of the bridge that lies between the start's row
//! and the goal's. Where the cell ahead is boxed or water, it takes the free neighbour nearest its
//! aim. It enters no cell twice.

use super::{Errand, RIVER, toward};
use crate::lanes::Cell;
use crate::lanes::law::numbers::{add, len2, sub};
use crate::lanes::route::NEIGHBOURS;

pub fn walk(errand: &Errand) -> Option<Vec<Cell>> {
    let mut cell = errand.start;
    let mut cells = vec![cell];
    for aim in bridge_ends(errand).into_iter().chain([errand.goal]) {
        while cell != aim {
            // No cell is entered twice, so a pocket ends the walk and cannot trap it.
            let is_free = |next: &Cell| errand.is_open(*next) && !cells.contains(next);
            let round = NEIGHBOURS.map(|step| add(cell, step)).into_iter().filter(is_free);
            let ahead = Some(toward(cell, aim)).filter(is_free);
            cell = ahead.or_else(|| round.min_by_key(|&next| len2(sub(aim, next))))?;
            cells.push(cell);
        }
    }
    Some(cells)
}

/// The ends of the bridge that lie between the start's row and the goal's, the nearer first.
fn bridge_ends(errand: &Errand) -> Vec<Cell> {
    let (from, to) = (errand.start[1], errand.goal[1]);
    let is_between = |row: &i64| from.min(to) < *row && *row < from.max(to);
    let mut rows: Vec<i64> = RIVER.into_iter().filter(is_between).collect();
    rows.sort_by_key(|row| (row - from).abs());
    rows.into_iter().map(|row| [errand.bridge_col(), row]).collect()
}
