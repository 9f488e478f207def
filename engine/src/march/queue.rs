//! Dial's bucket queue: a ring of lists, one for each *band* of total cost.
//!
//! A band is never wider than the cheapest step. No cell can then improve another in its own band,
//! so a whole band is final at once and needs no sorting.

/// The end of a list.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Entry {
    slot: u32,
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    /// The first entry of each bucket. The length is a power of two.
    heads: Vec<u32>,
    /// A bit for each bucket with an entry: expensive steps leave thousands of empty ones to skip.
    occupied: Vec<u64>,
    entries: Vec<Entry>,
    band: u64,
}

impl Queue {
    /// Empties the queue, for pushes that are at most `reach` bands past the last one popped.
    pub(super) fn reset(&mut self, reach: u64) {
        // Only the occupied buckets are touched, so a short search does not pay for a long ring.
        while self.pop_band().is_some() {}
        let buckets = (reach as usize + 1).next_power_of_two().max(64);
        self.heads.resize(buckets, NONE);
        self.occupied.resize(buckets / 64, 0);
        self.entries.clear();
        self.band = 0;
    }

    #[inline]
    pub(super) fn push(&mut self, band: u64, slot: u32) {
        let bucket = self.bucket(band);
        let next = std::mem::replace(&mut self.heads[bucket], self.entries.len() as u32);
        self.entries.push(Entry { slot, next });
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
    }

    /// Removes the lowest band that has entries, and gives it with their slots.
    pub(super) fn pop_band(&mut self) -> Option<(u64, impl Iterator<Item = u32>)> {
        self.band = self.lowest_band()?;
        let bucket = self.bucket(self.band);
        self.occupied[bucket / 64] &= !(1 << (bucket % 64));
        let head = std::mem::replace(&mut self.heads[bucket], NONE);
        let entry = |place: u32| self.entries.get(place as usize);
        let list = std::iter::successors(entry(head), move |last| entry(last.next));
        Some((self.band, list.map(|entry| entry.slot)))
    }

    fn lowest_band(&self) -> Option<u64> {
        let mut band = self.band;
        while band < self.band + self.heads.len() as u64 {
            let ahead = self.occupied[self.bucket(band) / 64] >> (band % 64);
            if ahead != 0 {
                return Some(band + u64::from(ahead.trailing_zeros()));
            }
            band = (band + 1).next_multiple_of(64);
        }
        None
    }

    #[inline]
    fn bucket(&self, band: u64) -> usize {
        band as usize & (self.heads.len() - 1)
    }
}
