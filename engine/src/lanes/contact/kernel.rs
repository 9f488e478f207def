//! The choice, at run time, between the portable and the vector code of the contact pass.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::body::Body;
use super::broad_phase::Query;
use super::grid::{self, Grid};
use super::narrow_phase::{ContactSums, Probe};
use super::pairs::{Group, Pairs};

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
    #[cfg(target_arch = "x86_64")]
    pub(super) fn avx2(self) -> Option<Avx2> {
        if let Kernel::Avx2(avx2) = self.0 { Some(avx2) } else { None }
    }

    pub(super) fn rebuild_pairs(self, pairs: &mut Pairs, bodies: &[Body], margin: i32) {
        match self.0 {
            Kernel::Portable => {
                pairs.rebuild(bodies, |group, bodies| group.fill(bodies, margin), Group::scan)
            }
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(avx2) => avx2.rebuild_pairs(pairs, bodies, margin),
        }
    }

    pub(super) fn gather(
        self,
        grid: &Grid,
        query: Query,
        own_index: u16,
        out: &mut [u16],
    ) -> usize {
        match self.0 {
            Kernel::Portable => grid.gather(query, out, |columns, run, out| {
                grid::filter_run(columns, run, query, own_index, out)
            }),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(avx2) => avx2.gather(grid, query, own_index, out),
        }
    }

    /// Runs the narrow phase on the first `count` of `candidates`. They must be followed by the
    /// unit's own index, as padding to a whole vector.
    #[inline(always)]
    pub(super) fn sum_contacts(
        self,
        probe: &Probe<'_>,
        bodies: &[Body],
        candidates: &[u16],
        count: usize,
    ) -> ContactSums {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(avx2) if count > super::FEW_CANDIDATES => {
                avx2.sum_contacts(probe, bodies, candidates, count)
            }
            _ => probe.sum_contacts(bodies, &candidates[..count]),
        }
    }
}
