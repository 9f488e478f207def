//! Avoidance and separation against a list of candidates, in any order.
//!
//! Both are the same on the turned board but for the buckets, so only the bucket tests use the
//! unit's own frame.

use super::body::Body;
use crate::lanes::geometry::{Vec2, square};
use crate::lanes::seat::Seat;

/// A unit feels ahead, and meets buildings, with at most this radius.
pub(super) const MAX_FEELER_RADIUS: i32 = 500;
/// A mover occupies the buckets this far beyond its radius.
pub(super) const MOVER_MARGIN: i32 = 250;
pub(super) const MAX_OVERLAP: i32 = 300;
pub(super) const MAX_FORCE: i32 = 300;
const SEPARATION_MARGIN: i32 = 20;
const BUCKET: i32 = 1024;
const MAX_PUSH: i32 = 150;
const MAX_OFFSET: i16 = 200;
const STATIC_NUDGE: i16 = 20;

/// A ballot packs a vote under its rank, so that the deciding one is the greatest. From the top: cast
/// by a static, in the feeler's second bucket column, in its second row, cast at all, the voter's
/// index, and the vote. A feeler is narrower than a bucket, so it has no third column or row.
pub(super) mod ballot {
    pub const STATIC: i32 = 1 << 20;
    pub const SECOND_COLUMN: i32 = 1 << 19;
    pub const SECOND_ROW: i32 = 1 << 18;
    pub const CAST: i32 = 1 << 17;
    pub const VOTE: i32 = 1;
}

/// What avoidance needs to know of a unit beyond its body.
#[derive(Clone, Copy)]
pub(in crate::lanes) struct Avoidance {
    pub charged: bool,
    /// In the unit's own frame.
    pub waypoint: Option<Vec2>,
}

/// The units that a square's buckets cover, edges included, in the unit's own frame.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub low: Vec2,
    pub high: Vec2,
}

impl Window {
    fn around(centre: Vec2, half_width: i32, board_size: Vec2) -> Self {
        let high = Vec2::new(
            (centre.x + half_width).min(board_size.x - 1),
            (centre.y + half_width).min(board_size.y - 1),
        );
        Self {
            low: centre.map(|part| (part - half_width).max(0) & -BUCKET),
            high: high.map(|part| part | (BUCKET - 1)),
        }
    }

    fn is_empty(self) -> bool {
        self.low.x > self.high.x || self.low.y > self.high.y
    }

    /// Where the second bucket column and row begin.
    pub fn second(self) -> Vec2 {
        self.low.map(|part| part + BUCKET)
    }

    fn meets(self, low: Vec2, high: Vec2) -> bool {
        (low.x <= self.high.x)
            & (low.y <= self.high.y)
            & (high.x >= self.low.x)
            & (high.y >= self.low.y)
    }
}

/// Moves the candidates that are near enough to turn or push `body` to the front, and returns how many
/// they are. Most are not, and this finds that out with no branch to mispredict.
#[inline(always)]
pub(super) fn keep_in_range(body: &Body, bodies: &[Body], candidates: &mut [u16]) -> usize {
    let mut count = 0;
    for place in 0..candidates.len() {
        candidates[count] = candidates[place];
        let other = &bodies[usize::from(candidates[place])];
        let toward = other.pos - body.pos;
        let is_ahead = (toward - body.facing()).len2()
            < square(body.radius.min(MAX_FEELER_RADIUS) + other.radius);
        count += usize::from(is_ahead | (toward.len2() <= square(body.radius + other.radius)));
    }
    count
}

/// One unit's view of its neighbours.
pub(super) struct Probe<'a> {
    pub body: &'a Body,
    pub seat: Seat<'a>,
    pub feeler_radius: i32,
    /// The buckets of avoidance, or `None` if no neighbour can vote.
    pub ahead: Option<Window>,
    /// The buckets of separation.
    pub around: Window,
    /// Movers lighter than this do not vote.
    pub least_voting_mass: i16,
    /// In the board's own coordinates.
    pub waypoint: Option<Vec2>,
}

