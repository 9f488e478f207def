//! One attempt at a way: anchors, the search and string pulling (section 3).

use super::density::Density;
use super::footprint::{Footprint, is_clear};
use super::numbers::{Cell, cell_of, centre, le, len2, lt, sub};
use super::rules::*;
use super::{Arena, Point, RouteOutcome};
use crate::fire;
use crate::observe::Observer;

/// What an attempt has to get through.
pub(super) struct Ground<'a> {
    arena: Arena,
    footprints: &'a [Footprint],
    /// The density, in a weighted attempt.
    weights: Option<&'a Density>,
    /// Whether each cell is blocked, by its index.
    pub(super) blocked: Vec<bool>,
}

/// How the search has reached a cell.
#[derive(Clone, Copy)]
struct Visit {
    g: i64,
    parent: Option<Cell>,
    closed: bool,
}

impl<'a> Ground<'a> {
    pub(super) fn new(
        arena: Arena,
        footprints: &'a [Footprint],
        weights: Option<&'a Density>,
        observer: &mut dyn Observer,
    ) -> Self {
        let blocked = (arena.cells())
            .map(|cell| footprints.iter().any(|each| each.has_inside(centre(cell), observer)))
            .collect();
        Self { arena, footprints, weights, blocked }
    }

    /// An attempt that fails has no cells and no corners.
    pub(super) fn attempt(
        &self,
        start: Point,
        goal: Point,
        observer: &mut dyn Observer,
    ) -> RouteOutcome {
        let (Some(from), Some(to)) = (self.anchor(start, observer), self.anchor(goal, observer))
        else {
            return RouteOutcome::default();
        };
        let (cells, expanded) = self.search(from, to, observer);
        if cells.is_empty() {
            return RouteOutcome { expanded, ..RouteOutcome::default() };
        }
        let centres = cells.iter().map(|&cell| centre(cell));
        let points: Vec<Point> = [start].into_iter().chain(centres).chain([goal]).collect();
        RouteOutcome { cells, expanded, corners: self.pull(&points, observer) }
    }

    fn is_blocked(&self, cell: Cell) -> bool {
        self.blocked[self.arena.index(cell)]
    }

    /// Section 3.1.
    fn anchor(&self, point: Point, observer: &mut dyn Observer) -> Option<Cell> {
        let mut candidates = Vec::new();
        for cell in self.arena.around(cell_of(point)) {
            if is_clear(self.footprints, point, centre(cell), observer) {
                candidates.push((len2(sub(centre(cell), point)), self.arena.index(cell), cell));
            } else if cell == cell_of(point) && !self.is_blocked(cell) {
                fire!(observer, ANCHOR_HIDDEN, point, cell);
            }
        }
        candidates.sort_unstable();
        let Some(&(nearest, _, anchor)) = candidates.first() else {
            fire!(observer, NO_ANCHOR, point);
            return None;
        };
        match candidates.get(1) {
            Some(&(next, _, rival)) if next == nearest => {
                fire!(observer, ANCHOR_TIE, point, anchor, rival);
            }
            _ if anchor == cell_of(point) => fire!(observer, ANCHOR_OWN, point, anchor),
            _ => fire!(observer, ANCHOR_BESIDE, point, anchor),
        }
        Some(anchor)
    }

    /// Section 3.2: the cost of the step to a neighbour, if there is one.
    pub(super) fn step(&self, from: Cell, to: Cell, observer: &mut dyn Observer) -> Option<i64> {
        if self.is_blocked(to) {
            return None;
        }
        let diagonal = from[0] != to[0] && from[1] != to[1];
        if diagonal && (self.is_blocked([to[0], from[1]]) || self.is_blocked([from[0], to[1]])) {
            fire!(observer, CORNER_BARRED, from, to);
            return None;
        }
        let density = self.weights.map_or(0, |density| density.at(to));
        Some(if diagonal { 1414 } else { 1000 } + 36 * density)
    }

