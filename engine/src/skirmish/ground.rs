//! An arena with its footprints, indexed for sight (section 2) and for the search.
//!
//! Each axis is cut into strips, and each strip knows, as bit sets, which footprints have begun by
//! it and which have ended before it. Four look-ups then give the footprints near a leg, 64 at a
//! time, and only those get the exact test.

use std::sync::OnceLock;

use super::error::check_count;
use super::exits::Exits;
use super::footprint::Footprint;
use super::islands::Islands;
use super::{Arena, Cell, Error, Point, Rock};

/// A strip is 8192 wide: about a cell, and found by a shift.
const STRIP_BITS: u32 = 13;
const GROUP: usize = u64::BITS as usize;

/// An arena and its rocks, ready for any number of route requests.
#[derive(Clone, Debug)]
pub struct Ground {
    arena: Arena,
    footprints: Vec<Footprint>,
    exits: Exits,
    /// For each group of footprints, its strips along x and then those along y.
    strips: Vec<Strip>,
    /// Mapped only once a search has failed: most grounds never need them.
    islands: OnceLock<Islands>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Strip {
    begun: u64,
    ended: u64,
}

impl Ground {
    /// Lays the rocks on the arena.
    ///
    /// # Errors
    /// If there are more than [`MAX_THINGS`](super::MAX_THINGS) rocks, or one is off the arena or
    /// has its `max` below its `min`.
    pub fn new(arena: Arena, rocks: &[Rock]) -> Result<Self, Error> {
        check_count("rocks", rocks.len())?;
        let footprints =
            rocks.iter().map(|rock| rock.footprint(arena)).collect::<Result<_, _>>()?;
        let mut ground = Self {
            arena,
            footprints,
            exits: Exits::default(),
            strips: Vec::new(),
            islands: OnceLock::new(),
        };
        ground.index();
        Ok(ground)
    }

    /// Keeps the first `kept` footprints, and puts these in place of the rest.
    pub(super) fn replace_after(&mut self, kept: usize, new: impl Iterator<Item = Footprint>) {
        self.footprints.splice(kept.., new);
        self.islands.take();
        self.index();
    }

    pub(super) fn arena(&self) -> Arena {
        self.arena
    }

    pub(super) fn exits(&self) -> &Exits {
        &self.exits
    }

    /// Prepares [`Self::cut_off`], after a search has failed.
    pub(super) fn map_islands(&self) {
        self.islands.get_or_init(|| Islands::of(self));
    }

    /// How many cells a search between two open cells would close, if it is known to fail.
    pub(super) fn cut_off(&self, from: Cell, to: Cell) -> Option<u32> {
        self.islands.get()?.cut_off(self.arena.slot(from), self.arena.slot(to))
    }

    pub(super) fn is_clear(&self, a: Point, b: Point) -> bool {
        !self.any_near(a, b, |footprint| footprint.cuts(a, b))
    }

    /// Whether the leg is clear of the footprints that `from` is not inside.
    pub(super) fn can_walk(&self, from: Point, to: Point) -> bool {
        !self.any_near(from, to, |footprint| footprint.cuts(from, to) && !footprint.contains(from))
    }

    /// Tries `test` on at least those footprints that overlap the box of two points on the arena.
    fn any_near(&self, a: Point, b: Point, test: impl Fn(&Footprint) -> bool) -> bool {
        let (along_x, along_y) = self.strip_counts();
        let mut strips = &self.strips[..];
        self.footprints.chunks(GROUP).any(|group| {
            let (xs, ys);
            (xs, strips) = strips.split_at(along_x);
            (ys, strips) = strips.split_at(along_y);
            let mut near = spanning(xs, a.x, b.x) & spanning(ys, a.y, b.y);
            while near != 0 {
                if test(&group[near.trailing_zeros() as usize]) {
                    return true;
                }
                near &= near - 1;
            }
            false
        })
    }

    fn index(&mut self) {
        self.exits.reset(self.arena);
        for footprint in &self.footprints {
            self.exits.block(self.arena, footprint);
        }
        let (along_x, along_y) = self.strip_counts();
        let groups = self.footprints.chunks(GROUP);
        self.strips.clear();
        self.strips.resize(groups.len() * (along_x + along_y), Strip::default());
        for (group, strips) in groups.zip(self.strips.chunks_mut(along_x + along_y)) {
            let (xs, ys) = strips.split_at_mut(along_x);
            mark(xs, group.iter().map(|footprint| (footprint.lo.x, footprint.hi.x)));
            mark(ys, group.iter().map(|footprint| (footprint.lo.y, footprint.hi.y)));
        }
    }

    fn strip_counts(&self) -> (usize, usize) {
        let far = self.arena.far_corner();
        (strip_of(far.x) + 1, strip_of(far.y) + 1)
    }
}

fn strip_of(coordinate: i64) -> usize {
    (coordinate >> STRIP_BITS) as usize
}

/// Records a group's extents along one axis in that axis's empty strips.
fn mark(strips: &mut [Strip], extents: impl Iterator<Item = (i64, i64)>) {
    for (member, (lo, hi)) in extents.enumerate() {
        strips[strip_of(lo.max(0))].begun |= 1 << member;
        if let Some(after) = strips.get_mut(strip_of(hi) + 1) {
            after.ended |= 1 << member;
        }
    }
    let mut so_far = Strip::default();
    for strip in strips {
        so_far = Strip { begun: so_far.begun | strip.begun, ended: so_far.ended | strip.ended };
        *strip = so_far;
    }
}

/// The members of a group that share a strip with the span from `a` to `b`.
fn spanning(strips: &[Strip], a: i64, b: i64) -> u64 {
    strips[strip_of(a.max(b))].begun & !strips[strip_of(a.min(b))].ended
}
