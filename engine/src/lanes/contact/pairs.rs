//! The broad phase for a small crowd: tests every pair once, before any unit moves.
//!
//! Sixteen bodies fit a vector, so this is cheaper than sorting them. Afterwards a unit with nobody
//! near costs one comparison.

use super::body::Body;
use super::broad_phase::{Query, quantise};

pub(super) const MAX_BODIES: usize = u128::BITS as usize;
pub(super) const GROUP: usize = 16;

/// Consecutive bodies, quantised. Entries past the last body are stale.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Group {
    pub x: [u16; GROUP],
    pub y: [u16; GROUP],
    pub radius: [u16; GROUP],
}

impl Group {
    /// A bit for each entry that matches `query`.
    #[inline(always)]
    pub fn scan(&self, query: Query) -> u16 {
        (0..GROUP).fold(0, |bits, i| {
            bits | u16::from(query.matches(self.x[i], self.y[i], self.radius[i])) << i
        })
    }
}

pub(super) struct Pairs {
    groups: [Group; MAX_BODIES / GROUP],
    /// For each unit, a bit for each body, in little-endian order.
    near: [[[u8; 2]; MAX_BODIES / GROUP]; MAX_BODIES],
    /// A bit for each body that exists, to mask out stale entries.
    present: u128,
}

impl Default for Pairs {
    fn default() -> Self {
        Self { groups: Default::default(), near: [Default::default(); MAX_BODIES], present: 0 }
    }
}

impl Pairs {
    /// Takes at most [`MAX_BODIES`] bodies.
    #[inline(always)]
    pub fn rebuild(&mut self, bodies: &[Body], margin: i32, scan: impl Fn(&Group, Query) -> u16) {
        self.present = u128::MAX.unbounded_shr((MAX_BODIES - bodies.len()) as u32);
        for (group, bodies) in self.groups.iter_mut().zip(bodies.chunks(GROUP)) {
            for (i, body) in bodies.iter().enumerate() {
                (group.x[i], group.y[i], group.radius[i]) =
                    (quantise(body.start.x), quantise(body.start.y), quantise(body.radius));
            }
        }
        let groups = &self.groups[..bodies.len().div_ceil(GROUP)];
        for (near, body) in self.near.iter_mut().zip(bodies).filter(|(_, body)| !body.is_static) {
            let query = Query::new(body, margin);
            near.iter_mut()
                .zip(groups)
                .for_each(|(bits, group)| *bits = scan(group, query).to_le_bytes());
        }
    }

    /// Writes the candidates of the unit at `index` to `out`, and returns how many there are.
    #[inline(always)]
    pub fn gather(&self, index: usize, out: &mut [u16]) -> usize {
        let bytes = self.near[index].as_flattened().try_into().expect("a bit for each body");
        let mut near = u128::from_le_bytes(bytes) & self.present & !(1 << index);
        let mut count = 0;
        while near != 0 {
            out[count] = near.trailing_zeros() as u16;
            near &= near - 1;
            count += 1;
        }
        count
    }
}
