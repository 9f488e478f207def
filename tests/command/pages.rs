//! What a saved finding remembers, and the files that lead to it. `tests/page` looks at the pages.

use serde_json::{Value, json};

use crate::bench::{Bench, ROUTE, text};

#[test]
fn a_saved_finding_names_its_engine_to_any_other() {
    let bench = Bench::new();
    let finding = bench.run("replay example:tower-crowd --canary kept-waypoint --json").finding();
    assert!(bench.read(text(&finding["page"])).contains("kept-waypoint"));
    for file in ["file", "original"].map(|field| text(&finding[field])) {
        for command in ["view", "explain", "shrink"] {
            let said = bench.run(&format!("{command} {file}")).exits(0);
            assert!((said.stdout + &said.stderr).contains("--canary kept-waypoint"), "{command}");
            let said = bench.run(&format!("{command} {file} --canary kept-waypoint"));
            assert!(!(said.stdout + &said.stderr).contains("was saved when"), "{command}");
        }
    }
    bench.run(&format!("promote {} --name kept --to suite", text(&finding["file"]))).exits(0);
    assert!(!bench.read("suite/kept.jsonl").contains("$found_on"));
}

#[test]
fn a_command_in_a_file_is_shown_and_never_run() {
    let bench = Bench::new();
    let mut case: Value = serde_json::from_str(ROUTE).unwrap();
    case["$found_on"] = json!({"engine": "a\u{1b}[2J", "flags": "--engine 'touch ran'"});
    bench.write("case.json", case.to_string());
    for command in ["view", "explain"] {
        let said = bench.run(&format!("{command} case.json")).exits(0).says("touch ran");
        assert!(!said.stdout.contains('\u{1b}'));
    }
    bench.run("replay case.json").exits(0);
    assert!(!bench.path("ran").exists());
}

#[test]
fn a_check_that_passes_replaces_the_report_of_one_that_failed() {
    let bench = Bench::new();
    let check = "check --kind contact --cases 200 --out out";
    bench.run(&format!("{check} --canary kept-waypoint")).exits(1);
    assert!(bench.read("out/report.html").contains(r#"href="pages/contact-units-dropped-"#));
    bench.run(check).exits(0);
    assert!(bench.read("out/report.html").contains(">PASS"));
}

#[test]
fn rule_counts_are_shown_when_asked_for_and_rules_that_never_fired_always() {
    let shown = |flags| {
        let said = Bench::new().run(&format!("check --kind route {flags}")).exits(0);
        ["cases that fired each rule", "not reached"].map(|it| said.stdout.contains(it))
    };
    let runs = ["--cases 500", "--cases 500 --rule-counts", "--cases 2"];
    assert_eq!(runs.map(shown), [[false, false], [true, false], [false, true]]);
}
