//! Choosing the goal cell: the one nearest the mover, of those within reach of the target.
//!
//! The law scans cell by cell; this goes row by row. A row's candidates are one range of columns,
//! and the best is the first acceptable one to the left or right of the mover. Rows are tried
//! outward from the mover's, until they are too far to beat the best. The law's scan order breaks
//! ties.

use std::ops::RangeInclusive;

use super::{Mover, NavMap};
use crate::lanes::geometry::{CELL, Cell, Vec2, centre_of, floor_sqrt, square};

/// A mover that wants to come within reach of a target, in its own frame.
#[derive(Clone, Copy)]
pub(in crate::lanes) struct GoalQuery {
    pub from: Vec2,
    pub target: Vec2,
    pub reach: i32,
    pub mover: Mover,
    pub target_flies: bool,
}

/// Ordered as the law ranks candidates of different rows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    distance2: i64,
    row: i32,
    col: i32,
}

impl GoalQuery {
    pub fn goal(&self, nav: &NavMap<'_>) -> Option<Cell> {
        let any = || self.nearest(nav, |_| true);
        if self.mover == Mover::Flyer {
            return any();
        }
        self.nearest(nav, |cell| !self.is_poor(nav, cell)).or_else(any)
    }

    #[inline(always)]
    pub(super) fn is_poor(&self, nav: &NavMap<'_>, cell: Cell) -> bool {
        let avoids_boxes = nav.rules.goal_avoids_boxes && !self.target_flies;
        nav.seat.is_water(cell) || (avoids_boxes && nav.boxes.contains(cell))
    }

    /// The best candidate among the cells that pass `accepts`.
    fn nearest(&self, nav: &NavMap<'_>, accepts: impl Fn(Cell) -> bool) -> Option<Cell> {
        let board = nav.seat.board;
        let rows = lines_within(self.target.y, self.reach, board.rows());
        let min_dx2 = square(((self.from.x - self.target.x).abs() - self.reach).max(0));
        let mut best = Candidate { distance2: i64::MAX, row: 0, col: 0 };
        for side in split_at(rows, self.from.y) {
            for row in side {
                let dy2 = square(centre_of(row) - self.from.y);
                if dy2 + min_dx2 > best.distance2 {
                    break;
                }
                if let Some(col) = self.nearest_in_row(row, board.cols(), &accepts) {
                    best = best.min(Candidate {
                        distance2: dy2 + square(centre_of(col) - self.from.x),
                        row,
                        col,
                    });
                }
            }
        }
        (best.distance2 < i64::MAX).then(|| Cell::new(best.col as u16, best.row as u16))
    }

    /// The columns of a row's nearest acceptable candidates to the left and right of the mover.
    #[inline(always)]
    pub(super) fn beside_in_row(
        &self,
        row: i32,
        cols: u16,
        accepts: impl Fn(Cell) -> bool,
    ) -> [Option<i32>; 2] {
        let half_chord = floor_sqrt(square(self.reach) - square(centre_of(row) - self.target.y));
        let candidates = lines_within(self.target.x, half_chord, cols);
        let (first, last) = (*candidates.start(), *candidates.end());
        let before = line_before(self.from.x);
        let (mut left, mut right) = (before.min(last), first.max(before + 1));
        while left >= first && !accepts(Cell::new(left as u16, row as u16)) {
            left -= 1;
        }
        while right <= last && !accepts(Cell::new(right as u16, row as u16)) {
            right += 1;
        }
        [(left >= first).then_some(left), (right <= last).then_some(right)]
    }

    #[inline(always)]
    fn nearest_in_row(&self, row: i32, cols: u16, accepts: impl Fn(Cell) -> bool) -> Option<i32> {
        match self.beside_in_row(row, cols, accepts) {
            [Some(left), Some(right)] => {
                let scans_leftward = self.from.x >= i32::from(cols) * CELL / 2;
                let right_gain = (self.from.x - centre_of(left)) - (centre_of(right) - self.from.x);
                Some(if right_gain > 0 || (right_gain == 0 && scans_leftward) {
                    right
                } else {
                    left
                })
            }
            [left, right] => left.or(right),
        }
    }
}

/// The last row or column whose centre is at or before `coordinate`, or −1 if there is none.
fn line_before(coordinate: i32) -> i32 {
    ((coordinate + CELL / 2).max(0) as u32 / CELL as u32) as i32 - 1
}

/// Those of `count` rows or columns whose centres are within `distance` of `coordinate`.
pub(super) fn lines_within(coordinate: i32, distance: i32, count: u16) -> RangeInclusive<i32> {
    line_before(coordinate - distance - 1) + 1
        ..=line_before(coordinate + distance).min(i32::from(count) - 1)
}

/// The `lines` on each side of `coordinate`, nearest first.
#[inline(always)]
fn split_at(lines: RangeInclusive<i32>, coordinate: i32) -> [impl Iterator<Item = i32>; 2] {
    let (first, end) = (*lines.start(), *lines.end() + 1);
    let after = line_before(coordinate) + 1;
    let run = |from: i32, step: i32, count: i32| (0..count).map(move |i| from + step * i);
    [
        run(after.min(end) - 1, -1, after.min(end) - first),
        run(after.max(first), 1, end - after.max(first)),
    ]
}
