//! An output folder has one owner and one truth. Its failures carry over, and its passes never do.

use std::fs;
use std::os::unix::fs::symlink;

use crate::bench::{Bench, Ran, TWINSTEP, text};
use crate::campaign::record;
use crate::programs::eventually;

const FAILS: &str = "check --kind contact --cases 300 --canary no-charge";
const PASSES: &str = "check --kind contact --cases 2";
const FUZZ: &str = "fuzz --kind contact --cases 200";

fn says_pass(bench: &Bench, file: &str) -> bool {
    fs::read_to_string(bench.path(file)).is_ok_and(|text| text.contains("PASS"))
}

#[test]
fn a_mended_bug_that_comes_back_is_reported_as_returned() {
    let bench = Bench::new();
    assert_eq!(bench.run(&format!("{FAILS} --out o --json")).finding()["returned"], false);
    // On its own two cases the canary passes.
    bench.run(&format!("{PASSES} --canary no-charge")).exits(0);
    for run in [PASSES, FUZZ] {
        bench.run(&format!("{run} --out o")).exits(0).says("mended since the last run");
        bench.run(&format!("{run} --out o --canary no-charge")).exits(1).says("returned");
    }
}

#[test]
fn a_looser_run_settles_nothing_for_a_stricter_one() {
    let loose = [
        "--fields reached",
        "--tolerance pos=999,offset=999,facing=999",
        "--baseline 'twinstep serve --canary no-charge'",
        "--against 'twinstep serve --canary no-charge'",
    ];
    for terms in loose {
        let bench = Bench::new();
        bench.run(&format!("{FAILS} --out o")).exits(1);
        let ran = bench.run(&format!("{PASSES} --canary no-charge --out o {terms}")).exits(0);
        assert!(!ran.stderr.contains("mended"), "{}", ran.stderr);
        bench.run("merge o --out loose").exits(0);
        bench.run("check --kind march --cases 2 --out o").exits(0).says("not run again");
        bench.run("merge o --out all").exits(1);
        let finding = bench.run(&format!("{PASSES} --canary no-charge --out o --json")).finding();
        assert_eq!(finding["returned"], false);
    }
}

#[test]
fn a_merge_passes_only_on_its_folders_and_keeps_its_own_failures() {
    let bench = Bench::new();
    for shard in 1..=2 {
        bench.run(&format!("{PASSES} --shard {shard}/2 --out s{shard} --build v1")).exits(0);
    }
    bench.run("merge s1 s2 --out all").exits(0);
    bench.run("merge s1 --out all").exits(3).says("missing shards");
    bench.run("merge all s2 --out all").exits(0);
    bench.run(&format!("{PASSES} --shard 2/2 --out newer --build v2")).exits(0);
    bench.run("merge s1 newer --out all").exits(3).says("build v2");

    bench.run(&format!("{FAILS} --out bad")).exits(1);
    bench.run("merge bad --out all").exits(1);
    bench.run("merge s1 s2 --out all").exits(1);
    bench.run(&format!("{PASSES} --out bad")).exits(0);
    bench.run("merge bad --out all").exits(0);
}

#[test]
fn each_shard_of_a_campaign_must_finish_and_test_every_kind() {
    let bench = Bench::new();
    bench.run(&format!("{FUZZ} --shard 1/2 --out s1")).exits(0);
    bench.run("fuzz --kind march --cases 200 --shard 2/2 --out other").exits(0);
    bench.run("merge s1 other --out all").exits(3).says("it compared no case of contact");
    for signal in ["TERM", "KILL"] {
        let line = format!("fuzz --kind contact --for 1h --shard 2/2 --out {signal}");
        let mut child = bench.command(&line).spawn().unwrap();
        eventually("it has compared", || {
            record(&bench, signal)["summary"]["compared"].as_u64() > Some(0)
        });
        bench.shell(&format!("kill -{signal} {}", child.id())).exits(0);
        child.wait().unwrap();
        bench.run(&format!("merge s1 {signal} --out all")).exits(3).says("shard 2/2: the run");
    }
}

