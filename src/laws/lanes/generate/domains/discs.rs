//! Numbering every vector up to some length, for each of several settings.

use twinstep_reference::lanes::Point;

use crate::laws::lanes::generate::aim::plus;

/// The vectors of one disc after another, each disc row by row.
pub struct Discs<S> {
    rows: Vec<Row<S>>,
    count: u64,
}

struct Row<S> {
    setting: S,
    /// The number of its leftmost vector.
    first: u64,
    leftmost: Point,
}

impl<S: Copy> Discs<S> {
    /// Each setting gets every vector `v` with `len2(v) ≤ radius²`.
    pub fn new(discs: impl IntoIterator<Item = (S, i64)>) -> Self {
        let (mut rows, mut count) = (Vec::new(), 0);
        for (setting, radius) in discs {
            for y in -radius..=radius {
                let half = (radius * radius - y * y).isqrt();
                rows.push(Row { setting, first: count, leftmost: [-half, y] });
                count += 2 * half as u64 + 1;
            }
        }
        Self { rows, count }
    }

    /// How many cases it takes to put each vector at one of `places`.
    pub fn cases(&self, places: &[Point]) -> u64 {
        self.count.div_ceil(places.len() as u64)
    }

    /// The place, the setting and the vector of each part of case `index`.
    pub fn case(&self, index: u64, places: &[Point]) -> impl Iterator<Item = (Point, S, Point)> {
        let numbers = index * places.len() as u64..self.count;
        places.iter().zip(numbers).map(|(&place, number)| {
            let row = &self.rows[self.rows.partition_point(|row| row.first <= number) - 1];
            (place, row.setting, plus(row.leftmost, [(number - row.first) as i64, 0]))
        })
    }
}

/// The points of a square grid, from `(first, first)` on.
pub fn grid(first: i64, pitch: i64, [cols, rows]: [i64; 2]) -> Vec<Point> {
    let places = itertools::iproduct!(0..rows, 0..cols);
    places.map(|(row, col)| [first + pitch * col, first + pitch * row]).collect()
}
