//! Section 4.

use serde_json::{Value, json};
use twinstep_reference::lanes::battle::Mode::{self, *};
use twinstep_reference::lanes::battle::UnitState;

use super::{advances, battle, buff, corridor, corridor_of, runs, with};

fn modes(states: &[UnitState]) -> Vec<Mode> {
    states.iter().map(|state| state.mode).collect()
}

fn building(tick: i64, id: i64, side: i64, pos: [i64; 2]) -> Value {
    json!({"tick": tick, "event": "building", "id": id, "side": side, "pos": pos, "radius": 100})
}

fn knockback(tick: i64, from: [i64; 2], distance: i64) -> Value {
    json!({"tick": tick, "event": "knockback", "id": 2, "from": from, "distance": distance})
}

/// Unit 2 in each tick, with no target unless `card` gives it one.
fn alone(board: Value, ticks: i64, card: Value, events: &[Value]) -> Vec<UnitState> {
    let unit = json!({"tick": 0, "event": "unit", "id": 2, "side": 0, "radius": 500, "speed": 60});
    let script = [&[with(unit, card)], events].concat();
    let frames = battle(json!({"board": board, "ticks": ticks, "script": script}));
    frames.into_iter().map(|mut frame| frame.remove(0)).collect()
}

#[test]
fn a_deploy_time_is_rounded_up_to_whole_ticks() {
    for (deploy_ms, ticks) in [(0, 0), (1, 1), (50, 1), (51, 2)] {
        let states = corridor(3, json!({ "deploy_ms": deploy_ms }), &[]);
        assert_eq!(modes(&states), runs(&[(Deploying, ticks), (Walking, 3 - ticks)]));
        assert_eq!(advances(&states), runs(&[(0, ticks), (60, 3 - ticks)]));
    }
}

#[test]
fn a_unit_attacks_from_exactly_its_range_and_drops_its_path() {
    // The gap is 3000 less the two radii, so 2400, and closes by 60 a tick.
    for (range, ticks) in [(2280, 2), (2279, 3)] {
        let card = json!({"range": range, "targets": [3]});
        let states = corridor(5, card, &[building(0, 3, 1, [250, 3250])]);
        assert_eq!(modes(&states), runs(&[(Walking, ticks), (Attacking, 5 - ticks)]));
        assert_eq!((states[4].nodes.len(), states[4].segment), (0, [0, 0]));
    }
}

#[test]
fn a_continuous_attacker_plans_500_closer() {
    let goal =
        |continuous| corridor(1, json!({"range": 1000, "continuous": continuous}), &[])[0].nodes[0];
    assert_eq!([goal(false), goal(true)], [[0, 96], [0, 97]]);
}

#[test]
fn the_next_target_is_taken_a_tick_after_the_last_is_removed() {
    let events = [building(0, 3, 1, [250, 10_250]), json!({"tick": 2, "event": "remove", "id": 3})];
    let states = corridor(4, json!({"targets": [2, 9, 3, 1]}), &events);
    assert_eq!(states.iter().map(|state| state.nodes[0][1]).collect::<Vec<_>>(), [19, 19, 19, 98]);
    assert_eq!(advances(&states), [60; 4]);
}

#[test]
fn only_a_building_of_its_own_side_makes_a_unit_go_round() {
    // Its line is column 15, and the new box is columns 15 and 16 of rows 24 and 25.
    let card = json!({"pos": [7750, 7750], "targets": [1]});
    for (side, keeps_its_line) in [(1, true), (0, false)] {
        let events = [building(0, 1, 1, [7750, 14_750]), building(1, 3, side, [8000, 12_500])];
        let states = alone(json!(vec![".".repeat(36); 36]), 2, card.clone(), &events);
        assert!(states[0].nodes.contains(&[15, 24]));
        assert_eq!(states[1].nodes.contains(&[15, 24]), keeps_its_line);
    }
}

#[test]
fn the_strongest_buff_of_each_sign_counts() {
    let buffs =
        [buff(0, 120, 4), buff(0, 130, 3), buff(0, -50, 1), buff(0, -20, 2), buff(0, 50, 5)];
    assert_eq!(advances(&corridor(5, json!({}), &buffs)), [39, 62, 78, 72, 60]);
}

