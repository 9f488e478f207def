//! Buildings as obstacles to routes. Each covers a rectangle of cells, its *box*, and a cell in any
//! box is *boxed*.

use std::ops::Range;

use crate::lanes::board::Board;
use crate::lanes::error::{Error, MASS, RADIUS, check};
use crate::lanes::geometry::{CELL, Cell, Vec2};
use crate::lanes::prefetch::prefetch_all;
use crate::lanes::rules::{BoxRule, FrameRule, Rules, Side};
use crate::lanes::seat::Seat;

/// A static body. It pushes ground units away, and makes the cells under it expensive to cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Building {
    /// Its owner.
    pub side: Side,
    /// Its centre.
    pub pos: Vec2,
    /// 1 to 5000.
    pub radius: i32,
    /// 0 to 1000; 0 derives it from the radius.
    pub mass: i32,
}

impl Building {
    /// A building whose mass comes from its radius.
    pub fn new(side: Side, pos: Vec2, radius: i32) -> Self {
        Self { side, pos, radius, mass: 0 }
    }

    /// The king and the two princesses of each side, as they stand on [`Board::standard`].
    pub fn standard_towers() -> [Self; 6] {
        [
            Self::new(Side::Zero, Vec2::new(9000, 3000), 1400),
            Self::new(Side::Zero, Vec2::new(3500, 6500), 1000),
            Self::new(Side::Zero, Vec2::new(14500, 6500), 1000),
            Self::new(Side::One, Vec2::new(9000, 29000), 1400),
            Self::new(Side::One, Vec2::new(3500, 25500), 1000),
            Self::new(Side::One, Vec2::new(14500, 25500), 1000),
        ]
    }

    /// Checks the fields as adding the building would.
    ///
    /// # Errors
    /// If one is outside its limits.
    pub fn check(&self, board: &Board, frame: FrameRule) -> Result<(), Error> {
        board.check_point("pos", self.pos, frame)?;
        check("radius", self.radius, RADIUS)?;
        check("mass", self.mass, MASS)
    }
}

/// A rectangle of cells, corners included, such as the box of a building.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Rect {
    pub first: Cell,
    pub last: Cell,
}

impl Rect {
    /// The box of a building as `seat` sees it, if it fits on the board.
    fn of(building: Building, seat: Seat<'_>) -> Option<Self> {
        let centre = seat.point(building.pos).map(|part| (part - 1) / CELL * CELL + CELL);
        let low = centre.map(|part| part - building.radius);
        let high = centre.map(|part| part + building.radius);
        let fits = seat.contains(low) && seat.contains(high);
        fits.then(|| Self { first: low.cell(), last: high.map(|part| part - 1).cell() })
    }

    pub fn cols(self) -> Range<u16> {
        self.first.col..self.last.col + 1
    }

    pub fn rows(self) -> Range<u16> {
        self.first.row..self.last.row + 1
    }

    /// Sets or clears its bits, in a bit set with `cols` to a row.
    fn mark(self, bits: &mut [u64], cols: usize, is_set: bool) {
        // A box is at most 20 cells wide, so each of its rows lies within two words.
        let run = (1_u128 << self.cols().len()) - 1;
        for row in self.rows() {
            let bit = usize::from(row) * cols + usize::from(self.first.col);
            let mask = run << (bit % 64);
            for (word, mask) in bits[bit / 64..][..2].iter_mut().zip([mask, mask >> 64]) {
                *word = if is_set { *word | mask as u64 } else { *word & !mask as u64 };
            }
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            first: Cell::new(
                self.first.col.min(other.first.col),
                self.first.row.min(other.first.row),
            ),
            last: Cell::new(self.last.col.max(other.last.col), self.last.row.max(other.last.row)),
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.first.col <= other.last.col)
            & (other.first.col <= self.last.col)
            & (self.first.row <= other.last.row)
            & (other.first.row <= self.last.row)
    }
}

/// Turns a picture of the `old` boxes into one of the `new`. `paint` is told to box or to clear a
/// rectangle. Boxes with which both lists begin are left alone, unless clearing may damage them.
#[inline(always)]
pub(super) fn repaint(old: &[Rect], new: &[Rect], mut paint: impl FnMut(Rect, bool)) {
    let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    old[shared..].iter().for_each(|&rect| paint(rect, false));
    let cleared = old[shared..].iter().copied().reduce(Rect::union);
    let damaged = new[..shared].iter().filter(|rect| cleared.is_some_and(|it| it.overlaps(**rect)));
    damaged.chain(&new[shared..]).for_each(|&rect| paint(rect, true));
}

/// The boxed cells as one side sees them, in its own frame.
#[derive(Debug, Default)]
pub(in crate::lanes) struct Boxes {
    owner: Side,
    rects: Vec<Rect>,
    /// A bit for each cell, row after row. Bits past the end are clear.
    bits: Vec<u64>,
    cols: usize,
}

impl Boxes {
    /// Replaces the boxes, at a cost that grows with their area and not with the board's.
    pub fn rebuild(
        &mut self,
        board: &Board,
        rules: Rules,
        side: Side,
        buildings: impl Iterator<Item = Building>,
    ) {
        let seat = Seat::new(board, rules.frame, side);
        let counted =
            buildings.filter(|building| rules.boxes == BoxRule::All || building.side == side);
        if self.cols != usize::from(board.cols()) {
            self.rects.drain(..).for_each(|rect| rect.mark(&mut self.bits, self.cols, false));
        }
        (self.owner, self.cols) = (rules.box_owner(side), board.cols().into());
        let old_len = self.rects.len();
        self.rects.extend(counted.filter_map(|building| Rect::of(building, seat)));
        let (old, new) = self.rects.split_at(old_len);
        // One word more than the cells need, as marking always visits two.
        let words = board.cells().len().div_ceil(64) + 1;
        if !new.is_empty() && self.bits.len() < words {
            self.bits.resize(words, 0);
        }
        repaint(old, new, |rect, is_boxed| rect.mark(&mut self.bits, self.cols, is_boxed));
        self.rects.drain(..old_len);
    }

    pub fn prefetch(&self) {
        prefetch_all(&self.rects);
        prefetch_all(&self.bits);
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let bit = usize::from(cell.row) * self.cols + usize::from(cell.col);
        self.bits.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    pub(super) fn owner(&self) -> Side {
        self.owner
    }

    pub(super) fn rects(&self) -> &[Rect] {
        &self.rects
    }
}

impl Clone for Boxes {
    fn clone(&self) -> Self {
        Self { rects: self.rects.clone(), bits: self.bits.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { owner, rects, bits, cols } = source;
        (self.owner, self.cols) = (*owner, *cols);
        self.rects.clone_from(rects);
        self.bits.clone_from(bits);
    }
}
