//! Four earlier planners, which `docs/evidence/recordings.md` scores. They are no part of the law: they
//! show that the recordings can tell a wrong planner from the right one.
//!
//! Each is given the law's boxes, and all but trace-fitted its goal cell. The two that search visit
//! neighbours in the law's order.

mod diagonal_lookahead;
mod grid_a_star;
mod lane_snap;
mod search;
mod trace_fitted;

use super::route::{self, Case};
use super::{Boxes, Cell, cell_of};

/// A planner for a walker on the standard board.
#[derive(Clone, Copy, Debug)]
pub struct Rival {
    /// Its name in tables.
    pub name: &'static str,
    /// The cells that it walks through, from the start's to the last; none if it finds no way.
    walk: fn(&Errand) -> Option<Vec<Cell>>,
}

/// Every rival.
pub const RIVALS: [Rival; 4] = [
    Rival { name: "trace-fitted", walk: trace_fitted::walk },
    Rival { name: "grid A*", walk: grid_a_star::walk },
    Rival { name: "lane snap", walk: lane_snap::walk },
    Rival { name: "diagonal lookahead", walk: diagonal_lookahead::walk },
];

impl Rival {
    /// Its node list for a valid request: goal first and without the start, as the law's is.
    pub fn nodes(&self, request: &Case) -> Vec<Cell> {
        let cells = Errand::of(request).and_then(|errand| (self.walk)(&errand));
        cells.into_iter().flat_map(|cells| cells.into_iter().skip(1).rev()).collect()
    }
}

/// What a rival is given. It gets the law's boxes and goal cell, so that only its planning is tried.
struct Errand<'a> {
    request: &'a Case,
    boxes: Boxes,
    start: Cell,
    goal: Cell,
}

/// The rows of the standard board's river.
const RIVER: [i64; 2] = [30, 33];
/// The columns of each of its bridges that are road all the way across.
const BRIDGE_COLS: [i64; 4] = [6, 7, 28, 29];

impl<'a> Errand<'a> {
    fn of(request: &'a Case) -> Option<Self> {
        let Case { board, rules, side, buildings, .. } = request;
        let boxes = Boxes::of(board, *rules, *side, buildings, &mut ());
        let goal = route::run(request, &mut ()).goal?;
        Some(Self { request, boxes, start: cell_of(request.start), goal })
    }

    /// Whether the cell is on the board, dry and not boxed.
    fn is_open(&self, cell: Cell) -> bool {
        let board = &self.request.board;
        board.has_cell(cell) && !board.is_water(cell) && !self.boxes.hold(cell)
    }

    /// The bridge's column that is nearest to the start.
    fn bridge_col(&self) -> i64 {
        let distance = |col: &i64| (col - self.start[0]).abs();
        BRIDGE_COLS.into_iter().min_by_key(distance).expect("there are bridges")
    }
}

/// The neighbour of `from` that is nearer to `to` on every axis where they differ.
fn toward(from: Cell, to: Cell) -> Cell {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]).signum())
}
