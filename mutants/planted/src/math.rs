//! Integer vectors and hashing.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Add, Neg, Sub};

use serde::Deserialize;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "[i64; 2]")]
pub struct V {
    pub x: i64,
    pub y: i64,
}

pub const ZERO: V = v(0, 0);

pub const fn v(x: i64, y: i64) -> V {
    V { x, y }
}

impl V {
    pub fn dot(self, other: V) -> i64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: V) -> i64 {
        self.x * other.y - self.y * other.x
    }

    pub fn len2(self) -> i64 {
        self.dot(self)
    }

    /// A double's root is exact for squares below 2^52, which the limits ensure.
    pub fn len(self) -> i64 {
        (self.len2() as f64).sqrt() as i64
    }

    /// `self · n / d` on each axis.
    pub fn ratio(self, n: i64, d: i64) -> V {
        v(self.x * n / d, self.y * n / d)
    }

    pub fn scale(self, n: i64) -> V {
        self.ratio(n, self.len().max(1))
    }

    pub fn dir(self) -> V {
        self.scale(256)
    }

    /// Whether this is in `0..size` on both axes.
    pub fn within(self, size: V) -> bool {
        (0..size.x).contains(&self.x) && (0..size.y).contains(&self.y)
    }
}

impl From<[i64; 2]> for V {
    fn from([x, y]: [i64; 2]) -> V {
        v(x, y)
    }
}

impl Add for V {
    type Output = V;
    fn add(self, other: V) -> V {
        v(self.x + other.x, self.y + other.y)
    }
}

impl Sub for V {
    type Output = V;
    fn sub(self, other: V) -> V {
        v(self.x - other.x, self.y - other.y)
    }
}

impl Neg for V {
    type Output = V;
    fn neg(self) -> V {
        v(-self.x, -self.y)
    }
}

/// The eight neighbours, in the order of the lanes law. The last four are diagonal.
pub const AROUND: [V; 8] =
    [v(0, -1), v(0, 1), v(-1, 0), v(1, 0), v(-1, -1), v(-1, 1), v(1, 1), v(1, -1)];

/// The length of the shortest way over an empty grid.
pub fn octile(d: V, straight: i64, diagonal: i64) -> i64 {
    let (x, y) = (d.x.abs(), d.y.abs());
    straight * x.max(y) + (diagonal - straight) * x.min(y)
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
