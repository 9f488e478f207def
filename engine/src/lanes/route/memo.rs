//! A bounded memo of node lists.
//!
//! A search depends on the terrain, which way up it is, the boxes, the tariff, the start and the
//! goal. A key holds all six, the first three through a layout that is compared in full, so a hit is
//! never a guess. The memo reserves its room once, and starts afresh when any part is full.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::Ground;
use super::boxes::Rect;
use super::costs::Tariff;
use crate::lanes::geometry::Cell;

const MAX_ROUTES: usize = 7000;
const MAX_NODES: usize = 1 << 18;
const MAX_LAYOUTS: usize = 256;
/// One layout may exceed this; it is then the only one.
const MAX_RECTS: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    layout: u8,
    tariff: Tariff,
    start: Cell,
    goal: Cell,
}

impl Hash for Key {
    /// One word hashes much faster than six fields.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { layout, tariff, start, goal } = *self;
        let parts = [layout.into(), tariff as u16, start.col, start.row, goal.col, goal.row];
        hasher.write_u64(parts.into_iter().fold(0, |word, part| word << 10 | u64::from(part)));
    }
}

/// A board, one way up, with its boxes.
struct Layout {
    fingerprint: u64,
    board_id: u64,
    turned: bool,
    rects: Range<usize>,
}

#[derive(Default)]
pub(super) struct Memo {
    layouts: Vec<Layout>,
    rects: Vec<Rect>,
    routes: HashMap<Key, Range<u32>>,
    nodes: Vec<Cell>,
}

impl Memo {
    pub fn clear(&mut self) {
        self.layouts.clear();
        self.rects.clear();
        self.routes.clear();
        self.nodes.clear();
    }

    /// The key of a search. It holds until the memo is next changed.
    pub fn key(&mut self, ground: Ground<'_>, tariff: Tariff, start: Cell, goal: Cell) -> Key {
        let known = self.layouts.iter().rposition(|layout| {
            layout.fingerprint == ground.boxes.fingerprint()
                && layout.board_id == ground.seat.board.id()
                && layout.turned == ground.seat.turned
                && self.rects[layout.rects.clone()] == *ground.boxes.rects()
        });
        let layout = known.unwrap_or_else(|| self.add_layout(ground));
        Key { layout: layout as u8, tariff, start, goal }
    }

    fn add_layout(&mut self, ground: Ground<'_>) -> usize {
        let rects = ground.boxes.rects();
        if self.layouts.len() == MAX_LAYOUTS || self.rects.len() + rects.len() > MAX_RECTS {
            self.clear();
        }
        if self.layouts.is_empty() {
            self.layouts.reserve(MAX_LAYOUTS);
            self.rects.reserve(MAX_RECTS);
            self.routes.reserve(MAX_ROUTES);
            self.nodes.reserve(MAX_NODES);
        }
        let first = self.rects.len();
        self.rects.extend_from_slice(rects);
        self.layouts.push(Layout {
            fingerprint: ground.boxes.fingerprint(),
            board_id: ground.seat.board.id(),
            turned: ground.seat.turned,
            rects: first..self.rects.len(),
        });
        self.layouts.len() - 1
    }

    pub fn get(&self, key: Key) -> Option<&[Cell]> {
        self.routes.get(&key).map(|range| &self.nodes[range.start as usize..range.end as usize])
    }

    pub fn insert(&mut self, key: Key, nodes: &[Cell]) {
        if self.routes.len() == MAX_ROUTES || self.nodes.len() + nodes.len() > MAX_NODES {
            self.clear();
        } else {
            let first = self.nodes.len() as u32;
            self.nodes.extend_from_slice(nodes);
            self.routes.insert(key, first..self.nodes.len() as u32);
        }
    }
}
