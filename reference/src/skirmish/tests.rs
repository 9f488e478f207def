//! The worked examples of sections 6 and 8, and the refusals of section 7.

use serde_json::{Value, from_value, json, to_value};

use super::density::Density;
use super::*;

fn routed(case: Value) -> Value {
    let parsed: RouteCase = from_value(case.clone()).unwrap();
    parsed.validate().unwrap();
    assert_eq!(to_value(&parsed).unwrap(), case, "defaults are left out");
    to_value(route(&parsed, &mut ())).unwrap()
}

fn fought(case: Value) -> Vec<Frame> {
    let case: FightCase = from_value(case).unwrap();
    case.validate().unwrap();
    fight(&case, &mut ()).collect()
}

#[test]
fn a_leg_may_graze_a_corner() {
    let case = json!({"arena": [3, 2], "rocks": [{"min": [9000, 0], "max": [9000, 1000]}],
        "start": [3000, 3000], "goal": [15000, 3000]});
    let expected = json!({"cells": [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]], "expanded": 5,
        "corners": [[9000, 9000], [15000, 3000]]});
    assert_eq!(routed(case), expected);
}

#[test]
fn the_lower_h_breaks_a_tie() {
    let expected =
        json!({"cells": [[0, 0], [1, 1], [2, 1]], "expanded": 3, "corners": [[15000, 9000]]});
    assert_eq!(routed(json!({"start": [3000, 3000], "goal": [15000, 9000]})), expected);
}

#[test]
fn two_bodies_in_the_way_are_a_crowd() {
    let (start, body, goal) = ([3000, 3000], [15000, 3000], [27000, 3000]);
    assert_eq!(Density::stamped(Arena::default(), [body]).crowd(start, goal), 170);
    let among =
        |foes| routed(json!({"body_routing": true, "start": start, "goal": goal, "foes": foes}));
    assert_eq!(among(vec![body])["corners"], json!([goal]));
    assert!(among(vec![body, body])["cells"].as_array().unwrap().contains(&json!([2, 2])));
}

#[test]
fn the_fight_of_section_6_has_its_frames() {
    let frames = fought(json!({"ticks": 2,
        "units": [{"id": 1, "pos": [10000, 10000], "goal": [40000, 50000]}],
        "barriers": [{"min": [60000, 0], "max": [62000, 89999], "until": 80}],
        "orders": [{"tick": 30, "id": 1, "goal": [100_000, 45000]}]}));
    let frame =
        |pos| json!([{"id": 1, "replanned": false, "corners": [], "pos": pos, "parked": false}]);
    assert_eq!(to_value(frames).unwrap(), json!([frame([10600, 10800]), frame([11200, 11600])]));
}

#[test]
fn ids_have_their_phases() {
    assert_eq!([0, 1, 2, 3].map(|id| Unit::new(id, [0, 0]).phase()), [0, 2, 4, 0]);
}

#[test]
fn a_unit_slows_near_its_goal() {
    let frames =
        fought(json!({"ticks": 1, "units": [{"id": 1, "pos": [0, 0], "goal": [4000, 0]}]}));
    assert_eq!(frames[0][0].pos, [500, 0]);
}

#[test]
fn overlapping_units_part_by_half_each() {
    let frames = fought(json!({"ticks": 1,
        "units": [{"id": 1, "pos": [20000, 20000]}, {"id": 2, "pos": [27000, 20000]}]}));
    assert_eq!([frames[0][0].pos, frames[0][1].pos], [[19500, 20000], [27500, 20000]]);
}

#[test]
fn fourteen_stalls_park_a_unit() {
    let frames = fought(json!({"ticks": 20,
        "units": [{"id": 1, "pos": [0, 0], "goal": [50000, 0], "speed": 0}]}));
    assert_eq!(frames.iter().position(|frame| frame[0].parked), Some(13));
}

#[test]
fn a_refusal_names_the_field_and_what_is_allowed() {
    let unit = json!({"id": 7, "pos": [0, 0]});
    for (field, value, refusal) in [
        ("arena", json!([257, 1]), "arena[0]: 257 is outside 1..=256"),
        ("units", json!([unit, unit]), "units[1].id: an earlier unit has 7"),
        (
            "units",
            json!([{"id": 1, "pos": [0, 90000]}]),
            "units[0].pos[1]: 90000 is outside 0..=89999",
        ),
        (
            "rocks",
            json!([{"min": [5, 5], "max": [4, 5]}]),
            "rocks[0].max[0]: 4 is outside 5..=149999",
        ),
        (
            "barriers",
            json!([{"min": [5, 5], "max": [5, 5], "from": 3, "until": 3}]),
            "barriers[0].until: 3 is outside 4..=10001",
        ),
    ] {
        let case: FightCase = from_value(json!({"ticks": 1, field: value})).unwrap();
        assert_eq!(case.validate().unwrap_err().to_string(), refusal);
    }
}