#[test]
fn a_miss_in_a_log_is_not_carried_as_an_engines_failure() {
    let bench = Bench::new();
    bench.write(
        "log.jsonl",
        bench.run("run example:bridge-battle --trace --canary friendly-boxes").stdout,
    );
    for command in ["audit", "replay"] {
        bench.run(&format!("{command} log.jsonl --out o")).exits(1);
        assert!(bench.read("o/report.html").contains("FAIL"));
        bench.run("fuzz --kind frame-pair --cases 200 --out o").exits(0);
        bench.run("merge o --out all").exits(0);
    }
}

#[test]
fn every_command_replaces_every_verdict_in_its_folder() {
    let bench = Bench::new();
    bench.write(
        "log.jsonl",
        bench.run("run example:bridge-battle --trace --canary friendly-boxes").stdout,
    );
    let others = [
        FAILS,
        "replay example:tower-crowd --canary kept-waypoint",
        "audit log.jsonl",
        "check --kind nothing",
        "merge absent",
    ];
    for line in others {
        let _ = fs::remove_dir_all(bench.path("twinstep-out"));
        let seed = bench.run(&format!("{FUZZ} --json")).exits(0).json()["seed"].take();
        assert_ne!(bench.run(line).status, 0);
        assert!(!says_pass(&bench, "twinstep-out/report.html"), "{line}");
        let summary = &record(&bench, "twinstep-out")["summary"];
        assert!(summary["findings"][0].is_object() || summary["errors"][0].is_string(), "{line}");
        assert_eq!(record(&bench, "twinstep-out")["cursor"]["seed"], seed);
    }
}

#[test]
fn no_old_pass_outlives_a_run_that_can_write_nothing() {
    let bench = Bench::new();
    let flags = "--out o --junit gate.xml --markdown gate.md";
    let seed = bench.run(&format!("{FUZZ} {flags} --json")).exits(0).json()["seed"].take();
    assert_ne!(bench.shell(&format!("ulimit -f 0; twinstep {FAILS} {flags}")).status, 0);
    assert!(!["o/report.html", "gate.xml", "gate.md"].iter().any(|file| says_pass(&bench, file)));
    bench.run("merge o --out all").exits(2);
    assert_eq!(bench.run(&format!("{FUZZ} --out o --json")).exits(0).json()["seed"], seed);
}

