//! What a generator draws from: a seed, a fuzzer's bytes, or earlier draws that have been edited.
//!
//! Each draw can be recorded with its bounds and its place in the generator's code. Whatever is then
//! done to that record, a draw from it stays within the bounds that the generator asks for.

use std::ops::RangeInclusive;
use std::panic::Location;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// The seed of a check that names none, so that CI is repeatable.
pub const DEFAULT_SEED: u64 = 1;

/// How many draws an edited record may lack. A loop that waits for some value would go on for ever.
const MAX_MISSING: u32 = 100_000;

/// The source of a generator's [draws](Draw).
pub struct Unstructured<'a> {
    supply: Supply<'a>,
    pub(crate) record: Option<Vec<Choice>>,
    /// Whether the generator has disowned what it made.
    pub(crate) is_rejected: bool,
    /// How many cases were made and discarded before this one.
    pub(crate) discards: u64,
}

enum Supply<'a> {
    Random(SplitMix64),
    Bytes(&'a [u8]),
    Edited { rest: &'a [Choice], missing: u32 },
}

/// One draw: a value from `least` to `least + span`. A `u128` wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub value: i128,
    pub least: i128,
    pub span: u128,
    /// The call that drew it. With none, it serves whichever call comes next.
    pub site: Option<&'static Location<'static>>,
}

impl From<i128> for Choice {
    fn from(value: i128) -> Self {
        Self { value, ..Self::default() }
    }
}

impl<'a> Unstructured<'a> {
    /// Draws from a fuzzer's bytes. When they run out, each draw gives its first choice.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::of(Supply::Bytes(bytes))
    }

    /// Draws without end, which are the same for the same arguments. A check's `stream` is the kind's name.
    pub fn seeded(seed: u64, stream: &str, index: u64) -> Self {
        let mix = |state: u64, word: u64| SplitMix64::seed_from_u64(state).next_u64() ^ word;
        let key = stream.bytes().map(u64::from).chain([index, 0]).fold(seed, mix);
        Self::of(Supply::Random(SplitMix64::seed_from_u64(key)))
    }

    pub(crate) fn edited(draws: &'a [Choice]) -> Self {
        Self::of(Supply::Edited { rest: draws, missing: 0 })
    }

    fn of(supply: Supply<'a>) -> Self {
        Self { supply, record: None, is_rejected: false, discards: 0 }
    }

    pub(crate) fn is_random(&self) -> bool {
        matches!(self.supply, Supply::Random(_))
    }

    /// A fuzzer's bytes, for a reader that takes its own from them.
    pub(crate) fn bytes_left(&mut self) -> Option<&mut &'a [u8]> {
        if let Supply::Bytes(bytes) = &mut self.supply { Some(bytes) } else { None }
    }

    /// The one function that makes a draw. Unless it is edited, it is `least` plus what `fresh` gives.
    #[track_caller]
    #[inline]
    pub(crate) fn choose(
        &mut self,
        least: i128,
        span: u128,
        fresh: impl FnOnce(&mut Self) -> u128,
    ) -> i128 {
        let site = Some(Location::caller());
        let offset = match &mut self.supply {
            Supply::Edited { rest, missing } => {
                // Draws that the generator no longer asks for are skipped, so later ones keep their meaning.
                let at = rest.iter().position(|it| it.site.is_none() || it.site == site);
                let value = at.map_or(0, |at| rest[at].value);
                *rest = &rest[at.map_or(0, |at| at + 1)..];
                *missing += u32::from(at.is_none());
                assert!(*missing < MAX_MISSING, "the generator does not end on these draws");
                match value.wrapping_sub(least) as u128 {
                    offset if offset <= span => offset,
                    _ if value < least => 0,
                    _ => span,
                }
            }
            _ => fresh(self),
        };
        let value = least.wrapping_add(offset as i128);
        if let Some(record) = &mut self.record {
            record.push(Choice { value, least, span, site });
        }
        value
    }

    /// A number from 0 to `most`, which is not recorded.
    #[inline]
    pub(crate) fn up_to(&mut self, most: u128) -> u128 {
        let mask = u128::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
        match &mut self.supply {
            Supply::Random(random) => loop {
                let high = if most >> 64 > 0 { u128::from(random.next_u64()) << 64 } else { 0 };
                let number = (high | u128::from(random.next_u64())) & mask;
                if number <= most {
                    return number;
                }
            },
            Supply::Bytes(bytes) => {
                let (own, rest) =
                    bytes.split_at(bytes.len().min(mask.count_ones().div_ceil(8) as usize));
                *bytes = rest;
                let number = own.iter().fold(0, |number, &byte| number << 8 | u128::from(byte));
                most.checked_add(1).map_or(number, |count| number % count)
            }
            Supply::Edited { .. } => 0,
        }
    }
}

