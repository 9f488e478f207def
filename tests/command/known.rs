//! `--known DIR`: only new bugs fail a run.

use crate::bench::{Bench, text};

const CHECK: &str = "check --kind contact --cases 1000";

/// A bench with the findings of `canary` in the folder `known`.
fn knowing(canary: &str) -> Bench {
    let bench = Bench::new();
    bench.run(&format!("{CHECK} --canary {canary} --out known")).exits(1);
    bench
}

#[test]
fn a_known_bug_is_listed_and_so_is_a_mended_one() {
    let bench = knowing("kept-waypoint");
    let line = format!("{CHECK} --known known --canary kept-waypoint --seed 2 --junit gate.xml");
    bench
        .run(&line)
        .exits(0)
        .says("known: contact units[0].dropped")
        .says("PASS: 0 new findings and 1 known");
    assert!(!bench.read("gate.xml").contains("<failure"));
    assert_eq!(bench.path("twinstep-out/findings").read_dir().into_iter().flatten().count(), 0);
    bench.run(&format!("{line} --fail-fast")).exits(0);
    bench
        .run(&format!("{CHECK} --known known"))
        .exits(0)
        .says("mended: known/findings/contact-units-dropped");
}

#[test]
fn a_new_bug_in_the_same_field_is_still_found() {
    for (old, new) in [("no-charge", "grounded-flyers"), ("light-mass", "no-charge")] {
        let (bench, line) = (knowing(old), format!("{CHECK} --known known --canary {old}"));
        bench.run(&line).exits(0);
        let summary = bench.run(&format!("{line} --canary {new} --json")).exits(1).json();
        assert!(text(&summary["known"][0]["field"]).ends_with("pos"));
        bench.run(&format!("replay twinstep-out/findings --canary {new}")).exits(1);
    }
}

#[test]
fn campaigns_shards_and_a_folders_own_findings_can_be_known() {
    let bench = knowing("kept-waypoint");
    let flags = "--canary kept-waypoint --known known";
    for shard in 1..=2 {
        bench.run(&format!("{CHECK} {flags} --shard {shard}/2 --out s{shard}")).exits(0);
    }
    bench.run("merge s1 s2 --out all").exits(0).says("1 known");
    bench
        .run(&format!("fuzz --kind contact --for 1s {flags} --out night"))
        .exits(0)
        .says("1 known");
    for _ in 0..2 {
        bench.run(&format!("{CHECK} {flags} --out known")).exits(0).says("1 known");
    }
}

#[test]
fn a_known_vector_that_cannot_be_shrunk_excuses_only_itself() {
    let bench = Bench::new();
    let line = "generate --kind contact --cases 60 --outcomes --against 'twinstep serve --canary light-mass'";
    bench.write("game.jsonl", bench.run(line).stdout);
    bench.run("replay game.jsonl --out known").exits(1);
    bench.run("replay known/findings --known known/findings").exits(0);
    bench.run("replay game.jsonl --known known/findings").exits(1);
}

#[test]
fn known_cases_that_cannot_be_read_or_shrunk_are_refused() {
    let bench = Bench::new();
    bench.run(&format!("{CHECK} --known missing")).exits(2).says("missing");
    bench.write("known/bad.json", "{");
    bench.run(&format!("{CHECK} --known known")).exits(2).says("bad.json");
    bench.run(&format!("{CHECK} --known known --shrink-budget 0")).exits(2).says("by shrinking");
}

#[test]
fn a_new_bug_that_spoils_a_known_case_is_not_taken_for_the_known_one() {
    let bench = Bench::new();
    let check = "check --kind contact --cases 2000 --canary kept-waypoint";
    bench.run(&format!("{check} --out known")).exits(1);
    let both = bench.run(&format!("{check} --canary light-mass --known known"));
    both.exits(1).says("now fails in another way").says("known: contact units[0].dropped");
}
