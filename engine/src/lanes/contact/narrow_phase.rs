//! The narrow phase: exact avoidance and separation against a list of candidates, in any order.
//!
//! In avoidance, neighbours ahead of the unit vote on which way it swerves. In separation, each
//! neighbour that it touches adds a share to its push. Rotating the board affects only the buckets,
//! so only the bucket tests use the unit's own frame.

use super::body::Body;
use crate::lanes::geometry::{Vec2, square};
use crate::lanes::seat::Seat;

/// The cap on a unit's radius when it looks ahead in avoidance, and when it touches a building.
pub(super) const RADIUS_CAP: i32 = 500;
/// A mover occupies the buckets this far beyond its radius.
pub(super) const MOVER_MARGIN: i32 = 250;
pub(super) const MAX_OVERLAP: i32 = 300;
pub(super) const MAX_FORCE: i32 = 300;
const SEPARATION_MARGIN: i32 = 20;
/// A body that touches a unit, and has moved no more than this, shares a bucket with it: their two
/// squares overlap, and both have their centre on the board.
pub(super) const SURE_DRIFT: i32 = MOVER_MARGIN + SEPARATION_MARGIN;
const BUCKET: i32 = 1024;
const MAX_PUSH: i32 = 150;
const MAX_OFFSET: i16 = 200;
const STATIC_NUDGE: i16 = 20;

/// The bits of a vote's sort key, laid out so that the deciding vote has the greatest key.
///
/// From the highest: the voter is a static; the first bucket that it shares with the look-ahead
/// square is in the second column; that bucket is in the second row; a vote was cast; the voter's
/// index; the vote. The square is narrower than a bucket, so it has no third column or row.
pub(super) mod vote_key {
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

/// The area that a square's buckets cover, edges included, in coordinates of the unit's own frame.
#[derive(Clone, Copy)]
pub(super) struct BucketRange {
    pub low: Vec2,
    pub high: Vec2,
}

impl BucketRange {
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
    pub fn second_bucket(self) -> Vec2 {
        self.low.map(|part| part + BUCKET)
    }

    fn overlaps(self, low: Vec2, high: Vec2) -> bool {
        (low.x <= self.high.x)
            & (low.y <= self.high.y)
            & (high.x >= self.low.x)
            & (high.y >= self.low.y)
    }
}

/// Moves the candidates that are near enough to turn or push `body` to the front, and returns their
/// count. Most are too far, and this drops them with no branch to mispredict.
#[inline(always)]
pub(super) fn keep_in_range(body: &Body, bodies: &[Body], candidates: &mut [u16]) -> usize {
    let mut count = 0;
    for i in 0..candidates.len() {
        candidates[count] = candidates[i];
        let other = &bodies[usize::from(candidates[i])];
        let toward = other.pos - body.pos;
        let is_ahead =
            (toward - body.facing()).len2() < square(body.radius.min(RADIUS_CAP) + other.radius);
        count += usize::from(is_ahead | (toward.len2() <= square(body.radius + other.radius)));
    }
    count
}

/// One unit's side of the narrow phase, which is tested against each candidate.
pub(super) struct Probe<'a> {
    pub body: &'a Body,
    pub seat: &'a Seat<'a>,
    pub avoidance: Option<Avoidance>,
    /// Whether any body may have moved more than [`SURE_DRIFT`] on either axis.
    pub has_drifters: bool,
}

