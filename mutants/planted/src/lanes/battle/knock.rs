//! Knockback (4.6).

use super::unit::Mode;
use super::world::World;
use crate::fault::Fault;
use crate::lanes::board::Board;
use crate::math::{V, ZERO, v};

#[derive(Clone, Copy)]
pub struct Knock {
    pub landing: V,
    pub pace: i64,
}

pub fn first_pace(distance: i64) -> i64 {
    let mut n = 1;
    while 25 * n * (n + 1) / 2 < distance {
        n += 1;
    }
    25 * n
}

impl World<'_> {
    pub fn knock(&mut self, me: usize, from: V, distance: i64) {
        let (unit, body) = (&mut self.units[me], &mut self.crowd.bodies[me]);
        let knocked =
            unit.knock.is_some_and(|knock| !(Fault::PaceZeroIsNoKnock.on() && knock.pace == 0));
        if knocked || unit.hopping || unit.tunnel.is_some() {
            return;
        }
        if Fault::LandingInCellZero.on()
            && unit.just_finished(Mode::Leaping)
            && self.arena.board(body.flip).index_at(body.pos) == 0
        {
            return;
        }
        if Fault::KnockAfterDeployDropsOffset.on() && unit.just_finished(Mode::Deploying) {
            body.offset = 0;
        }
        let mut d = body.pos - self.arena.point(from, body.flip);
        if d == ZERO || Fault::KnockSourceAtZero.on() && (from.x == 0 || from.y == 0) {
            d = v(if unit.id % 2 == 0 { 1 } else { -1 }, 0);
        }
        unit.knock =
            Some(Knock { landing: body.pos + d.scale(distance), pace: first_pace(distance) });
    }

    pub fn recoil(&mut self, me: usize) {
        let Some(Knock { landing, pace }) = self.units[me].knock else { return };
        let push = if pace > 0 { self.push(me) } else { ZERO };
        let body = &mut self.crowd.bodies[me];
        let (board, facing) = (self.arena.board(body.flip), body.facing);
        if pace > 0 && !body.flies && board.is_water(board.index_at(body.pos)) {
            body.pos = nearest_land(board, body.pos);
        }
        let pace = pace - 25;
        body.step(board, landing, pace, push);
        body.facing = facing;
        self.units[me].knock = (pace >= 0).then_some(Knock { landing, pace });
        if pace < 0 {
            self.clear_path(me);
        }
    }
}

fn nearest_land(board: &Board, pos: V) -> V {
    let size = board.size();
    let p = v(pos.x.clamp(250, size.x - 250), pos.y.clamp(250, size.y - 250));
    let dry = |q: V| q.within(size) && !board.is_water(board.index_at(q));
    if dry(p) {
        return p;
    }
    let steps = || (-2250..=2750).step_by(500);
    let tries = steps().flat_map(|dy| steps().map(move |dx| v(dx, dy))).filter(|&d| dry(p + d));
    p + tries
        .min_by_key(|d| d.x.abs().max(d.y.abs()) + ((d.x.abs().min(d.y.abs()) * 53) >> 7))
        .unwrap_or(ZERO)
}
