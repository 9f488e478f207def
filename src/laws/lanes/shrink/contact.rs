//! The passes of the kind `contact`.

use itertools::Itertools;
use twinstep_reference::fields::Fields;
use twinstep_reference::lanes::contact::{Body, Case, Motion};
use twinstep_reference::lanes::{Point, new_facing};

use super::fields::{self, Number, Reset, reset};
use super::{Shrinkable, board, places, without_stretches};
use crate::Kind;
use crate::laws::lanes::Contact;
use crate::laws::lanes::kinds::layout::Layout;
use crate::laws::lanes::kinds::twin;
use crate::moves::{Moves, Pass, Site};

/// Passes over pairs of bodies wait until no more than this many are left.
const FEW_BODIES: usize = 4;

pub fn passes() -> Vec<Pass<Case>> {
    vec![
        Pass { name: "keep the neighbours", moves: keep_neighbours },
        Pass {
            name: "drop bodies",
            moves: |case, _| without_stretches(case, |case| &mut case.bodies),
        },
        Pass { name: "settle movers", moves: settle_movers },
        Pass { name: "reset rules", moves: fields::reset_rules },
        Pass { name: "simplify bodies", moves: simplify_bodies },
        Pass { name: "reset fields", moves: fields::reset_fields },
        Pass { name: "use the standard board", moves: board::standard_board },
        Pass { name: "crop the board", moves: board::crop_board },
        Pass { name: "flatten terrain", moves: board::flatten_terrain },
        Pass { name: "close gaps", moves: places::close_gaps },
        Pass { name: "make numbers plain", moves: fields::plain_numbers },
        Pass { name: "move together", moves: places::move_together },
        Pass { name: "line bodies up", moves: line_up },
        Pass { name: "move singly", moves: places::move_singly },
        Pass { name: "round numbers", moves: fields::round_numbers },
    ]
}

impl Shrinkable for Case {
    const KEEPS_STANDARD_BOARD: bool = true;

    /// Bodies that coincide have a rule of their own, which would only mislead if it plays no part.
    fn bulk(&self) -> [usize; 3] {
        let places = self.bodies.iter().map(|body| body.pos).unique().count();
        [self.bodies.len(), self.bodies.len() - places, 0]
    }

    fn resets(&mut self) -> Vec<Reset<'_>> {
        let mut resets = Vec::new();
        for body in &mut self.bodies {
            let default = Motion::new(body.side, body.pos);
            resets.extend([reset(&mut body.mass, 0), reset(&mut body.tangible, true)]);
            let Some(motion) = &mut body.motion else { continue };
            resets.extend([
                reset(&mut motion.flies, default.flies),
                reset(&mut motion.deploying, default.deploying),
                reset(&mut motion.attacking, default.attacking),
                reset(&mut motion.charged, default.charged),
                reset(&mut motion.facing, default.facing),
                reset(&mut motion.offset, default.offset),
                reset(&mut motion.aim, default.aim),
                reset(&mut motion.speed, default.speed),
                reset(&mut motion.segment, default.segment),
                reset(&mut motion.waypoint, default.waypoint),
            ]);
        }
        resets.into_iter().flatten().collect()
    }

    /// A facing is plainest as a new unit's, which depends on the side.
    fn numbers(&mut self) -> Vec<Number<'_>> {
        let mut numbers = Vec::new();
        for body in &mut self.bodies {
            let mut facing = new_facing(body.side).into_iter();
            numbers.extend(body.fields().into_iter().filter_map(|field| {
                let plain = if field.name == "facing" { facing.next() } else { None };
                let mut number = Number::of(field)?;
                number.plain = plain.unwrap_or(number.plain);
                Some(number)
            }));
        }
        numbers
    }
}

/// How far apart two bodies' edges are; negative where they overlap.
fn clearance(a: &Body, b: &Body) -> i64 {
    let [dx, dy] = [0, 1].map(|axis| a.pos[axis] - b.pos[axis]);
    (dx * dx + dy * dy).isqrt() - a.radius - b.radius
}

