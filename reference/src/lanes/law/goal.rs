//! Section 2.3: the goal cell.

use super::boxes::Boxes;
use super::numbers::{cell_of, centre, len2, sub};
use crate::lanes::boundaries::*;
use crate::lanes::route::Case;
use crate::lanes::{Cell, Mover, rules};
use crate::observe::Observer;
use crate::report::{le, lt, note};

pub fn goal_cell(request: &Case, boxes: &Boxes, observer: &mut dyn Observer) -> Option<Cell> {
    if request.mover == Mover::Tunneller {
        note!(observer, GOAL_TUNNEL, goal = cell_of(request.target));
        return Some(cell_of(request.target));
    }
    let is_poor = |&cell: &Cell| {
        let boxed = request.rules.goal_avoids_boxes && !request.target_flies && boxes.hold(cell);
        request.mover != Mover::Flyer && (request.board.is_water(cell) || boxed)
    };
    let candidates = candidates(request, observer);
    let good: Vec<Cell> = candidates.iter().copied().filter(|cell| !is_poor(cell)).collect();
    let counted = if good.is_empty() { &candidates } else { &good };

    let distance = |cell: Cell| len2(sub(centre(cell), request.start));
    let mut goal = *counted.first()?;
    for &cell in &counted[1..] {
        if lt(observer, &NEARER, distance(cell), distance(goal)) {
            goal = cell;
        }
    }
    note!(observer, GOAL, goal, len2 = distance(goal), candidates = candidates.len());
    note!(observer, if good.is_empty(), GOAL_ALL_POOR);
    note!(observer, if !good.is_empty() && boxes.hold(goal), GOAL_BOXED);
    note!(observer, if counted.iter().any(|&c| c != goal && distance(c) == distance(goal)), GOAL_TIE);
    note!(match candidates.iter().copied().min_by_key(|&cell| distance(cell)) {
        Some(nearest) if nearest != goal => {
            note!(observer, if request.board.is_water(nearest), GOAL_PAST_WATER, nearest);
            note!(observer, if !request.board.is_water(nearest), GOAL_PAST_BOX, nearest);
        }
        _ => {}
    });
    Some(goal)
}

/// The candidates, in the order of the scan.
fn candidates(request: &Case, observer: &mut dyn Observer) -> Vec<Cell> {
    let Case { board, start, target, reach, .. } = request;
    let n = reach / 500 + 1;
    let [target_col, target_row] = cell_of(*target);
    let mut cols: Vec<i64> = (target_col - n..=target_col + n).collect();
    if lt(observer, &HALF, start[0], board.width() / 2) {
        note!(observer, SCAN_ASCENDING, n);
    } else {
        note!(observer, SCAN_DESCENDING, n);
        cols.reverse();
    }
    let mut candidates = Vec::new();
    for row in target_row - n..=target_row + n {
        for cell in cols.iter().map(|&col| [col, row]).filter(|&cell| board.has_cell(cell)) {
            if le(observer, &REACH, len2(sub(centre(cell), *target)), reach * reach) {
                candidates.push(cell);
            }
        }
    }
    candidates
}
