//! One attempt at a route: anchors, the search, and string pulling (section 3).

use super::arena::CELL;
use super::density::Density;
use super::exits::Exits;
use super::footprint::Footprint;
use super::search::{Grid, Search};
use super::{Cell, Ground, Point, Route};

/// The obstacles that an attempt must go round, and the crowds that cost it extra.
pub(super) struct Attempt<'a> {
    pub(super) ground: &'a Ground,
    pub(super) friends: &'a [Footprint],
    /// The steps that neither the ground nor the friends block.
    pub(super) exits: &'a Exits,
    pub(super) weights: Option<&'a Density>,
}

impl Attempt<'_> {
    /// Replaces the route's cells and corners, and adds to its number expanded.
    pub(super) fn run(&self, search: &mut Search, start: Point, goal: Point, route: &mut Route) {
        route.cells.clear();
        route.corners.clear();
        let (Some(from), Some(to)) = (self.anchor(start), self.anchor(goal)) else { return };
        let rocks_alone = self.friends.is_empty();
        if rocks_alone && let Some(expanded) = self.ground.cut_off(from, to) {
            route.expanded += expanded;
            return;
        }
        let grid = Grid { arena: self.ground.arena(), exits: self.exits, weights: self.weights };
        route.expanded += search.run(grid, from, to, &mut route.cells);
        if rocks_alone && route.cells.is_empty() {
            self.ground.map_islands();
        }
        self.pull_string(start, &route.cells, goal, &mut route.corners);
    }

    fn is_clear(&self, a: Point, b: Point) -> bool {
        self.ground.is_clear(a, b) && !self.friends.iter().any(|friend| friend.cuts(a, b))
    }

    fn anchor(&self, point: Point) -> Option<Cell> {
        // A point's own centre is the nearest, unless it is on an edge, where lower indices tie.
        let own = Cell::of(point);
        if point.x % CELL != 0 && point.y % CELL != 0 && self.is_clear(point, own.centre()) {
            return Some(own);
        }
        let last = Cell::of(self.ground.arena().far_corner());
        let around = |own: u8, last| own.saturating_sub(1)..=own.saturating_add(1).min(last);
        around(own.row, last.row)
            .flat_map(|row| around(own.col, last.col).map(move |col| Cell { col, row }))
            .filter(|cell| self.is_clear(point, cell.centre()))
            .min_by_key(|cell| cell.centre().minus(point).len2())
    }

    fn pull_string(&self, start: Point, cells: &[Cell], goal: Point, corners: &mut Vec<Point>) {
        let crowd = |a, b| self.weights.map_or(0, |density| density.crowd(a, b));
        let [first, rest @ ..] = cells else { return };
        // The shortcut runs from `kept` to `reached`; `replaced` is the crowding of what it skips.
        let (mut kept, mut reached) = (start, first.centre());
        let mut replaced = crowd(kept, reached);
        for next in rest.iter().map(|cell| cell.centre()).chain([goal]) {
            let step = crowd(reached, next);
            replaced += step;
            if !self.is_clear(kept, next) || crowd(kept, next) > replaced {
                corners.push(reached);
                (kept, replaced) = (reached, step);
            }
            reached = next;
        }
        corners.push(goal);
    }
}
