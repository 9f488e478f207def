//! Section 4.6: knockback.

use super::turn::Turn;
use super::world::Knockback;
use crate::lanes::boundaries::*;
use crate::lanes::law::numbers::{ZERO, add, cell_of, scale, sub};
use crate::lanes::{Board, Point, rules};
use crate::observe::Observer;
use crate::report::{gt, lt, note};

impl Turn<'_> {
    pub fn begin_knockback(&mut self, from: Point, distance: i64) {
        if self.unit.knockback.is_some() || self.unit.hopping || self.unit.card.tunnel.is_some() {
            return note!(self.observer, KNOCK_IGNORED);
        }
        let mut d = sub(self.pos(), from);
        if d == ZERO {
            d = if self.body().name % 2 == 0 { [1, 0] } else { [-1, 0] };
            note!(self.observer, KNOCK_COINCIDENT, d);
        }
        let landing = add(self.pos(), scale(d, distance));
        let mut n = 1;
        while lt(self.observer, &PACE, 25 * n * (n + 1) / 2, distance) {
            n += 1;
        }
        note!(self.observer, KNOCK, d, distance, landing, pace = 25 * n);
        self.unit.knockback = Some(Knockback { landing, pace: 25 * n });
    }

    pub fn be_knocked(&mut self) {
        let Knockback { landing, mut pace } = self.unit.knockback.expect("the unit is knocked");
        let mut push = ZERO;
        if gt(self.observer, &PACE_ABOVE, pace, 0) {
            push = self.separate();
            if !self.body().flies && self.field.board.is_water(cell_of(self.pos())) {
                self.body().pos = nearest_land(&self.field.board, self.pos(), self.observer);
            }
        }

        pace -= 25;
        note!(self.observer, KNOCK_PACE, pace, facing = self.field.bodies[self.index].facing);
        self.step(landing, pace, push);

        self.unit.knockback = Some(Knockback { landing, pace });
        if lt(self.observer, &PACE_BELOW, pace, 0) {
            note!(self.observer, KNOCK_ENDS);
            self.unit.knockback = None;
            self.unit.clear_path();
        }
    }
}

/// Where a unit that stands in water is put. The clamp leaves `p` in the same water cell, so `p`
/// itself need not be tested.
fn nearest_land(board: &Board, [x, y]: Point, observer: &mut dyn Observer) -> Point {
    let p = [x.clamp(250, board.width() - 250), y.clamp(250, board.height() - 250)];
    let mut best: Option<(i64, Point)> = None;
    for dy in (-2250..=2750_i64).step_by(500) {
        for dx in (-2250..=2750_i64).step_by(500) {
            let point = add(p, [dx, dy]);
            if !board.has_point(point) || board.is_water(cell_of(point)) {
                continue;
            }
            let measure = dx.abs().max(dy.abs()) + ((dx.abs().min(dy.abs()) * 53) >> 7);
            if best.is_none_or(|(least, _)| lt(observer, &LAND_NEARER, measure, least)) {
                best = Some((measure, point));
            }
        }
    }
    let Some((_, land)) = best else {
        note!(observer, LAND_NONE, p);
        return p;
    };
    note!(observer, LAND, p, land);
    land
}
