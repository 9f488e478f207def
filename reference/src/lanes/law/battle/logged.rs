//! One tick of a trace (`docs/laws/traces.md`). The world is set up from the log, and each unit then takes
//! the very turn that it takes in a battle.

use std::collections::HashMap;
use std::mem::take;

use super::modes::take_mode;
use super::surroundings::Surroundings;
use super::world::{Unit, World};
use crate::lanes::battle::{self, Mode};
use crate::lanes::law::avoidance::decay;
use crate::lanes::law::body::Body;
use crate::lanes::law::numbers::{ZERO, centre, dir, len2, sub};
use crate::lanes::law::route;
use crate::lanes::trace::{self, Outcome, Pair, Updated};
use crate::lanes::{Mover, new_facing};
use crate::observe::Observer;

/// How a unit sees those that come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// As they are after their updates, which is the law.
    Updated,
    /// As they were before the tick. This is only for telling what a log's misses have in common.
    Old,
}

/// The outcome of a valid frame pair.
pub fn run_logged(pair: &Pair, sight: Sight, observer: &mut dyn Observer) -> Outcome {
    let (mut world, logged) = set_up(pair, observer);
    let (mut bodies, states) = (take(&mut world.field.bodies), take(&mut world.units));
    let (surroundings, places) = (Surroundings::of(&bodies, &logged), places(&bodies));
    let mut units = Vec::new();
    for (index, (logged, unit)) in logged.iter().zip(states).enumerate() {
        let Some(unit) = unit else { continue };
        // The turn is taken in a world that has only the bodies which can bear on it.
        let seen = surroundings.around(index, unit.target.and_then(|id| places.get(&id).copied()));
        let own = seen.partition_point(|&other| other < index);
        world.field.bodies = seen.iter().map(|&other| bodies[other]).collect();
        world.units = vec![None; seen.len()];
        world.units[own] = Some(unit);
        if logged.mode.and_then(trace::Mode::updated).is_some() {
            units.push(world.update_as_logged(own, logged, observer));
        }
        let (keeps_to_log, new) = (world.unit(own).path == logged.path(), world.field.bodies[own]);
        if sight == Sight::Updated {
            bodies[index] = Body {
                pos: logged.pos,
                facing: logged.facing.unwrap_or(new.facing),
                offset: logged.offset.unwrap_or(new.offset),
                // A hop that the log does not have has not begun.
                tangible: new.tangible || bodies[index].tangible && !keeps_to_log,
                ..new
            };
        }
    }
    Outcome { units }
}

/// Each body's place in creation order, by its id.
fn places(bodies: &[Body]) -> HashMap<i64, usize> {
    bodies.iter().enumerate().map(|(place, body)| (body.name, place)).collect()
}

/// The world as the move pass finds it, and each of its bodies as the later frame has it.
fn set_up<'a>(pair: &'a Pair, observer: &mut dyn Observer) -> (World, Vec<&'a trace::Body>) {
    let mut world = World::new(&pair.board, pair.rules);
    let earlier_buildings = pair.earlier.iter().filter(|body| body.is_static);
    world.field.previous_buildings = earlier_buildings.map(trace::Body::shape).collect();
    let changes = pair.comings_and_goings().into_iter().filter(|body| body.is_static);
    for side in changes.map(|body| body.side).chain(pair.later.changed.iter().copied()) {
        world.field.changed[side as usize] = true;
    }
    let mut logged = Vec::new();
    for (later, earlier) in pair.later.bodies.iter().zip(pair.earlier_of_each()) {
        observer.turn(Some(later.id as u64));
        let (body, unit) = match earlier {
            _ if later.is_static => (Body::new(later.id, later.shape(), observer), None),
            Some(earlier) => (body_of(earlier, later, observer), Some(unit_of(earlier, later))),
            None => continue,
        };
        world.field.bodies.push(body);
        world.units.push(unit);
        logged.push(later);
    }
    let places = places(&world.field.bodies);
    for (index, later) in logged.iter().enumerate() {
        if let Some(unit) = &mut world.units[index] {
            let target = unit.target.and_then(|id| Some(world.field.bodies[*places.get(&id)?]));
            observer.turn(Some(later.id as u64));
            take_mode(unit, &mut world.field.bodies[index], target, observer);
        }
    }
    (world, logged)
}

fn body_of(earlier: &trace::Body, later: &trace::Body, observer: &mut dyn Observer) -> Body {
    Body {
        pos: earlier.pos,
        is_static: false,
        flies: later.mover == Mover::Flyer,
        charged: later.charged,
        facing: earlier.facing.unwrap_or(new_facing(later.side)),
        offset: earlier.offset.unwrap_or(0),
        ..Body::new(later.id, later.shape(), observer)
    }
}

