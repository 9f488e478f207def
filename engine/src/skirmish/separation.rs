//! How bodies that overlap push each other apart (section 5.5, part 2).
//!
//! Bodies are sorted into horizontal lanes, each as high as a push reaches, and along them. A body
//! then meets only those just ahead in its own lane and those near it in the next. Each pair is
//! met once, as its two shares are opposite: division truncates toward zero.

use super::footprint::RADIUS;
use super::{Point, Side};

/// Bodies nearer than this overlap.
const REACH: i64 = 2 * RADIUS;

/// A unit that is present, as the others see it throughout a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub(super) id: u32,
    pub(super) side: Side,
    pub(super) pos: Point,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Separation {
    /// Each body's place along the lanes, laid end to end, and its place in the list of bodies.
    sorted: Vec<(i64, usize)>,
    pushes: Vec<Point>,
}

impl Separation {
    /// The sum of the shares that each body is given, in the bodies' order.
    pub(super) fn pushes(&mut self, bodies: &[Body]) -> &[Point] {
        /// Far longer than an arena is wide.
        const LANE: i64 = 1 << 32;
        let place = |body: &Body| body.pos.y / REACH * LANE + body.pos.x;
        self.sorted.clear();
        self.sorted.extend(bodies.iter().map(place).zip(0..));
        self.sorted.sort_unstable_by_key(|&(place, _)| place);
        self.pushes.clear();
        self.pushes.resize(bodies.len(), Point::ZERO);

        let mut next_lane = &self.sorted[..];
        for (rank, &(place, one)) in self.sorted.iter().enumerate() {
            while let [(first, _), rest @ ..] = next_lane
                && *first <= place + LANE - REACH
            {
                next_lane = rest;
            }
            for (ahead, level) in [(&self.sorted[rank + 1..], place), (next_lane, place + LANE)] {
                for &(_, other) in ahead.iter().take_while(|&&(place, _)| place < level + REACH) {
                    let share = share(&bodies[one], &bodies[other]);
                    self.pushes[one] = self.pushes[one].plus(share);
                    self.pushes[other] = self.pushes[other].minus(share);
                }
            }
        }
        &self.pushes
    }
}

/// What `other` adds to the step of `body`.
fn share(body: &Body, other: &Body) -> Point {
    let apart = body.pos.minus(other.pos);
    if apart == Point::ZERO {
        Point::new(if body.id < other.id { -RADIUS } else { RADIUS }, 0)
    } else if apart.is_within(REACH - 1) {
        apart.resized(|len| (REACH - len) / 2)
    } else {
        Point::ZERO
    }
}
