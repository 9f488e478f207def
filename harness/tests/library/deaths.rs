//! An engine that takes the process with it leaves its case on disk, and names it.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use twinstep_harness::{Draw, Gate, Generator, Property, Registry, Status};

use crate::run_ignored;

/// The engine `dies` on the list `[7]`. Other lists are longer, so that the file has to get shorter.
fn property(dies: fn()) -> Property<Vec<u8>, ()> {
    let lists =
        Generator::from_fn(|u| if u.chance(1, 100) { vec![7] } else { vec![1; u.int(2..=9)] });
    Property::new(
        "fatal",
        lists,
        |_| (),
        move |list| list.iter().filter(|&&n| n == 7).for_each(|_| dies()),
    )
}

fn recurse() {
    if black_box(true) {
        recurse();
    }
    black_box(());
}

fn spin() {
    while black_box(true) {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
#[ignore = "it aborts, and another test runs it"]
fn overflows() {
    property(recurse).gate().jobs(3).assert();
}

#[test]
#[ignore = "it fails, and another test runs it"]
fn loops() {
    property(spin).gate().timeout(Duration::from_millis(10)).assert();
}

#[test]
#[ignore = "it aborts, and another test runs it"]
fn aborts_in_a_campaign() {
    let _ = property(|| std::process::abort()).gate().jobs(1).fuzz(Duration::from_secs(60));
}

#[track_caller]
fn assert_names_the_case(folder: &Path, text: &str, [before, after]: [&str; 2]) {
    let file = text.split_once(before).and_then(|(_, rest)| rest.split_once(after));
    let file = folder.join(file.unwrap_or_else(|| panic!("no file is named: {text}")).0);
    let registry = Registry::default().with_kind(property(|| ()));
    let entries: Vec<_> = registry.read(&file).map(Result::unwrap).collect();
    assert_eq!(Vec::from_iter(entries.iter().map(|it| it.case.value())), [Some(&vec![7_u8])]);
}

#[test]
fn a_stack_overflow() {
    let folder = tempfile::tempdir().unwrap();
    let (output, text) = run_ignored("deaths::overflows", folder.path(), &[]);
    assert!(!output.status.success() && text.contains("has overflowed its stack"), "{text}");
    assert_names_the_case(folder.path(), &text, ["on the case in ", "'"]);

    let (output, _) = run_ignored("deaths::overflows", folder.path(), &[("TWINSTEP_CASES", "1")]);
    assert!(!output.status.success(), "the case is replayed first");
}

#[test]
fn an_endless_loop() {
    let folder = tempfile::tempdir().unwrap();
    let (output, text) = run_ignored("deaths::loops", folder.path(), &[]);
    assert!(
        text.contains("0 passed; 1 failed")
            && !output.status.success()
            && text.contains("the engine hung"),
        "{text}"
    );
    assert_names_the_case(folder.path(), &text, ["saved     ", "\n"]);
}

#[test]
fn a_campaign_that_died_does_not_merge_into_a_pass() {
    let folder = tempfile::tempdir().unwrap();
    run_ignored("deaths::aborts_in_a_campaign", folder.path(), &[]);
    let gate = Gate::new(Registry::default()).out(folder.path().join("merged"));
    let merged = gate.merge([folder.path().join("twinstep-out")]).unwrap();
    assert_eq!(merged.status(), Status::Unverified);
    assert!(
        merged.shortfalls.iter().any(|it| it.contains("fatal-unfinished-")),
        "{:?}",
        merged.shortfalls
    );
}

#[test]
fn a_slow_reference_is_not_the_engines_hang() {
    let slow = |_: &()| std::thread::sleep(Duration::from_millis(2_500));
    let property = Property::new("slow", Generator::from_fn(|_| ()), slow, |()| ());
    crate::check(property.gate().cases(1).timeout(Duration::ZERO)).assert_agreed();
}
