//! Section 2.5: a route request.

use super::boxes::Boxes;
use super::goal::goal_cell;
use super::numbers::cell_of;
use super::search::search;
use super::seat::{is_rotated, rotate_cell, rotate_request};
use crate::lanes::route::{Case, Outcome};
use crate::lanes::{Cell, Mover, rules};
use crate::observe::Observer;
use crate::report::note;

/// The outcome of a valid `route` case.
pub fn run(case: &Case, observer: &mut dyn Observer) -> Outcome {
    if is_rotated(case.rules, case.side) {
        note!(observer, ROUTE_SEAT);
        let Outcome { goal, nodes } = run(&rotate_request(case), observer);
        let back = |cell| rotate_cell(&case.board, cell);
        return Outcome { goal: goal.map(back), nodes: nodes.into_iter().map(back).collect() };
    }
    let boxes = Boxes::of(&case.board, case.rules, case.side, &case.buildings, observer);
    let goal = goal_cell(case, &boxes, observer);
    Outcome { goal, nodes: answer(case, &boxes, goal, observer).unwrap_or_default() }
}

/// The nodes that a request with this goal gets, or `None` if it fails.
pub fn answer(
    request: &Case,
    boxes: &Boxes,
    goal: Option<Cell>,
    observer: &mut dyn Observer,
) -> Option<Vec<Cell>> {
    let Some(goal) = goal else {
        note!(observer, GOAL_NONE);
        return None;
    };
    if request.mover == Mover::Flyer {
        note!(observer, FLYER, goal);
        return Some(vec![goal]);
    }
    if cell_of(request.start) == goal {
        note!(observer, IN_GOAL, goal);
        return Some(Vec::new());
    }
    let nodes = search(request, boxes, goal, observer);
    note!(observer, if nodes.is_none(), WALLED_OFF, goal);
    nodes
}