impl<'a> Probe<'a> {
    #[inline(always)]
    pub fn new(body: &'a Body, seat: Seat<'a>, avoidance: Option<Avoidance>) -> Self {
        let size = seat.board.size();
        let feeler_radius = body.radius.min(MAX_FEELER_RADIUS);
        let ahead = Window::around(seat.point(body.pos + body.facing()), feeler_radius, size);
        Self {
            body,
            seat,
            feeler_radius,
            ahead: (avoidance.is_some() && !ahead.is_empty()).then_some(ahead),
            around: Window::around(seat.point(body.pos), body.radius + SEPARATION_MARGIN, size),
            least_voting_mass: if avoidance.is_some_and(|avoidance| avoidance.charged) {
                body.mass
            } else {
                0
            },
            waypoint: avoidance
                .and_then(|avoidance| avoidance.waypoint)
                .map(|point| seat.point(point)),
        }
    }

    pub fn feel(&self, bodies: &[Body], candidates: &[u16]) -> Felt {
        let mut felt = Felt::default();
        for &index in candidates {
            let other = &bodies[usize::from(index)];
            if other.layer == self.body.layer {
                self.avoid(other, index, &mut felt);
                self.separate(other, &mut felt);
            }
        }
        felt
    }

    /// The corners of the square whose buckets `other` occupies.
    fn footprint(&self, other: &Body) -> (Vec2, Vec2) {
        let half_width = other.radius + if other.is_static { 0 } else { MOVER_MARGIN };
        let centre = self.seat.point(other.start);
        (centre.map(|part| part - half_width), centre.map(|part| part + half_width))
    }

    fn avoid(&self, other: &Body, index: u16, felt: &mut Felt) {
        let Some(window) = self.ahead else { return };
        let (facing, toward) = (self.body.facing(), other.pos - self.body.pos);
        if (toward - facing).len2() >= square(self.feeler_radius + other.radius) {
            return;
        }
        let (low, high) = self.footprint(other);
        if !window.meets(low, high) {
            return;
        }
        if other.is_static {
            felt.drops_waypoint |= self
                .waypoint
                .is_some_and(|point| (point - other.pos).len2() < square(other.radius));
        } else {
            let goes_along =
                !other.attacking && facing.x * other.facing().x + facing.y * other.facing().y > 0;
            if goes_along || other.mass < self.least_voting_mass {
                return;
            }
        }
        // A static's offset is always 0.
        let vote = if other.offset == 0 {
            toward.x * facing.y < toward.y * facing.x
        } else {
            other.offset > 0
        };
        let rank = i32::from(other.is_static) * ballot::STATIC
            + i32::from(low.x >= window.second().x) * ballot::SECOND_COLUMN
            + i32::from(low.y >= window.second().y) * ballot::SECOND_ROW;
        felt.ballot = felt.ballot.max(rank + ballot::CAST + 2 * i32::from(index) + i32::from(vote));
    }

    fn separate(&self, other: &Body, felt: &mut Felt) {
        let touching =
            other.radius + if other.is_static { self.feeler_radius } else { self.body.radius };
        let away = (self.body.pos - other.pos).or(self.away_from_coincident());
        if away.len2() > square(touching) {
            return;
        }
        let (low, high) = self.footprint(other);
        if self.around.meets(low, high) {
            let distance = away.len();
            let overlap = (touching - distance).min(MAX_OVERLAP);
            let force =
                (overlap * i32::from(other.mass) / i32::from(self.body.mass) + 1).min(MAX_FORCE);
            felt.share_sum = felt.share_sum + away.map(|part| part * force / distance);
            felt.shares += 1;
        }
    }

    /// Stands in for the zero vector from a body at the very same point.
    pub fn away_from_coincident(&self) -> Vec2 {
        -self.body.side.forward().map(i32::signum)
    }
}

/// The sum of what the neighbours do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Felt {
    /// The deciding ballot, or 0.
    pub ballot: i32,
    pub drops_waypoint: bool,
    pub share_sum: Vec2,
    pub shares: i32,
}

impl Felt {
    /// The unit's offset after the vote.
    pub fn steer(&self, offset: i16) -> i16 {
        let sign = if self.ballot & ballot::VOTE == 0 { -1 } else { 1 };
        if self.ballot != 0 && offset == 0 {
            sign * MAX_OFFSET
        } else if self.ballot >= ballot::STATIC {
            (offset + sign * STATIC_NUDGE).clamp(-MAX_OFFSET, MAX_OFFSET)
        } else {
            offset
        }
    }

    pub fn push(&self) -> Vec2 {
        if self.shares == 0 {
            return Vec2::ZERO;
        }
        let mean = self.share_sum.map(|part| part / self.shares);
        if mean.len2() > square(MAX_PUSH) { mean.scale_short(MAX_PUSH) } else { mean }
    }
}