    /// Section 3.2: the cells, of which there are none if it fails, and the number expanded.
    fn search(&self, from: Cell, to: Cell, observer: &mut dyn Observer) -> (Vec<Cell>, i64) {
        if from == to {
            fire!(observer, ONE_CELL, cell = from);
        }
        let index = |cell| self.arena.index(cell);
        let mut visits: Vec<Option<Visit>> = vec![None; self.blocked.len()];
        visits[index(from)] = Some(Visit { g: 0, parent: None, closed: false });
        let mut open = vec![from];
        let mut expanded = 0;

        while let Some((cell, g)) = self.best(&open, &visits, to, observer) {
            open.retain(|&other| other != cell);
            visits[index(cell)] = visits[index(cell)].map(|visit| Visit { closed: true, ..visit });
            expanded += 1;
            if cell == to {
                let parent = |&cell: &Cell| visits[index(cell)]?.parent;
                let mut cells: Vec<Cell> = std::iter::successors(Some(to), parent).collect();
                cells.reverse();
                return (cells, expanded);
            }
            for next in self.arena.around(cell) {
                let seen = visits[index(next)];
                if seen.is_some_and(|visit| visit.closed) {
                    continue;
                }
                let Some(step) = self.step(cell, next, observer) else { continue };
                match seen {
                    None => open.push(next),
                    Some(old) if lt(observer, &CHEAPER, g + step, old.g) => {
                        fire!(observer, IMPROVED, cell = next, parent = cell, g = g + step);
                    }
                    Some(_) => continue,
                }
                visits[index(next)] =
                    Some(Visit { g: g + step, parent: Some(cell), closed: false });
            }
        }
        fire!(observer, EXHAUSTED, expanded);
        (Vec::new(), expanded)
    }

    /// Section 3.2: the open cell to close next, with its `g`.
    fn best(
        &self,
        open: &[Cell],
        visits: &[Option<Visit>],
        to: Cell,
        observer: &mut dyn Observer,
    ) -> Option<(Cell, i64)> {
        let rank = |&cell: &Cell| {
            let index = self.arena.index(cell);
            let [dc, dr] = sub(to, cell).map(i64::abs);
            let h = 1000 * dc.max(dr) + 414 * dc.min(dr);
            (visits[index].expect("an open cell has been seen").g + h, h, index, cell)
        };
        let (f, h, _, cell) = open.iter().map(rank).min()?;
        match open.iter().filter(|&&other| other != cell).map(rank).min() {
            Some((next_f, next_h, _, rival)) if (next_f, next_h) == (f, h) => {
                fire!(observer, CLOSE_BY_INDEX, cell, f, h, rival);
            }
            Some((next_f, _, _, rival)) if next_f == f => {
                fire!(observer, CLOSE_BY_H, cell, f, h, rival);
            }
            _ => fire!(observer, CLOSE, cell, f, h),
        }
        Some((cell, f - h))
    }

    /// Section 3.3: the corners that are kept of these points.
    fn pull(&self, p: &[Point], observer: &mut dyn Observer) -> Vec<Point> {
        let m = p.len() - 1;
        let mut corners = Vec::new();
        let mut i = 0;
        while i < m {
            let mut j = i + 1;
            while j < m && self.allows_shortcut(&p[i..=j + 1], observer) {
                j += 1;
            }
            corners.push(p[j]);
            i = j;
        }
        fire!(observer, PULLED, goal = p[m], corners = corners.len());
        corners
    }

    /// Section 3.3: whether one leg may replace this way.
    fn allows_shortcut(&self, way: &[Point], observer: &mut dyn Observer) -> bool {
        let (from, kept, to) = (way[0], way[way.len() - 2], way[way.len() - 1]);
        if !is_clear(self.footprints, from, to, observer) {
            fire!(observer, PULL_BLOCKED, from, to, kept);
            return false;
        }
        let Some(density) = self.weights else { return true };
        let shortcut = density.crowd(from, to);
        let replaced = way.windows(2).map(|leg| density.crowd(leg[0], leg[1])).sum();
        let allowed = le(observer, &SHORTCUT_CROWD, shortcut, replaced);
        if !allowed {
            fire!(observer, PULL_CROWDED, from, to, shortcut, replaced, kept);
        }
        allowed
    }
}
