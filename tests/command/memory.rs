//! A folder remembers each finding's life and its pool, and stays small.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::bench::{Bench, text};
use crate::campaign::record;

const NIGHT: &str = "fuzz --kind contact --cases 300 --no-shrink --out night";
const BUG: &str = "--canary no-charge";

/// The builds of its first sighting, its mending, its last pass and its return.
fn builds(life: &Value) -> Value {
    json!(["first_seen", "mended", "last_passed", "returned"].map(|it| &life[it]["build"]))
}

#[test]
fn a_finding_keeps_its_name_through_its_life() {
    let bench = Bench::new();
    let night = |flags: &str| bench.run(&format!("{NIGHT} --seed 1 --json {flags}")).json();
    night("--build a");
    night("--build b");
    let first = night(&format!("--build c {BUG}"))["findings"][0]["life"].clone();
    assert_eq!(builds(&first), json!(["c", null, "b", null]));
    assert_eq!(night(&format!("--build d {BUG}"))["findings"][0]["life"], first);

    let name = text(&first["name"]);
    bench.run(&format!("{NIGHT} --build e")).exits(0).says(&format!("mended: {name}"));
    let mended = night("--build f")["mended_findings"].clone();
    let mended = mended.as_array().unwrap().iter().find(|it| it["life"]["name"] == name).unwrap();
    assert_eq!(builds(&mended["life"]), json!(["c", "e", "f", null]));
    assert!(bench.read("night/report.html").contains(name));

    for build in ["g", "h"] {
        let check = format!("check --kind contact --cases 300 --out night --json {BUG}");
        let back = bench.run(&format!("{check} --build {build}")).json();
        let mut lives = back["findings"].as_array().unwrap().iter().map(|it| &it["life"]);
        let life = lives.find(|life| life["name"] == name).unwrap();
        assert_eq!(builds(life), json!(["c", "e", "f", "g"]));
    }
    assert!(bench.read("night/report.html").contains("git bisect start g f --"));
}

#[test]
fn a_life_goes_through_the_shards_and_merges_of_each_night() {
    let bench = Bench::new();
    let night = |seed: u32, flags: &str| {
        bench.shell("mkdir -p night && rm -rf 1 2 && cp -r night 1 && mv night 2").exits(0);
        for shard in 1..=2 {
            let own = format!("--seed {seed} --build v{seed} --shard {shard}/2 --out {shard}");
            bench.run(&format!("fuzz --kind contact --cases 300 {own} {flags}"));
        }
        bench.run("merge 1 2 --out night --json").json()
    };
    night(1, "");
    let life = night(2, BUG)["findings"][0]["life"].clone();
    assert_eq!(builds(&life), json!(["v2", null, "v1", null]));
    assert_eq!(night(3, BUG)["findings"][0]["life"], life);
    let mended = &night(4, "")["mended_findings"][0]["life"];
    assert_eq!((&mended["name"], builds(mended)), (&life["name"], json!(["v2", "v4", "v4", null])));
}

#[test]
fn the_bisection_finds_the_commit_and_stops_if_its_good_end_is_bad() {
    let bench = Bench::new();
    let history = "git init -q . && git config user.name n && git config user.email n@example.com
        for n in 1 2 3 4 5 6; do
            case $n in 1|2) flags= ;; 5) flags=--broken ;; *) flags='--canary no-charge' ;; esac
            echo \"exec twinstep serve $flags # $n\" > port.in
            git add port.in && git commit -qm \"step $n\" && git tag v$n
        done";
    bench.shell(history).exits(0);
    let bisect = |good: &str| {
        let check =
            format!("twinstep check --kind contact --engine 'sh port' --no-shrink --out {good}");
        let nights = format!(
            "git checkout -q {good} && cp port.in port && {check} --cases 1 --build {good} >&2
            git checkout -q v6 && cp port.in port && {check} --cases 300 --build v6"
        );
        let report = bench.shell(&nights).exits(1).stdout;
        let line = report.lines().find_map(|line| line.trim().strip_prefix("bisect ")).unwrap();
        bench.shell(&format!("BUILD='cp port.in port'; {line}; git bisect reset")).stdout
    };
    let found = bisect("v1");
    assert!(found.contains("is the first bad commit") && found.contains("    step 3"), "{found}");
    assert!(!bisect("v3").contains("is the first bad commit"));
}

