//! Section 7, row by row.

use serde_json::{Value, json};
use twinstep_reference::lanes::battle::{Mode, UnitState};
use twinstep_reference::lanes::{Building, centre};

use super::{advances, battle, box_of, buff, contact, corridor, route, runs};

fn giant() -> Value {
    json!({"speed": 45, "stop_ms": 640, "wait_ms": 100})
}

fn golem() -> Value {
    json!({"speed": 45, "stop_ms": 1000, "wait_ms": 200})
}

#[test]
fn a_knight_steps_toward_its_first_node() {
    let knight =
        json!({"side": 0, "pos": [3499, 8500], "radius": 500, "speed": 60, "aim": centre([6, 18])});
    let moved = contact(json!({ "bodies": [knight] }))[0];
    assert_eq!((moved.facing, moved.pos), ([-80, 243], [3499 - 18, 8500 + 56]));
}

#[test]
fn a_giant_pauses_nine_ticks_in_every_seventy_four() {
    let advances = advances(&corridor(300, giant(), &[]));
    assert_eq!(advances[..15], runs(&[(52, 12), (0, 2), (52, 1)]));
    for window in advances.windows(74) {
        assert_eq!(window.iter().filter(|&&advance| advance == 0).count(), 9);
    }
}

#[test]
fn a_golem_moves_twenty_ticks_and_then_twenty_one_between_pauses_of_three() {
    let expected = [runs(&[(54, 20), (0, 3)]), runs(&[(54, 21), (0, 3)]).repeat(8)].concat();
    assert_eq!(advances(&corridor(expected.len() as i64, golem(), &[])), expected);
}

#[test]
fn a_raged_golem_goes_at_seventy_and_its_clock_at_sixty_five() {
    let expected: Vec<_> = (1..=240).map(|n| if 65 * n % 1200 > 1000 { 0 } else { 70 }).collect();
    assert_eq!(advances(&corridor(240, golem(), &[buff(0, 130, 240)])), expected);
}

#[test]
fn a_frozen_giant_stands_and_resumes_where_it_was() {
    let free = corridor(60, giant(), &[]);
    let held = UnitState { mode: Mode::Held, ..free[9].clone() };
    let expected = [&free[..10], &vec![held; 22], &free[10..]].concat();
    assert_eq!(corridor(82, giant(), &[buff(10, -100, 22)]), expected);
}

#[test]
fn skeletons_are_pushed_out_of_a_ring_round_a_knight() {
    let unit = |id: i64, [dx, dy]: [i64; 2], mass: i64| {
        json!({"tick": 0, "event": "unit", "id": id, "side": 0, "pos": [9000 + dx, 10_000 + dy],
               "radius": 500, "mass": mass, "speed": 60, "deploy_ms": 1000})
    };
    let script = [
        unit(0, [0, 0], 6),
        unit(1, [0, 807], 1),
        unit(2, [699, -404], 1),
        unit(3, [-699, -404], 1),
    ];
    let frames = battle(json!({"ticks": 4, "script": script}));
    for (frame, ring) in frames.iter().zip([957, 1107, 1107, 1107]) {
        assert_eq!([frame[0].pos, frame[1].pos], [[9000, 10_000], [9000, 10_000 + ring]]);
        // Off the axes, each push loses up to a unit to truncation.
        for UnitState { pos: [x, y], .. } in &frame[2..] {
            let distance = ((x - 9000).pow(2) + (y - 10_000).pow(2)).isqrt();
            assert!((ring - 2..=ring).contains(&distance), "{distance} in a ring of {ring}");
        }
    }
}

#[test]
fn two_buildings_box_their_cells() {
    assert_eq!(box_of([14_000, 12_000], 500), Some([[27, 23], [28, 24]]));
    assert_eq!(box_of([3500, 11_500], 600), Some([[5, 21], [8, 24]]));
}

#[test]
fn the_goal_before_a_tower_depends_on_the_reach() {
    for (reach, row) in [(1950, 47), (1700, 48), (1500, 48), (1400, 48)] {
        let outcome =
            route(json!({"start": [3499, 8500], "target": [3500, 25_500], "reach": reach,
                                   "buildings": Building::TOWERS}));
        assert_eq!((outcome.goal, outcome.nodes[0]), (Some([6, row]), [6, row]));
    }
}
