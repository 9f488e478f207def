//! The integer types that the search is generic over: `u16` where it fits, and `u32` otherwise.

use super::table::{Fixed, Table};

/// An integer that holds any `f` and any cell index of a grid, and is never `MAX` for either.
pub(super) trait Word: Copy + Ord {
    /// An `f` and a cell in one integer. `f` is the low half, so comparing it needs no shift.
    type Pair: Copy;
    /// An array with a place for each cell, or for each slot of the heap.
    type Table<T: Copy>: Table<T>;
    const IS_NARROW: bool = size_of::<Self>() == 2;
    const ZERO: Self;
    const MAX: Self;
    fn of(value: usize) -> Self;
    fn get(self) -> usize;
    fn pair(f: Self, cell: Self) -> Self::Pair;
    fn f(pair: Self::Pair) -> Self;
    fn cell(pair: Self::Pair) -> Self;
}

macro_rules! impl_word {
    ($word:ty, $pair:ty, $table:ident) => {
        impl Word for $word {
            type Pair = $pair;
            type Table<T: Copy> = $table<T>;
            const ZERO: Self = 0;
            const MAX: Self = <$word>::MAX;

            fn of(value: usize) -> Self {
                debug_assert!(value < Self::MAX as usize);
                value as Self
            }
            fn get(self) -> usize {
                self as usize
            }
            fn pair(f: Self, cell: Self) -> $pair {
                <$pair>::from(cell) << Self::BITS | <$pair>::from(f)
            }
            fn f(pair: $pair) -> Self {
                pair as Self
            }
            fn cell(pair: $pair) -> Self {
                (pair >> Self::BITS) as Self
            }
        }
    };
}

impl_word!(u16, u32, Fixed);
impl_word!(u32, u64, Vec);
