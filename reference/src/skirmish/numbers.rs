//! Vectors and cells (section 1).

use super::{Arena, Point};

/// A cell, as `[col, row]`.
pub(super) type Cell = [i64; 2];

pub(super) fn add(v: Point, w: Point) -> Point {
    [v[0] + w[0], v[1] + w[1]]
}

pub(super) fn sub(v: Point, w: Point) -> Point {
    [v[0] - w[0], v[1] - w[1]]
}

pub(super) fn len2([x, y]: Point) -> i64 {
    x * x + y * y
}

pub(super) fn len(v: Point) -> i64 {
    len2(v).isqrt()
}

pub(super) fn scale(v: Point, n: i64) -> Point {
    if v == [0, 0] { v } else { v.map(|part| part * n / len(v)) }
}

pub(super) fn cross(v: Point, w: Point) -> i64 {
    v[0] * w[1] - v[1] * w[0]
}

pub(super) fn cell_of(point: Point) -> Cell {
    point.map(|part| part / Arena::CELL)
}

pub(super) fn centre(cell: Cell) -> Point {
    cell.map(|part| part * Arena::CELL + Arena::CELL / 2)
}

impl Arena {
    pub(super) fn index(self, [col, row]: Cell) -> usize {
        (row * self.0[0] + col) as usize
    }

    /// Every cell, lowest index first.
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let [cols, rows] = self.0;
        (0..rows).flat_map(move |row| (0..cols).map(move |col| [col, row]))
    }

    pub(super) fn holds(self, [col, row]: Cell) -> bool {
        (0..self.0[0]).contains(&col) && (0..self.0[1]).contains(&row)
    }

    /// The cells on the arena within one column and one row of this one, lowest index first.
    pub(super) fn around(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let nine = (-1..=1).flat_map(move |drow| (-1..=1).map(move |dcol| add(cell, [dcol, drow])));
        nine.filter(move |&near| self.holds(near))
    }
}
