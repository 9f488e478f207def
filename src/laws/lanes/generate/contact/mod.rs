//! Contact worlds. A theme builds a crowd round the origin and then says where on the board that
//! origin goes, so that it can line the crowd up with a shore, an edge or a bucket.

mod crowd;
mod scenes;

use twinstep_reference::lanes::contact::{Body, Case, Motion};
use twinstep_reference::lanes::limits::{DIRECTION, MASS, OFFSET, RADIUS, SPEED};
use twinstep_reference::lanes::{Building, Point};

use self::crowd::Crowd;
use super::aim::{Aim, limited, minus, plus};
use super::arena::{Arena, Shape};
use super::{cards, inputs};
use crate::laws::edges::{about_a_power, bulk};
use crate::laws::inputs::with_special_values;
use crate::laws::lanes::Contact;
use crate::laws::lanes::kinds::choices::layers;
use crate::{Draw, Scope, Unstructured};

const SHAPES: [(u32, Shape); 10] = [
    (1000, Shape::Standard),
    (120, Shape::Tiny),
    (400, Shape::Small),
    (250, Shape::Medium),
    (60, Shape::Thin),
    (160, Shape::Long),
    (150, Shape::Binary),
    (12, Shape::LargeBinary),
    (8, Shape::Large),
    (2, Shape::Vast),
];

/// The side of a bucket.
pub(super) const BUCKET: i64 = 1024;
/// How much wider than its radius a mover's square of buckets is.
pub(super) const MOVER_MARGIN: i64 = 250;
/// How much further than its radius a unit looks for separation.
pub(super) const SEPARATION_MARGIN: i64 = 20;
/// The most of a unit's radius that counts in avoidance, and against a static.
const CORE: i64 = 500;

/// Fills the crowd, and gives the place of its origin.
type Theme = fn(&mut Unstructured, &Arena, &mut Crowd) -> Point;

/// Makes a valid contact world within the scope.
pub fn contact(u: &mut Unstructured, scope: &Scope) -> Case {
    let arena = Arena::draw(u, scope, &SHAPES);
    let is_long = arena.board.cols().max(arena.board.rows()) > 130;
    let themes: [(u32, Theme); 14] = [
        (18, in_the_open),
        (24, on_bucket_edges),
        (14, round_a_building),
        (10, on_the_shore),
        (8, at_the_edge),
        (if is_long { 30 } else { 1 }, far_apart),
        (7, scenes::rush),
        (3, scenes::closing_in),
        (if is_long { 30 } else { 3 }, scenes::looking_out),
        (3, scenes::full_push),
        (3, scenes::arrival),
        (3, scenes::brink),
        (u32::from(arena.is_full_size()), dust),
        (2 * u32::from(arena.is_full_size()), size_classes),
    ];
    let mut crowd = Crowd::new(u);
    let origin = u.weighted(&themes)(u, &arena, &mut crowd);
    let mut bodies: Vec<Body> =
        crowd.bodies.iter().take(arena.room()).map(|&body| placed(&arena, origin, body)).collect();
    bodies.splice(..0, arena.padding(u, bodies.len()).into_iter().map(Body::from));
    let case = Case { board: arena.board, rules: arena.rules, bodies };
    with_special_values::<Contact>(u, case, scope, inputs::of_contact)
}

/// The body moved from the origin to its place, and brought within the limits.
fn placed(arena: &Arena, origin: Point, body: Body) -> Body {
    let place = |point| arena.clamp(plus(origin, point));
    let motion = body.motion.map(|motion| Motion {
        flies: if let [only] = *layers(&arena.scope) { only } else { motion.flies },
        facing: motion.facing.map(|part| limited(part, DIRECTION)),
        segment: motion.segment.map(|part| limited(part, DIRECTION)),
        offset: limited(motion.offset, OFFSET),
        speed: limited(motion.speed, SPEED),
        aim: place(motion.aim),
        waypoint: motion.waypoint.map(place),
        ..motion
    });
    let (radius, mass) = (limited(body.radius, RADIUS), limited(body.mass, MASS));
    Body { pos: place(body.pos), radius, mass, motion, ..body }
}

/// Adds a crowd of the usual size: mostly a handful, sometimes a heap, and rarely hundreds.
fn gather(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) {
    let sizes = [(450, 2..=5), (390, 6..=14), (140, 15..=60), (5, 61..=130), (6, 125..=270)];
    let sizes = u.weighted(&sizes);
    let count = arena.scaled(u.int(sizes));
    crowd.grow(u, count);
}

