//! One search's grid, start and goal, and the law's steps and estimate on that grid.

use std::marker::PhantomData;

use super::costs::{CostGrid, NARROW_CELLS, NARROW_ROWS, NARROW_STRIDE};
use super::word::Word;
use crate::lanes::geometry::Cell;

/// The law's order of neighbours, as `(dcol, drow)`. The first four are straight.
const DIRECTIONS: [(isize, isize); 8] =
    [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (-1, 1), (1, 1), (1, -1)];
/// The lengths of steps, which a cell's cost multiplies.
pub(super) const STRAIGHT: usize = 10;
pub(super) const DIAGONAL: usize = 14;
/// The cost of a road, which the law's `h` takes every cell to have.
pub(super) const LEAST_COST: usize = 5;

pub(super) const fn step_length(dir: usize) -> usize {
    if dir < 4 { STRAIGHT } else { DIAGONAL }
}

/// The length of the shortest way across so many columns and rows.
pub(super) const fn octile(cols: usize, rows: usize) -> usize {
    let longer = if cols > rows { cols } else { rows };
    (DIAGONAL - STRAIGHT) * (cols + rows) + (2 * STRAIGHT - DIAGONAL) * longer
}

const TABLE_STRIDE: usize = 2 * NARROW_STRIDE;
const TABLE_CENTRE: usize = NARROW_ROWS * TABLE_STRIDE + NARROW_STRIDE;

/// The index of a narrow grid's cell, if rows were as long as the table's.
#[inline(always)]
fn spread(cell: usize) -> usize {
    cell + cell / NARROW_STRIDE * NARROW_STRIDE
}

/// The law's `h` on a narrow grid, for each way in which a cell can lie from the goal.
static ESTIMATES: [u16; TABLE_CENTRE + 2 * NARROW_CELLS] = {
    let mut table = [0; _];
    let mut index = 0;
    while index < table.len() {
        let (col, row) = (index % TABLE_STRIDE, index / TABLE_STRIDE);
        let length = octile(col.abs_diff(NARROW_STRIDE), row.abs_diff(NARROW_ROWS));
        table[index] = (LEAST_COST * length) as u16;
        index += 1;
    }
    table
};

/// Cells are indices into `costs`.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a, W> {
    pub costs: &'a [u8],
    stride: usize,
    pub start: usize,
    pub goal: usize,
    word: PhantomData<W>,
}

impl<'a, W: Word> Problem<'a, W> {
    pub fn new(grid: &'a CostGrid, start: Cell, goal: Cell) -> Self {
        let (start, goal) = (grid.index(start), grid.index(goal));
        Self { costs: &grid.costs, stride: grid.stride, start, goal, word: PhantomData }
    }

    /// The length of a row, which is a constant in a narrow search.
    #[inline(always)]
    pub fn stride(self) -> usize {
        if W::IS_NARROW { NARROW_STRIDE } else { self.stride }
    }

    /// The column and the row of a cell, counting the border.
    #[inline(always)]
    pub fn col_row(self, cell: usize) -> (usize, usize) {
        let (cell, stride) = (cell as u32, self.stride() as u32);
        ((cell % stride) as usize, (cell / stride) as usize)
    }

    #[inline(always)]
    pub fn on_board(self, cell: usize) -> Cell {
        let (col, row) = self.col_row(cell);
        Cell::new(col as u16 - 1, row as u16 - 1)
    }

    #[inline(always)]
    pub fn offsets(self) -> [isize; 8] {
        DIRECTIONS.map(|(dcol, drow)| drow * self.stride() as isize + dcol)
    }

    /// The length of the shortest way between two cells.
    #[inline(always)]
    pub fn length(self, from: usize, to: usize) -> usize {
        let ((col, row), (to_col, to_row)) = (self.col_row(from), self.col_row(to));
        octile(col.abs_diff(to_col), row.abs_diff(to_row))
    }

    /// The law's `h`.
    #[inline(always)]
    pub fn heuristic(self, cell: usize) -> usize {
        LEAST_COST * self.length(cell, self.goal)
    }

    /// Gives the neighbours of any cell. In a narrow search every array has a constant length, so
    /// one check of the cell spares each later use its own.
    #[inline(always)]
    pub fn neighbours(self) -> impl Fn(usize) -> Around<'a, W> {
        let (costs, estimates) = match W::IS_NARROW {
            true => (
                &self.costs[..NARROW_CELLS],
                &ESTIMATES[TABLE_CENTRE - spread(self.goal)..][..2 * NARROW_CELLS],
            ),
            false => (self.costs, &[][..]),
        };
        move |at| {
            let stride = self.stride();
            assert!((stride + 1..costs.len() - stride - 1).contains(&at));
            let estimates =
                if W::IS_NARROW { block(estimates, spread(at), TABLE_STRIDE) } else { estimates };
            let ((col, row), (goal_col, goal_row)) = (self.col_row(at), self.col_row(self.goal));
            let from_goal = (col as isize - goal_col as isize, row as isize - goal_row as isize);
            Around { problem: self, at, costs: block(costs, at, stride), estimates, from_goal }
        }
    }
}

/// The run of `table` from a cell's first neighbour to its last.
#[inline(always)]
fn block<T>(table: &[T], at: usize, stride: usize) -> &[T] {
    &table[at - stride - 1..][..2 * stride + 3]
}

#[inline(always)]
fn index_in_block(dir: usize, stride: usize) -> usize {
    let (dcol, drow) = DIRECTIONS[dir];
    (drow + 1) as usize * stride + (dcol + 1) as usize
}

/// The neighbours of a cell, by their index in [`DIRECTIONS`].
#[derive(Clone, Copy)]
pub(super) struct Around<'a, W> {
    problem: Problem<'a, W>,
    at: usize,
    costs: &'a [u8],
    /// A narrow search looks `h` up, and a wide one works it out from the columns and rows.
    estimates: &'a [u16],
    from_goal: (isize, isize),
}

impl<W: Word> Around<'_, W> {
    #[inline(always)]
    pub fn cell(self, dir: usize) -> usize {
        self.at.wrapping_add_signed(self.problem.offsets()[dir])
    }

    #[inline(always)]
    pub fn cost(self, dir: usize) -> u8 {
        self.costs[index_in_block(dir, self.problem.stride())]
    }

    #[inline(always)]
    pub fn heuristic(self, dir: usize) -> usize {
        if W::IS_NARROW {
            self.estimates[index_in_block(dir, TABLE_STRIDE)].into()
        } else {
            let ((cols, rows), (dcol, drow)) = (self.from_goal, DIRECTIONS[dir]);
            LEAST_COST * octile((cols + dcol).unsigned_abs(), (rows + drow).unsigned_abs())
        }
    }
}
