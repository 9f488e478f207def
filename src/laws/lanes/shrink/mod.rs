//! The shrinker's passes for the lanes law, and the measure that they bring down.
//!
//! The aim is a case that can be worked by hand, in few attempts, because a slow port pays for each.
//! So every pass offers its boldest move first and few offers for each value. Passes only propose:
//! the shrinker discards, without running it, any proposal that is invalid or no smaller.

pub mod battle;
mod board;
pub mod contact;
mod fields;
mod places;
pub mod route;

use fields::{Number, Reset};
use itertools::Itertools;
use twinstep_reference::fields::Fields;

use super::kinds::layout::Layout;
use crate::moves::{Moves, Size, stretches};

/// What the passes that all three kinds share need to know of a case.
pub trait Shrinkable: Layout + Fields {
    /// Whether the standard board, which a case need not spell out, beats even a smaller one.
    const KEEPS_STANDARD_BOARD: bool = false;

    /// The weightiest part of the size: how many things the case lists, and how long it runs.
    fn bulk(&self) -> [usize; 3];

    /// A way to restore each field, the rules aside, that is not at its default.
    fn resets(&mut self) -> Vec<Reset<'_>>;

    /// The numbers that are not coordinates.
    fn numbers(&mut self) -> Vec<Number<'_>> {
        self.fields().into_iter().filter_map(Number::of).collect()
    }
}

/// In order of weight: bulk; fields off their defaults; how far apart the points lie; the board's
/// cells and its features; the digits to be carried; and how large the numbers are.
pub fn size<C: Shrinkable>(case: &C) -> Size {
    let mut copy = case.clone();
    let points = case.places();
    let unusual = fields::resets_and_rules(case);
    let numbers = copy.numbers();
    let roughness = numbers.iter().map(Number::roughness).sum::<u64>() + places::roughness(&points);
    let magnitude = numbers.iter().map(Number::magnitude).sum::<u64>()
        + points.iter().flatten().map(|part| part.unsigned_abs()).sum::<u64>();
    let counts = case.bulk().into_iter().chain([unusual]).map(|count| count as u64);
    counts
        .chain([places::spread(&points)])
        .chain(board::size(case))
        .chain([roughness, magnitude])
        .collect()
}

/// The case without each stretch of one of its lists: all of it, its halves, down to each entry.
fn without_stretches<C: Layout, T>(case: &C, list: fn(&mut C) -> &mut Vec<T>) -> Moves<'_, C>
where
    T: 'static,
{
    let gaps = stretches(list(&mut case.clone()).len()).unique();
    Box::new(gaps.map(move |gap| case.with(|case| drop(list(case).drain(gap)))))
}
