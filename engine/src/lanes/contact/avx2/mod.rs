//! The contact pass's inner loops in AVX2: the portable code again, with masks in place of branches.
//!
//! The intrinsics are safe inside a function that enables their feature. The only `unsafe` step is
//! calling such a function, and holding an [`Avx2`] proves that the machine supports it.

mod broad_phase;
mod few;
mod lanes;
mod narrow_phase;

pub(super) use few::Few;

use super::body::Body;
use super::broad_phase::Query;
use super::grid::Grid;
use super::narrow_phase::{ContactSums, Probe};
use super::pairs::Pairs;

/// Proof that this machine has AVX2 and POPCNT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    #[inline]
    pub fn rebuild_pairs(self, pairs: &mut Pairs, bodies: &[Body], margin: i32) {
        // SAFETY: only `detect` makes an `Avx2`, and only when it has found the features.
        unsafe { broad_phase::rebuild_pairs(pairs, bodies, margin) }
    }

    #[inline]
    pub fn gather(self, grid: &Grid, query: Query, own_index: u16, out: &mut [u16]) -> usize {
        // SAFETY: only `detect` makes an `Avx2`, and only when it has found the features.
        unsafe { broad_phase::gather(grid, query, own_index, out) }
    }

    #[inline]
    pub fn sum_contacts(
        self,
        probe: &Probe<'_>,
        bodies: &[Body],
        candidates: &[u16],
        count: usize,
    ) -> ContactSums {
        // SAFETY: only `detect` makes an `Avx2`, and only when it has found the features.
        unsafe { narrow_phase::sum_contacts(probe, bodies, candidates, count) }
    }
}
