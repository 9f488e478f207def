//! `score` on small made-up recordings, whose lists and positions are worked out from the law's page.

use serde_json::{Value, json};

use crate::bench::{Bench, Ran};

/// From cell (15, 20) to cell (15, 24) over plain ground, where the straight line is the one cheapest.
fn path(name: &str, cells: Value) -> Value {
    json!({"name": name, "group": "made-up", "card": "Knight", "side": 0, "reach_native": 0,
           "start_native": [7750, 10250], "target_native": [7750, 12250], "occluders_native": [],
           "oracle_cells_goal_first": cells, "moving_target": false})
}

fn straight(name: &str) -> Value {
    path(name, json!([[15, 24], [15, 23], [15, 22], [15, 21]]))
}

/// A unit on the same line at 60 a tick. It drops a node once it is within 1000, so one in tick 0.
fn walk() -> Value {
    let script = json!([
        {"tick": 0, "event": "building", "id": 1, "side": 1, "pos": [7750, 13750], "radius": 100},
        {"tick": 0, "event": "unit", "id": 2, "side": 0, "pos": [7750, 10250], "radius": 500,
         "speed": 60, "range": 1000, "targets": [1]},
        {"tick": 5, "event": "remove", "id": 2}]);
    json!({"format": 1, "source": "made up", "case": {"kind": "battle", "ticks": 9, "script": script},
           "observed": [
               {"tick": 3, "id": 2, "pos": [7750, 10490]},
               {"tick": 0, "id": 2, "pos": [7750, 10310], "segment": [0, 256],
                "nodes": [[15, 24], [15, 23], [15, 22]]}]})
}

fn with(mut whole: Value, place: &str, part: Value) -> Value {
    match whole.pointer_mut(place) {
        Some(old) => *old = part,
        None => whole[&place[1..]] = part,
    }
    whole
}

fn score(file: &Value, flags: &str) -> Ran {
    let bench = Bench::new();
    bench.write("made-up.json", file.to_string());
    bench.run(&format!("score made-up.json {flags}"))
}

fn control(score: &Value, name: &str) -> Value {
    let controls = score["files"][0]["controls"].as_array().unwrap();
    controls.iter().find(|control| control["name"] == name).unwrap()["count"].clone()
}

#[test]
fn a_recorded_list_may_lack_its_last_node_and_no_more() {
    let cases = [
        straight("whole"),
        path("less one", json!([[15, 24], [15, 23], [15, 22]])),
        path("less two", json!([[15, 24], [15, 23]])),
        path("one over", json!([[15, 24], [15, 23], [15, 22], [15, 21], [15, 20]])),
        with(path("chase", json!([[0, 0]])), "/moving_target", json!(true)),
    ];
    let score = score(&json!({ "cases": cases }), "--json").exits(0).json();
    assert_eq!([&score["exact"], &score["total"]], [2, 4]);
    assert_eq!(score["misses"], json!(["less two", "one over"]));
    assert_eq!(score["skipped"], json!(["chase"]));
}

#[test]
fn a_miss_says_whether_it_is_a_tie_or_dearer() {
    // One diagonal and three straight steps cost the same in any order, and the law takes one order.
    let aside = |name, cells| with(path(name, cells), "/target_native", json!([8250, 12250]));
    let cases = [
        path("bent", json!([[15, 24], [16, 23], [15, 22], [15, 21]])),
        path("astray", json!([[15, 24], [16, 23], [17, 22]])),
        path("short", json!([[15, 23], [15, 22], [15, 21]])),
        path("torn", json!([[15, 24], [15, 22], [15, 21]])),
        aside("early", json!([[16, 24], [16, 23], [16, 22], [16, 21]])),
        aside("late", json!([[16, 24], [15, 23], [15, 22], [15, 21]])),
    ];
    score(&json!({ "cases": cases }), "")
        .exits(0)
        .says("bent: the recorded route is dearer: it costs 304 where the cheapest costs 240")
        .says("astray: from the start, the recorded route is dearer: it costs 448 where the cheapest costs 320")
        .says("short: the recorded route ends at [15, 23], and the engine's at [15, 24]")
        .says("torn: the recorded list is no chain of neighbours")
        .says("a tie: the recorded route and the engine's both cost 352")
        .says("4 of 6 recorded lists are the cheapest way between their ends")
        .says("5 of 6 recorded lists end at their first cell in reach");
}

#[test]
fn controls_and_wrong_engines_miss_what_the_law_gets() {
    // Straight into the river, whose first row is 30.
    let mut wading = path("wading", json!([[15, 30], [15, 29], [15, 28]]));
    wading["start_native"] = json!([7750, 13750]);
    wading["target_native"] = json!([7750, 15250]);
    let file = json!({"cases": [straight("dry"), wading]});
    let scored = score(&file, "--controls --json").exits(0).json();
    for (name, exact) in [
        ("the law", 2),
        ("water: \"wall\"", 1),
        ("boxes: \"friendly\"", 2),
        ("goal_avoids_boxes: false", 2),
        ("trace-fitted", 2),
        ("grid A*", 1),
        ("lane snap", 0),
        ("diagonal lookahead", 1),
    ] {
        assert_eq!(control(&scored, name), exact, "{name}");
    }
    score(&file, "--canary water-wall").says("1 of 2 routes").says("miss wading");
    score(&file, "--engine 'twinstep serve --with reference'").says("2 of 2 routes");
}

