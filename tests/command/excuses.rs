//! `--baseline` and `--known` excuse the very same answer to the very same case, and nothing else.

use std::fs;

use crate::bench::{Bench, ROUTE, text};
use crate::programs::{self, on_jumpers};

const CHECK: &str = "check --kind contact --cases 1000";

/// A bench with the findings of `canary` in the folder `known`.
fn knowing(canary: &str) -> Bench {
    let bench = Bench::new();
    bench.run(&format!("{CHECK} --canary {canary} --out known")).exits(1);
    bench
}

fn beside(canary: &str) -> String {
    format!("--canary {canary} --baseline 'twinstep serve --canary {canary}'")
}

#[test]
fn a_baseline_excuses_its_bug_on_any_seed_and_in_campaigns_and_shards() {
    let (bench, flags) = (Bench::new(), beside("kept-waypoint"));
    let line = format!("{CHECK} {flags} --seed 2 --junit gate.xml --fail-fast");
    bench.run(&line).exits(0).says("dropped, seen in").says("PASS: 0 new findings and 1 known");
    assert_eq!(bench.junit("gate.xml"), ["contact passed"]);
    assert_eq!(bench.shell("ls twinstep-out/findings").stdout, "wrong-answers.txt\n");
    bench
        .run(&format!("fuzz --kind contact --cases 200 {flags} --out night"))
        .exits(0)
        .says("1 known");
    for shard in 1..=2 {
        bench.run(&format!("{CHECK} {flags} --shard {shard}/2 --out s{shard}")).exits(0);
    }
    bench.run("merge s1 s2 --out all").exits(0).says("1 known");
}

#[test]
fn a_second_bug_is_found_and_shrunk_to_a_case_that_the_baseline_does_not_share() {
    for (old, new) in [("no-charge", "grounded-flyers"), ("grounded-flyers", "light-mass")] {
        let (bench, flags) = (Bench::new(), format!("{} --canary {new}", beside(old)));
        let summary = bench.run(&format!("{CHECK} {flags} --json")).exits(1).json();
        let file = text(&summary["findings"][0]["file"]);
        bench.run(&format!("replay {file} {flags}")).exits(1);
        bench.run(&format!("shrink {file} {flags}")).exits(1);
    }
}

#[test]
#[ignore = "slow: `.ci/run` runs it"]
fn each_canary_passes_beside_itself_and_hides_no_other() {
    let groups: [(&str, &[&str]); 3] = [
        ("route --cases 2000", &["friendly-boxes", "water-wall", "short-reach", "box-snap"]),
        ("contact --cases 2000", &["light-mass", "no-charge", "grounded-flyers", "kept-waypoint"]),
        ("battle --cases 300", &["long-buff", "early-deploy", "no-hop"]),
    ];
    for (cases, canaries) in groups {
        for old in canaries {
            let check = format!("check --kind {cases} {} --no-shrink --fail-fast", beside(old));
            for seed in 1..=3 {
                Bench::new().run(&format!("{check} --seed {seed}")).exits(0).says("known: ");
            }
            for new in canaries.iter().filter(|new| *new != old) {
                Bench::new().run(&format!("{check} --canary {new}")).exits(1);
            }
        }
    }
}

