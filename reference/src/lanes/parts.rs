//! One tick of a battle, posed again as `route` and `contact` cases.
//!
//! A part is as near as a one-step case can come, and need not be valid: an aim may be off the
//! board, and a contact pass has no knockback. Whoever uses one checks that it still shows the fault.

use super::battle::{Case, Mode};
use super::law::battle::{World, ticks};
use super::law::body::Body;
use super::law::seat::{is_rotated, negate, rotate_point};
use super::{contact, route};

/// The route requests and the contact pass of one tick.
#[derive(Clone, Debug)]
pub struct Parts {
    /// What each unit with a target or a new tunnel asked, or would have.
    pub routes: Vec<route::Case>,
    /// Every body as the move pass found it, with the first step that each unit was given.
    pub contact: contact::Case,
}

/// The parts of `tick` of a valid case, if it has that tick.
pub fn parts(case: &Case, tick: i64) -> Option<Parts> {
    let mut world = World::new(&case.board, case.rules);
    for (now, events) in ticks(case) {
        world.begin_tick(now, &events, &mut ());
        if now == tick {
            return Some(pose(case, &mut world));
        }
        world.move_pass(&mut ());
    }
    None
}

fn pose(case: &Case, world: &mut World) -> Parts {
    let (board, rules, buildings) = (&case.board, case.rules, world.field.buildings());
    let (mut routes, mut bodies) = (Vec::new(), Vec::new());
    for (index, body) in world.field.bodies.clone().into_iter().enumerate() {
        let Body { side, pos, radius, mass, tangible, flies, charged, facing, offset, .. } = body;
        let mode = world.units[index].as_ref().map(|unit| unit.mode);
        let given = world.in_own_frame(index, &mut (), |turn| turn.update()).unwrap_or_default();
        let rotated = is_rotated(rules, side);
        let on_board = |point| if rotated { rotate_point(board, point) } else { point };
        let aim = given.step.map(|step| on_board(step.aim));
        let segment = given.segment.unwrap_or_default();
        let motion = mode.map(|mode| contact::Motion {
            flies,
            deploying: mode == Mode::Deploying,
            // Only an attacking unit of a contact pass does not avoid.
            attacking: !matches!(mode, Mode::Deploying | Mode::Walking),
            charged,
            facing,
            offset,
            aim: aim.filter(|&aim| board.has_point(aim)).unwrap_or(pos),
            speed: given.step.map_or(0, |step| step.speed.clamp(0, 250)),
            segment: if rotated { negate(segment) } else { segment },
            waypoint: given.waypoint.map(on_board),
        });
        bodies.push(contact::Body { side, pos, radius, mass, tangible, motion });
        routes.extend(given.request.map(|request| route::Case {
            board: board.clone(),
            side,
            start: on_board(request.start),
            target: on_board(request.target),
            buildings: buildings.clone(),
            ..request
        }));
    }
    Parts { routes, contact: contact::Case { board: board.clone(), rules, bodies } }
}
