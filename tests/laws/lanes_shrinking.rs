//! How small the lanes law's passes make a fault, and how many attempts that takes.
//!
//! Each canary is shrunk from several generated cases. Run with `--nocapture` for the figures.

use std::cell::Cell;
use std::marker::PhantomData;
use std::time::Duration;

use twinstep::laws::lanes::{Battle, Contact, Route};
use twinstep_harness::moves::{Pass, Size};
use twinstep_harness::{
    Canary, Case, Engine, Entry, Gate, Invalid, Kind, Observer, Scope, Unstructured, seeded,
};

/// How many failing cases are shrunk for each canary.
const SAMPLES: usize = 9;
/// From this case on the generators are at their full size.
const FULL_SIZE_FROM: u64 = 100;

thread_local! {
    static ATTEMPTS: Cell<usize> = const { Cell::new(0) };
}

/// The kind `K`, with a count of the cases that its engine is asked.
struct Counted<K>(PhantomData<K>);

impl<K: Kind> Kind for Counted<K> {
    const NAME: &str = K::NAME;
    const FRAMED: bool = K::FRAMED;
    const CANARIES: &[Canary<K::Case>] = K::CANARIES;

    type Case = K::Case;
    type Frame = K::Frame;
    type Scratch = K::Scratch;

    fn generate(u: &mut Unstructured, scope: &Scope) -> K::Case {
        K::generate(u, scope)
    }

    // With no rules heard, no time goes into grouping.
    fn reference<'a>(
        case: &'a K::Case,
        _: &'a mut dyn Observer,
    ) -> impl IntoIterator<Item = K::Frame> {
        K::reference(case, Box::leak(Box::new(())))
    }

    fn engine<'a>(
        scratch: &'a mut K::Scratch,
        case: &'a K::Case,
    ) -> impl IntoIterator<Item = K::Frame> {
        ATTEMPTS.set(ATTEMPTS.get() + 1);
        K::engine(scratch, case)
    }

    fn validate(case: &K::Case) -> Result<(), Invalid> {
        K::validate(case)
    }

    fn passes() -> Vec<Pass<K::Case>> {
        K::passes()
    }

    fn size(case: &K::Case) -> Size {
        K::size(case)
    }

    fn unit_at(case: &K::Case, frame: &K::Frame, position: usize) -> Option<u64> {
        K::unit_at(case, frame, position)
    }
}

fn failing_cases<K: Kind>(canary: &Canary<K::Case>) -> impl Iterator<Item = K::Case> {
    let mut scratch = K::Scratch::default();
    (FULL_SIZE_FROM..K::CASES).map(|index| seeded::<K>(1, index)).filter(move |case| {
        let mut misread = case.clone();
        (canary.misread)(&mut misread);
        assert_eq!(K::validate(&misread), Ok(()), "{} makes a case invalid", canary.name);
        let [right, wrong] =
            [case, &misread].map(|case| Vec::from_iter(K::engine(&mut scratch, case)));
        right != wrong
    })
}

/// The shrunk case, and the attempts that it took.
fn shrunk<K: Kind>(canary: &Canary<K::Case>, case: K::Case) -> (K::Case, usize) {
    let gate = Gate::of::<Counted<K>>().engine(Engine::canaries([canary.name]));
    ATTEMPTS.set(0);
    let entry = Entry::from(Case::new::<Counted<K>>(case));
    let shrunk =
        gate.shrink_budget(Duration::from_secs(600)).shrink(&entry).unwrap().expect("it fails");
    (shrunk.entry.case.get::<Counted<K>>().unwrap().clone(), ATTEMPTS.get())
}

/// For every canary, the median case ends at no more than `most` things, within `most_attempts`.
fn assert_shrinks<K: Kind>(things: fn(&K::Case) -> usize, most: usize, most_attempts: usize) {
    let mut too_large = Vec::new();
    for canary in K::CANARIES {
        let cases = failing_cases::<K>(canary).take(SAMPLES);
        let ends = cases
            .map(|case| shrunk::<K>(canary, case))
            .inspect(|(c, _)| println!("   {}", serde_json::to_string(c).unwrap()))
            .map(|(case, attempts)| (things(&case), attempts));
        let (mut counts, mut attempts): (Vec<_>, Vec<_>) = ends.unzip();
        assert_eq!(counts.len(), SAMPLES, "too few cases show {}", canary.name);
        counts.sort_unstable();
        attempts.sort_unstable();
        println!("{} {}: ends at {counts:?} in {attempts:?} attempts", K::NAME, canary.name);
        if counts[SAMPLES / 2] > most || attempts[SAMPLES / 2] > most_attempts {
            too_large.push(canary.name);
        }
    }
    assert_eq!(too_large, [""; 0]);
}

#[test]
fn a_contact_fault_ends_at_three_bodies_or_fewer() {
    assert_shrinks::<Contact>(|case| case.bodies.len(), 3, 200);
}

#[test]
fn a_route_fault_ends_at_one_building_or_none() {
    assert_shrinks::<Route>(|case| case.buildings.len(), 1, 200);
}

#[test]
fn a_battle_fault_ends_at_four_events_or_fewer() {
    assert_shrinks::<Battle>(|case| case.script.len(), 4, 400);
}

#[test]
fn a_shrunk_case_is_a_fixed_point_and_always_the_same() {
    let canary = &Battle::CANARIES[0];
    let case = failing_cases::<Battle>(canary).next().unwrap();
    let (small, _) = shrunk::<Battle>(canary, case.clone());
    assert_eq!(shrunk::<Battle>(canary, case).0, small);
    assert_eq!(shrunk::<Battle>(canary, small.clone()).0, small);
}
