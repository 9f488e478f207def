//! The broad phase in AVX2, on 16-bit lanes.

use std::arch::x86_64::{
    __m128i, __m256i, _mm_abs_epi16, _mm_add_epi16, _mm_cmpeq_epi16, _mm_cmpgt_epi16,
    _mm_max_epi16, _mm_movemask_epi8, _mm_or_si128, _mm_packs_epi16, _mm_set1_epi16,
    _mm_shuffle_epi8, _mm_sub_epi16, _mm256_abs_epi16, _mm256_add_epi16, _mm256_castsi256_si128,
    _mm256_cmpgt_epi16, _mm256_extracti128_si256, _mm256_max_epi16, _mm256_set1_epi16,
    _mm256_sub_epi16,
};
use std::ops::Range;

use bytemuck::must_cast;

use crate::lanes::contact::body::Body;
use crate::lanes::contact::broad_phase::Query;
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
    pairs.rebuild(bodies, margin, |group, query| scan(group, query));
}

#[inline]
#[target_feature(enable = "avx2")]
fn scan(group: &Group, query: Query) -> u16 {
    let load = must_cast::<[u16; GROUP], __m256i>;
    let splat = |value: u16| _mm256_set1_epi16(value as i16);
    let distance = |column, from| _mm256_abs_epi16(_mm256_sub_epi16(load(column), splat(from)));
    let distance = _mm256_max_epi16(distance(group.x, query.x), distance(group.y, query.y));
    let misses =
        _mm256_cmpgt_epi16(distance, _mm256_add_epi16(load(group.radius), splat(query.range)));
    !_mm_movemask_epi8(_mm_packs_epi16(
        _mm256_castsi256_si128(misses),
        _mm256_extracti128_si256::<1>(misses),
    )) as u16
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
