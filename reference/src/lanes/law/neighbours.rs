//! Section 3.1: neighbours, and their order.

use super::body::Body;
use super::numbers::{len2, sub};
use crate::lanes::boundaries::*;
use crate::lanes::{Board, Point, rules};
use crate::observe::Observer;
use crate::report::{le, lt, note};

/// The lowest and the highest bucket of a square, each as a column and a row. For a square that
/// is wholly off the board, the lowest is above the highest, so it shares no bucket.
fn buckets(board: &Board, [x, y]: Point, half_width: i64) -> [Point; 2] {
    let lowest = |v: i64| ((v - half_width) >> 10).max(0);
    let highest = |v: i64, size: i64| ((v + half_width) >> 10).min((size - 1) >> 10);
    [[lowest(x), lowest(y)], [highest(x, board.width()), highest(y, board.height())]]
}

/// `near(p, r)`, without the bodies that unit `u` does not interact with.
pub fn near(
    board: &Board,
    bodies: &[Body],
    u: usize,
    (p, r): (Point, i64),
    observer: &mut dyn Observer,
) -> Vec<Body> {
    let [lowest, highest] = buckets(board, p, r);
    let mut found = Vec::new();
    for (created, e) in bodies.iter().enumerate().filter(|&(index, _)| index != u) {
        if !lt(observer, &NEAR, len2(sub(e.pos, p)), (r + e.radius).pow(2)) {
            continue;
        }
        let half_width = if e.is_static { e.radius } else { e.radius + 250 };
        let [its_lowest, its_highest] = buckets(board, e.start, half_width);
        let [col, row] = [0, 1].map(|axis| lowest[axis].max(its_lowest[axis]));
        let [last_col, last_row] = [0, 1].map(|axis| highest[axis].min(its_highest[axis]));
        let shares_column = le(observer, &SHARED_COLUMN, col, last_col);
        let shares_row = le(observer, &SHARED_ROW, row, last_row);
        if !(shares_column && shares_row) {
            note!(observer, NEAR_NO_BUCKET, body = e.name);
        } else if bodies[u].interacts_with(e, observer) {
            found.push((col, row, created));
        }
    }
    note!(observer, if !found.is_sorted(), NEAR_REORDERED);
    note!(observer, if found.len() > 32, NEAR_CROWD, neighbours = found.len());
    found.sort();
    found.into_iter().map(|(_, _, created)| bodies[created]).collect()
}
