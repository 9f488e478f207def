//! The goal cell (2.3).

use super::board::cell_of;
use super::case::Mover;
use super::planner::View;
use crate::fault::Fault;
use crate::math::{V, v};

#[derive(Clone, Copy, PartialEq)]
pub struct Query {
    pub mover: Mover,
    pub from: V,
    pub target: V,
    pub target_flies: bool,
    pub reach: i64,
}

pub fn goal_cell(view: View, query: Query) -> Option<u32> {
    let Query { mover, from, target, target_flies, reach } = query;
    let board = view.board;
    if mover == Mover::Tunneller {
        return Some(board.index_at(target));
    }
    let mut n = reach / 500 + 1;
    if Fault::GoalWindowOf16.on() && n == 16 && (from - target).len() > reach {
        n = 15;
    }
    let middle = cell_of(target);
    let (left, right) = ((middle.x - n).max(0), (middle.x + n).min(board.shape.x - 1));
    let ascending = from.x < board.size().x / 2;
    let shuns_boxes = view.rules.goal_avoids_boxes && !target_flies;
    let (mut best, mut goal) = ((true, i64::MAX), None);
    for row in (middle.y - n).max(0)..=(middle.y + n).min(board.shape.y - 1) {
        let y = 500 * row + 250;
        // Skip a row that is out of reach, or too far to beat the best.
        if (y - target.y).abs() > reach || (false, (y - from.y).pow(2)) >= best {
            continue;
        }
        for i in 0..=right - left {
            let col = if ascending { left + i } else { right - i };
            let centre = v(500 * col + 250, y);
            if (centre - target).len2() > reach * reach {
                continue;
            }
            let index = board.index(v(col, row));
            let poor = mover != Mover::Flyer
                && (board.is_water(index) || shuns_boxes && view.boxes.has(index));
            let rank = (poor, (centre - from).len2());
            if rank < best {
                (best, goal) = (rank, Some(index));
            }
        }
    }
    goal
}
