//! What the generators of the march and the skirmish promise.

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use serde_json::json;
use twinstep_reference::{march, skirmish};

use super::march::March;
use super::skirmish::{Skirmish, SkirmishRoute};
use crate::{DEFAULT_SEED, Kind, Scope, entropy};

fn seeded<K: Kind>(scope: Scope, count: u64) -> impl Iterator<Item = K::Case> {
    (0..count).map(move |index| {
        let bytes = entropy(DEFAULT_SEED, K::NAME, index, K::ENTROPY_BYTES);
        K::generate(&mut Unstructured::new(&bytes), &scope.at(index))
    })
}

fn assert_valid_and_in_scope<K: Kind>() {
    for bounds in [
        json!({}),
        json!({ "standard_only": true }),
        json!({ "max_bodies": 3, "max_cells": 30 }),
        json!({ "max_bodies": 1, "max_cells": 1 }),
    ] {
        let scope: Scope = serde_json::from_value(bounds).unwrap();
        let short = (0..100).flat_map(|len| [vec![0; len], entropy(2, "", len as u64, len)]);
        let short = short.map(|bytes| K::generate(&mut Unstructured::new(&bytes), &scope));
        for case in short.chain(seeded::<K>(scope, 1_000)) {
            assert_eq!(K::validate(&case), Ok(()), "{case:?}");
            assert!(K::fits(&case, &scope), "{case:?} is outside {scope:?}");
        }
    }
}

#[test]
fn any_bytes_give_a_valid_case_within_the_scope() {
    assert_valid_and_in_scope::<March>();
    assert_valid_and_in_scope::<SkirmishRoute>();
    assert_valid_and_in_scope::<Skirmish>();
}

/// A quantity of a case, and the least and the greatest that it may be.
type Limit<C> = (&'static str, fn(&C) -> Vec<i64>, [i64; 2]);

fn assert_both_ends_occur<K: Kind>(limits: &[Limit<K::Case>]) {
    let mut missing: BTreeSet<_> =
        limits.iter().flat_map(|&(name, _, ends)| ends.map(|end| (name, end))).collect();
    for case in seeded::<K>(Scope::default(), K::CASES) {
        for &(name, values, _) in limits {
            values(&case).into_iter().for_each(|value| _ = missing.remove(&(name, value)));
        }
    }
    assert!(missing.is_empty(), "{}: {missing:?}", K::NAME);
}

fn count<T>(list: &[T]) -> Vec<i64> {
    vec![list.len() as i64]
}

#[test]
fn a_default_run_of_marches_has_both_ends_of_every_limit() {
    assert_both_ends_occur::<March>(&[
        ("columns", |case| vec![case.size()[0]], [1, 1024]),
        ("rows", |case| vec![case.size()[1]], [1, 1024]),
        ("cost", |case| march::Terrain::ALL.map(|each| case.costs.of(each)).into(), [1, 10_000]),
        ("members", |case| vec![case.members], [1, 100]),
        ("times", |case| count(&case.times_us), [0, 1000]),
        ("time", |case| case.times_us.clone(), [0, march::limit::TIME_US]),
    ]);
}

#[test]
fn a_default_run_of_skirmishes_has_both_ends_of_every_limit() {
    assert_both_ends_occur::<SkirmishRoute>(&[
        ("columns", |case| vec![case.arena.0[0]], [1, 256]),
        ("rows", |case| vec![case.arena.0[1]], [1, 256]),
        ("coordinate", |case| case.goal.into(), [0, 256 * 6000 - 1]),
        ("rocks", |case| count(&case.rocks), [0, 1000]),
        ("friends", |case| count(&case.friends), [0, 1000]),
        ("foes", |case| count(&case.foes), [0, 1000]),
    ]);
    assert_both_ends_occur::<Skirmish>(&[
        ("arena", |case| case.arena.0.into(), [1, 256]),
        ("rocks", |case| count(&case.rocks), [0, 1000]),
        ("barriers", |case| count(&case.barriers), [0, 1000]),
        ("units", |case| count(&case.units), [0, 1000]),
        ("orders", |case| count(&case.orders), [0, 100_000]),
        ("id", |case| case.units.iter().map(|unit| unit.id).collect(), [0, skirmish::limit::ID]),
        ("speed", |case| case.units.iter().map(|unit| unit.speed).collect(), [0, 4000]),
        ("ticks", |case| vec![case.ticks], [0, 10_000]),
        ("unit-ticks", |case| vec![case.ticks * case.units.len() as i64], [0, 1_000_000]),
        ("tick", |case| case.orders.iter().map(|order| order.tick).collect(), [0, 10_000]),
        ("from", |case| case.units.iter().map(|unit| unit.from).collect(), [0, 10_000]),
        ("until", |case| case.units.iter().filter_map(|unit| unit.until).collect(), [1, 10_001]),
    ]);
}
