//! An engine that misbehaves gets a true name: flaky, worn, slow, hung or not to blame.

use serde_json::{Value, json};

use crate::bench::{Bench, ROUTE, text};
use crate::programs::{CHECK, GREETING, RIGHT, WRONG, engine, on_jumpers};

const REPLAY: &str = "replay case.json --engine 'sh engine.sh' --jobs 1 --json";
/// Counts the times that it is run, over all processes.
const COUNT: &str = "read -r n < count; echo $((n + 1)) > count";

/// An engine that answers rightly and fast, through `filter`.
fn filtered(filter: &str) -> Bench {
    let bench = Bench::new();
    bench.write("engine.sh", format!("twinstep serve | {filter}"));
    bench.write("case.json", ROUTE);
    bench
}

fn replays(bench: &Bench, finding: &Value) -> Value {
    bench.shell(&format!("{} --no-shrink --json", text(&finding["replay"]))).finding()
}

#[test]
fn a_flaky_failure_has_its_rate_and_is_shrunk() {
    let buildings = (1..9).map(|i| json!({"side": 0, "pos": [9000, 2000 * i], "radius": 700 + i}));
    let mut case: Value = serde_json::from_str(ROUTE).unwrap();
    case["buildings"] = buildings.collect();
    let wrong = format!("{COUNT}; if [ $((n % 4)) = 3 ]; then {RIGHT}; else {WRONG}; fi");
    let bench = engine(&format!("case $case in *'\"radius\":705'*) {wrong};; *) {RIGHT};; esac"));
    bench.write("case.json", case.to_string());
    bench.write("count", "0\n");
    let finding = bench.run(&format!("{REPLAY} --shrink-budget 5m")).finding();
    assert_eq!(
        (text(&finding["recurrence"]), &finding["reruns"]),
        ("flaky", &json!({"failed": 24, "of": 32}))
    );
    assert_eq!(finding["case"]["buildings"].as_array().unwrap().len(), 1);
}

#[test]
fn an_engine_that_is_right_once_in_twenty_starts_is_not_steady() {
    let bench = engine(&format!("if [ $((n % 20)) = 19 ]; then {RIGHT}; else {WRONG}; fi"));
    bench.write("engine.sh", format!("{COUNT}\n{}", bench.read("engine.sh")));
    bench.write("case.json", ROUTE);
    bench.write("count", "0\n");
    assert_eq!(bench.run(&format!("{REPLAY} --no-shrink")).finding()["recurrence"], "flaky");
}

