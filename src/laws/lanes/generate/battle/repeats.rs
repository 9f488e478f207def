//! Things that happen again: a unit that takes a removed one's place and may inherit its state, and
//! a request that is made again with one input changed and may get the old answer.

use twinstep_reference::lanes::battle::{Action, Tunnel, Unit};
use twinstep_reference::lanes::{Building, Mover, Point};

use super::incidents;
use super::play::{Actor, Play};
use crate::laws::edges::about_a_power;
use crate::laws::lanes::generate::aim::{Aim, Spot};
use crate::laws::lanes::generate::cards::{self, GIANT, GOLEM, HOG, KNIGHT, PRINCE, SKELETON};
use crate::laws::lanes::generate::inputs::{change_action, grid};
use crate::laws::lanes::kinds::choices::{MOVER, UNIT_MOVER};
use crate::{Draw, Unstructured};

/// The actor is removed in whatever state it is in, and one like it appears where it once did.
pub fn replace(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    let Some(mut spawn) = play.spawn_of(actor.id) else { return };
    play.event(tick, actor.id, Action::Remove);
    if let (Action::Unit(unit), true) = (&mut spawn, u.chance(1, 2)) {
        let targets = std::mem::take(&mut unit.targets);
        *unit = Unit { targets, ..play.any_troop(u, unit.side, unit.pos) };
    }
    play.respawn(tick + u.pick(&[0, 0, 1, 3]), spawn);
    play.run_until(tick + 10);
}

/// The actor appears again with one input changed, and mostly in place of the first.
pub fn encore(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    let Some(mut spawn) = play.spawn_of(actor.id) else { return };
    let tick = u.pick(&[tick, actor.tick + 1]);
    if u.chance(3, 4) {
        play.event(tick, actor.id, Action::Remove);
    }
    change(u, play, &mut spawn);
    play.respawn(tick, spawn);
}

fn change(u: &mut Unstructured, play: &Play, spawn: &mut Action) {
    match spawn {
        Action::Unit(unit) if u.chance(1, 4) => unit.mover = u.pick(UNIT_MOVER.values),
        _ => change_action(u, grid(&play.arena.board, play.arena.rules), spawn),
    }
}

/// One after another, units are put in some state and removed. Each successor has a way ahead of it,
/// with a lighter unit and perhaps water on it, so that whatever it inherits shows.
pub fn relief(u: &mut Unstructured, play: &mut Play) {
    let shore = play.arena.shore(u);
    let (way, side) = (Spot { at: shore.point(-900, 0), ..shore }, u.side());
    let goal = play.objective(u, side, way.point(5000, 0));
    let (mut tick, mut is_fresh) = (0, false);
    for _ in 0..u.int(2..=4) {
        let card = u.pick(&[KNIGHT, GIANT, GOLEM, HOG, PRINCE]);
        let pos = u.around(way.at, 300);
        let mut unit = play.troop(u, card, side, pos);
        let state = if is_fresh { 0 } else { u.int(0..=8) };
        match state {
            1 => unit.deploy_ms = 1000,
            2 if MOVER.is_open(Mover::Tunneller, &play.arena.scope) => {
                unit.tunnel = Some(Tunnel { to: way.point(4000, 0), speed: 100 });
            }
            3 => (unit.range, unit.continuous) = (u.pick(&[6000, 1000]), true),
            4 => (unit.mover, unit.speed, unit.jump_speed) = (Mover::Jumper, 250, 60),
            _ => {}
        }
        let has_targets = !is_fresh || u.chance(3, 4);
        let id = play.send(tick, unit, &[goal][..usize::from(has_targets)]);
        let (oncoming, stay) = (u.around(way.point(1200, 0), 150), u.int(3..=16));
        let oncoming = play.send(tick, SKELETON.at(1 - side, oncoming), &[id]);
        let late = tick + stay - u.int(0..=2);
        match state {
            5 => play.buff(late, id, incidents::percent(u), 40),
            6 => play.buff(late, id, -100, 40),
            7 => play.knock(late, id, way.point(500, 500), 1800),
            8 => play.event(late, id, Action::Charge { on: true }),
            _ => {}
        }
        tick += stay;
        // Free slots are taken first in, first out, or last in, first out, so both orders occur.
        for id in u.pick(&[[id, oncoming], [oncoming, id]]) {
            play.event(tick, id, Action::Remove);
        }
        tick += u.pick(&[0, 0, 1, 2]);
        is_fresh = !is_fresh;
    }
    play.run_until(tick);
}

