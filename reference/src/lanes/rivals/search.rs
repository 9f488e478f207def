//! The textbook A* that two rivals share. Of equal `f`, the cell that was pushed first is popped.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::lanes::Cell;
use crate::lanes::law::numbers::{add, sub};
use crate::lanes::route::NEIGHBOURS;

/// The cells of a cheapest way from `start` to `end`, both included. A step costs its length, which
/// is `straight` or `diagonal`, times the `weight` of the cell entered, which is at least `least`.
pub fn cheapest(
    [start, end]: [Cell; 2],
    [straight, diagonal]: [i64; 2],
    least: i64,
    weight: impl Fn(Cell) -> Option<i64>,
) -> Option<Vec<Cell>> {
    let octile = |from: Cell, to: Cell| {
        let [dc, dr] = sub(to, from).map(i64::abs);
        straight * dc.max(dr) + (diagonal - straight) * dc.min(dr)
    };
    let mut best = HashMap::from([(start, (0, start))]);
    let mut open = BinaryHeap::from([Reverse((0, 0, start))]);
    let mut pushes = 0;
    while let Some(Reverse((_, _, cell))) = open.pop() {
        if cell == end {
            let parent = |cell: &Cell| (*cell != start).then(|| best[cell].1);
            let mut cells: Vec<Cell> = std::iter::successors(Some(end), parent).collect();
            cells.reverse();
            return Some(cells);
        }
        for next in NEIGHBOURS.map(|step| add(cell, step)) {
            let Some(weight) = weight(next) else { continue };
            let g = best[&cell].0 + weight * octile(cell, next);
            if best.get(&next).is_none_or(|&(before, _)| g < before) {
                best.insert(next, (g, cell));
                pushes += 1;
                open.push(Reverse((g + least * octile(next, end), pushes, next)));
            }
        }
    }
    None
}
