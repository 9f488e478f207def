//! Route requests (4), among footprints whose blocked cells are kept until they change.

use super::arena::{Arena, cell_of, centre};
use super::density::Density;
use super::pull;
use super::search::Search;
use super::sight::{Footprint, clear};
use crate::fault::Fault;
use crate::math::{V, hash};

/// It has no corners if it failed.
#[derive(Default)]
pub struct Answer {
    pub cells: Vec<V>,
    pub expanded: i64,
    pub corners: Vec<V>,
}

#[derive(Default)]
pub struct Router {
    pub arena: Arena,
    pub footprints: Vec<Footprint>,
    blocked: Vec<bool>,
    /// The hash of what `blocked` was baked from.
    baked: Option<u64>,
    /// Cells blocked by friends, for the length of one attempt.
    overlay: Vec<bool>,
    search: Search,
}

impl Router {
    pub fn set_scene(
        &mut self,
        arena: Arena,
        footprints: impl Iterator<Item = Footprint>,
        mid_fight: bool,
    ) {
        let before = self.footprints.len();
        self.arena = arena;
        self.footprints.clear();
        self.footprints.extend(footprints);
        let key = Some(hash((arena, &self.footprints)));
        if key == self.baked
            || Fault::BlockedMemoByCount.on() && mid_fight && before == self.footprints.len()
        {
            return;
        }
        self.baked = key;
        self.blocked.clear();
        self.blocked.resize(arena.cells(), false);
        self.overlay.resize(arena.cells(), false);
        self.footprints
            .iter()
            .for_each(|footprint| footprint.paint(arena, &mut self.blocked, true));
    }

    /// Friends count only with a density grid, which stands for body routing.
    pub fn request(
        &mut self,
        start: V,
        goal: V,
        density: Option<&Density>,
        friends: impl IntoIterator<Item = V>,
    ) -> Answer {
        let weights = density.filter(|density| density.crowd(start, goal) > 300);
        let rocks = self.footprints.len();
        if density.is_some() {
            let near = friends.into_iter().filter(|&q| (q - goal).len() <= 48000);
            let hard = near
                .map(|q| Footprint::around(q, q, 8000))
                .filter(|f| !f.holds(start) && !f.holds(goal));
            self.footprints.extend(hard.take(if Fault::TwelveFriends.on() {
                12
            } else {
                usize::MAX
            }));
        }
        let mut spent = 0;
        if self.footprints.len() > rocks {
            self.paint_friends(rocks, true);
            let first = self.attempt(start, goal, weights, true);
            let failed = first.corners.is_empty();
            if !(failed && Fault::OverlayLeftDirty.on()) {
                self.paint_friends(rocks, false);
            }
            self.footprints.truncate(rocks);
            let (length, _) = first
                .corners
                .iter()
                .fold((0, start), |(sum, from), &to| (sum + (to - from).len(), to));
            if !failed && 10 * length <= 16 * (goal - start).len() {
                return first;
            }
            spent = first.expanded;
        }
        let answer = self.attempt(start, goal, weights, false);
        Answer { expanded: answer.expanded + spent, ..answer }
    }

    fn paint_friends(&mut self, rocks: usize, value: bool) {
        self.footprints[rocks..]
            .iter()
            .for_each(|friend| friend.paint(self.arena, &mut self.overlay, value));
    }

    fn attempt(&mut self, start: V, goal: V, weights: Option<&Density>, overlaid: bool) -> Answer {
        let (Some(from), Some(to)) = (self.anchor(start), self.anchor(goal)) else {
            return Answer::default();
        };
        let blocked = |index: usize| self.blocked[index] || overlaid && self.overlay[index];
        let (cells, expanded) = self.search.run(self.arena, blocked, weights, from, to);
        let corners = if cells.is_empty() {
            Vec::new()
        } else {
            pull::corners(&self.footprints, weights, start, &cells, goal)
        };
        Answer { cells, expanded, corners }
    }

    fn anchor(&self, point: V) -> Option<V> {
        let seen = self
            .arena
            .block(cell_of(point))
            .filter(|&cell| clear(&self.footprints, point, centre(cell)));
        seen.min_by_key(|&cell| (centre(cell) - point).len2())
    }
}
