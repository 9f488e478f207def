//! A bounded cache of search results, so that a repeated request needs no search.
//!
//! A search depends on the terrain, its rotation, the boxes, the cost model, the start and the
//! goal. A key holds all six. The first three form a [`Layout`], which is compared in full, so a
//! hash collision cannot give a wrong route. The memo allocates once, and is cleared when any part
//! fills.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::NavMap;
use super::boxes::Rect;
use super::costs::CostModel;
use crate::lanes::geometry::Cell;

const MAX_ROUTES: usize = 7000;
const MAX_NODES: usize = 1 << 18;
const MAX_LAYOUTS: usize = 256;
/// One layout may exceed this; it is then the only one.
const MAX_RECTS: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    layout: u8,
    model: CostModel,
    start: Cell,
    goal: Cell,
}

impl Hash for Key {
    /// One word hashes much faster than six fields.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { layout, model, start, goal } = *self;
        let parts = [layout.into(), model as u16, start.col, start.row, goal.col, goal.row];
        hasher.write_u64(parts.into_iter().fold(0, |word, part| word << 10 | u64::from(part)));
    }
}

/// A board, rotated or not, with its boxes.
struct Layout {
    fingerprint: u64,
    board_id: u64,
    rotated: bool,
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

    /// The key of a search. It is valid until the memo is next changed.
    pub fn key(&mut self, nav: NavMap<'_>, model: CostModel, start: Cell, goal: Cell) -> Key {
        let known = self.layouts.iter().rposition(|layout| {
            layout.fingerprint == nav.boxes.fingerprint()
                && layout.board_id == nav.seat.board.id()
                && layout.rotated == nav.seat.rotated
                && self.rects[layout.rects.clone()] == *nav.boxes.rects()
        });
        let layout = known.unwrap_or_else(|| self.add_layout(nav));
        Key { layout: layout as u8, model, start, goal }
    }

    fn add_layout(&mut self, nav: NavMap<'_>) -> usize {
        let rects = nav.boxes.rects();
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
            fingerprint: nav.boxes.fingerprint(),
            board_id: nav.seat.board.id(),
            rotated: nav.seat.rotated,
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
