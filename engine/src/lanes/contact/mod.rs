//! Contact: finds a unit's neighbours, steers it round them, pushes it out of them and moves it.
//!
//! One neighbour query serves both avoidance and separation. The [`broad_phase`] picks candidates
//! cheaply, by testing all [`pairs`] in a small crowd and with a [`grid`] in a large one. The
//! [`narrow_phase`] then applies the law to them. Neighbours need not be sorted into the law's
//! order, because the push is a sum and the deciding vote is found as a maximum.
//!
//! With AVX2, a crowd as small as a match's needs no broad phase: see `avx2::Few`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod body;
mod broad_phase;
mod crowd;
mod grid;
mod kernel;
mod narrow_phase;
mod pairs;
mod step;

pub(super) use body::{Body, Layer};
pub use crowd::{Crowd, CrowdUnit, Moved};
pub use kernel::InstructionSet;
pub(super) use narrow_phase::Avoidance;
pub(super) use step::{MAX_STEP, Step, Stride, has_reached};

use super::geometry::Vec2;
use super::seat::Seat;
use broad_phase::{DRIFT_MARGINS, Query};
use grid::{Grid, LANES};
use narrow_phase::{Probe, SURE_DRIFT};
use pairs::Pairs;

/// Up to this many candidates, scalar code is faster than vector code.
const FEW_CANDIDATES: usize = 3;

/// What a unit's neighbours do to it in one tick, besides changing its offset.
#[derive(Clone, Copy, Default)]
pub(super) struct ContactResponse {
    /// In the unit's own frame.
    pub push: Vec2,
    pub drops_waypoint: bool,
}

/// The neighbour search of one pass.
#[derive(Default)]
pub(super) struct Neighbours {
    instructions: InstructionSet,
    #[cfg(target_arch = "x86_64")]
    few: avx2::Few,
    uses_pairs: bool,
    pairs: Pairs,
    grid: Grid,
    /// The one of [`DRIFT_MARGINS`] that queries now use.
    drift_margin: i32,
    candidates: Vec<u16>,
}

impl Neighbours {
    pub fn new(instructions: InstructionSet) -> Self {
        Self { instructions, ..Self::default() }
    }

    /// Starts a pass: where the bodies stand now is their start-of-tick position.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn begin_pass(&mut self, bodies: &mut [Body], board_size: Vec2) {
        (self.drift_margin, self.uses_pairs) = (DRIFT_MARGINS[0], false);
        // This reads whole bodies, so it would wait for the stores below if it came after them.
        #[cfg(target_arch = "x86_64")]
        self.few.begin_pass(self.instructions.avx2(), bodies, board_size);
        bodies.iter_mut().for_each(|body| body.start = body.pos);
        #[cfg(target_arch = "x86_64")]
        if self.few.in_use.is_some() {
            return;
        }
        self.candidates.resize(bodies.len() + LANES, 0);
        self.uses_pairs = bodies.len() <= pairs::MAX_BODIES;
        if self.uses_pairs {
            self.instructions.rebuild_pairs(&mut self.pairs, bodies, self.drift_margin);
        } else {
            self.grid.rebuild(bodies);
        }
    }

    /// Takes note of where a unit now is. Must be called after each unit's update.
    #[inline(always)]
    pub fn track(&mut self, bodies: &[Body], index: usize) {
        #[cfg(target_arch = "x86_64")]
        self.few.track(&bodies[index], index);
        let drift = (bodies[index].pos - bodies[index].start).max_abs();
        if drift > self.drift_margin {
            self.widen_margin(bodies, drift);
        }
    }

    #[cold]
    fn widen_margin(&mut self, bodies: &[Body], drift: i32) {
        let [.., widest] = DRIFT_MARGINS;
        let margin = DRIFT_MARGINS.into_iter().find(|&margin| margin >= drift).unwrap_or(widest);
        if margin > self.drift_margin && self.uses_pairs {
            self.instructions.rebuild_pairs(&mut self.pairs, bodies, margin);
        }
        self.drift_margin = margin;
    }

    /// Runs avoidance, if it is asked for, and separation for the unit at `index`, before it moves.
    /// `avoidance` is called only if somebody may vote, as it reads the unit's path.
    #[inline(always)]
    pub fn resolve(
        &mut self,
        bodies: &mut [Body],
        index: usize,
        seat: &Seat<'_>,
        avoidance: Option<impl FnOnce() -> Avoidance>,
    ) -> ContactResponse {
        let has_drifters = self.drift_margin > SURE_DRIFT;
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.few.in_use {
            return self.few.resolve(avx2, bodies, index, seat, avoidance, has_drifters);
        }
        let body = &bodies[index];
        let mut count = if self.uses_pairs {
            self.pairs.gather(index, &mut self.candidates)
        } else {
            self.instructions.gather(
                &self.grid,
                Query::new(body, self.drift_margin),
                index as u16,
                &mut self.candidates,
            )
        };
        if count <= FEW_CANDIDATES {
            count = narrow_phase::keep_in_range(body, bodies, &mut self.candidates[..count]);
        }
        if count == 0 || body.layer == Layer::Intangible {
            return ContactResponse::default();
        }
        self.candidates[count..count + LANES].fill(index as u16);
        let sums = self.instructions.sum_contacts(
            &Probe { body, seat, avoidance: avoidance.map(|it| it()), has_drifters },
            bodies,
            &self.candidates,
            count,
        );
        bodies[index].offset = sums.steer(body.offset);
        ContactResponse { push: seat.vector(sums.push()), drops_waypoint: sums.drops_waypoint }
    }
}
