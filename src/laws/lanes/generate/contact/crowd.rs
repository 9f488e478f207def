//! A crowd that grows a body at a time, each dropped at random or aimed at one that is there.
//!
//! A unit sees the bodies after it where they started. So a newcomer that is put exactly on an
//! earlier unit's boundary is still there when that unit looks.

use twinstep_reference::lanes::contact::{Body, Motion};
use twinstep_reference::lanes::limits::SPEED;
use twinstep_reference::lanes::{Point, new_facing};

use super::{CORE, SEPARATION_MARGIN};
use crate::laws::lanes::generate::aim::{Aim, minus, plus, stretched, times};
use crate::laws::lanes::generate::cards;
use crate::{Draw, Unstructured};

/// How many bodies in eight have each trait. Most traits are off in most crowds, since one that is
/// always on hides what happens without it.
pub struct Features {
    pub statics: u8,
    pub flies: u8,
    pub deploying: u8,
    pub attacking: u8,
    pub charged: u8,
    pub intangible: u8,
    pub idle: u8,
    pub offsets: u8,
    pub waypoints: u8,
    pub odd_sizes: u8,
    pub odd_facings: u8,
    pub odd_steps: u8,
    pub aimed: u8,
}

impl Features {
    fn draw(u: &mut Unstructured) -> Self {
        let mut rate = |percent_on, rates: &[u8]| {
            if u.chance(percent_on, 100) { u.pick(rates) } else { 0 }
        };
        Self {
            statics: rate(50, &[1, 2, 4]),
            flies: rate(25, &[2, 4, 7]),
            deploying: rate(30, &[2, 4, 8]),
            attacking: rate(45, &[1, 2, 4]),
            // Some engines lack these two, so together they stay under a quarter of the worlds.
            charged: rate(14, &[4, 8]),
            intangible: rate(10, &[1, 3]),
            idle: rate(50, &[2, 4, 8]),
            offsets: rate(70, &[2, 5, 8]),
            waypoints: rate(50, &[4, 8]),
            odd_sizes: rate(45, &[2, 8]),
            odd_facings: rate(35, &[3, 8]),
            odd_steps: rate(40, &[3, 8]),
            aimed: rate(75, &[3, 6, 8]),
        }
    }
}

fn has(u: &mut Unstructured, eighths: u8) -> bool {
    eighths > 0 && u.int(0..=7) + eighths >= 8
}

pub struct Crowd {
    pub bodies: Vec<Body>,
    pub features: Features,
}

impl Crowd {
    pub fn new(u: &mut Unstructured) -> Self {
        Self { bodies: Vec::new(), features: Features::draw(u) }
    }

    /// Adds this many bodies, in a heap, a crowd or a loose field.
    pub fn grow(&mut self, u: &mut Unstructured, count: i64) {
        let spread = u.pick(&[250, 400, 100, 600, 30]) * (count + 1).isqrt();
        for _ in 0..count {
            let pos = u.jitter(spread);
            let mut body = self.mover(u, pos);
            if has(u, self.features.statics) {
                body =
                    Body { tangible: body.tangible, ..cards::building(u, body.side, pos).into() };
            }
            if !self.bodies.is_empty() && has(u, self.features.aimed) {
                let earlier = u.int(0..=self.bodies.len() - 1);
                aim_at(u, &self.bodies[earlier], &mut body);
            }
            self.bodies.push(body);
        }
        self.give_waypoints(u);
    }

    /// A mover with this crowd's traits, which is not yet part of it.
    pub fn mover(&self, u: &mut Unstructured, pos: Point) -> Body {
        let (features, side, card) = (&self.features, u.side(), u.pick(&cards::DECK));
        let (radius, mass) = match has(u, features.odd_sizes) {
            true => (cards::odd_radius(u), cards::odd_mass(u)),
            false => (card.radius, card.mass),
        };
        let mut motion = Motion {
            flies: has(u, features.flies),
            deploying: has(u, features.deploying),
            attacking: has(u, features.attacking),
            charged: has(u, features.charged),
            facing: if has(u, features.odd_facings) { odd_facing(u) } else { facing(u, side) },
            offset: if has(u, features.offsets) { offset(u) } else { 0 },
            ..Motion::new(side, pos)
        };
        if has(u, features.odd_steps) {
            take_an_odd_step(u, &mut motion);
        } else if !(motion.deploying || motion.attacking || has(u, features.idle)) {
            let ahead = stretched(u.around(motion.facing, 100), u.int(300..=1600));
            motion.aim = plus(pos, ahead);
            motion.segment = stretched(ahead, 256);
            motion.speed = card.speed;
        }
        let tangible = !has(u, features.intangible);
        Body { side, pos, radius, mass, tangible, motion: Some(motion) }
    }

