//! Events that no story planned: on any unit in any mode, on buildings, on ids that are not there,
//! and often in the same tick as another event.

use twinstep_reference::lanes::battle::Action;
use twinstep_reference::lanes::limits::{BUFF_TICKS, DISTANCE, PERCENT};

use super::play::{Actor, Play};
use super::repeats;
use crate::laws::lanes::generate::aim::Aim;
use crate::laws::lanes::generate::cards;
use crate::{Draw, Unstructured};

pub type Incident = fn(&mut Unstructured, &mut Play, i64, Actor);

/// Adds some incidents, of only some sorts.
pub fn sprinkle(u: &mut Unstructured, play: &mut Play) {
    let all: [Incident; 8] =
        [buff, knock, charge, retarget, remove, build, repeats::replace, repeats::encore];
    let sorts: Vec<Incident> = (0..u.int(1..=4)).map(|_| u.pick(&all)).collect();
    let units: Vec<Actor> = play.cast.iter().filter(|actor| actor.is_unit).copied().collect();
    let most = u.pick(&[0, 2, 5, 14]);
    for _ in 0..play.arena.scaled(u.int(0..=most)) {
        let actors = if units.is_empty() || u.chance(1, 6) { &play.cast } else { &units };
        let mut actor = u.pick(actors);
        if u.chance(1, 30) {
            actor.id = play.next_id(1000);
        }
        let tick = match u.int(0..=7) {
            0..=4 => u.int(actor.tick..=play.ticks),
            _ if play.script.is_empty() => 0,
            _ => {
                let other = play.script[u.int(0..=play.script.len() - 1)].tick;
                other + u.pick(&[0, 0, 1, -1])
            }
        };
        u.pick(&sorts)(u, play, tick, actor);
    }
}

/// Rage, a slow or Freeze, or a percentage about where one of them begins.
pub fn percent(u: &mut Unstructured) -> i64 {
    match u.int(0..=7) {
        0..=2 => u.pick(&[130, -30, -100, 200]),
        3 | 4 => u.about_one_of(&[-100, 100, 100, 0]),
        5 | 6 => u.int(-99..=300),
        _ => u.extreme(0..=*PERCENT.end()) * u.sign(),
    }
}

/// A knockback's distance, often about where it takes one tick more.
pub fn distance(u: &mut Unstructured) -> i64 {
    match u.int(0..=7) {
        0..=2 => u.pick(&[1000, 500, 1800]),
        3..=5 => {
            let n = u.int(1..=14);
            u.about(25 * n * (n + 1) / 2)
        }
        _ => u.extreme(DISTANCE),
    }
}

pub fn buff(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    let ticks = match u.int(0..=7) {
        0..=5 => u.int(1..=15),
        6 => u.extreme(BUFF_TICKS),
        // A narrow counter wraps, and the buff ends at once.
        _ => u.about_one_of(&[1 << 16, 1 << 8]),
    };
    let percent = percent(u);
    play.buff(tick, actor.id, percent, ticks);
    if u.chance(1, 3) {
        // A weaker one lies hidden beneath it, and shows when it ends.
        let weaker = if percent > 100 { (percent + 100) / 2 } else { percent / 2 };
        play.buff(tick, actor.id, weaker, ticks + u.int(1..=10));
    }
}

pub fn knock(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    let most = u.pick(&[2000, 2000, 0]);
    play.knock(tick, actor.id, u.around(actor.pos, most), distance(u));
}

pub fn charge(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    play.event(tick, actor.id, Action::Charge { on: true });
    if u.chance(1, 2) {
        play.event(tick + u.int(0..=15), actor.id, Action::Charge { on: false });
    }
}

pub fn retarget(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    let mut targets: Vec<i64> = (0..u.int(0..=3)).map(|_| u.pick(&play.cast).id).collect();
    // Ids that must be passed over: the unit's own, and up to hundreds that never appear.
    match u.int(0..=15) {
        0..=10 => {}
        11..=13 => targets.insert(0, actor.id),
        _ => drop(targets.splice(..0, (0..u.magnitude(1..=300)).map(|n| play.next_id(1000 + n)))),
    }
    play.event(tick, actor.id, Action::Targets { targets });
}

pub fn remove(_: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    play.event(tick, actor.id, Action::Remove);
}

pub fn build(u: &mut Unstructured, play: &mut Play, tick: i64, actor: Actor) {
    let (side, pos) = (u.side(), u.around(actor.pos, 2500));
    play.build(tick, cards::building(u, side, pos));
}
