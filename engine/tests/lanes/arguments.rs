//! Bad arguments are errors that name the field, and change nothing.

use twinstep_engine::lanes::{
    Board, Building, Crowd, CrowdUnit, Error, FrameRule, RouteRequest, Rules, Scratch, Side,
    Terrain, Tunnel, UnitSpec, Vec2, Workers, World,
};

use crate::scene::{frames, knight, towers};

const OFF_BOARD: Vec2 = Vec2::new(18_000, 5);
const ON_BOARD: Vec2 = Vec2::new(17_999, 31_999);

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, Error>) -> &'static str {
    match result {
        Err(Error::OutOfRange { field, .. }) => field,
        other => panic!("expected a value out of range, not {other:?}"),
    }
}

#[test]
fn a_unit_outside_the_limits_is_refused() {
    let (mut world, good) = (towers(Rules::default()), knight(Side::Zero, 100, 100));
    for (field, unit) in [
        ("pos", UnitSpec { pos: OFF_BOARD, ..good }),
        ("pos", UnitSpec { pos: Vec2::new(5, -1), ..good }),
        ("radius", UnitSpec { radius: 0, ..good }),
        ("radius", UnitSpec { radius: i32::MAX, ..good }),
        ("speed", UnitSpec { speed: 1001, ..good }),
        ("mass", UnitSpec { mass: -1, ..good }),
        ("range", UnitSpec { range: 40_001, ..good }),
        ("jump_speed", UnitSpec { jump_speed: 0, ..good }),
        ("stop_ms", UnitSpec { stop_ms: 60_001, ..good }),
        ("wait_ms", UnitSpec { stop_ms: 10, wait_ms: 11, ..good }),
        ("deploy_ms", UnitSpec { deploy_ms: -1, ..good }),
        ("tunnel.to", UnitSpec { tunnel: Some(Tunnel { to: OFF_BOARD, speed: 1 }), ..good }),
        ("tunnel.speed", UnitSpec { tunnel: Some(Tunnel { to: ON_BOARD, speed: 0 }), ..good }),
    ] {
        assert_eq!(refused(world.add_unit(10, unit)), field);
    }
    assert_eq!(world.add_unit(3, good), Err(Error::DuplicateId(3)));
    assert_eq!(world.units().count(), 0);
}

#[test]
fn a_crowd_refuses_the_same_way() {
    let mut crowd = Crowd::new(Board::standard(), FrameRule::Absolute);
    let good = CrowdUnit::new(Side::One, ON_BOARD, 500);
    for (field, unit) in [
        ("pos", CrowdUnit { pos: OFF_BOARD, ..good }),
        ("aim", CrowdUnit { aim: OFF_BOARD, ..good }),
        ("waypoint", CrowdUnit { waypoint: Some(OFF_BOARD), ..good }),
        ("radius", CrowdUnit { radius: 5001, ..good }),
        ("mass", CrowdUnit { mass: 1001, ..good }),
        ("offset", CrowdUnit { offset: -201, ..good }),
        ("speed", CrowdUnit { speed: -1, ..good }),
        ("facing", CrowdUnit { facing: Vec2::new(0, 257), ..good }),
        ("segment", CrowdUnit { segment: Vec2::new(-257, 0), ..good }),
    ] {
        assert_eq!(refused(crowd.add_unit(unit)), field);
    }
    assert_eq!(refused(crowd.add_building(Building::new(Side::One, ON_BOARD, 0))), "radius");
    (0..30_000).for_each(|_| crowd.add_unit(good).unwrap());
    assert_eq!(refused(crowd.add_unit(good)), "the number of bodies");
}

#[test]
fn events_and_requests_outside_the_limits_are_refused() {
    let (mut world, mut scratch) = (towers(Rules::default()), Scratch::new());
    assert_eq!(refused(world.buff(0, 1001, 1)), "percent");
    assert_eq!(refused(world.buff(0, 130, 0)), "ticks");
    assert_eq!(refused(world.knock_back(0, OFF_BOARD, 1)), "from");
    assert_eq!(refused(world.knock_back(0, ON_BOARD, 0)), "distance");
    assert_eq!(refused(Workers::new(0)), "threads");

    let good = RouteRequest::new(Side::Zero, ON_BOARD, ON_BOARD, 0);
    assert_eq!(
        refused(world.route(&mut scratch, &RouteRequest { start: OFF_BOARD, ..good })),
        "start"
    );
    assert_eq!(
        refused(world.route(&mut scratch, &RouteRequest { target: OFF_BOARD, ..good })),
        "target"
    );
    assert_eq!(
        refused(scratch.route(
            world.board(),
            world.rules(),
            &[],
            &RouteRequest { reach: -1, ..good }
        )),
        "reach"
    );
    let heavy = Building { mass: 1001, ..Building::new(Side::Zero, ON_BOARD, 1) };
    assert_eq!(refused(scratch.route(world.board(), world.rules(), &[heavy], &good)), "mass");
    assert_eq!(refused(world.add_building(9, heavy)), "mass");
}

#[test]
fn only_the_seat_rule_takes_the_far_edge() {
    let add = |rules, x| World::new(Board::standard(), rules).add_unit(1, knight(Side::One, x, 0));
    let [absolute, seat] = frames();
    assert_eq!(refused(add(absolute, 18_000)), "pos");
    assert_eq!(add(seat, 18_000), Ok(()));
    assert_eq!(
        add(seat, 18_001).unwrap_err().to_string(),
        "pos is 18001, but must be in 0..=18000"
    );
}

#[test]
fn a_malformed_board_is_refused() {
    assert_eq!(refused(Board::from_rows(&[""; 0])), "the number of board rows");
    assert_eq!(refused(Board::from_rows(&[".".repeat(1025)])), "the number of board columns");
    assert_eq!(refused(Board::from_rows(&["..", ".", "..."])), "the length of a board row");
    assert_eq!(Board::from_rows(&["..", ".é"]), Err(Error::UnknownTerrain { row: 1, letter: 'é' }));
    assert_eq!(refused(Board::from_cells(0, &[])), "the number of board columns");
    assert_eq!(
        refused(Board::from_cells(2, &[Terrain::Road; 3])),
        "the number of cells after the last full row"
    );
}
