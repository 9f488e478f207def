//! Arithmetic on eight 32-bit lanes.
//!
//! A comparison gives lanes of all ones or all zeros. A *pair* is a 2D vector packed into one lane
//! as two `i16`, so that one instruction gives eight dot products.

pub(super) use std::arch::x86_64::{
    __m256i as Lanes, _mm256_add_epi32 as add, _mm256_and_si256 as and,
    _mm256_andnot_si256 as and_not, _mm256_blendv_epi8 as blend, _mm256_cmpeq_epi32 as equal,
    _mm256_cmpgt_epi32 as greater, _mm256_madd_epi16 as dot, _mm256_max_epi32 as max,
    _mm256_min_epi32 as min, _mm256_or_si256 as or, _mm256_set1_epi32 as splat,
    _mm256_sub_epi16 as sub_pairs, _mm256_sub_epi32 as sub,
};
use std::arch::x86_64::{
    _mm256_cvtepi32_ps as to_float, _mm256_cvtsi256_si32, _mm256_cvttps_epi32 as truncate,
    _mm256_div_ps, _mm256_max_epi16, _mm256_min_epi16, _mm256_packs_epi32,
    _mm256_permute2x128_si256, _mm256_shuffle_epi32, _mm256_sqrt_ps, _mm256_srai_epi32,
    _mm256_unpackhi_epi32, _mm256_unpackhi_epi64, _mm256_unpacklo_epi16, _mm256_unpacklo_epi32,
    _mm256_unpacklo_epi64,
};

use crate::lanes::geometry::Vec2;

/// The parts of a pair are clamped to this, which is beyond any contact. A difference of two pairs
/// then fits `i16`, and its square `i32`.
pub(super) const FAR: i32 = 16_000;

/// The squared length of each pair. A number from 0 to 32,767 is a pair too.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn square(pairs: Lanes) -> Lanes {
    dot(pairs, pairs)
}

/// Exact up to 10,000², which is as far as bodies touch: rounding to `f32` can only raise the result,
/// and by at most 1.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn floor_sqrt(values: Lanes) -> Lanes {
    let root = truncate(_mm256_sqrt_ps(to_float(values)));
    add(root, greater(square(root), values))
}

/// Truncating division, exact for dividends below 2^24: a quotient that is not an integer differs
/// from one by a relative `1 / dividend` or more, which exceeds the rounding error of `f32`.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn divide(dividends: Lanes, divisors: Lanes) -> Lanes {
    truncate(_mm256_div_ps(to_float(dividends), to_float(divisors)))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn pairs(x: Lanes, y: Lanes) -> Lanes {
    let pairs = _mm256_unpacklo_epi16(_mm256_packs_epi32(x, x), _mm256_packs_epi32(y, y));
    let far = Vec2::new(FAR, FAR);
    _mm256_min_epi16(_mm256_max_epi16(pairs, splat_pair(-far)), splat_pair(far))
}

#[inline]
pub(super) fn pair(vector: Vec2) -> i32 {
    (vector.y << 16) + (vector.x & 0xFFFF)
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn splat_pair(vector: Vec2) -> Lanes {
    splat(pair(vector))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn low_half(lanes: Lanes) -> Lanes {
    and(lanes, splat(0xFFFF))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn high_half(lanes: Lanes) -> Lanes {
    _mm256_srai_epi32::<16>(lanes)
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn reduce(lanes: Lanes, join: impl Fn(Lanes, Lanes) -> Lanes) -> i32 {
    let lanes = join(lanes, _mm256_permute2x128_si256::<1>(lanes, lanes));
    let lanes = join(lanes, _mm256_shuffle_epi32::<0b01_00_11_10>(lanes));
    _mm256_cvtsi256_si32(join(lanes, _mm256_shuffle_epi32::<0b10_11_00_01>(lanes)))
}

/// Transposes an 8 × 8 matrix.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn transpose(row: impl Fn(usize) -> Lanes) -> [Lanes; 8] {
    let by_32 = |a, b| [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)];
    let by_64 = |a, b| [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)];
    let by_128 =
        |a, b| [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)];
    let ([a0, a1], [b0, b1]) = (by_32(row(0), row(1)), by_32(row(2), row(3)));
    let ([c0, c1], [d0, d1]) = (by_32(row(4), row(5)), by_32(row(6), row(7)));
    let ([e0, e1], [e2, e3]) = (by_64(a0, b0), by_64(a1, b1));
    let ([f0, f1], [f2, f3]) = (by_64(c0, d0), by_64(c1, d1));
    let ([g0, g4], [g1, g5]) = (by_128(e0, f0), by_128(e1, f1));
    let ([g2, g6], [g3, g7]) = (by_128(e2, f2), by_128(e3, f3));
    [g0, g1, g2, g3, g4, g5, g6, g7]
}

#[cfg(test)]
mod tests {
    use bytemuck::must_cast;

    use super::*;
    use crate::lanes::contact::avx2::Avx2;

    /// Its correction could go wrong between two squares too, so no value is left out.
    #[target_feature(enable = "avx2")]
    fn check_roots() {
        for root in 0..=10_000 {
            let last = root * root + 2 * root;
            for first in (root * root..=last).step_by(8) {
                let values: [i32; 8] = std::array::from_fn(|lane| last.min(first + lane as i32));
                let roots: [i32; 8] = must_cast(floor_sqrt(must_cast(values)));
                assert_eq!(roots, [root; 8], "the roots of {values:?}");
            }
        }
    }

    #[target_feature(enable = "avx2")]
    fn check_quotients() {
        let first = |lanes| must_cast::<Lanes, [i32; 8]>(lanes)[0];
        for n in 1..=10_000 {
            for dividend in (1..=300).flat_map(|force| [force * n, force * n - 1, 1 - force * n]) {
                assert_eq!(first(divide(splat(dividend), splat(n))), dividend / n);
            }
        }
    }

    #[test]
    fn roots_are_exact_as_far_as_bodies_touch() {
        if Avx2::detect().is_some() {
            // SAFETY: the feature has just been detected.
            unsafe { check_roots() }
        }
    }

    #[test]
    fn quotients_are_exact_on_both_sides_of_every_step() {
        if Avx2::detect().is_some() {
            // SAFETY: the feature has just been detected.
            unsafe { check_quotients() }
        }
    }
}
