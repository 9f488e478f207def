//! Files as people write and save them.

use crate::bench::{Bench, ROUTE};

#[test]
fn a_file_from_any_editor_gives_the_clean_result() {
    let bench = Bench::new();
    let clean = bench.run_on("run -", ROUTE).exits(0).stdout;
    let spread = format!("\r\n{}\r\n\r\n", ROUTE.replace(", \"", ",\r\n\t\""));
    let utf16 = format!("\u{feff}{spread}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{ROUTE}").into_bytes(), spread.into_bytes(), utf16] {
        bench.write("mes cas/été 1.json", bytes);
        assert_eq!(bench.run("run 'mes cas/été 1.json'").exits(0).stdout, clean);
    }
    bench.write("two.jsonl", format!("\u{feff}{ROUTE}\r\n\r\n  \n{ROUTE}"));
    assert_eq!(bench.run("run two.jsonl").exits(0).stdout, clean.repeat(2));
}

#[test]
fn a_refusal_names_the_file_the_field_and_what_is_allowed() {
    let with = |field: &str| ROUTE.replace('}', &format!(", {field}}}"));
    let unit = r#"{"tick": 0, "event": "unit", "id": 1, "side": 0, "pos": [9, 9], "radius": 5, "speed": 1}"#;
    let cases = [
        with(r#""raech": 1"#),
        with(r#""reach": 1"#),
        with(r#""mover": "swimmer""#),
        with(r#""side": "0""#),
        with(r#""format": 2"#),
        with(r#""board": ["..", "."]"#),
        with(r#""buildings": [{"side": 0, "pos": [18000, 5], "radius": 5}]"#),
        with(r#""rules": {"frame": "mine"}"#),
        ROUTE.replace("route", "rout"),
        ROUTE.replace(r#""kind": "route", "#, ""),
        ROUTE.replace(", \"reach\"", "\n \"reach\""),
        format!(r#"{{"kind": "battle", "ticks": 1, "script": [{unit}, {unit}]}}"#),
        format!(r#"{{"kind": "battle", "ticks": 1, "script": [{}]}}"#, unit.replace("5", "5.5")),
        format!(r#"{{"case": {ROUTE}, "outcome": {{"nodes": []}}}}"#),
        format!("[{ROUTE}]"),
        format!("// été\n{ROUTE}"),
        String::new(),
    ];
    let bench = Bench::new();
    let refusals = cases.map(|case| {
        bench.write("case.json", case);
        bench.run("run case.json").exits(2).stderr
    });
    insta::assert_snapshot!(refusals.concat());
}

#[test]
fn one_bad_case_does_not_hide_the_others() {
    let bench = Bench::new();
    bench.write(
        "cases/a.jsonl",
        format!("{{\n{ROUTE}\n\n{}\n{ROUTE}\n", ROUTE.replace("1700", "-1")),
    );
    bench.write("cases/b.json", "{}");
    bench.write("cases/c.json", ROUTE);
    let ran = bench
        .run("replay cases --json")
        .exits(2)
        .says("a.jsonl:1:")
        .says("one whole case to a line");
    let ran = ran.says("a.jsonl:4: reach: -1");
    let summary = ran.says("b.json: kind: missing").json();
    assert_eq!(
        (summary["compared"].as_u64(), summary["errors"].as_array().unwrap().len()),
        (Some(3), 3)
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let bench = Bench::new();
    let body = r#"{"side": 0, "pos": [1, 1], "radius": 1}"#;
    let crowd = format!(r#"{{"kind": "contact", "bodies": [{}]}}"#, vec![body; 10_001].join(","));
    let nested =
        ROUTE.replace("1700", &format!("{}{}", "[".repeat(1_000_000), "]".repeat(1_000_000)));
    let long = ROUTE.replace('}', &format!(r#", "note": "{}"}}"#, "x".repeat(64 << 20)));
    let nodes = vec!["[0, 0]"; (1 << 20) + 1].join(",");
    let vector = format!(r#"{{"case": {ROUTE}, "outcome": {{"goal": null, "nodes": [{nodes}]}}}}"#);
    for (case, limit) in [
        (crowd, "at most 10000"),
        (nested, "reach: invalid type"),
        (long, "at most 64 MiB"),
        (vector, "outcome.nodes: too many entries: at most 1048576"),
    ] {
        bench.write("case.json", case);
        bench.run("run case.json").exits(2).says(limit);
    }
}

#[test]
fn a_frame_with_more_units_than_any_case_is_refused() {
    let bench = Bench::new();
    let walker = r#"{"id": 1, "mode": "walking", "pos": [0, 0], "facing": [0, 0], "offset": 0, "segment": [0, 0], "nodes": []}"#;
    let fighter = r#"{"id": 1, "replanned": false, "corners": [], "pos": [0, 0], "parked": false}"#;
    for (case, unit, most) in [
        (r#"{"kind": "battle", "ticks": 1, "script": []}"#, walker, 10_000),
        (r#"{"kind": "skirmish", "ticks": 1, "units": []}"#, fighter, 1_000),
    ] {
        let replay = |count: usize| {
            let units = vec![unit; count].join(",");
            let vector = format!(r#"{{"case": {case}, "outcome": {{"frames": [[{units}]]}}}}"#);
            bench.write("vector.json", vector);
            bench.run("replay vector.json")
        };
        replay(most).exits(1);
        replay(most + 1)
            .exits(2)
            .says(&format!("outcome.frames[0]: has {} units: at most {most}", most + 1));
    }
}

#[test]
fn nothing_to_replay_is_no_pass() {
    let bench = Bench::new();
    bench.run("replay").exits(2).says("corpus");
    bench.write("corpus/notes.txt", "");
    bench.run("replay").exits(3).says("no case was compared");
    bench.run("check --cases 0").exits(3);
    bench.run("check --kind rout").exits(2).says("expected one of route, contact");
    bench.run("check --canary finch").exits(2).says("unknown canary `finch`");
}

#[test]
fn serve_declines_a_bad_line_and_goes_on() {
    let ran = Bench::new().run_on("serve", &format!("nonsense\n{ROUTE}\n")).exits(0);
    let [greeting, declined, answer] = ran.stdout.lines().collect::<Vec<_>>()[..] else {
        panic!("{}", ran.stdout)
    };
    assert!(greeting.starts_with(r#"{"protocol":1,"#));
    assert!(declined.starts_with(r#"{"unsupported":"#) && answer.starts_with(r#"{"goal":"#));
}

#[test]
fn a_folders_other_files_are_counted_and_a_fuzzers_are_run() {
    let bench = Bench::new();
    for name in ["a.json", "b.ndjson", "notes.txt", "crash-1.html", ".hidden.json", "c.json.bak"] {
        bench.write(&format!("cases/{name}"), ROUTE);
    }
    let summary = bench.run("replay cases --json").exits(0).json();
    assert_eq!([&summary["compared"], &summary["passed_over"]], [2, 4]);
    bench.run("replay cases").says("4 files passed over").says("c.json.bak");

    bench.write("fuzz/march/crash-1f0c", [7; 300]);
    bench.write(&format!("fuzz/march/{}", "0a".repeat(20)), [9; 300]);
    let summary = bench.run("replay fuzz --json").exits(0).json();
    assert_eq!([&summary["compared"], &summary["passed_over"]], [2, 0]);
}

#[test]
fn a_walk_recording_is_held_to_its_observations() {
    let bench = Bench::new();
    let record = |observation: &str| {
        let unit = r#"{"tick": 0, "event": "unit", "id": 7, "side": 0, "pos": [900, 900], "radius": 500, "speed": 60}"#;
        let gone = r#"{"tick": 3, "event": "remove", "id": 7}"#;
        let case = format!(r#"{{"kind": "battle", "ticks": 4, "script": [{unit}, {gone}]}}"#);
        bench.write("walk.json", format!(r#"{{"case": {case}, "observed": [{observation}]}}"#));
    };
    record(r#"{"tick": 2, "id": 7, "pos": [900, 900]}"#);
    bench.run("replay walk.json").exits(0);
    for (observation, field) in [
        (r#"{"tick": 2, "id": 7, "pos": [900, 950]}"#, "frames[2][0].pos"),
        (r#"{"tick": 1, "id": 7, "pos": [900, 900], "nodes": [[1, 2]]}"#, "frames[1][0].nodes[0]"),
        (r#"{"tick": 3, "id": 7, "pos": [900, 900]}"#, "frames[3][0]"),
    ] {
        record(observation);
        let finding = bench.run("replay walk.json --json").finding();
        assert_eq!([&finding["class"], &finding["field"]], ["recording", field]);
        bench.run(&format!("replay {}", finding["file"])).exits(1);
        bench.run("explain walk.json").exits(1).says("the recording").says(field);
        bench.run("view walk.json").exits(0).says("the recording");
        assert!(bench.read("walk.html").contains(r#""engine":"the recording""#));
    }
    record(r#"{"tick": 9, "id": 7, "pos": [900, 900]}"#);
    bench.run("replay walk.json").exits(2).says("observed[0].tick: 9 is outside 0..=3");
    let route = format!(r#"{{"case": {ROUTE}, "observed": []}}"#);
    bench.run_on("replay -", &route).exits(2).says("has no recordings");
}

#[test]
fn a_history_too_long_for_one_line_reads_back() {
    use twinstep_harness::Entry;

    let (bench, registry) = (Bench::new(), twinstep::laws::registry());
    let parse = |text: &str| Entry::parse(&registry, text).unwrap();
    let mut entry = parse(ROUTE);
    entry.history =
        (0..20_001).map(|reach| parse(&ROUTE.replace("1700", &reach.to_string())).case).collect();
    let text = entry.to_text();
    assert_eq!(parse(&text).to_value(), entry.to_value());
    bench.write("long.jsonl", &text);
    assert_eq!(bench.run("replay long.jsonl --json").exits(0).json()["compared"], 1);
    bench.write("cut.jsonl", text.lines().next().unwrap());
    bench.run("replay cut.jsonl").exits(2).says("cut.jsonl:1: history: no case follows it");

    let whole = format!(
        r#"{{"format": 1.0, "history": [{{"repeat": 2.0, "case": {ROUTE}}}], "case": {}}}"#,
        ROUTE.replace("1700", "1.7e3")
    );
    let whole = parse(&whole);
    assert_eq!((whole.history.len(), whole.case.to_json()), (2, entry.case.to_json()));

    let repeated =
        format!(r#"{{"history": [{{"repeat": 1000000000, "case": {ROUTE}}}], "case": {ROUTE}}}"#);
    bench.run_on("replay -", &repeated).exits(2).says("history[0].repeat: 1000000000 is outside");
}
