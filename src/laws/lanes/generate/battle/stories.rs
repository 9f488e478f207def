//! Stories that need no water. Each spawns at least one body, and keeps its routes short, since
//! searches are most of what a battle costs.

use twinstep_reference::lanes::battle::{Action, Tunnel, Unit};
use twinstep_reference::lanes::limits::{DURATION_MS, PERCENT, REACH, TUNNEL_SPEED};
use twinstep_reference::lanes::{Building, Point};

use super::incidents;
use super::play::Play;
use crate::laws::edges::{about_a_power, bulk};
use crate::laws::lanes::generate::aim::{Aim, Spot, plus};
use crate::laws::lanes::generate::cards::{self, GIANT, GOLEM, KNIGHT, MINION, SKELETON};
use crate::{Draw, Unstructured};

/// Two groups go opposite ways through the same gap, and pass or fight.
pub fn meeting_on_a_bridge(u: &mut Unstructured, play: &mut Play) {
    let bridge = match play.arena.board.is_standard() {
        true => Spot { at: [u.pick(&[3500, 14_500]), 16_000], ahead: [0, 1] },
        false => play.arena.shore(u),
    };
    let goals =
        [(0, 4500), (1, -4500)].map(|(side, far)| play.objective(u, side, bridge.point(far, 0)));
    let (pairs, fight, spread) = (u.int(1..=3), u.chance(1, 3), u.pick(&[0, 300, 900]));
    for _ in 0..pairs {
        let ids = [play.next_id(0), play.next_id(1)];
        for (side, back) in [(0, -1500), (1, 1500)] {
            let pos = u.around(bridge.point(back, 0), spread);
            let targets = [ids[1 - side], goals[side]];
            let unit = play.any_troop(u, side as i64, pos);
            play.send(0, unit, &targets[usize::from(!fight)..]);
        }
    }
    play.run_until(u.int(30..=70));
}

/// A ring of small units is dropped on a large one as it walks.
pub fn swarm_on_a_tank(u: &mut Unstructured, play: &mut Play) {
    let (spot, side, card) = (play.arena.spot(u), u.side(), u.pick(&[GIANT, GOLEM, KNIGHT]));
    let goal = play.objective(u, side, spot.point(5000, 0));
    let tank = play.send(0, play.troop(u, card, side, spot.at), &[goal]);
    let (tick, ring) = (u.int(0..=8), u.pick(&[807, 0, 400, 1500]));
    let most = u.weighted(&[(12, 6), (4, 16), (1, 80)]);
    for _ in 0..play.arena.scaled(u.int(3..=most)) {
        let pos = plus(spot.point(tick * card.speed, 0), u.heading(ring));
        let unit =
            Unit { deploy_ms: u.pick(&[300, 0, 100]), ..play.troop(u, SKELETON, 1 - side, pos) };
        play.send(tick, unit, &[tank]);
    }
    play.run_until(tick + u.int(10..=30));
}

/// Buildings of either side come and go on a route and beside it, so that the old path is kept in
/// some ticks and not in others.
pub fn building_on_the_route(u: &mut Unstructured, play: &mut Play) {
    let (spot, side, length) = (play.arena.spot(u), u.side(), u.int(4000..=8000));
    let goal = play.objective(u, side, spot.point(length, 0));
    for _ in 0..u.int(1..=2) {
        let pos = u.around(spot.at, 1500);
        play.send(0, play.any_troop(u, side, pos), &[goal]);
    }
    let mut tick = 0;
    for _ in 0..u.int(1..=6) {
        let aside = u.pick(&[400, 1500, 4000]);
        let pos = spot.point(u.int(0..=length), u.int(-aside..=aside));
        let owner = if u.chance(1, 3) { 1 - side } else { side };
        let building = cards::building(u, owner, pos);
        let id = play.build(tick, building);
        tick += u.pick(&[3, 0, 1, 6, 9]);
        if u.chance(2, 3) {
            play.event(tick, id, Action::Remove);
            if u.chance(1, 6) {
                play.build(tick, Building { side: u.side(), ..building });
            }
        }
        tick += u.pick(&[0, 2, 5]);
    }
    play.run_until(tick + u.int(5..=25));
}

