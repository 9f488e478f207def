//! What holds for every route, by costs and a search that neither implementation has a part in.

use itertools::Itertools;
use pathfinding::prelude::dijkstra;
use twinstep::laws::lanes::Route;
use twinstep::laws::lanes::adapter::{self, Scratch};
use twinstep_reference::lanes::route::{self, Case};
use twinstep_reference::lanes::{BoxRule, Cell, FrameRule, Mover, Terrain, WaterRule, cell_of};

/// Section 2.1, asked of one cell: whether it overlaps the square about the snapped centre.
fn is_boxed(case: &Case, cell: Cell) -> bool {
    let size = [case.board.width(), case.board.height()];
    let mut counted =
        case.buildings.iter().filter(|it| case.rules.boxes == BoxRule::All || it.side == case.side);
    counted.any(|building| {
        (0..2).all(|axis| {
            let snapped = (building.pos[axis].max(1) + 499) / 500 * 500;
            let (low, high) = (snapped - building.radius, snapped + building.radius);
            low >= 0 && high < size[axis] && low < 500 * (cell[axis] + 1) && 500 * cell[axis] < high
        })
    })
}

/// Section 2.2, or `None` if there is no such step.
fn step_cost(case: &Case, from: Cell, to: Cell) -> Option<i64> {
    let length = match [0, 1].map(|axis| (to[axis] - from[axis]).abs()) {
        [0, 1] | [1, 0] => 10,
        [1, 1] => 14,
        _ => return None,
    };
    let price = match (case.board.terrain(to)?, case.mover) {
        (Terrain::Water, Mover::Walker) => (case.rules.water == WaterRule::Priced).then_some(50)?,
        (Terrain::Water, Mover::Tunneller) => 50,
        (Terrain::Water, _) => 7,
        (_, Mover::Tunneller) => 8,
        _ if is_boxed(case, to) => 50,
        (Terrain::Road, _) => 5,
        (Terrain::Plain, _) => 8,
    };
    Some(length * price)
}

fn least_cost(case: &Case, goal: Cell) -> Option<i64> {
    let steps = |&from: &Cell| {
        let around =
            (-1..=1).cartesian_product(-1..=1).map(move |(c, r)| [from[0] + c, from[1] + r]);
        around.filter_map(move |to| Some((to, step_cost(case, from, to)?)))
    };
    dijkstra(&cell_of(case.start), steps, |&cell| cell == goal).map(|(_, cost)| cost)
}

#[test]
fn a_node_list_is_a_cheapest_chain_of_neighbours_from_the_start_to_the_goal() {
    let (mut scratch, mut long, mut walled_off) = (Scratch::default(), 0, 0);
    for index in 0..2_000 {
        // A route in the seat frame is the rotation of one in this frame, which `lanes_twins` checks.
        let mut case = twinstep_harness::seeded::<Route>(11, index);
        case.rules.frame = FrameRule::Absolute;
        let outcomes = [route::run(&case, &mut ()), adapter::route(&mut scratch, &case)];
        for route::Outcome { goal, nodes } in outcomes.into_iter().dedup() {
            let Some(goal) = goal.filter(|_| case.mover != Mover::Flyer) else {
                assert_eq!(nodes, Vec::from_iter(goal), "{case:?}");
                continue;
            };
            let Some(least) = least_cost(&case, goal) else {
                assert!(nodes.is_empty(), "{case:?}");
                walled_off += 1;
                continue;
            };
            let cells = [&nodes[..], &[cell_of(case.start)]].concat();
            let steps = cells.iter().tuple_windows().map(|(&to, &from)| step_cost(&case, from, to));
            assert_eq!((cells[0], steps.sum()), (goal, Some(least)), "{case:?}");
            long += u32::from(nodes.len() >= 10);
        }
    }
    assert!(long > 300 && walled_off > 5, "{long} long routes, {walled_off} walled off");
}
