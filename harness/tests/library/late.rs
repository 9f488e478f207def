//! Failures that come only after thousands of passes, when a plain property's cases take the quick way.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use twinstep_harness::{
    Class, DEFAULT_SEED, Draw, Generator, Property, Registry, Shard, Status, Unstructured,
};

use crate::{check, run_ignored, the_finding, whole};

const CASES: u64 = 60_000;

fn number(u: &mut Unstructured) -> u64 {
    u.int(0..=u64::MAX)
}

/// A case that only the fifty-thousandth draw gives.
fn late() -> u64 {
    number(&mut Unstructured::seeded(DEFAULT_SEED, "late", 50_000))
}

fn property(engine: impl Fn(u64) -> f64 + Send + Sync + 'static) -> Property<u64, f64> {
    Property::new("late", Generator::from_fn(number), |_| 0.0, move |&n| engine(n))
}

fn late_fault(fault: fn() -> f64) -> Property<u64, f64> {
    let late = late();
    property(move |n| if n == late { fault() } else { 0.0 })
}

#[test]
fn a_wrong_answer_and_a_panic() {
    let faults: [(fn() -> f64, _); 3] = [
        (|| 1.0, Class::Divergence),
        (|| f64::NAN, Class::Divergence),
        (|| panic!("late"), Class::EnginePanic),
    ];
    for (fault, class) in faults {
        let finding = the_finding(late_fault(fault).gate().cases(CASES));
        assert_eq!((finding.class, whole(&finding)), (class, &late().into()));
    }
}

#[test]
fn an_answer_that_is_wrong_only_once() {
    let calls = AtomicU64::new(0);
    let once = property(move |_| f64::from(calls.fetch_add(1, Relaxed) == 50_000));
    assert_eq!(check(once.gate().cases(CASES)).status(), Status::Diverged);
}

#[test]
fn a_panic_of_the_generator_or_the_reference() {
    let late = late();
    let spoil = move |n: u64| if n == late { panic!("late") } else { n };
    let generator =
        Property::new("late", Generator::from_fn(move |u| spoil(number(u))), |_| (), |_| ());
    let gate = generator.gate().cases(CASES);
    assert!(catch_unwind(AssertUnwindSafe(|| check(gate))).is_err());

    let reference = Property::new("late", Generator::from_fn(number), move |&n| spoil(n), |&n| n);
    assert_eq!(the_finding(reference.gate().cases(CASES)).class, Class::ReferencePanic);
}

#[test]
fn each_case_is_asked_once_and_counted_once() {
    let (calls, sum) = (Arc::new(AtomicU64::new(0)), Arc::new(AtomicU64::new(0)));
    let mut compared = 0;
    for shard in ["1/2", "2/2"] {
        let (calls, sum) = (calls.clone(), sum.clone());
        let half = |n: u64| if n.is_multiple_of(2) { f64::NAN } else { 0.0 };
        let engine = move |&n: &u64| {
            calls.fetch_add(1, Relaxed);
            sum.fetch_add(n, Relaxed);
            half(n)
        };
        let gate = Property::new("late", Generator::from_fn(number), move |&n| half(n), engine);
        let summary = check(gate.gate().cases(CASES).shard(shard.parse::<Shard>().unwrap()));
        summary.assert_agreed();
        compared += summary.kinds[0].compared;
    }
    let all = (0..CASES).map(|index| number(&mut Unstructured::seeded(1, "late", index)));
    let expected = (CASES, CASES, all.fold(0, u64::wrapping_add));
    assert_eq!((compared, calls.load(Relaxed), sum.load(Relaxed)), expected);
}

#[test]
#[ignore = "it aborts, and another test runs it"]
fn aborts() {
    late_fault(|| std::process::abort()).gate().cases(CASES).jobs(1).assert();
}

#[test]
#[ignore = "it fails, and another test runs it"]
fn loops() {
    let sleep = || loop {
        std::thread::park();
    };
    late_fault(sleep).gate().cases(CASES).timeout(Duration::from_millis(10)).assert();
}

#[test]
fn a_death_leaves_its_case() {
    for test in ["late::aborts", "late::loops"] {
        let folder = tempfile::tempdir().unwrap();
        let (output, text) = run_ignored(test, folder.path(), &[]);
        assert!(!output.status.success(), "{text}");
        let registry = Registry::default().with_kind(property(|_| 0.0));
        let files = walkdir::WalkDir::new(folder.path()).into_iter().map(Result::unwrap);
        let mut cases = files.flat_map(|file| Vec::from_iter(registry.read(file.path()).flatten()));
        assert!(cases.any(|entry| entry.case.value() == Some(&late())), "{test}: {text}");
    }
}
