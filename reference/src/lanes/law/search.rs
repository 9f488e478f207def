//! Sections 2.2 and 2.4: what a cell costs, and the search.

use super::boxes::Boxes;
use super::heap::Heap;
use super::numbers::{add, cell_of, sub};
use crate::lanes::boundaries::*;
use crate::lanes::route::Case;
use crate::lanes::{Cell, Mover, Terrain, WaterRule, rules};
use crate::observe::Observer;
use crate::report::{lt, note};

/// A cell's neighbours, in the order in which they are visited.
pub const NEIGHBOURS: [Cell; 8] =
    [[0, -1], [0, 1], [-1, 0], [1, 0], [-1, -1], [-1, 1], [1, 1], [1, -1]];

/// What `cell` costs the request's mover, or `None` if it cannot enter it.
pub fn cell_cost(request: &Case, boxes: &Boxes, cell: Cell) -> Option<i64> {
    Some(match (request.mover, request.board.terrain(cell)?) {
        (Mover::Walker, Terrain::Water) if request.rules.water == WaterRule::Wall => return None,
        (Mover::Jumper | Mover::Hoverer, Terrain::Water) => 7,
        (_, Terrain::Water) => 50,
        (Mover::Tunneller, _) => 8,
        _ if boxes.hold(cell) => 50,
        (_, Terrain::Road) => 5,
        (_, Terrain::Plain) => 8,
    })
}

/// What the step from a cell to its neighbour `to` costs, or `None` if it cannot be taken.
pub fn step_cost(request: &Case, boxes: &Boxes, from: Cell, to: Cell) -> Option<i64> {
    let is_diagonal = from[0] != to[0] && from[1] != to[1];
    Some(cell_cost(request, boxes, to)? * if is_diagonal { 14 } else { 10 })
}

fn h(cell: Cell, goal: Cell) -> i64 {
    let [dc, dr] = sub(cell, goal).map(i64::abs);
    50 * dc.max(dr) + 20 * dc.min(dr)
}

#[derive(Clone, Copy)]
struct Seen {
    parent: Cell,
    g: i64,
    closed: bool,
}

/// The node list from the mover's cell to `goal`, or `None` if the goal is never popped.
pub fn search(
    request: &Case,
    boxes: &Boxes,
    goal: Cell,
    observer: &mut dyn Observer,
) -> Option<Vec<Cell>> {
    let board = &request.board;
    let number = |[col, row]: Cell| (row * board.cols() + col) as usize;
    let mut seen: Vec<Option<Seen>> = board.cells().map(|_| None).collect();
    let mut open = Heap::default();

    let start = cell_of(request.start);
    let mut cell = start;
    let mut here = Seen { parent: start, g: 0, closed: true };
    while cell != goal {
        seen[number(cell)] = Some(Seen { closed: true, ..here });
        for next in NEIGHBOURS.map(|step| add(cell, step)) {
            let Some(cost) = step_cost(request, boxes, cell, next) else {
                note!(observer, if board.has_cell(next), WALL, cell = next);
                continue;
            };
            let reached = Seen { parent: cell, g: here.g + cost, closed: false };
            let f = reached.g + h(next, goal);
            match seen[number(next)] {
                None => open.push(next, f, observer),
                Some(Seen { closed: true, .. }) => continue,
                Some(before) => {
                    let f_before = before.g + h(next, goal);
                    if !lt(observer, &CHEAPER, f, f_before) {
                        continue;
                    }
                    note!(observer, REPARENT, cell = next, parent = cell, f, f_before);
                    open.lower(next, f, observer);
                }
            }
            seen[number(next)] = Some(reached);
        }
        cell = open.pop(observer)?;
        here = seen[number(cell)]?;
    }

    let mut nodes = Vec::new();
    while cell != start {
        nodes.push(cell);
        cell = seen[number(cell)]?.parent;
    }
    note!(observer, PATH, start, goal, nodes = nodes.len(), cost = here.g);
    note!(observer, if here.g > 65_535, PATH_DEAR);
    note!({
        let ground: Vec<_> =
            nodes.iter().map(|&at| (cell_cost(request, boxes, at), board.is_water(at))).collect();
        note!(observer, if ground.contains(&(Some(50), true)), PATH_WADES);
        note!(observer, if ground.contains(&(Some(7), true)), PATH_FLOATS);
        note!(observer, if ground.contains(&(Some(50), false)), PATH_BOXED);
        note!(observer, if ground.contains(&(Some(5), false)), PATH_ROAD);
    });
    Some(nodes)
}
