//! Programs that answer nothing before a `flush`.

use std::collections::BTreeSet;

use crate::bench::{Bench, ROUTE, text};

const CHECK: &str = "check --engine 'sh engine.sh' --jobs 1 --json";

/// A bench whose engine logs the size of each batch, runs `before` on the file of it, and answers.
fn batched(batch: usize, before: &str, flags: &str) -> Bench {
    let bench = Bench::new();
    let script = format!(
        r#"echo '{{"protocol": 1, "name": "batched", "kinds": ["route"], "batch": {batch}}}'
        cases=cases.$$
        while read -r line; do
            case $line in
            *flush*) wc -l < $cases >> sizes; {before}; twinstep serve {flags} < $cases | tail -n +2; : > $cases;;
            *) printf '%s\n' "$line" >> $cases;;
            esac
        done"#
    );
    bench.write("engine.sh", script);
    bench
}

fn sizes(bench: &Bench) -> Vec<usize> {
    bench.read("sizes").split_whitespace().map(|size| size.parse().unwrap()).collect()
}

#[test]
fn either_side_gets_full_batches() {
    for flag in ["--engine", "--against"] {
        let bench = batched(100, "true", "");
        let line = format!("check {flag} 'sh engine.sh' --jobs 1 --json --cases 200");
        let (summary, sizes) = (bench.run(&line).exits(0).json(), sizes(&bench));
        let sent =
            [&summary["compared"], &summary["kinds"][0]["echoes"]].map(|it| it.as_u64().unwrap());
        assert_eq!(sent[0] + sent[1], sizes.iter().sum::<usize>() as u64);
        assert!(
            sizes.len() as u64 <= (sent[0] + sent[1]).div_ceil(100) + 1
                && sizes[0] == 100
                && sizes.iter().all(|&it| it <= 100),
            "{sizes:?}"
        );
    }
    let bench = batched(100, "true", "");
    bench.run("generate --against 'sh engine.sh' --cases 150 --outcomes").exits(0);
    assert_eq!(sizes(&bench), [100, 50]);
}

#[test]
fn shrinking_sends_many_candidates_at_once_and_ends_where_it_would_have() {
    let bench = batched(100, "true", "--canary box-snap");
    let shrunk =
        |engine| bench.run(&format!("shrink example:knight-route {engine}")).exits(1).stdout;
    assert_eq!(shrunk("--engine 'sh engine.sh'"), shrunk("--canary box-snap"));
    assert!(sizes(&bench).iter().filter(|&&size| size >= 32).count() > 3);
}

#[test]
fn a_batch_that_crashes_or_hangs_is_halved_to_find_the_case() {
    let jumper = ROUTE.replace('}', r#", "mover": "jumper"}"#);
    let mut cases = [ROUTE; 32];
    cases[21] = &jumper;
    for (fault, class) in [("exit 7", "crash"), ("sleep 600", "hang")] {
        let bench = batched(32, &format!("if grep -q jumper $cases; then {fault}; fi"), "");
        bench.write("cases.jsonl", cases.join("\n"));
        let line =
            "replay cases.jsonl --engine 'sh engine.sh' --jobs 1 --json --no-shrink --timeout 1";
        let summary = bench.run(line).exits(1).json();
        let finding = &summary["findings"][0];
        assert_eq!(
            (text(&finding["class"]), text(&finding["sources"][0])),
            (class, "cases.jsonl:22")
        );
        assert_eq!((&summary["compared"], &summary["kinds"][0]["failed"]), (&32.into(), &1.into()));
        assert!(BTreeSet::from_iter(sizes(&bench)).is_superset(&[32, 16, 8, 1].into()));
    }
}

#[test]
fn a_failure_that_needs_a_whole_batch_is_saved_with_one() {
    let bench = batched(16, "if [ $(wc -l < $cases) -ge 5 ]; then exit 7; fi", "");
    let finding = bench.run(&format!("{CHECK} --cases 16 --fail-fast --shrink-budget 3")).finding();
    assert_eq!((text(&finding["class"]), text(&finding["recurrence"])), ("crash", "needs-history"));
    bench.shell(text(&finding["replay"])).exits(1);
}

#[test]
fn a_batch_of_no_cases_is_refused() {
    batched(0, "true", "").run(CHECK).exits(3).says("batch: 0");
}
