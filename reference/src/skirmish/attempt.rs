//! One attempt at a way: anchors, the search and string pulling (section 3).

use super::density::Density;
use super::footprint::{Footprint, is_clear};
use super::numbers::{Cell, cell_of, centre, len2, sub};
use super::rules::{self, *};
use super::{Arena, Point, RouteOutcome};
use crate::observe::Observer;
use crate::report::{le, lt, note};

/// The obstacles and the weights that an attempt searches among.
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
            } else {
                note!(observer, if cell == cell_of(point) && !self.is_blocked(cell), ANCHOR_HIDDEN, point, cell);
            }
        }
        candidates.sort_unstable();
        let Some(&(_, _, anchor)) = candidates.first() else {
            note!(observer, NO_ANCHOR, point);
            return None;
        };
        note!(match candidates.get(1) {
            Some(&(next, _, rival)) if next == candidates[0].0 => {
                note!(observer, ANCHOR_TIE, point, anchor, rival);
            }
            _ if anchor == cell_of(point) => note!(observer, ANCHOR_OWN, point, anchor),
            _ => note!(observer, ANCHOR_BESIDE, point, anchor),
        });
        Some(anchor)
    }

    /// Section 3.2: the cost of the step to a neighbour, if there is one.
    pub(super) fn step(&self, from: Cell, to: Cell, observer: &mut dyn Observer) -> Option<i64> {
        if self.is_blocked(to) {
            return None;
        }
        let diagonal = from[0] != to[0] && from[1] != to[1];
        if diagonal && (self.is_blocked([to[0], from[1]]) || self.is_blocked([from[0], to[1]])) {
            note!(observer, CORNER_BARRED, from, to);
            return None;
        }
        let density = self.weights.map_or(0, |density| density.at(to));
        Some(if diagonal { 1414 } else { 1000 } + 36 * density)
    }

    /// Section 3.2: the path's cells, and how many cells were expanded. A failed search has no path.
    fn search(&self, from: Cell, to: Cell, observer: &mut dyn Observer) -> (Vec<Cell>, i64) {
        note!(observer, if from == to, ONE_CELL, cell = from);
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
                        note!(observer, IMPROVED, cell = next, parent = cell, g = g + step);
                    }
                    Some(_) => continue,
                }
                visits[index(next)] =
                    Some(Visit { g: g + step, parent: Some(cell), closed: false });
            }
        }
        note!(observer, EXHAUSTED, expanded);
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
        note!(match open.iter().filter(|&&other| other != cell).map(rank).min() {
            Some((next_f, next_h, _, rival)) if (next_f, next_h) == (f, h) => {
                note!(observer, CLOSE_BY_INDEX, cell, f, h, rival);
            }
            Some((next_f, _, _, rival)) if next_f == f => {
                note!(observer, CLOSE_BY_H, cell, f, h, rival);
            }
            _ => note!(observer, CLOSE, cell, f, h),
        });
        Some((cell, f - h))
    }

    /// Section 3.3: the points of `p` that are kept as corners.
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
        note!(observer, PULLED, goal = p[m], corners = corners.len());
        corners
    }

    /// Section 3.3: whether one straight leg may replace the legs through these points.
    fn allows_shortcut(&self, way: &[Point], observer: &mut dyn Observer) -> bool {
        let (from, to) = (way[0], way[way.len() - 1]);
        if !is_clear(self.footprints, from, to, observer) {
            note!(observer, PULL_BLOCKED, from, to, kept = way[way.len() - 2]);
            return false;
        }
        let Some(density) = self.weights else { return true };
        let shortcut = density.crowd(from, to);
        let replaced = way.windows(2).map(|leg| density.crowd(leg[0], leg[1])).sum();
        let allowed = le(observer, &SHORTCUT_CROWD, shortcut, replaced);
        note!(observer, if !allowed, PULL_CROWDED, from, to, shortcut, replaced, kept = way[way.len() - 2]);
        allowed
    }
}
