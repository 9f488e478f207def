//! What Twinstep finds in the two simulations.

mod graph;
mod model;
mod physics;

use twinstep_harness::{Finding, GameTwin, Games, Gate};

fn first_finding(gate: Gate) -> Finding {
    let out = tempfile::tempdir().unwrap();
    gate.out(out.path()).jobs(1).fail_fast(true).check().unwrap().findings.remove(0)
}

fn inputs(finding: &Finding) -> usize {
    finding.case["ticks"].as_array().unwrap().iter().map(|it| it.as_array().unwrap().len()).sum()
}

#[test]
fn reversing_a_stable_graph_breaks_its_free_lists() {
    let shrunk = |seed| {
        let finding = first_finding(
            Games::<graph::Real>::new("graph").against::<model::Model>().gate().seed(seed),
        );
        println!("seed {seed}: {} {}", finding.summary, finding.case["ticks"]);
        assert!(finding.case.to_string().contains("Reverse"));
        inputs(&finding)
    };
    let mut operations = Vec::from_iter((1..=11).map(shrunk));
    operations.sort();
    assert!(operations[5] <= 7, "{operations:?}");
}

#[test]
fn a_whole_snapshot_passes() {
    let out = tempfile::tempdir().unwrap();
    let summary = Games::<physics::Balls<true>>::new("balls")
        .gate()
        .cases(40)
        .out(out.path())
        .check()
        .unwrap();
    summary.assert_agreed();
    assert!(summary.kinds[0].ticks[&GameTwin::Rollback] > 300);
}

#[test]
fn a_snapshot_without_the_contacts_is_caught() {
    let finding = first_finding(Games::<physics::Balls<false>>::new("balls").gate());
    println!("{finding}");
    assert!(matches!(finding.twin, Some(GameTwin::Reload | GameTwin::Rollback)));
    assert!(inputs(&finding) <= 2 && finding.case["ticks"].as_array().unwrap().len() <= 5);
}
