//! Logs and vectors as they come from a server: under a banner, joined, padded or cut off.

use serde_json::{Value, json};

use crate::bench::{Bench, ROUTE, text};

const BANNER: &str = "Server 1.2 starting\n\n[INFO] loaded {3} maps\n42\n";

/// A bench with a lawful log, one with misses from tick 190 on, and vectors.
fn bench() -> Bench {
    let bench = Bench::new();
    for (name, line) in [
        ("good.jsonl", "run example:bridge-battle --trace"),
        ("bad.jsonl", "run example:bridge-battle --trace --canary friendly-boxes"),
        ("vectors.jsonl", "generate --kind route --cases 20 --outcomes"),
    ] {
        bench.write(name, bench.run(line).exits(0).stdout);
    }
    bench
}

/// What the audit of a wrong log counts.
fn counts(bench: &Bench, arguments: &str) -> [Value; 4] {
    let mut audit = bench.shell(&format!("twinstep audit --json {arguments}")).exits(1).json();
    ["exact", "judged", "not_judged", "shortfalls"].map(|field| audit[field].take())
}

#[test]
fn a_banner_above_a_header_changes_nothing() {
    let bench = bench();
    let (clean, log) =
        (counts(&bench, "bad.jsonl"), format!("{BANNER}{}", bench.read("bad.jsonl")));
    for name in ["a/match.jsonl", "b/match.log", "c/match"] {
        bench.write(name, &log);
        assert_eq!(counts(&bench, &name[..1]), clean, "{name}");
        bench.run(&format!("explain {name}")).exits(1).says("In tick 190");
    }
    assert_eq!(counts(&bench, "- < c/match"), clean);
    bench.shell("twinstep view - < c/match").exits(0).says("4 of 419 ticks have a miss");
    bench.write(
        "joined.log",
        format!("\u{feff}{log}\u{feff}{log}\u{feff}{}", bench.read("good.jsonl")),
    );
    assert_eq!(counts(&bench, "joined.log"), counts(&bench, "bad.jsonl bad.jsonl good.jsonl"));
}

#[test]
fn what_is_no_banner_is_refused() {
    let bench = bench();
    let good = bench.read("good.jsonl");
    let (header, frames) = good.split_once('\n').unwrap();
    let stamped = String::from_iter(frames.lines().map(|line| format!("12:00 {line}\n")));
    bench.write("logs/good.jsonl", &good);
    bench.write("logs/notes.txt", "a tick has bodies\n{\"tick\": 1}\n");
    bench.run("view logs/good.jsonl").exits(0);
    bench.run("audit logs").exits(0).says("2 files passed over");
    for log in [
        format!("{BANNER}{frames}"),
        format!("{frames}{good}"),
        format!("{stamped}{good}"),
        format!("{good}{stamped}{good}"),
        format!("{header}\n{BANNER}{frames}"),
        format!("{{\"level\": \"info\"}}\n{good}"),
        "{\n  \"trace\": 1\n}\n".to_owned(),
    ] {
        bench.write("logs/other.log", log);
        bench.run("audit logs").exits(2).says("other.log:");
    }
}