#[test]
fn a_fast_walker_spends_its_speed_in_pieces() {
    let states = corridor(1, json!({"speed": 600}), &[]);
    // At y = 500, 750 and 850 it is within 1000 of the centres of rows 1, 2 and 3.
    assert_eq!((states[0].pos, states[0].nodes.last()), ([250, 850], Some(&[0, 4])));
}

#[test]
fn a_knockback_slows_by_25_and_ends_with_a_step_back() {
    // 25 + 50 + 75 is 150, so one more needs a pace of 100. The second event is ignored.
    for (distance, steps) in [(150, &[50, 25, 0, -25][..]), (151, &[75, 50, 25, 0, -25])] {
        let events = [knockback(0, [250, 0], distance), knockback(1, [250, 9000], 5000)];
        let states = corridor(steps.len() as i64 + 1, json!({}), &events);
        assert_eq!(advances(&states), [steps, &[60]].concat());
        assert_eq!(modes(&states), runs(&[(Knocked, steps.len()), (Walking, 1)]));
    }
}

#[test]
fn a_knockback_from_a_units_own_place_goes_by_the_parity_of_its_id() {
    for (id, x) in [(2, 9050), (3, 8950)] {
        let event = with(knockback(0, [9000, 9000], 150), json!({ "id": id }));
        let state =
            &alone(json!("standard"), 1, json!({"id": id, "pos": [9000, 9000]}), &[event])[0];
        assert_eq!((state.pos, state.facing), ([x, 9000], [0, 256]));
    }
}

#[test]
fn a_knocked_ground_unit_leaves_the_water() {
    // The first dry point tried is 750 to the left and 250 down. A pace of 25 takes no first step.
    for (mover, pos) in [("walker", [0, 0]), ("hoverer", [0, 0]), ("flyer", [750, 250])] {
        let card = json!({"pos": [750, 250], "mover": mover});
        assert_eq!(alone(json!([".~~"]), 1, card, &[knockback(0, [0, 0], 25)])[0].pos, pos);
    }
}

#[test]
fn a_jumper_hops_to_the_first_dry_node() {
    let mut board = ["."; 100];
    board[4..6].fill("~");
    let states = corridor_of(&board, 24, json!({"mover": "jumper"}), &[buff(10, -100, 5)]);
    // In tick 8 it comes within 1000 of row 3, at y = 790. Row 6 is then 2460 away, and 14 leaps of
    // 160 leave less than two.
    assert_eq!(states[8].nodes, [[0, 6]]);
    assert_eq!(modes(&states), runs(&[(Walking, 9), (Leaping, 14), (Walking, 1)]));
    assert_eq!(advances(&states), runs(&[(60, 9), (160, 14), (60, 1)]));
    assert_eq!((states[22].nodes[0], states[22].segment), ([0, 98], [0, 256]));
}

#[test]
fn a_tunneller_surfaces_at_its_point_and_only_then_deploys() {
    // Each tick ends 500 short of a centre, which removes that node: row 2 first, and row 10 in tick 8.
    let card = json!({"tunnel": {"to": [250, 5100], "speed": 500}, "deploy_ms": 100});
    let states = corridor(12, card, &[]);
    assert_eq!(modes(&states), runs(&[(Tunnelling, 9), (Deploying, 2), (Walking, 1)]));
    assert_eq!(advances(&states), runs(&[(500, 8), (850, 1), (0, 2), (60, 1)]));
}

#[test]
fn a_remainder_of_zero_takes_no_piece_of_a_tunnel() {
    // Its one piece removes the node (1, 0). A second, even of no length, would face it to (2, 1).
    let card = json!({"pos": [250, 250], "tunnel": {"to": [1250, 750], "speed": 250}});
    let state = &alone(json!(["..~", "~~."]), 1, card, &[])[0];
    assert_eq!((state.pos, state.facing, &state.nodes[..]), ([500, 250], [256, 0], &[[2, 1]][..]));
}
