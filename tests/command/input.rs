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