/// Hunters, some created before their quarry and some after, follow it past a building.
pub fn chase(u: &mut Unstructured, play: &mut Play) {
    let (spot, side) = (play.arena.spot(u), u.side());
    let goal = play.objective(u, side, spot.point(5000, 0));
    let pos = spot.point(1500, u.int(-800..=800));
    play.build(0, cards::building(u, side, pos));
    let (count, card) = (u.int(2..=4), if u.chance(1, 3) { MINION } else { u.pick(&cards::DECK) });
    let place = u.int(0..=count - 1);
    let quarry = play.next_id(place);
    for index in 0..count {
        if index == place {
            play.send(0, play.troop(u, card, side, spot.at), &[goal]);
        } else {
            let pos = u.around(spot.at, 3500);
            play.send(0, play.any_troop(u, 1 - side, pos), &[quarry]);
        }
    }
    play.run_until(u.int(20..=50));
}

/// Units lose their target, on the way or at it, and go on to the next or have none.
pub fn falling_tower(u: &mut Unstructured, play: &mut Play) {
    let (spot, side) = (play.arena.spot(u), u.side());
    let places = [spot.point(u.int(1500..=4000), 0), spot.point(5000, u.int(-3000..=3000))];
    let towers = places.map(|pos| play.objective(u, side, pos));
    let fall = u.int(1..=20);
    for _ in 0..u.int(1..=3) {
        let pos = u.around(spot.at, 1000);
        let id = play.send(0, play.any_troop(u, side, pos), &towers[..u.pick(&[2, 1])]);
        if u.chance(1, 4) {
            play.event(u.about(fall), id, Action::Targets { targets: vec![towers[1]] });
        }
    }
    play.event(fall, towers[0], Action::Remove);
    if u.chance(1, 3) {
        play.event(fall + u.int(0..=3), towers[1], Action::Remove);
    }
    play.run_until(fall + u.int(5..=40));
}

/// A stomper under buffs that overlap, with a clock that lands on its limits.
pub fn raged_stomper(u: &mut Unstructured, play: &mut Play) {
    let (spot, side, card) = (play.arena.spot(u), u.side(), u.pick(&[GOLEM, GIANT]));
    let goal = play.objective(u, side, spot.point(6000, 0));
    let mut unit = play.troop(u, card, side, spot.at);
    if u.chance(1, 6) {
        // The longest period, run through at the greatest rate.
        let period = *DURATION_MS.end();
        let id = play.send(0, Unit { speed: 1, stop_ms: period, wait_ms: period, ..unit }, &[goal]);
        play.buff(0, id, *PERCENT.end(), 300);
        return play.run_until(260);
    }
    if u.chance(2, 3) {
        unit.stop_ms = u.about_one_of(&[100, 2, 1, 50, 130, 200]).max(1);
        unit.wait_ms = u.about_one_of(&[100, 1, 50, unit.stop_ms]);
    }
    let id = play.send(0, unit, &[goal]);
    for _ in 0..u.int(1..=7) {
        play.buff(u.int(0..=25), id, incidents::percent(u), u.int(1..=25));
    }
    if u.chance(1, 4) {
        // A pile of buffs, each of which outdoes those before it.
        let tick = u.int(0..=25);
        (0..u.magnitude(4..=70)).for_each(|more| play.buff(tick, id, 130 + 5 * more, 10));
    }
    play.run_until(u.int(30..=70));
}

