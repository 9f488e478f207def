//! A scratch's history never shows, and the two widths of the search agree.

use twinstep_engine::lanes::{
    Board, BoxRule, Building, Cell, FrameRule, Mover, RouteRequest, Rules, Scratch, Side, Terrain,
    Vec2, WaterRule,
};

use crate::scene::plain_board;

fn nodes(
    scratch: &mut Scratch,
    board: &Board,
    rules: Rules,
    buildings: &[Building],
    request: &RouteRequest,
) -> Vec<Cell> {
    scratch.route(board, rules, buildings, request).unwrap().nodes.to_vec()
}

/// From one cell's centre to another's.
fn between(start: Cell, goal: Cell) -> RouteRequest {
    RouteRequest::new(Side::One, start.centre(), goal.centre(), 0)
}

#[test]
fn each_input_changes_the_route_whatever_is_remembered() {
    let (board, rules) = (Board::standard(), Rules::default());
    let request = between(Cell::new(17, 22), Cell::new(18, 32));
    let hut = |side| [Building::new(side, Vec2::new(9000, 14_000), 600)];
    let jumper = RouteRequest { mover: Mover::Jumper, ..request };
    let asked = [
        (&board, rules, &[][..], request),
        (&board, Rules { water: WaterRule::Wall, ..rules }, &[], request),
        (&board, Rules { frame: FrameRule::Seat, ..rules }, &[], request),
        (&plain_board(36, 64), rules, &[], request),
        (&board, rules, &[], jumper),
        (&board, rules, &[], RouteRequest { tunnels: true, ..request }),
        (&board, rules, &hut(Side::Zero), jumper),
        (&board, Rules { boxes: BoxRule::Friendly, ..rules }, &hut(Side::Zero), jumper),
        (&board, Rules { boxes: BoxRule::Friendly, ..rules }, &hut(Side::One), jumper),
    ];
    let fresh = asked.map(|(board, rules, huts, request)| {
        nodes(&mut Scratch::new(), board, rules, huts, &request)
    });
    assert!(fresh[0] != fresh[1] && fresh[4] != fresh[6] && fresh[7] != fresh[8]);
    let mut used = Scratch::new();
    for _ in 0..2 {
        assert_eq!(
            asked.map(|(board, rules, huts, request)| nodes(
                &mut used, board, rules, huts, &request
            )),
            fresh
        );
    }
}

#[test]
fn a_full_memo_starts_afresh() {
    let (mut used, mut forgetful, rules) = (Scratch::new(), Scratch::new(), Rules::default());
    let mut compare = |board: &Board, [col, row, rows]: [u32; 3], buildings: &[Building]| {
        let [start, goal] = [row, row + rows].map(|row| Cell::new(col as u16, row as u16));
        forgetful.forget_routes();
        let expected = nodes(&mut forgetful, board, rules, buildings, &between(start, goal));
        for _ in 0..2 {
            assert_eq!(nodes(&mut used, board, rules, buildings, &between(start, goal)), expected);
        }
    };
    // The log fills with many routes, with long ones, and with boxes.
    let (square, corridor) = (plain_board(600, 600), plain_board(1, 1024));
    (0..330_000).for_each(|index| compare(&square, [index % 600, index / 600, 2], &[]));
    (0..15_000).for_each(|index| compare(&corridor, [0, index % 100, 770 + index / 100], &[]));
    let huts = vec![Building::new(Side::Zero, Vec2::new(2000, 5000), 500); 5000];
    (0..330)
        .for_each(|index| compare(&square, [index % 6 + 1, index / 6 % 8, 20 + index / 48], &huts));
}

/// The memo keeps a route through changes that its search cannot have seen, and the search ends
/// early inside a box. Neither may depend on a cell that it has not accounted for.
#[test]
fn a_remembered_route_is_right_wherever_a_building_appears() {
    let (board, rules) = (Board::standard(), Rules::default());
    let (mut used, mut forgetful) = (Scratch::new(), Scratch::new());
    let trips = [((9, 20), (12, 26)), ((14, 28), (16, 35)), ((12, 47), (17, 57)), ((0, 0), (2, 1))];
    for ((col, row), (goal_col, goal_row)) in trips {
        let request = between(Cell::new(col, row), Cell::new(goal_col, goal_row));
        let mut buildings = Building::standard_towers().to_vec();
        let plain = nodes(&mut used, &board, rules, &buildings, &request);
        let mut changed = 0;
        for corner in (0..36 * 64).map(|index| Vec2::new(index % 36 * 500, index / 36 * 500)) {
            buildings.truncate(6);
            assert_eq!(nodes(&mut used, &board, rules, &buildings, &request), plain);
            buildings.push(Building::new(Side::Zero, corner, 500));
            forgetful.forget_routes();
            let expected = nodes(&mut forgetful, &board, rules, &buildings, &request);
            assert_eq!(
                nodes(&mut used, &board, rules, &buildings, &request),
                expected,
                "{corner:?}"
            );
            changed += usize::from(expected != plain);
        }
        assert!(changed > 0, "some building is in the way");
    }
}

#[test]
fn the_dearest_narrow_route_is_the_wide_one() {
    let request = between(Cell::new(0, 0), Cell::new(61, 91));
    let across = |cols: usize, rows: usize| {
        let board = Board::from_cells(cols, &vec![Terrain::Water; cols * rows]).unwrap();
        nodes(&mut Scratch::new(), &board, Rules::default(), &[], &request).len()
    };
    assert_eq!([across(62, 92), across(63, 92), across(62, 93)], [91; 3]);
}

#[test]
fn a_route_may_cost_more_than_sixteen_bits_hold() {
    let board = Board::from_cells(1, &[Terrain::Water; 1024]).unwrap();
    let route = nodes(
        &mut Scratch::new(),
        &board,
        Rules::default(),
        &[],
        &between(Cell::new(0, 0), Cell::new(0, 1023)),
    );
    assert!(route.iter().rev().map(|node| node.row).eq(1..1024));
}

#[test]
fn a_wall_of_water_leaves_a_goal_but_no_nodes() {
    let (board, mut scratch) = (Board::from_rows(&["..~.."]).unwrap(), Scratch::new());
    let rules = Rules { water: WaterRule::Wall, ..Rules::default() };
    for goal in [Cell::new(2, 0), Cell::new(4, 0)] {
        let route = scratch.route(&board, rules, &[], &between(Cell::new(0, 0), goal)).unwrap();
        assert_eq!((route.goal, route.nodes), (Some(goal), &[][..]));
    }
}
