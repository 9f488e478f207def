//! Each rival planner does what its module says, so that its score means something.

use twinstep_reference::lanes::rivals::RIVALS;
use twinstep_reference::lanes::route::Case;
use twinstep_reference::lanes::{Board, Building, Cell, centre};

/// The cells that the rival walks through, in that order.
fn walked(name: &str, request: &Case) -> Vec<Cell> {
    let rival = RIVALS.into_iter().find(|rival| rival.name == name).unwrap();
    rival.nodes(request).into_iter().rev().collect()
}

fn between(from: Cell, to: Cell) -> Case {
    Case::new(centre(from), centre(to), 0)
}

/// Up column 6, through a box of columns 6 and 7 in rows 21 and 22.
fn obstructed() -> Case {
    Case { buildings: vec![Building::new(1, [3500, 11_000], 500)], ..between([6, 20], [6, 23]) }
}

#[test]
fn trace_fitted_likes_roads_and_grid_a_star_does_not() {
    // By the road is 5√2 + 5 + 8√2, which is just under 3 × 8.
    let board = Board::from_rows(&["....", "===="]).unwrap();
    let request = Case { board, ..between([0, 0], [3, 0]) };
    assert_eq!(walked("trace-fitted", &request), [[1, 1], [2, 1], [3, 0]]);
    assert_eq!(walked("grid A*", &request), [[1, 0], [2, 0], [3, 0]]);
}

#[test]
fn trace_fitted_ends_at_the_first_cell_in_reach_even_in_a_box() {
    let request = Case { reach: 500, target: centre([6, 22]), ..obstructed() };
    assert_eq!(walked("trace-fitted", &request), [[6, 21]]);
}

#[test]
fn the_searches_cannot_wade() {
    let request = Case { board: Board::from_rows(&[".~."]).unwrap(), ..between([0, 0], [2, 0]) };
    assert!(walked("trace-fitted", &request).is_empty() && walked("grid A*", &request).is_empty());
}

#[test]
fn only_lane_snap_walks_through_a_box() {
    assert_eq!(walked("lane snap", &obstructed()), [[6, 21], [6, 22], [6, 23]]);
    for name in ["trace-fitted", "grid A*", "diagonal lookahead"] {
        assert_eq!(walked(name, &obstructed()), [[5, 21], [5, 22], [6, 23]], "{name}");
    }
}

#[test]
fn lane_snap_goes_square_to_the_bridge_and_diagonal_lookahead_aslant() {
    let request = between([26, 28], [26, 35]);
    let bridge = [[28, 30], [28, 31], [28, 32], [28, 33]];
    let square =
        [&[[27, 28], [28, 28], [28, 29]], &bridge[..], &[[28, 34], [28, 35], [27, 35], [26, 35]]];
    assert_eq!(walked("lane snap", &request), square.concat());
    let aslant = [&[[27, 29]], &bridge[..], &[[27, 34], [26, 35]]];
    assert_eq!(walked("diagonal lookahead", &request), aslant.concat());
}
