//! The search's arrays.

use std::ops::{Index, IndexMut};

use super::costs::NARROW_CELLS;

const FIXED_LEN: usize = (NARROW_CELLS + 1).next_power_of_two();

pub(super) trait Table<T>: IndexMut<usize, Output = T> + AsRef<[T]> {
    fn filled(value: T, len: usize) -> Self;

    /// The same index, which the compiler then knows to be in bounds, like all below it.
    fn in_bounds(&self, index: usize) -> usize;
}

impl<T: Copy> Table<T> for Vec<T> {
    fn filled(value: T, len: usize) -> Self {
        vec![value; len]
    }

    fn in_bounds(&self, index: usize) -> usize {
        index
    }
}

/// An array that fits any narrow search. Several in one struct share a register for their address,
/// and a mask takes the place of a bounds check.
pub(super) struct Fixed<T>([T; FIXED_LEN]);

impl<T: Copy> Table<T> for Fixed<T> {
    fn filled(value: T, len: usize) -> Self {
        assert!(len <= FIXED_LEN);
        Self([value; FIXED_LEN])
    }

    #[inline(always)]
    fn in_bounds(&self, index: usize) -> usize {
        debug_assert!(index < FIXED_LEN);
        index % FIXED_LEN
    }
}

impl<T> AsRef<[T]> for Fixed<T> {
    fn as_ref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy> Index<usize> for Fixed<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.0[self.in_bounds(index)]
    }
}

impl<T: Copy> IndexMut<usize> for Fixed<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[self.in_bounds(index)]
    }
}
