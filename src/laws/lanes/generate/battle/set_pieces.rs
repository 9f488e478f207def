//! Short stories that are measured out to the unit, for what a free one would almost never do.

use twinstep_reference::lanes::battle::{Action, Tunnel, Unit};
use twinstep_reference::lanes::limits::{RADIUS, REACH};
use twinstep_reference::lanes::{Building, CELL_SIZE, Mover, Point};

use super::play::Play;
use crate::laws::lanes::generate::aim::{Aim, Spot, minus, plus};
use crate::laws::lanes::generate::arena::centre_of;
use crate::laws::lanes::generate::cards;
use crate::laws::lanes::generate::contact::{BUCKET, MOVER_MARGIN, SEPARATION_MARGIN};
use crate::{Draw, Unstructured};

/// The radius of a unit whose only goal cell is the one with its target at the centre.
const SMALL: i64 = 100;

fn centred(spot: Spot) -> Spot {
    Spot { at: centre_of(spot.at), ..spot }
}

/// A target that stays where it is, and is in nobody's way if it may fly.
fn marker(play: &mut Play, side: i64, pos: Point) -> i64 {
    play.send(0, Unit { mover: Mover::Flyer, ..Unit::new(side, pos, 1, 0) }, &[])
}

/// Units appear on the very edge of their range, or so near that the last steps need no path.
pub fn exactly_in_range(u: &mut Unstructured, play: &mut Play) {
    let (pos, side) = (play.arena.point(u), u.side());
    let widest = *RADIUS.end();
    let radius = u.pick(&[500, 1000, 1, 100, widest]);
    let target = match u.chance(1, 2) {
        true => play.send(0, Unit::new(1 - side, pos, radius, 0), &[]),
        false => play.build(0, Building::new(1 - side, pos, radius)),
    };
    for _ in 0..u.int(1..=4) {
        let mut unit = Unit { continuous: u.chance(1, 3), ..play.any_troop(u, side, pos) };
        if u.chance(1, 3) {
            (unit.radius, unit.range) = (u.int(1..=500), u.int(0..=800));
        } else if radius == widest && u.chance(1, 2) {
            (unit.radius, unit.range) = (widest, *REACH.end());
        }
        let rim = u.rim(unit.range + unit.radius + radius);
        unit.range = rim.radius - unit.radius - radius;
        let beyond = rim.radius + u.int(1..=400);
        let steps = [(4, rim.point), (3, u.heading(beyond)), (1, [0, 0])];
        unit.pos = plus(pos, u.weighted(&steps));
        play.send(u.int(0..=2), unit, &[target]);
    }
    play.run_until(u.int(5..=25));
}

/// A unit walks straight at a large building, and ends a step on the very edge of its range with some
/// of its path left.
pub fn walk_into_range(u: &mut Unstructured, play: &mut Play) {
    let (spot, side) = (centred(play.arena.spot(u)), u.side());
    let (radius, girth) = (u.pick(&[1, 100, 500]), u.pick(&[1000, 1400, 2000]));
    let (speed, steps, range) = (u.pick(&[60, 90, 1]), u.int(2..=6), u.int(400..=900));
    let distance = girth + radius + range + steps * speed;
    let target = play.build(0, Building::new(1 - side, spot.point(distance, 0), girth));
    let mover = u.pick(&[Mover::Walker, Mover::Flyer]);
    play.send(
        0,
        Unit { range: u.about(range), mover, ..Unit::new(side, spot.at, radius, speed) },
        &[target],
    );
    play.run_until(steps + 3);
}

/// A target is knocked from out of range onto the very point where its hunter stands.
pub fn run_over(u: &mut Unstructured, play: &mut Play) {
    let spot = centred(play.arena.spot(u));
    // A knockback of 375 begins with a step of 100.
    let (side, radius) = (u.side(), u.int(1..=30));
    let target = play.send(0, Unit::new(1 - side, spot.point(100, 0), radius, 0), &[]);
    play.knock(0, target, spot.point(200, 0), 375);
    let hunter = Unit { range: u.int(0..=30), ..Unit::new(side, spot.at, radius, u.int(1..=90)) };
    play.send(0, hunter, &[target]);
    play.run_until(u.int(2..=8));
}

/// A continuous attacker's reach comes to about nothing, so it has a goal only if its target is
/// on the very centre of a cell.
pub fn no_reach(u: &mut Unstructured, play: &mut Play) {
    let (spot, side) = (centred(play.arena.spot(u)), u.side());
    let target = marker(play, 1 - side, spot.point(u.int(0..=1), 0));
    for _ in 0..u.int(1..=3) {
        let (pos, radius) = (u.around(spot.point(1500, 0), 800), u.int(1..=499));
        let unit = Unit { range: u.about(500 - radius), radius, ..play.any_troop(u, side, pos) };
        play.send(0, Unit { continuous: true, ..unit }, &[target]);
    }
    play.run_until(u.int(3..=10));
}

/// A frozen unit is shoved into its goal cell, or into water that may cut it off. It thaws with
/// its old path, in the tick in which its side's buildings change.
pub fn shoved(u: &mut Unstructured, play: &mut Play) {
    let (side, ticks, to_the_goal) = (u.side(), u.int(6..=9), u.chance(2, 3));
    let spot = centred(if to_the_goal { play.arena.spot(u) } else { play.arena.shore(u) });
    let target = marker(play, 1 - side, spot.point(if to_the_goal { 1500 } else { -1500 }, 0));
    // A push is 150 a tick, and must stop short of the unit's range.
    let start = if to_the_goal { 1500 - 200 - 150 * ticks } else { 0 };
    let unit = Unit { mass: 1, ..Unit::new(side, spot.point(start, 0), SMALL, 0) };
    let id = play.send(0, unit, &[target]);
    play.buff(1, id, -100, ticks);
    let shover = play.send(1, Unit::new(side, spot.point(start - 1, 0), 2000, 0), &[]);
    play.event(1 + ticks, shover, Action::Remove);
    let pos = play.arena.point(u);
    play.build(1 + ticks, cards::building(u, side, pos));
    play.run_until(ticks + u.int(2..=5));
}

