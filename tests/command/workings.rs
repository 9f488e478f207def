//! What `explain` shows of the reference's working, and what it keeps for `--full`.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::bench::Bench;

/// A walker of id 1 makes for a tower. `card` changes it, and `events` follow.
fn battle(ticks: i64, card: Value, events: &[Value]) -> Value {
    let mut unit = json!({"tick": 0, "event": "unit", "id": 1, "side": 0, "pos": [3500, 9000],
        "radius": 500, "mass": 6, "speed": 60, "targets": [2]});
    unit.as_object_mut().unwrap().extend(card.as_object().unwrap().clone());
    let tower = json!({"tick": 0, "event": "building", "id": 2, "side": 1, "pos": [3500, 25500],
        "radius": 1000, "mass": 20});
    json!({"kind": "battle", "ticks": ticks, "script": ([&[unit, tower], events].concat())})
}

fn knocked() -> Value {
    let knock = json!({"tick": 1, "event": "knockback", "id": 1, "from": [3000, 9000],
        "distance": 75});
    battle(6, json!({}), &[knock])
}

fn explain(case: &Value, flags: &str) -> String {
    Bench::new().run_on(&format!("explain - {flags}"), &case.to_string()).stdout
}

/// The explanation of a vector whose outcome is the reference's after `spoil`.
fn explain_spoilt(case: &Value, spoil: impl FnOnce(&mut Value), flags: &str) -> String {
    let ran = Bench::new().run_on("run -", &case.to_string()).exits(0);
    let mut outcome: Value = serde_json::from_str(&ran.stdout).unwrap();
    spoil(&mut outcome);
    explain(&json!({"case": case, "outcome": outcome}), flags)
}

/// The same, with one value of the outcome replaced.
fn explain_wrong(case: &Value, pointer: &str, value: Value) -> String {
    explain_spoilt(case, |outcome| *outcome.pointer_mut(pointer).unwrap() = value, "")
}

/// Asserts that `wanted` come in this order, and that none of `unwanted` does.
#[track_caller]
fn assert_tells(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let mut rest = text;
    for phrase in wanted {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("no `{phrase}` in:\n{text}")).1;
    }
    for phrase in unwanted {
        assert!(!text.contains(phrase), "`{phrase}` is in:\n{text}");
    }
}

#[test]
fn a_knocked_unit_is_said_to_keep_its_facing() {
    let text = explain(&knocked(), "--tick 1 --unit 1 --full");
    assert_tells(&text, &["is knocked", "keeps the facing"], &["facing becomes"]);
}

#[test]
fn a_mode_is_traced_to_the_tick_before() {
    let text = explain_wrong(&knocked(), "/frames/4/0/mode", json!("knocked"));
    assert_tells(&text, &["in tick 3:", "knockback is over", "in tick 4:", "is walking"], &["§2."]);

    let text = explain(&battle(4, json!({"deploy_ms": 120}), &[]), "--canary early-deploy");
    assert_tells(&text, &["in tick 1:", "deploy_ms 70", "in tick 2:", "deploy_ms 20"], &[]);

    let jumper = battle(
        2,
        json!({"mover": "jumper", "pos": [9250, 14250], "targets": [3]}),
        &[
            json!({"tick": 0, "event": "building", "id": 3, "side": 1, "pos": [9250, 19250], "radius": 100}),
        ],
    );
    let text = explain_wrong(&jumper, "/frames/1/0/mode", json!("walking"));
    assert_tells(&text, &["in tick 0:", "so it hops", "in tick 1:", "is leaping"], &[]);
}

#[test]
fn the_tick_before_is_shown_only_for_what_it_left_behind() {
    let wrong_pos = |card| explain_wrong(&battle(4, card, &[]), "/frames/3/0/pos", json!([1, 1]));
    assert_tells(&wrong_pos(json!({})), &["in tick 3:"], &["in tick 2:"]);
    let stomper = wrong_pos(json!({"stop_ms": 150, "wait_ms": 100}));
    assert_tells(&stomper, &["in tick 2:", "clock 150", "in tick 3:", "clock 200"], &[]);
}

#[test]
fn a_position_is_not_buried_under_the_search() {
    let text = explain_wrong(&battle(1, json!({}), &[]), "/frames/0/0/pos", json!([1, 1]));
    let wanted = ["goal is popped", "step toward the aim", "`explain --full` adds"];
    assert_tells(&text, &wanted, &["inner loop", "new parent", "goal scan"]);
}

