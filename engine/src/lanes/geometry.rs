//! Points, vectors and cells, with the law's integer arithmetic.

use std::ops::{Add, Neg, Sub};

/// The side of a cell, in units.
pub(super) const CELL: i32 = 500;
/// The length of a facing or a segment.
pub(super) const DIRECTION_LEN: i32 = 256;

/// A point or a vector, in units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::NoUninit)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Vec2 {
    /// Along a row.
    pub x: i32,
    /// Along a column. Side 0 attacks toward larger `y`.
    pub y: i32,
}

impl Vec2 {
    /// The zero vector.
    pub const ZERO: Self = Self::new(0, 0);

    /// The vector `(x, y)`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub(super) fn len2(self) -> i64 {
        square(self.x) + square(self.y)
    }

    pub(super) fn len(self) -> i32 {
        floor_sqrt(self.len2())
    }

    /// The larger of `|x|` and `|y|`.
    pub(super) fn max_abs(self) -> i32 {
        self.x.abs().max(self.y.abs())
    }

    /// This vector at length `len`; the zero vector stays zero.
    pub(super) fn scale(self, len: i32) -> Self {
        let own_len = i64::from(self.len().max(1));
        self.map(|part| (i64::from(part) * i64::from(len) / own_len) as i32)
    }

    /// The same with faster divisions, for when each part times `len` fits 32 bits.
    pub(super) fn scale_short(self, len: i32) -> Self {
        let own_len = self.len().max(1);
        self.map(|part| part * len / own_len)
    }

    pub(super) fn dir(self) -> Self {
        self.scale_short(DIRECTION_LEN)
    }

    /// This vector, or `fallback` in place of zero.
    pub(super) fn or(self, fallback: Self) -> Self {
        if self == Self::ZERO { fallback } else { self }
    }

    pub(super) fn map(self, f: impl Fn(i32) -> i32) -> Self {
        Self::new(f(self.x), f(self.y))
    }

    /// The cell of a point that is on the board.
    pub(super) fn cell(self) -> Cell {
        Cell::new((self.x / CELL) as u16, (self.y / CELL) as u16)
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// A cell of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Cell {
    /// The column, from 0.
    pub col: u16,
    /// The row, from 0.
    pub row: u16,
}

impl Cell {
    /// The cell `(col, row)`.
    pub const fn new(col: u16, row: u16) -> Self {
        Self { col, row }
    }

    /// The point in the middle of the cell.
    pub fn centre(self) -> Vec2 {
        Vec2::new(centre_of(self.col.into()), centre_of(self.row.into()))
    }
}

/// The coordinate of the middle of a column or a row.
pub(super) fn centre_of(line: i32) -> i32 {
    line * CELL + CELL / 2
}

pub(super) fn square(value: i32) -> i64 {
    i64::from(value) * i64::from(value)
}

/// The square root, rounded down.
///
/// IEEE 754 rounds a root correctly on every machine. No length within the limits squares to more
/// than 2^40, so a root is an integer or at least 2^-22 below the next. Taking off just under a half
/// thus leaves it nearest to its floor, and adding 1.5 · 2^52 rounds that into the low bits. A cast
/// would be slower, as it saturates.
pub(super) fn floor_sqrt(value: i64) -> i32 {
    const UNDER_HALF: f64 = 0.5 - 1.0 / (1 << 24) as f64;
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    ((value as f64).sqrt() - UNDER_HALF + ROUNDER).to_bits() as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The root never falls as its operand grows, so this holds it at every value up to 2^40.
    #[test]
    fn roots_are_exact_on_both_sides_of_every_square() {
        for value in (1..=1 << 20).flat_map(|root| [square(root) - 1, square(root)]) {
            assert_eq!(i64::from(floor_sqrt(value)), value.isqrt(), "the root of {value}");
        }
    }

    #[test]
    fn scaling_truncates_toward_zero() {
        assert_eq!(Vec2::new(-249, 750).dir(), Vec2::new(-80, 243));
        assert_eq!(Vec2::new(-249, 750).scale(-256), Vec2::new(80, -243));
        assert_eq!(Vec2::new(511_999, 0).scale(45_000), Vec2::new(45_000, 0));
        assert_eq!(Vec2::ZERO.scale(7), Vec2::ZERO);
    }
}
