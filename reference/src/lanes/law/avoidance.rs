//! Section 3.2: avoidance and decay.

use super::body::Body;
use super::neighbours::near;
use super::numbers::{add, dot, len2, sub};
use crate::lanes::{Board, Point};
use crate::observe::Observer;

/// Changes the offset of unit `index`, and says whether its waypoint is dropped.
pub fn avoid(
    board: &Board,
    bodies: &mut [Body],
    index: usize,
    waypoint: Option<Point>,
    observer: &mut dyn Observer,
) -> bool {
    let u = bodies[index];
    let (mut static_votes, mut mover_votes, mut dropped) = (Vec::new(), Vec::new(), false);
    waypoint.into_iter().for_each(|waypoint| note!(observer, WAYPOINT, waypoint));
    edge!(observer, NARROW, u.radius, 500);
    for e in near(board, bodies, index, (add(u.pos, u.facing), u.radius.min(500)), observer) {
        if e.is_static {
            let vote = turn(&u, &e, observer);
            note!(observer, VOTE_STATIC, body = e.name, d = sub(e.pos, u.pos), vote);
            static_votes.push(vote);
            dropped |= waypoint.is_some_and(|waypoint| covers(&e, waypoint, observer));
        } else {
            mover_votes.extend(mover_vote(&u, &e, observer));
        }
    }
    note!(observer, if [true, false].iter().all(|v| static_votes.contains(v) || mover_votes.contains(v)), VOTES_SPLIT);
    let Some(&vote) = static_votes.last().or(mover_votes.last()) else { return dropped };
    if u.offset == 0 {
        bodies[index].offset = if vote { 200 } else { -200 };
        note!(observer, OFFSET_SET, vote, offset = bodies[index].offset);
    } else if static_votes.is_empty() {
        note!(observer, OFFSET_KEPT, offset = u.offset);
    } else {
        let offset = u.offset + if vote { 20 } else { -20 };
        note!(observer, OFFSET_NUDGED, vote, offset);
        note!(observer, if offset.abs() > 200, OFFSET_CLAMPED);
        edge!(observer, OFFSET_MOST, offset.abs(), 200);
        bodies[index].offset = offset.clamp(-200, 200);
    }
    dropped
}

fn turn(u: &Body, e: &Body, observer: &mut dyn Observer) -> bool {
    let d = sub(e.pos, u.pos);
    let cross = d[0] * u.facing[1] - d[1] * u.facing[0];
    edge!(observer, TURN, cross, 0);
    cross < 0
}

fn covers(e: &Body, waypoint: Point, observer: &mut dyn Observer) -> bool {
    let distance = len2(sub(waypoint, e.pos));
    edge!(observer, WAYPOINT, distance, e.radius.pow(2));
    note!(observer, if distance < e.radius.pow(2), WAYPOINT_DROPPED, body = e.name, len2 = distance);
    distance < e.radius.pow(2)
}

fn mover_vote(u: &Body, e: &Body, observer: &mut dyn Observer) -> Option<bool> {
    let along = dot(u.facing, e.facing);
    edge!(observer, if !e.attacking, ALONG, along, 0);
    if !e.attacking && along > 0 {
        note!(observer, ABSTAIN_ALONG, body = e.name, dot = along);
        return None;
    }
    note!(observer, if along > 0, VOTE_ATTACKER, body = e.name);
    edge!(observer, if u.charged, HEAVIER, u.mass, e.mass);
    if u.charged && u.mass > e.mass {
        note!(observer, ABSTAIN_LIGHTER, body = e.name, mass = e.mass);
        return None;
    }
    edge!(observer, OFFSET_SIGN, e.offset, 0);
    if e.offset != 0 {
        note!(observer, VOTE_OFFSET, body = e.name, offset = e.offset, vote = e.offset > 0);
        return Some(e.offset.is_positive());
    }
    let vote = turn(u, e, observer);
    note!(observer, VOTE_TURN, body = e.name, d = sub(e.pos, u.pos), vote);
    Some(vote)
}

pub fn decay(u: &mut Body, observer: &mut dyn Observer) {
    edge!(observer, DECAY, u.offset.abs(), 10);
    note!(observer, if u.offset.abs() >= 10, DECAY, from = u.offset);
    note!(observer, if (1..10).contains(&u.offset.abs()), DECAY_STOPS, from = u.offset);
    u.offset = u.offset.signum() * (u.offset.abs() - 10).max(0);
}
