//! Both implementations agree at each limit of size, which the generators keep well within.

use twinstep_reference::lanes::battle::{self, Action, Event, Mode, Tunnel, Unit};
use twinstep_reference::lanes::contact::{self, Body};
use twinstep_reference::lanes::{
    Board, Building, Cell, FrameRule, Point, Terrain, WaterRule, route,
};

use crate::lanes_both as both;

fn square(cells: i64, terrain: impl FnMut(Cell) -> Terrain) -> Board {
    Board::from_fn(cells, cells, terrain).unwrap()
}

/// Points that are spread over a square of side `within`, none with a coordinate of zero.
fn scattered(index: i64, within: i64) -> Point {
    [1 + index * 7919 % (within - 1), 1 + index * index * 31 % (within - 1)]
}

fn spawn(tick: i64, id: i64, unit: Unit) -> Event {
    Event::new(tick, id, Action::Unit(unit))
}

fn chaser(side: i64, pos: Point, target: i64) -> Unit {
    Unit { targets: vec![target], ..Unit::new(side, pos, 500, 60) }
}

#[test]
fn a_route_across_the_largest_board_of_water() {
    let case = route::Case::new([0, 0], [511_999, 511_999], 400);
    let outcome = both::route(&route::Case { board: square(1024, |_| Terrain::Water), ..case });
    assert_eq!((outcome.goal, outcome.nodes.len()), (Some([1023, 1023]), 1023));
}

#[test]
fn a_route_through_a_maze_that_fills_the_largest_board() {
    // Every other row is a wall, with its gap at the far end from the last one's.
    let is_wall = |[col, row]: Cell| row % 2 == 1 && col != if row % 4 == 1 { 1023 } else { 0 };
    let board = square(1024, |cell| if is_wall(cell) { Terrain::Water } else { Terrain::Plain });
    let mut case = route::Case { board, ..route::Case::new([0, 0], [250, 511_250], 0) };
    case.rules.water = WaterRule::Wall;
    assert!(both::route(&case).nodes.len() > 512 * 1020);
}

#[test]
fn a_route_among_the_most_buildings() {
    let building =
        |index: i64| Building::new(index % 2, scattered(index % 97, 18_000), 1 + index / 20);
    let buildings = (0..10_000).map(building).collect();
    let case = route::Case { buildings, ..route::Case::new([100, 100], [17_000, 20_000], 1000) };
    assert!(both::route(&case).nodes.len() > 35);
}

#[test]
fn a_contact_pass_of_the_most_bodies() {
    let mover = |index| Body::mover(index % 2, scattered(index, 100_000), 300 + index % 500);
    let bodies: Vec<_> = (0..10_000).map(mover).collect();
    let case =
        contact::Case { board: square(200, |_| Terrain::Plain), ..contact::Case::new(bodies) };
    let moved = both::contact(&case).units;
    assert!(
        moved.iter().zip(&case.bodies).filter(|(unit, body)| unit.pos != body.pos).count() > 5_000
    );
}

#[test]
fn the_largest_bodies_at_the_far_corner_of_the_largest_board() {
    let mover = |index: i64| {
        let pos = scattered(index, 12_000).map(|v| 512_000 - v);
        let mut body =
            Body { mass: [0, 1, 1000][index as usize % 3], ..Body::mover(index % 2, pos, 5000) };
        body.motion =
            body.motion.map(|motion| contact::Motion { aim: [1, 1], speed: 1000, ..motion });
        body
    };
    let bodies = (0..60).map(mover).chain([Building::new(0, [511_999; 2], 5000).into()]).collect();
    let mut case =
        contact::Case { board: square(1024, |_| Terrain::Road), ..contact::Case::new(bodies) };
    for frame in [FrameRule::Absolute, FrameRule::Seat] {
        case.rules.frame = frame;
        assert!(both::contact(&case).units.iter().any(|unit| unit.offset != 0));
    }
}

#[test]
fn a_battle_of_the_largest_numbers_on_the_largest_board() {
    let last = i64::from(u32::MAX);
    let colossus = Unit {
        mass: 1000,
        range: 40_000,
        stop_ms: 60_000,
        wait_ms: 60_000,
        targets: vec![0],
        tunnel: Some(Tunnel { to: [509_000, 509_000], speed: 1000 }),
        ..Unit::new(1, [511_999, 511_999], 5000, 1000)
    };
    let script = vec![
        Event::new(0, 0, Action::Building(Building::new(0, [440_000, 450_000], 5000))),
        spawn(0, last, colossus),
        Event::new(0, last, Action::Buff { percent: 1000, ticks: 100_000 }),
        Event::new(20, last, Action::Knockback { from: [0, 0], distance: 40_000 }),
    ];
    let board = square(1024, |_| Terrain::Road);
    let frames = both::battle(&battle::Case { board, ..battle::Case::new(100, script) });
    let mut modes: Vec<_> = frames.iter().map(|units| units[0].mode).collect();
    modes.dedup();
    use Mode::*;
    assert_eq!(modes, [Tunnelling, Walking, Attacking, Knocked, Walking, Attacking]);
}

