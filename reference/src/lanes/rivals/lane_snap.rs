//! *Lane snap*: sideways to the nearer bridge's column, along it to the goal's row, and sideways to
//! the goal. It is blind to buildings.

use super::{Errand, toward};
use crate::lanes::Cell;

pub fn walk(errand: &Errand) -> Option<Vec<Cell>> {
    let (mut cell, goal, lane) = (errand.start, errand.goal, errand.bridge_col());
    let mut cells = vec![cell];
    for corner in [[lane, cell[1]], [lane, goal[1]], goal] {
        while cell != corner && cell != goal {
            cell = toward(cell, corner);
            cells.push(cell);
        }
    }
    Some(cells)
}
