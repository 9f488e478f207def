//! Cutting a list into ever shorter stretches.

use std::iter::successors;
use std::ops::Range;

/// The stretches to try dropping from a list: all of it, its halves, and so on to single entries.
pub fn stretches(len: usize) -> impl Iterator<Item = Range<usize>> {
    widths(len).flat_map(move |width| {
        // From the back, since later entries tend to depend on earlier ones.
        (0..len).step_by(width).rev().map(move |start| start..len.min(start + width))
    })
}

/// The lengths of those stretches: `len`, its half, and so on to 1.
pub(crate) fn widths(len: usize) -> impl Iterator<Item = usize> {
    successors((len > 0).then_some(len), |&width| (width > 1).then(|| width.div_ceil(2)))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn stretches_run_from_the_whole_list_to_single_entries() {
        assert_eq!(stretches(3).collect_vec(), [0..3, 2..3, 0..2, 2..3, 1..2, 0..1]);
        assert_eq!(stretches(0).count(), 0);
    }
}