impl Probe<'_> {
    pub fn capped_radius(&self) -> i32 {
        self.body.radius.min(RADIUS_CAP)
    }

    /// `None` if the unit looks so far off the board that no neighbour can vote.
    #[inline(always)]
    pub fn avoidance_buckets(&self) -> Option<BucketRange> {
        let ahead = self.seat.point(self.body.pos + self.body.facing());
        let buckets = BucketRange::around(ahead, self.capped_radius(), self.seat.size);
        (!buckets.is_empty()).then_some(buckets)
    }

    /// `None` if every body that touches the unit is sure to be in them.
    #[inline(always)]
    pub fn separation_buckets(&self) -> Option<BucketRange> {
        let (centre, size) = (self.seat.point(self.body.pos), self.seat.size);
        self.has_drifters
            .then(|| BucketRange::around(centre, self.body.radius + SEPARATION_MARGIN, size))
    }

    /// Movers lighter than this do not vote.
    pub fn min_voting_mass(&self, avoidance: Avoidance) -> i16 {
        if avoidance.charged { self.body.mass } else { 0 }
    }

    /// In the board's own coordinates.
    pub fn waypoint(&self, avoidance: Avoidance) -> Option<Vec2> {
        avoidance.waypoint.map(|point| self.seat.point(point))
    }

    #[inline(always)]
    pub fn sum_contacts(&self, bodies: &[Body], candidates: &[u16]) -> ContactSums {
        let mut sums = ContactSums::default();
        for &index in candidates {
            let other = &bodies[usize::from(index)];
            if other.layer == self.body.layer {
                self.avoid(other, index, &mut sums);
                self.separate(other, &mut sums);
            }
        }
        sums
    }

    /// The corners of the square whose buckets `other` occupies.
    fn bounds(&self, other: &Body) -> (Vec2, Vec2) {
        let half_width = other.radius + if other.is_static { 0 } else { MOVER_MARGIN };
        let centre = self.seat.point(other.start);
        (centre.map(|part| part - half_width), centre.map(|part| part + half_width))
    }

    #[inline(always)]
    pub fn avoid(&self, other: &Body, index: u16, sums: &mut ContactSums) {
        let Some(avoidance) = self.avoidance else { return };
        let (facing, toward) = (self.body.facing(), other.pos - self.body.pos);
        let same_heading =
            !other.attacking & (facing.x * other.facing().x + facing.y * other.facing().y > 0);
        let abstains = same_heading | (other.mass < self.min_voting_mass(avoidance));
        let is_ahead = (toward - facing).len2() < square(self.capped_radius() + other.radius);
        if !is_ahead | (abstains & !other.is_static) {
            return;
        }
        let (low, high) = self.bounds(other);
        let Some(buckets) = self.avoidance_buckets().filter(|it| it.overlaps(low, high)) else {
            return;
        };
        let covers = |point: Vec2| (point - other.pos).len2() < square(other.radius);
        sums.drops_waypoint |= other.is_static && self.waypoint(avoidance).is_some_and(covers);
        // A static's offset is always 0.
        let vote = if other.offset == 0 {
            toward.x * facing.y < toward.y * facing.x
        } else {
            other.offset > 0
        };
        let rank = i32::from(other.is_static) * vote_key::STATIC
            + i32::from(low.x >= buckets.second_bucket().x) * vote_key::SECOND_COLUMN
            + i32::from(low.y >= buckets.second_bucket().y) * vote_key::SECOND_ROW;
        sums.vote_key =
            sums.vote_key.max(rank + vote_key::CAST + 2 * i32::from(index) + i32::from(vote));
    }

    #[inline(always)]
    pub fn separate(&self, other: &Body, sums: &mut ContactSums) {
        let radius_sum =
            other.radius + if other.is_static { self.capped_radius() } else { self.body.radius };
        let away = (self.body.pos - other.pos).or(away_from_coincident(self.body));
        if away.len2() > square(radius_sum) {
            return;
        }
        let (low, high) = self.bounds(other);
        if self.separation_buckets().is_none_or(|buckets| buckets.overlaps(low, high)) {
            let distance = away.len();
            let overlap = (radius_sum - distance).min(MAX_OVERLAP);
            let force =
                (overlap * i32::from(other.mass) / i32::from(self.body.mass) + 1).min(MAX_FORCE);
            sums.share_sum = sums.share_sum + away.map(|part| part * force / distance);
            sums.share_count += 1;
        }
    }
}

/// The direction in which a body at exactly the same point pushes `body`.
pub(super) fn away_from_coincident(body: &Body) -> Vec2 {
    -body.side.forward().map(i32::signum)
}

/// The neighbours' combined effect on one unit: the deciding vote, and the shares of the push.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ContactSums {
    /// The key of the deciding vote, or 0 if there is none.
    pub vote_key: i32,
    pub drops_waypoint: bool,
    pub share_sum: Vec2,
    pub share_count: i32,
}

impl ContactSums {
    /// The unit's offset after the vote.
    pub fn steer(&self, offset: i16) -> i16 {
        let sign = if self.vote_key & vote_key::VOTE == 0 { -1 } else { 1 };
        if self.vote_key != 0 && offset == 0 {
            sign * MAX_OFFSET
        } else if self.vote_key >= vote_key::STATIC {
            (offset + sign * STATIC_NUDGE).clamp(-MAX_OFFSET, MAX_OFFSET)
        } else {
            offset
        }
    }

    #[inline(always)]
    pub fn push(&self) -> Vec2 {
        if self.share_count == 0 {
            return Vec2::ZERO;
        }
        let mean = self.share_sum.map(|part| part / self.share_count);
        if mean.len2() > square(MAX_PUSH) { mean.scale_short(MAX_PUSH) } else { mean }
    }
}