    /// Gives movers a waypoint: their aim, or a point in or on the rim of the nearest static.
    fn give_waypoints(&mut self, u: &mut Unstructured) {
        let statics: Vec<usize> =
            (0..self.bodies.len()).filter(|&index| self.bodies[index].motion.is_none()).collect();
        for index in 0..self.bodies.len() {
            let Body { pos, motion: Some(mut motion), .. } = self.bodies[index] else { continue };
            if !has(u, self.features.waypoints) {
                continue;
            }
            let gap = |&&other: &&usize| {
                let [x, y] = minus(self.bodies[other].pos, pos);
                x.abs() + y.abs()
            };
            motion.waypoint = Some(match (statics.iter().min_by_key(gap), u.int(0..=4)) {
                (None, _) | (_, 0) => motion.aim,
                (Some(&other), 1 | 2) => {
                    u.around(self.bodies[other].pos, self.bodies[other].radius)
                }
                (Some(&other), _) => {
                    let rim = u.rim(self.bodies[other].radius);
                    self.bodies[other].radius = rim.radius;
                    plus(self.bodies[other].pos, rim.point)
                }
            });
            self.bodies[index].motion = Some(motion);
        }
    }
}

fn facing(u: &mut Unstructured, side: i64) -> Point {
    if u.chance(2, 3) { u.heading(256) } else { new_facing(side) }
}

/// A facing that is not of length 256. Tiny ones bring dot and cross products within 1 of zero.
fn odd_facing(u: &mut Unstructured) -> Point {
    match u.int(0..=3) {
        0 | 1 => u.jitter(1),
        2 => u.jitter(256),
        _ => [(); 2].map(|()| u.pick(&[256, -256, 0, 1, -1])),
    }
}

fn offset(u: &mut Unstructured) -> i64 {
    let size = match u.int(0..=3) {
        0 | 1 => 10 * u.int(1..=20),
        // Where decay stops, where a static's 20 changes the sign, and where it is clamped.
        2 => u.about_one_of(&[2, 10, 20, 180, 199]),
        _ => u.int(1..=200),
    };
    size * u.sign()
}

/// An aim, a speed and a segment about where `min(speed, dist, 250)` changes hands, or anywhere.
fn take_an_odd_step(u: &mut Unstructured, motion: &mut Motion) {
    motion.speed = match u.int(0..=3) {
        0 => u.int(0..=300),
        1 => u.about(250),
        2 => u.int(250..=1000),
        _ => u.extreme(SPEED),
    };
    let distance = match u.int(0..=5) {
        0 => u.int(0..=3000),
        1 => u.about(motion.speed),
        2 => u.about(250),
        3 => u.int(0..=3),
        _ => u.magnitude(100..=40_000),
    };
    // Far off, a root in single precision cannot tell a rim from the point just inside it.
    let ahead = if u.chance(1, 3) { u.rim(distance).point } else { u.heading(distance) };
    motion.aim = plus(motion.aim, ahead);
    motion.segment = if u.chance(1, 3) { odd_facing(u) } else { stretched(ahead, 256) };
}

/// Moves a newcomer, and may resize it, to where a comparison of the pair is on its boundary.
fn aim_at(u: &mut Unstructured, earlier: &Body, body: &mut Body) {
    let (old_pos, core) = (body.pos, earlier.radius.min(CORE));
    let facing = earlier.motion.map_or([0, 0], |motion| motion.facing);
    // The part of `sum` that the earlier body brings, or all of it if that body is the static.
    let girth = match (earlier.motion, body.motion) {
        (Some(_), None) => core,
        (None, Some(_)) => earlier.radius + body.radius.min(CORE) - body.radius,
        _ => earlier.radius,
    };
    let step = match u.int(0..=11) {
        0..=2 => on_the_rim(u, body, girth),
        3 | 4 => plus(facing, on_the_rim(u, body, core)),
        5 => on_the_rim(u, body, earlier.radius + SEPARATION_MARGIN),
        6 => {
            let most = u.int(0..=1);
            u.jitter(most)
        }
        7 | 8 => {
            // Dead ahead or just beside it, where the vote changes sides.
            let (ahead, most) = (times(facing, u.int(1..=3)), u.int(0..=1));
            u.around(ahead, most)
        }
        _ => {
            // Equal masses make the force the overlap, so its caps come into play.
            body.mass = if u.chance(2, 3) { earlier.mass } else { u.about(earlier.mass) };
            let overlap = u.about_one_of(&[149, 299, 300, 1]);
            u.heading(girth + body.radius - overlap)
        }
    };
    body.pos = plus(earlier.pos, step);
    if let Some(motion) = &mut body.motion {
        motion.aim = plus(motion.aim, minus(body.pos, old_pos));
        if u.chance(1, 4) {
            motion.facing = u.turned(facing);
        }
    }
}

/// A step to where the body just touches a circle of this radius.
fn on_the_rim(u: &mut Unstructured, body: &mut Body, radius: i64) -> Point {
    let rim = u.rim(radius + body.radius);
    body.radius = rim.radius - radius;
    rim.point
}
