//! Section 3.3: separation.

use super::body::Body;
use super::neighbours::near;
use super::numbers::{ZERO, add, len, len2, scale, sub};
use crate::lanes::boundaries::*;
use crate::lanes::{Board, Point, rules};
use crate::observe::Observer;
use crate::report::{gt, min, note};

/// The push on unit `index`.
pub fn separate(
    board: &Board,
    bodies: &[Body],
    index: usize,
    observer: &mut dyn Observer,
) -> Point {
    let u = &bodies[index];
    let neighbours = near(board, bodies, index, (u.pos, u.radius + 20), observer);
    let shares: Vec<Point> = neighbours.iter().filter_map(|e| share(u, e, observer)).collect();
    if shares.is_empty() {
        return ZERO;
    }
    let sum = shares.iter().copied().fold(ZERO, add);
    let push = sum.map(|part| part / shares.len() as i64);
    note!(observer, if shares.len() == 1, PUSH, push);
    note!(observer, if shares.len() > 1, PUSH_MEAN, sum, number = shares.len(), push);
    if gt(observer, &PUSH, len2(push), 150 * 150) {
        note!(observer, PUSH_CAPPED, push = scale(push, 150));
        return scale(push, 150);
    }
    push
}

fn share(u: &Body, e: &Body, observer: &mut dyn Observer) -> Option<Point> {
    let sum = e.radius + if e.is_static { u.radius.min(500) } else { u.radius };
    note!(observer, if sum != e.radius + u.radius, SHARE_NARROWED, body = e.name, sum);
    let mut d = sub(u.pos, e.pos);
    if d == ZERO {
        d = if u.side == 0 { [0, -1] } else { [0, 1] };
        note!(observer, SHARE_COINCIDENT, body = e.name, d);
    }
    if gt(observer, &TOUCH, len2(d), sum * sum) {
        note!(observer, SHARE_APART, body = e.name, d, sum);
        return None;
    }
    let dist = len(d);
    let overlap = min(observer, &OVERLAP, sum - dist, 300);
    let weighted = overlap * e.mass / u.mass;
    let force = min(observer, &FORCE, weighted, 299) + 1;
    let share = d.map(|part| part * force / dist);
    note!(observer, if overlap != sum - dist, OVERLAP_CAPPED, body = e.name, from = sum - dist);
    note!(observer, if force != weighted + 1, FORCE_CAPPED, body = e.name);
    note!(observer, if !e.is_static, SHARE, body = e.name, d, sum, dist, mass = e.mass, force, share);
    note!(observer, if e.is_static, SHARE_STATIC, body = e.name, d, sum, dist, mass = e.mass, force, share);
    Some(share)
}
