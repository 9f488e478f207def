//! `--against CMD`: a program as the reference.

use serde_json::{Value, json};

use crate::bench::{Bench, ROUTE, text};
use crate::programs::{RIGHT, WRONG, engine, on_jumpers};

/// A game whose law differs from the built-in one.
const GAME: &str = "--against 'twinstep serve --canary light-mass' --kind contact";
const CHECK: &str = "check --against 'sh engine.sh' --json --jobs 1 --cases 30";

#[test]
fn an_engine_is_held_to_the_program_and_not_to_the_law() {
    let bench = Bench::new();
    let same =
        bench.run(&format!("check {GAME} --canary light-mass --cases 300 --json")).exits(0).json();
    assert_eq!(same["reference"], "the canary light-mass");
    assert!(
        same["kinds"][0]["rules"][0]["cases"].as_u64() > Some(0),
        "the law still counts its rules"
    );

    let both = format!("{GAME} --canary light-mass --canary kept-waypoint");
    let finding = bench.run(&format!("check {both} --cases 300 --json")).finding();
    assert_eq!(finding["case"]["bodies"].as_array().unwrap().len(), 2);
    assert!(finding["explanation"].to_string().contains("only where the built-in law passes"));
    bench.shell(text(&finding["replay"])).exits(1).says("dropped");
    bench.run(&format!("fuzz {GAME} --canary light-mass --cases 200 --out night")).exits(0);
    assert!(bench.path("night/pool/contact").read_dir().unwrap().count() > 0);
}

#[test]
fn a_failure_of_the_program_is_named_as_its_own() {
    for (wrong, class, says) in [
        ("echo oops >&2; exit 7", "reference-crash", "the reference crashed"),
        ("echo nonsense", "reference-malformed", "the reference's answer is malformed"),
    ] {
        let finding = on_jumpers(wrong).run(CHECK).finding();
        assert_eq!((text(&finding["class"]), text(&finding["case"]["mover"])), (class, "jumper"));
        assert!(text(&finding["summary"]).starts_with(says));
    }
    let bench = engine("sleep 600");
    bench.write("case.json", ROUTE);
    let line = "replay case.json --against 'sh engine.sh' --json --no-shrink --timeout 200ms";
    assert_eq!(bench.run(line).finding()["class"], "reference-hang");
    bench.run("check --against ./missing").exits(3).says("the reference `./missing` did not start");
}

#[test]
fn what_the_program_declines_is_neither_sent_on_nor_compared() {
    let bench = on_jumpers(r#"echo '{"unsupported": "no jumpers"}'"#);
    bench.write("port.sh", on_jumpers("exit 7").read("engine.sh"));
    let summary = bench.run(&format!("{CHECK} --engine 'sh port.sh'")).exits(0).json();
    assert!(summary["kinds"][0]["reasons"]["by the reference: no jumpers"].as_u64() > Some(0));
    assert_eq!(summary["declined"], 0);
}

#[test]
fn a_vector_of_a_program_binds_only_the_engine() {
    let bench = Bench::new();
    let vectors = bench.run(&format!("generate {GAME} --cases 60 --outcomes")).exits(0).stdout;
    assert!(vectors.lines().all(|line| line.starts_with(r#"{"against":"the canary light-mass""#)));
    bench.write("game.jsonl", &vectors);
    bench.run("replay game.jsonl --canary light-mass").exits(0);
    bench.run("replay game.jsonl --canary light-mass --against 'twinstep serve'").exits(0);
    bench.run("replay game.jsonl").exits(1).says("the vector has");
    bench.run("shrink game.jsonl").exits(1).says("It is not shrunk: only the vector's outcome");
    bench.run(&format!("shrink game.jsonl {GAME}")).exits(1).says("the reference has");

    bench.write("silent.jsonl", vectors.replace(r#""against":"the canary light-mass","#, ""));
    let silent = bench.run("replay silent.jsonl --canary light-mass --json").exits(1).json();
    assert_eq!(silent["findings"][0]["class"], "stored-outcome");
    bench.run(&format!("replay silent.jsonl --canary light-mass {GAME}")).exits(0);
    bench.run("replay silent.jsonl --against 'twinstep serve'").exits(1).says("the stored outcome");
}

#[test]
fn promote_keeps_the_programs_outcome() {
    let bench = engine(WRONG);
    bench.write("case.json", ROUTE);
    bench.run("promote case.json --against 'sh engine.sh' --name own --to kept").exits(0);
    bench.run("promote kept/own.jsonl --name own --to again").exits(0);
    let vector: Value = serde_json::from_str(&bench.read("again/own.jsonl")).unwrap();
    assert_eq!(
        (&vector["against"], &vector["outcome"]["goal"]),
        (&json!("script"), &json!([-1, -1]))
    );
    bench.run("replay again --engine 'sh engine.sh'").exits(0);
}

#[test]
fn explain_and_view_say_whose_working_it_is_and_where_the_program_leaves_it() {
    let bench = engine(WRONG);
    bench.write("case.json", ROUTE);
    bench.write("right.sh", engine(RIGHT).read("engine.sh"));
    bench
        .run("explain case.json --against 'sh engine.sh'")
        .exits(1)
        .says("The working below is the built-in law's, and not that of the program `script`.")
        .says("differ, first at goal: the built-in law has [6, 20], the program [-1, -1]")
        .says("The built-in law's working");
    let agreed = "The built-in law and the program agree on this case.";
    bench
        .run("explain case.json --against 'sh right.sh' --engine 'sh engine.sh'")
        .exits(1)
        .says(agreed);
    let page = bench.run("view case.json --against 'sh engine.sh' --out -").exits(0).stdout;
    assert!(page.contains("[-1,-1]"), "the page has the program's outcome");
    bench.run("run case.json --with reference --against 'sh engine.sh'").exits(0).says("[-1,-1]");
}

#[test]
fn shards_against_different_references_are_not_one_check() {
    let bench = Bench::new();
    bench.run("check --kind contact --cases 20 --shard 1/2 --out a").exits(0);
    bench
        .run("check --kind contact --cases 20 --shard 2/2 --out b --against 'twinstep serve'")
        .exits(0);
    bench.run("check --kind contact --cases 20 --shard 2/2 --out c --fields pos").exits(0);
    bench.run("merge a b c --out all").exits(3).says("missing shards");
}

#[test]
fn shrink_says_when_only_the_stored_outcome_fails() {
    let bench = Bench::new();
    bench.write(
        "vector.json",
        format!(r#"{{"case": {ROUTE}, "outcome": {{"goal": [0, 0], "nodes": []}}}}"#),
    );
    bench
        .run("shrink vector.json")
        .exits(1)
        .says("It is not shrunk: only the stored outcome fails");
}
