//! A kind's own rule of agreement decides the verdict, the field and the grouping.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use twinstep_harness::{
    Class, Disagreement, Draw, Entry, Gate, Generator, Kind, Observer, Property, Registry, Scope,
    Twin, Twins, Unstructured,
};

use crate::{check, the_finding, whole};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Body {
    x: f64,
    hits: u32,
}

fn counts() -> Generator<u32> {
    Generator::from_fn(|u| u.int(0..=60))
}

fn bodies(count: u32, body: impl Fn(u32) -> Body) -> Vec<Body> {
    (0..count).map(body).collect()
}

/// Every `x` of the engine is a little off, and `wrong` changes more.
fn drifting(wrong: fn(u32, &mut Body)) -> Gate {
    let reference = |&count: &u32| bodies(count, |at| Body { x: at.into(), hits: 0 });
    let engine = move |&count: &u32| {
        bodies(count, |at| {
            let mut body = Body { x: f64::from(at) + 1e-9, hits: 0 };
            wrong(at, &mut body);
            body
        })
    };
    let is_near = |(a, b): (&Body, &Body)| (a.x - b.x).abs() < 1e-6 && a.hits == b.hits;
    let property = Property::new("drift", counts(), reference, engine);
    property.agree_if(move |_, ours, theirs| ours.iter().zip(theirs).all(is_near)).gate()
}

#[test]
fn a_tolerated_difference_is_neither_a_failure_nor_blamed() {
    check(drifting(|_, _| {})).assert_agreed();
    let finding = the_finding(drifting(|at, body| body.hits = (at == 40).into()));
    assert_eq!(finding.summary, "[40].hits: the reference has 0, the engine 1");
    assert_eq!(whole(&finding), 41);
    assert_eq!(the_finding(drifting(|at, body| body.x += f64::from(at / 30))).field, "[30].x");
}

#[test]
fn two_bugs_do_not_become_one_through_a_tolerated_field() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Result {
        time: u8,
        low: bool,
        high: bool,
    }
    let reference = |_: &u32| Result { time: 0, low: false, high: false };
    let property = Property::new("two", counts(), reference, |&n| Result {
        time: 1,
        low: n < 5,
        high: n > 50,
    });
    let summary = check(property.agree_if(|_, a, b| (a.low, a.high) == (b.low, b.high)).gate());
    let fields = HashSet::<_>::from_iter(summary.findings.iter().map(|it| it.field.as_str()));
    assert_eq!(fields, HashSet::from(["low", "high"]));
}

#[test]
fn a_hashed_set_in_another_order_is_not_blamed() {
    let outcome = |n: u32, total| {
        (HashSet::<u32>::from_iter(0..n), BTreeMap::from([("total".to_owned(), total)]))
    };
    let property =
        Property::new("set", counts(), move |&n| outcome(n, n), move |&n| outcome(n, n.min(30)));
    assert_eq!(the_finding(property.gate()).field, "[1].total");
}

#[test]
fn the_key_of_a_map_may_change_while_the_case_shrinks() {
    let property = Property::new(
        "map",
        counts(),
        |&n| BTreeMap::from([(n, n)]),
        |&n| BTreeMap::from([(n, n.min(30))]),
    );
    assert_eq!(whole(&the_finding(property.gate())), 31);
}

#[test]
fn a_kind_can_name_what_it_blames_and_say_why() {
    let property = Property::new("order", counts(), |&n| vec![n, 1, 2], |&n| vec![2, 1, n.min(9)]);
    let finding = the_finding(
        property
            .agree(|_, ours, theirs| match [ours, theirs].map(|side| side.iter().sum::<u32>()) {
                [a, b] if a == b => Ok(()),
                [a, b] => Err(Disagreement::at("sum").because(format!("{b} is not {a}"))),
            })
            .gate(),
    );
    assert_eq!(
        finding.summary,
        "sum: the reference has [10, 1, 2], the engine [2, 1, 9] (12 is not 13)"
    );
}

#[test]
fn a_rule_that_panics_on_a_wrong_frame_is_a_disagreement() {
    let property = Property::new("index", counts(), |_| 0_usize, |&n| n as usize);
    let finding = the_finding(property.agree_if(|_, _, &at| [true; 50][at]).gate());
    assert!(finding.summary.contains("comparing them panicked at"), "{}", finding.summary);
    assert_eq!(whole(&finding), 50);
}

/// Its reference is symmetric only within the tolerance, unless it `IS_BIASED`.
struct Third<const IS_BIASED: bool>;

impl<const IS_BIASED: bool> Kind for Third<IS_BIASED> {
    const NAME: &str = "third";
    type Case = i32;
    type Frame = f64;
    type Scratch = ();

    const TWINS: Option<Twins<Self>> =
        Some(Twins::new(|n: &i32| Some(Twin { case: -n, exact: true }), |_, x: &f64| -x));

    fn generate(u: &mut Unstructured, _: &Scope) -> i32 {
        u.int(-99..=99)
    }

    fn reference(&n: &i32, _: &mut dyn Observer) -> impl IntoIterator<Item = f64> {
        [f64::from(n) / 3.0 + if IS_BIASED { 9e-4 } else { 1e-9 }]
    }

    fn engine(_: &mut (), &n: &i32) -> impl IntoIterator<Item = f64> {
        [f64::from(n) / 3.0]
    }

    fn agree(_: &i32, reference: &f64, engine: &f64) -> Result<(), Disagreement> {
        Disagreement::unless((reference - engine).abs() < 1e-3)
    }
}

#[test]
fn twins_and_vectors_follow_the_same_rule() {
    let summary = check(Gate::of::<Third<false>>());
    summary.assert_agreed();
    assert_eq!(summary.kinds[0].exact_twins, 2_000);
    assert_eq!(the_finding(Gate::of::<Third<true>>()).class, Class::Asymmetry);

    let fails = |outcome: &str| {
        let text = format!(r#"{{"case": {{"kind": "third", "$case": 1}}, "outcome": {outcome}}}"#);
        let entry = Entry::parse(&Registry::of::<Third<false>>(), &text).unwrap();
        Gate::of::<Third<false>>().shrink(&entry).unwrap().is_some()
    };
    assert_eq!(["0.3333", "0.33"].map(fails), [false, true]);
}