#[test]
fn a_battle_of_the_most_ticks() {
    // At one unit a tick, and with the longest deploy time and buff, it is still on its way at the end.
    let snail = Unit {
        speed: 1,
        stop_ms: 60_000,
        wait_ms: 50_000,
        deploy_ms: 60_000,
        ..chaser(0, [250, 250], 0)
    };
    let script = vec![
        Event::new(0, 0, Action::Building(Building::new(1, [250, 59_750], 100))),
        spawn(0, 1, snail),
        Event::new(0, 1, Action::Buff { percent: 101, ticks: 100_000 }),
    ];
    let board = Board::from_rows(&["."; 120]).unwrap();
    let frames = both::battle(&battle::Case { board, ..battle::Case::new(100_000, script) });
    let last = &frames[99_999][0];
    assert!(last.mode == Mode::Walking && last.pos[1] > 50_000, "{last:?}");
}

#[test]
fn a_battle_of_the_most_events() {
    let event = |index: i64| {
        let action = match index % 4 {
            _ if index % 9_973 == 0 => Action::Knockback { from: [9000, 16_000], distance: 500 },
            0 => Action::Charge { on: index % 8 == 0 },
            1 => Action::Targets { targets: vec![index, 0, 1] },
            _ => Action::Buff { percent: index % 300 - 50, ticks: 1 + index % 7 },
        };
        Event::new(index * 13 % 200, index / 4 % 2, action)
    };
    let cast =
        [spawn(0, 0, chaser(0, [3000, 3000], 1)), spawn(0, 1, chaser(1, [15_000, 29_000], 0))];
    let script = cast.into_iter().chain((2..100_000).map(event)).collect();
    let frames = both::battle(&battle::Case::new(200, script));
    assert!(frames[199][0].pos[1] > 8000, "{:?}", frames[199]);
}

#[test]
fn a_battle_of_the_most_spawns_and_unit_ticks() {
    // Ten units appear in each of 1,000 ticks, go after the one before, and stay for two ticks.
    let life = |id: i64| {
        let unit = chaser(id % 2, scattered(id, 4_000), (id - 1).max(0));
        [spawn(id / 10, id, unit), Event::new(id / 10 + 2, id, Action::Remove)]
    };
    let case = battle::Case::new(1_000, (0..10_000).flat_map(life).collect());
    let frames = both::battle(&battle::Case { board: square(8, |_| Terrain::Plain), ..case });
    assert_eq!(
        frames[999].iter().map(|unit| unit.id).collect::<Vec<_>>(),
        Vec::from_iter(9_980..10_000)
    );
}

#[test]
fn a_battle_with_the_most_bodies_standing_at_once() {
    // Two units walk among the buildings, and the others only stand and are pushed.
    let body = |id: i64| match scattered(id, 100_000) {
        pos if id == 0 || id == 10 => spawn(0, id, chaser(0, pos.map(|v| v % 9000), 1)),
        pos if id % 10 == 0 => spawn(0, id, Unit::new(id / 10 % 2, pos, 500, 60)),
        pos => Event::new(0, id, Action::Building(Building::new(id % 2, pos, 1 + id % 300))),
    };
    let case = battle::Case::new(2, (0..10_000).map(body).collect());
    let frames = both::battle(&battle::Case { board: square(200, |_| Terrain::Plain), ..case });
    assert_eq!(frames[1].iter().filter(|unit| !unit.nodes.is_empty()).count(), 2);
}

/// A fuzzer leaves out cases of over 5,000,000 steps.
#[test]
fn the_work_of_a_battle_counts_searches_that_fail_or_come_all_at_once() {
    use serde_json::json;
    use twinstep_harness::Kind;
    let work = |water, ticks, units: i64, river: &str| {
        let board = [vec![".".repeat(96); 90], vec![river.repeat(48)], vec![".".repeat(96); 5]];
        let tower = json!({"tick": 0, "event": "building", "id": 0, "side": 1,
                           "pos": [9000, 47_000], "radius": 500});
        let unit = |id| {
            json!({"tick": 0, "event": "unit", "id": id, "side": 0, "pos": [9000, 900],
                   "radius": 500, "speed": 0, "targets": [0]})
        };
        let script = Vec::from_iter([tower].into_iter().chain((1..=units).map(unit)));
        let case = json!({"board": board.concat(), "rules": {"water": water},
                          "ticks": ticks, "script": script});
        twinstep::laws::lanes::Battle::work(&serde_json::from_value(case).unwrap()) > 5_000_000
    };
    assert!(work("wall", 900, 1, "~~") && work("priced", 1, 500, "~~"));
    assert!(!work("wall", 900, 1, "~.") && !work("priced", 900, 1, "~~"));
}
