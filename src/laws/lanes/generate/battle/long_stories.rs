//! Two or three units for thousands of ticks, so that ages and counts grow large at little cost.

use twinstep_reference::lanes::battle::{Action, Tunnel, Unit};
use twinstep_reference::lanes::limits::MAX_UNIT_TICKS;
use twinstep_reference::lanes::{Building, Mover, Point};

use super::incidents::{self, Incident};
use super::play::{Actor, Play};
use super::repeats::passer_by;
use crate::laws::edges::apart;
use crate::laws::lanes::generate::aim::{Aim, Spot, minus, plus};
use crate::laws::lanes::generate::cards::{self, GIANT, GOLEM, HOG};
use crate::laws::lanes::kinds::choices::MOVER;
use crate::{Draw, Unstructured};

/// A runner between two posts. It is sent to the other about as it arrives, so it never rests.
struct Shuttle {
    way: Spot,
    runner: Actor,
    posts: [i64; 2],
}

impl Shuttle {
    fn start(u: &mut Unstructured, play: &mut Play, ticks: i64, period: i64) -> Self {
        let way = if u.chance(1, 2) { play.arena.shore(u) } else { play.arena.spot(u) };
        let side = u.side();
        let posts = [3500, -3000].map(|ahead| {
            let pos = u.around(way.point(ahead, 0), 500);
            play.build(0, Building::new(1 - side, pos, u.pick(&[500, 100])))
        });
        let unit = Unit { range: u.int(0..=400), ..play.any_troop(u, side, way.at) };
        play.send(0, Unit { speed: unit.speed.clamp(20, 4000 / period + 20), ..unit }, &posts);
        let runner = play.cast[play.cast.len() - 1];
        for (leg, tick) in (period..ticks).step_by(period as usize).enumerate() {
            play.event(tick, runner.id, Action::Targets { targets: vec![posts[1 - leg % 2]] });
        }
        play.run_until(ticks + 40);
        Self { way, runner, posts }
    }
}

/// A runner goes to and fro, often with a hunter after it, and a few sorts of incident keep recurring.
pub fn errands(u: &mut Unstructured, play: &mut Play, ticks: i64) {
    let period = u.int(25..=90);
    to_and_fro(u, play, ticks, period);
}

/// Like errands, but the runner is turned back hundreds of times, long before it arrives.
pub fn dithering(u: &mut Unstructured, play: &mut Play, ticks: i64) {
    to_and_fro(u, play, ticks, (ticks / 300).max(1));
}

fn to_and_fro(u: &mut Unstructured, play: &mut Play, ticks: i64, period: i64) {
    let Shuttle { way, runner, posts } = Shuttle::start(u, play, ticks, period);
    for _ in 0..u.pick(&[1, 1, 0, 2]) {
        let pos = u.around(way.at, 2500);
        let hunter = play.any_troop(u, 1 - runner.side, pos);
        let speed = u.pick(&[hunter.speed, 30]);
        play.send(0, Unit { speed, range: u.int(0..=300), ..hunter }, &[runner.id]);
    }
    let recurring = &mut apart(u);
    for _ in 0..u.int(1..=3) {
        let times = u.pick(&[10, 40, 300, 300]).min(ticks).min(MAX_UNIT_TICKS / 4 / ticks);
        let (sort, u) = (u.int(0..=4), &mut *recurring);
        for tick in (1..=times).map(|time| time * ticks / times) {
            match sort {
                0 => play.buff(tick, runner.id, u.pick(&[130, -30, 110, 200]), u.int(1..=6)),
                1 => play.knock(tick, runner.id, u.around(way.at, 2000), u.int(1..=100)),
                2 => play.event(tick, runner.id, Action::Charge { on: u.chance(1, 2) }),
                3 => passer_by(u, play, tick, way.at, posts[0]),
                _ => {
                    let pos = u.around(way.at, 2000);
                    let id = play.build(tick, cards::building(u, runner.side, pos));
                    play.event(tick + u.int(1..=ticks / times), id, Action::Remove);
                }
            }
        }
    }
    if u.chance(1, 2) {
        play.buff(u.int(0..=20), runner.id, u.pick(&[130, -30]), ticks - u.int(0..=ticks / 4));
    }
    last_incidents(u, play, ticks, runner);
}

/// One runner, for longer than 16 bits can count.
pub fn marathon(u: &mut Unstructured, play: &mut Play, ticks: i64) {
    let period = u.int(100..=200);
    let runner = Shuttle::start(u, play, ticks, period).runner;
    last_incidents(u, play, ticks, runner);
}

