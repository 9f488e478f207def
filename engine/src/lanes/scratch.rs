//! The working memory of one thread.

use std::fmt;

use super::board::Board;
use super::contact::{InstructionSet, Neighbours};
use super::error::Error;
use super::route::{Boxes, Building, NavMap, Planner, Route, RouteRequest};
use super::rules::Rules;
use super::seat::Seat;
use super::world::TickScratch;

/// Working memory: search arrays, the neighbour grid and a bounded memo of routes.
///
/// Keep one for each thread, and use it for any number of worlds, on any boards. It grows to fit
/// the largest job, and then allocates no more. Its history never changes a result.
#[derive(Default)]
// The scratches of different threads often lie side by side, and must not share a cache line.
#[repr(align(128))]
pub struct Scratch {
    pub(super) planner: Planner,
    pub(super) neighbours: Neighbours,
    pub(super) tick: TickScratch,
    /// The boxes of a request whose buildings are not those of a world's last tick.
    boxes: Boxes,
}

impl Scratch {
    /// Empty working memory that uses the fastest instructions of this machine.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empty working memory that uses the given instructions. All give the same results.
    pub fn with_instruction_set(instructions: InstructionSet) -> Self {
        Self { neighbours: Neighbours::new(instructions), ..Self::default() }
    }

    /// Empties the memo of routes. This affects only speed, and is meant for benchmarks.
    pub fn forget_routes(&mut self) {
        self.planner.forget_routes();
    }

    /// Answers a route request among `buildings`, with no world.
    ///
    /// # Errors
    /// If the request or a building is outside its limits.
    pub fn route(
        &mut self,
        board: &Board,
        rules: Rules,
        buildings: &[Building],
        request: &RouteRequest,
    ) -> Result<Route<'_>, Error> {
        request.check(board, rules.frame)?;
        buildings.iter().try_for_each(|building| building.check(board, rules.frame))?;
        Ok(self.route_among(board, rules, buildings.iter().copied(), request))
    }

    /// Answers a request whose arguments have been checked.
    pub(super) fn route_among(
        &mut self,
        board: &Board,
        rules: Rules,
        buildings: impl Iterator<Item = Building>,
        request: &RouteRequest,
    ) -> Route<'_> {
        self.boxes.rebuild(board, rules, request.side, buildings);
        let seat = Seat::new(board, rules.frame, request.side);
        self.planner.answer(NavMap { seat, rules, boxes: &self.boxes }, request)
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
