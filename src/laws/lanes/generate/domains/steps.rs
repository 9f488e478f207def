//! A lone unit's step toward every aim that is near it.

use twinstep_reference::lanes::Point;
use twinstep_reference::lanes::contact::{Body, Case, Motion};

use super::discs::{Discs, grid};
use crate::FiniteDomain;
use crate::laws::lanes::generate::aim::plus;

const FARTHEST_AIM: i64 = 2000;
/// The game's four speeds of walking.
const SPEEDS: [i64; 4] = [45, 60, 90, 120];
/// No offset, and each that a vote sets.
const OFFSETS: [i64; 3] = [0, 200, -200];
/// Slanted, so that both parts of an aim decide whether it is reached.
const SEGMENT: Point = [-80, 243];

pub fn steps() -> FiniteDomain<Case> {
    let discs = Discs::new(itertools::iproduct!(SPEEDS, OFFSETS).map(|it| (it, FARTHEST_AIM)));
    let places = grid(FARTHEST_AIM, 1500, [8, 6]);
    let count = discs.cases(&places);
    let case = move |index| {
        let bodies = discs.case(index, &places).map(|(pos, (speed, offset), toward)| {
            let aim = plus(pos, toward);
            let motion = Motion { aim, speed, offset, segment: SEGMENT, ..Motion::new(0, pos) };
            Body { motion: Some(motion), ..Body::mover(0, pos, 500) }
        });
        Case::new(bodies.collect())
    };
    let description = "a lone step to each aim within 2,000 units, at 4 speeds and 3 offsets; \
                       48 steps a case";
    FiniteDomain::new("steps", description, count, case)
}
