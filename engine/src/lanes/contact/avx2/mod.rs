//! The contact pass's inner loops in AVX2: the portable code again, with masks in place of branches.
//!
//! The intrinsics are safe inside a function that enables their feature. All that is `unsafe` is
//! calling such a function, which an [`Avx2`] vouches for.

mod coarse;
mod lanes;
mod probe;

use super::body::Body;
use super::coarse::Query;
use super::grid::Grid;
use super::pairs::Pairs;
use super::probe::{Felt, Probe};

/// Proof that this machine has AVX2 and POPCNT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    #[inline]
    pub fn rebuild_pairs(self, pairs: &mut Pairs, bodies: &[Body], drift: i32) {
        // SAFETY: only `detect` makes an `Avx2`, and only when it has found the features.
        unsafe { coarse::rebuild_pairs(pairs, bodies, drift) }
    }

    #[inline]
    pub fn gather(self, grid: &Grid, query: Query, asker: u16, out: &mut [u16]) -> usize {
        // SAFETY: only `detect` makes an `Avx2`, and only when it has found the features.
        unsafe { coarse::gather(grid, query, asker, out) }
    }

    #[inline]
    pub fn feel(
        self,
        probe: &Probe<'_>,
        bodies: &[Body],
        candidates: &[u16],
        count: usize,
    ) -> Felt {
        // SAFETY: only `detect` makes an `Avx2`, and only when it has found the features.
        unsafe { probe::feel(probe, bodies, candidates, count) }
    }
}
