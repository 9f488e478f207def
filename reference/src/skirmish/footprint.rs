//! Footprints and sight (section 2).

use super::numbers::{add, cross, sub};
use super::rules::{self, *};
use super::{Point, Rock};
use crate::observe::Observer;
use crate::report::{lt, note};

/// An open rectangle that no body's centre may enter.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    lo: Point,
    hi: Point,
}

impl Footprint {
    pub(super) fn of_rock(rock: Rock) -> Self {
        Self { lo: sub(rock.min, [4000, 4000]), hi: add(rock.max, [4000, 4000]) }
    }

    pub(super) fn of_friend(pos: Point) -> Self {
        Self { lo: sub(pos, [8000, 8000]), hi: add(pos, [8000, 8000]) }
    }

    pub(super) fn has_inside(self, [x, y]: Point, observer: &mut dyn Observer) -> bool {
        lt(observer, &INSIDE_LO_X, self.lo[0], x)
            && lt(observer, &INSIDE_HI_X, x, self.hi[0])
            && lt(observer, &INSIDE_LO_Y, self.lo[1], y)
            && lt(observer, &INSIDE_HI_Y, y, self.hi[1])
    }

    fn is_passed_through(self, a: Point, b: Point, observer: &mut dyn Observer) -> bool {
        let Self { lo, hi } = self;
        let overlaps = lt(observer, &LEG_LO_X, lo[0], a[0].max(b[0]))
            && lt(observer, &LEG_HI_X, a[0].min(b[0]), hi[0])
            && lt(observer, &LEG_LO_Y, lo[1], a[1].max(b[1]))
            && lt(observer, &LEG_HI_Y, a[1].min(b[1]), hi[1]);
        if !overlaps || a == b {
            return overlaps;
        }
        let corners = [lo, [hi[0], lo[1]], hi, [lo[0], hi[1]]];
        let mut crosses = corners.map(|k| cross(sub(b, a), sub(k, a)));
        crosses.sort_unstable();
        let [least, _, _, greatest] = crosses;
        note!(observer, if least == 0 || greatest == 0, GRAZE, a, b, lo, hi);
        lt(observer, &CROSS_LEAST, least, 0) && lt(observer, &CROSS_GREATEST, 0, greatest)
    }
}

/// Whether the leg from `a` to `b` passes through no footprint.
pub(super) fn is_clear(
    footprints: &[Footprint],
    a: Point,
    b: Point,
    observer: &mut dyn Observer,
) -> bool {
    !footprints.iter().any(|footprint| footprint.is_passed_through(a, b, observer))
}
