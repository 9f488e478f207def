//! The choice, at run time, between the portable and the vector code of the contact pass.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::body::Body;
use super::coarse::Query;
use super::grid::{self, Grid};
use super::pairs::{Group, Pairs};
use super::probe::{Felt, Probe};

/// Machine instructions that the engine can use. Every set gives the same results.
///
/// A value exists only for a set that this machine has. The default is the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Kernel);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl InstructionSet {
    /// Plain Rust, which runs anywhere.
    pub const PORTABLE: Self = Self(Kernel::Portable);

    /// Every set that this machine has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = std::iter::once(Self::PORTABLE);
        #[cfg(target_arch = "x86_64")]
        let sets = sets.chain(Avx2::detect().map(|avx2| Self(Kernel::Avx2(avx2))));
        sets
    }

    /// A short name, such as `portable` or `avx2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Kernel::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(_) => "avx2",
        }
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }
}

impl InstructionSet {
    pub(super) fn rebuild_pairs(self, pairs: &mut Pairs, bodies: &[Body], drift: i32) {
        match self.0 {
            Kernel::Portable => pairs.rebuild(bodies, drift, Group::scan),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(avx2) => avx2.rebuild_pairs(pairs, bodies, drift),
        }
    }

    pub(super) fn gather(self, grid: &Grid, query: Query, asker: u16, out: &mut [u16]) -> usize {
        match self.0 {
            Kernel::Portable => grid.gather(query, out, |columns, run, out| {
                grid::sift(columns, run, query, asker, out)
            }),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(avx2) => avx2.gather(grid, query, asker, out),
        }
    }

    /// Probes the first `count` of `candidates`. The asker's own index follows them, to fill a vector.
    #[inline(always)]
    pub(super) fn feel(
        self,
        probe: &Probe<'_>,
        bodies: &[Body],
        candidates: &[u16],
        count: usize,
    ) -> Felt {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(avx2) if count > super::FEW_CANDIDATES => {
                avx2.feel(probe, bodies, candidates, count)
            }
            _ => probe.feel(bodies, &candidates[..count]),
        }
    }
}
