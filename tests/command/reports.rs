//! Every run has one report, which says what was run and agrees with the other forms.

use serde_json::{Value, json};

use crate::bench::{Bench, text};
use crate::campaign::record;
use crate::programs::eventually;

const FUZZ: &str = "fuzz --kind contact --jobs 1 --cases 300";

/// The compared and the failed cases of `contact`, which every form must give alike.
fn counts(bench: &Bench, line: &str, status: i32) -> [u64; 2] {
    let printed =
        bench.run(&format!("{line} --out out --junit j.xml --markdown m.md")).exits(status).stdout;
    let kind = record(bench, "out")["summary"]["kinds"][0].take();
    let [cases, compared, failed] =
        ["cases", "compared", "failed"].map(|it| kind[it].as_u64().unwrap());
    let row = format!("contact {cases} {compared} {failed} ");
    assert!(itertools::join(printed.split_whitespace(), " ").contains(&row), "{printed}");
    assert!(bench.read("m.md").replace(" |", "").contains(&row));
    assert!(
        bench
            .read("j.xml")
            .contains(&format!("{compared} compared, 0 unsupported, {failed} failed"))
    );
    let cells = format!(
        r#""compared">{compared}</td><td data-column="failed">{failed}</td><td data-column="unsupported""#
    );
    assert!(bench.read("out/report.html").contains(&cells));
    [compared, failed]
}

/// The flags for an engine that has one name, and whichever canaries are in the file `bugs`.
fn engine(bench: &Bench) -> &'static str {
    let script = r#"twinstep serve $(cat bugs) | { read -r _; echo '{"protocol": 1, "name": "port", "kinds": ["contact"]}'; cat; }"#;
    bench.write("port.sh", script);
    "--engine 'sh port.sh'"
}

#[test]
fn every_command_prints_where_its_report_is_and_that_says_what_was_run() {
    let bench = Bench::new();
    bench.write("log.jsonl", bench.run("run example:bridge-battle --trace").stdout);
    for (line, said) in [
        ("check --kind route --cases 20 --build abc", "contact, battle"),
        ("replay example:tower-crowd --fields pos --build abc", "<dt>fields left out</dt>"),
        ("audit log.jsonl --build abc", "two or more overlaps"),
        ("fuzz --kind route --for 90s --cases 20 --build abc", "of 1m 30s planned"),
    ] {
        let _ = std::fs::remove_dir_all(bench.path("twinstep-out"));
        bench.run(line).exits(0).says("report: twinstep-out/report.html\nPASS");
        let page = bench.read("twinstep-out/report.html");
        for fact in [env!("CARGO_PKG_VERSION"), &format!("twinstep {line}"), "abc", "finished"] {
            assert!(page.contains(&format!("<dd>{fact}</dd>")), "{line}: {fact}");
        }
        assert!(page.contains(said), "{line}");
    }
}

