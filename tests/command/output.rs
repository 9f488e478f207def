//! What the commands print.

use itertools::Itertools;

use crate::bench::{Bench, Ran, TWINSTEP};

/// The output, less the time and the binary's place.
fn steady(ran: Ran) -> String {
    let text = ran.stdout.replace(&*shell_words::quote(TWINSTEP), "twinstep");
    text.rsplit_once(" (")
        .filter(|(_, time)| time.ends_with(" s)\n"))
        .map_or(&*text, |(rest, _)| rest)
        .to_owned()
}

#[test]
fn a_check_that_passes() {
    insta::assert_snapshot!(steady(
        Bench::new().run("check --kind route --cases 200 --boundaries").exits(0)
    ));
}

#[test]
fn a_replay_that_fails_and_its_reports() {
    let bench = Bench::new();
    let line = "replay example:tower-crowd example:knight-route --canary kept-waypoint";
    let ran = bench.run(&format!("{line} --markdown summary.md --junit junit.xml")).exits(1);
    insta::assert_snapshot!(steady(ran));
    let junit = bench.read("junit.xml");
    assert!(
        junit.contains(r#"tests="2" failures="1""#) && junit.contains("<failure message=\"units["),
        "{junit}"
    );
    assert!(
        bench.read("summary.md").starts_with("## Twinstep FAIL: 1 finding in 2 cases compared\n")
    );
}

#[test]
fn explanations() {
    let bench = Bench::new();
    let explain = |line| bench.run(line).exits(1).stdout;
    insta::assert_snapshot!(
        "explain_contact",
        explain("explain example:tower-crowd --canary kept-waypoint")
    );
    insta::assert_snapshot!(
        "explain_battle",
        explain("explain example:bridge-battle --canary no-hop")
    );
}

#[test]
fn the_working_of_any_tick_and_unit_can_be_asked_for() {
    let bench = Bench::new();
    bench.run("explain example:tower-crowd").exits(0).says("agree").says("§3.3 the push is");
    let line = "explain example:bridge-battle --unit 13 --tick";
    bench.run(&format!("{line} 98")).exits(0).says("for unit 13 in tick 98").says("§4.7");
    bench.run(&format!("{line} 9999")).exits(0).says("does nothing there");
}

#[test]
fn a_generated_case_depends_on_its_seed_and_index_alone() {
    let bench = Bench::new();
    let lines = |flags: &str| bench.run(&format!("generate --kind battle {flags}")).exits(0).stdout;
    let whole = lines("--cases 9");
    assert_eq!(
        lines("--cases 9 --shard 2/3").lines().collect_vec(),
        whole.lines().skip(1).step_by(3).collect_vec()
    );
    assert!(whole.starts_with(&lines("--cases 4")));
    assert_ne!(lines("--cases 9 --seed 2"), whole);

    bench.write("vectors.jsonl", bench.run("generate --cases 20 --outcomes").exits(0).stdout);
    assert_eq!(bench.run("replay vectors.jsonl --json").exits(0).json()["compared"], 140);
}

#[test]
fn every_example_runs_agrees_and_draws() {
    let bench = Bench::new();
    let listing = bench.run("examples").exits(0).stdout;
    for (name, _) in twinstep::laws::registry().examples() {
        assert!(listing.contains(&format!("example:{name}")));
        let run = |with| bench.run(&format!("run example:{name} --with {with}")).exits(0).json();
        assert_eq!(run("engine"), run("reference"));
        bench.run(&format!("view example:{name}")).exits(0);
        assert!(bench.read(&format!("{name}.html")).starts_with("<!"));
    }
}

#[test]
fn colour_is_for_those_who_want_it() {
    let has_colour = |variables: &[&str]| {
        let bench = Bench::new();
        let mut command = bench.command("check --kind route --cases 1");
        command
            .envs(variables.iter().map(|name| (name, "1")))
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let bench = Bench::new();
    for line in [
        "generate --cases 99999999",
        "run example:bridge-battle",
        "schema",
        "completions zsh",
        "check --cases 9",
        "serve",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = bench.command(line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &[][..]), "{line}");
    }
}