/// A unit digs its way under others, which wait for it to surface.
pub fn tunnel(u: &mut Unstructured, play: &mut Play) {
    let spot = if u.chance(1, 2) { play.arena.shore(u) } else { play.arena.spot(u) };
    let (side, speed) = (u.side(), tunnel_speed(u));
    let length = (speed * u.int(0..=16)).min(7000);
    let (from, to) =
        (spot.point(-length / 3, 0), u.around(spot.point(length * 2 / 3, 0), length / 3));
    let near = u.around(to, 3000);
    let goal = play.objective(u, side, near);
    let (hunters_before, hunters_after) = (u.int(0..=1), u.int(0..=1));
    let miner = play.next_id(hunters_before);
    let hunt = |u: &mut Unstructured, play: &mut Play, count, near: Point| {
        for _ in 0..count {
            let pos = u.around(near, 1000);
            play.send(0, play.any_troop(u, 1 - side, pos), &[miner, goal][..u.int(1..=2)]);
        }
    };
    hunt(u, play, hunters_before, spot.at);
    let tunnel = Some(Tunnel { to: play.arena.snapped(u, to), speed });
    let unit = Unit { tunnel, deploy_ms: u.pick(&[0, 100, 300]), ..play.any_troop(u, side, from) };
    play.send(u.int(0..=2), unit, &[goal]);
    hunt(u, play, hunters_after, to);
    play.run_until(u.int(20..=40));
}

fn tunnel_speed(u: &mut Unstructured) -> i64 {
    match u.int(0..=5) {
        0 => 650,
        1 | 2 => u.about_one_of(&[250, 500, 750, 125]),
        3 | 4 => u.int(30..=400),
        _ => u.extreme(TUNNEL_SPEED),
    }
}

/// Everyone goes for someone, and now and then there are hundreds of them.
pub fn melee(u: &mut Unstructured, play: &mut Play) {
    let most = u.weighted(&[(24, 8), (6, 24), (1, 100), (2, 240)]);
    let (centre, count) = (play.arena.point(u), play.arena.scaled(u.int(most / 2..=most)));
    let ids: Vec<i64> = (0..count).map(|skipped| play.next_id(skipped)).collect();
    for _ in 0..count {
        let (side, pos) = (u.side(), u.around(centre, 700 * count.isqrt().min(5)));
        let (tick, targets) = (u.pick(&[0, 0, 1, 6]), [u.pick(&ids), u.pick(&ids)]);
        let id = play.send(tick, play.any_troop(u, side, pos), &targets);
        match u.int(0..=7) {
            0..=4 => {}
            5 | 6 => play.event(tick, id, Action::Charge { on: true }),
            _ => play.event(u.int(1..=20), id, Action::Remove),
        }
    }
    play.run_until(u.int(15..=40));
}

/// About a power of two of units, with radii of about a power of two. Some come and go, so that the
/// count crosses that number both ways.
pub fn size_classes(u: &mut Unstructured, play: &mut Play) {
    let most = u.weighted(&[(2, 64), (1, 256)]);
    let (count, classes) = (about_a_power(u, 8..=most), cards::SizeClasses::draw(u));
    let (centre, spread) = (play.arena.point(u), u.pick(&[30, 300, 800]) * count.isqrt());
    let goal = play.objective(u, 0, centre);
    let mut bulk = bulk(u, 64 * (count as usize + 4));
    let u = bulk.as_mut().unwrap_or(u);
    for index in 0..count + 4 {
        let (side, pos) = (u.side(), u.around(centre, spread));
        let unit = play.any_troop(u, side, pos);
        let unit = Unit { radius: classes.radius(u, unit.radius), ..unit };
        let targets = &[goal][..usize::from(u.chance(8.min(count as u32), count as u32))];
        let id = play.send((index - count + 3).max(0), unit, targets);
        if index < 5 {
            play.event(7 + index, id, Action::Remove);
        }
    }
    play.run_until(if count > 100 { 8 } else { 14 });
}

/// From one end of the board to the other, with ranges and knockbacks to match.
pub fn long_march(u: &mut Unstructured, play: &mut Play) {
    let ([start, end], side) = (play.arena.ends(u), u.side());
    let goal = play.objective(u, side, end);
    let mut unit = Unit { speed: u.pick(&[1000, 120, 251]), ..play.any_troop(u, side, start) };
    if u.chance(1, 4) {
        unit.range = *REACH.end();
    }
    let id = play.send(0, unit, &[goal]);
    if u.chance(1, 2) {
        play.buff(u.int(0..=5), id, u.pick(&[*PERCENT.end(), 300]), u.int(1..=30));
    }
    if u.chance(2, 3) {
        play.knock(u.int(0..=10), id, u.pick(&[end, end, start]), u.pick(&[40_000, 40_000, 5000]));
    }
    play.run_until(u.int(10..=70));
}
