//! Bytes for `arbitrary` to read a value from.
//!
//! It goes on with a collection while it reads odd bytes, and ends a string at the first byte that is
//! no text. On even odds either has one entry on average, so each case gets odds of its own.

use arbitrary::{Arbitrary, Result};

use super::draws::Unstructured;

/// The most bytes for one value, beyond the least that its type needs.
const MAX_BYTES: usize = 1 << 16;

impl Unstructured<'_> {
    /// A value of a type that implements [`arbitrary::Arbitrary`], or that type's refusal. It shrinks
    /// by its bytes, so a number shrinks better from [`Draw::int`](crate::Draw::int).
    #[track_caller]
    pub fn arbitrary<T: for<'a> Arbitrary<'a>>(&mut self) -> Result<T> {
        let (least, most) = T::size_hint(0);
        let (is_fixed, room) = (most == Some(least), least + MAX_BYTES);
        let mut bytes = Vec::new();
        if let Some(left) = self.bytes_left() {
            bytes.extend(left.iter().take(room));
            *left = &left[used::<T>(&bytes)..];
        } else if self.is_random() {
            bytes =
                if is_fixed { self.noise(least, 1, false) } else { self.varied(least, used::<T>) };
        }
        let fresh = |_: &mut Self| bytes.len().min(room) as u128;
        let len = if is_fixed { least } else { self.choose(0, room as u128, fresh) as usize };
        bytes.resize(len, 0);
        bytes.iter_mut().for_each(|byte| *byte = self.choose(0, 255, |_| (*byte).into()) as u8);
        T::arbitrary(&mut arbitrary::Unstructured::new(&bytes))
    }

    /// Random bytes, of which all but one in `odds` are made odd, and perhaps ASCII too.
    fn noise(&mut self, len: usize, odds: u128, is_text: bool) -> Vec<u8> {
        let byte = |_| match (self.up_to(255) as u8, self.up_to(odds - 1)) {
            (byte, 0) => byte,
            (byte, _) => (byte | 1) & if is_text { 0x7f } else { 0xff },
        };
        (0..len).map(byte).collect()
    }

    /// Bytes that the value does not use up.
    fn varied(&mut self, least: usize, used: fn(&[u8]) -> usize) -> Vec<u8> {
        let (mut odds, is_text) = (1 << self.up_to(7).saturating_sub(1), self.up_to(3) == 0);
        let mut spare = 64 + 32 * odds as usize;
        loop {
            let mut bytes = self.noise(least + spare, odds, is_text);
            let count = used(&bytes);
            if count < bytes.len() || spare == MAX_BYTES {
                if odds > 1 && count > 0 {
                    self.loosen(&mut bytes, count, used);
                }
                return bytes;
            }
            (spare, odds) = (MAX_BYTES.min(spare * 4), odds.div_ceil(2));
        }
    }

    /// Makes some of the first `count` bytes even again, where that ends no collection.
    fn loosen(&mut self, bytes: &mut Vec<u8>, count: usize, used: fn(&[u8]) -> usize) {
        let mut attempt = |change: &mut dyn FnMut(&mut [u8])| {
            let mut changed = bytes.clone();
            change(&mut changed[..count]);
            (used(&changed) == count).then(|| *bytes = changed).is_some()
        };
        // In a list of plain entries, only one byte for each says whether it goes on.
        let _ = (2..=17).any(|stride| {
            attempt(&mut |bytes| {
                let entries = bytes.chunks_mut(stride).flat_map(|entry| &mut entry[1..]);
                entries.for_each(|byte| *byte = self.up_to(255) as u8);
            })
        });
        for _ in 0..count.min(16) {
            attempt(&mut |bytes| bytes[self.up_to(count as u128 - 1) as usize] &= !1);
        }
    }
}

fn used<T: for<'a> Arbitrary<'a>>(bytes: &[u8]) -> usize {
    let mut reader = arbitrary::Unstructured::new(bytes);
    let _ = T::arbitrary(&mut reader);
    bytes.len() - reader.len()
}