/// A unit with a card that gives just the logged speed and reach.
fn unit_of(earlier: &trace::Body, later: &trace::Body) -> Unit {
    let (target, reach) = later.gate().unwrap_or_default();
    let mode = match later.mode {
        Some(trace::Mode::Tunnelling) => Mode::Tunnelling,
        Some(trace::Mode::Leaping) => Mode::Leaping,
        // To its neighbours, any other unit that is not updated is like a knocked one.
        mode => mode.and_then(trace::Mode::updated).unwrap_or(Mode::Knocked),
    };
    let card = battle::Unit {
        mover: later.mover,
        range: reach - later.radius,
        deploy_ms: if mode == Mode::Deploying { 50 } else { 0 },
        ..battle::Unit::new(later.side, earlier.pos, later.radius, later.speed.unwrap_or(0))
    };
    Unit {
        mode,
        target: target.filter(|&id| id != later.id),
        path: earlier.path().to_vec(),
        segment: earlier.segment.unwrap_or(ZERO),
        ..Unit::new(card)
    }
}

impl World {
    fn unit(&mut self, index: usize) -> &mut Unit {
        self.units[index].as_mut().expect("the body is a unit")
    }

    fn update_as_logged(
        &mut self,
        index: usize,
        logged: &trace::Body,
        observer: &mut dyn Observer,
    ) -> Updated {
        if self.unit(index).mode == Mode::Walking {
            if logged.gate().is_none() {
                observer.turn(Some(logged.id as u64));
                self.replan_as_logged(index, logged, observer);
            }
            if logged.stomps && self.has_paused(index, logged) {
                self.unit(index).card.speed = 0;
            }
        }
        self.update(index, observer)
    }

    /// What stands in for the replan gate where the log has no target.
    fn replan_as_logged(
        &mut self,
        index: usize,
        logged: &trace::Body,
        observer: &mut dyn Observer,
    ) {
        let (old, new) = (&self.unit(index).path, logged.path());
        let has_hopped =
            logged.mover == Mover::Jumper && matches!(new, [node] if old.contains(node));
        let has_asked = !old.starts_with(new) && !has_hopped;
        if has_asked {
            let request = crate::lanes::route::Case {
                board: self.field.board.clone(),
                rules: self.field.rules,
                side: logged.side,
                mover: logged.mover,
                buildings: self.field.buildings(),
                ..crate::lanes::route::Case::new(self.field.bodies[index].pos, centre(new[0]), 0)
            };
            self.unit(index).path = route::run(&request, observer).nodes;
        }
        if has_asked || self.field.changed[logged.side as usize] {
            self.unit(index).segment = ZERO;
        }
    }

    /// Whether a speed of 0 fits the log better than the logged speed does.
    fn has_paused(&mut self, index: usize, logged: &trace::Body) -> bool {
        let (body, unit) = (self.field.bodies[index], self.unit(index).clone());
        let mut misfit = |speed| {
            self.unit(index).card.speed = speed;
            let tried = self.update(index, &mut ());
            (self.field.bodies[index], *self.unit(index)) = (body, unit.clone());
            (len2(sub(tried.pos, logged.pos)), tried != tried.as_logged(logged))
        };
        let moving = misfit(unit.card.speed);
        moving != (0, false) && misfit(0) < moving
    }

    fn update(&mut self, index: usize, observer: &mut dyn Observer) -> Updated {
        self.in_own_frame(index, observer, |turn| turn.update());
        let Body { name: id, pos, facing, offset, .. } = self.field.bodies[index];
        let Unit { segment, path, .. } = self.unit(index);
        Updated { id, pos, facing, offset, segment: *segment, nodes: path.clone() }
    }
}

/// The later frame's bodies, with the law's own facing, offset and segment where the log has none.
pub fn carried_on(pair: &Pair) -> Vec<trace::Body> {
    let mut bodies = pair.later.bodies.clone();
    let is_whole =
        |it: &trace::Body| it.is_static || it.facing.and(it.segment).and(it.offset).is_some();
    if bodies.iter().all(is_whole) {
        return bodies;
    }
    let mut updated = run_logged(pair, Sight::Updated, &mut ()).units.into_iter().peekable();
    for (later, earlier) in bodies.iter_mut().zip(pair.earlier_of_each()) {
        let Some(earlier) = earlier.filter(|it| !it.is_static) else { continue };
        let (facing, offset, segment) = match updated.next_if(|it| it.id == later.id) {
            Some(it) => (it.facing, it.offset, it.segment),
            None => outside_the_pass(earlier, later),
        };
        later.facing.get_or_insert(facing);
        later.offset.get_or_insert(offset);
        later.segment.get_or_insert(segment);
    }
    bodies
}

/// The facing, offset and segment of a unit that is not updated, as far as the law says without a speed.
fn outside_the_pass(earlier: &trace::Body, later: &trace::Body) -> ([i64; 2], i64, [i64; 2]) {
    let mut body = body_of(earlier, later, &mut ());
    let toward_node = |it: &trace::Body| Some(dir(sub(centre(*it.path().last()?), it.pos)));
    if later.mode == Some(trace::Mode::Leaping) {
        decay(&mut body, &mut ());
        body.facing = toward_node(earlier).filter(|&it| it != ZERO).unwrap_or(body.facing);
    }
    let segment = match later.mode {
        Some(trace::Mode::Tunnelling) => None,
        _ if later.path() == earlier.path() => earlier.segment,
        _ => toward_node(later),
    };
    (body.facing, body.offset, segment.unwrap_or(ZERO))
}
