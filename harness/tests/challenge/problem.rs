//! A false property as a [`Kind`] with no moves of its own.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use twinstep_harness::{
    Data, Gate, Generator, Invalid, Kind, Observer, Property, Scope, Unstructured,
};

pub const SEEDS: u64 = 20;
/// On how many seeds a problem must reach its least case.
pub const ENOUGH: usize = 18;

pub trait Problem: 'static {
    const NAME: &'static str;
    type Input: Data;

    fn generate(u: &mut Unstructured) -> Self::Input;
    fn is_valid(input: &Self::Input) -> bool;
    fn fails(input: &Self::Input) -> bool;
    fn is_least(input: &Self::Input) -> bool;
}

/// Declares a [`Problem`]. With `test`, it declares a test that the problem is solved.
macro_rules! problem {
    (test $name:ident: $($rest:tt)*) => {
        #[test]
        fn $name() {
            $crate::problem::problem!(It = stringify!($name), $($rest)*);
            $crate::problem::assert_solved(stringify!($name), &$crate::problem::outcomes::<It>());
        }
    };
    (
        $type:ident = $name:expr, $input:ty,
        generate: $generate:expr, $(valid: $valid:expr,)? fails: $fails:expr, least: $least:expr $(,)?
    ) => {
        pub struct $type;

        impl $crate::problem::Problem for $type {
            const NAME: &'static str = $name;
            type Input = $input;

            fn generate(u: &mut twinstep_harness::Unstructured) -> $input {
                let generate: fn(&mut twinstep_harness::Unstructured) -> $input = $generate;
                generate(u)
            }

            fn is_valid(input: &$input) -> bool {
                let checks: &[fn(&$input) -> bool] = &[$($valid)?];
                checks.iter().all(|check| check(input))
            }

            fn fails(input: &$input) -> bool {
                let fails: fn(&$input) -> bool = $fails;
                fails(input)
            }

            fn is_least(input: &$input) -> bool {
                let is_least: fn(&$input) -> bool = $least;
                is_least(input)
            }
        }
    };
}
pub(crate) use problem;

/// Where one run ended.
pub struct Outcome {
    pub case: String,
    pub is_least: bool,
    /// How often the property was run after it first failed.
    pub calls: u64,
}

impl Outcome {
    pub fn new<P: Problem>(input: &P::Input, calls: u64) -> Self {
        Self { case: serde_json::to_string(input).unwrap(), is_least: P::is_least(input), calls }
    }
}

/// The engine calls of each problem since its first failure. The engine runs on another thread.
static CALLS: Mutex<BTreeMap<&str, u64>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Case<T> {
    input: T,
}

struct Law<P>(PhantomData<P>);

impl<P: Problem> Kind for Law<P> {
    const NAME: &str = "problem";
    type Case = Case<P::Input>;
    type Frame = bool;
    type Scratch = ();

    const CASES: u64 = 100_000;

    fn generate(u: &mut Unstructured, _: &Scope) -> Self::Case {
        let tries = (0..100).map(|_| P::generate(u)).find(P::is_valid);
        Case { input: tries.expect("one of a hundred inputs is valid") }
    }

    fn validate(case: &Self::Case) -> Result<(), Invalid> {
        P::is_valid(&case.input).then_some(()).ok_or_else(|| Invalid::new("input", "not valid"))
    }

    fn reference(_: &Self::Case, _: &mut dyn Observer) -> impl IntoIterator<Item = bool> {
        [false]
    }

    fn engine(_: &mut (), case: &Self::Case) -> impl IntoIterator<Item = bool> {
        let fails = P::fails(&case.input);
        let mut calls = CALLS.lock().unwrap();
        if let Some(calls) = calls.get_mut(P::NAME) {
            *calls += 1;
        } else if fails {
            calls.insert(P::NAME, 0);
        }
        [fails]
    }
}

/// The same problem with nothing said of what is valid.
pub fn unstated<P: Problem>() -> Gate {
    let cases = Generator::from_fn(|u| Case { input: P::generate(u) });
    let engine = |case: &_| Law::<P>::engine(&mut (), case).into_iter().eq([true]);
    let property = Property::new("problem", cases, |_| false, engine);
    property.discard_if(|case| !P::is_valid(&case.input)).gate().cases(Law::<P>::CASES)
}

pub fn outcome<P: Problem>(seed: u64) -> Outcome {
    outcome_of::<P>(Gate::of::<Law<P>>(), seed)
}

pub fn outcome_of<P: Problem>(gate: Gate, seed: u64) -> Outcome {
    let out = tempfile::tempdir().unwrap();
    let gate = gate.seed(seed).jobs(1).fail_fast(true).out(out.path());
    let summary = gate.check().unwrap();
    let finding = summary.findings.first().unwrap_or_else(|| panic!("{} never failed", P::NAME));
    assert!(!finding.cut_short, "{} did not finish shrinking", P::NAME);
    // A finding quotes only a short case.
    let file = std::fs::read_to_string(finding.file.as_ref().unwrap()).unwrap();
    let mut saved: serde_json::Value = serde_json::from_str(&file).unwrap();
    let input = serde_json::from_value(saved["input"].take()).unwrap();
    let calls = CALLS.lock().unwrap().remove(P::NAME).unwrap();
    Outcome::new::<P>(&input, calls)
}

pub fn outcomes<P: Problem>() -> Vec<Outcome> {
    (1..=SEEDS).map(outcome::<P>).collect()
}

pub fn solved(outcomes: &[Outcome]) -> usize {
    outcomes.iter().filter(|outcome| outcome.is_least).count()
}

pub fn mean_calls(outcomes: &[Outcome]) -> u64 {
    outcomes.iter().map(|outcome| outcome.calls).sum::<u64>() / outcomes.len() as u64
}

pub fn assert_solved(name: &str, outcomes: &[Outcome]) {
    let misses: Vec<_> = outcomes.iter().filter(|o| !o.is_least).map(|o| &o.case).collect();
    println!("{name}: {} calls, missed {misses:?}", mean_calls(outcomes));
    assert!(
        solved(outcomes) >= ENOUGH,
        "{name} is solved on {} of {SEEDS} seeds",
        solved(outcomes)
    );
}

/// A list of up to `most` entries.
pub fn list<T>(
    u: &mut Unstructured,
    most: usize,
    entry: impl Fn(&mut Unstructured) -> T,
) -> Vec<T> {
    (0..twinstep_harness::Draw::int(u, 0..=most)).map(|_| entry(u)).collect()
}

/// Any value of a type.
pub fn any<T: for<'a> arbitrary::Arbitrary<'a>>(u: &mut Unstructured) -> T {
    u.arbitrary().unwrap()
}