fn last_incidents(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    let all: [Incident; 4] =
        [incidents::buff, incidents::knock, incidents::charge, incidents::build];
    for _ in 0..u.int(0..=3) {
        let tick = tick + u.int(0..=20);
        u.pick(&all)(u, play, tick, actor);
    }
}

/// Units stand still, each for one of the reasons that there are, and at last something disturbs them.
pub fn sentries(u: &mut Unstructured, play: &mut Play, ticks: i64) {
    for _ in 0..if ticks > 2000 { 2 } else { u.int(1..=3) } {
        let (post, side) = (play.arena.spot(u), u.side());
        let far = play.objective(u, side, post.point(5000, 0));
        let mut unit = play.any_troop(u, side, post.at);
        let (reason, mut targets) = (u.int(0..=5), vec![far]);
        match reason {
            0 | 1 => targets.clear(),
            2 => {
                let pos = post.point(unit.radius + 600, 0);
                let foe = play.send(0, Unit::new(1 - side, pos, 500, 90), &[]);
                (unit.range, targets) = (200, vec![foe, far]);
                match u.int(0..=3) {
                    0 => play.event(ticks, foe, Action::Remove),
                    1 => play.knock(ticks, foe, post.at, 1000),
                    2 => play.event(ticks, foe, Action::Targets { targets: vec![far] }),
                    _ => {}
                }
            }
            3 => unit.deploy_ms = 50 * ticks,
            4 => unit.speed = 0,
            _ => {}
        }
        let id = play.send(0, unit.clone(), &targets);
        if reason == 5 {
            play.buff(u.int(0..=3), id, -100, ticks + u.pick(&[0, 30]));
        }
        for turn in 0..u.int(1..=2) {
            disturb(u, play, ticks + 20 * turn, post, (id, &unit), far);
        }
    }
    play.run_until(ticks + 45);
}

fn disturb(
    u: &mut Unstructured,
    play: &mut Play,
    tick: i64,
    post: Spot,
    (id, sentry): (i64, &Unit),
    far: i64,
) {
    let (side, beside) = (u.side(), u.around(post.at, 500));
    match u.int(0..=7) {
        0..=2 => {
            // It comes from out of sight, and walks into the sentry.
            let behind = sentry.radius + u.int(700..=1800);
            let pos = u.around(post.point(-behind, 0), 200);
            let walker = Unit { mover: sentry.mover, ..cards::SKELETON.at(side, pos) };
            play.send(tick, walker, &[far]);
        }
        3 => _ = play.send(tick, Unit { pos: beside, deploy_ms: 0, ..sentry.clone() }, &[]),
        4 => _ = play.build(tick, cards::building(u, side, beside)),
        5 => play.knock(tick, id, beside, incidents::distance(u)),
        6 => play.event(tick, id, Action::Targets { targets: vec![far] }),
        _ => play.buff(tick, id, incidents::percent(u), 10),
    }
}

/// One walk, tunnel or hop, taken so slowly that it lasts the whole battle.
pub fn slow_motion(u: &mut Unstructured, play: &mut Play, ticks: i64) {
    let (side, shore) = (u.side(), play.arena.shore(u));
    let [start, end] = play.arena.ends(u);
    let pace = |from: Point, to: Point| {
        let [x, y] = minus(to, from);
        (x * x + y * y).isqrt() / ticks + 2
    };
    let (unit, end) = match u.int(0..=3) {
        0 if MOVER.is_open(Mover::Tunneller, &play.arena.scope) => {
            let tunnel = Some(Tunnel { to: end, speed: pace(start, end) });
            (Unit { tunnel, ..play.any_troop(u, side, start) }, start)
        }
        1 => {
            let (from, to) = (shore.point(-1200, 0), plus(shore.point(4000, 0), u.jitter(500)));
            (Unit { jump_speed: pace(from, to), ..play.troop(u, HOG, side, from) }, to)
        }
        _ => {
            let card = if u.chance(1, 2) { u.pick(&[GIANT, GOLEM]) } else { u.pick(&cards::DECK) };
            (Unit { speed: pace(start, end), ..play.troop(u, card, side, start) }, end)
        }
    };
    let goal = play.objective(u, side, end);
    play.send(0, unit, &[goal]);
    play.run_until(ticks + 60);
    last_incidents(u, play, ticks, play.cast[play.cast.len() - 1]);
}
