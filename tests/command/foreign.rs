//! A law that only a program knows.

use serde_json::json;

use crate::bench::{Bench, text};

/// The law doubles `a` and then adds `b`, neither of which may be negative. Its argument is its bug.
const LAW: &str = r#"
echo '{"protocol": 1, "name": "sums'$#'", "kinds": ["sum"], "generates": true}'
field() { value=${line#*\"$1\":}; value=${value%%[,\}]*}; }
while read -r line; do
    case $line in *generate*)
        field seed
        echo "{\"kind\": \"sum\", \"a\": $((value % 1000)), \"b\": $((value / 1000 % 1000))}"
        continue
    esac
    field a; a=$value; field b; b=$value
    if [ ${#a} -gt 9 ] || [ ${#b} -gt 9 ] || [ $a -lt 0 ] || [ $b -lt 0 ]; then
        [ $# = 0 ] || exit 9
        echo '{"unsupported": "out of range"}'
        continue
    fi
    echo "{\"frames\": [{\"x\": $((2 * a))}, {\"x\": $((2 * a + b + (${1:-0})))}]}"
done"#;
const AGAINST: &str = "--against 'sh law.sh'";
const TWO_BUGS: &str = r#"--engine 'sh law.sh "a >= 900 || b >= 950"'"#;

fn bench() -> Bench {
    let bench = Bench::new();
    bench.write("law.sh", LAW);
    bench
}

#[test]
fn two_bugs_in_one_field_are_shrunk_and_told_apart() {
    let summary =
        bench().run(&format!("check {AGAINST} {TWO_BUGS} --cases 300 --json")).exits(1).json();
    let findings = summary["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| finding["field"] == "frames[1].x"));
    let mut cases = Vec::from_iter(findings.iter().map(|finding| finding["case"].clone()));
    cases.sort_by_key(|case| case["a"].as_u64());
    assert_eq!(
        cases,
        [json!({"kind": "sum", "a": 0, "b": 950}), json!({"kind": "sum", "a": 900, "b": 0})]
    );
}

#[test]
fn a_known_bug_does_not_hide_another_in_its_field() {
    let (bench, check) = (bench(), format!("check {AGAINST} --cases 300"));
    let one_bug = r#"--engine 'sh law.sh "a >= 900"'"#;
    let baseline = one_bug.replace("--engine", "--baseline");
    bench.run(&format!("{check} {one_bug} {baseline} --seed 2")).exits(0);
    assert_eq!(
        bench.run(&format!("{check} {TWO_BUGS} {baseline} --json")).finding()["case"]["b"],
        950
    );
}

#[test]
fn a_finding_is_explained_drawn_and_promoted_to_a_vector_that_needs_no_reference() {
    let bench = bench();
    bench.write("case.json", r#"{"kind": "sum", "a": 950, "b": 1}"#);
    bench.run("replay case.json").exits(2).says("needs --against");
    let both = format!("case.json {AGAINST} {TWO_BUGS}");
    bench.run(&format!("explain {both}")).exits(1).says(r#"frame 1, engine     {"x": 1902}"#);
    bench.run(&format!("view {both} --out -")).exits(0).says(r#""explanations":[{"tick":1,"#);
    bench.run(&format!("promote {both} --to kept")).exits(0);
    bench
        .run(&format!("replay kept {TWO_BUGS}"))
        .exits(1)
        .says("the vector has 1901, the engine 1902");
    bench.run("replay kept --engine 'sh law.sh 0'").exits(0);
    bench.run("replay kept").exits(3);
}

#[test]
fn shards_merge_and_a_campaign_finds_what_only_a_mutation_reaches() {
    let bench = bench();
    for shard in 1..=2 {
        bench
            .run(&format!(
                "check {AGAINST} --engine 'sh law.sh 0' --cases 40 --shard {shard}/2 --out s{shard}"
            ))
            .exits(0);
    }
    bench.run("merge s1 s2 --out all").exits(0).says("PASS: 40 cases");
    let line =
        format!(r#"fuzz {AGAINST} --engine 'sh law.sh "a >= 1000"' --for 60s --fail-fast --json"#);
    let finding = bench.run(&line).finding();
    assert_eq!(finding["case"]["a"], 1000);
    assert!(text(&finding["sources"][0]).starts_with("a mutation"));
}

#[test]
fn a_generator_that_fails_verifies_nothing() {
    let bench = bench();
    bench.write("law.sh", LAW.replace("field seed", "echo no dice >&2; exit 3"));
    let line = format!("check {AGAINST} --engine 'sh law.sh 0'");
    bench.run(&line).exits(3).says("the reference gave no case").says("no dice");
    bench.write("law.sh", LAW.replace(r#"["sum"]"#, r#"["../sum"]"#));
    bench.run(&line).exits(3).says("cannot name a kind");
}
