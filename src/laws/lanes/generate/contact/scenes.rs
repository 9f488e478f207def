//! Set pieces of two or three bodies, for what a random crowd would almost never do.

use twinstep_reference::lanes::Point;
use twinstep_reference::lanes::contact::{Body, Motion};

use super::crowd::Crowd;
use super::{BUCKET, CORE, MOVER_MARGIN, SEPARATION_MARGIN, aligned, inland};
use crate::laws::lanes::generate::aim::{AXES, Aim, Spot, plus, stretched, times};
use crate::laws::lanes::generate::arena::Arena;
use crate::laws::lanes::generate::cards;
use crate::laws::lanes::kinds::choices::layers;
use crate::{Draw, Unstructured};

/// The longest step, and the strongest push.
const STRIDE: i64 = 250;
const PUSH: i64 = 150;

/// A mover of the crowd's sizes and offsets that stands still on the ground.
fn standing(u: &mut Unstructured, crowd: &Crowd, pos: Point) -> (Body, Motion) {
    let body = Body { tangible: true, ..crowd.mover(u, pos) };
    let offset = body.motion.map_or(0, |motion| motion.offset);
    (body, Motion { offset, ..Motion::new(body.side, pos) })
}

fn add(crowd: &mut Crowd, body: Body, motion: Motion) {
    crowd.bodies.push(Body { motion: Some(motion), ..body });
}

fn any_way(u: &mut Unstructured) -> Spot {
    Spot { at: [0, 0], ahead: u.pick(&AXES) }
}

/// A unit strides and is pushed out of its square of buckets, into the reach of a later one. Then
/// it is seen only if the two squares share a bucket, and here they only just do or do not.
pub fn rush(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    let line = any_way(u);
    let (runner, motion) = standing(u, crowd, line.at);
    let (aim, facing) = (line.point(1000, 0), times(line.ahead, 256));
    let motion = Motion { aim, facing, speed: STRIDE, offset: 0, attacking: true, ..motion };
    add(crowd, Body { mass: 1, ..runner }, motion);

    let (watcher, motion) = standing(u, crowd, line.at);
    let square_end = runner.radius + MOVER_MARGIN;
    let sight = match u.chance(1, 2) {
        true => 256 + watcher.radius.min(CORE),
        false => watcher.radius + SEPARATION_MARGIN,
    };
    let gap = if u.chance(1, 3) { u.int(0..=PUSH) } else { u.int(0..=2) };
    let pos = line.point(square_end + gap + sight, u.int(-40..=40));
    let motion = Motion { aim: pos, facing: times(line.ahead, -256), ..motion };
    add(crowd, Body { pos, ..watcher }, motion);

    let (pusher, motion) = standing(u, crowd, line.point(-1, 0));
    add(crowd, pusher, motion);
    let (near, edge) = (inland(u, arena), line.point(square_end + u.pick(&[0, gap]), 0));
    aligned(u, near, edge)
}

/// A unit strides and is pushed at a later one, and ends only just in its sight. A search that goes
/// by where bodies started must allow for all of that move.
pub fn closing_in(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    let (line, speed) = (any_way(u), u.pick(&[STRIDE, STRIDE, 60, 90, 120]));
    let (runner, motion) = standing(u, crowd, line.at);
    let (aim, facing) = (line.point(1000, 0), times(line.ahead, 256));
    let motion = Motion { aim, facing, speed, offset: 0, attacking: true, ..motion };
    add(crowd, Body { mass: 1, ..runner }, motion);

    let (watcher, motion) = standing(u, crowd, line.at);
    let sight = watcher.radius.max(256 + watcher.radius.min(CORE));
    let pos = line.point(speed + PUSH + runner.radius + sight - u.magnitude(1..=30), 0);
    let motion = Motion { aim: pos, facing: times(line.ahead, -256), offset: 0, ..motion };
    add(crowd, Body { pos, ..watcher }, motion);

    let (pusher, motion) = standing(u, crowd, line.point(-1, 0));
    add(crowd, pusher, motion);
    inland(u, arena)
}

/// A small unit at the edge looks off the board, where there are no buckets, beside a body that
/// it would otherwise avoid.
pub fn looking_out(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    let edge = arena.edge(u);
    let line = Spot { at: [0, 0], ..edge };
    let (unit, motion) = standing(u, crowd, line.at);
    let radius = u.int(1..=200);
    add(crowd, Body { radius, ..unit }, Motion { facing: times(line.ahead, 256), ..motion });
    let (side, pos) = (u.side(), line.point(-u.int(0..=100), u.int(-100..=100)));
    crowd.bodies.push(cards::building(u, side, pos).into());

    // The buckets run on past the far edges, to the next multiple of their size.
    let axis = usize::from(line.ahead[0] == 0);
    let overhang =
        if line.ahead[axis] > 0 { (-arena.extent()[axis]).rem_euclid(BUCKET) } else { 0 };
    let inset = if u.chance(1, 3) { u.int(0..=256) } else { u.about(255 - radius - overhang) };
    edge.point(-inset.max(0), 0)
}

/// One share of about the length at which a push is cut short.
pub fn full_push(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    // Squared lengths of 150², one more, and the nearest below.
    let push: Point = u.pick(&[[0, 150], [90, 120], [1, 150], [17, 149], [83, 125], [61, 137]]);
    let (unit, motion) = standing(u, crowd, [0, 0]);
    let unit = Body { radius: u.int(400..=750), ..unit };
    add(crowd, unit, motion);
    // A share is truncated, so aim at the middle of the values that give it.
    let middle = u.turned(push.map(|part| 2 * part + part.signum()));
    let overlap = PUSH - u.int(0..=1);
    let pos = stretched(middle, 2 * unit.radius - overlap + 1);
    add(crowd, Body { pos, ..unit }, Motion { aim: pos, ..motion });
    inland(u, arena)
}

/// Units, each alone, whose step ends about where the aim counts as reached.
pub fn arrival(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    for &flies in layers(&arena.scope) {
        let (unit, motion) = standing(u, crowd, [0, 0]);
        let (segment, speed) = (u.heading(256), u.pick(&[60, 0, 120]));
        let beyond = if segment.contains(&0) { u.about(1000) } else { u.int(998..=1012) };
        let aim = stretched(segment, beyond + speed);
        add(crowd, unit, Motion { flies, aim, segment, speed, ..motion });
    }
    inland(u, arena)
}

/// Units, each alone, whose step ends about on the last point before water or the board's edge.
pub fn brink(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    let (brink, speed) =
        (if u.chance(1, 2) { arena.edge(u) } else { arena.shore(u) }, u.int(1..=100));
    for &flies in layers(&arena.scope) {
        let pos = times(brink.ahead, -u.about(speed));
        let (unit, motion) = standing(u, crowd, pos);
        let aim = plus(pos, times(brink.ahead, 1000));
        add(crowd, unit, Motion { flies, aim, speed, deploying: u.chance(3, 4), ..motion });
    }
    brink.at
}