/// A point with room round it, where the board has any and the case is not drawn to a corner.
fn inland(u: &mut Unstructured, arena: &Arena) -> Point {
    if arena.corner.is_some() {
        return arena.point(u);
    }
    arena.extent().map(|extent| {
        let margin = (extent / 2).min(2000);
        u.int(margin..=extent - margin)
    })
}

/// An origin near `near` that puts `point` on the first or the last unit of a bucket.
fn aligned(u: &mut Unstructured, near: Point, point: Point) -> Point {
    let edge = plus(near, point).map(|part| (part + BUCKET / 2) / BUCKET * BUCKET);
    minus(edge.map(|part| part - u.int(0..=1)), point)
}

fn in_the_open(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    gather(u, arena, crowd);
    inland(u, arena)
}

/// One body's square of buckets, or the square in which it looks, ends where a bucket does.
fn on_bucket_edges(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    let near = in_the_open(u, arena, crowd);
    let body = u.pick(&crowd.bodies);
    let (centre, half_width) = match (body.motion, u.int(0..=5)) {
        (None, _) => (body.pos, body.radius),
        (Some(_), 0..=2) => (body.pos, body.radius + MOVER_MARGIN),
        (Some(motion), 3 | 4) => (plus(body.pos, motion.facing), body.radius.min(CORE)),
        (Some(_), _) => (body.pos, body.radius + SEPARATION_MARGIN),
    };
    // The low edges decide the order of the votes.
    let corner = centre.map(|part| part + half_width * u.pick(&[-1, -1, -1, 1]));
    aligned(u, near, corner)
}

fn round_a_building(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    let origin;
    if arena.board.is_standard() && u.chance(2, 3) {
        origin = u.pick(&Building::TOWERS).pos;
        let towers = Building::TOWERS.map(|it| Building { pos: minus(it.pos, origin), ..it });
        crowd.bodies.extend(towers.map(Body::from));
    } else {
        origin = inland(u, arena);
        let side = u.side();
        crowd.bodies.push(cards::building(u, side, [0, 0]).into());
    }
    crowd.features.waypoints = 6;
    gather(u, arena, crowd);
    origin
}

fn on_the_shore(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    crowd.features.deploying = u.pick(&[8, 4]);
    gather(u, arena, crowd);
    arena.shore(u).point(-u.int(0..=400), 0)
}

fn at_the_edge(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    gather(u, arena, crowd);
    arena.edge(u).point(-u.int(0..=600), 0)
}

/// Two crowds that make for each other, from so far that a squared distance overflows 32 bits, or
/// wraps round to nearly nothing.
fn far_apart(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    let [origin, end] = arena.ends(u);
    let most = u.pick(&[i64::from(i32::MAX), 1 << 16, 1 << 15]);
    let far = minus(end, origin).map(|part| part.clamp(-most, most));
    let count = u.int(2..=8);
    crowd.grow(u, count);
    for body in &mut crowd.bodies {
        let [here, there] = u.pick(&[[[0, 0], far], [far, [0, 0]]]);
        body.pos = plus(body.pos, here);
        if let Some(motion) = &mut body.motion {
            motion.aim = plus(motion.aim, there);
        }
    }
    origin
}

/// Scores of pairs, all so small that a grid which is sized by its bodies has nothing to go on.
fn dust(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    for _ in 0..u.int(60..=80) {
        let middle = u.jitter(2000);
        for _ in 0..2 {
            let pos = u.around(middle, 8);
            crowd.bodies.push(Body { radius: u.magnitude(1..=15), ..crowd.mover(u, pos) });
        }
    }
    inland(u, arena)
}

/// About a power of two of bodies, or of neighbours in a heap, with radii of about a power of two.
/// A tuned engine changes its method at such a count, and its method sorts bodies by such a size.
fn size_classes(u: &mut Unstructured, arena: &Arena, crowd: &mut Crowd) -> Point {
    let most = u.weighted(&[(20, 64), (20, 256), (1, 512)]);
    let count = about_a_power(u, 8..=most) + u.pick(&[0, 0, 1, 5]);
    let (classes, spread) = (cards::SizeClasses::draw(u), u.pick(&[0, 300, 800]));
    let mut bulk = bulk(u, 64 * count as usize);
    let u = bulk.as_mut().unwrap_or(u);
    for _ in 0..count {
        let pos = u.jitter(20 + spread * count.isqrt());
        let mut body = crowd.mover(u, pos);
        body.radius = classes.radius(u, body.radius);
        body.motion = body.motion.filter(|_| !u.chance(crowd.features.statics.into(), 8));
        crowd.bodies.push(body);
    }
    inland(u, arena)
}