#[test]
fn a_logs_words_may_have_capitals_and_its_lines_a_kind() {
    let bench = bench();
    let log = bench.read("bad.jsonl").replace("walking", "Walking").replace("jumper", "JUMPER");
    let (_, frames) = log.split_once('\n').unwrap();
    assert!(frames.contains("JUMPER"));
    let header =
        r#"{"kind": "battle", "trace": 1, "board": "Standard", "rules": {"water": "Priced"}}"#;
    let frames = frames.replace(r#"{"tick""#, r#"{"kind":"frame","tick""#);
    bench.write("loud.jsonl", format!("{header}\n{frames}"));
    assert_eq!(counts(&bench, "loud.jsonl"), counts(&bench, "bad.jsonl"));
    bench.run("explain loud.jsonl").exits(1).says("In tick 190");
}

#[test]
fn vectors_may_be_joined_gzipped_and_padded() {
    let bench = bench();
    bench.write("marked", format!("\u{feff}{}", bench.read("vectors.jsonl")));
    bench.write("all/one.json", ROUTE.replace(", \"", ",\n\""));
    let pack = "cat marked marked > all/a.jsonl && gzip all/one.json && \
        for pad in 3 512; do gzip < marked; head -c $pad /dev/zero; done > all/b.jsonl.gz";
    bench.shell(pack).exits(0);
    let summary = bench.run("replay all --json").exits(0).json();
    assert_eq!([&summary["compared"], &summary["passed_over"]], [81, 0]);
}

#[test]
fn a_cut_off_file_is_judged_up_to_the_cut_and_does_not_pass() {
    let bench = bench();
    for (name, status) in [("good", 3), ("bad", 1), ("vectors", 3)] {
        let [whole, plain, packed] =
            [".jsonl", "-cut.jsonl", "-cut.gz"].map(|it| format!("{name}{it}"));
        let log = bench.read(&whole);
        bench.write(&plain, &log[..log.len() - 30]);
        bench.shell(&format!("gzip -k {whole}")).exits(0);
        let bytes = std::fs::read(bench.path(&format!("{whole}.gz"))).unwrap();
        bench.write(&packed, &bytes[..bytes.len() - 100]);
        for file in [plain, packed] {
            let notice = format!("{file} is cut off");
            bench.run(&format!("replay {file} --no-shrink")).exits(status).says(&notice);
            if name != "vectors" {
                bench.run(&format!("audit {file}")).exits(status).says(&notice);
                bench.run(&format!("view {file}")).exits(0).says(&notice).says("ticks have a miss");
            }
        }
    }
    bench.run("audit good-cut.jsonl").says("419 ticks in");
    bench.run("explain good-cut.gz").exits(0).says("good-cut.gz is cut off");
    bench.run("explain good-cut.jsonl --tick 419").exits(3).says("is cut off in line 421");
    for end in ["{", r#"{"a": -"#, r#"{"a": 1."#, r#"{"a": tr"#, r#"{"a": "\u00"#] {
        bench.run_on("replay -", &format!("{ROUTE}\n{end}")).exits(3).says("cut off in line 2");
    }
}

#[test]
fn other_logs_do_not_make_up_for_one_in_which_nothing_is_judged() {
    let bench = bench();
    bench.write("idle.jsonl", "{\"trace\": 1}\n{\"tick\": 0, \"bodies\": []}\n");
    let audit = bench.run("audit good.jsonl idle.jsonl --json").exits(3).json();
    assert_eq!(audit["shortfalls"], json!(["idle.jsonl: no unit-tick was judged"]));
}

#[test]
fn a_building_that_changes_is_a_miss_that_every_command_shows() {
    let bench = bench();
    let clean = bench.run("audit good.jsonl --json").exits(0).json();
    for (field, value) in
        [("pos", json!([9100, 3000])), ("radius", json!(1399)), ("mass", json!(7))]
    {
        let mut lines = Vec::from_iter(bench.read("good.jsonl").lines().map(str::to_owned));
        let mut last: Value = serde_json::from_str(&lines.pop().unwrap()).unwrap();
        last["bodies"][0][field] = value;
        bench.write("moved.jsonl", format!("{}\n{last}\n", lines.join("\n")));
        assert_eq!(counts(&bench, "moved.jsonl")[0], clean["exact"]);
        let finding = bench.run("audit moved.jsonl --json").finding();
        let what = ["cause", "field", "id", "tick"].map(|name| &finding[name]);
        assert_eq!(json!(what), json!(["a building that changes", field, 1, 419]));
        let saved = text(&finding["file"]);
        assert_eq!(
            bench.run(&format!("audit {saved} --json")).finding()["summary"],
            finding["summary"]
        );
        for file in [saved, "moved.jsonl"] {
            let said = "building 1 goes from (9000, 3000)";
            bench.run(&format!("explain {file}")).exits(1).says(said);
            bench.run(&format!("view {file} --out page.html")).exits(0).says(said);
        }
    }
}
