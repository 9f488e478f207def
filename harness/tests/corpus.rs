//! `test_corpus` passes a sound folder, and fails for each thing that can be wrong with one.
//!
//! It reads the arguments of its process, so this program runs itself for each folder.

use std::fs;
use std::process::{Command, ExitCode};

use twinstep_harness::{Draw, Generator, Property, Registry, test_corpus};

const FOLDER: &str = "CORPUS_FOLDER";

/// The engine of `double` is wrong on 9.
fn registry() -> Registry {
    let digits = || Generator::from_fn(|u| u.int(0..=9_u8));
    let double = Property::new("double", digits(), |n| n + n, |n| n % 9 * 2);
    Registry::default().with_kind(double).with_kind(Property::new("same", digits(), |&n| n, |&n| n))
}

fn outcome(files: &[(&str, &str)]) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut this = Command::new(std::env::current_exe().unwrap());
    let output = this.env(FOLDER, ".").current_dir(folder.path()).output().unwrap();
    (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
}

fn main() -> ExitCode {
    if let Some(folder) = std::env::var_os(FOLDER) {
        return test_corpus(registry(), folder);
    }
    let two = ("two.json", r#"{"kind": "double", "$case": 2}"#);
    let same = ("same.jsonl", r#"{"case": {"kind": "same", "$case": 1}, "outcome": 1}"#);
    let (passed, text) = outcome(&[two, same, ("two.snap", "---\r\nsource: x\r\n---\r\n4\r\n")]);
    assert!(passed && text.contains("2 passed"), "{text}");
    for (files, why) in [
        (vec![two, ("two.snap", "---\nsource: x\n---\n5\n")], "another outcome"),
        (vec![same, ("nine.json", r#"{"kind": "double", "$case": 9}"#)], "FAIL: 1 finding"),
        (vec![("other.json", r#"{"kind": "other"}"#)], "unknown kind"),
        (vec![], "it holds no file of cases"),
    ] {
        let (passed, text) = outcome(&files);
        assert!(!passed && text.contains(why) && text.contains("1 failed"), "{text}");
    }
    ExitCode::SUCCESS
}
