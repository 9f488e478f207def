//! Pathfinding: choose the goal cell, look for the route in the memo, and otherwise run A*.
//!
//! Everything here works in the mover's own frame; only [`Planner::answer`] converts.

mod approach;
mod boxes;
mod costs;
mod goal;
mod heap;
mod memo;
mod problem;
mod search;
mod steady_goal;
mod table;
mod word;

pub(super) use boxes::Boxes;
pub use boxes::Building;
pub(super) use goal::GoalQuery;
pub(super) use steady_goal::SteadyGoal;

use super::board::Board;
use super::error::{Error, REACH, check};
use super::geometry::{Cell, Vec2};
use super::rules::{FrameRule, Rules, Side};
use super::seat::Seat;
use costs::{CostGrid, CostModel};
use memo::{Key, Memo};
use search::Search;

/// How a unit moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Mover {
    /// Water is expensive for it, so it takes the bridges.
    #[default]
    Walker,
    /// Water is cheap for it, and it hops over.
    Jumper,
    /// Water is cheap for it, and it walks across.
    Hoverer,
    /// Goes straight to its goal, and touches only other flyers.
    Flyer,
}

/// A request for a route to within reach of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RouteRequest {
    /// The mover's side.
    pub side: Side,
    /// Where the mover stands.
    pub start: Vec2,
    /// The point to get near.
    pub target: Vec2,
    /// How near: 0 to 40,000.
    pub reach: i32,
    /// The kind of mover.
    pub mover: Mover,
    /// Whether it goes underground, to the target's own cell. `mover` and `reach` then play no part.
    pub tunnels: bool,
    /// Whether the target flies, which makes a boxed cell as good a goal as any.
    pub target_flies: bool,
}

impl RouteRequest {
    /// A walker's request to come within `reach` of a target on the ground.
    pub fn new(side: Side, start: Vec2, target: Vec2, reach: i32) -> Self {
        Self {
            side,
            start,
            target,
            reach,
            mover: Mover::Walker,
            tunnels: false,
            target_flies: false,
        }
    }

    pub(super) fn check(&self, board: &Board, frame: FrameRule) -> Result<(), Error> {
        board.check_point("start", self.start, frame)?;
        board.check_point("target", self.target, frame)?;
        check("reach", self.reach, REACH)
    }
}

/// The answer to a [`RouteRequest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route<'a> {
    /// The cell to go to, if any is within reach of the target.
    pub goal: Option<Cell>,
    /// The cells to walk, goal first and without the start. Empty if there is no goal, no way to
    /// it, or the mover stands in it.
    pub nodes: &'a [Cell],
}

/// The map that a mover plans on: the terrain as its side sees it, the rules and the boxes.
#[derive(Clone, Copy)]
pub(super) struct NavMap<'a> {
    pub seat: Seat<'a>,
    pub rules: Rules,
    pub boxes: &'a Boxes,
}

/// The arrays and the memo that route requests reuse.
#[derive(Default)]
pub(super) struct Planner {
    /// For each cost model, a grid for each side that owns boxes.
    grids: [[CostGrid; 2]; CostModel::COUNT],
    search: Search,
    memo: Memo,
    nodes: Vec<Cell>,
}

impl Planner {
    pub fn forget_routes(&mut self) {
        self.memo.clear();
    }

    /// Answers a checked request, in the board's own coordinates.
    pub fn answer(&mut self, nav: NavMap<'_>, request: &RouteRequest) -> Route<'_> {
        let &RouteRequest { reach, mover, target_flies, .. } = request;
        let seat = nav.seat;
        let from = seat.point(seat.foothold(request.start));
        let goal = if request.tunnels {
            let goal = seat.point(seat.foothold(request.target)).cell();
            self.tunnel_path(nav, from.cell(), goal);
            Some(goal)
        } else {
            let target = seat.point(request.target);
            let goal = GoalQuery { from, target, reach, mover, target_flies }.goal(&nav);
            self.surface_path(nav, mover, from.cell(), goal);
            goal
        };
        if seat.rotated {
            self.nodes.iter_mut().for_each(|node| *node = seat.cell(*node));
        }
        Route { goal: goal.map(|goal| seat.cell(goal)), nodes: &self.nodes }
    }

    /// The nodes from `start` to `goal` above ground, or `None` if the request fails.
    pub fn surface_path(
        &mut self,
        nav: NavMap<'_>,
        mover: Mover,
        start: Cell,
        goal: Option<Cell>,
    ) -> Option<&[Cell]> {
        self.nodes.clear();
        let goal = goal?;
        match CostModel::of(mover, nav.rules.water) {
            Some(model) => self.find(nav, model, start, goal),
            None => self.nodes.push(goal),
        }
        (start == goal || !self.nodes.is_empty()).then_some(&self.nodes)
    }

    /// The nodes from `start` to `goal` underground.
    pub fn tunnel_path(&mut self, nav: NavMap<'_>, start: Cell, goal: Cell) -> &[Cell] {
        self.nodes.clear();
        self.find(NavMap { boxes: &Boxes::default(), ..nav }, CostModel::Tunneller, start, goal);
        &self.nodes
    }

    /// Appends the search's node list to the empty `nodes`, from the memo if it is there.
    fn find(&mut self, nav: NavMap<'_>, model: CostModel, start: Cell, goal: Cell) {
        if start == goal {
            return;
        }
        let boxes = nav.boxes.rects();
        let key = Key::new(nav.seat, model, start, goal, boxes);
        if self.memo.recall(key, boxes, &mut self.nodes) {
            return;
        }
        let grid = &mut self.grids[model as usize][nav.boxes.owner() as usize];
        grid.update(nav, model);
        let footprint = self.search.run(grid, start, goal, &mut self.nodes);
        self.memo.insert(key, footprint, boxes, &self.nodes);
    }
}