#[test]
fn a_walk_counts_unit_ticks_and_names_its_first_miss() {
    score(&walk(), "").exits(0).says("2 of 2 unit-ticks exact");
    score(&walk(), "--engine 'twinstep serve'").says("2 of 2 unit-ticks exact");
    for (place, recorded, miss) in [
        (
            "/observed/0/pos/1",
            json!(10491),
            "tick 3, unit 2: pos is [7750, 10490], and [7750, 10491]",
        ),
        ("/observed/1/nodes/2/0", json!(14), "tick 0, unit 2: nodes[2] is [15, 22], and [14, 22]"),
        ("/observed/1/nodes", json!([[15, 24]]), "tick 0, unit 2: nodes[1] is [15, 23], and none"),
        ("/observed/1/segment/0", json!(1), "tick 0, unit 2: segment is [0, 256], and [1, 256]"),
        ("/observed/0/tick", json!(5), "tick 5, unit 2: the engine does not have it"),
    ] {
        score(&with(walk(), place, recorded), "").exits(0).says("1 of 2 unit-ticks").says(miss);
    }
    let slow = with(walk(), "/case/script/1/speed", json!(59));
    score(&slow, "").says("0 of 2 unit-ticks").says("first in tick 0");
}

#[test]
fn a_walk_tells_the_switched_rules_apart() {
    // The enemy's box is columns 15 and 16 of rows 24 and 25, so the recorded goal is boxed.
    let enemy = json!({"tick": 0, "event": "building", "id": 3, "side": 1, "pos": [8000, 12500],
                       "radius": 100});
    let boxed = with(walk(), "/case/script/2", enemy);
    let boxed = with(boxed, "/observed", json!([walk()["observed"][1]]));
    let scored = score(&boxed, "--controls --json").exits(0).json();
    assert_eq!(control(&scored, "the law"), 0);
    assert_eq!(control(&scored, "water: \"wall\""), 0);
    assert_eq!(control(&scored, "boxes: \"friendly\""), 1);
    assert_eq!(control(&scored, "goal_avoids_boxes: false"), 1);
}

#[test]
fn a_folder_is_summed_and_a_bad_file_hides_no_other() {
    let bench = Bench::new();
    bench.write("walks/a.json", format!("\u{feff}\r\n{:#}\r\n", walk()).replace('\n', "\r\n"));
    bench.write("walks/b.json", with(walk(), "/observed/0/pos/0", json!(0)).to_string());
    bench.run("score walks").exits(0).says("in all: 3 of 4 unit-ticks").says("miss b.json");
    bench.write("walks/0.json", "{\"observed\":\n[");
    bench.run("score walks").exits(2).says("0.json:2:1").says("in all: 3 of 4 unit-ticks");
}

#[test]
fn a_bad_file_of_first_paths_is_refused_by_its_field() {
    let cells = "oracle_cells_goal_first";
    for (field, value, why) in [
        ("side", json!(2), ": 2 is outside 0..=1"),
        ("side", json!("0"), ": invalid type"),
        ("start_native", json!([18000, 0]), "[0]: 18000 is outside 0..=17999"),
        ("target_native", json!([0, i64::MIN]), "[1]: -9223372036854775808 is outside 0..=31999"),
        ("reach_native", json!(i64::MAX), ": 9223372036854775807 is outside 0..=40000"),
        ("occluders_native", json!([[1, 1, 5001, 0]]), "[0][2]: 5001 is outside 1..=5000"),
        ("occluders_native", json!([[1, 1, 1]]), "[0]: invalid length 3"),
        ("occluders_native", json!(vec![[1; 4]; 257]), ": too many entries: at most 256"),
        (cells, json!([[15, 64]]), "[0][1]: 64 is outside 0..=63"),
        (cells, json!(vec![[1; 2]; 2305]), ": too many entries: at most 2304"),
    ] {
        let cases = [straight("good"), with(straight("bad"), &format!("/{field}"), value)];
        let refusal = format!("made-up.json: cases[1].{field}{why}");
        score(&json!({ "cases": cases }), "").exits(2).says(&refusal);
    }
    let grouped = |group: i32| with(straight("a"), "/group", json!(group.to_string()));
    let cases: Vec<_> = (0..17).map(grouped).collect();
    score(&json!({ "cases": cases }), "").exits(2).says("cases: has 17 groups: at most 16");
}

#[test]
fn a_bad_walk_is_refused_by_its_field() {
    for (place, value, why) in [
        ("/format", json!(2), "format: format 2 is newer"),
        ("/seen", json!([]), "seen: unknown field"),
        ("/case/kind", json!("route"), "case.kind: unknown kind `route`, expected one of battle"),
        ("/case/ticks", json!(1_000_000_000), "case.ticks: 1000000000 is outside 0..=100000"),
        ("/observed/0/tick", json!(9), "observed[0].tick: 9 is outside 0..=8"),
        ("/observed/0/tick", json!(0), "observed[1]: unit 2 is observed twice in tick 0"),
        ("/observed/1/id", json!(1), "observed[1].id: the script spawns no unit 1"),
        ("/observed/1/pos", json!([1]), "observed[1].pos: invalid length 1"),
    ] {
        score(&with(walk(), place, value), "").exits(2).says(&format!("made-up.json: {why}"));
    }
}

#[test]
fn nothing_to_score_is_no_pass() {
    score(&json!({"cases": []}), "").exits(3);
    score(&with(walk(), "/observed", json!([])), "").exits(3);
    score(&json!({"kind": "route"}), "").exits(2).says("expected first paths");
}