#[test]
fn the_baseline_is_held_to_every_frame_and_asked_only_about_failures() {
    let bench = Bench::new();
    // Both are wrong alike from the first frame on, and one of them has a further frame.
    let wrong = r#"twinstep serve | sed -u '1!s/"offset":0/"offset":1/g'"#;
    bench.write("old.sh", format!("tee -a asked | {wrong}"));
    bench.write("new.sh", format!(r#"{wrong} | sed -u '1!s/]]}}$/],[]]}}/'"#));
    let replay = |engine: &str| {
        bench.run(&format!(
            "replay example:bridge-battle {engine} --baseline 'sh old.sh' --no-shrink"
        ))
    };
    replay("").exits(0);
    assert!(!bench.path("asked").exists());
    replay("--engine 'sh old.sh'").exits(0).says("1 known");
    replay("--engine 'sh new.sh'").exits(1);
    bench
        .run("replay example:bridge-battle --engine 'sh old.sh' --baseline ./absent")
        .exits(1)
        .says("the baseline excuses nothing");
}

#[test]
fn a_crash_is_excused_only_by_the_same_crash_on_the_same_case() {
    let bench = on_jumpers("echo 'Error: no jumpers' >&2; exit 7");
    let old = bench.read("engine.sh");
    bench.write("old.sh", &old);
    let check = format!("{} --cases 20 --no-shrink", programs::CHECK);
    bench.run(&format!("{check} --out known")).exits(1);
    for excuse in ["--baseline 'sh old.sh'", "--known known"] {
        for (from, to, status) in
            [("", "", 0), ("no jumpers", "no memory", 1), ("*jumper*", "*", 1)]
        {
            bench.write("engine.sh", old.replacen(from, to, 1));
            bench.run(&format!("{check} {excuse} --fail-fast")).exits(status);
        }
    }
    bench
        .run(&format!("{check} --baseline 'sh engine.sh'"))
        .exits(3)
        .says("no outcome for any case");
}

#[test]
fn a_crash_in_a_history_is_not_the_same_on_another_of_its_cases() {
    let bench = on_jumpers("exit 7");
    let (old, jumper) =
        (bench.read("engine.sh"), ROUTE.replace("\"start", "\"mover\": \"jumper\", \"start"));
    bench.write("old.sh", &old);
    bench.write("case.json", format!(r#"{{"history": [{ROUTE}, {jumper}], "case": {ROUTE}}}"#));
    let replay = "replay case.json --no-shrink --engine 'sh engine.sh' --baseline 'sh old.sh'";
    bench.run(replay).exits(0);
    bench.write("engine.sh", old.replace("*jumper*", "*"));
    bench.run(replay).exits(1);
}

#[test]
fn a_baseline_with_stale_state_is_given_the_history_too() {
    let each = format!(
        "case $last$case in *jumper*jumper*) {};; *) {};; esac; last=$case",
        programs::WRONG,
        programs::RIGHT
    );
    let bench = programs::engine(&each);
    let jumper = r#"{"kind": "route", "mover": "jumper", "start": [500, 500], "target": [500, 2500], "reach": 0}"#;
    bench.write("two.jsonl", format!("{jumper}\n{jumper}\n"));
    bench.run("replay two.jsonl -j1 --engine 'sh engine.sh'").exits(1);
    bench.run("replay two.jsonl -j1 --engine 'sh engine.sh' --baseline 'sh engine.sh'").exits(0);
}

#[test]
fn a_known_run_passes_again_and_no_other_does() {
    let bench = knowing("kept-waypoint");
    bench.copy_in(&bench.path("known/findings"), "copy");
    for known in ["known", "known/findings", "copy"] {
        let line = format!("{CHECK} --canary kept-waypoint --known {known}");
        bench.run(&format!("{line} --no-shrink")).exits(0).says("PASS: 0 new findings and 1 known");
        bench.run(&format!("replay {known} --canary kept-waypoint --known {known}")).exits(0);
    }
    let line = format!("{CHECK} --canary kept-waypoint --known known");
    bench
        .run(&format!("{line} --seed 2"))
        .exits(1)
        .says("resembles the known finding")
        .says("--baseline");
    bench.run(&format!("{line} --canary light-mass")).exits(1);
    bench
        .run(&format!("{CHECK} --known known"))
        .exits(0)
        .says("mended: known/findings/contact-units-dropped");
}

#[test]
fn the_answers_of_shards_are_known_through_their_merge() {
    let (bench, check) = (Bench::new(), format!("{CHECK} --canary light-mass"));
    for shard in 1..=2 {
        bench.run(&format!("{check} --shard {shard}/2 --out s{shard}")).exits(1);
    }
    bench.run("merge s1 s2 --out known").exits(1);
    bench.run(&format!("{check} --known known")).exits(0);
    bench.run(&format!("{check} --known s1")).exits(1);
}

#[test]
fn a_case_with_no_answer_and_an_answer_with_no_case_excuse_nothing() {
    let bench = knowing("kept-waypoint");
    let line = format!("{CHECK} --canary kept-waypoint --no-shrink --known");
    bench.copy_in(&bench.path("known/findings"), "cases");
    fs::remove_file(bench.path("cases/wrong-answers.txt")).unwrap();
    bench.run(&format!("{line} cases")).exits(1).says("excuses nothing");
    bench.write("answers/wrong-answers.txt", bench.read("known/findings/wrong-answers.txt"));
    bench.run(&format!("{line} answers")).exits(1);
}

#[test]
fn known_cases_that_cannot_be_read_or_are_the_runs_own_are_refused() {
    let bench = knowing("kept-waypoint");
    bench.run(&format!("{CHECK} --known missing")).exits(2).says("missing");
    bench.write("other/bad.json", "{");
    bench.run(&format!("{CHECK} --known other")).exits(2).says("bad.json");
    std::os::unix::fs::symlink("known", bench.path("link")).unwrap();
    for own in ["--known known --out known", "--known link/findings --out ./known", "--known ."] {
        bench.run(&format!("{CHECK} {own}")).exits(2).says("this run's own findings");
    }
    bench.run(&format!("{CHECK} --canary kept-waypoint --known known")).exits(0);
}

/// A log in which one held unit is at each of these places in turn.
fn log(places: &[u32], labels: &str) -> String {
    let frame = |(tick, x)| {
        let body =
            format!(r#""id":1,"side":0,"pos":[{x},3000],"radius":500,"mode":"held","nodes":[]"#);
        let labels = if tick == 3 { labels } else { "" };
        format!("{{\"tick\":{tick},\"bodies\":[{{{body},\"situations\":[{labels}]}}]}}\n")
    };
    places.iter().enumerate().map(frame).fold("{\"trace\":1}\n".to_owned(), |log, line| log + &line)
}

#[test]
fn an_audit_excuses_only_the_recorded_misses_and_the_excepted_situations() {
    let bench = Bench::new();
    bench.write("old.jsonl", log(&[3000, 3000, 3000, 3001, 3001], r#""pulled""#));
    bench.write("new.jsonl", log(&[3000, 3000, 3000, 3002, 3002], ""));
    bench.run("audit old.jsonl --out known").exits(1);
    bench.run("audit old.jsonl known/findings --known known").exits(0).says("1 known");
    bench.run("audit new.jsonl --known known").exits(1).says("known, and not seen");
    bench.run("audit old.jsonl --known known --out known").exits(2);

    bench.run("audit old.jsonl --except pulled").exits(0).says("except: pulled").says("excepted 1");
    bench.run("audit new.jsonl --except pulled").exits(1).says("which no log labels");
    bench.run("audit new.jsonl --except held").exits(2).says("one of the law's own");
}
