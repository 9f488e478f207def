//! `check --exhaust`, as the command line has it. The harness's own tests have the verdict in full.

use crate::bench::Bench;
use crate::endings::signalled;
use crate::programs::{RIGHT, engine, eventually};

#[test]
fn domains_are_listed_and_a_wrong_request_says_what_is_allowed() {
    let bench = Bench::new();
    bench.run("domains").exits(0).says("routes: 10616832 cases of route");
    bench.run("check --exhaust rotes").exits(2).says("expected one of routes, pairs, steps");
    bench.run("check --exhaust routes --kind march").exits(2).says("none of `march`");
    for flag in ["--seed 2", "--max-unsupported 1"] {
        bench.run(&format!("check --exhaust routes {flag}")).exits(2).says("cannot be used with");
    }
}

#[test]
fn a_refused_run_replaces_the_last_pass() {
    let bench = Bench::new();
    bench.run("check --exhaust steps --cases 2 --kind contact --out part").exits(0);
    bench.run("check --exhaust step --out part").exits(2);
    bench.run("merge part --out all").exits(3).says("unknown domain");
}

#[test]
fn every_report_says_that_a_part_is_not_the_whole() {
    let bench = Bench::new();
    let sides = "--engine 'twinstep serve' --against 'twinstep serve --with reference'";
    let reports = "--json --junit j.xml --markdown m.md";
    let line = format!("check --exhaust pairs --shard 5/99991 {sides} {reports} --out part");
    let summary = bench.run(&line).exits(0).json();
    assert_eq!(summary["compared"], 66);
    assert_eq!(summary["domains"][0]["exhausted"], false);
    for report in ["j.xml", "m.md"] {
        assert!(bench.read(report).contains("the domain pairs (6591896 cases) is not exhausted"));
    }
    bench.run("merge part --out all").exits(3).says("missing shards").says("domain pairs");
}

#[test]
fn two_programs_that_greet_alike_do_not_share_a_domain() {
    let bench = engine(RIGHT);
    bench.write("other.sh", bench.read("engine.sh"));
    for (shard, script, out) in [(1, "engine", "a"), (2, "other", "b"), (2, "engine", "c")] {
        let flags = format!("--shard {shard}/2 --engine 'sh {script}.sh' --out {out}");
        bench.run(&format!("check --exhaust routes --cases 4 {flags}")).exits(0);
    }
    bench.run("merge a b --out ab").exits(3).says("missing shards").says("(sh other.sh)");
    bench.run("merge a c --out ac").exits(0).says("is not exhausted");
}

#[test]
fn a_reference_with_other_kinds_cannot_stand_for_a_domain() {
    let bench = Bench::new();
    let greeting = r#"{"protocol": 1, "name": "own", "kinds": ["sum"], "generates": true}"#;
    bench.write("own.sh", format!("echo '{greeting}'\ncat >/dev/null\n"));
    bench.run("check --exhaust routes --against 'sh own.sh'").exits(3).says("kinds of its own");
}

#[test]
fn a_signal_leaves_no_pass() {
    let bench = engine(&format!("touch begun; {RIGHT}"));
    let line = "check --exhaust routes --engine 'sh engine.sh' --jobs 1 --out part";
    let child = bench.command(line).spawn().unwrap();
    eventually("it has begun", || bench.path("begun").exists());
    signalled(child, "INT").exits(3).says("interrupted").says("is not exhausted");
    bench.run("merge part --out all").exits(3).says("is not exhausted");
}