/// Hops that come to about two leaps from their node, which is where they land.
pub fn measured_hops(u: &mut Unstructured, play: &mut Play) {
    for _ in 0..u.int(1..=3) {
        let (bank, side) = (centred(play.arena.shore(u)), u.side());
        let target = marker(play, 1 - side, bank.point(2 * CELL_SIZE, 0));
        // From the cell behind the bank it takes one step, and then hops.
        let (speed, jump_speed) = (u.int(0..=60), u.int(100..=250));
        let leaps = (1748 - speed) / jump_speed;
        let pos = bank.point(2 * CELL_SIZE - u.about(speed + leaps * jump_speed), 0);
        let unit = Unit { mover: Mover::Jumper, jump_speed, ..Unit::new(side, pos, SMALL, speed) };
        play.send(0, unit, &[target]);
        play.run_until(leaps + 3);
    }
}

/// Tunnels that come about as near to their first node as removes it.
pub fn measured_tunnels(u: &mut Unstructured, play: &mut Play) {
    for _ in 0..u.int(1..=3) {
        let (spot, side, speed) = (centred(play.arena.spot(u)), u.side(), u.int(60..=490));
        let dug = if speed > 250 { 250 } else { (748 / speed - 1) * speed };
        let pos = spot.point(CELL_SIZE - u.about(dug + speed + 1), 0);
        let tunnel = Some(Tunnel { to: spot.point(u.int(1..=4) * CELL_SIZE, 0), speed });
        play.send(0, Unit { tunnel, ..play.any_troop(u, side, pos) }, &[]);
    }
    play.run_until(u.int(12..=20));
}

/// A raged flyer comes down on a bystander from as far away as they can still share a bucket.
pub fn swoop(u: &mut Unstructured, play: &mut Play) {
    let (mut spot, side, radius) = (centred(play.arena.spot(u)), u.side(), u.int(1..=500));
    let (axis, square_end) = (usize::from(spot.ahead[0] == 0), radius + MOVER_MARGIN);
    let end = spot.point(square_end, 0)[axis];
    let to_next_bucket = if spot.ahead[axis] > 0 { -end } else { end + 1 }.rem_euclid(BUCKET);
    spot.at = spot.point(to_next_bucket, 0);
    let flyer = |pos, radius, speed| Unit {
        mover: Mover::Flyer,
        range: CELL_SIZE,
        ..Unit::new(side, pos, radius, speed)
    };
    let target = marker(play, 1 - side, spot.point(5000, 0));
    let id = play.send(0, flyer(spot.at, radius, 1000), &[target]);
    play.buff(0, id, u.int(140..=170), 1);
    let girth = u.pick(&[1000, 800, 500]);
    let gap = square_end + u.about(BUCKET - 1) + girth + SEPARATION_MARGIN;
    play.send(0, flyer(spot.point(gap, 0), girth, 0), &[]);
    play.run_until(2);
}

/// Both sides make the same move, each from its own seat. A memo of routes must tell them apart
/// wherever the board is not the same both ways up.
pub fn mirror_match(u: &mut Unstructured, play: &mut Play) {
    let spot = play.arena.spot(u);
    let end = play.arena.clamp(u.around(spot.point(4000, 0), 1500));
    let unit = play.any_troop(u, 0, spot.at);
    let [far_start, far_end] = [spot.at, end].map(|point| minus(play.arena.extent(), point));
    for (side, pos, end) in [(0, spot.at, end), (1, far_start, far_end)] {
        let target = marker(play, 1 - side, end);
        play.send(0, Unit { side, pos, ..unit.clone() }, &[target]);
    }
    play.run_until(u.int(3..=10));
}

/// Two units that hunt each other dig side by side, and surface in the same tick.
pub fn rendezvous(u: &mut Unstructured, play: &mut Play) {
    let (spot, length) = (centred(play.arena.spot(u)), u.int(0..=4) * CELL_SIZE);
    let ids = [play.next_id(0), play.next_id(1)];
    for (side, aside) in [(0, 0), (1, 4 * CELL_SIZE)] {
        let tunnel = Some(Tunnel { to: spot.point(length, aside), speed: 650 });
        let unit = Unit { tunnel, ..cards::KNIGHT.at(side, spot.point(0, aside)) };
        play.send(0, unit, &[ids[1 - side as usize]]);
    }
    play.run_until(u.int(6..=10));
}

/// A path ends in the first cell or the last, which code takes for the end of a list. Then a
/// building goes up across it, or one that it goes round comes down.
pub fn into_a_corner(u: &mut Unstructured, play: &mut Play) {
    let (corner, inward) = u.weighted(&[(3, ([0, 0], 1)), (1, (play.arena.extent(), -1))]);
    let (end, side) = (centre_of(play.arena.clamp(corner)), u.side());
    let way = [(); 2].map(|()| inward * u.int(1000..=2500));
    let target = marker(play, 1 - side, end);
    play.send(0, Unit::new(side, plus(plus(end, way), way), SMALL, u.pick(&[60, 0])), &[target]);
    let (building, tick) = (Building::new(side, plus(end, way), u.int(300..=700)), u.int(1..=4));
    let id = play.build(u.pick(&[tick, tick, 0]), building);
    play.event(tick + 2, id, Action::Remove);
    play.run_until(tick + 4);
}
