//! The cheapest route (section 3).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::rules;
use super::{Case, Cell, surface};
use crate::observe::Observer;
use crate::report::note;

/// The cost and the cells of the path, or `None` with no route.
pub(super) fn cheapest(case: &Case, observer: &mut dyn Observer) -> Option<(i64, Vec<Cell>)> {
    let map = Map::new(case);
    let least = map.least_costs(case.start);
    let Some(cost) = least[map.index(case.goal)] else {
        note!(match surface::cost(case, case.goal, observer) {
            None => note!(observer, GOAL_IMPASSABLE, goal = case.goal),
            Some(_) => note!(observer, CUT_OFF, goal = case.goal),
        });
        return None;
    };
    note!(match map.cost(case.start) {
        _ if case.goal == case.start => note!(observer, AT_GOAL, cell = case.start),
        None => note!(observer, START_IMPASSABLE, start = case.start),
        Some(_) => {}
    });

    let mut path = vec![case.goal];
    let mut cell = case.goal;
    while cell != case.start {
        cell = map.parent(cell, &least, observer);
        path.push(cell);
    }
    path.reverse();
    Some((cost, path))
}

/// What `path` would cost in a valid case, or `None` if one of its steps is not allowed.
pub fn price(case: &Case, path: &[[i64; 2]]) -> Option<i64> {
    let map = Map::new(case);
    let step = |pair: &[Cell]| {
        let adjacent = map.holds(pair[0]) && map.neighbours(pair[0]).any(|cell| cell == pair[1]);
        if adjacent { map.step(pair[0], pair[1], &mut ()) } else { None }
    };
    path.windows(2).map(step).sum()
}

/// The case's surface.
struct Map {
    cols: i64,
    rows: i64,
    costs: Vec<Option<i64>>,
}

impl Map {
    fn new(case: &Case) -> Self {
        let [cols, rows] = case.size();
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| [col, row]));
        Self { cols, rows, costs: cells.map(|cell| surface::cost(case, cell, &mut ())).collect() }
    }

    fn holds(&self, [col, row]: Cell) -> bool {
        (0..self.cols).contains(&col) && (0..self.rows).contains(&row)
    }

    fn index(&self, [col, row]: Cell) -> usize {
        (row * self.cols + col) as usize
    }

    fn cost(&self, cell: Cell) -> Option<i64> {
        self.costs[self.index(cell)]
    }

    /// The neighbours on the map, lowest index first.
    fn neighbours(&self, [col, row]: Cell) -> impl Iterator<Item = Cell> {
        [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]]
            .into_iter()
            .map(move |[dcol, drow]| [col + dcol, row + drow])
            .filter(|&cell| self.holds(cell))
    }

    /// Section 3.1: the cost of the step to a neighbour, if there is one.
    fn step(&self, from: Cell, to: Cell, observer: &mut dyn Observer) -> Option<i64> {
        let cost = self.cost(to)?;
        if !is_diagonal(from, to) {
            return Some(cost * 100_000);
        }
        if self.cost([to[0], from[1]]).is_none() || self.cost([from[0], to[1]]).is_none() {
            note!(observer, CORNER, from, to);
            return None;
        }
        Some(cost * 141_421)
    }

    /// Section 3.2: `least` of every cell, by Dijkstra's algorithm.
    fn least_costs(&self, start: Cell) -> Vec<Option<i64>> {
        let mut least = vec![None; self.costs.len()];
        let mut offers = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((total, cell))) = offers.pop() {
            if least[self.index(cell)].is_some() {
                continue;
            }
            least[self.index(cell)] = Some(total);
            for next in self.neighbours(cell).filter(|&next| least[self.index(next)].is_none()) {
                if let Some(step) = self.step(cell, next, &mut ()) {
                    offers.push(Reverse((total + step, next)));
                }
            }
        }
        least
    }

    /// Section 3.2: the parent of a cell that is reached and is not the start.
    fn parent(&self, cell: Cell, least: &[Option<i64>], observer: &mut dyn Observer) -> Cell {
        let total = least[self.index(cell)].expect("the cell is reached");
        let mut candidates = Vec::new();
        for from in self.neighbours(cell) {
            if let Some(so_far) = least[self.index(from)]
                && let Some(step) = self.step(from, cell, observer)
                && so_far + step == total
            {
                candidates.push(from);
            }
        }
        let parent = candidates[0];
        note!(observer, if let Some(&rival) = candidates.get(1), TIE, cell, parent, rival);
        note!(observer, if is_diagonal(parent, cell), DIAGONAL, parent, cell, least = total);
        note!(observer, if !is_diagonal(parent, cell), STRAIGHT, parent, cell, least = total);
        parent
    }
}

fn is_diagonal(from: Cell, to: Cell) -> bool {
    from[0] != to[0] && from[1] != to[1]
}
