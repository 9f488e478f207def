//! Section 2.

use serde_json::{Value, json};
use twinstep_reference::lanes::{Building, Cell, centre};

use super::{box_of, route, with};

/// The nodes from the centre of one cell to that of another, with no reach.
fn nodes(board: &[&str], from: Cell, to: Cell, more: Value) -> Vec<Cell> {
    let case = json!({"board": board, "start": centre(from), "target": centre(to), "reach": 0});
    route(with(case, more)).nodes
}

#[test]
fn a_centre_snaps_up_to_a_cell_edge_and_zero_to_the_first() {
    for (x, first_col) in [(0, 0), (500, 0), (501, 1), (1000, 1)] {
        assert_eq!(box_of([x, 5000], 1), Some([[first_col, 9], [first_col + 1, 10]]), "{x}");
    }
}

#[test]
fn a_box_may_touch_the_low_edges_but_not_the_high_ones() {
    assert_eq!(box_of([500, 500], 500), Some([[0, 0], [1, 1]]));
    assert_eq!([box_of([500, 5000], 501), box_of([5000, 500], 501)], [None, None]);
    assert_eq!(box_of([17_500, 13_500], 499), Some([[34, 26], [35, 27]]));
    assert_eq!([box_of([17_500, 5000], 500), box_of([5000, 13_500], 500)], [None, None]);
}

#[test]
fn a_tie_for_the_goal_goes_to_the_lower_row_and_then_to_the_nearer_side_of_the_board() {
    let case = json!({"board": vec!["....."; 5], "start": [750, 750], "target": [1250, 1250], "reach": 500});
    assert_eq!(route(case).goal, Some([2, 1]));
    // x = 1000 is between columns 1 and 2: half of four columns, and under half of five.
    for (row, col) in [("....", 2), (".....", 1)] {
        let case =
            json!({"board": [row, row], "start": [1000, 0], "target": [1000, 750], "reach": 250});
        assert_eq!(route(case).goal, Some([col, 1]));
    }
}

#[test]
fn a_centre_at_exactly_the_reach_is_the_last_that_counts() {
    // The nearest centre is 30 and 40 away.
    let goal = |reach| route(json!({"start": [0, 0], "target": [1280, 1290], "reach": reach})).goal;
    assert_eq!([goal(50), goal(49)], [Some([2, 2]), None]);
}

#[test]
fn water_is_the_goal_only_for_a_flyer_or_for_want_of_land() {
    let afloat = |more| {
        let case =
            json!({"board": [".~"], "start": [750, 250], "target": [750, 250], "reach": 500});
        let outcome = route(with(case, more));
        (outcome.goal.unwrap(), outcome.nodes)
    };
    assert_eq!(afloat(json!({})), ([0, 0], vec![[0, 0]]));
    assert_eq!(afloat(json!({"mover": "hoverer"})), ([0, 0], vec![[0, 0]]));
    assert_eq!(afloat(json!({"mover": "flyer"})), ([1, 0], vec![[1, 0]]));
    assert_eq!(afloat(json!({"reach": 499})), ([1, 0], vec![]));
}

#[test]
fn a_box_spoils_a_goal_unless_something_excuses_it() {
    // The mover stands on the target, in the box of cells (1, 1) to (2, 2).
    let goal = |more| {
        let case = json!({"start": [750, 750], "target": [750, 750], "reach": 500,
                          "buildings": [Building::new(1, [1000, 1000], 500)]});
        route(with(case, more)).goal.unwrap()
    };
    assert_eq!(goal(json!({})), [1, 0]);
    assert_eq!(goal(json!({"side": 1, "rules": {"boxes": "friendly"}})), [1, 0]);
    for excuse in [
        json!({"target_flies": true}),
        json!({"mover": "flyer"}),
        json!({"mover": "tunneller"}),
        json!({"rules": {"boxes": "friendly"}}),
        json!({"rules": {"goal_avoids_boxes": false}}),
    ] {
        assert_eq!(goal(excuse.clone()), [1, 1], "{excuse}");
    }
}

#[test]
fn each_mover_pays_its_own_prices() {
    // Round the pond is 112 + 112. Through it is 500 + 80, or 70 + 80 afloat.
    for (mover, row) in [("walker", 1), ("tunneller", 1), ("jumper", 0), ("hoverer", 0)] {
        let found = nodes(&[".~.", "..."], [0, 0], [2, 0], json!({ "mover": mover }));
        assert_eq!(found, [[2, 0], [1, row]], "{mover}");
    }
    // Straight on is 240. By the road is 70 + 50 + 112, but nothing is saved under ground.
    for (mover, row) in [("walker", 1), ("tunneller", 0)] {
        let found = nodes(&["....", "===="], [0, 0], [3, 0], json!({ "mover": mover }));
        assert_eq!(found, [[3, 0], [2, row], [1, row]], "{mover}");
    }
}

#[test]
fn of_two_equal_ways_the_neighbour_visited_first_wins() {
    let board = ["...", ".~.", "..."];
    for (from, to, by) in [
        ([1, 0], [1, 2], [0, 1]), // (−1, +1) before (+1, +1)
        ([0, 1], [2, 1], [1, 2]), // (+1, +1) before (+1, −1)
        ([1, 2], [1, 0], [0, 1]), // (−1, −1) before (+1, −1)
        ([2, 1], [0, 1], [1, 0]), // (−1, −1) before (−1, +1)
    ] {
        assert_eq!(nodes(&board, from, to, json!({})), [to, by]);
    }
}

#[test]
fn a_wall_of_water_stops_only_a_walker_and_not_at_a_corner() {
    let walled = |mover| json!({"mover": mover, "rules": {"water": "wall"}});
    assert_eq!(nodes(&[".~."], [0, 0], [2, 0], json!({})), [[2, 0], [1, 0]]);
    assert_eq!(nodes(&[".~."], [0, 0], [2, 0], walled("walker")).len(), 0);
    assert_eq!(nodes(&[".~."], [0, 0], [2, 0], walled("tunneller")), [[2, 0], [1, 0]]);
    assert_eq!(nodes(&[".~", "~."], [0, 0], [1, 1], walled("walker")), [[1, 1]]);
}
