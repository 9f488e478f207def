//! What users stored with a release keeps opening. Nothing in `tests/stored/` is ever regenerated:
//! a new format gets a folder of its own.

use serde_json::Value;

use crate::bench::{Bench, project};

fn with_format_1() -> Bench {
    let bench = Bench::new();
    bench.copy_in(&project().join("tests/stored/format-1"), ".");
    bench
}

#[test]
fn cases_vectors_and_histories_of_format_1_replay() {
    let summary = with_format_1().run("replay cases --json").exits(0).json();
    assert_eq!(summary["compared"], 13);
    assert_eq!(summary["kinds"].as_array().unwrap().len(), 6);
}

#[test]
fn a_walk_recording_of_format_1_scores() {
    let score = with_format_1().run("score walk.json --json").exits(0).json();
    assert_eq!((score["exact"].as_u64(), score["total"].as_u64()), (Some(2), Some(2)));
}

#[test]
fn folders_of_format_1_resume_and_merge() {
    let bench = with_format_1();
    let stored: serde_json::Value =
        serde_json::from_str(&bench.read("campaign/campaign.json")).unwrap();
    let stored = &stored["summary"];
    let merged = bench.run("merge campaign check --out all --json").exits(1).json();
    assert_eq!(merged["findings"].as_array().unwrap().len(), 2);

    let resumed = bench
        .run("fuzz --cases 200 --out campaign --kind contact --canary kept-waypoint --json")
        .exits(1)
        .json();
    assert_eq!(resumed["seed"], stored["seed"]);
    assert!(resumed["compared"].as_u64() > stored["compared"].as_u64());
    assert_eq!(resumed["findings"][0]["case"], stored["findings"][0]["case"]);
}

#[test]
fn stored_shards_and_their_merge_fit_together() {
    let bench = with_format_1();
    bench.run("merge shards-1-and-2 --out a").exits(3).says("seed 1: 3/3");
    let march =
        |line: &str| bench.run(&format!("{line} --json")).exits(0).json()["kinds"][0].take();
    // Today's generator makes other cases of a seed, so each rule's count is the shards' own sum.
    let stored = |file: &str| {
        let record: Value = serde_json::from_str(&bench.read(file)).unwrap();
        record["summary"]["kinds"][0].clone()
    };
    let counts = |tally: &Value| {
        let rules = tally["rules"].as_array().unwrap().iter().map(|rule| &rule["cases"]);
        Vec::from_iter(
            [&tally["cases"], &tally["compared"]].into_iter().chain(rules).flat_map(Value::as_u64),
        )
    };
    let sum =
        |one, other| Vec::from_iter(counts(&one).iter().zip(counts(&other)).map(|(a, b)| a + b));
    let whole = march("merge shard-2 shard-3 shards-1-and-2 --out b");
    assert_eq!(whole["cases"], 30);
    assert_eq!(
        counts(&whole),
        sum(stored("shards-1-and-2/campaign.json"), stored("shard-3/summary.json"))
    );
    let new = march("check --kind march --cases 30 --shard 3/3 --out new");
    assert_eq!(
        counts(&march("merge a new --out a")),
        sum(stored("shards-1-and-2/campaign.json"), new)
    );
}

#[test]
fn a_stored_campaigns_finding_can_be_mended() {
    let bench = with_format_1();
    bench.run("merge campaign --out all").exits(1);
    bench.run("fuzz --cases 200 --out campaign --kind contact").exits(0).says("mended since");
    bench.run("merge campaign --out all").exits(0);
}

#[test]
fn a_record_with_evidence_and_a_long_history_open() {
    let bench = with_format_1();
    assert_eq!(bench.run("merge evidence --out all --json").finding()["kind"], "march");
    bench.run("fuzz --cases 200 --kind march --out evidence").exits(0).says("mended since");
    let registry = twinstep::laws::registry();
    let entries = Vec::from_iter(registry.read(&bench.path("long-history.jsonl")));
    assert!(matches!(entries.as_slice(), [Ok(entry)] if entry.history.len() == 301));
}

#[test]
fn a_failing_record_of_format_1_is_merged_without_its_commands() {
    let bench = with_format_1();
    let record = bench.read("evidence/campaign.json");
    assert!(record.contains("--canary late-clock"));
    bench.write(
        "evidence/campaign.json",
        record.replace("--canary late-clock", "--engine opensesame"),
    );
    bench.run("merge evidence --out all").exits(1);
    assert!(
        !["campaign.json", "report.html"]
            .iter()
            .any(|it| bench.read(&format!("all/{it}")).contains("--engine opensesame"))
    );
}
