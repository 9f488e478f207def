//! Footprints and clear legs (2).

use super::arena::{Arena, cell_of, centre};
use crate::math::{V, v};

#[derive(Clone, Copy, Hash)]
pub struct Footprint {
    lo: V,
    hi: V,
}

impl Footprint {
    pub fn around(min: V, max: V, margin: i64) -> Footprint {
        Footprint { lo: min - v(margin, margin), hi: max + v(margin, margin) }
    }

    pub fn holds(&self, p: V) -> bool {
        self.lo.x < p.x && p.x < self.hi.x && self.lo.y < p.y && p.y < self.hi.y
    }

    pub fn cuts(&self, a: V, b: V) -> bool {
        let Footprint { lo, hi } = *self;
        if a.x.max(b.x) <= lo.x
            || a.x.min(b.x) >= hi.x
            || a.y.max(b.y) <= lo.y
            || a.y.min(b.y) >= hi.y
        {
            return false;
        }
        let sides = [lo, hi, v(lo.x, hi.y), v(hi.x, lo.y)].map(|corner| (b - a).cross(corner - a));
        a == b || sides.iter().any(|&side| side < 0) && sides.iter().any(|&side| side > 0)
    }

    /// Sets the flag of each cell that it blocks.
    pub fn paint(&self, arena: Arena, flags: &mut [bool], value: bool) {
        let (first, last) = (cell_of(self.lo), cell_of(self.hi));
        for row in first.y.max(0)..=last.y.min(arena.0.y - 1) {
            for col in first.x.max(0)..=last.x.min(arena.0.x - 1) {
                if self.holds(centre(v(col, row))) {
                    flags[arena.index(v(col, row))] = value;
                }
            }
        }
    }
}

pub fn clear(footprints: &[Footprint], a: V, b: V) -> bool {
    !footprints.iter().any(|footprint| footprint.cuts(a, b))
}
