//! The core on a toy law, in which each way of failing can be planted.

use serde::{Deserialize, Serialize};
use twinstep_harness::{
    Draw, Finding, Gate, Kind, Observer, Recurrence, Rule, Scope, Status, Summary, Twin, Twins,
    Unstructured, fire, rules,
};

rules! {
    RULES {
        ADDED = "added", "1", "a term is added";
        HUGE = "huge", "1", "a term is over a million";
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Terms {
    terms: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
struct Partial {
    sum: i64,
}

const SOUND: u8 = 0;
const DROPS_LARGE: u8 = 1;
const ENGINE_PANICS: u8 = 2;
const REFERENCE_PANICS: u8 = 3;
const STALE: u8 = 4;
const BIASED: u8 = 5;
const UNEXERCISED: u8 = 6;
const ENDS_EARLY: u8 = 7;

/// Partial sums, a frame for each term. The twin negates the terms.
struct Sums<const FAULT: u8>;

impl<const FAULT: u8> Sums<FAULT> {
    fn sums(terms: impl Iterator<Item = i64>) -> impl Iterator<Item = Partial> {
        terms.scan(0, |sum, term| {
            *sum += if FAULT == BIASED { term >> 1 } else { term };
            Some(Partial { sum: *sum })
        })
    }
}

impl<const FAULT: u8> Kind for Sums<FAULT> {
    const NAME: &str = "sums";
    type Case = Terms;
    type Frame = Partial;
    /// Whether the last case had a large term.
    type Scratch = bool;

    const FRAMED: bool = true;
    const CASES: u64 = 500;
    const RULES: &[&Rule] = if FAULT == UNEXERCISED { RULES } else { &[&ADDED] };
    const TWINS: Option<Twins<Self>> = Some(Twins::new(
        |case: &Terms| {
            Some(Twin {
                case: Terms { terms: case.terms.iter().map(|t| -t).collect() },
                exact: true,
            })
        },
        |_, frame: &Partial| Partial { sum: -frame.sum },
    ));

    fn generate(u: &mut Unstructured, _: &Scope) -> Terms {
        Terms { terms: (0..u.int(1..=9)).map(|_| u.int(-999..=999)).collect() }
    }

    fn reference(case: &Terms, observer: &mut dyn Observer) -> impl IntoIterator<Item = Partial> {
        Self::sums(case.terms.iter().copied().inspect(move |&term| {
            assert!(FAULT != REFERENCE_PANICS || term < 900, "too large");
            fire!(observer, ADDED, term);
        }))
    }

    fn engine(was_large: &mut bool, case: &Terms) -> impl IntoIterator<Item = Partial> {
        let is_large = case.terms.iter().any(|&term| term >= 900);
        assert!(FAULT != ENGINE_PANICS || !is_large, "too large");
        let is_stale = FAULT == STALE && std::mem::replace(was_large, is_large);
        let term =
            move |&term| if is_stale || FAULT == DROPS_LARGE && term >= 900 { 0 } else { term };
        Self::sums(case.terms.iter().map(term).take(if FAULT == ENDS_EARLY { 2 } else { 99 }))
    }
}

fn check<const FAULT: u8>() -> Summary {
    let out = tempfile::tempdir().unwrap();
    Gate::of::<Sums<FAULT>>().out(out.path()).check().unwrap()
}

fn the_finding<const FAULT: u8>() -> Finding {
    let mut summary = check::<FAULT>();
    assert_eq!(summary.findings.len(), 1, "{:#?}", summary.findings);
    assert_eq!(summary.status(), Status::Diverged);
    summary.findings.remove(0)
}

#[test]
fn a_sound_engine_passes_on_cases_and_twins() {
    let summary = check::<SOUND>();
    summary.assert_agreed();
    assert_eq!((summary.compared, summary.kinds[0].exact_twins), (1_000, 500));
}

#[test]
fn a_divergence_shrinks_with_no_moves_of_the_kind() {
    let finding = the_finding::<DROPS_LARGE>();
    assert_eq!(finding.case, serde_json::json!({ "kind": "sums", "terms": [900] }));
    assert_eq!(finding.field, "frames[0].sum");
    assert!(finding.count > 100);
}

#[test]
fn a_panic_says_on_which_side_it_was() {
    assert_eq!(the_finding::<ENGINE_PANICS>().class, twinstep_harness::Class::EnginePanic);
    let finding = the_finding::<REFERENCE_PANICS>();
    assert!(finding.summary.starts_with("the reference panicked at tests"), "{}", finding.summary);
    assert_eq!(finding.case["terms"], serde_json::json!([900]));
}

#[test]
fn stale_state_is_saved_with_the_one_case_that_leaves_it() {
    let finding = the_finding::<STALE>();
    assert_eq!(finding.recurrence, Recurrence::NeedsHistory);
    assert_eq!(finding.case["history"].as_array().unwrap().len(), 1);
    // The case that follows a large one is its twin, which stays a twin as it shrinks.
    assert_eq!(finding.case["case"]["terms"], serde_json::json!([-1]));
}

#[test]
fn a_bias_that_both_sides_share_is_caught_by_the_twin() {
    let finding = the_finding::<BIASED>();
    assert_eq!(finding.class, twinstep_harness::Class::Asymmetry);
    assert_eq!(finding.case["terms"], serde_json::json!([1]));
}

#[test]
fn a_missing_frame_is_a_difference() {
    assert_eq!(the_finding::<ENDS_EARLY>().field, "frames[2]");
}

#[test]
fn a_full_run_that_leaves_a_rule_unfired_is_no_pass() {
    let summary = check::<UNEXERCISED>();
    assert_eq!(summary.status(), Status::Unverified);
    assert_eq!(summary.shortfalls, ["sums: the rule huge never fired"]);
    Gate::of::<Sums<UNEXERCISED>>().cases(499).check().unwrap().assert_agreed();
}

#[test]
fn merged_shards_are_held_to_the_floors_of_the_whole_check() {
    let out = tempfile::tempdir().unwrap();
    let gate = |name: &str| Gate::of::<Sums<UNEXERCISED>>().out(out.path().join(name));
    for (name, shard) in [("a", "1/2"), ("b", "2/2")] {
        let gate = gate(name).shard(shard.parse().unwrap());
        let summary = gate.check().unwrap();
        summary.assert_agreed();
    }
    let merged = gate("all").merge(["a", "b"].map(|name| out.path().join(name))).unwrap();
    assert_eq!(merged.shortfalls, ["sums: the rule huge never fired"]);
}
