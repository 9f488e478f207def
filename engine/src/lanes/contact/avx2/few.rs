//! Contact among a few bodies on a small board, as in a match.
//!
//! Their current positions fit a few vectors. So a unit tests them all exactly, and is pushed by
//! them where they lie, with no broad phase and no list of candidates.

use std::arch::x86_64::{
    _mm256_castsi256_ps, _mm256_movemask_ps, _mm256_slli_epi32, _mm256_srai_epi32,
};

use bytemuck::{Zeroable, must_cast, must_cast_mut};

use super::Avx2;
use super::lanes::{
    Lanes, add, and, and_not, blend, dot, equal, greater, low_half, min, or, pair, reduce, splat,
    splat_pair, square, sub_pairs, transpose,
};
use super::narrow_phase::shares;
use crate::lanes::contact::ContactResponse;
use crate::lanes::contact::body::{Body, Layer};
use crate::lanes::contact::grid::LANES;
use crate::lanes::contact::narrow_phase::{
    Avoidance, ContactSums, Probe, RADIUS_CAP, away_from_coincident,
};
use crate::lanes::contact::pairs::set_bits;
use crate::lanes::geometry::Vec2;
use crate::lanes::seat::Seat;

const MAX_BODIES: usize = u64::BITS as usize;
const BLOCKS: usize = MAX_BODIES / LANES;
/// On a board no larger, the difference of two points, less a facing, is a pair whose square fits
/// `i32`.
const MAX_SIZE: i32 = 32_500;

/// Eight consecutive bodies, as they are now.
#[derive(Clone, Copy, Zeroable)]
struct Block {
    /// As pairs.
    pos: Lanes,
    /// As pairs. It is zero for a body that votes whichever way it faces.
    facing: Lanes,
    layer: Lanes,
    radius: Lanes,
    mass: Lanes,
    is_static: Lanes,
}

/// The bodies of a pass, with one vector for each field of eight.
pub(in crate::lanes::contact) struct Few {
    /// `None` in a pass that this does not serve.
    pub in_use: Option<Avx2>,
    blocks: [Block; BLOCKS],
    /// How many blocks are in use.
    len: usize,
    /// A bit for each body that exists.
    present: u64,
}

impl Default for Few {
    fn default() -> Self {
        Self { in_use: None, blocks: Zeroable::zeroed(), len: 0, present: 0 }
    }
}

impl Few {
    /// Takes the bodies of a pass, if they and their board are small enough.
    #[inline(always)]
    pub fn begin_pass(&mut self, avx2: Option<Avx2>, bodies: &[Body], board_size: Vec2) {
        self.in_use =
            avx2.filter(|_| bodies.len() <= MAX_BODIES && board_size.max_abs() <= MAX_SIZE);
        if self.in_use.is_some() {
            // SAFETY: only `detect` makes an `Avx2`, and only when it has found the features.
            unsafe { self.fill(bodies) }
        }
    }

    /// Takes note of a unit's update.
    #[inline(always)]
    pub fn track(&mut self, body: &Body, index: usize) {
        if self.in_use.is_some() {
            let block = &mut self.blocks[index / LANES % BLOCKS];
            let set = |lanes: &mut Lanes, value| {
                must_cast_mut::<_, [i32; LANES]>(lanes)[index % LANES] = value
            };
            set(&mut block.pos, pair(body.pos));
            set(&mut block.facing, pair(body.facing()) * i32::from(!body.attacking));
            set(&mut block.layer, body.layer as i32);
        }
    }