#[test]
fn a_flaky_finding_swallows_no_steady_one_and_can_be_mended() {
    let once = format!("if mkdir once 2>/dev/null; then {WRONG}; else {RIGHT}; fi");
    let bench = engine(&format!("case $case in *jumper*) {WRONG};; *) {once};; esac"));
    bench.write("case.json", format!("{ROUTE}\n{}", ROUTE.replace('}', r#", "mover": "jumper"}"#)));
    let findings = bench.run(&format!("{REPLAY} --no-shrink")).exits(1).json()["findings"].take();
    assert_eq!([0, 1].map(|at| text(&findings[at]["recurrence"])), ["flaky", "steady"]);

    let bench = engine(&format!("{COUNT}; if [ $((n % 9)) = 0 ]; then {WRONG}; else {RIGHT}; fi"));
    bench.write("count", "0\n");
    let fuzz = "fuzz --kind route --jobs 1 --for 2s --out night --no-shrink --timeout 5m --json";
    let flaky = format!("{fuzz} --engine 'sh engine.sh' --fail-fast");
    let first = bench.run(&flaky).finding();
    assert_eq!(first["recurrence"], "flaky");
    assert_eq!(bench.run(&flaky).finding()["file"], first["file"]);
    bench.run(fuzz).exits(0).says("mended since the last run");
}

#[test]
fn a_counter_that_wraps_is_named_with_its_count_and_replays() {
    // The greeting is the first line. Each case is small, since `sed -u` reads by the byte.
    let bench = filtered(r#"sed -u '25001s/"goal":\[/"goal":[-/'"#);
    bench.write(
        "case.json",
        format!("{}\n", ROUTE.replace("11500", "8600").replace("1700", "400")).repeat(25_000),
    );
    let finding = bench.run(&format!("{REPLAY} --no-shrink")).finding();
    assert_eq!(
        (text(&finding["recurrence"]), &finding["after_cases"]),
        ("needs-history", &24_999.into())
    );
    assert_eq!(finding["case"]["history"][0]["repeat"], 24_999);
    bench.run(&format!("explain {} --engine 'sh engine.sh'", text(&finding["file"]))).exits(1);
    bench.run(&format!("replay {}", text(&finding["file"]))).exits(0);
}

#[test]
fn a_failure_that_needs_every_earlier_case_is_saved_with_them() {
    // Wrong on the answer that takes its output past so many bytes.
    let bench = filtered(
        r#"{ read -r greeting; echo "$greeting"; sum=0; while read -r line; do
             before=$sum; sum=$((sum + ${#line}))
             if [ $before -lt 60000 ] && [ $sum -ge 60000 ]; then echo '{}'; else echo "$line"; fi
           done; }"#,
    );
    let finding =
        bench.run(&format!("{CHECK} --kind route --cases 900 --no-shrink --fail-fast")).finding();
    assert_eq!(finding["recurrence"], "needs-history");
    assert!(finding["after_cases"].as_u64() > Some(256), "{finding:#}");
    assert_eq!(replays(&bench, &finding)["after_cases"], finding["after_cases"]);
}

#[test]
fn a_crash_in_a_history_is_a_failure_of_the_case_that_crashed() {
    let bench = on_jumpers("exit 7");
    let jumper = ROUTE.replace('}', r#", "mover": "jumper"}"#);
    bench.write(
        "case.json",
        format!(r#"{{"history": [{ROUTE}, {jumper}, {ROUTE}], "case": {ROUTE}}}"#),
    );
    let finding = bench.run(&format!("{REPLAY} --no-shrink")).finding();
    assert_eq!((text(&finding["class"]), text(&finding["recurrence"])), ("crash", "steady"));
    assert_eq!(finding["case"]["mover"], "jumper");
    for command in ["explain", "run"] {
        bench.run(&format!("{command} case.json --engine 'sh engine.sh'")).exits(1).says("crashed");
    }
}

#[test]
fn a_late_answer_is_slow_if_it_is_right() {
    let explain = |answer: &str| {
        let bench = engine(&format!("sleep 4.5; {answer}"));
        bench.write("case.json", ROUTE);
        bench.run("explain case.json --engine 'sh engine.sh' --timeout 3").exits(1)
    };
    explain(RIGHT).says("the engine was slow: it answered after ").says("s is allowed");
    explain(WRONG).says("goal: the reference has");
}

#[test]
fn an_engine_that_answers_nothing_is_given_up() {
    for each in ["sleep 600", "exit 1"] {
        let bench = engine(each);
        let kinds = r#""route", "contact", "battle""#;
        bench.write("engine.sh", bench.read("engine.sh").replace(r#""route""#, kinds));
        let summary = bench.run(&format!("{CHECK} --timeout 100ms --no-shrink")).exits(1).json();
        assert_eq!(summary["findings"].as_array().unwrap().len(), 1);
        let is_tried = [0, 1, 2].map(|kind| summary["kinds"][kind]["cases"].as_u64() > Some(0));
        assert_eq!(is_tried, [true, true, false]);
    }
}

#[test]
fn a_campaign_does_not_wait_for_an_engine_past_its_time() {
    // Unless the campaign's own time ends it, starting again for triage takes for ever.
    let bench = engine(WRONG);
    bench.write("engine.sh", format!("mkdir once || sleep 9999\n{}", bench.read("engine.sh")));
    let line = "fuzz --for 1s --jobs 1 --engine 'sh engine.sh' --timeout 2s --start-timeout 1h";
    assert_eq!(bench.run(&format!("{line} --no-shrink --json")).finding()["untriaged"], true);
}

#[test]
fn one_job_is_one_process_at_a_time() {
    let bench = Bench::new();
    let serve = "twinstep serve --canary water-wall";
    bench.write("engine.sh", format!("mkdir lock || exit 1; {serve}; rmdir lock"));
    let engine = "--engine 'sh engine.sh' --json";
    let finding = bench
        .run(&format!("check --kind battle --cases 40 --jobs 1 --fail-fast {engine}"))
        .finding();
    assert_eq!((&finding["untriaged"], &finding["reruns"]["of"]), (&false.into(), &32.into()));
    assert!(finding["step"].is_string());
    bench.run(&format!("shrink {} {engine}", text(&finding["original"]))).finding();
    bench.write(
        "case.json",
        format!("{ROUTE}\n{{\"history\": [{ROUTE}], \"case\": {ROUTE}}}\n{ROUTE}"),
    );
    assert_eq!(bench.run(REPLAY).exits(0).json()["compared"], 3);
    bench.run(&format!("check --kind march --jobs 2 {engine}")).exits(3).says("use --jobs 1");
}

#[test]
fn a_bad_exit_after_right_answers_is_a_warning() {
    let bench = filtered("cat; echo 'leaked 3 blocks' >&2; exit 23");
    for command in ["check --cases 3", "fuzz --kind route --cases 3", "explain case.json"] {
        let ran = bench.run(&format!("{command} --engine 'sh engine.sh'")).exits(0);
        ran.says("warning: after its last answer").says("exit status: 23").says("leaked 3 blocks");
    }
    assert_eq!(filtered("cat").run(REPLAY).exits(0).json()["warnings"], json!([]));
}

#[test]
fn an_engine_that_stops_its_whole_group_is_ended_by_the_time_out() {
    // Reading the terminal stops the group in the same way.
    let bench = engine("kill -s STOP 0");
    bench.write("case.json", ROUTE);
    let line = "explain case.json --engine 'sh engine.sh' --timeout 0.3";
    bench.run(line).exits(1).says("hung").says("reads the terminal");
    bench.write("engine.sh", format!("kill -s STOP 0; {GREETING}"));
    bench.run(&format!("{line} --start-timeout 1")).exits(3).says("reads the terminal");
}

#[test]
fn a_whole_number_may_be_written_in_any_way() {
    filtered(r"sed -u '1!s/\([0-9]\)\([],]\)/\1.0\2/g'")
        .run(&format!("{CHECK} --cases 20"))
        .exits(0);
    filtered(r"sed -u 's/\([,:[]\)0\([],}]\)/\1-0\2/g'")
        .run(&format!("{CHECK} --cases 20"))
        .exits(0);
    filtered(r"sed -u '1!s/\]/.5]/'").run(&format!("{REPLAY} --no-shrink")).exits(1);
}

#[test]
fn a_right_answer_over_the_line_limit_is_not_the_engines_fault() {
    let unit = |id: i64| {
        let pos = [1000 + id % 6 * 3000, 1000 + id / 6 * 3000];
        json!({"tick": 0, "event": "unit", "id": id, "side": 0, "pos": pos, "radius": 100, "speed": 0})
    };
    let bench = filtered("cat");
    let script = Value::from_iter((0..30).map(unit));
    bench.write(
        "case.json",
        json!({"kind": "battle", "ticks": 100_000, "script": script}).to_string(),
    );
    let summary = bench.run(&format!("{REPLAY} --timeout 5m")).exits(3).json();
    assert!(summary["kinds"][0]["reasons"].to_string().contains("longer than 256 MiB"));
}
