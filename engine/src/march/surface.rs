//! What each cell costs to enter (sections 2.1 and 2.2).

use std::ops::RangeInclusive;

use super::{Cell, Error, Region, Terrain, Tile};

const COST_PER_RIVER_WIDTH: u16 = 300;
const ROAD_COST: u16 = 25;

/// What a [`CostMap`] stores for a cell that cannot be entered. Every real cost is at least 1.
pub(super) const IMPASSABLE: u16 = 0;

/// Each terrain's cost, in hundredths of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Costs([u16; Terrain::ALL.len()]);

impl Default for Costs {
    fn default() -> Self {
        Self([100, 200, 300, 800, 1400, 3000, 6000])
    }
}

impl Costs {
    /// The highest cost of a terrain.
    pub const MAX: u16 = 10_000;

    /// The cost of one terrain.
    pub fn of(&self, terrain: Terrain) -> u16 {
        self.0[terrain as usize]
    }

    /// These costs, with one terrain's replaced.
    ///
    /// # Errors
    /// If the cost is 0 or above [`Self::MAX`].
    pub fn with(mut self, terrain: Terrain, cost: u16) -> Result<Self, Error> {
        if !(1..=Self::MAX).contains(&cost) {
            return Err(Error::Cost(terrain, cost));
        }
        self.0[terrain as usize] = cost;
        Ok(self)
    }
}

/// A way of pricing tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Surface {
    /// Water is impassable, mountain country costs more, and roads and rivers are cheap.
    #[default]
    Squad,
    /// Terrain and rivers alone; every cell is passable.
    Base,
}

impl Surface {
    fn price(self, tile: Tile, costs: &Costs) -> u16 {
        let base = costs.of(tile.terrain) + COST_PER_RIVER_WIDTH * u16::from(tile.river_width);
        let cost = match (self, tile.terrain) {
            (Self::Base, _) => return base,
            (Self::Squad, Terrain::Lake | Terrain::Ocean) => return IMPASSABLE,
            // At most 12,700 × 5, which fits.
            (Self::Squad, Terrain::Mountain | Terrain::Peaks) => base * 5 / 2,
            (Self::Squad, _) => base,
        };
        if tile.road || tile.river_width > 0 { cost.min(ROAD_COST) } else { cost }
    }
}

/// A region priced on one surface, ready to be searched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CostMap {
    cols: usize,
    rows: usize,
    /// Row by row, inside an impassable border that spares the search every test for an edge.
    /// A *slot* is a place in this list; slots are in the order of the law's indices.
    costs: Vec<u16>,
    passable_costs: RangeInclusive<u16>,
}

impl CostMap {
    /// Prices every cell of the region.
    pub fn new(region: &Region, costs: &Costs, surface: Surface) -> Self {
        let mut used = [false; 256];
        for &code in region.codes() {
            used[usize::from(code)] = true;
        }
        let mut prices = [IMPASSABLE; 256];
        for code in (0..=u8::MAX).filter(|&code| used[usize::from(code)]) {
            prices[usize::from(code)] = surface.price(Tile::from_code(code), costs);
        }
        let passable = || prices.iter().copied().filter(|&price| price != IMPASSABLE);
        let passable_costs = passable().min().unwrap_or(1)..=passable().max().unwrap_or(1);

        let (cols, rows) = (region.cols(), region.rows());
        let mut costs = vec![IMPASSABLE; (cols + 2) * (rows + 2)];
        for (line, codes) in costs.chunks_mut(cols + 2).skip(1).zip(region.codes().chunks(cols)) {
            for (cost, &code) in line[1..].iter_mut().zip(codes) {
                *cost = prices[usize::from(code)];
            }
        }
        Self { cols, rows, costs, passable_costs }
    }

    /// A cell's cost in hundredths of a point, or `None` if it is impassable or off the map.
    pub fn cost(&self, cell: Cell) -> Option<u16> {
        let slot = self.slot("cell", cell).ok()?;
        Some(self.costs[slot]).filter(|&cost| cost != IMPASSABLE)
    }

    /// The cost in each slot.
    pub(super) fn costs(&self) -> &[u16] {
        &self.costs
    }

    /// From the lowest cost of a passable cell to the highest.
    pub(super) fn passable_costs(&self) -> &RangeInclusive<u16> {
        &self.passable_costs
    }

    /// The slots from one row to the next.
    pub(super) fn stride(&self) -> usize {
        self.cols + 2
    }

    pub(super) fn slot(&self, name: &'static str, cell: Cell) -> Result<usize, Error> {
        cell.check(name, self.cols, self.rows)?;
        Ok((usize::from(cell.row) + 1) * self.stride() + usize::from(cell.col) + 1)
    }

    pub(super) fn cell(&self, slot: usize) -> Cell {
        Cell::new((slot % self.stride() - 1) as u16, (slot / self.stride() - 1) as u16)
    }
}
