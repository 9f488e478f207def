//! The worked examples of section 8, and the refusals of section 7.

use serde_json::{Value, from_value, json, to_value};

use super::*;

fn outcome(case: Value) -> Outcome {
    let case: Case = from_value(case).unwrap();
    case.validate().unwrap();
    run(&case, &mut ())
}

/// The cost and the time of one step onto a cell of this terrain.
fn entering(terrain: &str, more: Value) -> (i64, i64) {
    let mut case = json!({"map": [format!(".{terrain}")], "start": [0, 0], "goal": [1, 0]});
    case.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let outcome = outcome(case);
    (outcome.cost.unwrap() / 100_000, outcome.arrivals_us[1])
}

#[test]
fn the_case_of_section_6_has_its_outcome() {
    let case = json!({"map": [".^.", "~~."], "start": [0, 0], "goal": [2, 1], "members": 2,
        "times_us": [450_000]});
    let expected = json!({"cost": 370_000_000, "path": [[0, 0], [1, 0], [2, 0], [2, 1]],
        "arrivals_us": [0, 900_000, 1_050_000, 1_200_000], "positions": [[[1000, 500], [500, 500]]]});
    assert_eq!(to_value(from_value::<Case>(case.clone()).unwrap()).unwrap(), case);
    assert_eq!(to_value(outcome(case)).unwrap(), expected);
}

#[test]
fn cells_cost_what_the_examples_say() {
    assert_eq!(entering("^", json!({})), (3500, 900_000));
    assert_eq!(entering(".", json!({"rivers": [".2"]})), (25, 37_500));
    assert_eq!(entering(".", json!({"rivers": [".2"], "surface": "base"})).0, 700);
    assert_eq!(entering("m", json!({"roads": [".="], "costs": {"mountain": 9}})).0, 22);
    assert_eq!(entering("~", json!({"roads": [".="], "surface": "base"})).0, 6000);
}

#[test]
fn the_lowest_index_is_the_parent() {
    let outcome = outcome(json!({"map": ["...", "..."], "start": [0, 0], "goal": [2, 1]}));
    assert_eq!((outcome.cost, outcome.path), (Some(24_142_100), vec![[0, 0], [1, 0], [2, 1]]));
}

#[test]
fn a_squad_cuts_no_corner_between_waters() {
    let mut case = json!({"map": [".~", "~."], "start": [0, 0], "goal": [1, 1], "times_us": [9]});
    let stranded =
        json!({"cost": null, "path": [], "arrivals_us": [], "positions": [[[500, 500]]]});
    assert_eq!(to_value(outcome(case.clone())).unwrap(), stranded);
    case["surface"] = json!("base");
    assert_eq!(outcome(case).cost, Some(14_142_100));
}

#[test]
fn followers_trail_by_2_3_points_and_wait_at_the_start() {
    let case = json!({"map": ["......"], "start": [0, 0], "goal": [5, 0], "members": 3,
        "times_us": [600_000]});
    assert_eq!(outcome(case).positions, [[[4500, 500], [2200, 500], [500, 500]]]);
}

#[test]
fn only_a_chain_of_steps_has_a_price() {
    let case = Case::new(vec!["..~".into(), "...".into()], [0, 0], [2, 1]);
    assert_eq!(price(&case, &[[0, 0], [1, 1], [2, 1]]), Some(24_142_100));
    for broken in [[[1, 0], [2, 1]], [[0, 0], [2, 1]], [[i64::MAX, 0], [0, 0]]] {
        assert_eq!(price(&case, &broken), None);
    }
}

#[test]
fn a_refusal_names_the_field_and_what_is_allowed() {
    for (field, value, refusal) in [
        ("map", json!([]), "map (its rows): 0 is outside 1..=1024"),
        ("map", json!(["..", "."]), "map[1]: has 1 letters, but the map's first row has 2"),
        ("map", json!([".é"]), "map[0]: 'é' is not one of the letters \".fhm^l~\""),
        ("roads", json!(["..", ".."]), "roads: has 2 rows, but the map has 1"),
        ("costs", json!({"lake": 0}), "costs.lake: 0 is outside 1..=10000"),
        ("goal", json!([2, 0]), "goal[0]: 2 is outside 0..=1"),
        ("times_us", json!([0, -1]), "times_us[1]: -1 is outside 0..=1000000000000"),
    ] {
        let mut case = json!({"map": [".."], "start": [0, 0], "goal": [1, 0]});
        case[field] = value;
        assert_eq!(from_value::<Case>(case).unwrap().validate().unwrap_err().to_string(), refusal);
    }
}

#[test]
fn an_outcome_needs_its_cost_even_when_there_is_none() {
    let lacking = json!({"path": [], "arrivals_us": [], "positions": []});
    assert_eq!(from_value::<Outcome>(lacking).unwrap_err().to_string(), "missing field `cost`");
}