#[test]
fn nodes_get_the_search_in_a_line_even_where_another_field_is_named() {
    let case = battle(1, json!({}), &[]);
    let wanted = ["goal scan", "§2.4 an inner loop of", "goal is popped"];
    let text = explain_wrong(&case, "/frames/0/0/nodes", json!([]));
    assert_tells(&text, &wanted, &["new parent"]);
    let spoil = |outcome: &mut Value| {
        outcome["frames"][0][0]["pos"] = json!([1, 1]);
        outcome["frames"][0][0]["nodes"] = json!([]);
    };
    assert_tells(&explain_spoilt(&case, spoil, ""), &wanted, &["new parent"]);
}

#[test]
fn the_full_working_adds_as_many_steps_as_promised_and_puts_them_last() {
    let steps = |text: &str| {
        text.lines().filter(|it| it.trim().starts_with('§')).map(str::to_owned).collect_vec()
    };
    for line in [
        "example:knight-route --canary box-snap",
        "example:tower-crowd --canary kept-waypoint",
        "example:bridge-battle --canary no-hop",
        "example:bridge-battle --tick 20",
        "example:own-crowd",
        "example:shut-gate",
    ] {
        let [brief, full] =
            ["", "--full"].map(|flag| Bench::new().run(&format!("explain {line} {flag}")).stdout);
        let (shown, all) = (steps(&brief), steps(&full));
        assert!(all.starts_with(&shown) && shown.len() < 80, "{brief}");
        let promise = format!("`explain --full` adds {} steps.\n", all.len() - shown.len());
        assert!(brief.ends_with(&promise) && !full.contains("--full"), "{brief}");
    }
}

#[test]
fn every_share_of_a_crowd_is_shown() {
    let body = |n: i64| json!({"side": 0, "pos": [5000 + n, 5000], "radius": 500, "mass": 1});
    let case = json!({"kind": "contact", "bodies": (0..=40).map(body).collect_vec()});
    let text = explain_wrong(&case, "/units/0/pos", json!([1, 1]));
    assert_eq!(text.matches("share of the push").count(), 40);
    assert_tells(&explain_wrong(&case, "/units/0/offset", json!(7)), &["§3.2"], &["§3.3"]);
}

#[test]
fn a_mass_and_a_turn_say_whose_they_are() {
    let text = Bench::new().run("explain example:tower-crowd").stdout;
    assert_tells(
        &text,
        &["For all:", "body 0, from 64, mass 20", "For unit 1:", "For unit 2:"],
        &[],
    );
}

#[test]
fn a_missing_frame_or_unit_gets_the_whole_working() {
    let case = battle(2, json!({}), &[]);
    for pointer in ["/frames", "/frames/1"] {
        let pop =
            |it: &mut Value| drop(it.pointer_mut(pointer).unwrap().as_array_mut().unwrap().pop());
        let text = explain_spoilt(&case, pop, "");
        assert_tells(&text, &["in tick 1:", "is walking", "step toward the aim"], &[]);
    }
}

#[test]
fn a_march_shows_the_time_and_the_member_that_differ() {
    let times = (1..=40).map(|n| n * 20_000).collect_vec();
    let case = json!({"kind": "march", "map": ["........"], "start": [0, 0], "goal": [7, 0],
        "members": 2, "times_us": times});
    let text = explain_wrong(&case, "/positions/34/1/0", json!(1));
    let wanted = ["the leader is between", "time_us 700000, member 1"];
    assert_tells(&text, &wanted, &["member 0", "time_us 680000", "§3.1", "§4"]);
}

#[test]
fn a_skirmish_traces_parking_to_the_tick_before_and_a_slide_may_go_nowhere() {
    let case = json!({"kind": "skirmish", "ticks": 14, "steering_only": true,
        "rocks": [{"min": [14000, 0], "max": [14000, 40000]}],
        "units": [{"id": 1, "pos": [10000, 10000], "goal": [40000, 10000]}]});
    let text = explain_wrong(&case, "/frames/13/0/parked", json!(false));
    let wanted = ["in tick 12:", "stalls 13", "in tick 13:", "other part, if any", "is parked"];
    assert_tells(&text, &wanted, &["slides"]);
}

#[test]
fn a_rule_that_shrinking_only_happened_to_leave_is_not_named() {
    // The mistake is in where a building's box lies, and has nothing to do with the ground or the seat.
    let summary =
        Bench::new().run("check --kind route --cases 300 --canary box-snap --json").exits(1).json();
    let said =
        summary["findings"].as_array().unwrap().iter().map(|it| it["explanation"].to_string());
    said.for_each(|text| assert_tells(&text, &[], &["crosses water", "every candidate is poor"]));
    // The right rule is named only where the changed cases are proof enough, which is on about half the seeds.
    let is_named = |seed: &u32| {
        let line = format!("check --kind route --cases 200 --canary short-reach --seed {seed}");
        Bench::new()
            .run(&line)
            .exits(1)
            .stdout
            .contains("    §2.3 exactly at len2(centre − target) ≤ reach²")
    };
    assert!((1..=10).filter(is_named).count() >= 3);
}
