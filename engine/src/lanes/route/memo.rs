//! A bounded cache of search results, so that a repeated request needs no search.
//!
//! A search depends on the terrain, its rotation, the cost model, the start, the goal, and those
//! boxes that touch its footprint. An entry holds all of them, and they are compared in full, so a
//! hash collision cannot give a wrong route. A route thus outlives changes to buildings elsewhere,
//! and serves every world that looks the same where it searched.
//!
//! The memo is too large for the processor's caches, so a look-up is laid out to read memory in two
//! places: a bucket of a hash table, and the entry in a log that it points to. The memo reserves its
//! memory once, touches it only as it fills, and starts afresh when the log is full.

use std::mem::replace;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, must_cast, must_cast_slice};

use super::boxes::Rect;
use super::costs::CostModel;
use crate::lanes::geometry::Cell;
use crate::lanes::seat::Seat;

/// The low bits of a slot are an entry's place in the log, and the others a tag from its hash.
const PLACE_BITS: u32 = 22;
/// Room for about 200,000 routes of a match.
const LOG_WORDS: usize = 3 << 20;
const MIN_BUCKETS: usize = 1 << 6;
const MAX_BUCKETS: usize = 1 << 15;
/// The table doubles when the log has this many words for each bucket, which is about four entries.
const WORDS_PER_BUCKET: usize = 64;
const SLOTS: usize = 8;
const HEADER_WORDS: usize = size_of::<Header>() / 4;

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Key {
    board_id: [u32; 2],
    start: Cell,
    goal: Cell,
    /// The rotation and the cost model in the low three bits, and above them a hash of the request.
    hash: u32,
}

impl Key {
    pub fn new(seat: Seat<'_>, model: CostModel, start: Cell, goal: Cell, boxes: &[Rect]) -> Self {
        let mix = |word: u64| (word ^ word >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        // Every footprint holds this span. So hashing its boxes loses no hit, and it keeps apart
        // most entries that differ only in their boxes.
        let span = Rect { first: start, last: start }.union(Rect { first: goal, last: goal });
        let word_of = |&rect: &Rect| must_cast::<_, u64>(rect) * u64::from(rect.overlaps(span));
        let boxes = boxes.iter().map(word_of).fold(seat.board.id(), u64::wrapping_add);
        let hash = (mix(mix(boxes) ^ must_cast::<_, u64>([start, goal])) >> 32) as u32;
        let hash = hash << 3 | u32::from(seat.rotated) << 2 | model as u32;
        Self { board_id: must_cast(seat.board.id()), start, goal, hash }
    }

    fn bucket(self, buckets: usize) -> usize {
        ((u64::from(self.hash) * buckets as u64) >> u32::BITS) as usize
    }

    /// Never 0, which marks an empty slot.
    fn tag(self) -> u32 {
        (self.hash << 1 | 1) << PLACE_BITS
    }
}

/// The start of an entry. Its boxes follow, and then a byte for each node: the step from the node
/// before, the first from the goal.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    key: Key,
    footprint: Rect,
    boxes: u32,
    steps: u32,
}

impl Header {
    fn entry_words(&self) -> usize {
        HEADER_WORDS + 2 * self.boxes as usize + self.steps.div_ceil(4) as usize
    }
}

#[derive(Default)]
pub(super) struct Memo {
    /// Each lists its newest entry first.
    buckets: Vec<[u32; SLOTS]>,
    log: Vec<u32>,
}

fn touching(footprint: Rect, boxes: &[Rect]) -> impl Iterator<Item = &Rect> {
    boxes.iter().filter(move |rect| rect.overlaps(footprint))
}

impl Memo {
    pub fn clear(&mut self) {
        self.buckets.clear();
        self.log.clear();
    }

    /// Enters the entry at `place` in its bucket, in place of the oldest.
    fn index(&mut self, place: usize) {
        let (key, buckets) = (self.header(place).key, self.buckets.len());
        let bucket = &mut self.buckets[key.bucket(buckets)];
        bucket.copy_within(..SLOTS - 1, 1);
        bucket[0] = key.tag() | place as u32;
    }

    /// Doubles the table. It starts small, so that the routes of one match stay in the caches.
    #[cold]
    fn grow(&mut self) {
        let (buckets, mut place) = ((2 * self.buckets.len()).max(MIN_BUCKETS), 0);
        self.buckets.clear();
        self.buckets.reserve(MAX_BUCKETS);
        self.log.reserve(LOG_WORDS - self.log.len());
        self.buckets.resize(buckets, [0; SLOTS]);
        while place < self.log.len() {
            self.index(place);
            place += self.header(place).entry_words();
        }
    }

    fn header(&self, place: usize) -> &Header {
        &cast_slice(&self.log[place..][..HEADER_WORDS])[0]
    }

    /// Appends the route to `nodes`, and returns whether there is one for `key` among `boxes`.
    pub fn recall(&self, key: Key, boxes: &[Rect], nodes: &mut Vec<Cell>) -> bool {
        let slots = self.buckets.get(key.bucket(self.buckets.len())).into_iter().flatten();
        let places = slots.map(|slot| (slot ^ key.tag()) as usize);
        let found = places.filter(|place| place >> PLACE_BITS == 0).find_map(|place| {
            let header = self.header(place);
            let (seen, steps) =
                self.log[place + HEADER_WORDS..].split_at(2 * header.boxes as usize);
            (header.key == key && touching(header.footprint, boxes).eq(cast_slice::<_, Rect>(seen)))
                .then(|| &must_cast_slice::<_, u8>(steps)[..header.steps as usize])
        });
        let Some(steps) = found else { return false };
        let mut at = key.goal;
        nodes.extend(steps.iter().map(move |&step| {
            at = Cell::new(at.col + u16::from(step % 4) - 1, at.row + u16::from(step / 4) - 1);
            at
        }));
        true
    }

    pub fn insert(&mut self, key: Key, footprint: Rect, boxes: &[Rect], nodes: &[Cell]) {
        let seen = touching(footprint, boxes).count();
        let header = Header { key, footprint, boxes: seen as u32, steps: nodes.len() as u32 };
        if self.log.len() + header.entry_words() > LOG_WORDS {
            self.clear();
        }
        let (place, buckets) = (self.log.len(), self.buckets.len());
        if place >= buckets * WORDS_PER_BUCKET && buckets < MAX_BUCKETS {
            self.grow();
        }
        self.log.extend(must_cast::<_, [u32; HEADER_WORDS]>(header));
        self.log
            .extend(touching(footprint, boxes).flat_map(|&rect| must_cast::<_, [u32; 2]>(rect)));
        let (first_step, mut at) = (self.log.len(), key.goal);
        self.log.resize(place + header.entry_words(), 0);
        for (step, &node) in cast_slice_mut(&mut self.log[first_step..]).iter_mut().zip(nodes) {
            let from = replace(&mut at, node);
            *step = (node.col + 1 - from.col + 4 * (node.row + 1 - from.row)) as u8;
        }
        self.index(place);
    }
}
