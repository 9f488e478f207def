//! One tick of a battle, posed again as `route` and `contact` cases.
//!
//! A part is as near as a one-step case can come, and need not be valid: an aim may be off the
//! board, and a contact pass has no knockback. Whoever uses one checks that it still shows the fault.

use std::collections::BTreeMap;

use super::battle::{Case, Mode};
use super::law::battle::{World, ticks};
use super::law::body::Body;
use super::law::seat::{is_rotated, negate, rotate_point};
use super::{Mover, Point, contact, route, rules};
use crate::observe::{Observer, Rule, Value};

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
    let (bodies, buildings) = (world.field.bodies.clone(), world.field.buildings());
    let units: Vec<_> =
        world.units.iter().map(|unit| unit.as_ref().map(|it| (it.mode, it.card.mover))).collect();
    let mut heard = Heard::default();
    world.move_pass(&mut heard);

    let (board, rules) = (&case.board, case.rules);
    let mut parts = Parts {
        routes: Vec::new(),
        contact: contact::Case { board: board.clone(), rules, bodies: Vec::new() },
    };
    for (body, unit) in bodies.into_iter().zip(units) {
        let Body {
            name, side, pos, radius, mass, tangible, flies, charged, facing, offset, ..
        } = body;
        let rotated = is_rotated(rules, side);
        let value =
            |rule: &Rule, field| heard.values.get(&(Some(name as u64), rule.index, field)).copied();
        let pair = |rule, field| {
            if let Some(Value::Pair(pair)) = value(rule, field) { Some(pair) } else { None }
        };
        let number = |rule, field| {
            if let Some(Value::Number(number)) = value(rule, field) { number } else { 0 }
        };
        let point = |rule, field| {
            pair(rule, field).map(|at: Point| if rotated { rotate_point(board, at) } else { at })
        };
        let segment = pair(&rules::REACHED, "segment")
            .or(pair(&rules::NOT_REACHED, "segment"))
            .unwrap_or_default();
        let motion = unit.map(|(mode, _)| contact::Motion {
            flies,
            deploying: mode == Mode::Deploying,
            // Only an attacking unit of a contact pass does not avoid.
            attacking: !matches!(mode, Mode::Deploying | Mode::Walking),
            charged,
            facing,
            offset,
            aim: point(&rules::STEP, "aim").filter(|&aim| board.has_point(aim)).unwrap_or(pos),
            speed: number(&rules::STEP, "speed").clamp(0, 250),
            segment: if rotated { negate(segment) } else { segment },
            waypoint: point(&rules::WAYPOINT, "waypoint"),
        });
        parts.contact.bodies.push(contact::Body { side, pos, radius, mass, tangible, motion });

        let Some((_, mover)) = unit else { continue };
        for (rule, mover) in [(&rules::GATE, mover), (&rules::TUNNEL_PLANNED, Mover::Tunneller)] {
            parts.routes.extend(point(rule, "from").zip(point(rule, "target")).map(
                |(start, target)| {
                    let (reach, target_flies) =
                        (number(rule, "reach"), value(rule, "flies") == Some(Value::Flag(true)));
                    let (board, buildings) = (board.clone(), buildings.clone());
                    route::Case {
                        board,
                        rules,
                        side,
                        start,
                        target,
                        reach,
                        mover,
                        target_flies,
                        buildings,
                    }
                },
            ));
        }
    }
    parts
}

/// The values with which each rule first fired in each unit's turn.
#[derive(Default)]
struct Heard {
    unit: Option<u64>,
    values: BTreeMap<(Option<u64>, usize, &'static str), Value>,
}

impl Observer for Heard {
    fn turn(&mut self, unit: Option<u64>) {
        self.unit = unit;
    }

    fn fired(&mut self, rule: &'static Rule, values: &[(&'static str, Value)]) {
        for &(field, value) in values {
            self.values.entry((self.unit, rule.index, field)).or_insert(value);
        }
    }
}
