//! `--engine CMD`, with shell scripts that break the protocol in each way.

use std::time::{Duration, Instant};

use crate::bench::{Bench, ROUTE, text};

pub const GREETING: &str = r#"echo '{"protocol": 1, "name": "script", "kinds": ["route"]}'"#;
pub const RIGHT: &str = r#"printf '%s\n' "$case" | twinstep run -"#;
pub const WRONG: &str = r#"echo '{"goal": [-1, -1], "nodes": []}'"#;
pub const CHECK: &str = "check --engine 'sh engine.sh' --json --jobs 1";

/// A bench whose `engine.sh` runs `each` on every `$case`.
pub fn engine(each: &str) -> Bench {
    let bench = Bench::new();
    bench.write("engine.sh", format!("{GREETING}\nwhile read -r case; do\n{each}\ndone\n"));
    bench
}

/// An engine that does `wrong` for a jumper, and is right otherwise.
pub fn on_jumpers(wrong: &str) -> Bench {
    engine(&format!("case $case in *jumper*) {wrong};; *) {RIGHT};; esac"))
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn each_side_passes_through_the_protocol() {
    for side in ["engine", "reference"] {
        let line = format!("check --cases 40 --json --engine 'twinstep serve --with {side}'");
        let in_process = Bench::new().run("check --cases 40 --json").json();
        assert_eq!(Bench::new().run(&line).exits(0).json()["kinds"], in_process["kinds"]);
    }
}

#[test]
fn a_crash_is_a_finding_with_its_stderr_and_the_run_goes_on() {
    let bench = on_jumpers("echo 'no jumpers here' >&2; exit 7");
    let summary = bench.run(&format!("{CHECK} --cases 40")).exits(1).json();
    assert_eq!(summary["kinds"][0]["cases"], 40);
    let [finding] = summary["findings"].as_array().unwrap().as_slice() else {
        panic!("{summary:#}")
    };
    assert_eq!((text(&finding["class"]), text(&finding["stderr"])), ("crash", "no jumpers here"));
    assert!(text(&finding["summary"]).contains("exit status: 7"));
    assert!(finding["count"].as_u64() > Some(1));
    assert_eq!(finding["case"]["mover"], "jumper");
    assert_eq!(summary["kinds_not_served"][0], "contact");
}

#[test]
fn a_malformed_answer_is_a_finding_that_names_the_fault() {
    let answers = [
        ("echo debugging", "not JSON, in the line debugging"),
        (r#"echo '{"nodes": []}'"#, "missing field `goal`"),
        (r#"echo '{"goal": [1.5, 2], "nodes": []}'"#, "goal[0]: invalid type: floating point"),
        ("cat /dev/zero", "longer than 256 MiB"),
    ];
    for (answer, fault) in answers {
        let bench = engine(answer);
        bench.write("case.json", ROUTE);
        bench
            .run("explain case.json --engine 'sh engine.sh'")
            .exits(1)
            .says("malformed")
            .says(fault);
    }
}

#[test]
fn a_hang_is_a_finding_and_a_queue_of_slow_answers_is_not() {
    let bench = engine("sleep 600");
    bench.write("case.json", ROUTE);
    let line = "replay case.json --engine 'sh engine.sh' --json --no-shrink --timeout 200ms";
    assert_eq!(bench.run(line).finding()["class"], "hang");

    // Together they take longer than the time-out, and the greeting does too.
    let bench = engine(&format!("sleep 0.25; {RIGHT}"));
    bench.write("slow.sh", "sleep 4; exec sh engine.sh");
    bench.run("check --engine 'sh slow.sh' --jobs 1 --cases 8 --timeout 3").exits(0);
}

#[test]
fn no_child_outlives_a_harness_that_is_killed() {
    let bench = engine("(while :; do echo >> beat; sleep 0.05; done) & wait");
    let mut harness = bench.command(CHECK).spawn().unwrap();
    eventually("the grandchild runs", || bench.path("beat").exists());
    harness.kill().unwrap();
    harness.wait().unwrap();
    eventually("the grandchild is gone", || {
        let before = bench.read("beat").len();
        std::thread::sleep(Duration::from_secs(1));
        bench.read("beat").len() == before
    });
}

#[test]
fn an_engine_that_does_not_start_verifies_nothing() {
    let bench = Bench::new();
    bench.run("check --engine ./absent").exits(3).says("`./absent` did not start");
    bench.run("check --engine 'sh -c \"echo no numpy >&2\"'").exits(3).says("no numpy");
    bench.run("check --engine 'echo hello'").exits(3).says("no greeting");
    bench.run("check --engine 'sleep 600' --start-timeout 0.2").exits(3).says("--start-timeout");
    bench.write("newer.sh", r#"echo '{"protocol": 2, "name": "n", "kinds": []}'"#);
    bench.run("check --engine 'sh newer.sh'").exits(3).says("protocol: 2 is not spoken");
}

#[test]
fn unsupported_cases_are_counted_and_too_many_are_no_pass() {
    let decline = r#"echo '{"unsupported": "no jumpers"}'"#;
    let bench = on_jumpers(decline);
    let summary = bench
        .run(&format!("{CHECK} --cases 40 --junit j.xml --max-unsupported 0.5"))
        .exits(0)
        .json();
    assert!(bench.read("j.xml").contains(&format!(", {} unsupported", summary["unsupported"])));
    assert!(summary["unsupported"].as_u64() > Some(0));
    assert_eq!(summary["kinds"][0]["reasons"]["no jumpers"], summary["unsupported"]);
    on_jumpers(decline).run(&format!("{CHECK} --cases 40 --max-unsupported 0.01")).exits(3);
    let all = format!("{CHECK} --cases 5 --max-unsupported 1");
    engine(decline).run(&all).exits(3).says("no case was compared");
    engine(RIGHT).run(&format!("{CHECK} --kind battle")).exits(3);
}

#[test]
fn an_engine_gets_only_what_its_greeting_allows() {
    let bench = Bench::new();
    let greeting =
        r#"{"protocol":1,"name":"n","kinds":["contact"],"standard_only":true,"max_bodies":3}"#;
    bench.write(
        "engine.sh",
        format!("echo '{greeting}'; tee -a sent | twinstep serve | (read -r _; cat)"),
    );
    assert_eq!(bench.run(&format!("{CHECK} --cases 300")).exits(0).json()["unsupported"], 0);
    for line in bench.read("sent").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(case["board"].is_null() && case["rules"].is_null(), "{line}");
        assert!(case["bodies"].as_array().unwrap().len() <= 3, "{line}");
    }
}

#[test]
fn a_failure_that_comes_and_goes_is_flaky() {
    let bench = engine(&format!("if mkdir once 2>/dev/null; then {WRONG}; else {RIGHT}; fi"));
    assert_eq!(bench.run(&format!("{CHECK} --cases 3")).finding()["recurrence"], "flaky");
}

#[test]
fn a_failure_that_needs_earlier_cases_is_saved_with_them_and_replays() {
    let bench = engine(&format!(
        "if [ \"$stale\" ]; then {WRONG}; else {RIGHT}; fi\n\
         case $case in *jumper*) stale=1;; *) stale=;; esac"
    ));
    let finding = bench.run(&format!("{CHECK} --cases 40")).finding();
    assert_eq!(finding["recurrence"], "needs-history");
    let [earlier] = finding["case"]["history"].as_array().unwrap().as_slice() else {
        panic!("{finding:#}")
    };
    assert_eq!(earlier["mover"], "jumper");
    let file = text(&finding["file"]);
    bench.run(&format!("replay {file} --engine 'sh engine.sh' --no-shrink")).exits(1);
    bench.run(&format!("replay {file}")).exits(0);
}

#[test]
fn what_an_engine_says_stays_text_in_every_report() {
    let bench = Bench::new();
    let name = r#"<b>`x`</b> ]]> \u001b[2J ../up"#;
    let script = format!(
        "printf '%s\\n' '{{\"protocol\": 1, \"name\": \"{name}\", \"kinds\": [\"route\"]}}'\n\
         read -r _; printf '</pre><script>\\033[2J\\n```\\n# heading\\n' >&2; exit 1"
    );
    bench.write("engine.sh", script);
    let mut run = bench.command(
        "fuzz --cases 3 --engine 'sh engine.sh' --no-shrink --junit j.xml --markdown m.md",
    );
    let terminal =
        String::from_utf8(run.env("CLICOLOR_FORCE", "1").output().unwrap().stdout).unwrap();
    let [junit, markdown, page] =
        ["j.xml", "m.md", "twinstep-out/report.html"].map(|f| bench.read(f));
    for report in [&terminal, &junit, &markdown, &page] {
        assert!(report.contains("\\u{1b}[2J") && !report.contains("\u{1b}[2J"), "{report}");
    }
    for markup in [&junit, &page] {
        assert!(
            markup.contains("&lt;script&gt;")
                && !markup.contains("<script>")
                && !markup.contains("<b>")
        );
    }
    assert!(
        markdown.contains("\n````text\n") && markdown.contains("\n`` <b>`x`</b>"),
        "{markdown}"
    );
}
