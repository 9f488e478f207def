//! Buildings as obstacles to routes. Each covers a rectangle of cells, its *box*, and a cell in any
//! box is *boxed*.

use std::ops::Range;

use crate::lanes::board::Board;
use crate::lanes::error::{Error, MASS, RADIUS, check};
use crate::lanes::geometry::{CELL, Cell, Vec2};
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

    pub(in crate::lanes) fn check(&self, board: &Board, frame: FrameRule) -> Result<(), Error> {
        board.check_point("pos", self.pos, frame)?;
        check("radius", self.radius, RADIUS)?;
        check("mass", self.mass, MASS)
    }
}

/// The box of one building, corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rect {
    first: Cell,
    last: Cell,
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

    fn to_bits(self) -> u64 {
        [self.first.col, self.first.row, self.last.col, self.last.row]
            .into_iter()
            .fold(0, |bits, part| bits << 16 | u64::from(part))
    }
}

/// The boxed cells as one side sees them, in its own frame.
#[derive(Debug, Default)]
pub(in crate::lanes) struct Boxes {
    owner: Side,
    rects: Vec<Rect>,
    /// A hash of `rects`, to tell most unequal lists apart without reading them.
    fingerprint: u64,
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
        self.for_each_word(|word, _| *word = 0);
        let seat = Seat::new(board, rules.frame, side);
        let counted =
            buildings.filter(|building| rules.boxes == BoxRule::All || building.side == side);
        self.rects.clear();
        self.rects.extend(counted.filter_map(|building| Rect::of(building, seat)));
        self.fingerprint =
            self.rects.iter().fold(0, |hash, rect| hash.rotate_left(7) ^ rect.to_bits());
        self.owner = rules.box_owner(side);
        self.cols = board.cols().into();
        // One word more than the cells need, as `for_each_word` always visits two.
        let words = board.cells().len().div_ceil(64) + 1;
        if !self.rects.is_empty() && self.bits.len() < words {
            self.bits.resize(words, 0);
        }
        self.for_each_word(|word, mask| *word |= mask);
    }

    /// Calls `visit` with each word of `bits` that the boxes touch, and their mask in it.
    fn for_each_word(&mut self, visit: impl Fn(&mut u64, u64)) {
        for rect in &self.rects {
            // A box is at most 20 cells wide, so each of its rows lies within two words.
            let run = (1_u128 << rect.cols().len()) - 1;
            for row in rect.rows() {
                let bit = usize::from(row) * self.cols + usize::from(rect.first.col);
                let mask = run << (bit % 64);
                visit(&mut self.bits[bit / 64], mask as u64);
                visit(&mut self.bits[bit / 64 + 1], (mask >> 64) as u64);
            }
        }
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

    pub(super) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl Clone for Boxes {
    fn clone(&self) -> Self {
        Self { rects: self.rects.clone(), bits: self.bits.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { owner, rects, fingerprint, bits, cols } = source;
        (self.owner, self.fingerprint, self.cols) = (*owner, *fingerprint, *cols);
        self.rects.clone_from(rects);
        self.bits.clone_from(bits);
    }
}
