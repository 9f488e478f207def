//! `audit`, and traces wherever a case is taken.

use std::io::Write;
use std::process::Stdio;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::bench::{Bench, text};

/// A bench with the example battle's trace in `match.jsonl`.
pub fn with_a_trace() -> Bench {
    let bench = Bench::new();
    bench.write("match.jsonl", bench.run("run example:bridge-battle --trace").exits(0).stdout);
    bench
}

/// Writes `name`, which is that trace with a change to its frames.
pub fn rewrite(bench: &Bench, name: &str, change: impl FnOnce(&mut Vec<Value>)) {
    let whole = bench.read("match.jsonl");
    let (header, frames) = whole.split_once('\n').unwrap();
    let mut frames = frames.lines().map(|line| serde_json::from_str(line).unwrap()).collect_vec();
    change(&mut frames);
    bench.write(name, format!("{header}\n{}\n", frames.iter().join("\n")));
}

pub fn bodies(frame: &mut Value) -> &mut Vec<Value> {
    frame["bodies"].as_array_mut().unwrap()
}

pub fn unit(frames: &mut [Value], tick: usize, id: u64) -> &mut Value {
    bodies(&mut frames[tick]).iter_mut().find(|body| body["id"] == id).unwrap()
}

/// The trace as `wrong.jsonl`, with unit 10 put 3 to the right in tick 50 alone.
fn with_a_wrong_step() -> Bench {
    let bench = with_a_trace();
    rewrite(&bench, "wrong.jsonl", |frames| {
        let x = &mut unit(frames, 50, 10)["pos"][0];
        *x = json!(x.as_i64().unwrap() + 3);
    });
    bench
}

fn counts(mut audit: Value) -> [Value; 3] {
    ["exact", "judged", "not_judged"].map(|field| audit[field].take())
}