    /// Runs avoidance, if it is asked for, and separation for the unit at `index`.
    ///
    /// Votes and drifters are rare, so the portable code deals with them.
    #[inline(always)]
    pub fn resolve(
        &self,
        _: Avx2,
        bodies: &mut [Body],
        index: usize,
        seat: &Seat<'_>,
        avoidance: Option<impl FnOnce() -> Avoidance>,
        has_drifters: bool,
    ) -> ContactResponse {
        let body = &bodies[index];
        // SAFETY: only `detect` makes an `Avx2`, and only when it has found the features.
        let [voters, touching] = unsafe { self.scan(body, index) };
        let voters = if avoidance.is_some() { voters } else { 0 };
        if voters | touching == 0 || body.layer == Layer::Intangible {
            return ContactResponse::default();
        }
        let mut probe = Probe { body, seat, avoidance: None, has_drifters };
        let mut sums = ContactSums::default();
        if has_drifters {
            for other in set_bits(touching) {
                probe.separate(&bodies[other], &mut sums);
            }
        } else {
            // SAFETY: as above.
            sums.share_sum = unsafe { self.share_sum(body, touching) };
            sums.share_count = touching.count_ones() as i32;
        }
        if voters != 0 {
            probe.avoidance = avoidance.map(|it| it());
            for voter in set_bits(voters) {
                probe.avoid(&bodies[voter], voter as u16, &mut sums);
            }
            bodies[index].offset = sums.steer(body.offset);
        }
        ContactResponse { push: seat.vector(sums.push()), drops_waypoint: sums.drops_waypoint }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn fill(&mut self, bodies: &[Body]) {
        self.len = bodies.len().div_ceil(LANES);
        self.present = u64::MAX.unbounded_shr((MAX_BODIES - bodies.len()) as u32);
        for (block, bodies) in self.blocks.iter_mut().zip(bodies.chunks(LANES)) {
            let [x, y, _, _, facing, radius, mass_and_offset, flags] =
                match bodies.first_chunk::<LANES>() {
                    Some(bodies) => transpose(|lane| must_cast(bodies[lane])),
                    None => transpose(|lane| must_cast(bodies[lane.min(bodies.len() - 1)])),
                };
            *block = Block {
                pos: or(x, _mm256_slli_epi32::<16>(y)),
                // The second and third bytes of the flags say that it is static or attacking.
                facing: and(facing, equal(and(flags, splat(0xFF_FF00)), splat(0))),
                layer: and(flags, splat(0xFF)),
                radius,
                mass: low_half(mass_and_offset),
                is_static: _mm256_srai_epi32::<31>(_mm256_slli_epi32::<23>(flags)),
            };
        }
    }

    /// A bit for each body that may vote in the avoidance of the unit at `index`, and one for each
    /// that touches it.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn scan(&self, body: &Body, index: usize) -> [u64; 2] {
        let bits = |mask| _mm256_movemask_ps(_mm256_castsi256_ps(mask)) as u64;
        let facing = splat_pair(body.facing());
        let capped_radius = min(splat(body.radius), splat(RADIUS_CAP));
        let (mut voters, mut touching) = (0, 0);
        for block in self.blocks[..self.len].iter().rev() {
            let toward = sub_pairs(block.pos, splat_pair(body.pos));
            let interacts = equal(block.layer, splat(body.layer as i32));
            let is_apart = greater(square(toward), square(block.radius_sum(body)));
            let is_ahead = greater(
                square(add(block.radius, capped_radius)),
                square(sub_pairs(toward, facing)),
            );
            let votes = and_not(greater(dot(block.facing, facing), splat(0)), is_ahead);
            voters = voters << LANES | bits(and(votes, interacts));
            touching = touching << LANES | bits(and_not(is_apart, interacts));
        }
        let others = self.present & !(1 << index);
        [voters & others, touching & others]
    }

    /// The sum of the shares of `body`'s push, from the bodies whose bits are set.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn share_sum(&self, body: &Body, mut touching: u64) -> Vec2 {
        let (lane_bits, mut sums) = (must_cast([1, 2, 4, 8, 16, 32, 64, 128]), splat(0));
        while touching != 0 {
            let first = touching.trailing_zeros() as usize / LANES * LANES;
            let block = &self.blocks[first / LANES];
            let touches = equal(and(splat((touching >> first) as i32), lane_bits), lane_bits);
            let away = sub_pairs(splat_pair(body.pos), block.pos);
            let away = blend(away, splat_pair(away_from_coincident(body)), equal(away, splat(0)));
            let [x, y] = shares(body, away, block.radius_sum(body), block.mass, touches);
            sums = add(sums, add(x, _mm256_slli_epi32::<16>(y)));
            touching &= !(0xFF << first);
        }
        // A share is at most 300 on each axis, so both sums fit one word.
        let sums = reduce(sums, |a, b| add(a, b));
        Vec2::new((sums as i16).into(), (sums + 0x8000) >> 16)
    }
}

impl Block {
    /// The distance at which each touches `body`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn radius_sum(&self, body: &Body) -> Lanes {
        let own = splat(body.radius);
        add(self.radius, blend(own, min(own, splat(RADIUS_CAP)), self.is_static))
    }
}
