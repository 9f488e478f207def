//! Draws that aim: at a value and its neighbours, at the ends of a limit, at the rim of a circle.

use std::ops::RangeInclusive;

use twinstep_reference::lanes::Point;

use crate::{Draw, Unstructured};

/// The four directions along an axis.
pub const AXES: [Point; 4] = [[0, 1], [0, -1], [1, 0], [-1, 0]];

/// Whole sides of right triangles, the longest last.
const TRIANGLES: [[i64; 3]; 4] = [[3, 4, 5], [7, 24, 25], [5, 12, 13], [8, 15, 17]];

pub fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn times(v: Point, factor: i64) -> Point {
    v.map(|part| part * factor)
}

/// `v` at about this length. The zero vector stays zero.
pub fn stretched(v: Point, length: i64) -> Point {
    let now = (v[0] * v[0] + v[1] * v[1]).isqrt().max(1);
    v.map(|part| part * length / now)
}

/// The nearest value within a limit.
pub fn limited(value: i64, limit: RangeInclusive<i64>) -> i64 {
    value.clamp(*limit.start(), *limit.end())
}

/// A place and a direction along an axis, so that one scene plays in all four.
#[derive(Clone, Copy)]
pub struct Spot {
    pub at: Point,
    pub ahead: Point,
}

impl Spot {
    /// The point so far ahead and so far to the right.
    pub fn point(self, ahead: i64, right: i64) -> Point {
        let [x, y] = self.ahead;
        plus(self.at, [x * ahead + y * right, y * ahead - x * right])
    }
}

/// A circle about the origin, and a point on its rim or just beside it.
pub struct Rim {
    pub radius: i64,
    pub point: Point,
}

pub trait Aim: Draw {
    fn side(&mut self) -> i64 {
        self.int(0..=1)
    }

    fn sign(&mut self) -> i64 {
        self.pick(&[1, -1])
    }

    /// The value, or one beside it.
    fn about(&mut self, value: i64) -> i64 {
        value + self.pick(&[0, -1, 1])
    }

    /// One of the values, or one beside it.
    fn about_one_of(&mut self, values: &[i64]) -> i64 {
        let value = self.pick(values);
        self.about(value)
    }

    /// A value of the range, with each order of magnitude about as likely.
    fn magnitude(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (least, most) = range.into_inner();
        let bits = self.int(least.max(1).ilog2()..=most.max(1).ilog2());
        let from = if bits == 0 { least } else { least.max(1 << bits) };
        self.int(from..=most.min((2 << bits) - 1))
    }

    /// Any value of a limit that is not negative, and often one of its ends.
    fn extreme(&mut self, limit: RangeInclusive<i64>) -> i64 {
        match self.int(0..=5) {
            0 => *limit.start(),
            1 => *limit.end(),
            2 => self.int(limit),
            _ => self.magnitude(limit),
        }
    }

    /// A vector of at most `most` on each axis.
    fn jitter(&mut self, most: i64) -> Point {
        [(); 2].map(|()| self.int(0..=most) * self.sign())
    }

    /// A point at most `most` from `centre` on each axis.
    fn around(&mut self, centre: Point, most: i64) -> Point {
        plus(centre, self.jitter(most))
    }

    /// `v` under one of the eight symmetries of a square.
    fn turned(&mut self, [x, y]: Point) -> Point {
        self.pick(&[[x, y], [-x, y], [x, -y], [-x, -y], [y, x], [-y, x], [y, -x], [-y, -x]])
    }

    /// A vector of about this length, often along an axis or a diagonal.
    fn heading(&mut self, length: i64) -> Point {
        let slope = match self.int(0..=5) {
            0 | 1 => 0,
            2 => 4096,
            _ => self.int(0..=4096),
        };
        self.turned(stretched([slope, 4096], length))
    }

    /// A rim of at least the radius `wanted`, whose point has a squared length of `radius²`, or one
    /// more, or one less. One less needs a radius of `2k² + 1`, so that is when the radius grows.
    fn rim(&mut self, wanted: i64) -> Rim {
        let (radius, point) = match self.int(0..=7) {
            0 | 1 => (wanted, [0, wanted]),
            2 | 3 => {
                let fitting = TRIANGLES.iter().rfind(|[.., longest]| wanted % longest == 0);
                let [a, b, longest] = fitting.unwrap_or(&[0, 1, 1]);
                (wanted, times([*a, *b], wanted / longest))
            }
            4 | 5 => (wanted, [1, wanted]),
            6 => (wanted, [0, wanted + self.sign()]),
            _ => {
                let k = (wanted / 2).isqrt() + 1;
                (2 * k * k + 1, [2 * k, 2 * k * k])
            }
        };
        Rim { radius, point: self.turned(point) }
    }
}

impl Aim for Unstructured<'_> {}
