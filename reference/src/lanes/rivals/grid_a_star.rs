//! *Grid A\**: flat steps of 10 and 14, with water and boxes impassable.

use super::Errand;
use super::search::cheapest;
use crate::lanes::Cell;

pub fn walk(errand: &Errand) -> Option<Vec<Cell>> {
    cheapest([errand.start, errand.goal], [10, 14], 1, |cell| errand.is_open(cell).then_some(1))
}
