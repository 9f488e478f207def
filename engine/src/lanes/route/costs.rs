//! The cost of entering each cell, in a grid with a border so that the search needs no edge tests.

use super::boxes::Rect;
use super::{Ground, Mover};
use crate::lanes::board::Terrain;
use crate::lanes::geometry::Cell;
use crate::lanes::rules::WaterRule;

/// The cost of a cell that is never entered: the border, and water that is a wall.
pub(super) const BLOCKED: u8 = 0;
/// The highest cost of any other cell.
const DEAR: u8 = 50;

/// The most rows that a narrow search can take. With no walls, a cheapest route costs no more than a
/// straight one: at most 700 for each cell of the board's longer side, less one. Only cells whose `f`
/// is within that are expanded, and a step adds at most 770 to `f`, so `f` ≤ 91 · 700 + 770 < 2^16.
const NARROW_ROWS: usize = 92;
pub(super) const NARROW_STRIDE: usize = 64;
pub(super) const NARROW_CELLS: usize = NARROW_STRIDE * (NARROW_ROWS + 2);

/// A way of pricing cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tariff {
    Walking,
    WalkingDry,
    Wading,
    Underground,
}

impl Tariff {
    pub const COUNT: usize = 4;

    /// The tariff of a mover above ground. A flyer has none, as it does not search.
    pub fn of(mover: Mover, water: WaterRule) -> Option<Self> {
        match (mover, water) {
            (Mover::Walker, WaterRule::Priced) => Some(Self::Walking),
            (Mover::Walker, WaterRule::Wall) => Some(Self::WalkingDry),
            (Mover::Jumper | Mover::Hoverer, _) => Some(Self::Wading),
            (Mover::Flyer, _) => None,
        }
    }

    /// The costs of plain, road and water, in the order of [`Terrain`].
    fn open_costs(self) -> [u8; 3] {
        match self {
            Self::Walking => [8, 5, DEAR],
            Self::WalkingDry => [8, 5, BLOCKED],
            Self::Wading => [8, 5, 7],
            Self::Underground => [8, 8, DEAR],
        }
    }

    /// The same for boxed cells. No boxes are given underground.
    fn boxed_costs(self) -> [u8; 3] {
        [DEAR, DEAR, self.open_costs()[Terrain::Water as usize]]
    }
}

/// The costs under one tariff, which must be the same at every update.
#[derive(Default)]
pub(super) struct CostGrid {
    /// The board's id and whether it is turned.
    terrain: Option<(u64, bool)>,
    rects: Vec<Rect>,
    pub costs: Vec<u8>,
    /// The length of a row, border included.
    pub stride: usize,
    /// Whether 16 bits hold every `f`. If so, the grid has the narrow stride and length.
    pub is_narrow: bool,
}

impl CostGrid {
    pub fn index(&self, cell: Cell) -> usize {
        (usize::from(cell.row) + 1) * self.stride + usize::from(cell.col) + 1
    }

    /// Makes the grid that of `ground`. On the same board, only the boxes are repainted.
    pub fn update(&mut self, ground: Ground<'_>, tariff: Tariff) {
        let terrain = Some((ground.seat.board.id(), ground.seat.turned));
        if self.terrain != terrain {
            self.terrain = terrain;
            self.lay_terrain(ground, tariff);
        }
        if self.rects != ground.boxes.rects() {
            self.paint_boxes(ground, tariff.open_costs());
            ground.boxes.rects().clone_into(&mut self.rects);
            self.paint_boxes(ground, tariff.boxed_costs());
        }
    }

    fn lay_terrain(&mut self, ground: Ground<'_>, tariff: Tariff) {
        let board = ground.seat.board;
        let (cols, rows) = (usize::from(board.cols()), usize::from(board.rows()));
        self.is_narrow =
            tariff != Tariff::WalkingDry && cols + 2 <= NARROW_STRIDE && rows <= NARROW_ROWS;
        self.stride = if self.is_narrow { NARROW_STRIDE } else { cols + 2 };
        self.rects.clear();
        self.costs.clear();
        self.costs
            .resize(if self.is_narrow { NARROW_CELLS } else { self.stride * (rows + 2) }, BLOCKED);
        let prices = tariff.open_costs();
        for (row, terrain) in (0..).zip(board.cells().chunks(cols)) {
            let first = self.index(Cell::new(0, ground.seat.cell(Cell::new(0, row)).row));
            let costs = &mut self.costs[first..first + cols];
            costs
                .iter_mut()
                .zip(terrain)
                .for_each(|(cost, &terrain)| *cost = prices[terrain as usize]);
            if ground.seat.turned {
                costs.reverse();
            }
        }
    }

    fn paint_boxes(&mut self, ground: Ground<'_>, prices: [u8; 3]) {
        let seat = ground.seat;
        for rect in &self.rects {
            for cell in rect.rows().flat_map(|row| rect.cols().map(move |col| Cell::new(col, row)))
            {
                let index = self.index(cell);
                self.costs[index] =
                    prices[seat.board.cells()[seat.board.index(seat.cell(cell))] as usize];
            }
        }
    }
}
