//! Baked cell costs (2), kept across cases.

use std::collections::HashMap;

use super::case::{Case, Kind};
use crate::fault::Fault;
use crate::math::{V, hash, v};

const MEMO_ENTRIES: usize = 64;
pub const ROAD_COST: u16 = 25;

pub struct Surface {
    pub shape: V,
    /// 0 where impassable.
    costs: Vec<u16>,
    pub cheapest: u16,
}

impl Surface {
    fn bake(case: &Case) -> Surface {
        let (cols, rows) = (case.map[0].len(), case.map.len());
        let paved = if Fault::LastFullStrip.on() && rows >= 16 && cols % 64 == 0 {
            cols - 64
        } else {
            cols
        };
        let mut costs = Vec::with_capacity(cols * rows);
        for (row, letters) in case.map.iter().enumerate() {
            let layer = |layer: &[String], col: usize| {
                layer.get(row).map_or(b'.', |text| text.as_bytes()[col])
            };
            costs.extend(letters.bytes().enumerate().map(|(col, letter)| {
                let width = u16::from(layer(&case.rivers, col).saturating_sub(b'0'));
                let base = case.costs.of(letter) + 300 * width;
                let cost = match letter {
                    _ if case.surface == Kind::Base => return base,
                    b'l' | b'~' => 0,
                    b'm' | b'^' => base * 5 / 2,
                    _ => base,
                };
                if width > 0 || col < paved && layer(&case.roads, col) == b'=' {
                    cost.min(ROAD_COST)
                } else {
                    cost
                }
            }));
        }
        let cheapest = costs.iter().copied().filter(|&cost| cost > 0).min().unwrap_or(1);
        Surface { shape: v(cols as i64, rows as i64), costs, cheapest }
    }

    pub fn index(&self, cell: V) -> usize {
        (cell.y * self.shape.x + cell.x) as usize
    }

    pub fn cell(&self, index: usize) -> V {
        v(index as i64 % self.shape.x, index as i64 / self.shape.x)
    }

    /// 0 where impassable, or off the map.
    pub fn cost(&self, cell: V) -> i64 {
        if cell.within(self.shape) { self.costs[self.index(cell)].into() } else { 0 }
    }
}

#[derive(Default)]
pub struct Memo(HashMap<u64, Surface>);

impl Memo {
    pub fn get(&mut self, case: &Case) -> &Surface {
        if self.0.len() >= MEMO_ENTRIES {
            self.0.clear();
        }
        let costs = (!Fault::SurfaceMemoLacksCosts.on()).then_some(&case.costs);
        let key = hash((&case.map, &case.rivers, &case.roads, case.surface, costs));
        self.0.entry(key).or_insert_with(|| Surface::bake(case))
    }
}