#[test]
fn every_unit_tick_is_judged_or_counted_under_its_reason() {
    let bench = with_a_trace();
    let audit = bench.run("audit match.jsonl --json").exits(0).json();
    let unit_ticks = bench.read("match.jsonl").matches(r#""mode""#).count() as u64;
    let unjudged = audit["not_judged"].as_object().unwrap().values().flat_map(Value::as_u64);
    assert_eq!(audit["judged"].as_u64().unwrap() + unjudged.sum::<u64>(), unit_ticks);
    assert_eq!(audit["not_judged"]["first_tick"], 9);
    let count = |mode| bench.read("match.jsonl").matches(mode).count();
    // The tunneller's first tick is counted as that.
    assert_eq!(
        audit["not_judged"]["mode"],
        count("leaping") + count("knocked") + count("tunnelling") - 1
    );
    assert_eq!((&audit["exact"], &audit["compared"]), (&audit["judged"], &json!(419)));
}

#[test]
fn a_trace_gives_the_same_counts_however_it_is_saved_or_shared_out() {
    let bench = with_a_wrong_step();
    let clean = counts(bench.run("audit wrong.jsonl --json --jobs 1").exits(1).json());
    let loose = bench.read("wrong.jsonl").replace('\n', "\r\n\r\n").replace(":60,", ": 6e1 ,");
    bench.write(
        "saved/loose.txt",
        format!("\u{feff}{}", loose.replace(r#""id""#, r#""hp":7,"id""#)),
    );
    bench.write("saved/notes.txt", "not a log");
    bench.shell("gzip -k wrong.jsonl").exits(0);
    for line in ["saved", "wrong.jsonl.gz --jobs 5", "- < wrong.jsonl.gz", "- < wrong.jsonl"] {
        let audit = bench.shell(&format!("twinstep audit --json {line}")).exits(1).json();
        assert_eq!(counts(audit), clean, "{line}");
    }
    let twice =
        bench.shell("cat wrong.jsonl wrong.jsonl | twinstep audit - --json").exits(1).json();
    assert_eq!(twice["judged"], 2 * clean[1].as_u64().unwrap());
}

#[test]
fn a_wrong_step_is_one_small_finding_that_every_command_takes() {
    let bench = with_a_wrong_step();
    let finding = bench.run("audit wrong.jsonl --json --out first").exits(1).finding();
    let place = |it: &Value| json!([it["tick"], it["id"], it["field"]]);
    assert_eq!(place(&finding), json!([50, 10, "pos"]));
    let file = text(&finding["file"]);
    let saved = bench.read(file);
    assert_eq!((saved.lines().count(), saved.matches(r#""id""#).count()), (3, 4), "{saved}");

    let again = bench.run(&format!("audit {file} --json")).exits(1).finding();
    assert_eq!((place(&again), &again["summary"]), (place(&finding), &finding["summary"]));
    bench
        .run(&format!("explain {file}"))
        .exits(1)
        .says("In tick 50, unit 10 is walking")
        .says("§3.4");
    bench.run(&format!("replay {file}")).exits(1).says("the log");
    bench.run(&format!("view {file} --out page.html")).exits(0).says("the log");
    bench.run(&format!("promote {file} --to kept")).exits(0);
    bench.run("replay kept").exits(0);
    bench.run("audit wrong.jsonl --known kept").exits(1).says("excuses nothing");
}

#[test]
fn a_whole_trace_is_explained_viewed_and_replayed() {
    let bench = with_a_wrong_step();
    bench.run("explain wrong.jsonl").exits(1).says("In tick 50, unit 10");
    bench.run("explain wrong.jsonl --tick 98 --unit 13").exits(0).says("§4.7");
    bench.run("explain wrong.jsonl --tick 9000").exits(2).says("tick 9000");
    bench.run("view wrong.jsonl").exits(0).says("2 of 419 ticks have a miss; first in tick 50");
    bench.run("replay match.jsonl").exits(0).says("419 cases compared");
    bench.run("replay match.jsonl --engine 'twinstep serve --canary friendly-boxes'").exits(1);
}

#[test]
fn an_engine_that_leaves_the_reference_fails_whatever_share_is_asked() {
    let bench = with_a_trace();
    let audit = bench.run("audit match.jsonl --canary friendly-boxes --at-least 0 --json");
    let finding = audit.exits(1).finding();
    assert_eq!(finding["class"], "divergence");
    bench.run(&format!("replay {} --canary friendly-boxes", text(&finding["file"]))).exits(1);
}

#[test]
fn a_share_fields_tolerances_and_known_findings_excuse_only_what_they_say() {
    let bench = with_a_wrong_step();
    for (flags, status) in [
        ("--at-least 0.999", 0),
        ("--at-least 0.9999", 1),
        ("--at-least 99", 2),
        ("--fields offset,nodes", 0),
        ("--fields pos", 1),
        ("--fields goal", 2),
        ("--tolerance pos=3,facing=2", 0),
        ("--tolerance pos=2,facing=2", 1),
    ] {
        bench.run(&format!("audit wrong.jsonl {flags}")).exits(status);
    }
    bench.write("hop.jsonl", bench.run("run example:bridge-battle --trace --canary no-hop").stdout);
    bench.run("audit wrong.jsonl --out known").exits(1);
    bench.run("audit wrong.jsonl --known known").exits(0).says("known: a step with nothing near");
    bench
        .run("audit wrong.jsonl hop.jsonl --known known")
        .exits(1)
        .says("Finding 1: the river hop");
    bench.run("audit match.jsonl --known known").exits(0).says("known, and not seen");
}

#[test]
fn an_audit_that_has_judged_little_is_no_pass() {
    let bench = with_a_trace();
    rewrite(&bench, "empty.jsonl", Vec::clear);
    rewrite(&bench, "gaps.jsonl", |frames| {
        frames.retain(|it| it["tick"].as_u64().unwrap() % 2 == 0)
    });
    rewrite(&bench, "other.jsonl", |frames| {
        let units = frames[150..].iter_mut().flat_map(bodies).filter(|it| it["static"] != true);
        units.for_each(|unit| unit["mode"] = json!("other"));
    });
    rewrite(&bench, "bare.jsonl", |frames| {
        for body in frames.iter_mut().flat_map(bodies).flat_map(Value::as_object_mut) {
            body.retain(|name, _| !["facing", "offset", "segment"].contains(&name.as_str()));
        }
    });
    std::fs::create_dir(bench.path("none")).unwrap();
    for line in ["empty.jsonl", "gaps.jsonl", "none", "bare.jsonl --fields offset"] {
        bench.run(&format!("audit {line}")).exits(3).says("no unit-tick was judged");
    }
    bench.run("audit other.jsonl --at-least 0.5").exits(3).says("under half");
    bench.run("audit bare.jsonl --fields pos").exits(0).says("left out: facing, offset, segment");
}

#[test]
fn a_wrong_order_or_mode_or_rule_is_named() {
    let bench = with_a_trace();
    rewrite(&bench, "reversed.jsonl", |frames| {
        frames.iter_mut().for_each(|it| bodies(it).reverse())
    });
    rewrite(&bench, "by-side.jsonl", |frames| {
        let sort = |it: &mut Value| bodies(it).sort_by_key(|body| -body["side"].as_i64().unwrap());
        frames.iter_mut().for_each(sort);
    });
    for (name, shift) in [("early", 1), ("late", -1)] {
        rewrite(&bench, &format!("{name}.jsonl"), |frames| {
            let mut truth = frames.clone();
            for (tick, frame) in frames.iter_mut().enumerate() {
                let Some(other) = truth.get_mut(tick.wrapping_add_signed(shift)) else { continue };
                for body in bodies(frame).iter_mut().filter(|it| it["static"] != true) {
                    let same = bodies(other).iter().find(|it| it["id"] == body["id"]);
                    body["mode"] = same.unwrap_or(body)["mode"].clone();
                }
            }
        });
    }
    let boxes = bench.run("run example:bridge-battle --trace --canary friendly-boxes").stdout;
    bench.write("boxes.jsonl", boxes);
    for (name, reading) in [
        ("reversed", "With the creation order reversed"),
        ("by-side", "With the creation order by id"),
        ("early", "With modes taken as logged a tick early"),
        ("late", "With modes taken as logged a tick late"),
        ("boxes", r#"With the rule "boxes": "friendly""#),
    ] {
        bench.run(&format!("audit {name}.jsonl")).exits(1).says(reading);
    }
    let wrong = with_a_wrong_step().run("audit wrong.jsonl --json").exits(1).json();
    assert_eq!(wrong["readings"], json!([]));
}

#[test]
fn a_bad_line_is_refused_with_its_number_and_field() {
    let bench = with_a_trace();
    for (field, value, said) in [
        ("pos", json!([18_000, 5]), "bad.jsonl:32: bodies[6].pos: [18000, 5] is off the board"),
        ("pos", json!([0.5, 5]), "bad.jsonl:32: bodies[6].pos[0]: invalid type: floating point"),
        ("speed", json!(20_001), "bodies[6].speed: 20001 is outside 0..=20000"),
        ("speed", json!(null), "bodies[6].speed: missing"),
        ("mode", json!("dashing"), "bodies[6].mode: unknown variant"),
        ("nodes", json!([[0, 64]]), "bodies[6].nodes[0]: [0, 64] is off the board"),
        ("side", json!(1), "bodies[6].side: a body that changes sides"),
        ("id", json!(1), "bodies[6].id: 1 is in the frame twice"),
    ] {
        rewrite(&bench, "bad.jsonl", |frames| unit(frames, 30, 10)[field] = value);
        bench.run("audit bad.jsonl match.jsonl").exits(2).says(said).says("in 2 logs");
    }
    rewrite(&bench, "bad.jsonl", |frames| frames.swap(7, 8));
    bench.run("audit bad.jsonl").exits(2).says("bad.jsonl:10: tick: 7 follows 8");
    for (text, said) in [
        ("{\"trace\": 2}\n", "bad.jsonl:1: trace: expected 1"),
        ("{\"trace\": 1, \"rules\": {\"water\": 3}}\n", "bad.jsonl:1: rules.water"),
        ("{\"tick\": 0, \"bodies\": []}\n", "bad.jsonl:1: expected a log"),
        ("{\"trace\": 1}\n{\"tick\": 0, \"bod\n{\"tick\": 1, \"bodies\": []}\n", "bad.jsonl:2:"),
        (
            "{\"trace\": 1}\n{\"tick\": 0, \"bodies\": []}{\"tick\": 1}\n",
            "one whole frame to a line",
        ),
        ("", "empty"),
    ] {
        bench.write("bad.jsonl", text);
        bench.run("audit bad.jsonl").exits(2).says(said);
    }
    bench.run("run example:knight-route --trace").exits(2).says("`route` has no log");
}

#[test]
fn reports_are_written_however_an_audit_ends_and_a_logs_text_stays_text() {
    let bench = with_a_wrong_step();
    let reports = "--junit audit.xml --markdown audit.md";
    rewrite(&bench, "named.jsonl", |frames| unit(frames, 30, 10)["situations"] = json!(["a|<b>`"]));
    bench.run(&format!("audit named.jsonl {reports}")).exits(0);
    assert!(bench.read("audit.md").contains("| `` a\\|<b>` `` | 1 | 1 | 0 | 100.000% |"));
    let passed = bench.junit("audit.xml");
    for (line, status, word) in [("wrong.jsonl", 1, "FAIL"), ("absent.jsonl", 2, "BAD INPUT")] {
        bench.run(&format!("audit {line} {reports}")).exits(status);
        assert!(bench.read("audit.md").starts_with(&format!("## Twinstep {word}")));
        assert_ne!(bench.junit("audit.xml"), passed);
    }
}

#[test]
fn a_signal_ends_an_audit_of_an_open_pipe_with_what_it_has_found() {
    let bench = with_a_wrong_step();
    let mut child = bench.command("audit - --json").stdin(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    // It is far more than a pipe holds, so the wrong step has been read when this returns.
    pipe.write_all(bench.read("wrong.jsonl").as_bytes()).unwrap();
    let audit = crate::endings::signalled(child, "INT").exits(1).json();
    assert_eq!(
        (&audit["findings"][0]["tick"], &audit["shortfalls"]),
        (&json!(50), &json!(["interrupted"]))
    );
}
