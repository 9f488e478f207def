//! The broad phase (3.1). Each body is linked once, at its centre, and a query is widened to suit each size class.

use super::board::Arena;
use super::body::Body;
use crate::fault::Fault;
use crate::math::{V, v};

/// With fewer bodies, a plain scan is quicker.
const FEWEST: usize = 16;
/// For each size class: the radius that its bodies stay below, and how many buckets they reach from their centre's.
const CLASSES: [(i64, i64); 2] = [(768, 1), (2048, 3)];
const END: u32 = u32::MAX;

pub struct Entry {
    pub slot: usize,
    /// The start-of-tick position.
    pub start: V,
    low: V,
    high: V,
    next: u32,
}

#[derive(Default)]
pub struct Grid {
    /// The last bucket on each axis.
    last: V,
    entries: Vec<Entry>,
    /// For each class, each bucket's stamp and first entry.
    heads: [Vec<(u32, u32)>; 2],
    /// Entries that every query looks at.
    loose: Vec<u32>,
    linked: bool,
    stamp: u32,
}

impl Grid {
    pub fn rebuild(&mut self, arena: &Arena, flip: bool, bodies: &[Body], slots: &[usize]) {
        self.last = bucket(arena.board(flip).size() - v(1, 1));
        self.stamp += 1;
        self.entries.clear();
        self.loose.clear();
        self.linked = slots.len() >= FEWEST;
        if self.linked {
            let buckets = self.index(self.last) + 1;
            self.heads.iter_mut().for_each(|heads| heads.resize(buckets, (0, END)));
        }
        for &slot in slots {
            let body = &bodies[slot];
            let start = body.pos_in(arena, flip);
            let (low, high) = self.span(start, body.radius + if body.is_static { 0 } else { 250 });
            let (at, mut next) = (self.entries.len() as u32, END);
            match CLASSES.iter().position(|class| body.radius < class.0) {
                Some(class) if self.linked => {
                    let home = self.index(self.span(start, 0).1);
                    let (stamp, first) =
                        std::mem::replace(&mut self.heads[class][home], (self.stamp, at));
                    if stamp == self.stamp {
                        next = first;
                    }
                }
                None if Fault::SizeClassGap.on() && self.linked && body.radius == 2048 => {}
                _ => self.loose.push(at),
            }
            self.entries.push(Entry { slot, start, low, high, next });
        }
    }

    /// Visits each body that shares a bucket with the square, along with the lowest bucket shared.
    pub fn query(&self, centre: V, half: i64, mut visit: impl FnMut(&Entry, V)) {
        let (low, high) = self.span(centre, half);
        let mut offer = |entry: &Entry| {
            let shared = v(low.x.max(entry.low.x), low.y.max(entry.low.y));
            if shared.x <= high.x.min(entry.high.x) && shared.y <= high.y.min(entry.high.y) {
                visit(entry, shared);
            }
        };
        self.loose.iter().for_each(|&at| offer(&self.entries[at as usize]));
        if !self.linked {
            return;
        }
        for (heads, (_, pad)) in self.heads.iter().zip(CLASSES) {
            let (low, high) = self.span(centre, half + 1024 * pad);
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    let (stamp, mut at) = heads[self.index(v(x, y))];
                    while stamp == self.stamp && at != END {
                        offer(&self.entries[at as usize]);
                        at = self.entries[at as usize].next;
                    }
                }
            }
        }
    }

    fn span(&self, centre: V, half: i64) -> (V, V) {
        let (low, high) = (bucket(centre - v(half, half)), bucket(centre + v(half, half)));
        (v(low.x.max(0), low.y.max(0)), v(high.x.min(self.last.x), high.y.min(self.last.y)))
    }

    fn index(&self, bucket: V) -> usize {
        (bucket.y * (self.last.x + 1) + bucket.x) as usize
    }
}

fn bucket(p: V) -> V {
    v(p.x >> 10, p.y >> 10)
}
