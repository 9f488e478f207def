//! The narrow phase in AVX2: avoidance and separation against eight candidates at a time.

use std::arch::x86_64::{_mm256_cvtepu16_epi32, _mm256_slli_epi32, _mm256_testz_si256};

use bytemuck::must_cast;

use super::lanes::{
    FAR, Lanes, add, and, and_not, blend, divide, dot, equal, floor_sqrt, greater, high_half,
    low_half, max, min, or, pairs, reduce, splat, splat_pair, square, sub, sub_pairs, transpose,
};
use crate::lanes::contact::body::Body;
use crate::lanes::contact::grid::LANES;
use crate::lanes::contact::narrow_phase::{
    Avoidance, BucketRange, ContactSums, MAX_FORCE, MAX_OVERLAP, MOVER_MARGIN, Probe,
    away_from_coincident, vote_key,
};
use crate::lanes::geometry::Vec2;

/// Tests the first `count` of `candidates`. The unit's own index pads the rest, and is masked out.
#[target_feature(enable = "avx2")]
pub(super) fn sum_contacts(
    probe: &Probe<'_>,
    bodies: &[Body],
    candidates: &[u16],
    count: usize,
) -> ContactSums {
    let mut sums = LaneSums::new();
    for indices in candidates[..count.next_multiple_of(LANES)].as_chunks().0 {
        let block = Block::load(probe, candidates[count], bodies, indices);
        if let Some(avoidance) = probe.avoidance {
            sums.avoid(probe, avoidance, &block);
        }
        sums.separate(probe, &block);
    }
    sums.total()
}

/// By axis, the shares of `body`'s push from eight others. They are 0 where `touches` is clear.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn shares(
    body: &Body,
    away: Lanes,
    radius_sum: Lanes,
    mass: Lanes,
    touches: Lanes,
) -> [Lanes; 2] {
    let distance = floor_sqrt(square(away));
    let overlap = min(sub(radius_sum, distance), splat(MAX_OVERLAP));
    let force = add(divide(dot(overlap, mass), splat(body.mass.into())), splat(1));
    // A force fills only the low half of its lane.
    let force = and(min(force, splat(MAX_FORCE)), touches);
    [
        divide(dot(away, force), distance),
        divide(dot(away, _mm256_slli_epi32::<16>(force)), distance),
    ]
}

/// Eight candidates, with one vector for each field.
struct Block {
    index: Lanes,
    /// From the unit to the candidate, as `i16` pairs.
    toward: Lanes,
    /// The corners of the square whose buckets it occupies, by axis, in the querying unit's frame.
    low: [Lanes; 2],
    high: [Lanes; 2],
    /// As `i16` pairs.
    facing: Lanes,
    radius: Lanes,
    mass: Lanes,
    offset: Lanes,
    interacts: Lanes,
    is_static: Lanes,
    attacking: Lanes,
}

impl Block {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn load(probe: &Probe<'_>, own_index: u16, bodies: &[Body], indices: &[u16; LANES]) -> Self {
        let [x, y, start_x, start_y, facing, radius, mass_and_offset, flags] =
            transpose(|lane| must_cast(bodies[usize::from(indices[lane])]));
        let index = _mm256_cvtepu16_epi32(must_cast(*indices));
        let byte_is = |byte: i32, value: i32| {
            equal(and(flags, splat(0xFF << (8 * byte))), splat(value << (8 * byte)))
        };
        let is_static = byte_is(1, 1);
        let half_width = add(radius, and_not(is_static, splat(MOVER_MARGIN)));
        let size = probe.seat.size;
        let [start_x, start_y] = if probe.seat.rotated {
            [sub(splat(size.x), start_x), sub(splat(size.y), start_y)]
        } else {
            [start_x, start_y]
        };
        Self {
            index,
            toward: pairs(sub(x, splat(probe.body.pos.x)), sub(y, splat(probe.body.pos.y))),
            low: [sub(start_x, half_width), sub(start_y, half_width)],
            high: [add(start_x, half_width), add(start_y, half_width)],
            facing,
            radius,
            mass: low_half(mass_and_offset),
            offset: high_half(mass_and_offset),
            interacts: and_not(
                equal(index, splat(own_index.into())),
                byte_is(0, probe.body.layer as i32),
            ),
            is_static,
            attacking: byte_is(2, 1),
        }
    }

