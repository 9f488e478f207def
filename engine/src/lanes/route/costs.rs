//! The cost of entering each cell, in a grid with a border so that the search needs no edge tests.

use super::boxes::{Rect, repaint};
use super::{Mover, NavMap};
use crate::lanes::board::Terrain;
use crate::lanes::geometry::Cell;
use crate::lanes::rules::WaterRule;

/// The cost of a cell that is never entered: the border, and water that is a wall.
pub(super) const BLOCKED: u8 = 0;
/// The highest cost of any other cell.
pub(super) const HIGH_COST: u8 = 50;

/// The most rows that a narrow search can take. With no walls, a cheapest route costs no more than a
/// straight one: at most 700 for each cell of the board's longer side, less one. Only cells whose `f`
/// is within that are expanded, and a step adds at most 770 to `f`, so `f` ≤ 91 · 700 + 770, which leaves
/// room below 2^16 for the search's `START_G`.
pub(super) const NARROW_ROWS: usize = 92;
pub(super) const NARROW_STRIDE: usize = 64;
pub(super) const NARROW_CELLS: usize = NARROW_STRIDE * (NARROW_ROWS + 2);

/// Which table of cell costs a search uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CostModel {
    Walker,
    WalkerNoWater,
    JumperOrHoverer,
    Tunneller,
}

impl CostModel {
    pub const COUNT: usize = 4;

    /// The cost model of a mover above ground. A flyer has none, as it does not search.
    pub fn of(mover: Mover, water: WaterRule) -> Option<Self> {
        match (mover, water) {
            (Mover::Walker, WaterRule::Priced) => Some(Self::Walker),
            (Mover::Walker, WaterRule::Wall) => Some(Self::WalkerNoWater),
            (Mover::Jumper | Mover::Hoverer, _) => Some(Self::JumperOrHoverer),
            (Mover::Flyer, _) => None,
        }
    }

    /// The costs of plain, road and water, in the order of [`Terrain`].
    fn unboxed_costs(self) -> [u8; 3] {
        match self {
            Self::Walker => [8, 5, HIGH_COST],
            Self::WalkerNoWater => [8, 5, BLOCKED],
            Self::JumperOrHoverer => [8, 5, 7],
            Self::Tunneller => [8, 8, HIGH_COST],
        }
    }
}

/// The cell costs under one cost model, which must be the same at every update.
#[derive(Default)]
pub(super) struct CostGrid {
    /// The board's id and whether it is rotated.
    terrain: Option<(u64, bool)>,
    rects: Vec<Rect>,
    pub costs: Vec<u8>,
    /// The same without boxes.
    unboxed: Vec<u8>,
    /// The length of a row, border included.
    pub stride: usize,
    /// Whether 16 bits hold every `f`. If so, the grid has the narrow stride and length.
    pub is_narrow: bool,
}

impl CostGrid {
    pub fn index(&self, cell: Cell) -> usize {
        (usize::from(cell.row) + 1) * self.stride + usize::from(cell.col) + 1
    }

    /// Updates the grid to match `nav`. On the same board, only boxes that differ are repainted.
    pub fn update(&mut self, nav: NavMap<'_>, model: CostModel) {
        let terrain = Some((nav.seat.board.id(), nav.seat.rotated));
        if self.terrain != terrain {
            self.terrain = terrain;
            self.fill_terrain(nav, model);
        }
        if self.rects != nav.boxes.rects() {
            self.repaint(nav.boxes.rects(), model);
        }
    }

    fn fill_terrain(&mut self, nav: NavMap<'_>, model: CostModel) {
        let board = nav.seat.board;
        let (cols, rows) = (usize::from(board.cols()), usize::from(board.rows()));
        self.is_narrow =
            model != CostModel::WalkerNoWater && cols + 2 <= NARROW_STRIDE && rows <= NARROW_ROWS;
        self.stride = if self.is_narrow { NARROW_STRIDE } else { cols + 2 };
        self.rects.clear();
        self.costs.clear();
        self.costs
            .resize(if self.is_narrow { NARROW_CELLS } else { self.stride * (rows + 2) }, BLOCKED);
        let prices = model.unboxed_costs();
        for (row, terrain) in (0..).zip(board.cells().chunks(cols)) {
            let first = self.index(Cell::new(0, nav.seat.cell(Cell::new(0, row)).row));
            let costs = &mut self.costs[first..first + cols];
            costs
                .iter_mut()
                .zip(terrain)
                .for_each(|(cost, &terrain)| *cost = prices[terrain as usize]);
            if nav.seat.rotated {
                costs.reverse();
            }
        }
        self.unboxed.clone_from(&self.costs);
    }

    fn repaint(&mut self, rects: &[Rect], model: CostModel) {
        // A box leaves water as it is. In no model does a dry cell cost what water does.
        let water = model.unboxed_costs()[Terrain::Water as usize];
        repaint(&self.rects, rects, |rect, is_boxed| {
            for row in rect.rows() {
                let first = (usize::from(row) + 1) * self.stride + usize::from(rect.first.col) + 1;
                for cell in first..first + rect.cols().len() {
                    let unboxed = self.unboxed[cell];
                    self.costs[cell] =
                        if is_boxed && unboxed != water { HIGH_COST } else { unboxed };
                }
            }
        });
        rects.clone_into(&mut self.rects);
    }
}
