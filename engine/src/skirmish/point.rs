//! Points and vectors (section 1).
//!
//! The arithmetic is private, and sees only points that were checked to be on an arena, so it
//! cannot overflow.

/// A point, in thousandths of a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Grows with the column.
    pub x: i64,
    /// Grows with the row.
    pub y: i64,
}

impl Point {
    pub(super) const ZERO: Self = Self::new(0, 0);

    /// The point with those coordinates.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }

    pub(super) fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    pub(super) fn len2(self) -> i64 {
        self.x * self.x + self.y * self.y
    }

    pub(super) fn len(self) -> i64 {
        floor_sqrt(self.len2())
    }

    /// Whether `len() <= limit`, without the square root. The length is rounded down.
    pub(super) fn is_within(self, limit: i64) -> bool {
        self.len2() < (limit + 1) * (limit + 1)
    }

    /// The law's `scale`, with the new length worked out from the old, for one square root.
    pub(super) fn resized(self, new_len: impl FnOnce(i64) -> i64) -> Self {
        if self == Self::ZERO {
            return self;
        }
        let len = self.len();
        let new_len = new_len(len);
        Self::new(self.x * new_len / len, self.y * new_len / len)
    }
}

/// Exact on every machine: IEEE 754 rounds a root correctly, and never up to a whole number
/// from a square below 2^52. The longest vector, a sum of 1000 pushes, squares to under 2^45.
fn floor_sqrt(value: i64) -> i64 {
    (value as f64).sqrt() as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The root never falls as its operand grows, so this holds it at every value up to 2^46.
    #[test]
    fn roots_are_exact_on_both_sides_of_every_square() {
        for value in (1..=1_i64 << 23).flat_map(|root| [root * root - 1, root * root]) {
            assert_eq!(floor_sqrt(value), value.isqrt(), "the root of {value}");
        }
    }
}