#[test]
fn a_merge_lists_its_parts_and_how_each_ended() {
    let (bench, check) = (Bench::new(), "check --kind contact --cases 200");
    bench.run(&format!("{check} --shard 1/2 --out a")).exits(0);
    bench.run(&format!("{check} --shard 2/2 --out b --engine false")).exits(3);
    let merged = bench.run("merge a b --json").exits(3).json();
    let part = |it: &Value| json!([it["plan"], it["ending"]]);
    let parts = Value::from_iter(merged["runs"].as_array().unwrap().iter().map(part));
    assert_eq!(
        parts,
        json!([["check, seed 1, shard 1/2", "finished"], ["check, seed 1, shard 2/2", "stopped"]])
    );
    bench.run("merge a b").says("check, seed 1, shard 2/2").says("stopped");
    let page = bench.read(text(&merged["report"]));
    assert!(page.contains("summed over 2 runs") && page.contains(r#""ended">stopped<"#));
}

#[test]
fn the_failures_of_a_mended_bug_leave_the_counts() {
    let bench = Bench::new();
    let fuzz = format!("{FUZZ} {}", engine(&bench));
    bench.write("bugs", "--canary no-charge");
    let [compared, failed] = counts(&bench, &fuzz, 1);
    let resumed = counts(&bench, &fuzz, 1);
    assert!(resumed[0] > compared && resumed[1] > failed);
    bench.write("bugs", "");
    let mended = counts(&bench, &fuzz, 0);
    assert!(mended[0] < resumed[0] && mended[1] == 0);
    let later = counts(&bench, &fuzz, 0);
    assert!(later[0] > mended[0] && later[1] == 0);
}

#[test]
fn no_case_of_a_campaign_is_counted_twice() {
    let bench = Bench::new();
    let cases = |line: &str| {
        bench.run(&format!("{line} --json")).json()["kinds"][0]["cases"].as_u64().unwrap()
    };
    let totals = [1, 2, 1].map(|seed| cases(&format!("{FUZZ} --seed {seed} --out a")));
    assert_eq!(totals, [300, 600, 600]);
    cases(&format!("{FUZZ} --seed 1 --out b"));
    assert_eq!(cases("merge a b"), 600);

    // Triage needs a fresh engine, and none greets once a failure has been drawn.
    bench.write("stuck.sh", "[ -e c/pages ] && cat >/dev/null; twinstep serve --canary no-charge");
    let mut child = bench
        .command("fuzz --kind contact --jobs 1 --engine 'sh stuck.sh' --out c")
        .spawn()
        .unwrap();
    eventually("it has counted a failure", || {
        record(&bench, "c")["summary"]["kinds"][0]["failed"].as_u64() > Some(0)
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    let killed = record(&bench, "c");
    assert!(
        killed["cursor"]["next"]["contact"].as_u64()
            >= killed["summary"]["kinds"][0]["cases"].as_u64()
    );
    let finding = &killed["summary"]["findings"][0];
    assert!(
        finding["untriaged"] == true
            && bench.read(text(&finding["page"])).contains("../report.html")
    );
}

#[test]
fn what_was_not_reached_is_described_and_what_was_not_counted_is_not_claimed() {
    let bench = Bench::new();
    bench.run("check --kind contact --cases 1 --out few").says("contact: not reached").says("§3.");
    bench.run("merge few --out merged");
    let unfired = record(&bench, "merged")["summary"]["kinds"][0]["rules"].take();
    let page = bench.read("merged/report.html");
    for rule in unfired.as_array().unwrap() {
        assert_eq!(rule["cases"] == 0, rule["about"]["section"].is_string());
        assert_eq!(rule["cases"] == 0, page.contains(&format!(">{}</td>", text(&rule["name"]))));
    }
    for line in ["check --engine false", "check --exhaust steps --cases 20"] {
        bench.run(&format!("{line} --out none"));
        assert!(!bench.read("none/report.html").contains("reached"), "{line}");
    }
}

#[test]
fn an_excused_failure_has_a_picture_for_as_long_as_the_report_lists_it() {
    let (bench, check) = (Bench::new(), "check --kind contact --cases 300 --out out");
    let line =
        format!("{check} --canary no-charge --baseline 'twinstep serve --canary no-charge' --json");
    let known = bench.run(&line).exits(0).json()["known"].take();
    for group in known.as_array().unwrap() {
        assert!(bench.read(text(&group["page"])).contains("This failure is excused"));
    }
    let pages = || std::fs::read_dir(bench.path("out/pages")).unwrap().count();
    assert_eq!(pages(), known.as_array().unwrap().len());
    assert!(bench.read("out/report.html").contains("<th>excused</th>"));
    bench.run(check).exits(0);
    assert_eq!(pages(), 0);
}

#[test]
fn a_case_can_be_replayed_while_a_campaign_has_the_default_folder() {
    let bench = Bench::new();
    let mut night = bench.command("fuzz --kind contact --for 10m -j1").spawn().unwrap();
    eventually("it has begun", || bench.path("twinstep-out/campaign.json").exists());
    let replay = bench.run("replay example:knight-route");
    night.kill().unwrap();
    night.wait().unwrap();
    replay.exits(0).says("twinstep-out/replay/report.html");
}

#[test]
fn a_run_keeps_the_answers_of_the_findings_that_it_does_not_run_again() {
    let bench = Bench::new();
    let check = "check --kind contact --cases 300 --no-shrink";
    bench.write("bugs", "--canary no-charge");
    let check = format!("{check} {}", engine(&bench));
    bench.run(&format!("{check} --out known")).exits(1);
    bench.run("replay example:knight-route --out known").exits(0);
    bench.run(&format!("{check} --known known --out later")).exits(0);

    // A bug that has been seen mended is excused no longer.
    bench.write("bugs", "");
    bench.run(&format!("{check} --out known")).exits(0);
    assert!(bench.read("known/report.html").contains("now passes"));
    bench.write("bugs", "--canary no-charge");
    bench.run(&format!("{check} --known known --out later")).exits(1);
}
