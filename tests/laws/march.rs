//! What the march law is for, pinned on both implementations.

use serde_json::{Value, json};
use twinstep::laws::march::March;
use twinstep_harness::Kind;
use twinstep_reference::march::{Case, Outcome, limit, run};

/// The outcome on which the reference and the engine agree.
fn marched(case: Value) -> Outcome {
    let case: Case = serde_json::from_value(case).unwrap();
    case.validate().unwrap();
    let outcome = run(&case, &mut ());
    assert!(March::engine(&mut Default::default(), &case).into_iter().eq([outcome.clone()]));
    outcome
}

#[test]
fn peaks_cost_35_to_route_through_and_take_0_9_seconds_to_cross() {
    let outcome = marched(json!({"map": [".^"], "start": [0, 0], "goal": [1, 0]}));
    assert_eq!((outcome.cost, outcome.arrivals_us[1]), (Some(3500 * 100_000), 900_000));
}

#[test]
fn a_squad_goes_out_of_its_way_for_a_road() {
    let mut case = json!({"map": ["........", "........"], "start": [0, 0], "goal": [7, 0]});
    assert!(marched(case.clone()).path.iter().all(|&[_, row]| row == 0));
    case["roads"] = json!(["........", "========"]);
    assert!(marched(case).path[1..7].iter().all(|&[_, row]| row == 1));
}

#[test]
fn a_path_through_half_of_the_largest_map_has_its_exact_cost_and_time() {
    let (open, wall) = ("^".repeat(limit::SIDE), "~".repeat(limit::SIDE - 1));
    let switchbacks = [open.clone(), format!("{wall}^"), open, format!("^{wall}")];
    let map: Vec<_> = switchbacks.iter().cycle().take(limit::SIDE).collect();
    let outcome = marched(json!({"map": map, "costs": {"peaks": limit::COST}, "start": [0, 0],
        "goal": [0, 1023], "members": limit::MEMBERS, "times_us": [limit::TIME_US]}));
    let steps = 512 * 1025 - 1;
    assert_eq!(outcome.cost, Some(steps * 25_000 * 100_000));
    assert_eq!(outcome.arrivals_us.last(), Some(&(steps * 900_000)));
    assert_eq!(outcome.positions[0][0], [500, 1_023_500]);
}
