//! Section 1: numbers. Rust's `/` truncates toward zero and its `>>` floors, as the law's do.

use crate::lanes::{Cell, Point};
use crate::observe::Observer;

pub const ZERO: Point = [0, 0];

pub fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn dot(a: Point, b: Point) -> i64 {
    a[0] * b[0] + a[1] * b[1]
}

pub fn len2(v: Point) -> i64 {
    dot(v, v)
}

pub fn len(v: Point) -> i64 {
    len2(v).isqrt()
}

pub fn scale(v: Point, n: i64) -> Point {
    if v == ZERO { ZERO } else { [v[0] * n / len(v), v[1] * n / len(v)] }
}

pub fn dir(v: Point) -> Point {
    scale(v, 256)
}

/// The cell in which a point lies. Neither coordinate may be negative.
pub fn cell_of([x, y]: Point) -> Cell {
    [x / 500, y / 500]
}

/// The centre of a cell.
pub fn centre([col, row]: Cell) -> Point {
    [500 * col + 250, 500 * row + 250]
}

pub fn mass(stated: i64, radius: i64, observer: &mut dyn Observer) -> i64 {
    let mass = if stated == 0 { radius * radius / 250 * radius / 62500 } else { stated };
    note!(observer, if stated == 0, MASS_FROM_RADIUS, radius, mass);
    note!(observer, if !(1..=20).contains(&mass), MASS_CLAMPED, mass);
    edge!(observer, MASS_LEAST, mass, 1);
    edge!(observer, MASS_MOST, mass, 20);
    mass.clamp(1, 20)
}
