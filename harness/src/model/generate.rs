//! What a generator works with: bytes to draw from, and the bounds to keep within.
//!
//! Seeded runs and libFuzzer both end in the same call of
//! [`Kind::generate`](crate::Kind::generate), so whatever one finds the other replays.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;
use arbitrary::unstructured::Int;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

pub use super::scope::Scope;

/// The seed of a check that names none, so that CI is repeatable.
pub const DEFAULT_SEED: u64 = 1;

/// Draws that cannot fail. When the bytes run out, each gives its first or plainest choice, so put
/// the simple option first and never loop until a draw succeeds.
pub trait Draw {
    /// An integer of the range, each about as likely. An empty range gives its start.
    fn int<T: Int>(&mut self, range: RangeInclusive<T>) -> T;

    /// True about `times` in `of`; false when the bytes have run out.
    fn chance(&mut self, times: u32, of: u32) -> bool {
        // Draw wider than `of` needs: one byte modulo 100 would favour the low values by half.
        self.int(0..=u32::from(u16::MAX)) % of + times >= of
    }

    /// One of the options, of which there must be at least one.
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.int(0..=options.len() - 1)].clone()
    }

    /// One of the options, each as likely as its weight. The weights add up to 1..=65536.
    fn weighted<T: Clone>(&mut self, options: &[(u32, T)]) -> T {
        let total: u32 = options.iter().map(|(weight, _)| weight).sum();
        let mut ticket = self.int(0..=u32::from(u16::MAX)) % total;
        for (weight, option) in options {
            match ticket.checked_sub(*weight) {
                Some(rest) => ticket = rest,
                None => return option.clone(),
            }
        }
        unreachable!("the ticket is below the sum of the weights")
    }
}

impl Draw for Unstructured<'_> {
    fn int<T: Int>(&mut self, range: RangeInclusive<T>) -> T {
        let start = *range.start();
        if range.is_empty() { start } else { self.int_in_range(range).unwrap_or(start) }
    }
}

/// The random bytes of case `index` under `seed`. `stream` is the kind's name in a seeded run.
pub fn entropy(seed: u64, stream: &str, index: u64, bytes: usize) -> Vec<u8> {
    let mix = |state: u64, word: u64| Xoshiro256PlusPlus::seed_from_u64(state).next_u64() ^ word;
    let key = stream.bytes().map(u64::from).chain([index]).fold(seed, mix);
    let mut buffer = vec![0; bytes];
    Xoshiro256PlusPlus::seed_from_u64(key).fill_bytes(&mut buffer);
    buffer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_from_no_bytes_give_the_plainest_choice() {
        let mut u = Unstructured::new(&[]);
        assert_eq!(u.int(3..=9), 3);
        assert!(!u.chance(99, 100));
        assert_eq!(u.pick(&['a', 'b']), 'a');
        assert_eq!(u.weighted(&[(0, 'a'), (1, 'b'), (9, 'c')]), 'b');
    }

    #[test]
    fn a_chance_is_as_likely_as_it_says() {
        let bytes = entropy(1, "chance", 0, 40_000);
        let mut u = Unstructured::new(&bytes);
        let hits = (0..20_000).filter(|_| u.chance(10, 100)).count();
        assert!((1_850..2_150).contains(&hits), "{hits} of 20,000");
    }

    #[test]
    fn seed_stream_and_index_each_change_the_bytes() {
        let draws = [(1, "a", 2), (2, "a", 1), (1, "b", 2), (1, "a", 3), (2, "a", 2)]
            .map(|(seed, stream, index)| entropy(seed, stream, index, 16));
        assert!(itertools::Itertools::all_unique(&mut draws.iter()));
        assert_eq!(draws[0], entropy(1, "a", 2, 16));
    }
}
