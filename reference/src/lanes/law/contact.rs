//! Section 3.5: a contact pass.

use super::avoidance::{avoid, decay};
use super::body::Body;
use super::seat::{is_rotated, negate, rotate_board, rotate_bodies, rotate_point};
use super::separation::separate;
use super::step::{Step, is_reached, step};
use crate::lanes::contact::{self, Case, Motion, Moved, Outcome};
use crate::lanes::{Board, Building, rules};
use crate::observe::Observer;
use crate::report::note;

/// The outcome of a valid `contact` case.
pub fn run(case: &Case, observer: &mut dyn Observer) -> Outcome {
    let board = &case.board;
    let mut bodies: Vec<Body> =
        (0..).zip(&case.bodies).map(|(name, given)| body(name, given, observer)).collect();
    let mut rotated_board = None;
    let mut units = Vec::new();
    for (index, given) in case.bodies.iter().enumerate() {
        let Some(motion) = given.motion else { continue };
        observer.turn(Some(index as u64));
        let (reached, dropped) = if is_rotated(case.rules, given.side) {
            note!(observer, CONTACT_SEAT);
            let motion = Motion {
                aim: rotate_point(board, motion.aim),
                segment: negate(motion.segment),
                waypoint: motion.waypoint.map(|waypoint| rotate_point(board, waypoint)),
                ..motion
            };
            rotate_bodies(board, &mut bodies);
            let rotated_board = rotated_board.get_or_insert_with(|| rotate_board(board));
            let flags = update(rotated_board, &mut bodies, index, motion, observer);
            rotate_bodies(board, &mut bodies);
            flags
        } else {
            update(board, &mut bodies, index, motion, observer)
        };
        let Body { pos, facing, offset, .. } = bodies[index];
        units.push(Moved { pos, facing, offset, reached, dropped });
    }
    Outcome { units }
}

fn body(name: i64, given: &contact::Body, observer: &mut dyn Observer) -> Body {
    let contact::Body { side, pos, radius, mass, tangible, motion } = *given;
    let body = Body { tangible, ..Body::new(name, Building { side, pos, radius, mass }, observer) };
    match motion {
        None => body,
        Some(Motion { flies, attacking, charged, facing, offset, .. }) => {
            Body { is_static: false, flies, attacking, charged, facing, offset, ..body }
        }
    }
}

/// Updates one unit, and says whether it reached its aim and whether it dropped its waypoint.
fn update(
    board: &Board,
    bodies: &mut [Body],
    index: usize,
    motion: Motion,
    observer: &mut dyn Observer,
) -> (bool, bool) {
    let Motion { aim, speed, deploying, attacking, segment, waypoint, .. } = motion;
    note!({
        let Body { pos, radius, mass, facing, offset, .. } = bodies[index];
        note!(observer, UNIT, pos, radius, mass, facing, offset);
    });
    note!(observer, if attacking, NO_AVOIDANCE);
    let dropped = !attacking && avoid(board, bodies, index, waypoint, observer);
    decay(&mut bodies[index], observer);
    let push = separate(board, bodies, index, observer);
    step(
        board,
        &mut bodies[index],
        Step { aim, speed, push, deploying, keeps_facing: false },
        observer,
    );
    (is_reached(bodies[index].pos, aim, segment, observer), dropped)
}
