//! The cheapest route (section 3).
//!
//! The search finds only each cell's least total cost, a band of the [`Queue`] at a time. It keeps
//! no parents: the law's choice among them is read off those totals afterwards, along the path
//! alone. That frees the search to take the cells of a band in any order.

use std::ops::Range;

use super::queue::Queue;
use super::step::Step;
use super::surface::IMPASSABLE;
use super::{Cell, CostMap, Error, March};

const UNREACHED: u64 = u64::MAX;

/// Finds marches, on maps of any size, and keeps its memory from one to the next.
#[derive(Clone, Debug, Default)]
pub struct Router {
    /// The least total found so far for each slot of the map.
    least: Vec<u64>,
    /// The slots outside this are `UNREACHED`, so a short march does not pay for a large map.
    written: Range<usize>,
    queue: Queue,
    /// The slots of the band being expanded.
    settled: Vec<u32>,
}

impl Router {
    /// The cheapest march from `start` to `goal`. To have no route is not an error.
    ///
    /// # Errors
    /// If either cell is off the map.
    pub fn march(&mut self, map: &CostMap, start: Cell, goal: Cell) -> Result<March, Error> {
        let (from, to) = (map.slot("start", start)?, map.slot("goal", goal)?);
        let Some(cost) = self.search(map, from, to) else {
            return Ok(March::without_route(start));
        };
        let mut slots: Vec<_> =
            std::iter::successors(Some(to), |&slot| self.parent(map, slot)).collect();
        slots.reverse();
        let entered = slots[1..].iter().map(|&slot| (map.cell(slot), map.costs()[slot]));
        Ok(March::along(start, entered, cost))
    }

    /// The goal's least total. Every smaller total is then final too.
    fn search(&mut self, map: &CostMap, start: usize, goal: usize) -> Option<u64> {
        if goal != start && map.costs()[goal] == IMPASSABLE {
            return None;
        }
        let band_bits = Step::cheapest(*map.passable_costs().start()).ilog2();
        let costliest_step = Step::costliest(*map.passable_costs().end());
        self.queue.reset((costliest_step >> band_bits) + 1);
        self.least[self.written.clone()].fill(UNREACHED);
        self.least.resize(map.costs().len(), UNREACHED);
        self.written = start..start + 1;

        self.least[start] = 0;
        self.queue.push(0, start as u32);
        while self.settle_band(band_bits)? < self.least[goal] >> band_bits {
            self.expand_band(map, band_bits);
        }
        Some(self.least[goal])
    }

    /// Takes the lowest band into `settled`, without the slots that have since found a lower one.
    fn settle_band(&mut self, band_bits: u32) -> Option<u64> {
        let (band, slots) = self.queue.pop_band()?;
        self.settled.clear();
        self.settled.extend(slots.filter(|&slot| self.least[slot as usize] >> band_bits == band));
        Some(band)
    }

    fn expand_band(&mut self, map: &CostMap, band_bits: u32) {
        let (costs, stride) = (map.costs(), map.stride());
        let least = &mut self.least[..costs.len()];
        let steps = Step::all(stride);
        for &slot in &self.settled {
            let slot = slot as usize;
            let total = least[slot];
            self.written.start = self.written.start.min(slot - stride - 1);
            self.written.end = self.written.end.max(slot + stride + 2);

            // Which steps improve a cell is unpredictable, so they are found without a branch.
            let improves = |step: &Step| total + step.cost(costs, slot) < least[step.target(slot)];
            let mut better = 0_u32;
            for step in Step::all(stride).iter().rev() {
                better = 2 * better + u32::from(improves(step));
            }
            while better != 0 {
                let step = &steps[better.trailing_zeros() as usize];
                better &= better - 1;
                if step.is_allowed(costs, slot) {
                    let (to, offer) = (step.target(slot), total + step.cost(costs, slot));
                    let known = std::mem::replace(&mut least[to], offer);
                    if offer >> band_bits != known >> band_bits {
                        self.queue.push(offer >> band_bits, to as u32);
                    }
                }
            }
        }
    }

    /// The lowest slot that gives this one its least total; the start has none.
    fn parent(&self, map: &CostMap, slot: usize) -> Option<usize> {
        Step::all(map.stride()).iter().rev().find_map(|step| {
            let from = step.source(slot);
            // A total that is not final is too high to match.
            let offer = self.least[from].saturating_add(step.cost(map.costs(), from));
            (offer == self.least[slot] && step.is_allowed(map.costs(), from)).then_some(from)
        })
    }
}
