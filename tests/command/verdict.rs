//! A pass is true, whatever was resumed, merged, killed or left out.

use std::fs;

use serde_json::Value;

use crate::bench::{Bench, ROUTE, text};
use crate::campaign::record;
use crate::programs::{CHECK, RIGHT, WRONG, engine, eventually};

const FUZZ: &str = "fuzz --kind route --jobs 1 --seed 1 --cases 200 --out night";
const DECLINE: &str = r#"echo '{"unsupported": "not yet"}'"#;

fn shard(bench: &Bench, shard: &str, out: &str) {
    bench.run(&format!("check --kind route --cases 40 --shard {shard} --out {out}")).exits(0);
}

/// The result of merging `folders` into a new one.
fn merged(bench: &Bench, folders: &str, status: i32) -> Value {
    let _ = fs::remove_dir_all(bench.path("merged"));
    bench.run(&format!("merge {folders} --out merged --json")).exits(status).json()
}

#[test]
fn a_kind_that_was_asked_for_must_be_compared() {
    let bench = engine(RIGHT);
    bench.write("engine.sh", bench.read("engine.sh").replace(r#""route""#, r#""route", "batle""#));
    bench.write("case.json", ROUTE);
    for command in ["check --cases 3", "replay case.json", "fuzz --cases 3"] {
        let line = format!("{command} --engine 'sh engine.sh' --jobs 1 --kind route");
        bench.run(&line).exits(0).says("listed by the engine, but not known here: batle");
        bench.run(&format!("{line} --kind battle")).exits(3).says("battle: asked for with --kind");
    }
    bench.run("replay case.json --kind route --kind march").exits(3).says("march: no case was");
}

#[test]
fn a_kind_that_is_wholly_declined_or_never_reached_is_no_pass() {
    let bench =
        engine(&format!("case $case in *'\"route\"'*) sleep 0.2; {RIGHT};; *) {DECLINE};; esac"));
    bench.write(
        "engine.sh",
        bench.read("engine.sh").replacen(r#""route""#, r#""route", "march""#, 1),
    );
    bench
        .run(&format!("{CHECK} --cases 2 --max-unsupported 1"))
        .exits(3)
        .says("march: no case was");
    let summary =
        bench.run("fuzz --for 1s --jobs 1 --engine 'sh engine.sh' --json").exits(3).json();
    assert!(summary["compared"].as_u64() > Some(0));
    assert_eq!(summary["shortfalls"], serde_json::json!(["march: no case was compared"]));
}

#[test]
fn a_resume_passes_only_on_what_its_own_engine_compared() {
    let bench = engine(RIGHT);
    let fuzz = format!("{FUZZ} --engine 'sh engine.sh' --json");
    let first = bench.run(&fuzz).exits(0).json();
    let right = bench.read("engine.sh");

    bench.write("engine.sh", right.replace(RIGHT, DECLINE));
    let declined = bench.run(&fuzz).exits(3).json();
    assert_eq!(declined["compared"], first["compared"]);
    merged(&bench, "night", 3);
    assert!(bench.read("night/report.html").contains("0 of them since the resume"));

    bench.write("engine.sh", right.replace("script", "another"));
    let other = bench.run(&fuzz).exits(0).json();
    assert_eq!(
        (text(&other["engine"]), &other["compared"]),
        ("another", &other["runs"][2]["compared"])
    );
    assert_eq!(
        (&other["runs"][0]["engine"], &other["runs"][0]["counted"]),
        (&first["engine"], &false.into())
    );
}

#[test]
fn a_finding_is_mended_only_when_its_original_passes_too() {
    let bench = Bench::new();
    let finding = bench.run(&format!("{FUZZ} --canary water-wall --fail-fast --json")).finding();
    let original = bench.run(&format!("run {} --canary water-wall", text(&finding["original"])));
    bench.write("wrong", original.exits(0).stdout);
    // Right on all but the original, which a campaign of another kind does not generate.
    let right = bench.run(&format!("run {}", text(&finding["original"]))).stdout;
    bench.write("right", right);
    bench.write(
        "engine.sh",
        r#"twinstep serve | while read -r line; do
             if [ "$line" = "$(cat right)" ]; then cat wrong; else printf '%s\n' "$line"; fi
           done"#,
    );
    let resume = "fuzz --kind march --jobs 1 --cases 200 --out night --json";
    let half = bench.run(&format!("{resume} --engine 'sh engine.sh' --no-shrink")).finding();
    assert_eq!(half["original"], finding["original"]);
    assert_ne!(half["case"], finding["case"]);
    bench.run(resume).exits(0).says("mended since the last run");
    merged(&bench, "night", 0);
}

#[test]
fn a_finding_stands_until_an_engine_has_passed_it() {
    let bench = engine(DECLINE);
    bench.run(&format!("{FUZZ} --canary water-wall --fail-fast")).exits(1);
    bench.run(&format!("{FUZZ} --engine 'sh engine.sh'")).exits(1).says("unsupported: not yet");
    bench.run(&format!("{FUZZ} --engine ./absent")).exits(1).says("did not start");

    // An engine that crashes on everything hides the bug, and does not mend it.
    bench.write("engine.sh", bench.read("engine.sh").replace(DECLINE, "exit 9"));
    bench.run(&format!("{FUZZ} --engine 'sh engine.sh' --no-shrink")).exits(1);
    let elsewhere = "fuzz --kind march --cases 200 --out night --canary water-wall --json";
    assert_eq!(bench.run(elsewhere).exits(1).json()["findings"][0]["class"], "divergence");

    fs::remove_dir_all(bench.path("night/findings")).unwrap();
    bench.run(FUZZ).exits(1).says("is gone");
}

#[test]
fn a_check_answers_for_the_failures_in_its_own_folder() {
    let bench = Bench::new();
    let check = "check --kind route --out part";
    bench.run(&format!("{check} --canary water-wall --cases 200")).exits(1);
    bench.run("check --kind route --canary water-wall --cases 1").exits(0);
    bench.run(&format!("{check} --canary water-wall --cases 1")).exits(1);
    bench.run("check --kind march --cases 1 --out part").exits(0);
    merged(&bench, "part", 1);
    bench.run(&format!("{check} --cases 1")).exits(0).says("mended since the last run");
    merged(&bench, "part", 0);
}

#[test]
fn a_failure_that_was_being_triaged_at_a_kill_is_a_finding() {
    let bench = engine(&format!("if mkdir once 2>/dev/null; then {WRONG}; else sleep 600; fi"));
    let line = "fuzz --for 1h --jobs 1 --timeout 10m --out night --engine 'sh engine.sh'";
    let mut child = bench.command(line).spawn().unwrap();
    eventually("it is recorded", || record(&bench, "night")["summary"]["findings"][0].is_object());
    child.kill().unwrap();
    child.wait().unwrap();
    let finding = merged(&bench, "night", 1)["findings"][0].take();
    assert_eq!(finding["untriaged"], true);
    assert!(bench.path(text(&finding["file"])).is_file());
}

#[test]
fn a_saved_case_that_no_record_names_is_no_pass_until_it_is_run_again() {
    let bench = engine(DECLINE);
    bench.run(FUZZ).exits(0);
    bench.write("night/findings/route-1.original.json", ROUTE);
    assert!(text(&merged(&bench, "night", 3)["shortfalls"][0]).contains("route-1.original.json"));
    bench.copy_in(&bench.path("night"), "copy");
    bench.run("check --cases 1 --out copy --engine 'sh engine.sh'").exits(3).says("not run again");
    bench.run(FUZZ).exits(0);
    bench.run("merge night --out merged").exits(0);

    bench.write("night/findings/damaged.original.json", "");
    bench.run(FUZZ).exits(3).says("damaged.original.json: empty");
    fs::remove_file(bench.path("night/findings/damaged.original.json")).unwrap();
    bench.run(FUZZ).exits(0);
}

#[test]
fn a_merge_names_the_shards_that_are_missing() {
    let bench = Bench::new();
    (1..=4).for_each(|part| shard(&bench, &format!("{part}/4"), &format!("p{part}")));
    assert!(text(&merged(&bench, "p1 p3", 3)["shortfalls"][0]).ends_with("seed 1: 2/4, 4/4"));
    merged(&bench, "p1 p2 p3 p4", 0);
    for other in ["--seed 2 --cases 40", "--cases 8", "--cases 40 --canary long-buff"] {
        bench.run(&format!("check --kind route --shard 4/4 --out other {other}")).exits(0);
        merged(&bench, "p1 p2 p3 other", 3);
    }

    bench.run(&format!("{FUZZ} --shard 2/3")).exits(0);
    assert_eq!(
        merged(&bench, "night", 3)["shortfalls"][0],
        "missing shards of the campaign on the built-in engine: 1/3, 3/3"
    );
}

#[test]
fn neither_order_nor_repeats_change_a_merge() {
    let bench = engine(DECLINE);
    shard(&bench, "1/2", "a");
    shard(&bench, "2/2", "b");
    shard(&bench, "1/2", "a-again");
    shard(&bench, "2/4", "part-of-b");
    let whole = merged(&bench, "a b", 0);
    assert_eq!(merged(&bench, "b a b", 0), whole);
    assert_eq!(merged(&bench, "part-of-b a-again b a", 0)["kinds"], whole["kinds"]);

    bench.run("check --cases 40 --shard 2/2 --out c --engine 'sh engine.sh'").exits(3);
    bench.run("merge a c --out ac").exits(3);
    assert_eq!(merged(&bench, "a ac", 3), merged(&bench, "ac a", 3));
    assert_eq!(merged(&bench, "a ac", 3), merged(&bench, "c a", 3));
}

#[test]
fn a_campaign_that_has_grown_is_merged_as_it_is_now() {
    let bench = Bench::new();
    bench.run(&format!("{FUZZ} --canary water-wall")).exits(1);
    bench.run("merge night --out old").exits(1);
    let resumed = bench.run(&format!("{FUZZ} --json")).exits(0).json();
    let grown = merged(&bench, "night", 0);
    assert_eq!(grown["kinds"], resumed["kinds"]);
    assert_eq!(merged(&bench, "old night", 0), grown);
    assert_eq!(merged(&bench, "night old", 0), grown);
}

#[test]
fn a_shard_that_did_not_start_is_owed_until_the_same_engine_runs_it() {
    let bench = engine(RIGHT);
    let check = |shard: &str, out: &str| {
        bench.run(&format!("{CHECK} --cases 4 --shard {shard} --out {out}"))
    };
    check("1/2", "a").exits(0);
    fs::rename(bench.path("engine.sh"), bench.path("aside")).unwrap();
    check("2/2", "b").exits(3);
    assert!(text(&merged(&bench, "a b", 3)["shortfalls"][0]).starts_with("shard 2/2: the engine"));
    shard(&bench, "1/1", "built-in");
    merged(&bench, "built-in b", 3);
    fs::rename(bench.path("aside"), bench.path("engine.sh")).unwrap();
    check("2/2", "retry").exits(0);
    merged(&bench, "a b retry", 0);
}

#[test]
fn a_folder_that_cannot_be_read_does_not_hide_the_others() {
    let bench = Bench::new();
    shard(&bench, "1/1", "good");
    bench.write("bad/campaign.json", "{");
    let summary = merged(&bench, "bad good", 2);
    assert!(text(&summary["errors"][0]).starts_with("bad/campaign.json"));
    assert_eq!(summary["kinds"][0]["cases"], 40);
}

#[test]
fn damage_to_a_campaign_costs_no_night() {
    let bench = Bench::new();
    bench.run(FUZZ).exits(0);
    let kept = fs::read_dir(bench.path("night/pool/route")).unwrap().map(|it| it.unwrap().path());
    kept.zip([&b""[..], b"\xff\xfe{", b"{\"kind\": 1}"])
        .for_each(|(file, bytes)| fs::write(file, bytes).unwrap());
    bench.run(FUZZ).exits(0).says("passed over in the pool");
    merged(&bench, "night", 0);

    fn replace_numbers(value: &mut Value, by: &Value, is_wanted: fn(&str) -> bool) {
        match value {
            Value::Array(entries) => {
                entries.iter_mut().for_each(|it| replace_numbers(it, by, is_wanted))
            }
            Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| match field {
                Value::Number(_) if is_wanted(name) => *field = by.clone(),
                _ => replace_numbers(field, by, is_wanted),
            }),
            _ => {}
        }
    }
    let mut sound = record(&bench, "night");
    sound["summary"] = "not needed beside the evidence".into();
    let is_time: fn(&str) -> bool = |name| name.ends_with("seconds");
    let is_count: fn(&str) -> bool =
        |name| ["cases", "compared", "route", "revision"].contains(&name);
    for (by, is_wanted) in
        [((-5).into(), is_time), (1e300.into(), is_time), (u64::MAX.into(), is_count)]
    {
        let mut edited = sound.clone();
        replace_numbers(&mut edited, &by, is_wanted);
        bench.write("night/campaign.json", edited.to_string());
        bench.run("merge night --out joined --junit j.xml").exits(0);
        bench.run(&format!("{FUZZ} --junit j.xml")).exits(0).says("is outside 0..=");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let (bench, folder) = (Bench::new(), OsStr::from_bytes(b"caf\xe9"));
    let run =
        |line: &str| crate::bench::Ran::when_done(bench.command(line).arg(folder).spawn().unwrap());
    let fuzz = "fuzz --kind route --cases 200 --seed 1 --json";
    run(&format!("{fuzz} --canary water-wall --fail-fast --out")).finding();
    run("check --kind route --canary water-wall --cases 200 --json --out").exits(1).json();
    run("merge --json --out all").exits(1).json();
    run("replay --json --canary water-wall --no-shrink").exits(1).json();
    run(&format!("{fuzz} --out")).exits(0).says("mended since the last run");
}
