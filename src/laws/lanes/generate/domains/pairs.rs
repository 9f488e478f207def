//! Two bodies at every displacement at which they touch.

use twinstep_reference::lanes::contact::{Body, Case, Motion};
use twinstep_reference::lanes::{Building, Point, new_facing};

use super::discs::{Discs, grid};
use crate::FiniteDomain;
use crate::laws::lanes::generate::aim::plus;
use crate::laws::lanes::generate::cards::{Card, GIANT, HOG, KNIGHT, SKELETON};

const CARDS: [Card; 4] = [SKELETON, KNIGHT, HOG, GIANT];
const TOWER_RADIUS: i64 = Building::TOWERS[1].radius;

pub fn pairs() -> FiniteDomain<Case> {
    // The first of a pair is a card or, with none, a princess tower.
    let firsts = CARDS.map(Some).into_iter().chain([None]);
    let discs = Discs::new(itertools::iproduct!(firsts, CARDS).map(|(first, second)| {
        let touching = match first {
            Some(first) => first.radius + second.radius,
            None => TOWER_RADIUS + second.radius.min(500),
        };
        // One more, for the nearest displacements at which they must not touch.
        ((first, second), touching + 1)
    }));
    let places = grid(3000, 6000, [3, 5]);
    let count = discs.cases(&places);
    let case = move |index| {
        let pairs = discs.case(index, &places).flat_map(|(pos, (first, second), displacement)| {
            let tower = Building::new(0, pos, TOWER_RADIUS).into();
            let first = first.map_or(tower, |card| walking(card, 0, pos));
            [first, walking(second, 1, plus(pos, displacement))]
        });
        Case::new(pairs.collect())
    };
    let description = "a Skeleton, Knight, Hog or Giant, wherever it touches one of those or a \
                       tower; 15 pairs a case";
    FiniteDomain::new("pairs", description, count, case)
}

/// A new unit, which walks the way that it faces.
fn walking(Card { radius, mass, speed, .. }: Card, side: i64, pos: Point) -> Body {
    let motion = Motion { aim: plus(pos, new_facing(side)), speed, ..Motion::new(side, pos) };
    Body { mass, motion: Some(motion), ..Body::mover(side, pos, radius) }
}
