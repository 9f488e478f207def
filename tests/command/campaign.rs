//! `fuzz` and `merge`: resuming, sharing a folder, and joining folders.

use std::process::Child;

use serde_json::Value;

use crate::bench::{Bench, text};
use crate::endings::signalled;
use crate::programs::eventually;

const FUZZ: &str = "fuzz --kind contact --jobs 1 --json";

pub fn record(bench: &Bench, folder: &str) -> Value {
    let text = std::fs::read_to_string(bench.path(&format!("{folder}/campaign.json")));
    text.map_or(Value::Null, |text| serde_json::from_str(&text).expect("it is never half written"))
}

/// Starts a long campaign, and waits until it has a finding and has gone on past it.
fn under_way(bench: &Bench) -> Child {
    let child =
        bench.command(&format!("{FUZZ} --for 1h --out night --canary no-charge")).spawn().unwrap();
    eventually("it has counted a bug twice", || {
        record(bench, "night")["summary"]["findings"][0]["count"].as_u64() > Some(1)
    });
    child
}

#[test]
fn a_killed_campaign_resumes_with_nothing_lost_and_holds_its_folder_until_then() {
    let bench = Bench::new();
    let mut child = under_way(&bench);
    bench
        .run(&format!("{FUZZ} --cases 200 --out night"))
        .exits(2)
        .says("another run is using this folder");
    child.kill().unwrap();
    child.wait().unwrap();

    let before = record(&bench, "night");
    let had = before["cursor"]["unfinished_seconds"].as_f64().unwrap();
    let resumed = bench.run(&format!("{FUZZ} --for {} --out night --canary no-charge", had + 2.0));
    let (after, before) = (resumed.exits(1).json(), &before["summary"]);
    assert_eq!(after["seed"], before["seed"]);
    assert!(after["compared"].as_u64() > before["compared"].as_u64());
    assert_eq!(after["findings"][0]["file"], before["findings"][0]["file"]);
    assert!(after["findings"][0]["count"].as_u64() > before["findings"][0]["count"].as_u64());
    assert!(bench.read("night/report.html").contains(text(&after["findings"][0]["field"])));
    bench.run("replay night/pool").exits(0);

    bench
        .run(&format!("{FUZZ} --cases 200 --out night"))
        .exits(0)
        .says("mended since the last run");
}

#[test]
fn a_merge_of_a_running_campaign_gives_way_to_a_later_one() {
    let bench = Bench::new();
    let mut child = under_way(&bench);
    let early = bench.run("merge night --out early --json").exits(1).json();
    eventually("it has gone on", || {
        record(&bench, "night")["summary"]["compared"].as_u64() > early["compared"].as_u64()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    for (folders, out) in [("early night", "a"), ("night early", "b")] {
        let merged = bench.run(&format!("merge {folders} --out {out} --json")).exits(1).json();
        assert_eq!(merged["kinds"], record(&bench, "night")["summary"]["kinds"]);
    }
}

#[test]
fn ctrl_c_ends_a_campaign_with_its_report() {
    let bench = Bench::new();
    signalled(under_way(&bench), "INT").exits(1);
    assert!(bench.read("night/report.html").contains("<dt>ended</dt><dd>interrupted<"));
    assert!(record(&bench, "night")["cursor"]["unfinished_seconds"].as_f64() > Some(0.0));
}

#[test]
fn a_case_that_was_saved_but_never_triaged_becomes_a_finding() {
    let bench = Bench::new();
    let check = "check --kind route --canary water-wall --cases 200 --fail-fast --json --out night";
    let original = bench.run(check).finding()["original"].take();
    let finding =
        bench.run(&format!("{FUZZ} --cases 200 --out night --canary water-wall")).finding();
    assert_eq!(
        (text(&finding["kind"]), finding["original"].is_string()),
        ("route", original.is_string())
    );
}

#[test]
fn merged_shards_of_a_check_are_the_whole_check() {
    let bench = Bench::new();
    let check = "check --kind contact --canary kept-waypoint --cases 600 --json";
    let whole = bench.run(check).exits(1).json();
    for shard in 1..=3 {
        bench.run(&format!("{check} --shard {shard}/3 --out part{shard}")).exits(1);
    }
    bench.run("merge part1 part2 --out all").exits(1);
    let merged = bench.run("merge all part2 part3 --out all --json").exits(1).json();
    assert_eq!(merged["kinds"], whole["kinds"]);
    assert_eq!(merged["findings"].as_array().unwrap().len(), 1);
    assert_eq!(merged["findings"][0]["count"], whole["findings"][0]["count"]);
    assert!(text(&merged["findings"][0]["file"]).starts_with("all/findings/"));
    bench.run("replay all --canary kept-waypoint --no-shrink").exits(1);
    bench.run("merge nowhere").exits(2).says("nowhere");
}

#[test]
fn a_folder_of_a_newer_format_is_refused_and_left_alone() {
    let bench = Bench::new();
    bench.write("night/campaign.json", r#"{"format": 3}"#);
    bench
        .run("fuzz --cases 200 --out night")
        .exits(2)
        .says("campaign.json: format: format 3 is newer");
    assert_eq!(bench.read("night/campaign.json"), r#"{"format": 3}"#);
}
