//! Avoidance (3.2) and separation (3.3).

use super::board::{Arena, turn};
use super::body::Body;
use super::grid::Grid;
use crate::fault::Fault;
use crate::math::{V, ZERO, v};

/// All bodies by slot, with a grid for each frame.
#[derive(Default)]
pub struct Crowd {
    pub bodies: Vec<Body>,
    grids: [Grid; 2],
}

impl Crowd {
    pub fn start_tick(&mut self, arena: &Arena, slots: &[usize]) {
        self.grids[0].rebuild(arena, false, &self.bodies, slots);
        if arena.flips(1) {
            self.grids[1].rebuild(arena, true, &self.bodies, slots);
        }
    }

    /// Visits each neighbour that `me` interacts with, in no order, with its position and the lowest bucket shared.
    fn near(&self, arena: &Arena, me: usize, p: V, r: i64, mut visit: impl FnMut(&Body, V, V)) {
        let unit = &self.bodies[me];
        if !unit.tangible {
            return;
        }
        let mut found = 0;
        self.grids[usize::from(unit.flip)].query(p, r, |entry, shared| {
            let other = &self.bodies[entry.slot];
            if entry.slot == me || !other.tangible || other.flies != unit.flies {
                return;
            }
            if Fault::BoundedMotion.on() && (entry.start - p).len() > r + other.radius + 250 {
                return;
            }
            let pos = other.pos_in(arena, unit.flip);
            if (pos - p).len2() < (r + other.radius).pow(2) {
                found += 1;
                if !(Fault::SpillDropsOne.on() && found == 33) {
                    visit(other, pos, shared);
                }
            }
        });
    }

    /// Returns whether the waypoint is dropped.
    pub fn avoid(&mut self, arena: &Arena, me: usize, waypoint: Option<V>) -> bool {
        let unit = &self.bodies[me];
        let waypoint = waypoint.filter(|w| !(Fault::WaypointAtZero.on() && w.x == 0));
        let (mut deciding, mut dropped) = (None, false);
        self.near(arena, me, unit.pos + unit.facing, unit.radius.min(500), |other, pos, shared| {
            let mut vote = (pos - unit.pos).cross(unit.facing) < 0;
            if other.is_static {
                dropped |= waypoint.is_some_and(|w| (w - pos).len2() < other.radius.pow(2));
            } else {
                let same_way = !other.attacking
                    && unit.facing.dot(turn(other.facing, other.flip != unit.flip)) > 0;
                if same_way || unit.charged && unit.mass > other.mass {
                    return;
                }
                if other.offset != 0 {
                    vote = other.offset > 0;
                }
            }
            // Only the last voter counts, so a maximum does in place of a sort.
            let serial =
                if Fault::CreationOrderInAByte.on() { other.serial & 255 } else { other.serial };
            deciding = deciding.max(Some((other.is_static, shared.x, shared.y, serial, vote)));
        });
        if let Some((by_static, .., vote)) = deciding {
            let (offset, sign) = (&mut self.bodies[me].offset, if vote { 1 } else { -1 });
            if *offset == 0 {
                *offset = 200 * sign;
            } else if by_static {
                *offset = (*offset + 20 * sign).clamp(-200, 200);
            }
        }
        dropped
    }

    pub fn push(&self, arena: &Arena, me: usize) -> V {
        let unit = &self.bodies[me];
        let (mut total, mut shares) = (ZERO, 0u32);
        self.near(arena, me, unit.pos, unit.radius + 20, |other, pos, _| {
            let sum =
                other.radius + if other.is_static { unit.radius.min(500) } else { unit.radius };
            let d = if pos == unit.pos { v(0, -unit.forward()) } else { unit.pos - pos };
            if d.len2() <= sum * sum {
                let dist = d.len();
                let force = ((sum - dist).min(300) * other.mass / unit.mass).min(299) + 1;
                total = total + d.ratio(force, dist);
                shares += 1;
            }
        });
        let mean = match shares {
            0 => return ZERO,
            8.. if Fault::MeanByShift.on() && shares.is_power_of_two() => {
                v(total.x >> shares.ilog2(), total.y >> shares.ilog2())
            }
            _ => total.ratio(1, shares.into()),
        };
        if mean.len2() > 150 * 150 { mean.scale(150) } else { mean }
    }
}
