//! The board as one side sees it. A unit's *own frame* is the coordinates of its side's view.
//!
//! Under the seat rule side 1 works on the board rotated by 180°. Nothing is copied for that: a
//! [`Seat`] converts points and cells as they are used. Each conversion is its own inverse.

use super::board::{Board, Terrain};
use super::error::{Error, check};
use super::geometry::{Cell, Vec2};
use super::rules::{FrameRule, Side};

#[derive(Clone, Copy)]
pub(super) struct Seat<'a> {
    pub board: &'a Board,
    pub rotated: bool,
}

impl<'a> Seat<'a> {
    pub fn new(board: &'a Board, frame: FrameRule, side: Side) -> Self {
        Self { board, rotated: frame == FrameRule::Seat && side == Side::One }
    }

    pub fn point(self, point: Vec2) -> Vec2 {
        if self.rotated { self.board.size() - point } else { point }
    }

    pub fn vector(self, vector: Vec2) -> Vec2 {
        if self.rotated { -vector } else { vector }
    }

    pub fn cell(self, cell: Cell) -> Cell {
        if self.rotated {
            Cell::new(self.board.cols() - 1 - cell.col, self.board.rows() - 1 - cell.row)
        } else {
            cell
        }
    }

    /// Whether a cell of this seat's frame, which must be on the board, is water.
    pub fn is_water(self, cell: Cell) -> bool {
        self.board.cells()[self.board.index(self.cell(cell))] == Terrain::Water
    }

    pub fn contains(self, point: Vec2) -> bool {
        let size = self.board.size();
        (0..size.x).contains(&point.x) && (0..size.y).contains(&point.y)
    }

    /// The nearest point to a checked one at which a unit of this seat can stand, both in the
    /// board's own coordinates. They differ, by 1, only on the far edges of this seat's frame.
    pub fn foothold(self, point: Vec2) -> Vec2 {
        let (own, size) = (self.point(point), self.board.size());
        self.point(Vec2::new(own.x.min(size.x - 1), own.y.min(size.y - 1)))
    }

    /// Refuses a position, in the board's own coordinates, that a unit of this seat cannot have. It
    /// can walk to coordinate 0 of its own frame.
    pub fn check_unit_pos(self, pos: Vec2) -> Result<(), Error> {
        let (min, size) = (i32::from(self.rotated), self.board.size());
        check("pos", pos.x, min..=size.x - 1 + min)?;
        check("pos", pos.y, min..=size.y - 1 + min)
    }
}
