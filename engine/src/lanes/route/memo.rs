//! A bounded cache of search results, so that a repeated request needs no search.
//!
//! A search depends on the terrain, its rotation, the cost model, the start, the goal, and those
//! boxes that touch its footprint. An entry holds all of them, and they are compared in full, so a
//! hash collision cannot give a wrong route. A route thus outlives changes to buildings elsewhere,
//! and serves every world that looks the same where it searched.
//!
//! Entries are written one after another to a log, and a hash table points into it. The memo
//! reserves its memory once, touches it only as it fills, and starts afresh when it is full.

use std::iter::successors;
use std::mem::replace;
use std::ops::Range;

use super::boxes::Rect;
use super::costs::CostModel;
use crate::lanes::geometry::Cell;
use crate::lanes::seat::Seat;

/// About what a thousand matches ask for.
const MAX_ROUTES: usize = 1 << 17;
const MAX_STEPS: usize = 1 << 22;
const MAX_BOXES: usize = 1 << 19;
/// How many entries of a bucket are tried, newest first. It bounds the time of a miss.
const MAX_TRIES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    board_id: u64,
    /// The rotation, the cost model, the start and the goal.
    request: u64,
}

impl Key {
    pub fn new(seat: Seat<'_>, model: CostModel, start: Cell, goal: Cell) -> Self {
        let parts = [seat.rotated.into(), model as u16, start.col, start.row, goal.col, goal.row];
        let request = parts.into_iter().fold(0, |word, part| word << 10 | u64::from(part));
        Self { board_id: seat.board.id(), request }
    }

    fn goal(self) -> Cell {
        Cell::new((self.request >> 10) as u16 % 1024, self.request as u16 % 1024)
    }

    /// Fibonacci hashing.
    fn bucket(self) -> usize {
        let word = self.request ^ self.board_id << 44;
        (word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - MAX_ROUTES.ilog2())) as usize
    }
}

struct Entry {
    key: Key,
    footprint: Rect,
    boxes: Range<u32>,
    steps: Range<u32>,
    /// The number of the entry before it in its bucket.
    older: u32,
}

/// Entries are numbered from 1, and 0 is none.
#[derive(Default)]
pub(super) struct Memo {
    /// The number of each bucket's newest entry.
    newest: Vec<u32>,
    entries: Vec<Entry>,
    boxes: Vec<Rect>,
    /// Each node as a step from the one before, the first from the goal.
    steps: Vec<u8>,
}

fn touching(footprint: Rect, boxes: &[Rect]) -> impl Iterator<Item = &Rect> {
    boxes.iter().filter(move |rect| rect.overlaps(footprint))
}

fn part<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

fn append<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<u32> {
    let first = list.len() as u32;
    list.extend(items);
    first..list.len() as u32
}

impl Memo {
    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|entry| self.newest[entry.key.bucket()] = 0);
        self.boxes.clear();
        self.steps.clear();
    }

    /// Appends the route to `nodes`, and returns whether there is one for `key` among `boxes`.
    pub fn recall(&self, key: Key, boxes: &[Rect], nodes: &mut Vec<Cell>) -> bool {
        let entry = |number: u32| Some(&self.entries[number.checked_sub(1)? as usize]);
        let newest = self.newest.get(key.bucket()).and_then(|&number| entry(number));
        let found = successors(newest, |newer| entry(newer.older)).take(MAX_TRIES).find(|entry| {
            entry.key == key && touching(entry.footprint, boxes).eq(part(&self.boxes, &entry.boxes))
        });
        let Some(entry) = found else { return false };
        let mut at = key.goal();
        nodes.extend(part(&self.steps, &entry.steps).iter().map(|&step| {
            at = Cell::new(at.col + u16::from(step % 4) - 1, at.row + u16::from(step / 4) - 1);
            at
        }));
        true
    }

    pub fn insert(&mut self, key: Key, footprint: Rect, boxes: &[Rect], nodes: &[Cell]) {
        if self.entries.len() == MAX_ROUTES
            || self.boxes.len() + boxes.len() > MAX_BOXES
            || self.steps.len() + nodes.len() > MAX_STEPS
        {
            self.clear();
        }
        if self.newest.is_empty() {
            self.newest = vec![0; MAX_ROUTES];
            self.entries.reserve(MAX_ROUTES);
            self.boxes.reserve(MAX_BOXES);
            self.steps.reserve(MAX_STEPS);
        }
        let mut at = key.goal();
        let steps = nodes.iter().map(|&node| {
            let from = replace(&mut at, node);
            (node.col + 1 - from.col + 4 * (node.row + 1 - from.row)) as u8
        });
        let steps = append(&mut self.steps, steps);
        let boxes = append(&mut self.boxes, touching(footprint, boxes).copied());
        let older = replace(&mut self.newest[key.bucket()], self.entries.len() as u32 + 1);
        self.entries.push(Entry { key, footprint, boxes, steps, older });
    }
}
