//! The audit of a lawful battle's trace has no miss, and that of a wrong engine's has.

use std::path::Path;

use twinstep::laws::lanes::adapter::{self, Scratch};
use twinstep::laws::lanes::{Battle, Traces};
use twinstep::laws::registry;
use twinstep_harness::audit::{Audit, LogFormat};
use twinstep_harness::{Case, Frame, Gate, Kind, Scope, Unstructured};
use twinstep_reference::lanes::battle;

/// Writes the traces of generated battles, as played by an engine that misreads them so.
fn write_traces(file: &Path, indices: impl Iterator<Item = u64>, misread: fn(&mut battle::Case)) {
    let (mut scratch, mut lines) = (Scratch::default(), Vec::new());
    for index in indices {
        let true_case = Battle::generate(
            &mut Unstructured::seeded(3, "traced", index),
            &Scope::default().at(index),
        );
        let mut played = true_case.clone();
        misread(&mut played);
        let frames = adapter::battle(&mut scratch, &played).take(600).map(Frame::new);
        let case = Case::new::<Battle>(true_case);
        lines.extend(Traces.write(&case, "a test", Box::new(frames)).unwrap());
    }
    std::fs::write(file, lines.join("\n")).unwrap();
}

fn audit(path: &Path, out: &Path) -> Audit {
    Gate::new(registry()).out(out).audit([path], 1.0)
}

#[test]
fn no_generated_battle_has_a_miss() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("all.jsonl");
    write_traces(&file, 0..1_500, |_| {});
    let audit = audit(&file, folder.path());
    assert!(audit.exact == audit.judged && audit.errors.is_empty(), "{audit:#?}");
    assert!(audit.findings.is_empty(), "{audit:#?}");
    // A few battles are one tick long, or have no unit.
    assert!(
        audit.shortfalls.iter().all(|it| it.ends_with("no unit-tick was judged")),
        "{audit:#?}"
    );
    assert!(audit.shortfalls.len() < 300, "{audit:#?}");
    assert!(audit.situations.iter().all(|it| it.judged >= 1_000), "{audit:#?}");
    assert!(audit.not_judged.values().all(|&count| count > 0), "{audit:#?}");
}

#[test]
fn each_canary_is_found_and_each_saved_finding_stands_alone() {
    for (name, cause) in [
        ("friendly-boxes", "the route"),
        ("water-wall", "the route"),
        ("light-mass", "the push between units"),
        ("no-charge", "avoidance while charged"),
        ("no-hop", "the river hop"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("all.jsonl");
        let canary = Battle::CANARIES.iter().find(|canary| canary.name == name).unwrap();
        write_traces(&file, 100..300, canary.misread);
        let found = audit(&file, folder.path());
        assert!(found.findings.iter().any(|it| it.cause == cause), "{name}: {found:#?}");
        for finding in &found.findings {
            let alone = audit(finding.file.as_ref().unwrap(), folder.path());
            let is_same = |it: &twinstep_harness::audit::AuditFinding| {
                (it.tick, it.id, &it.summary) == (finding.tick, finding.id, &finding.summary)
            };
            assert!(alone.findings.iter().any(is_same), "{name}: {finding:#?}\n{alone:#?}");
        }
    }
}
