//! Why an argument was refused.

use super::{Cell, Costs, Region, Terrain, Tile};

/// An argument that is outside the law's limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A region is empty or too large.
    #[error("a region has 1..={} columns and rows, not {cols} × {rows}", Region::MAX_SIDE)]
    Size {
        /// The columns asked for.
        cols: usize,
        /// The rows asked for.
        rows: usize,
    },
    /// A layer of letters is not a rectangle of the region's size.
    #[error("{layer} must have {rows} rows of {cols} letters")]
    Shape {
        /// `map`, `rivers` or `roads`.
        layer: &'static str,
        /// The region's columns.
        cols: usize,
        /// The region's rows.
        rows: usize,
    },
    /// A layer has a letter that means nothing in it.
    #[error("{layer}[{row}]: {letter:?} is not one of the letters {known:?}")]
    Letter {
        /// `map`, `rivers` or `roads`.
        layer: &'static str,
        /// The letter's row.
        row: usize,
        /// The letter.
        letter: char,
        /// The letters of that layer.
        known: &'static str,
    },
    /// A river is too wide.
    #[error("a river's width is at most {max}, not {0}", max = Tile::MAX_RIVER_WIDTH)]
    RiverWidth(u8),
    /// A terrain's cost is 0 or too high.
    #[error("the cost of {0:?} must be in 1..={max}, not {1}", max = Costs::MAX)]
    Cost(Terrain, u16),
    /// A cell is not on the map.
    #[error("{name} ({}, {}) is off the map of {cols} × {rows} cells", cell.col, cell.row)]
    OffMap {
        /// The argument's name.
        name: &'static str,
        /// Its value.
        cell: Cell,
        /// The map's columns.
        cols: usize,
        /// The map's rows.
        rows: usize,
    },
}
