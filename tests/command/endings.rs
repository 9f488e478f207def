//! However a run ends, it writes each report that was asked for, and leaves no earlier one.

use std::process::{Child, Command};

use crate::bench::{Bench, ROUTE, Ran};
use crate::campaign::record;
use crate::programs::{RIGHT, WRONG, engine, eventually};

const REPORTS: &str = "--junit j.xml --markdown m.md";
/// No wait for the engine ends by itself while a test runs.
const PATIENT: &str = "--engine 'sh engine.sh' --jobs 1 --timeout 1h --start-timeout 1h";
const STUCK: &str = "touch stuck; sleep 9999";

pub fn signalled(child: Child, signal: &str) -> Ran {
    let line = format!("kill -s {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    Ran::when_done(child)
}

/// Starts a command, and waits until its engine is stuck.
fn stuck(bench: &Bench, line: &str) -> Child {
    let _ = std::fs::remove_file(bench.path("stuck"));
    let child = bench.command(line).spawn().unwrap();
    eventually("the engine is stuck", || bench.path("stuck").exists());
    child
}

fn pass(bench: &Bench) {
    bench.run(&format!("check --kind route --cases 2 --out part {REPORTS}")).exits(0);
    assert_eq!(bench.junit("j.xml"), ["route passed"]);
}

#[track_caller]
fn assert_no_pass_is_left(bench: &Bench) {
    assert!(bench.junit("j.xml").iter().any(|test| test.ends_with(" error")));
    assert!(!bench.read("m.md").contains("PASS"));
}

#[test]
fn a_run_that_does_not_get_going_replaces_the_last_pass() {
    let bench = Bench::new();
    for (flags, status) in [("--engine ./absent", 3), ("--kind rout", 2), ("--canary finch", 2)] {
        for command in ["check", "replay example:knight-route", "fuzz --cases 200"] {
            for folder in ["part", "all"] {
                let _ = std::fs::remove_dir_all(bench.path(folder));
            }
            pass(&bench);
            let ran = bench.run(&format!("{command} --out part {flags} {REPORTS} --json"));
            assert_eq!(ran.exits(status).json()["compared"], 0);
            assert_no_pass_is_left(&bench);
            if !command.starts_with("replay") {
                bench.run("merge part --out all").exits(3);
            }
        }
    }
    assert!(!bench.read("part/report.html").contains("PASS"));
    pass(&bench);
    bench.run(&format!("merge nowhere {REPORTS}")).exits(2);
    assert_no_pass_is_left(&bench);
}

#[test]
fn a_killed_run_leaves_no_pass() {
    let bench = engine(STUCK);
    pass(&bench);
    let mut child = stuck(&bench, &format!("check --out part {REPORTS} {PATIENT}"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_no_pass_is_left(&bench);
    bench.run("merge part --out all").exits(3).says("it was killed");
}

#[test]
fn one_report_that_cannot_be_written_does_not_stop_another() {
    let bench = Bench::new();
    bench.write("file", "");
    let line = "check --kind route --cases 2 --junit file/j.xml --markdown m.md";
    bench.run(line).exits(2).says("file/j.xml");
    assert!(bench.read("m.md").contains("PASS"));
}

#[test]
fn an_interrupted_run_still_owes_its_other_cases() {
    let bench = engine(&format!("if [ $((n += 1)) -le 2 ]; then {RIGHT}; else {STUCK}; fi"));
    bench.write("cases.jsonl", format!("{ROUTE}\n").repeat(3));
    for (command, signal) in [("check", "INT"), ("check", "TERM"), ("replay cases.jsonl", "TERM")] {
        let child = stuck(&bench, &format!("{command} {PATIENT} {REPORTS} --json"));
        // An answer may still be in the pipe.
        let summary = signalled(child, signal).exits(3).says("interrupted").json();
        assert!(summary["compared"].as_u64().unwrap() <= 2);
        assert!(bench.junit("j.xml").contains(&"route error".to_owned()));
    }
}

#[test]
fn an_interrupted_run_reports_what_it_has_found() {
    let bench = engine(&format!("if mkdir once 2>/dev/null; then {WRONG}; else {STUCK}; fi"));
    bench.write("case.json", ROUTE);
    for command in ["check", "replay case.json", "fuzz --out night"] {
        let child = stuck(&bench, &format!("{command} {PATIENT} {REPORTS}"));
        signalled(child, "TERM").exits(1).says("Finding 1").says("\"kind\": \"route\"");
        assert_eq!(bench.junit("j.xml")[0], "route failure");
        std::fs::remove_dir(bench.path("once")).unwrap();
    }
    assert!(bench.read("night/report.html").contains("untriaged"));
    let child = stuck(&bench, "shrink case.json --engine 'sh engine.sh' --timeout 1h");
    assert_eq!(signalled(child, "INT").exits(1).json()["reach"], 1700);
}

#[test]
fn a_signal_ends_a_wait_for_a_greeting_or_for_input() {
    let bench = Bench::new();
    bench.write("engine.sh", STUCK);
    for command in ["check", "fuzz"] {
        signalled(stuck(&bench, &format!("{command} {PATIENT} {REPORTS}")), "TERM").exits(3);
        assert_no_pass_is_left(&bench);
    }

    bench.write("engine.sh", "touch stuck; exec twinstep serve");
    let mut child = stuck(&bench, &format!("replay - {PATIENT} {REPORTS}"));
    let _open = child.stdin.take();
    signalled(child, "INT").exits(3).says("interrupted");
    assert_no_pass_is_left(&bench);
}

#[test]
fn a_run_logs_and_a_campaign_saves_while_the_engine_is_silent() {
    let bench = engine(STUCK);
    let start = |command: &str, log: &str| {
        let log = std::fs::File::create(bench.path(log)).unwrap();
        bench.command(&format!("{command} {PATIENT}")).stderr(log).spawn().unwrap()
    };
    let (check, fuzz) = (start("check", "check.log"), start("fuzz --out night", "fuzz.log"));
    eventually("the check logs", || bench.read("check.log").contains("route: 0 of "));
    eventually("the campaign logs", || bench.read("fuzz.log").contains("left, 0 compared"));
    assert!(record(&bench, "night")["cursor"]["unfinished_seconds"].as_f64() > Some(1.0));
    signalled(check, "TERM").exits(3);
    signalled(fuzz, "TERM").exits(3).says("route: no case was compared");
}

#[test]
fn a_kind_is_one_junit_test_however_it_does() {
    let bench = Bench::new();
    let results = |flags: &str| {
        bench.run(&format!("check --kind route --kind contact --cases 300 --junit j.xml {flags}"));
        bench.junit("j.xml")
    };
    assert_eq!(results(""), ["route passed", "contact passed"]);
    assert_eq!(
        results("--canary kept-waypoint --canary no-charge"),
        ["route passed", "contact failure"]
    );
    assert_eq!(results("--engine ./absent"), ["route error", "contact error"]);
}

#[test]
fn junit_is_well_formed_for_any_text() {
    let bench =
        engine(r"printf '\357\277\277 \357\277\276 \000 \033 \377 \355\240\200 ]]>\n' >&2; exit 1");
    bench.write("engine.sh", bench.read("engine.sh").replace("script", r"\uffff"));
    bench.write("cases/a.json", ROUTE);
    bench.write("cases/\u{ffff}\u{1}.json", "\u{fffe}");
    bench.run("replay cases --engine 'sh engine.sh' --no-shrink --junit j.xml").exits(2);
    assert_eq!(bench.junit("j.xml"), ["route failure", "run error"]);
}
