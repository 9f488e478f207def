//! The table of changes against events.
//!
//! A script says when its events happen, but the simulation decides when a unit plans, lands or
//! arrives. An engine is easily wrong where the two fall together. So each cell of the table is a
//! boundary, whose margin is the event's tick less the change's, and the gate must land on it.

#[cfg(test)]
mod tests;
mod watch;

pub use watch::{Moment, Watch};

use crate::{Boundary, Rule};

type Rules = &'static [&'static Rule];

/// A row: something that the simulation decides, as the reference's rules tell of it.
pub enum Change {
    /// One of these fires for a unit, and none did in the tick before.
    Begins(Rules),
    /// The rule of a mode no longer fires.
    Leaves(&'static Rule),
    /// The first rule fires, which ends the second's mode.
    Closes(&'static Rule, &'static Rule),
}

/// A column: what may fall together with a change.
pub enum Circumstance {
    /// An event of the unit itself.
    Own(Rules),
    /// An event of what is its target in that tick, or was in the one before.
    OfTarget(Rules),
    /// An event of anything.
    Anywhere(Rules),
    /// What the first rule began, and the second had not ended by the end of a mode. The margin is
    /// only a sign: whether it began before the mode, with it or within it.
    Lasts(&'static Rule, &'static Rule),
    /// The unit ends the tick in the board's first cell.
    FirstCell,
    /// It ends the tick in the last.
    LastCell,
}

pub struct Table {
    pub rows: &'static [Change],
    pub columns: &'static [Circumstance],
    /// Row by row.
    pub cells: &'static [Boundary],
    /// The rule that names a unit's target.
    pub target: Option<&'static Rule>,
}

/// The margins of a cell that a valid case can land on, and why they are not all three.
pub type Margins = (&'static [i64], &'static str);

pub const ALL: Margins = (&[-1, 0, 1], "");
pub const GONE: Margins = (&[1], "a unit that is gone changes no more");
pub const IN_A_CELL: Margins = (&[0], "a unit is in the cell or is not");

/// The laws' own boundaries have lower indices.
pub const FIRST_INDEX: usize = 64;

/// Declares a law's `TABLE`, an enum `Row` and an enum `Column`. It needs a `const fn margins(Row, Column)`.
macro_rules! timing_table {
    (section: $section:literal, target: $target:expr, rows: $rows:tt, columns: $columns:tt) => {
        timing_table!(@list Row, ROWS, Change, $rows);
        timing_table!(@list Column, COLUMNS, Circumstance, $columns);
        static CELLS: [[crate::Boundary; COLUMNS.len()]; ROWS.len()] = timing_table!(@cells $section, $rows, $columns);
        pub static TABLE: Table = Table { rows: ROWS, columns: COLUMNS, cells: CELLS.as_flattened(), target: $target };
    };
    (@list $enum:ident, $list:ident, $type:ident, {$($variant:ident $name:literal $says:literal = $value:expr;)*}) => {
        #[derive(Clone, Copy)]
        enum $enum { $($variant),* }
        const $list: &[$type] = { use $type::*; &[$($value),*] };
    };
    (@cells $section:literal, {$($row:ident $name:literal $says:literal = $value:expr;)*}, $columns:tt) => {
        [$(timing_table!(@row $section, $row, $name, $says, $columns)),*]
    };
    (@row $section:literal, $row:ident, $change:literal, $happens:literal, {$($column:ident $name:literal $says:literal = $value:expr;)*}) => {
        [$(crate::Boundary {
            index: FIRST_INDEX + Row::$row as usize * COLUMNS.len() + Column::$column as usize,
            name: concat!($change, "/", $name),
            section: $section,
            says: concat!($says, ", against the tick in which the unit ", $happens),
            margins: margins(Row::$row, Column::$column).0,
            why: margins(Row::$row, Column::$column).1,
        }),*]
    };
}
pub(crate) use timing_table;

/// The `N` boundaries of a kind: the law's own, and then the table's cells.
pub const fn after<const N: usize>(
    own: &[&'static Boundary],
    table: &Table,
) -> [&'static Boundary; N] {
    let (mut all, mut at) = ([own[0]; N], 0);
    while at < N {
        all[at] = if at < own.len() { own[at] } else { &table.cells[at - own.len()] };
        assert!(at >= own.len() || all[at].index < FIRST_INDEX);
        at += 1;
    }
    all
}
