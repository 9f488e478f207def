//! Contact: finds a unit's neighbours, steers it round them, pushes it out of them and moves it.
//!
//! One neighbour query serves both avoidance and separation. The [`broad_phase`] picks candidates
//! cheaply, by testing all [`pairs`] in a small crowd and with a [`grid`] in a large one. The
//! [`narrow_phase`] then applies the law to them. Neighbours need not be sorted into the law's
//! order, because the push is a sum and the deciding vote is found as a maximum.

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
pub(super) use step::{MAX_STEP, Step, has_reached};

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
    pub fn begin_pass(&mut self, bodies: &mut [Body]) {
        bodies.iter_mut().for_each(|body| body.start = body.pos);
        self.candidates.resize(bodies.len() + LANES, 0);
        self.drift_margin = DRIFT_MARGINS[0];
        if bodies.len() <= pairs::MAX_BODIES {
            self.instructions.rebuild_pairs(&mut self.pairs, bodies, self.drift_margin);
        } else {
            self.grid.rebuild(bodies);
        }
    }

    /// Widens the margin if the unit has moved beyond it. Must be called after each unit's update.
    #[inline(always)]
    pub fn track_drift(&mut self, bodies: &[Body], index: usize) {
        let drift = (bodies[index].pos - bodies[index].start).max_abs();
        if drift > self.drift_margin {
            self.widen_margin(bodies, drift);
        }
    }

    #[cold]
    fn widen_margin(&mut self, bodies: &[Body], drift: i32) {
        let [.., widest] = DRIFT_MARGINS;
        let margin = DRIFT_MARGINS.into_iter().find(|&margin| margin >= drift).unwrap_or(widest);
        if margin > self.drift_margin && bodies.len() <= pairs::MAX_BODIES {
            self.instructions.rebuild_pairs(&mut self.pairs, bodies, margin);
        }
        self.drift_margin = margin;
    }

    /// Runs avoidance, if it is asked for, and separation for the unit at `index`, before it moves.
    #[inline(always)]
    pub fn resolve(
        &mut self,
        bodies: &mut [Body],
        index: usize,
        seat: Seat<'_>,
        avoidance: Option<Avoidance>,
    ) -> ContactResponse {
        let body = &bodies[index];
        let mut count = if bodies.len() <= pairs::MAX_BODIES {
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
            &Probe { body, seat, avoidance, has_drifters: self.drift_margin > SURE_DRIFT },
            bodies,
            &self.candidates,
            count,
        );
        bodies[index].offset = sums.steer(body.offset);
        ContactResponse { push: seat.vector(sums.push()), drops_waypoint: sums.drops_waypoint }
    }
}
