//! The harness on other people's laws, through its public interface.

mod agreement;
mod bridges;
mod deaths;
mod declarations;
mod domains;
mod games;
mod generators;
mod guests;
mod isolation;
mod late;
mod layers;
mod subjects;
mod testing;
mod types;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use twinstep_harness::{Finding, Gate, Status, Summary};

fn check(gate: Gate) -> Summary {
    let out = tempfile::tempdir().unwrap();
    gate.out(out.path()).check().unwrap()
}

/// The one finding of `gate`, once each of its files has been seen to fail in the same way.
#[track_caller]
fn the_finding(gate: Gate) -> Finding {
    let out = tempfile::tempdir().unwrap();
    let gate = gate.out(out.path());
    let mut summary = gate.check().unwrap();
    assert_eq!(summary.findings.len(), 1, "{:#?}", summary.findings);
    let finding = summary.findings.remove(0);
    for file in [&finding.file, &finding.original] {
        let replayed = gate.replay([file.as_ref().expect("it is saved")]).unwrap();
        assert_eq!(replayed.status(), Status::Diverged, "{file:?}: {:?}", replayed.errors);
        assert_eq!(replayed.findings[0].class, finding.class);
    }
    finding
}

/// The case of a finding whose type is no struct.
fn whole(finding: &Finding) -> &Value {
    &finding.case["$case"]
}

/// Runs one ignored test of this program in `folder`, and gives all that it printed.
fn run_ignored(test: &str, folder: &Path, variables: &[(&str, &str)]) -> (Output, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--ignored", "--exact", test]).current_dir(folder);
    command
        .env_remove("TWINSTEP_SEED")
        .env_remove("TWINSTEP_CASES")
        .envs(variables.iter().copied());
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    assert!(text.contains("running 1 test"), "{text}");
    (output, text)
}
