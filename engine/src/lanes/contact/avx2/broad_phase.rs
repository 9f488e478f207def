//! The broad phase in AVX2, on 16-bit lanes.

use std::arch::x86_64::{
    __m128i, __m256i, _mm_abs_epi16, _mm_add_epi16, _mm_cmpeq_epi16, _mm_cmpgt_epi16,
    _mm_max_epi16, _mm_movemask_epi8, _mm_or_si128, _mm_packs_epi16, _mm_set1_epi16,
    _mm_shuffle_epi8, _mm_sub_epi16, _mm256_abs_epi16, _mm256_abs_epi32, _mm256_add_epi16,
    _mm256_castsi256_si128, _mm256_cmpeq_epi16, _mm256_cmpgt_epi16, _mm256_extracti128_si256,
    _mm256_max_epi16, _mm256_packs_epi32, _mm256_permute4x64_epi64, _mm256_set1_epi16,
    _mm256_slli_epi32, _mm256_srai_epi32, _mm256_sub_epi16,
};
use std::ops::Range;

use bytemuck::must_cast;

use super::lanes::{Lanes, add, and, and_not, greater, max, splat, transpose};
use crate::lanes::contact::body::Body;
use crate::lanes::contact::broad_phase::{QUANTISE_SHIFT, Query};
use crate::lanes::contact::grid::{Columns, Grid, LANES};
use crate::lanes::contact::pairs::{GROUP, Group, Pairs};

/// For each set of lanes, the byte shuffle that moves those 16-bit lanes to the front.
static COMPRESS: [[u16; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut set = 0;
    while set < table.len() {
        let (mut remaining, mut slot) = (set, 0);
        while remaining != 0 {
            table[set][slot] = 0x0100 + 0x0202 * remaining.trailing_zeros() as u16;
            (remaining, slot) = (remaining & (remaining - 1), slot + 1);
        }
        set += 1;
    }
    table
};

#[target_feature(enable = "avx2")]
pub(super) fn rebuild_pairs(pairs: &mut Pairs, bodies: &[Body], margin: i32) {
    pairs.rebuild(
        bodies,
        |group, bodies| fill(group, bodies, margin),
        |group, query, layer| scan(group, query, layer),
    );
}

/// The fields of a [`Group`] for eight bodies from `first`, with a mask of statics last. The last
/// body stands in for any that are missing.
#[inline]
#[target_feature(enable = "avx2")]
fn half_group(bodies: &[Body], first: usize, margin: i32) -> [Lanes; 8] {
    let [_, _, x, y, facing, radius, _, flags] =
        transpose(|lane| must_cast(bodies[(first + lane).min(bodies.len() - 1)]));
    let flag = |byte: i32| greater(and(flags, splat(0xFF << (8 * byte))), splat(0));
    let (is_static, attacking) = (flag(1), flag(2));
    let facing = and_not(attacking, facing);
    let ahead_x = _mm256_srai_epi32::<17>(_mm256_slli_epi32::<16>(facing));
    let ahead_y = _mm256_srai_epi32::<17>(facing);
    let ahead = max(_mm256_abs_epi32(ahead_x), _mm256_abs_epi32(ahead_y));
    let quantise = |lanes| _mm256_srai_epi32::<QUANTISE_SHIFT>(lanes);
    [
        quantise(x),
        quantise(y),
        quantise(add(radius, and_not(is_static, splat(margin)))),
        and(flags, splat(0xFF)),
        quantise(max(add(x, ahead_x), splat(0))),
        quantise(max(add(y, ahead_y), splat(0))),
        add(quantise(add(add(radius, ahead), splat(1))), splat(2)),
        is_static,
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn fill(group: &mut Group, bodies: &[Body], margin: i32) {
    let low = half_group(bodies, 0, margin);
    let high = if bodies.len() > LANES { half_group(bodies, LANES, margin) } else { low };
    let field =
        |i: usize| _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low[i], high[i]));
    let column = |i| must_cast(field(i));
    (group.x, group.y, group.radius, group.layer) = (column(0), column(1), column(2), column(3));
    group.query = [column(4), column(5), column(6)];
    group.units = !bits(field(7)) & u16::MAX >> (GROUP - bodies.len());
}

/// A bit for each 16-bit lane of a mask.
#[inline]
#[target_feature(enable = "avx2")]
fn bits(mask: __m256i) -> u16 {
    let (low, high) = (_mm256_castsi256_si128(mask), _mm256_extracti128_si256::<1>(mask));
    _mm_movemask_epi8(_mm_packs_epi16(low, high)) as u16
}

#[inline]
#[target_feature(enable = "avx2")]
fn scan(group: &Group, query: Query, layer: u16) -> u16 {
    let load = must_cast::<[u16; GROUP], __m256i>;
    let splat = |value: u16| _mm256_set1_epi16(value as i16);
    let distance = |column, from| _mm256_abs_epi16(_mm256_sub_epi16(load(column), splat(from)));
    let distance = _mm256_max_epi16(distance(group.x, query.x), distance(group.y, query.y));
    let too_far =
        _mm256_cmpgt_epi16(distance, _mm256_add_epi16(load(group.radius), splat(query.range)));
    bits(and_not(too_far, _mm256_cmpeq_epi16(load(group.layer), splat(layer))))
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn gather(grid: &Grid, query: Query, own_index: u16, out: &mut [u16]) -> usize {
    grid.gather(query, out, |columns, run, out| filter_run(columns, run, query, own_index, out))
}

#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn filter_run(
    columns: &Columns,
    run: Range<usize>,
    query: Query,
    own_index: u16,
    out: &mut [u16],
) -> usize {
    let load = must_cast::<[u16; LANES], __m128i>;
    let splat = |value: u16| _mm_set1_epi16(value as i16);
    let (mut first, mut count) = (run.start, 0);
    while first < run.end {
        let block = |column: &[u16]| load(column[first..first + LANES].as_chunks().0[0]);
        let distance = |column, from| _mm_abs_epi16(_mm_sub_epi16(block(column), splat(from)));
        let distance = _mm_max_epi16(distance(&columns.x, query.x), distance(&columns.y, query.y));
        let too_far =
            _mm_cmpgt_epi16(distance, _mm_add_epi16(block(&columns.radius), splat(query.range)));
        let indices = block(&columns.index);
        let misses = _mm_or_si128(too_far, _mm_cmpeq_epi16(indices, splat(own_index)));
        let in_run = (1 << (run.end - first).min(LANES)) - 1;
        let hits = !_mm_movemask_epi8(_mm_packs_epi16(misses, misses)) as u8 as usize & in_run;
        let found: [u16; LANES] = must_cast(_mm_shuffle_epi8(indices, load(COMPRESS[hits])));
        out[count..count + LANES].copy_from_slice(&found);
        count += hits.count_ones() as usize;
        first += LANES;
    }
    count
}
