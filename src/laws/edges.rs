//! Draws that favour the edges of a range, for the generators of every law.

use std::ops::RangeInclusive;

use crate::laws::bounds::Bounded;
use crate::{Draw, Scope, Unstructured};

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

/// A value of the range that code often treats apart: zero, an end, or about a power of two.
pub fn special(u: &mut Unstructured, range: RangeInclusive<i64>) -> i64 {
    let (least, most) = range.into_inner();
    let value = match u.int(0..=9) {
        0 => 0,
        1 => least + u.int(0..=1),
        2 => most - u.int(0..=1),
        _ => {
            let power = about_a_power(u, least.max(1)..=most.max(-least).max(1));
            if least < 0 { power * u.pick(&[1, -1]) } else { power }
        }
    };
    value.clamp(least, most)
}

/// A power of two from this range of positive numbers, or the integer to either side of it. The
/// larger powers are the likelier, since small numbers occur anyway.
pub fn about_a_power(u: &mut Unstructured, range: RangeInclusive<i64>) -> i64 {
    let bits = range.start().ilog2()..=range.end().ilog2();
    (1 << u.int(bits.clone()).max(u.int(bits))) + u.pick(&[0, 0, -1, 1])
}

/// A number of ticks that no short case has. Often it is a little under a power of two, so that
/// what happens next runs across that age.
pub fn long_while(u: &mut Unstructured) -> i64 {
    let power = u.weighted(&[(8, 256), (6, 512), (4, 1024), (2, 2048), (1, 4096)]);
    if u.chance(1, 2) { power - u.int(0..=24) } else { u.int(power..=power * 3 / 2) }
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
    let most = scope.max_cells().map_or(i64::MAX, |most| most.clamp(1, 1 << 30) as i64);
    let cols = cols.min(most);
    [cols, rows.min(most / cols)]
}

/// A source of its own, from one draw, so that many draws do not use a fuzzer's input up.
pub fn apart<'a>(u: &mut Unstructured) -> Unstructured<'a> {
    Unstructured::seeded(u.int(0..=u64::MAX), "", 0)
}

/// A source [`apart`] for draws that take many `bytes`. A few are the input's own, so that a fuzzer can
/// change one thing at a time.
pub fn bulk<'a>(u: &mut Unstructured, bytes: usize) -> Option<Unstructured<'a>> {
    (bytes > 512).then(|| apart(u))
}
