//! An audit lists every miss, with all that its log says of it.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::audit::{bodies, rewrite, unit, with_a_trace};
use crate::bench::{Bench, text};

/// `cards.jsonl`, in which each body has a card, and units 10 and 11 face the wrong way in five ticks.
fn with_cards() -> Bench {
    let bench = with_a_trace();
    rewrite(&bench, "cards.jsonl", |frames| {
        for frame in frames.iter_mut() {
            frame["phase"] = json!("early");
            for body in bodies(frame) {
                let name = if body["id"] == 10 { "Knight" } else { "=<b>Giant" };
                body["card"] = json!({ "name": name, "level": 9 });
            }
        }
        for (tick, id) in [(50, 10), (60, 10), (60, 11), (70, 10), (80, 11)] {
            let x = &mut unit(frames, tick, id)["facing"][0];
            *x = json!(x.as_i64().unwrap() - 1);
        }
    });
    bench
}

#[test]
fn every_miss_is_listed_and_grouped_by_the_logs_own_fields() {
    let bench = with_cards();
    let audit = bench.run("audit cards.jsonl --json").exits(1).json();
    let misses = audit["misses"].as_array().unwrap();
    let places =
        misses.iter().map(|it| json!([it["line"], it["tick"], it["id"]])).collect::<Value>();
    assert_eq!(
        places,
        json!([[52, 50, 10], [62, 60, 10], [62, 60, 11], [72, 70, 10], [82, 80, 11]])
    );
    assert!(misses.iter().all(|it| bench.path(text(&it["page"])).is_file()));
    assert_eq!(misses[0]["fields"]["frame.phase"], "early");
    assert_eq!(audit["findings"][0]["by"]["card.name"], json!({"Knight": 3, "=<b>Giant": 2}));

    bench
        .run("audit cards.jsonl")
        .says("by card.name: Knight (3), =<b>Giant (2)")
        .says("misses: twinstep-out/");
    bench
        .run("audit cards.jsonl --by card.level --by hp")
        .says("by card.level: 9 (5)")
        .says("--by names `hp`");
    let (table, page) =
        (bench.read("twinstep-out/misses.csv"), bench.read("twinstep-out/report.html"));
    assert_eq!((table.lines().count(), table.matches(",'=<b>Giant,").count()), (6, 2));
    assert_eq!((page.matches("#tick=").count(), page.matches("<b>Giant").count()), (5, 0));
}