    /// A mask of the candidates that interact with the unit and occupy one of `buckets`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn within(&self, buckets: BucketRange) -> Lanes {
        let apart = |axis: usize, low, high| {
            or(greater(self.low[axis], splat(high)), greater(splat(low), self.high[axis]))
        };
        and_not(
            or(apart(0, buckets.low.x, buckets.high.x), apart(1, buckets.low.y, buckets.high.y)),
            self.interacts,
        )
    }
}

/// A [`ContactSums`] in each lane.
struct LaneSums {
    vote_key: Lanes,
    drops_waypoint: Lanes,
    share_x: Lanes,
    share_y: Lanes,
    share_count: Lanes,
}

impl LaneSums {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new() -> Self {
        let zero = splat(0);
        Self {
            vote_key: zero,
            drops_waypoint: zero,
            share_x: zero,
            share_y: zero,
            share_count: zero,
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn avoid(&mut self, probe: &Probe<'_>, avoidance: Avoidance, block: &Block) {
        let (zero, facing) = (splat(0), probe.body.facing());
        let covers = |point: Vec2, radius| {
            greater(square(radius), square(sub_pairs(block.toward, splat_pair(point))))
        };
        let same_heading =
            and_not(block.attacking, greater(dot(splat_pair(facing), block.facing), zero));
        let too_light = greater(splat(probe.min_voting_mass(avoidance).into()), block.mass);
        let abstains = and_not(block.is_static, or(same_heading, too_light));
        let is_ahead = covers(facing, add(block.radius, splat(probe.capped_radius())));
        let voters = and_not(abstains, and(is_ahead, block.interacts));
        // In a swarm that walks together nobody votes.
        if _mm256_testz_si256(voters, voters) != 0 {
            return;
        }
        let Some(buckets) = probe.avoidance_buckets() else { return };
        let voters = and(voters, block.within(buckets));
        if let Some(waypoint) = probe.waypoint(avoidance) {
            let covers_waypoint =
                covers((waypoint - probe.body.pos).map(|part| part.clamp(-FAR, FAR)), block.radius);
            self.drops_waypoint =
                or(self.drops_waypoint, and(and(voters, block.is_static), covers_waypoint));
        }

        let turn = greater(zero, dot(block.toward, splat_pair(Vec2::new(facing.y, -facing.x))));
        let vote = blend(greater(block.offset, zero), turn, equal(block.offset, zero));

        let second_bucket = buckets.second_bucket();
        let column =
            and_not(greater(splat(second_bucket.x), block.low[0]), splat(vote_key::SECOND_COLUMN));
        let row =
            and_not(greater(splat(second_bucket.y), block.low[1]), splat(vote_key::SECOND_ROW));
        let rank = add(
            add(and(block.is_static, splat(vote_key::STATIC)), column),
            add(row, splat(vote_key::CAST)),
        );
        let vote_key =
            add(add(rank, add(block.index, block.index)), and(vote, splat(vote_key::VOTE)));
        self.vote_key = max(self.vote_key, and(vote_key, voters));
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn separate(&mut self, probe: &Probe<'_>, block: &Block) {
        let zero = splat(0);
        let radius_sum = add(
            block.radius,
            blend(splat(probe.body.radius), splat(probe.capped_radius()), block.is_static),
        );
        let coincident = splat_pair(away_from_coincident(probe.body));
        let away = blend(sub_pairs(zero, block.toward), coincident, equal(block.toward, zero));
        let touches = and_not(
            greater(square(away), square(radius_sum)),
            probe.separation_buckets().map_or(block.interacts, |buckets| block.within(buckets)),
        );

        let [x, y] = shares(probe.body, away, radius_sum, block.mass, touches);
        (self.share_x, self.share_y) = (add(self.share_x, x), add(self.share_y, y));
        self.share_count = sub(self.share_count, touches);
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn total(&self) -> ContactSums {
        let sum = |lanes| reduce(lanes, |a, b| add(a, b));
        ContactSums {
            vote_key: reduce(self.vote_key, |a, b| max(a, b)),
            drops_waypoint: _mm256_testz_si256(self.drops_waypoint, self.drops_waypoint) == 0,
            share_sum: Vec2::new(sum(self.share_x), sum(self.share_y)),
            share_count: sum(self.share_count),
        }
    }
}
