//! The kind `route`.

use serde::Deserialize;

use super::board::Arena;
use super::boxes::Boxes;
use super::case::{BoardText, Building, Mover, Rules};
use super::goal::{Query, goal_cell};
use super::planner::{Planner, View};
use crate::json::Out;
use crate::math::V;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Case {
    board: BoardText,
    rules: Rules,
    side: usize,
    start: V,
    target: V,
    reach: i64,
    mover: Mover,
    target_flies: bool,
    buildings: Vec<Building>,
}

pub fn route(planner: &mut Planner, case: Case, out: &mut Out) {
    let Case { mover, target_flies, reach, rules, side, .. } = case;
    let arena = Arena::new(&case.board, rules);
    let flip = arena.flips(side);
    let view =
        View { board: arena.board(flip), boxes: &Boxes::new(&arena, side, &case.buildings), rules };
    let (from, target) = (arena.point(case.start, flip), arena.point(case.target, flip));
    let goal = goal_cell(view, Query { mover, from, target, target_flies, reach });
    let nodes = planner.request(view, mover, from, goal).unwrap_or_default();
    out.raw("{\"goal\":");
    match goal {
        Some(goal) => out.point(arena.world_cell(goal, flip)),
        None => out.raw("null"),
    };
    out.raw(",\"nodes\":").points(nodes.iter().map(|&node| arena.world_cell(node, flip))).raw("}");
}