#[test]
fn a_killed_campaign_leaves_true_reports() {
    let bench = Bench::new();
    let line = "fuzz --kind contact --for 1h --canary kept-waypoint --out night --junit night.xml";
    let mut child = bench.command(line).spawn().unwrap();
    let has_finding =
        |file: &str| fs::read_to_string(bench.path(file)).is_ok_and(|it| it.contains("dropped"));
    eventually("both have the finding", || {
        has_finding("night/report.html") && has_finding("night.xml")
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(bench.read("night/report.html").contains("has not ended"));
    assert_eq!(bench.junit("night.xml"), ["contact failure"]);
}

#[test]
fn a_named_folder_is_locked_and_the_default_one_keeps_the_findings_of_all_who_share_it() {
    for (out, status) in [("--out o", 2), ("", 1)] {
        let bench = Bench::new();
        bench.write(
            "waits.sh",
            "touch started; while [ ! -e go ]; do sleep 0.05; done; exec twinstep serve",
        );
        let first =
            bench.command(&format!("{PASSES} -j1 --engine 'sh waits.sh' {out}")).spawn().unwrap();
        eventually("it has started", || bench.path("started").exists());
        for line in [FAILS, "replay example:tower-crowd --canary kept-waypoint"] {
            bench.run(&format!("{line} {out}")).exits(status);
        }
        bench.write("go", "");
        Ran::when_done(first).exits(0);
        assert!(!says_pass(&bench, "twinstep-out/report.html"));
    }
}

#[test]
fn a_failure_in_the_default_folder_outlasts_a_pass_that_began_later() {
    let bench = Bench::new();
    bench.run(FUZZ).exits(0);
    bench.write("waits.sh", "touch started; while [ ! -e go ]; do sleep 0.05; done; exec twinstep serve --canary no-charge");
    let first = bench
        .command("check --kind contact --cases 300 -j1 --engine 'sh waits.sh'")
        .spawn()
        .unwrap();
    eventually("it has started", || bench.path("started").exists());
    bench.run(PASSES).exits(0);
    bench.write("go", "");
    Ran::when_done(first).exits(1);
    assert!(bench.read("twinstep-out/report.html").contains("<title>Twinstep: FAIL"));
}

#[test]
fn a_file_that_is_not_ours_is_replaced_only_if_it_is_named() {
    let bench = Bench::new();
    for file in ["report.html", "summary.json", "campaign.json"] {
        let (path, theirs) = (format!("{file}.d/{file}"), r#"{"coverage": 93}"#);
        bench.write(&path, theirs);
        bench.run(&format!("{PASSES} --out {file}.d")).exits(2).says(file);
        assert_eq!(bench.read(&path), theirs);
    }
    bench.write("tower-crowd.html", "<h1>mine</h1>");
    bench.run("view example:tower-crowd").exits(2).says("did not write this file");
    bench.run("view example:tower-crowd --out tower-crowd.html").exits(0);
    bench.run("view example:tower-crowd").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn reports_go_through_links_and_to_pipes() {
    let bench = Bench::new();
    symlink("/proc/self/fd/1", bench.path("output")).unwrap();
    symlink("not-yet.xml", bench.path("link.xml")).unwrap();
    bench.write("summary.md", "an earlier step\n");
    bench
        .shell(&format!("twinstep {PASSES} --markdown output --junit link.xml >> summary.md"))
        .exits(0);
    let summary = bench.read("summary.md");
    assert!(
        summary.starts_with("an earlier step\n## Twinstep PASS") && summary.contains("\nPASS: "),
        "{summary}"
    );
    assert!(bench.path("link.xml").is_symlink() && says_pass(&bench, "not-yet.xml"));
    let piped = bench.shell(&format!(
        "mkfifo pipe; cat pipe & twinstep {PASSES} --markdown pipe > /dev/null; wait"
    ));
    assert_eq!(piped.stdout.matches("## Twinstep").count(), 1);
}

#[test]
fn files_keep_no_word_of_a_command_that_names_no_file_nor_our_own_path() {
    let bench = Bench::new();
    bench.write("client.sh", "shift; exec twinstep serve \"$@\"");
    let (engine, flags) = (
        "sh client.sh opensesame --canary no-charge",
        "--kind contact --fail-fast --junit o/j.xml --markdown o/m.md --out o",
    );
    let sides = format!("--engine '{engine}' --against '{TWINSTEP} serve --with reference'");
    let shown = bench.run(&format!("check {sides} {flags} --json")).finding();
    assert!(text(&shown["replay"]).contains(engine));
    let stored = serde_json::from_str::<serde_json::Value>(&bench.read("o/summary.json")).unwrap();
    let replay = text(&stored["summary"]["findings"][0]["replay"]);
    bench.shell(&format!("ENGINE='{engine}' REFERENCE='twinstep serve'; {replay}")).exits(1);
    bench.run("check --engine './absent opensesame' --out o/absent").exits(3);
    bench
        .run("fuzz --cases 200 --kind contact --canary no-charge --fail-fast --out o/night")
        .exits(1);
    bench.shell(&format!("grep -r -e opensesame -e {TWINSTEP} o")).exits(1);
}

#[test]
fn a_finding_is_promoted_only_with_the_reference_that_made_it() {
    let (bench, against) = (Bench::new(), "--against 'twinstep serve --canary no-charge'");
    let finding = bench
        .run(&format!("check --kind contact --cases 300 --fail-fast {against} --json"))
        .finding();
    bench.write(
        "piped.json",
        bench.run(&format!("shrink {} {against}", text(&finding["original"]))).exits(1).stdout,
    );
    for file in [text(&finding["file"]), text(&finding["original"]), "piped.json"] {
        for other in ["", "--against 'twinstep serve'"] {
            bench.run(&format!("promote {file} --to tests {other}")).exits(2).says("--against");
        }
        bench.run(&format!("promote {file} --to tests {against}")).exits(0);
    }
    bench.run("replay tests --no-shrink").exits(1);

    let of_vector = bench.run("replay tests --no-shrink --out v --json").exits(1).json();
    bench
        .run(&format!(
            "promote {} --to tests --against 'twinstep serve'",
            text(&of_vector["findings"][0]["file"])
        ))
        .exits(2);

    let own = bench.run(&format!("{FAILS} --json")).finding();
    bench
        .run(&format!("promote {} --to tests {against}", text(&own["file"])))
        .exits(2)
        .says("leave out --against");
}
