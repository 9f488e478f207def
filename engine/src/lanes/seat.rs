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
    /// The board's width and height.
    pub size: Vec2,
    pub rotated: bool,
    /// A point is `origin + sign · point` in the other frame. Sides alternate unpredictably, so
    /// that is faster than a branch.
    origin: Vec2,
    sign: i32,
}

impl<'a> Seat<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board, frame: FrameRule, side: Side) -> Self {
        let (size, rotated) = (board.size(), (frame == FrameRule::Seat) & (side == Side::One));
        let turns = i32::from(rotated);
        Self { board, size, rotated, origin: size.map(|part| part * turns), sign: 1 - 2 * turns }
    }

    #[inline(always)]
    pub fn point(&self, point: Vec2) -> Vec2 {
        self.origin + self.vector(point)
    }

    #[inline(always)]
    pub fn vector(&self, vector: Vec2) -> Vec2 {
        vector.map(|part| part * self.sign)
    }

    pub fn cell(&self, cell: Cell) -> Cell {
        if self.rotated {
            Cell::new(self.board.cols() - 1 - cell.col, self.board.rows() - 1 - cell.row)
        } else {
            cell
        }
    }

    /// Whether a cell of this seat's frame, which must be on the board, is water.
    pub fn is_water(&self, cell: Cell) -> bool {
        self.board.cells()[self.board.index(self.cell(cell))] == Terrain::Water
    }

    pub fn contains(&self, point: Vec2) -> bool {
        (point.x as u32) < self.size.x as u32 && (point.y as u32) < self.size.y as u32
    }

    /// The nearest point on the board, both in this seat's frame.
    #[inline(always)]
    pub fn clamp(&self, point: Vec2) -> Vec2 {
        if self.contains(point) {
            return point;
        }
        Vec2::new(point.x.clamp(0, self.size.x - 1), point.y.clamp(0, self.size.y - 1))
    }

    /// The nearest point to a checked one at which a unit of this seat can stand, both in the
    /// board's own coordinates. They differ, by 1, only on the far edges of this seat's frame.
    pub fn foothold(&self, point: Vec2) -> Vec2 {
        self.point(self.clamp(self.point(point)))
    }

    /// Refuses a position, in the board's own coordinates, that a unit of this seat cannot have. It
    /// can walk to coordinate 0 of its own frame.
    pub fn check_unit_pos(&self, pos: Vec2) -> Result<(), Error> {
        let (min, size) = (i32::from(self.rotated), self.size);
        check("pos", pos.x, min..=size.x - 1 + min)?;
        check("pos", pos.y, min..=size.y - 1 + min)
    }
}
