//! Rules and boundaries from several calls of their macros are counted apart.

use twinstep_harness::{
    Boundary, Draw, Gate, Kind, Observer, Rule, Scope, Status, Unstructured, fire,
};

use crate::check;

mod moving {
    twinstep_harness::rules! { RULES { STEP = "step", "1", "it moves"; } }
    twinstep_harness::boundaries! { EDGES { FAR = "far", "1", "n < 5"; } }
}

mod fighting {
    twinstep_harness::rules! { RULES { HIT = "hit", "2", "it hits"; } }
    twinstep_harness::boundaries! { EDGES { HURT = "hurt", "2", "n < 5"; } }
}

mod copied {
    twinstep_harness::rules! { RULES { STEP = "step", "3", "it moves again"; } }
}

const BOTH: u8 = 0;
const ONLY_MOVES: u8 = 1;
const UNLISTED: u8 = 2;
const SAME_NAME: u8 = 3;

struct Acts<const WAY: u8>;

impl<const WAY: u8> Kind for Acts<WAY> {
    const NAME: &str = "acts";
    type Case = i64;
    type Frame = ();
    type Scratch = ();

    const RULES: &[&Rule] = match WAY {
        UNLISTED => fighting::RULES,
        SAME_NAME => &[moving::RULES[0], copied::RULES[0]],
        _ => &[moving::RULES[0], fighting::RULES[0]],
    };
    const BOUNDARIES: &[&Boundary] =
        if WAY == UNLISTED { &[] } else { &[moving::EDGES[0], fighting::EDGES[0]] };

    fn generate(u: &mut Unstructured, _: &Scope) -> i64 {
        u.int(0..=9)
    }

    fn reference(&n: &i64, observer: &mut dyn Observer) -> impl IntoIterator<Item = ()> {
        fire!(observer, moving::STEP);
        observer.compared(&moving::FAR, n, 5);
        if WAY == BOTH && n > 1 {
            fire!(observer, fighting::HIT);
            observer.compared(&fighting::HURT, n, 5);
        }
        [()]
    }

    fn engine(_: &mut (), _: &i64) -> impl IntoIterator<Item = ()> {
        [()]
    }
}

#[test]
fn a_rule_is_not_fired_by_another_with_its_index() {
    assert_eq!(moving::STEP.index, fighting::HIT.index);
    let summary = check(Gate::of::<Acts<ONLY_MOVES>>());
    assert_eq!(summary.status(), Status::Unverified);
    assert_eq!(Vec::from_iter(summary.kinds[0].unfired()), ["hit"]);
    assert_eq!(Vec::from_iter(summary.kinds[0].unlanded()), ["hurt -1", "hurt +0", "hurt +1"]);
    assert_eq!(check(Gate::of::<Acts<UNLISTED>>()).shortfalls, ["acts: the rule hit never fired"]);
}

#[test]
fn each_has_a_count_of_its_own() {
    let summary = check(Gate::of::<Acts<BOTH>>());
    summary.assert_agreed();
    let [step, hit] = [0, 1].map(|at| summary.kinds[0].rules[at].cases);
    assert!(step == 2_000 && (1_400..1_800).contains(&hit), "{step} and {hit}");
}

#[test]
fn two_rules_with_one_name_are_refused() {
    let error = Gate::of::<Acts<SAME_NAME>>().check().unwrap_err();
    assert_eq!(error.to_string(), "the kind `acts`: two rules are named `step`; rename one");
}