/// A request, and the things that its answer depends on.
struct Request {
    /// The target, a building on the way, and the unit.
    spawns: [Action; 3],
    ids: [i64; 3],
    /// The id of a second building like the first, since equal things cancel in a hash made with XOR.
    double: Option<i64>,
}

impl Request {
    fn draw(u: &mut Unstructured, play: &mut Play) -> Self {
        let spot = if u.chance(1, 2) { play.arena.shore(u) } else { play.arena.spot(u) };
        let (side, start) = (u.side(), spot.point(-u.int(0..=1500), 0));
        let end = u.around(spot.point(3500, 0), 1000);
        let [by_the_end, half_way] = [u.around(end, 900), u.around(spot.point(1200, 0), 500)];
        let (owner, place) = (u.side(), u.pick(&[by_the_end, half_way]));
        let spawns = [
            Action::Unit(Unit { speed: 0, ..play.any_troop(u, 1 - side, end) }),
            Action::Building(cards::building(u, owner, place)),
            Action::Unit(Unit {
                deploy_ms: 0,
                range: u.int(0..=1200),
                speed: u.pick(&[60, 0]),
                ..play.any_troop(u, side, start)
            }),
        ];
        let mut request = Self { spawns, ids: [0; 3], double: None };
        (0..3).for_each(|part| request.spawn(play, 0, part));
        request
    }

    fn spawn(&mut self, play: &mut Play, tick: i64, part: usize) {
        if let (2, Action::Unit(unit)) = (part, &mut self.spawns[part]) {
            unit.targets = vec![self.ids[0]];
        }
        self.ids[part] = play.respawn(tick, self.spawns[part].clone());
    }

    fn renew(&mut self, play: &mut Play, tick: i64, part: usize) {
        play.event(tick, self.ids[part], Action::Remove);
        self.spawn(play, tick, part);
    }

    /// Takes away both of two equal buildings, or else puts up two.
    fn double_or_clear(&mut self, play: &mut Play, tick: i64) {
        match self.double.take() {
            Some(double) => {
                play.event(tick, double, Action::Remove);
                play.event(tick, self.ids[1], Action::Remove);
            }
            None => {
                self.renew(play, tick, 1);
                self.double = Some(play.respawn(tick, self.spawns[1].clone()));
            }
        }
    }
}

/// The same request is made again and again, with one of its inputs changed each time: by one new
/// unit after another, or by a unit that stays.
pub fn encores(u: &mut Unstructured, play: &mut Play) {
    let (mut request, mut tick) = (Request::draw(u, play), 0);
    let (stays, doubles) = (u.chance(1, 3), u.chance(1, 4));
    for _ in 0..play.arena.scaled(u.int(2..=10)) {
        tick += u.pick(&[1, 1, 2]);
        let part = if stays { 1 } else { u.pick(&[2, 2, 1, 0]) };
        if doubles {
            request.double_or_clear(play, tick);
        } else {
            change(u, play, &mut request.spawns[part]);
            if part != 2 {
                request.renew(play, tick, part);
            }
        }
        if !stays {
            request.renew(play, tick, 2);
        }
    }
    play.run_until(tick + 4);
}

/// The same request is made again after so many changes of the buildings that a narrow count of them
/// is back where it was.
pub fn after_many_changes(u: &mut Unstructured, play: &mut Play, _: i64) {
    let mut request = Request::draw(u, play);
    let Action::Building(obstacle) = request.spawns[1] else { return };
    play.event(1, request.ids[2], Action::Remove);
    let changes = if u.chance(1, 2) { 256 } else { about_a_power(u, 16..=512) };
    let hut = Building::new(obstacle.side, play.arena.edge(u).at, 1);
    let mut standing = None;
    for tick in 1..changes {
        match standing.take() {
            Some(id) => play.event(tick, id, Action::Remove),
            None => standing = Some(play.build(tick, hut)),
        }
    }
    play.event(changes, request.ids[1], Action::Remove);
    request.spawn(play, changes, 2);
    play.run_until(changes + 3);
}

/// A unit appears at about this point, and is soon gone again.
pub fn passer_by(u: &mut Unstructured, play: &mut Play, tick: i64, near: Point, goal: i64) {
    let (side, pos) = (u.side(), u.around(near, 700));
    let id = play.send(tick, play.any_troop(u, side, pos), &[goal]);
    play.event(tick + u.int(1..=4), id, Action::Remove);
}