#[test]
fn the_example_script_bisects_past_a_commit_that_does_not_start() {
    let bench = Bench::new();
    bench.write("bisect.sh", include_str!("../../examples/bisect.sh"));
    let sides = "--against 'twinstep serve' --engine 'sh port'";
    let script = format!(
        "git init -q . && git config user.name n && git config user.email n@example.com
        for n in 1 2 3 4 5 6; do
            case $n in 1|2|4) flags= ;; 3) flags=--broken ;; *) flags='--canary no-charge' ;; esac
            echo \"exec twinstep serve $flags # $n\" > port
            git add port && git commit -qm \"step $n\" && git tag v$n
        done
        twinstep check --kind contact --cases 300 --no-shrink {sides} --out today
        git bisect start HEAD v1
        git bisect run sh bisect.sh replay today/findings --no-shrink {sides}
        git bisect log"
    );
    let log = bench.shell(&script).stdout;
    let logs = |verb, step| log.lines().any(|it| it.starts_with(verb) && it.ends_with(step));
    assert!(logs("# skip", "step 3") && logs("# first bad commit", "step 5"), "{log}");
}

#[test]
fn a_campaign_prunes_its_pool_and_loses_nothing_that_it_reached() {
    let bench = Bench::new();
    for seed in 1..=3 {
        bench.run(&format!("fuzz --kind contact --cases 1500 --seed {seed} --out {seed}")).exits(0);
    }
    bench.run("merge 1 2 3 --out night").exits(0);
    let pool = || {
        fs::read_dir(bench.path("night/pool/contact"))
            .unwrap()
            .map(|it| it.unwrap().path())
            .collect_vec()
    };
    let own = bench.path("night/pool/contact/mine.json");
    fs::write(&own, bench.read(pool()[0].to_str().unwrap()) + "  ").unwrap();
    let before = pool().len();
    let pairs = || {
        bench.run("fuzz --kind contact --cases 0 --out night");
        record(&bench, "night")["timeline"].as_array().unwrap().last().unwrap()["pairs"].clone()
    };
    let (whole, pruned) = (pairs(), pool().len());
    assert!(2 * pruned < before, "{pruned} of {before}");
    assert_eq!((pairs(), pool().len()), (whole, pruned));
    assert!(own.exists());
}

#[test]
fn a_record_stays_small_and_its_totals_true_however_often_it_is_resumed() {
    let bench = Bench::new();
    let resume = |times| {
        for _ in 0..times {
            bench.run("fuzz --kind march --cases 3 -j 1 --out night").exits(0);
        }
        bench.read("night/campaign.json").len()
    };
    let early = resume(8);
    bench.shell("cp -r night copy").exits(0);
    // Each leaves only its name and a point of the timeline, until there are too many of those.
    assert!(resume(24) < early + early / 2);
    assert_eq!(record(&bench, "night")["evidence"]["runs"].as_object().unwrap().len(), 6);
    for command in ["merge night", "merge copy night", "merge night copy"] {
        assert_eq!(bench.run(&format!("{command} --out all --json")).json()["compared"], 32 * 3);
    }
}

#[test]
fn a_merge_of_many_shards_is_small_and_judged_like_one_of_few() {
    const SHARDS: usize = 70;
    let bench = Bench::new();
    let shards = |check: &str, name: &str| {
        for shard in 1..=SHARDS {
            bench.run(&format!("check {check} -j 1 --shard {shard}/{SHARDS} --out {name}{shard}"));
        }
        (1..=SHARDS).map(|shard| format!("{name}{shard}")).collect_vec()
    };
    let merge = |folders: &[String], more: &str| {
        bench.shell(&format!(
            "rm -rf all; twinstep merge {} {more} --out all --json",
            folders.join(" ")
        ))
    };
    let whole = bench.run("check --kind march --out whole --json").exits(0).json()["kinds"].clone();
    let good = shards("--kind march", "good");
    bench.run(&format!("check --kind march --shard 9/{SHARDS} --out again")).exits(0);
    for more in ["", "again good3", "whole"] {
        assert_eq!(merge(&good, more).exits(0).json()["kinds"], whole, "{more}");
    }
    assert!(merge(&good[1..], "").exits(3).stdout.contains("missing shards of the check"));
    assert!(bench.read("all/campaign.json").len() < 3 * bench.read("good1/summary.json").len());
    bench.shell("mv all most").exits(0);
    assert_eq!(merge(&good[..5], "most").exits(0).json()["kinds"], whole);

    // A floor that the shards miss between them.
    let unfired = r#"sed -i -E 's/("name": "[a-z.-]*", "cases": )[0-9]+/\10/' good*/summary.json"#;
    bench.shell(&unfired.replace("-i", "-i.old")).exits(0);
    assert!(merge(&good, "").exits(3).stdout.contains("never fired"));

    let check = "--kind march --cases 700 --canary late-clock --no-shrink";
    let failed = bench.run(&format!("check {check} --json")).json()["kinds"][0]["failed"].clone();
    let merged = merge(&shards(check, "bad"), "").exits(1).json();
    let counts =
        merged["findings"].as_array().unwrap().iter().map(|it| it["count"].as_u64().unwrap());
    assert_eq!(counts.sum::<u64>(), failed);
    bench.run("check --kind march --cases 1 --out all").exits(0);
    bench.run("merge all --out last").exits(0);
}
