//! What the generators of the march and the skirmish promise.

use std::collections::BTreeSet;

use twinstep_reference::{march, skirmish};

use super::march::March;
use super::skirmish::{Skirmish, SkirmishRoute};
use crate::{DEFAULT_SEED, Draw, Kind, Scope, Unstructured};

/// Random bytes, as a fuzzer might give them.
pub fn noise(index: u64, len: usize) -> Vec<u8> {
    let u = &mut Unstructured::seeded(1, "noise", index);
    (0..len).map(|_| u.int(0..=u8::MAX)).collect()
}

pub fn bounded(bodies: usize, cells: usize) -> Scope {
    Scope::default().at_most("max_bodies", bodies).at_most("max_cells", cells)
}

fn seeded<K: Kind>(scope: Scope, count: u64) -> impl Iterator<Item = K::Case> {
    (0..count).map(move |index| {
        K::generate(&mut Unstructured::seeded(DEFAULT_SEED, K::NAME, index), &scope.at(index))
    })
}

fn assert_valid_and_in_scope<K: Kind>() {
    for scope in
        [Scope::default(), Scope::default().set("standard_only"), bounded(3, 30), bounded(1, 1)]
    {
        let short = (0..100).flat_map(|len| [vec![0; len], noise(len as u64, len)]);
        let short = short.map(|bytes| K::generate(&mut Unstructured::new(&bytes), &scope));
        for case in short.chain(seeded::<K>(scope.clone(), 1_000)) {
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
