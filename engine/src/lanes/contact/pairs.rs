//! The broad phase for a small crowd: tests every pair once, before any unit moves.
//!
//! Sixteen bodies fit a vector, so this is cheaper than sorting them. Afterwards a unit with nobody
//! near costs one comparison.

use super::body::Body;
use super::broad_phase::{Query, quantise};

pub(super) const MAX_BODIES: usize = u128::BITS as usize;
pub(super) const GROUP: usize = 16;

/// Consecutive bodies, quantised. Entries past the last body mean nothing.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Group {
    pub x: [u16; GROUP],
    pub y: [u16; GROUP],
    /// With the margin for drift, unless the body is static.
    pub radius: [u16; GROUP],
    pub layer: [u16; GROUP],
    /// The parts of each body's own [`Query`].
    pub query: [[u16; GROUP]; 3],
    /// A bit for each body that is a unit.
    pub units: u16,
}

impl Group {
    #[inline(always)]
    pub fn fill(&mut self, bodies: &[Body], margin: i32) {
        self.units = 0;
        for (i, body) in bodies.iter().enumerate().take(GROUP) {
            (self.x[i], self.y[i]) = (quantise(body.start.x), quantise(body.start.y));
            self.radius[i] = quantise(body.radius + if body.is_static { 0 } else { margin });
            self.layer[i] = body.layer as u16;
            let Query { x, y, range } = Query::new(body, 0);
            (self.query[0][i], self.query[1][i], self.query[2][i]) = (x, y, range);
            self.units |= u16::from(!body.is_static) << i;
        }
    }

    /// A bit for each entry in `layer` that matches `query`.
    #[inline(always)]
    pub fn scan(&self, query: Query, layer: u16) -> u16 {
        (0..GROUP).fold(0, |bits, i| {
            let matches = query.matches(self.x[i], self.y[i], self.radius[i]);
            bits | u16::from(matches & (self.layer[i] == layer)) << i
        })
    }
}

pub(super) struct Pairs {
    groups: [Group; MAX_BODIES / GROUP],
    /// For each unit, a bit for each body, in little-endian order.
    near: [[[u8; 2]; MAX_BODIES / GROUP]; MAX_BODIES],
    /// A bit for each body that exists, to mask out stale entries.
    present: [u64; 2],
}

impl Default for Pairs {
    fn default() -> Self {
        Self { groups: Default::default(), near: [Default::default(); MAX_BODIES], present: [0; 2] }
    }
}

impl Pairs {
    /// Takes at most [`MAX_BODIES`] bodies, and a version of [`Group::fill`] and [`Group::scan`].
    #[inline(always)]
    pub fn rebuild(
        &mut self,
        bodies: &[Body],
        fill: impl Fn(&mut Group, &[Body]),
        scan: impl Fn(&Group, Query, u16) -> u16,
    ) {
        let present = u128::MAX.unbounded_shr((MAX_BODIES - bodies.len()) as u32);
        self.present = [present as u64, (present >> 64) as u64];
        let groups = &mut self.groups[..bodies.len().div_ceil(GROUP)];
        groups.iter_mut().zip(bodies.chunks(GROUP)).for_each(|(group, bodies)| fill(group, bodies));
        for (word, (own, near)) in
            groups.iter().zip(self.near.as_chunks_mut::<GROUP>().0).enumerate()
        {
            for i in set_bits(own.units.into()).map(|i| i % GROUP) {
                let [x, y, range] = own.query.each_ref().map(|part| part[i]);
                for (bits, other) in near[i].iter_mut().zip(&*groups) {
                    *bits = scan(other, Query { x, y, range }, own.layer[i]).to_le_bytes();
                }
                // A unit is not its own neighbour.
                near[i][word] = (u16::from_le_bytes(near[i][word]) & !(1 << i)).to_le_bytes();
            }
        }
    }

    /// Writes the candidates of the unit at `index` to `out`, and returns how many there are.
    #[inline(always)]
    pub fn gather(&self, index: usize, out: &mut [u16]) -> usize {
        let words = self.near[index].as_flattened().as_chunks().0;
        let mut count = 0;
        for ((first, &word), present) in [0, 64].into_iter().zip(words).zip(self.present) {
            for bit in set_bits(u64::from_le_bytes(word) & present) {
                out[count] = (first + bit) as u16;
                count += 1;
            }
        }
        count
    }
}

#[inline(always)]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
