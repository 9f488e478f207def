//! Events on the very ticks at which the reference has a unit change, and a battle full of such changes.

use itertools::Itertools;
use twinstep_reference::lanes::battle::{Action, Case, Tunnel, Unit};
use twinstep_reference::lanes::{Building, Mover, Point, Terrain};

use super::incidents::{self, Incident};
use super::play::{Actor, Play};
use super::repeats;
use crate::laws::bounds::Bounded;
use crate::laws::edges::within_scope;
use crate::laws::lanes::generate::aim::{Aim, minus};
use crate::laws::lanes::generate::arena::{Arena, Shape};
use crate::laws::lanes::generate::cards::{self, HOG, SKELETON};
use crate::laws::lanes::generate::terrain;
use crate::laws::lanes::kinds::choices::MOVER;
use crate::laws::lanes::timing;
use crate::laws::timing::Moment;
use crate::{Draw, Scope, Unstructured};

/// How long a battle goes on after a change, so that what went wrong in it can show.
const AFTERMATH: i64 = 10;

/// Adds a few events about one change, and perhaps about a later one.
pub fn add_events(u: &mut Unstructured, case: &mut Case) {
    let mut settled = -1;
    for _ in 0..u.int(1..=2) {
        let moments =
            timing::moments(case).into_iter().filter(|it| it.tick > settled).collect_vec();
        let Some(moment) = Moment::pick(u, &moments) else { return };
        let mut play = Play::resume(u, std::mem::take(case));
        match u.chance(1, 5) {
            true => add_volley(u, &mut play, moment),
            false => (0..u.pick(&[1, 2, 2, 3])).for_each(|_| add_event(u, &mut play, moment)),
        }
        play.run_until(moment.tick + AFTERMATH);
        (*case, settled) = (play.into_case(), moment.tick + 1);
    }
}

/// Several events for the unit in one tick, as from a spell that both slows and knocks back.
fn add_volley(u: &mut Unstructured, play: &mut Play, moment: Moment) {
    let sorts: [Incident; 4] =
        [incidents::buff, incidents::knock, incidents::charge, incidents::retarget];
    let Some(&unit) = play.cast.iter().find(|actor| actor.id == moment.unit) else { return };
    let tick = moment.tick + u.int(-1..=1);
    for _ in 0..u.int(3..=6) {
        u.pick(&sorts)(u, play, tick, Actor { pos: moment.pos, ..unit });
    }
}

fn add_event(u: &mut Unstructured, play: &mut Play, moment: Moment) {
    let cast = |id| play.cast.iter().copied().find(|actor| actor.id == id);
    let unit = cast(moment.unit).map(|unit| Actor { pos: moment.pos, ..unit });
    let Some(actor) = moment.target.filter(|_| u.chance(3, 5)).and_then(cast).or(unit) else {
        return;
    };
    let (is_unit, is_own) = (u32::from(actor.is_unit), u32::from(actor.id == moment.unit));
    let sorts: [(u32, Incident); 9] = [
        (4 * is_unit, incidents::buff),
        (4 * is_unit, incidents::knock),
        (3 * is_unit, incidents::charge),
        (4 * is_unit, incidents::retarget),
        (3, incidents::remove),
        (1, repeats::replace),
        (2, incidents::build),
        (2, demolish),
        (6 * is_own, lure),
    ];
    let tick = moment.about(u);
    u.weighted(&sorts)(u, play, tick, actor);
}

/// One of the buildings so far is removed.
fn demolish(u: &mut Unstructured, play: &mut Play, tick: i64, _: Actor) {
    let buildings = play.cast.iter().filter(|it| !it.is_unit && it.tick <= tick).collect_vec();
    if !buildings.is_empty() {
        play.event(tick, u.pick(&buildings).id, Action::Remove);
    }
}

/// Something appears nearby that the actor has all along wanted most.
fn lure(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    let (side, most) = (u.side(), u.pick(&[300, 2500]));
    let pos = u.around(actor.pos, most);
    let id = match u.chance(1, 2) {
        true => play.build(tick, cards::building(u, side, pos)),
        false => play.send(tick, play.any_troop(u, side, pos), &[actor.id]),
    };
    for event in play.script.iter_mut().filter(|event| event.id == actor.id) {
        if let Action::Unit(Unit { targets, .. }) | Action::Targets { targets } = &mut event.action
        {
            targets.insert(0, id);
        }
    }
}

