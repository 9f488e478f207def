//! Which bodies can bear on a unit's turn in a logged tick. This is no part of the law: it only keeps
//! the audit of a great crowd from trying every pair, and leaving a far unit in changes nothing.

use std::collections::BTreeSet;

use crate::lanes::law::body::Body;
use crate::lanes::{Point, trace};

/// A unit asks for its neighbours before it moves. It looks 20 past its radius, or from 256 ahead.
const LOOK: i64 = 300;

pub struct Surroundings {
    /// The side of a square. On each axis, a unit's neighbours are nearer than this.
    side: i64,
    /// Each body's position before the tick.
    starts: Vec<Point>,
    /// Each unit, in the squares that it is in before and after its turn.
    units: BTreeSet<(Point, usize)>,
    /// All of these bear on a route.
    buildings: Vec<usize>,
}

impl Surroundings {
    /// `logged` are the `bodies` as the later frame has them.
    pub fn of(bodies: &[Body], logged: &[&trace::Body]) -> Self {
        let (buildings, units): (Vec<_>, Vec<_>) =
            (0..bodies.len()).partition(|&it| bodies[it].is_static);
        let side = 2 * units.iter().map(|&it| bodies[it].radius).max().unwrap_or(0) + LOOK;
        let squares =
            |it: usize| [bodies[it].pos, logged[it].pos].map(|pos| (pos.map(|v| v / side), it));
        let starts = bodies.iter().map(|body| body.pos).collect();
        Self { side, starts, units: units.into_iter().flat_map(squares).collect(), buildings }
    }

    /// The unit itself, the units that may be near it, its `target` and the buildings, in creation order.
    pub fn around(&self, unit: usize, target: Option<usize>) -> Vec<usize> {
        let [col, row] = self.starts[unit].map(|v| v / self.side);
        let column = |col| self.units.range(([col, row - 1], 0)..([col, row + 2], 0));
        let near = (col - 1..=col + 1).flat_map(column).map(|&(_, it)| it);
        let mut seen = Vec::from_iter(near.chain(target).chain(self.buildings.iter().copied()));
        seen.sort_unstable();
        seen.dedup();
        seen
    }
}
