//! How bodies that overlap push each other apart (section 5.5, part 2).
//!
//! Sort and sweep: bodies are sorted into rows, each as high as a push reaches, and then by `x`. A
//! body is tested only against those just ahead in its own row and those near it in the next. Each
//! pair is tested once: its two shares are exact opposites, as division truncates toward zero.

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
    /// Each body's sort key (its row, then its `x`), and its index in the list of bodies.
    sorted: Vec<(i64, usize)>,
    pushes: Vec<Point>,
}

impl Separation {
    /// The sum of the shares that each body is given, in the bodies' order.
    pub(super) fn pushes(&mut self, bodies: &[Body]) -> &[Point] {
        /// Far longer than an arena is wide.
        const ROW_STRIDE: i64 = 1 << 32;
        let key = |body: &Body| body.pos.y / REACH * ROW_STRIDE + body.pos.x;
        self.sorted.clear();
        self.sorted.extend(bodies.iter().map(key).zip(0..));
        self.sorted.sort_unstable_by_key(|&(key, _)| key);
        self.pushes.clear();
        self.pushes.resize(bodies.len(), Point::ZERO);

        let mut next_row = &self.sorted[..];
        for (rank, &(key, one)) in self.sorted.iter().enumerate() {
            while let [(first, _), rest @ ..] = next_row
                && *first <= key + ROW_STRIDE - REACH
            {
                next_row = rest;
            }
            for (ahead, origin) in [(&self.sorted[rank + 1..], key), (next_row, key + ROW_STRIDE)] {
                for &(_, other) in ahead.iter().take_while(|&&(key, _)| key < origin + REACH) {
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
