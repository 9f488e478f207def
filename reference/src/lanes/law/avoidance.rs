//! Section 3.2: avoidance and decay.

use super::body::Body;
use super::neighbours::near;
use super::numbers::{add, dot, len2, sub};
use crate::lanes::boundaries::*;
use crate::lanes::{Board, Point, rules};
use crate::observe::Observer;
use crate::report::{cmp, ge, gt, lt, min, note};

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
    note!(observer, if let Some(waypoint) = waypoint, WAYPOINT, waypoint);
    let radius = min(observer, &NARROW, u.radius, 500);
    for e in near(board, bodies, index, (add(u.pos, u.facing), radius), observer) {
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
        bodies[index].offset = offset.signum() * min(observer, &OFFSET_MOST, offset.abs(), 200);
        note!(observer, if bodies[index].offset != offset, OFFSET_CLAMPED, offset = bodies[index].offset);
    }
    dropped
}

fn turn(u: &Body, e: &Body, observer: &mut dyn Observer) -> bool {
    let d = sub(e.pos, u.pos);
    lt(observer, &TURN, d[0] * u.facing[1] - d[1] * u.facing[0], 0)
}

fn covers(e: &Body, waypoint: Point, observer: &mut dyn Observer) -> bool {
    let distance = len2(sub(waypoint, e.pos));
    let covers = lt(observer, &WAYPOINT, distance, e.radius.pow(2));
    note!(observer, if covers, WAYPOINT_DROPPED, body = e.name, len2 = distance);
    covers
}

fn mover_vote(u: &Body, e: &Body, observer: &mut dyn Observer) -> Option<bool> {
    let along = dot(u.facing, e.facing);
    if !e.attacking && gt(observer, &ALONG, along, 0) {
        note!(observer, ABSTAIN_ALONG, body = e.name, dot = along);
        return None;
    }
    note!(observer, if e.attacking && along > 0, VOTE_ATTACKER, body = e.name);
    if u.charged && gt(observer, &HEAVIER, u.mass, e.mass) {
        note!(observer, ABSTAIN_LIGHTER, body = e.name, mass = e.mass);
        return None;
    }
    let sign = cmp(observer, &OFFSET_SIGN, e.offset, 0);
    if sign.is_ne() {
        let vote = sign.is_gt();
        note!(observer, VOTE_OFFSET, body = e.name, offset = e.offset, vote);
        return Some(vote);
    }
    let vote = turn(u, e, observer);
    note!(observer, VOTE_TURN, body = e.name, d = sub(e.pos, u.pos), vote);
    Some(vote)
}

pub fn decay(u: &mut Body, observer: &mut dyn Observer) {
    if ge(observer, &DECAY, u.offset.abs(), 10) {
        note!(observer, DECAY, from = u.offset);
        u.offset = u.offset.signum() * (u.offset.abs() - 10);
    } else {
        note!(observer, if u.offset != 0, DECAY_STOPS, from = u.offset);
        u.offset = 0;
    }
}
