//! Draws that favour the edges of a range, for the generators of the march and the skirmish.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::{Draw, Scope};

/// `value`, or the integer to either side of it.
pub fn beside(u: &mut Unstructured, value: i64) -> i64 {
    value + u.pick(&[0, -1, 1])
}

/// An integer of the range, which is one of its ends about half the time.
pub fn end_or_any(u: &mut Unstructured, range: RangeInclusive<i64>) -> i64 {
    match u.int(0..=3) {
        0 => *range.start(),
        1 => *range.end(),
        _ => u.int(range),
    }
}

/// An integer from `least` to as much of `most` as the scope's size asks for.
pub fn sized(u: &mut Unstructured, scope: &Scope, least: i64, most: i64) -> i64 {
    u.int(least..=least + (most - least) * i64::from(scope.size) / 100)
}

/// True once in `of` cases, and never among the small ones that open a run.
pub fn rarely(u: &mut Unstructured, scope: &Scope, of: u32) -> bool {
    u.chance(1, of) && scope.size == 100
}

/// These columns and rows, cut down to the most cells that the engine takes.
pub fn within_scope([cols, rows]: [i64; 2], scope: &Scope) -> [i64; 2] {
    let most = scope.max_cells.map_or(i64::MAX, |most| most.clamp(1, 1 << 30) as i64);
    let cols = cols.min(most);
    [cols, rows.min(most / cols)]
}

/// `count` bytes to draw from. A few are the input's own, so that a fuzzer can change one thing at
/// a time; many are grown from a seed, so that a large case does not use the input up.
pub fn bulk(u: &mut Unstructured, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    if count <= 512 {
        bytes.fill_with(|| u.int(0..=u8::MAX));
    } else {
        Xoshiro256PlusPlus::seed_from_u64(u.int(0..=u64::MAX)).fill_bytes(&mut bytes);
    }
    bytes
}
