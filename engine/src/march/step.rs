//! The eight steps, as moves between the slots of one map (section 3.1).

use super::surface::IMPASSABLE;

const STRAIGHT: u64 = 100_000;
const DIAGONAL: u64 = 141_421;

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    offset: isize,
    /// The offsets of the cells beside a diagonal. A straight step has its own in their place.
    beside: [isize; 2],
    factor: u64,
}

impl Step {
    /// The steps on a map whose rows are `stride` apart, in the order of the cells they enter.
    #[inline(always)]
    pub(super) fn all(stride: usize) -> [Self; 8] {
        let (up, down) = (-stride.cast_signed(), stride.cast_signed());
        let straight = |offset| Self { offset, beside: [offset; 2], factor: STRAIGHT };
        let diagonal = |a, b| Self { offset: a + b, beside: [a, b], factor: DIAGONAL };
        [
            diagonal(up, -1),
            straight(up),
            diagonal(up, 1),
            straight(-1),
            straight(1),
            diagonal(down, -1),
            straight(down),
            diagonal(down, 1),
        ]
    }

    /// The least that a step into a cell of this cost can add.
    pub(super) fn cheapest(cost: u16) -> u64 {
        u64::from(cost) * STRAIGHT
    }

    /// The most that a step into a cell of this cost can add.
    pub(super) fn costliest(cost: u16) -> u64 {
        u64::from(cost) * DIAGONAL
    }

    #[inline(always)]
    pub(super) fn target(&self, from: usize) -> usize {
        from.wrapping_add_signed(self.offset)
    }

    #[inline(always)]
    pub(super) fn source(&self, to: usize) -> usize {
        to.wrapping_add_signed(-self.offset)
    }

    /// What it costs if it is allowed.
    #[inline(always)]
    pub(super) fn cost(&self, costs: &[u16], from: usize) -> u64 {
        u64::from(costs[self.target(from)]) * self.factor
    }

    #[inline(always)]
    pub(super) fn is_allowed(&self, costs: &[u16], from: usize) -> bool {
        let is_open = |offset| costs[from.wrapping_add_signed(offset)] != IMPASSABLE;
        is_open(self.offset) && is_open(self.beside[0]) && is_open(self.beside[1])
    }
}