#[test]
fn a_saved_finding_keeps_the_logs_own_fields() {
    let bench = with_cards();
    bench.write("cards.jsonl", bench.read("cards.jsonl").replacen('{', r#"{"match": 1e999, "#, 1));
    let finding = bench.run("audit cards.jsonl --json --out first").finding();
    let saved = bench.read(text(&finding["file"]));
    for field in [r#""match":1e999"#, r#""phase":"early""#, r#""name":"Knight""#] {
        assert!(saved.contains(field), "{saved}");
    }
    let again = bench.run(&format!("audit {} --json", text(&finding["file"]))).finding();
    assert_eq!(again["by"]["card.name"], json!({"Knight": 1}));
}

#[test]
fn known_and_allowed_misses_are_listed_too_and_a_later_run_takes_the_list_away() {
    let bench = with_cards();
    bench
        .run("audit cards.jsonl --at-least 0.9 --out first")
        .exits(0)
        .says("Finding 1: the facing");
    assert!(bench.read("first/report.html").contains("1. the facing, in 5 unit-ticks"));
    let audit = bench.run("audit . --known first --json --out second").exits(0).json();
    assert_eq!(
        audit["misses"].as_array().unwrap().iter().filter(|it| it["known_as"].is_string()).count(),
        6
    );
    assert!(bench.path(text(&audit["known"][0]["page"])).is_file());
    bench.run("audit match.jsonl --out second").exits(0);
    assert_eq!(bench.shell("find second -name '*.csv' -o -name 'seen-*'").stdout, "");
}

/// The reference looks only at a unit's surroundings, and the engine has a way of its own to find them.
#[test]
fn a_crowd_of_all_sizes_is_judged_as_the_engine_moves_it() {
    let (bench, cells) = (Bench::new(), 100);
    let unit = |id: i64| {
        let (pos, radius) =
            ([1 + id * 7_919 % 49_000, 1 + id * id * 104_729 % 49_000], 300 + id % 7 * 200);
        json!({"tick": 0, "event": "unit", "id": id, "side": id % 2, "pos": pos, "radius": radius,
               "speed": 240, "mover": "flyer", "targets": [id * 13 % 400]})
    };
    for frame in ["absolute", "seat"] {
        let battle = json!({"kind": "battle", "ticks": 8, "board": vec![".".repeat(cells); cells],
                            "rules": {"frame": frame}, "script": (0..400).map(unit).collect_vec()});
        bench.write(
            "crowd.jsonl",
            bench.run_on("run - --trace", &battle.to_string()).exits(0).stdout,
        );
        let audit = bench.run("audit crowd.jsonl --json").exits(0).json();
        assert!(audit["situations"][2]["judged"].as_u64() > Some(500));
    }
}

#[test]
fn a_field_that_is_asked_for_is_kept_among_any_number_and_no_column_comes_twice() {
    let bench = with_cards();
    let many = (0..70).map(|n| format!(r#""a{n}": 1, "#)).join("");
    let log =
        bench.read("cards.jsonl").replace(r#""card":"#, &format!(r#"{many}"cause": "x", "card":"#));
    bench.write("cards.jsonl", log);
    bench.run("audit cards.jsonl --by card.name --by cause").says("by card.name: Knight (3)");
    assert!(bench.read("twinstep-out/misses.csv").lines().next().unwrap().contains(",unit.cause"));
}

#[test]
fn a_logs_secrets_stay_out_of_the_folder_and_its_keys_stay_in() {
    let bench = with_cards();
    let header = r#"{"argv": ["game", "--api-key", "SECRET-1"], "players": [{"auth": "SECRET-2"}],
        "a": {"b": {"c": {"d": {"password": "SECRET-3"}}}}, "huge": {"n": 1e999, "token": "SECRET-7"},
        "twice": {"n": 1, "n": 2, "cmd": "game --token SECRET-8"}, "#;
    let log = bench.read("cards.jsonl").replacen('{', &header.replace('\n', ""), 1);
    let log = log.replace(r#""phase":"#, r#""session_token": "SECRET-4", "phase":"#);
    let of_card = r#""key": "hog-rider", "api_key": "SECRET-5", "by": [{"password": "SECRET-6"}]"#;
    bench.write("cards.jsonl", log.replace(r#""level":9"#, of_card));
    let audit = bench.run("audit cards.jsonl --json --markdown twinstep-out/m.md").exits(1);
    assert!(!audit.stdout.contains("SECRET"));
    assert_eq!(bench.shell("grep -rl SECRET twinstep-out").stdout, "");
    let finding = audit.finding();
    assert_eq!(finding["by"]["card.key"], json!({"hog-rider": 5}));
    let saved = bench.read(text(&finding["file"]));
    assert!(saved.contains("hog-rider") && saved.contains("1e999"), "{saved}");
}

#[test]
fn a_view_of_joined_logs_finds_the_one_that_misses_and_a_line_names_any() {
    let bench = with_cards();
    bench.shell("cat match.jsonl cards.jsonl cards.jsonl > all.jsonl; cat match.jsonl match.jsonl > good.jsonl");
    bench
        .run("view all.jsonl")
        .says("4 of 419 ticks have a miss")
        .says("lines 424 to 842, the first part");
    bench.run("view all.jsonl --from 60 --ticks 1").says("1 of 1 tick have a miss");
    bench.run("view good.jsonl").says("0 of 419 ticks").says("no other part");
    let audit = bench.run("audit all.jsonl --json").json();
    let line = &audit["misses"][9]["line"];
    bench.run(&format!("view all.jsonl --line {line} --ticks 1")).says("first in tick 80, unit 11");
    assert!(bench.read("all.html").contains(&format!("all.jsonl:{line}")));
    bench.run("view example:knight-route --line 1").exits(2);
}

#[test]
fn looking_into_a_finding_leaves_the_report_that_lists_it() {
    let bench = with_cards();
    let file = text(&bench.run("audit cards.jsonl --json").finding()["file"]).to_owned();
    let listed =
        || ["report.html", "misses.csv"].map(|it| bench.read(&format!("twinstep-out/{it}")));
    let before = listed();
    bench
        .run(&format!("replay {file}"))
        .exits(1)
        .says("the log [")
        .says("twinstep-out/replay/report.html");
    bench.run(&format!("audit {file}")).exits(1).says("twinstep-out/audit/report.html");
    assert_eq!(listed(), before);
}
