//! Passes that move a case's points: toward each other, toward the origin, onto round numbers.
//!
//! Points that coincide move as one, so a unit that aims at its own position still does.

use itertools::Itertools;
use twinstep_reference::lanes::{CELL_SIZE, Point};

use super::Shrinkable;
use super::fields::rounded;
use crate::moves::{self, Moves, Site};

/// The side of a bucket (section 3.1).
const BUCKET: i64 = 1024;

/// The lowest and the highest coordinate on an axis.
pub fn span(points: &[Point], axis: usize) -> (i64, i64) {
    points.iter().map(|point| point[axis]).minmax().into_option().unwrap_or_default()
}

/// The width plus the height of the box round the points, in whole tiles beyond the first two.
/// Within those, round numbers matter more.
pub fn spread(points: &[Point]) -> u64 {
    let tiles =
        |(low, high): (i64, i64)| (high.abs_diff(low) / (2 * CELL_SIZE) as u64).saturating_sub(2);
    tiles(span(points, 0)) + tiles(span(points, 1))
}

/// The significant digits of all coordinates. One in the board's first cell counts for more,
/// since the edge has rules of its own.
pub fn roughness(points: &[Point]) -> u64 {
    let digits = |&part: &i64| moves::roughness(part).max(1) + u64::from(part < CELL_SIZE);
    points.iter().flatten().map(digits).sum()
}

fn shifted<C: Shrinkable>(case: &C, [dx, dy]: Point) -> C {
    case.moved(|[x, y]| [x + dx, y + dy])
}

fn replaced<C: Shrinkable>(case: &C, old: Point, new: Point) -> C {
    case.moved(|point| if point == old { new } else { point })
}

fn with_part(mut point: Point, axis: usize, part: i64) -> Point {
    point[axis] = part;
    point
}

/// Closes the wide gaps between points, by whole tiles: all of a gap, then half of it, then one.
pub fn close_gaps<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    const TILE: i64 = 2 * CELL_SIZE;
    let points = case.places();
    Box::new([0, 1].into_iter().flat_map(move |axis| {
        let parts = points.iter().map(|point| point[axis]).sorted().dedup();
        parts.tuple_windows().flat_map(move |(low, high)| {
            let tiles = (high - low) / TILE;
            let cuts =
                [tiles, tiles - 1, tiles / 2, tiles.min(1)].into_iter().filter(|&cut| cut > 0);
            cuts.unique().flat_map(move |cut| {
                [[0, -cut * TILE], [cut * TILE, 0]].map(|[lower, higher]| {
                    let shift = |part| part + if part >= high { higher } else { lower };
                    case.moved(|point| with_part(point, axis, shift(point[axis])))
                })
            })
        })
    }))
}

/// Moves everything as one: toward the origin, by steps that keep its place in the cells or in the
/// buckets, and so that one of the first points lands on a round number.
pub fn move_together<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    let points = case.places();
    let low = [0, 1].map(|axis| span(&points, axis).0);
    let anchors = points.into_iter().unique().take(4).flat_map(move |anchor| {
        let by = |axis: usize| {
            [
                // The first keeps a tile clear of the edge, and the second stays where it is.
                rounded(anchor[axis] - low[axis] + 1499, 1000)[0] - anchor[axis],
                rounded(anchor[axis], 1000)[0] - anchor[axis],
            ]
        };
        by(0).into_iter().zip(by(1)).map(Point::from)
    });
    let aligned =
        [2 * CELL_SIZE, BUCKET].map(|step| low.map(|part| -(part / step - 1).max(0) * step));
    let shifts = anchors.chain(aligned).flat_map(|[dx, dy]| [[dx, dy], [dx, 0], [0, dy]]);
    Box::new(shifts.unique().map(|shift| shifted(case, shift)))
}

/// Moves each point on its own: onto round coordinates, or into line with the first point.
pub fn move_singly<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    let points = case.places().into_iter().unique().collect_vec();
    let first = points.first().copied().unwrap_or_default();
    Box::new(points.into_iter().flat_map(move |point| {
        let both = [1000, 100].map(|step| point.map(|part| rounded(part, step)[0]));
        let singly = [0, 1].into_iter().flat_map(move |axis| {
            let rounder =
                [1000, 500, 100, 10].into_iter().flat_map(move |step| rounded(point[axis], step));
            [first[axis]].into_iter().chain(rounder).map(move |part| with_part(point, axis, part))
        });
        both.into_iter().chain(singly).unique().map(move |new| replaced(case, point, new))
    }))
}
