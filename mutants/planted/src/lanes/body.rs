//! What contact needs to know of a unit or a building, and the step (3.4).

use super::board::{Arena, Board, cell_of};
use crate::fault::Fault;
use crate::math::{V, ZERO, v};

#[derive(Clone, Copy, Default)]
pub struct Body {
    pub pos: V,
    pub facing: V,
    pub segment: V,
    pub offset: i64,
    pub radius: i64,
    pub mass: i64,
    pub side: usize,
    /// Its place in the creation order.
    pub serial: u32,
    /// Whether the vectors above are in the rotated frame.
    pub flip: bool,
    pub is_static: bool,
    pub flies: bool,
    pub tangible: bool,
    pub deploying: bool,
    pub attacking: bool,
    pub charged: bool,
}

impl Body {
    pub fn new(arena: &Arena, side: usize, pos: V, radius: i64, mass: i64) -> Body {
        let flip = arena.flips(side);
        let mass =
            if mass == 0 { radius * radius / 250 * radius / 62500 } else { mass }.clamp(1, 20);
        let body = Body {
            pos: arena.point(pos, flip),
            radius,
            mass,
            side,
            flip,
            tangible: true,
            ..Body::default()
        };
        Body { facing: v(0, 256 * body.forward()), ..body }
    }

    /// The sign of y in which it attacks, in its own frame.
    pub fn forward(&self) -> i64 {
        if self.side == 0 || self.flip { 1 } else { -1 }
    }

    pub fn pos_in(&self, arena: &Arena, flip: bool) -> V {
        arena.point(self.pos, self.flip != flip)
    }

    pub fn decay(&mut self) {
        self.offset -= self.offset.clamp(-10, 10);
    }

    /// Returns whether the aim is reached.
    pub fn step(&mut self, board: &Board, aim: V, speed: i64, push: V) -> bool {
        let d = aim - self.pos;
        let mut motion = push;
        if d != ZERO {
            let dist =
                if Fault::StepRootInF32.on() { (d.len2() as f32).sqrt() as i64 } else { d.len() };
            let n = speed.min(dist).min(250);
            self.facing = d.ratio(256, dist);
            let mut s = self.facing.ratio(n, 256);
            if self.offset != 0 {
                let (a, k) = (self.offset, 256 - self.offset.abs());
                s = v(((s.x * k) >> 8) + ((s.y * a) >> 8), ((s.y * k) >> 8) + ((-s.x * a) >> 8))
                    .scale(n);
            }
            motion = motion + s;
        }
        if motion != ZERO {
            self.pos = v(self.slide(board, motion, v(1, 0)), self.slide(board, motion, v(0, 1)));
        }
        let t = aim - self.pos;
        t.x * self.segment.x / 256 + t.y * self.segment.y / 256 <= 1000
    }

    /// The new coordinate on one axis, stopped by the board's edge or the water's.
    fn slide(&self, board: &Board, motion: V, axis: V) -> i64 {
        let cell = cell_of(self.pos);
        let (low, wanted) = (500 * cell.dot(axis), (self.pos + motion).dot(axis));
        let kept = wanted.clamp(low, low + 499);
        if kept == wanted {
            return wanted;
        }
        let next = if wanted < low { cell - axis } else { cell + axis };
        let barred = !next.within(board.shape)
            || self.deploying && !self.flies && board.is_water(board.index(next));
        if barred { kept } else { wanted }
    }
}
