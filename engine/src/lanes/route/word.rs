//! The integer types that the search is generic over: `u16` where it fits, and `u32` otherwise.

/// An integer that holds any `f` and any cell index of a grid, and is never `MAX` for either.
pub(super) trait Word: Copy + Ord {
    /// Two words in one integer, which orders by the high word first.
    type Pair: Copy + Default;
    const ZERO: Self;
    const MAX: Self;
    fn of(value: usize) -> Self;
    fn get(self) -> usize;
    fn pair(high: Self, low: Self) -> Self::Pair;
    fn high(pair: Self::Pair) -> Self;
    fn low(pair: Self::Pair) -> Self;
    /// Whether the high word of `a` is below that of `b`.
    fn high_below(a: Self::Pair, b: Self::Pair) -> bool;
}

macro_rules! impl_word {
    ($word:ty, $pair:ty) => {
        impl Word for $word {
            type Pair = $pair;
            const ZERO: Self = 0;
            const MAX: Self = <$word>::MAX;

            fn of(value: usize) -> Self {
                debug_assert!(value < Self::MAX as usize);
                value as Self
            }
            fn get(self) -> usize {
                self as usize
            }
            fn pair(high: Self, low: Self) -> $pair {
                <$pair>::from(high) << Self::BITS | <$pair>::from(low)
            }
            fn high(pair: $pair) -> Self {
                (pair >> Self::BITS) as Self
            }
            fn low(pair: $pair) -> Self {
                pair as Self
            }
            fn high_below(a: $pair, b: $pair) -> bool {
                a < b & !<$pair>::from(Self::MAX)
            }
        }
    };
}

impl_word!(u16, u32);
impl_word!(u32, u64);