/// Draws that cannot fail. Shrinking moves each toward zero, `false` or the first option, so put the
/// simple option first.
pub trait Draw {
    /// An integer of the range, each as likely. An empty range gives its start.
    #[track_caller]
    fn int<T: Int>(&mut self, range: RangeInclusive<T>) -> T;

    /// True `times` in `of`.
    #[track_caller]
    fn chance(&mut self, times: u32, of: u32) -> bool;

    /// One of the options, of which there must be at least one.
    #[track_caller]
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.int(0..=options.len() - 1)].clone()
    }

    /// One of the options, each as likely as its weight. Some weight must be above 0.
    #[track_caller]
    fn weighted<T: Clone>(&mut self, options: &[(u32, T)]) -> T;
}

impl Draw for Unstructured<'_> {
    #[inline]
    fn int<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        let (least, most) = (range.start().widened(), range.end().widened());
        let span = if range.is_empty() { 0 } else { most.wrapping_sub(least) as u128 };
        T::narrowed(self.choose(least, span, |u| u.up_to(span)))
    }

    fn chance(&mut self, times: u32, of: u32) -> bool {
        let (is_sure, is_open) = (times >= of, (1..of).contains(&times));
        let fresh =
            |u: &mut Self| (is_open && u.up_to((of - 1).into()) >= (of - times).into()).into();
        self.choose(is_sure.into(), is_open.into(), fresh) == 1
    }

    fn weighted<T: Clone>(&mut self, options: &[(u32, T)]) -> T {
        let possible = || options.iter().filter(|(weight, _)| *weight > 0);
        let last = possible().count().checked_sub(1).expect("some option has a weight");
        let weights = || possible().map(|&(weight, _)| u128::from(weight));
        let place = self.choose(0, last as u128, |u| {
            let (ticket, mut sum) = (u.up_to(weights().sum::<u128>() - 1), 0);
            let is_passed = |weight: &u128| {
                sum += weight;
                sum <= ticket
            };
            weights().take_while(is_passed).count() as u128
        });
        possible().nth(place as usize).expect("a draw is within its bounds").1.clone()
    }
}

/// One of Rust's integer types.
pub trait Int: Copy + PartialOrd {
    #[doc(hidden)]
    fn widened(self) -> i128;
    #[doc(hidden)]
    fn narrowed(wide: i128) -> Self;
}

macro_rules! ints {
    ($($type:ty)*) => {$(
        impl Int for $type {
            #[inline]
            fn widened(self) -> i128 {
                self as i128
            }

            #[inline]
            fn narrowed(wide: i128) -> Self {
                wide as Self
            }
        }
    )*};
}
ints!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_integer_and_each_weight_gets_its_share() {
        let (u, mut counts) = (&mut Unstructured::seeded(1, "shares", 0), [0; 101]);
        (0..1_010_000).for_each(|_| counts[u.int(0..=100_usize)] += 1);
        assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
        let mut counts = [0; 4];
        (0..100_000).for_each(|_| counts[u.weighted(&[(1, 0), (0, 1), (9, 2), (0, 3)])] += 1);
        assert!((9_600..10_400).contains(&counts[0]) && counts[1] + counts[3] == 0, "{counts:?}");
    }

    #[test]
    fn no_bytes_give_the_first_choice() {
        let u = &mut Unstructured::new(&[]);
        assert_eq!((u.int(-3..=9), u.chance(9, 10), u.pick(&[5, 6])), (-3, false, 5));
    }

    #[test]
    fn an_edited_draw_stays_within_the_bounds() {
        for value in [i128::MIN, -7, 0, 1, 12, i128::MAX] {
            let draws = [Choice::from(value); 5];
            let u = &mut Unstructured::edited(&draws);
            assert_eq!(i128::from(u.int(-3..=9)), value.clamp(-3, 9));
            assert!(u.int(u128::MAX - 1..=u128::MAX) >= u128::MAX - 1);
            assert!(!u.chance(0, 3) && u.chance(3, 3));
            assert_eq!(u.weighted(&[(0, 'a'), (1, 'b'), (0, 'c')]), 'b');
        }
    }
}
