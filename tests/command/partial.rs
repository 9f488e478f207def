//! Engines that have only some fields, movers or rules, or whose numbers are a little off.

use serde_json::{Value, json};

use crate::bench::{Bench, text};

const CHECK: &str = "check --engine 'sh engine.sh' --kind contact --cases 100 --jobs 1";
const ONLY_POS: &str = r#"s/,"facing":[^}]*//g"#;

/// A bench whose engine has more in its greeting, and passes each answer of `serve` through `sed`.
fn edited(greeting: &str, edit: &str, serve: &str) -> Bench {
    let bench = Bench::new();
    let script = format!(
        r#"twinstep serve {serve} | while read -r line; do
            printf '%s\n' "$line" | sed -e '/"protocol"/s/}}$/{greeting}}}/' -e '/"protocol"/!{edit}'
        done"#
    );
    bench.write("engine.sh", script);
    bench
}

#[test]
fn only_the_named_fields_are_compared_and_the_verdict_names_the_rest() {
    let left_out = "and all agree; left out: dropped, facing, offset, reached";
    edited("", ONLY_POS, "").run(&format!("{CHECK} --fields pos")).exits(0).says(left_out);
    edited(r#","fields":["pos"]"#, ONLY_POS, "").run(CHECK).exits(0).says(left_out);
    let wrong = edited(r#","fields":["pos"]"#, ONLY_POS, "--canary light-mass");
    wrong.run(&format!("{CHECK} --no-shrink --fail-fast")).exits(1).says(".pos: the reference has");
    wrong.run("view twinstep-out/findings --engine 'sh engine.sh' --out page.html").exits(0);
    // A field that is named must be there.
    edited("", ONLY_POS, "")
        .run(&format!("{CHECK} --fields pos,offset --no-shrink"))
        .exits(1)
        .says("the engine nothing");
}

#[test]
fn a_bug_outside_the_fields_is_passed_over() {
    let line = "replay example:tower-crowd --canary kept-waypoint --fields";
    Bench::new().run(&format!("{line} pos")).exits(0);
    let finding = Bench::new().run(&format!("{line} pos,dropped --json")).finding();
    assert!(text(&finding["replay"]).ends_with("--fields dropped,pos"));
}

#[test]
fn fields_that_leave_nothing_to_compare_never_pass() {
    let bench = Bench::new();
    bench.run("check --fields position").exits(2).says("no outcome has a field `position`");
    bench.run("check --tolerance position=1").exits(2).says("no outcome has a field `position`");
    bench.run("check --tolerance pos=-1").exits(2).says("expected a finite number");
    bench.run("check --fields pos --kind route").exits(2).says("has none of the fields");
    bench.run("check --fields pos --cases 5").exits(0).says("kinds left out: route");
    bench.run("replay example:knight-route --fields pos").exits(3).says("no case was compared");
}

#[test]
fn a_tolerance_allows_fractions_up_to_its_bound() {
    let bench = edited("", r#"s/"pos":\[\([0-9]*\)/&.5/g"#, "");
    bench.run(&format!("{CHECK} --tolerance pos=0.5")).exits(0).says("tolerated: pos within 0.5");
    bench.run(&format!("{CHECK} --tolerance pos=0.4 --no-shrink")).exits(1).says(".5, ");
    bench.run(&format!("{CHECK} --tolerance facing=1 --no-shrink")).exits(1);
}

#[test]
fn an_engine_whose_every_answer_lacks_a_field_is_told_at_once() {
    let ran = edited("", ONLY_POS, "")
        .run("check --engine 'sh engine.sh' --kind contact --json --jobs 1");
    let summary = ran.exits(1).says("or give --fields").json();
    assert!(summary["compared"].as_u64() < Some(200), "{summary:#}");
    assert_eq!(summary["findings"][0]["shrink_steps"], 0);
}

#[test]
fn generated_cases_keep_to_the_movers_and_rules_of_a_greeting() {
    let bench =
        edited(r#","movers":["walker"],"rules":{"water":["priced"],"wter":[1]}"#, "s/x/x/", "");
    let line = r#"check --engine "sh -c 'tee given | sh engine.sh'" --kind route --cases 100 --jobs 1 --json"#;
    let summary = bench.run(line).exits(0).says("unknown rule `wter`").json();
    assert_eq!(summary["unsupported"], 0);
    assert_within_bounds(&bench.read("given"));
}

#[test]
fn generate_takes_the_same_bounds_as_flags() {
    let bench = Bench::new();
    assert_within_bounds(
        &bench.run("generate --kind route --movers walker --rule water=priced").exits(0).stdout,
    );
    let small = bench.run("generate --kind contact --max-bodies 3 --standard-only").exits(0).stdout;
    let is_small =
        |case: Value| case["bodies"].as_array().unwrap().len() <= 3 && case["board"].is_null();
    assert_eq!(cases(&small).map(is_small).filter(|&it| it).count(), 100);
    bench.run("generate --movers swimmer").exits(2).says("unknown mover `swimmer`");
}

fn cases(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn assert_within_bounds(lines: &str) {
    assert!(cases(lines).count() >= 100);
    for case in cases(lines) {
        assert!([json!(null), json!("walker")].contains(&case["mover"]), "{case}");
        assert!([json!(null), json!("priced")].contains(&case["rules"]["water"]), "{case}");
    }
}
