//! Contact: who is near a unit, how they turn and push it, and its step.
//!
//! One query serves both avoidance and separation. A [`coarse`] test that never misses picks a few
//! candidates, from all [`pairs`] in a small crowd and from a [`grid`] in a large one. A [`probe`] then
//! applies the law to them. None of these needs the law's order of neighbours: the push is a sum, and
//! the deciding vote is a maximum.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod body;
mod coarse;
mod crowd;
mod grid;
mod kernel;
mod pairs;
mod probe;
mod step;

pub(super) use body::{Body, Layer};
pub use crowd::{Crowd, CrowdUnit, Moved};
pub use kernel::InstructionSet;
pub(super) use probe::Avoidance;
pub(super) use step::{MAX_STEP, Stride, has_reached};

use super::geometry::Vec2;
use super::seat::Seat;
use coarse::{DRIFTS, Query};
use grid::{Grid, LANES};
use pairs::Pairs;
use probe::Probe;

/// Up to this many candidates are cheaper to take one by one than as a vector.
const FEW_CANDIDATES: usize = 3;

/// What a unit's neighbours do to it in one tick, besides changing its offset.
#[derive(Clone, Copy, Default)]
pub(super) struct Touch {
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
    /// One of [`DRIFTS`].
    drift: i32,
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
        self.drift = DRIFTS[0];
        if bodies.len() <= pairs::MAX_BODIES {
            self.instructions.rebuild_pairs(&mut self.pairs, bodies, self.drift);
        } else {
            self.grid.rebuild(bodies);
        }
    }

    /// Must follow the update of each unit, in case it has moved unusually far.
    #[inline(always)]
    pub fn moved(&mut self, bodies: &[Body], index: usize) {
        let drift = (bodies[index].pos - bodies[index].start).max_abs();
        if drift > self.drift {
            self.allow_drift(bodies, drift);
        }
    }

    #[cold]
    fn allow_drift(&mut self, bodies: &[Body], drift: i32) {
        let [.., widest] = DRIFTS;
        let allowance = DRIFTS.into_iter().find(|&allowance| allowance >= drift).unwrap_or(widest);
        if allowance > self.drift && bodies.len() <= pairs::MAX_BODIES {
            self.instructions.rebuild_pairs(&mut self.pairs, bodies, allowance);
        }
        self.drift = allowance;
    }

    /// Runs avoidance, if it is asked for, and separation for the unit at `index`, before it moves.
    #[inline(always)]
    pub fn touch(
        &mut self,
        bodies: &mut [Body],
        index: usize,
        seat: Seat<'_>,
        avoidance: Option<Avoidance>,
    ) -> Touch {
        let body = &bodies[index];
        let mut count = if bodies.len() <= pairs::MAX_BODIES {
            self.pairs.gather(index, &mut self.candidates)
        } else {
            self.instructions.gather(
                &self.grid,
                Query::new(body, self.drift),
                index as u16,
                &mut self.candidates,
            )
        };
        if count <= FEW_CANDIDATES {
            count = probe::keep_in_range(body, bodies, &mut self.candidates[..count]);
        }
        if count == 0 || body.layer == Layer::Intangible {
            return Touch::default();
        }
        self.candidates[count..count + LANES].fill(index as u16);
        let felt = self.instructions.feel(
            &Probe::new(body, seat, avoidance),
            bodies,
            &self.candidates,
            count,
        );
        bodies[index].offset = felt.steer(body.offset);
        Touch { push: seat.vector(felt.push()), drops_waypoint: felt.drops_waypoint }
    }
}