/// Two quick units cross a stream from corner to corner, and go through every mode on the way.
pub fn obstacle_course(u: &mut Unstructured, scope: &Scope) -> Case {
    let mut arena = Arena::draw(u, scope, &[(1, Shape::Tiny)]);
    if !scope.standard_only() {
        let (along, length, width) = (u.int(0..=1), u.int(4..=12), u.int(1..=5));
        let (bank, ground) = (u.int(1..=length - 2), u.pick(&[Terrain::Plain, Terrain::Road]));
        let stream = bank..(bank + u.int(1..=3)).min(length - 1);
        let size = within_scope([[length, width], [width, length]][along], scope);
        arena.board = terrain::painted(size, |cell| {
            if stream.contains(&cell[along]) { Terrain::Water } else { ground }
        });
    }
    let shore = arena.shore(u);
    let mut ends = match scope.standard_only() {
        true => [shore.point(-1000, 0), shore.point(3000, 0)],
        false => [[250, 250], minus(arena.extent(), [250, 250])],
    };
    ends.rotate_left(u.int(0..=1));
    let (mut play, side) = (Play::new(u, arena), u.side());
    let [runner, quarry, far_post, near_post] = [0, 1, 2, 3].map(|skipped| play.next_id(skipped));
    let mut targets = [[quarry, far_post, near_post], [runner, near_post, far_post]];
    for (side, targets) in [side, 1 - side].into_iter().zip(&mut targets) {
        targets.swap(0, u.pick(&[0, 0, 0, 1]));
        let count = u.pick(&[3, 3, 3, 2, 2, 1, 1, 0]);
        send_runner(u, &mut play, side, ends, &targets[..count]);
        ends.reverse();
    }
    for (side, end) in [(1 - side, ends[1]), (side, ends[0])] {
        let (most, radius) = (u.pick(&[0, 1000]), u.pick(&[1, 100, 500]));
        play.build(0, Building::new(side, u.around(end, most), radius));
    }
    if u.chance(1, 2) {
        // It is light, so that a charge shows.
        let pos = play.arena.clamp(u.around(shore.at, 1500));
        play.send(0, Unit { speed: 0, ..SKELETON.at(1 - side, pos) }, &[]);
    }
    play.run_until(u.int(15..=30));
    play.into_case()
}

fn send_runner(
    u: &mut Unstructured,
    play: &mut Play,
    side: i64,
    [from, to]: [Point; 2],
    targets: &[i64],
) {
    let (card, most) = (u.pick(&cards::DECK), u.pick(&[0, 200, 1000]));
    let (card, pos) = (u.pick(&[HOG, card]), u.around(from, most));
    let mut unit = play.troop(u, card, side, pos);
    (unit.speed, unit.range) =
        (u.pick(&[unit.speed, 120, 200, 250, 400]), u.pick(&[0, 0, 200, 600]));
    (unit.radius, unit.jump_speed) = (u.pick(&[unit.radius, 400, 360]), u.pick(&[160, 250, 120]));
    if u.chance(1, 3) {
        unit.deploy_ms = u.int(1..=300);
    }
    if u.chance(1, 4) && MOVER.is_open(Mover::Tunneller, &play.arena.scope) {
        unit.tunnel = Some(Tunnel { to: unit.pos, speed: u.int(250..=1000) });
        unit.pos = u.pick(&[to, unit.pos.map(|part| part + 1500)]);
    }
    let id = play.send(0, unit, targets);
    for _ in 0..u.int(0..=3) {
        let tick = u.int(0..=12).min(u.int(0..=12));
        match u.int(0..=4) {
            0 => play.buff(tick, id, -100, u.int(1..=5)),
            1 => play.buff(tick, id, u.pick(&[130, -30, 200]), u.int(1..=20)),
            2 => play.event(tick, id, Action::Charge { on: true }),
            _ => play.knock(tick, id, u.pick(&[from, to]), u.int(1..=400)),
        }
    }
}
