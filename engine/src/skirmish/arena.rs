//! The arena and its cells (section 1). An arena that exists is within the limits.

use super::error::check_range;
use super::{Error, Point};

/// The side of a cell.
pub(super) const CELL: i64 = 6000;

/// A cell of an arena.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Its column, from 0.
    pub col: u8,
    /// Its row, from 0.
    pub row: u8,
}

impl Cell {
    /// The cell of a point that is on the arena.
    pub(super) fn of(point: Point) -> Self {
        Self { col: (point.x / CELL) as u8, row: (point.y / CELL) as u8 }
    }

    /// The point in its middle.
    pub fn centre(self) -> Point {
        Point::new(i64::from(self.col) * CELL + CELL / 2, i64::from(self.row) * CELL + CELL / 2)
    }
}

/// A rectangle of cells that are 6000 square. The default is 25 × 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arena {
    cols: u16,
    rows: u16,
}

impl Default for Arena {
    fn default() -> Self {
        Self { cols: 25, rows: 15 }
    }
}

impl Arena {
    /// The most columns, and the most rows.
    pub const MAX_SIDE: u16 = 256;

    /// An arena of that many cells.
    ///
    /// # Errors
    /// If a side is 0 or above [`Self::MAX_SIDE`].
    pub fn new(cols: u16, rows: u16) -> Result<Self, Error> {
        check_range("cols", cols.into(), 1..=Self::MAX_SIDE.into())?;
        check_range("rows", rows.into(), 1..=Self::MAX_SIDE.into())?;
        Ok(Self { cols, rows })
    }

    /// Whether the point is on the arena.
    pub fn contains(self, point: Point) -> bool {
        self.clamp(point) == point
    }

    /// The point on the arena with the highest coordinates.
    pub(super) fn far_corner(self) -> Point {
        Point::new(i64::from(self.cols) * CELL - 1, i64::from(self.rows) * CELL - 1)
    }

    pub(super) fn clamp(self, point: Point) -> Point {
        let far = self.far_corner();
        Point::new(point.x.clamp(0, far.x), point.y.clamp(0, far.y))
    }

    pub(super) fn check(self, name: &str, point: Point) -> Result<(), Error> {
        let far = self.far_corner();
        check_range(format_args!("{name}.x"), point.x, 0..=far.x)?;
        check_range(format_args!("{name}.y"), point.y, 0..=far.y)
    }

    /// The length of a grid. Grids have a *slot* for each cell, and for a border round the arena
    /// that spares their users every test for an edge.
    pub(super) fn slots(self) -> usize {
        self.stride() * (usize::from(self.rows) + 2)
    }

    /// The slots from one row to the next.
    pub(super) fn stride(self) -> usize {
        usize::from(self.cols) + 2
    }

    /// The slots that a step of these columns and rows moves by.
    #[inline]
    pub(super) fn offset(self, (cols, rows): (i8, i8)) -> isize {
        isize::from(rows) * self.stride().cast_signed() + isize::from(cols)
    }

    #[inline]
    pub(super) fn slot(self, cell: Cell) -> usize {
        (usize::from(cell.row) + 1) * self.stride() + usize::from(cell.col) + 1
    }
}
