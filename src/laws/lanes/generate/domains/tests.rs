//! The domains hold what they say, and the parts of one case do not meet.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use twinstep_reference::lanes::contact::{self, Body, Case};
use twinstep_reference::lanes::{Mover, route};

use super::discs::{Discs, grid};
use super::*;
use crate::FiniteDomain;

/// Cases from all over a domain, with its first and its last.
fn spread<C: 'static>(domain: &FiniteDomain<C>) -> impl Iterator<Item = C> {
    (0..=2_000).map(|at| domain.case((domain.count() - 1) * at / 2_000).unwrap())
}

#[test]
fn discs_have_each_vector_once() {
    let (radii, places) = ([0, 1, 5, 26], grid(0, 1, [7, 1]));
    let discs = Discs::new(radii.map(|radius| (radius, radius)));
    let parts = (0..discs.cases(&places)).flat_map(|index| discs.case(index, &places));
    let all = iproduct!(radii, -30..=30, -30..=30).filter(|(r, y, x)| x * x + y * y <= r * r);
    assert_eq!(parts.map(|(_, r, [x, y])| (r, y, x)).collect_vec(), all.collect_vec());
}

/// `docs/evidence/proofs.md` gives these, with the runs that exhausted them. Change one, and run it again.
#[test]
fn the_counts_are_those_of_the_manual() {
    let bodies = |domain: FiniteDomain<Case>| {
        let [first, last] = [0, domain.count() - 1].map(|at| domain.case(at).unwrap().bodies.len());
        (domain.count(), (domain.count() - 1) * first as u64 + last as u64)
    };
    assert_eq!(routes().count(), 2 * 2304 * 2304);
    assert_eq!(bodies(pairs()), (6_591_896, 2 * 98_878_436));
    assert_eq!(bodies(steps()), (3_141_587, 12 * 12_566_345));
}

#[test]
fn a_route_goes_from_each_cell_to_each_for_both_movers() {
    let (domain, cells) = (routes(), 2304);
    let distinct = |step: u64, part: fn(route::Case) -> [i64; 2]| {
        let cases = (0..cells).map(|at| domain.case(5 + at * step).unwrap());
        BTreeSet::from_iter(cases.map(|case| part(case).map(|v| v / 500))).len() as u64
    };
    assert_eq!([distinct(cells, |it| it.start), distinct(1, |it| it.target)], [cells; 2]);
    let mover = |index| domain.case(index).unwrap().mover;
    assert_eq!([cells * cells - 1, cells * cells].map(mover), [Mover::Walker, Mover::Jumper]);
    for case in spread(&domain).step_by(4) {
        assert_eq!(route::run(&case, &mut ()).goal, Some(case.target.map(|v| v / 500)));
    }
}

#[test]
fn each_part_of_a_case_does_what_it_would_do_alone() {
    for (domain, size) in [(pairs(), 2), (steps(), 1)] {
        for case in spread(&domain) {
            let run = |bodies: &[Body]| contact::run(&Case::new(bodies.to_vec()), &mut ()).units;
            assert_eq!(run(&case.bodies), case.bodies.chunks(size).flat_map(run).collect_vec());
        }
    }
}

/// That holds for every case, since no body is ever far enough from its place.
#[test]
fn the_places_are_farther_apart_than_any_body_can_feel() {
    const LOOK_AHEAD: i64 = 256;
    const FASTEST: i64 = 120;
    // How far from its place a body can start, its greatest push, and the greatest radius.
    for (domain, size, start, push, radius) in
        [(pairs(), 2, 1501, 150, 1000), (steps(), 1, 0, 0, 500)]
    {
        let apart =
            |(a, b): (&Body, &Body)| (a.pos[0] - b.pos[0]).abs().max((a.pos[1] - b.pos[1]).abs());
        for Case { bodies, .. } in spread(&domain).step_by(10) {
            let is_within =
                |it: &Body| it.radius <= radius && it.motion.is_none_or(|it| it.speed <= FASTEST);
            assert!(bodies.iter().all(is_within));
            assert!(bodies.chunks(size).all(|part| apart((&part[0], &part[size - 1])) <= start));
            let mut gaps = bodies.iter().step_by(size).tuple_combinations().map(apart);
            assert!(gaps.all(|gap| gap - 2 * start - FASTEST - push > 2 * radius + LOOK_AHEAD));
        }
    }
}
