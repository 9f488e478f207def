//! The end of a route whose goal lies deep among expensive cells, as inside a king's box.
//!
//! A* takes those cells last, after nearly every cheap cell on the board. But in a square of one
//! cost the best ways are known without a search. So the search stops as soon as no cell outside
//! the square can matter, and the rest is worked out here.

use super::costs::HIGH_COST;
use super::problem::{DIAGONAL, LEAST_COST, Problem, STRAIGHT, step_length};
use super::word::Word;

/// The deepest square that is looked for. Finishing takes time by the square's area.
const MAX_DEPTH: usize = 3;

/// The cells within `depth` columns and rows of the goal, which all cost what the goal does.
#[derive(Clone, Copy)]
pub(super) struct Approach<'a, W> {
    problem: Problem<'a, W>,
    pub depth: usize,
}

impl<'a, W: Word> Approach<'a, W> {
    /// The goal alone.
    pub fn trivial(self) -> Self {
        Self { depth: 0, ..self }
    }

    pub fn widest(problem: Problem<'a, W>) -> Self {
        // The border is not expensive, so a square that passes has room for the next around it.
        let is_expensive =
            |depth| Self { problem, depth }.cells().all(|cell| problem.costs[cell] == HIGH_COST);
        let depth = (0..=MAX_DEPTH).take_while(|&depth| is_expensive(depth)).last();
        Self { problem, depth: depth.unwrap_or(0) }
    }

    fn cells(self) -> impl Iterator<Item = usize> {
        let (stride, goal) = (self.problem.stride(), self.problem.goal);
        let (first, side) = (goal - self.depth * (stride + 1), 2 * self.depth + 1);
        (0..side).flat_map(move |row| first + row * stride..first + row * stride + side)
    }

    fn cost(self) -> usize {
        self.problem.costs[self.problem.goal].into()
    }

    /// No cell with a greater `h` lies in the square or next to it.
    pub fn reach(self) -> usize {
        (self.depth + 1) * DIAGONAL * LEAST_COST
    }

    /// The least `g` of `cell`, by a way that stays in the square after a cell that has a `g`.
    fn least_g(self, cell: usize, g: impl Fn(usize) -> Option<usize>) -> Option<usize> {
        if self.depth == 0 {
            return g(cell);
        }
        let by = |entry| Some(g(entry)? + self.cost() * self.problem.length(entry, cell));
        self.cells().filter_map(by).min()
    }

    /// The `f` from which no cell outside the square can change the route.
    pub fn limit(self, g: impl Fn(usize) -> Option<usize>) -> usize {
        let Some(best) = self.least_g(self.problem.goal, g) else { return W::MAX.get() };
        let toll = (self.depth + 1) * STRAIGHT * (self.cost() - LEAST_COST);
        // An equally good way comes too late for the goal, but not for a cell before it.
        (best + usize::from(self.depth > 0)).saturating_sub(toll)
    }

    /// Once the search is at the limit, appends the route's cells from the goal back to the first
    /// whose parent the search has found, and returns that one without appending it.
    ///
    /// Of the neighbours that are on a best way to a cell, the one with the least `f` would be
    /// expanded first, and so be its parent. Where two have the same, only the heap can tell, and
    /// this returns `None`.
    pub fn finish(
        self,
        g: impl Fn(usize) -> Option<usize> + Copy,
        mut append: impl FnMut(usize),
    ) -> Option<usize> {
        let (problem, mut at) = (self.problem, self.problem.goal);
        let mut best = self.least_g(at, g)?;
        while g(at) != Some(best) {
            let parents = (0..).zip(problem.offsets()).filter_map(|(dir, offset)| {
                let parent = at.wrapping_add_signed(-offset);
                let needed = best.checked_sub(self.cost() * step_length(dir))?;
                (self.cells().any(|cell| cell == parent) && self.least_g(parent, g) == Some(needed))
                    .then(|| (needed + problem.heuristic(parent), parent, needed))
            });
            let mut ranked = [(usize::MAX, 0, 0); 8];
            ranked.iter_mut().zip(parents).for_each(|(slot, parent)| *slot = parent);
            ranked.sort_unstable();
            if ranked[0].0 == ranked[1].0 {
                return None;
            }
            append(at);
            (_, at, best) = ranked[0];
        }
        Some(at)
    }
}
