//! From a divergence to a regression test: grouping, `shrink`, `explain`, `view` and `promote`.

use serde_json::Value;

use crate::bench::{Bench, ROUTE, text};

fn found(bench: &Bench, kind: &str, canary: &str) -> Value {
    bench.run(&format!("check --kind {kind} --canary {canary} --fail-fast --json")).finding()
}

#[test]
fn one_bug_is_one_finding_and_two_are_two() {
    let counts = |canaries: &str| {
        let line = format!("check --kind contact --cases 3000 --json {canaries}");
        let findings = Bench::new().run(&line).exits(1).json()["findings"].take();
        findings
            .as_array()
            .unwrap()
            .iter()
            .map(|f| f["count"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    let one = counts("--canary kept-waypoint");
    assert!(one.len() == 1 && one[0] > 100, "{one:?}");
    assert_eq!(counts("--canary kept-waypoint --canary no-charge").len(), 2);
    // Flying changes two rules, who collides and who is kept off the water.
    let few = counts("--canary grounded-flyers");
    assert!(few.len() <= 4 && few[0] > 100, "{few:?}");
}

#[test]
fn a_contact_bug_that_shows_in_battles_too_is_one_finding() {
    let line = "check --kind contact --kind battle --cases 300 --canary no-charge --json";
    let summary = Bench::new().run(line).exits(1).json();
    let failed = [0, 1].map(|kind| summary["kinds"][kind]["failed"].as_u64().unwrap());
    assert!(failed[0] > 0 && failed[1] > 0, "{failed:?}");
    assert_eq!(summary["findings"][0]["count"], failed[0] + failed[1]);
}

#[test]
fn a_finding_goes_through_every_command() {
    let bench = Bench::new();
    let finding = found(&bench, "contact", "no-charge");
    let (small, original) = (text(&finding["file"]), text(&finding["original"]));
    let replay = shell_words::split(text(&finding["replay"])).unwrap();
    assert_eq!(
        bench.run(&(shell_words::join(&replay[1..]) + " --json")).finding()["field"],
        finding["field"]
    );
    bench.run(&format!("replay {small} {original}")).exits(0);

    let shrunk = bench.run(&format!("shrink {original} --canary no-charge")).exits(1).json();
    assert_eq!(shrunk["bodies"], finding["case"]["bodies"]);
    bench.run(&format!("shrink {original}")).exits(0).says("nothing to shrink");
    bench
        .run(&format!("shrink {original} --canary no-charge --shrink-budget 1ns"))
        .says("cut short");
    bench
        .run(&format!("explain {small} --canary no-charge"))
        .exits(1)
        .says("§3.2 a mover lighter than");
    bench.run(&format!("view {small} --canary no-charge --out page.html")).exits(0);
    assert!(bench.read("page.html").contains(text(&finding["field"])));

    bench.run(&format!("promote {small} --to suite --name 'Charged, not turned'")).exits(0);
    assert!(bench.read("suite/charged-not-turned.jsonl").contains("\"outcome\":"));
    bench.run("replay suite --canary no-charge").exits(1);
    bench.run("replay suite").exits(0);
}

#[test]
fn a_battles_bad_tick_is_offered_as_one_step() {
    let bench = Bench::new();
    let step = found(&bench, "battle", "water-wall")["step"].take();
    let again = bench.run(&format!("replay {} --canary water-wall --json", text(&step))).finding();
    assert_eq!(again["kind"], "route");
}

#[test]
fn promoting_never_replaces_a_test_or_leaves_the_corpus() {
    let bench = Bench::new();
    let promote = |case: &str| {
        bench.run_on("promote - --note '../../Up & <away>' --json", case).exits(0).json()
    };
    let first = promote(ROUTE)["file"].take();
    assert_eq!(
        std::path::Path::new(text(&first)),
        std::path::Path::new("corpus/route-up-away.json")
    );
    assert_eq!(promote(ROUTE)["file"], first);
    assert_ne!(promote(&ROUTE.replace("1700", "1800"))["file"], first);
    assert!(bench.read("corpus/route-up-away.json").contains("../../Up & <away>"));
    let outcome = bench.run_on("run -", ROUTE).stdout;
    assert!(bench.read("corpus/route-up-away.snap").ends_with(&format!("---\n{outcome}")));
    assert_eq!(bench.run("replay --json").exits(0).json()["compared"], 2);
}

#[test]
fn a_wrong_stored_outcome_fails_a_replay() {
    let bench = Bench::new();
    let vector = format!(r#"{{"case": {ROUTE}, "outcome": {{"goal": null, "nodes": []}}}}"#);
    let finding = bench.run_on("replay - --json", &vector).finding();
    assert_eq!((text(&finding["class"]), text(&finding["field"])), ("stored-outcome", "goal"));
}

#[test]
fn a_fuzzers_crash_file_is_the_case_that_its_target_made() {
    use twinstep::laws::lanes::Contact;
    use twinstep_harness::{Case, Kind, Scope, Unstructured};

    let bench = Bench::new();
    let bytes: Vec<u8> = (0..2_000_u32).map(|i| (i * i / 7) as u8).collect();
    let case =
        Case::new::<Contact>(Contact::generate(&mut Unstructured::new(&bytes), &Scope::default()));
    let outcome = bench.run_on("run -", &case.to_json()).exits(0).stdout;
    bench.write("artifacts/contact/crash-1", &bytes);
    bench.write("bytes", &bytes);
    bench.write("crash-empty", "");
    assert!(bench.run("run artifacts/contact/crash-1").exits(0).stdout.starts_with(&outcome));
    assert!(bench.run("run bytes --kind contact").exits(0).stdout.starts_with(&outcome));
    bench.run("explain crash-empty").exits(0);
    bench.run("explain bytes").exits(2);
}

#[test]
fn a_finding_that_cannot_be_saved_is_still_reported() {
    let bench = Bench::new();
    bench.write("taken", "a file, not a folder");
    let line = "check --kind route --canary water-wall --fail-fast --out taken";
    bench.run(line).exits(1).says("not saved").says("\"kind\": \"route\"");
}
