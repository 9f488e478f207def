//! What generators make, and that shrinking and mutation make nothing else.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use twinstep_harness::{
    Draw, Gate, Generator, Kind, Observer, Property, Registry, Scope, Status, Unstructured,
};

use crate::{check, the_finding, whole};

/// Sorted, distinct keys, and the place of one of them.
type Search = (Vec<u32>, usize);

fn search(u: &mut Unstructured) -> Search {
    let keys = BTreeSet::from_iter((0..u.int(1..=20)).map(|_| u.int(10..=999)));
    let place = u.int(0..=keys.len() - 1);
    (keys.into_iter().collect(), place)
}

/// It misses the last of four or more keys, and aborts on what no generator here makes.
fn misses((keys, place): &Search) -> bool {
    if !keys.is_sorted_by(|a, b| a < b)
        || *place >= keys.len()
        || keys[0] < 10
        || keys.iter().any(|&it| it > 999)
    {
        eprintln!("the engine got {keys:?} and {place}");
        std::process::abort();
    }
    keys.len() >= 4 && *place == keys.len() - 1
}

struct Searching;

impl Kind for Searching {
    const NAME: &str = "search";
    type Case = Search;
    type Frame = bool;
    type Scratch = ();

    fn generate(u: &mut Unstructured, _: &Scope) -> Search {
        search(u)
    }

    fn reference(_: &Search, _: &mut dyn Observer) -> impl IntoIterator<Item = bool> {
        [false]
    }

    fn engine(_: &mut (), case: &Search) -> impl IntoIterator<Item = bool> {
        [misses(case)]
    }
}

fn gates() -> Vec<Gate> {
    let of = |generator| Property::new("search", generator, |_| false, misses).gate();
    let mut gates = vec![Gate::of::<Searching>()];
    gates.push(of(Generator::from_fn(search)));
    #[cfg(feature = "proptest")]
    gates.push(of(Generator::proptest(|| {
        use proptest::prelude::*;
        prop::collection::btree_set(10..1_000_u32, 1..20)
            .prop_flat_map(|keys| (Just(Vec::from_iter(keys.clone())), 0..keys.len()))
    })));
    gates
}

#[test]
fn shrinking_makes_only_what_the_generator_can() {
    for gate in gates() {
        let summary = check(gate.fail_fast(true));
        assert_eq!(*whole(&summary.findings[0]), json!([[10, 11, 12, 13], 3]));
    }
}

#[test]
fn a_saved_case_is_shrunk_by_its_draws_and_one_with_none_is_left() {
    for gate in gates() {
        let out = tempfile::tempdir().unwrap();
        let gate = gate.out(out.path()).fail_fast(true);
        let summary = gate.clone().shrink_budget(Duration::ZERO).check().unwrap();
        let replayed = gate.replay([summary.findings[0].original.as_ref().unwrap()]).unwrap();
        assert_eq!(*whole(&replayed.findings[0]), json!([[10, 11, 12, 13], 3]));

        let file = out.path().join("written.json");
        std::fs::write(&file, r#"{"kind": "search", "$case": [[20, 30, 40, 50, 60], 4]}"#).unwrap();
        let finding = gate.replay([file]).unwrap().findings.remove(0);
        assert!(
            finding.shrink_steps == 0 && finding.to_string().contains("It is not shrunk"),
            "{finding}"
        );
    }
}

#[test]
fn a_campaign_keeps_a_pool_and_mutates_within_the_generator() {
    let (out, seen) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(BTreeSet::new())));
    let noted = seen.clone();
    let engine =
        move |case: &Search| misses(case) & noted.lock().unwrap().insert(case.clone()) & false;
    let gate = Property::new("search", Generator::from_fn(search), |_| false, engine)
        .gate()
        .seed(1)
        .cases(2_000);
    gate.check().unwrap().assert_agreed();
    let generated = std::mem::take(&mut *seen.lock().unwrap());
    let summary = gate.out(out.path()).fuzz(Duration::from_secs(3_600)).unwrap();
    assert_eq!((summary.status(), summary.compared), (Status::Agreed, 2_000));
    assert!(std::fs::read_dir(out.path().join("pool/search")).unwrap().count() > 3);
    assert!(seen.lock().unwrap().difference(&generated).count() > 400);
    let registry = Registry::of::<Searching>();
    assert!(registry.read(&out.path().join("pool")).all(|entry| entry.is_ok()));
}

#[test]
fn a_campaign_mutates_with_echoes() {
    /// Only an echo of an echo has a number that the engine is wrong on.
    struct Stairs;
    const STAIR: u64 = 1_000_000_007;
    impl Kind for Stairs {
        const NAME: &'static str = "stairs";
        type Case = u64;
        type Frame = bool;
        type Scratch = ();
        fn generate(u: &mut Unstructured, _: &Scope) -> u64 {
            u.int(0..=99)
        }
        fn echo(_: &mut Unstructured, case: &u64, _: &Scope) -> Option<u64> {
            Some(case + STAIR)
        }
        fn reference<'a>(_: &'a u64, _: &'a mut dyn Observer) -> impl IntoIterator<Item = bool> {
            [true]
        }
        fn engine<'a>((): &'a mut (), case: &'a u64) -> impl IntoIterator<Item = bool> {
            [*case < 2 * STAIR]
        }
    }
    let out = tempfile::tempdir().unwrap();
    let gate = Gate::of::<Stairs>().cases(20_000).seed(1).jobs(1).fail_fast(true);
    check(gate.clone()).assert_agreed();
    assert_eq!(
        gate.out(out.path()).fuzz(Duration::from_secs(600)).unwrap().status(),
        Status::Diverged
    );
}

