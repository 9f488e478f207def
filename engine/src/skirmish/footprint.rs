//! Rocks, their footprints, and whether a leg passes through one (section 2).

use super::arena::CELL;
use super::error::check_range;
use super::{Arena, Cell, Error, Point};

/// The radius of a body.
pub(super) const RADIUS: i64 = 4000;

/// A rectangle that units go round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rock {
    /// Its corner with the lowest coordinates.
    pub min: Point,
    /// Its corner with the highest coordinates.
    pub max: Point,
}

impl Rock {
    /// Its footprint, if it is the right way round and on the arena.
    pub(super) fn footprint(self, arena: Arena) -> Result<Footprint, Error> {
        let far = arena.far_corner();
        arena.check("min", self.min)?;
        check_range("max.x", self.max.x, self.min.x..=far.x)?;
        check_range("max.y", self.max.y, self.min.y..=far.y)?;
        Ok(Footprint::around(self.min, self.max, RADIUS))
    }
}

/// An open rectangle, grown from one on the arena. So it is wider than a cell, and blocks one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    pub(super) lo: Point,
    pub(super) hi: Point,
}

impl Footprint {
    pub(super) fn of_friend(pos: Point) -> Self {
        Self::around(pos, pos, 2 * RADIUS)
    }

    fn around(min: Point, max: Point, margin: i64) -> Self {
        let margin = Point::new(margin, margin);
        Self { lo: min.minus(margin), hi: max.plus(margin) }
    }

    pub(super) fn contains(&self, point: Point) -> bool {
        self.overlaps_box_of(point, point)
    }

    /// Whether the leg from `a` to `b` passes through it.
    pub(super) fn cuts(&self, a: Point, b: Point) -> bool {
        // The leg's line crosses it if the corners' cross products have both signs. They lie within
        // `spread` of the centre's, symmetrically. Both values are doubled to stay integers.
        let (leg, size) = (b.minus(a), self.hi.minus(self.lo));
        let centre = leg.cross(self.lo.minus(a).plus(self.hi.minus(a)));
        let spread = leg.x.abs() * size.y + leg.y.abs() * size.x;
        self.overlaps_box_of(a, b) && (centre.abs() < spread || a == b)
    }

    /// The first and the last of the rectangle of cells whose centres are inside it.
    pub(super) fn blocked_cells(&self, arena: Arena) -> (Cell, Cell) {
        let first = self.lo.plus(Point::new(CELL / 2, CELL / 2));
        let last = self.hi.minus(Point::new(CELL / 2 + 1, CELL / 2 + 1));
        (Cell::of(arena.clamp(first)), Cell::of(arena.clamp(last)))
    }

    fn overlaps_box_of(&self, a: Point, b: Point) -> bool {
        a.x.max(b.x) > self.lo.x
            && a.x.min(b.x) < self.hi.x
            && a.y.max(b.y) > self.lo.y
            && a.y.min(b.y) < self.hi.y
    }
}
