//! Section 1: numbers. Rust's `/` truncates toward zero and its `>>` floors, as the law's do.

use crate::lanes::boundaries::*;
use crate::lanes::{Cell, Point, rules};
use crate::observe::Observer;
use crate::report::{clamp, note};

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

/// The mass of the body called `name`.
pub fn mass(name: i64, stated: i64, radius: i64, observer: &mut dyn Observer) -> i64 {
    let mut mass = stated;
    if stated == 0 {
        mass = radius * radius / 250 * radius / 62500;
        note!(observer, MASS_FROM_RADIUS, body = name, radius, mass);
    }
    let clamped = clamp(observer, mass, (&MASS_LEAST, 1), (&MASS_MOST, 20));
    note!(observer, if clamped != mass, MASS_CLAMPED, body = name, from = mass, mass = clamped);
    clamped
}