/// The unit that differs, alone and then with ever more of the bodies nearest to it.
fn keep_neighbours(case: &Case, site: Site) -> Moves<'_, Case> {
    let Some(unit) = site.unit.map(|unit| unit as usize).filter(|&unit| unit < case.bodies.len())
    else {
        return Box::new(std::iter::empty());
    };
    let nearness =
        |&index: &usize| (index != unit, clearance(&case.bodies[unit], &case.bodies[index]));
    let nearest = (0..case.bodies.len()).sorted_by_key(nearness).collect_vec();
    let counts = [1, 2, 4, 8, 32].into_iter().filter(|&count| count < case.bodies.len());
    Box::new(counts.map(move |count| {
        let bodies = nearest[..count].iter().sorted().map(|&index| case.bodies[index]).collect();
        Case { board: case.board.clone(), rules: case.rules, bodies }
    }))
}

fn with_body(case: &Case, index: usize, body: Body) -> Case {
    case.with(|case| case.bodies[index] = body)
}

/// Puts a mover where the pass leaves it: on its own and at rest, so that nothing need push it
/// there; or as a static, for the later ones to meet.
fn settle_movers(case: &Case, _: Site) -> Moves<'_, Case> {
    let outcome = Contact::reference(case, &mut ()).into_iter().next().unwrap_or_default();
    let movers = case
        .bodies
        .iter()
        .enumerate()
        .filter_map(|(index, body)| Some((index, *body, body.motion?)));
    Box::new(movers.zip(outcome.units).flat_map(move |((index, body, motion), moved)| {
        let body = Body { pos: moved.pos, ..body };
        let resting = Body { motion: Some(Motion { speed: 0, ..motion }), ..body };
        [
            case.with(|case| case.bodies = vec![resting]),
            with_body(case, index, Body { motion: None, ..body }),
        ]
    }))
}

/// The twin; then each mover with every default, as a static, or as a new unit of side 0.
fn simplify_bodies(case: &Case, _: Site) -> Moves<'_, Case> {
    let simpler = case.bodies.iter().enumerate().flat_map(move |(index, &body)| {
        let offers = body.motion.map(|motion| {
            let turned = Motion { facing: new_facing(0), ..motion };
            let faces_as_side = (0..=1).find(|&side| new_facing(side) == motion.facing);
            [
                Body { motion: Some(Motion::new(body.side, body.pos)), ..body },
                Body { motion: None, ..body },
                Body { side: 0, motion: Some(turned), ..body },
                Body { side: faces_as_side.unwrap_or(body.side), ..body },
            ]
        });
        offers.into_iter().flatten().map(move |body| with_body(case, index, body))
    });
    Box::new(twin::of_contact(case).map(|twin| twin.case).into_iter().chain(simpler))
}

/// The body at another place, with its aim and its waypoint carried along.
fn carried(mut body: Body, to: Point) -> Body {
    let shift = |point: Point| [0, 1].map(|axis| point[axis] + to[axis] - body.pos[axis]);
    body.motion = body.motion.map(|motion| Motion {
        aim: shift(motion.aim),
        waypoint: motion.waypoint.map(shift),
        ..motion
    });
    Body { pos: to, ..body }
}

/// Puts a body straight beside another, at a round distance or at the clearance that they have.
/// A fault at exact touch survives the latter, where it survives no change of one number alone.
fn line_up(case: &Case, _: Site) -> Moves<'_, Case> {
    let count = if case.bodies.len() <= FEW_BODIES { case.bodies.len() } else { 0 };
    Box::new((0..count).permutations(2).flat_map(move |pair| {
        let (fixed, body) = (case.bodies[pair[0]], case.bodies[pair[1]]);
        let [dx, dy] = [0, 1].map(|axis| if body.pos[axis] < fixed.pos[axis] { -1 } else { 1 });
        let keeping_clearance = |radius| (radius, clearance(&fixed, &body) + fixed.radius + radius);
        let offers = [
            (500, 500),
            keeping_clearance(500),
            keeping_clearance(body.radius),
            (body.radius, 100),
        ];
        offers.into_iter().cartesian_product([[dx, 0], [0, dy]]).map(
            move |((radius, distance), way)| {
                let to = [0, 1].map(|axis| fixed.pos[axis] + way[axis] * distance);
                with_body(case, pair[1], carried(Body { radius, ..body }, to))
            },
        )
    }))
}
