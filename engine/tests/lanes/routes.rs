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
    let (board, rules) = (plain_board(60, 90), Rules::default());
    let (mut used, mut forgetful) = (Scratch::new(), Scratch::new());
    let mut compare = |index: u16, rows: u16, buildings: &[Building]| {
        let start = Cell::new(index % 60, index / 60 % 8);
        let request = between(start, Cell::new(index / 480, start.row + rows));
        forgetful.forget_routes();
        let expected = nodes(&mut forgetful, &board, rules, buildings, &request);
        for _ in 0..2 {
            assert_eq!(nodes(&mut used, &board, rules, buildings, &request), expected);
        }
    };
    // Too many routes, too many nodes, too many layouts, and too many boxes.
    (0..8000).for_each(|index| compare(index, 2, &[]));
    (0..4000).for_each(|index| compare(index, 80, &[]));
    let hut = |index: i32| {
        Building::new(Side::Zero, Vec2::new(1500 + index % 20 * 500, 1500 + index / 20 * 500), 1000)
    };
    (0..600).for_each(|index| compare(12, 40, &[hut(index)]));
    (0..10).for_each(|index| compare(12, 40, &vec![hut(index); 5000]));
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
