//! Where everyone stood at the start of the tick, and the shares that follow (5.5, item 2).

use super::arena::{Arena, cell_of};
use crate::fault::Fault;
use crate::math::{V, ZERO, v};

#[derive(Clone, Copy)]
pub struct Spot {
    pub id: u32,
    pub side: u8,
    pub pos: V,
    /// The tick in which it appeared.
    pub from: u32,
}

#[derive(Default)]
pub struct Snapshot {
    /// Sorted by x, unless there are masks.
    pub spots: Vec<Spot>,
    /// For few units on a wide arena: who is in each column of cells.
    masks: Vec<u32>,
}

impl Snapshot {
    pub fn take(&mut self, arena: Arena, spots: impl Iterator<Item = Spot>) {
        self.spots.clear();
        self.spots.extend(spots);
        self.masks.clear();
        if self.spots.len() <= 32 && arena.0.x >= 16 {
            self.masks.resize(arena.0.x as usize, 0);
            for (i, spot) in self.spots.iter().enumerate() {
                self.masks[cell_of(spot.pos).x as usize] |= 1 << i;
            }
        } else {
            self.spots.sort_by_key(|spot| spot.pos.x);
        }
    }

    pub fn shares(&self, id: u32, pos: V) -> V {
        let share = |other: &Spot| match pos - other.pos {
            d if other.id == id || d.len2() >= 8000 * 8000 => ZERO,
            ZERO => v(if id < other.id { -4000 } else { 4000 }, 0),
            d => d.scale((8000 - d.len()) / 2),
        };
        if self.masks.is_empty() {
            let first = self.spots.partition_point(|spot| spot.pos.x <= pos.x - 8000);
            let near = self.spots[first..].iter().take_while(|spot| spot.pos.x < pos.x + 8000);
            return near.fold(ZERO, |sum, spot| sum + share(spot));
        }
        let col = cell_of(pos).x as usize;
        let mut near = self.masks[col.saturating_sub(2)..self.masks.len().min(col + 3)]
            .iter()
            .fold(0, |a, b| a | b);
        if Fault::MaskOf32.on() {
            near &= 1u32.wrapping_shl(self.spots.len() as u32) - 1;
        }
        let mut sum = ZERO;
        while near != 0 {
            sum = sum + share(&self.spots[near.trailing_zeros() as usize]);
            near &= near - 1;
        }
        sum
    }
}