#[test]
fn randomness_does_not_run_out() {
    let long = Generator::from_fn(|u| Vec::from_iter((0..5_000).map(|_| u.int(1..=u32::MAX))));
    let property = Property::new("long", long, |_| true, |list| list[4_999] > 1);
    check(property.gate().cases(50)).assert_agreed();
}

#[test]
fn an_arbitrary_type_has_short_and_long_collections() {
    type Nested = (Vec<Vec<u8>>, String, u32);
    let property = Property::new("nested", Generator::<Nested>::arbitrary(), |_| (), |_| ())
        .require("empty", 0.1, |it| it.0.is_empty())
        .require("long", 0.05, |it| it.0.len() >= 16)
        .require("long within", 0.1, |it| it.0.iter().any(|inner| inner.len() >= 16))
        .require("long text", 0.03, |it| it.1.len() >= 8)
        .require("not starved", 0.99, |it| it.2 != 0);
    check(property.gate()).assert_agreed();
    let evens = |list: &Vec<u8>| {
        list.len() >= 32 && list.iter().filter(|&it| it % 2 == 0).count() >= list.len() / 2
    };
    let bytes = Property::new("bytes", Generator::arbitrary(), |_| (), |_| ());
    check(bytes.require("long and even", 0.02, evens).gate()).assert_agreed();

    let tail =
        Property::new("tail", Generator::arbitrary(), |_| false, |list: &Vec<u32>| list.len() > 16);
    assert_eq!(*whole(&check(tail.gate().fail_fast(true)).findings[0]), json!(vec![0; 17]));
}

#[test]
fn an_outcome_of_two_numbers_is_no_point() {
    let ones = |&n: &usize| Vec::from_iter((0..n).map(|at| i32::from(at == 1)));
    let property =
        Property::new("pair", Generator::from_fn(|u| u.int(0..=50)), |&n| vec![0; n], ones);
    assert_eq!(*whole(&the_finding(property.gate())), 2);
}

fn numbers(engine: fn(&u32) -> bool) -> Property<u32, bool> {
    Property::new("numbers", Generator::from_fn(|u| u.int(0..=9_999)), |_| false, engine)
}

#[test]
fn a_discarded_case_reaches_neither_side() {
    let summary = check(numbers(|n| n % 2 == 0).discard_if(|n| n % 2 == 0).gate());
    assert_eq!((summary.status(), summary.compared), (Status::Agreed, 2_000));
    assert!((1_700..2_300).contains(&summary.kinds[0].discarded));
    assert_eq!(*whole(&the_finding(numbers(|&n| n >= 500).discard_if(|n| n % 2 == 0).gate())), 501);
    let summary = check(numbers(|_| false).discard_if(|_| true).gate());
    assert!(summary.status() == Status::Unverified && summary.shortfalls[0].contains("discards"));
}

#[test]
fn a_label_is_counted_and_its_share_can_be_required() {
    let labelled = |share| {
        numbers(|_| false).label("never", |_| false).require("small", share, |&n| n < 1_000)
    };
    let summary = check(labelled(0.05).gate().statistics(true));
    summary.assert_agreed();
    let lines = summary.statistics().join("\n");
    assert!(
        lines.contains(" 0.0%  never")
            && lines.contains("%  small")
            && lines.contains("100.0%  size 0"),
        "{lines}"
    );
    for cases in [100, 2_000] {
        let summary = check(labelled(0.5).gate().cases(cases));
        assert_eq!(summary.status(), Status::Unverified);
        assert!(summary.shortfalls[0].contains("are `small`, and a share of 0.5 is required"));
    }
}

/// Of two edges between the same nodes, the engine keeps the last.
#[cfg(feature = "proptest")]
#[test]
fn a_graph_shrinks_to_two_parallel_edges() {
    use proptest::prelude::*;
    type Graph = (usize, Vec<(usize, usize, i64)>, usize);
    let graphs = || {
        (1..=12_usize).prop_flat_map(|n| {
            (Just(n), prop::collection::vec((0..n, 0..n, 1..100_i64), 0..30), 0..n)
        })
    };
    fn distances(&(n, ref edges, from): &Graph) -> Vec<Option<i64>> {
        let mut all = vec![None; n];
        all[from] = Some(0);
        for &(a, b, weight) in edges.iter().cycle().take(n * edges.len()) {
            all[b] = all[a].map(|way| way + weight).into_iter().chain(all[b]).min();
        }
        all
    }
    let engine = |(n, edges, from): &Graph| {
        let last = itertools::Itertools::unique_by(edges.iter().rev().copied(), |it| (it.0, it.1));
        distances(&(*n, last.collect(), *from))
    };
    for is_stated in [false, true] {
        let is_least = |&seed: &u64| {
            let mut property =
                Property::new("graph", Generator::proptest(graphs), distances, engine);
            if is_stated {
                property = property.valid_if(|(n, edges, from)| {
                    from < n && edges.iter().all(|it| it.0.max(it.1) < *n && it.2 > 0)
                });
            }
            let found = check(property.gate().seed(seed).fail_fast(true)).findings.remove(0);
            whole(&found)[0] == 2 && whole(&found)[1].as_array().unwrap().len() == 2
        };
        assert!((1..=10).filter(is_least).count() >= 9, "{is_stated}");
    }
}
