//! One tick of a log, played through the engine's [`Replay`](engine::Replay).

use twinstep_engine::lanes as engine;
use twinstep_reference::lanes::{self as law, battle, trace};

use super::convert::{building, mover, narrow, node, rules, side, unit_state, vec2};
use super::{Path, Scratch, VALID, agreed};

/// The engine's answer to a valid frame pair.
pub fn frame_pair(scratch: &mut Scratch, case: &trace::Pair) -> trace::Outcome {
    let board = scratch.board(&case.board);
    let Scratch { paths, replay, .. } = scratch;
    replay.reset(board, rules(case.rules));
    let logged_units = set_up(replay, case).expect(VALID);
    let units = agreed(paths.iter_mut().map(|Path { name, scratch }| {
        let (mut logged, mut units) = (logged_units.iter(), Vec::with_capacity(logged_units.len()));
        let played = replay.play(scratch, |turn| {
            units.extend(take_turn(turn, logged.next().expect("each unit has one turn"))?);
            Ok(())
        });
        played.expect(VALID);
        (*name, units)
    }));
    trace::Outcome { units }
}

/// Fills an empty replay, and returns the later frame's entry for each of its units.
fn set_up<'a>(
    replay: &mut engine::Replay,
    case: &'a trace::Pair,
) -> Result<Vec<&'a trace::Body>, engine::Error> {
    for then in case.earlier.iter().filter(|body| body.is_static) {
        replay.add_previous_building(building(&then.shape()))?;
    }
    let buildings = case.comings_and_goings().into_iter().filter(|body| body.is_static);
    for changed in buildings.map(|body| body.side).chain(case.later.changed.iter().copied()) {
        replay.mark_buildings_changed(side(changed));
    }
    let (mut units, mut nodes) = (Vec::with_capacity(case.later.bodies.len()), Vec::new());
    for (now, then) in case.later.bodies.iter().zip(case.earlier_of_each()) {
        if now.is_static {
            replay.add_building(narrow(now.id), building(&now.shape()))?;
        } else if let Some(then) = then {
            nodes.clear();
            nodes.extend(then.path().iter().copied().map(node));
            replay.add_unit(narrow(now.id), logged_unit(then, now, &nodes))?;
            units.push(now);
        }
    }
    Ok(units)
}

fn logged_unit<'a>(
    then: &trace::Body,
    now: &trace::Body,
    nodes: &'a [engine::Cell],
) -> engine::LoggedUnit<'a> {
    let new = engine::LoggedUnit::new(side(now.side), vec2(then.pos), narrow(now.radius));
    engine::LoggedUnit {
        mass: narrow(now.mass),
        mover: mover(now.mover),
        mode: match now.mode.expect("a valid unit has a mode") {
            trace::Mode::Tunnelling => engine::Mode::Tunnelling,
            trace::Mode::Leaping => engine::Mode::Leaping,
            trace::Mode::Knocked | trace::Mode::Other => engine::Mode::Knocked,
            trace::Mode::Deploying => engine::Mode::Deploying,
            trace::Mode::Held => engine::Mode::Held,
            trace::Mode::Attacking => engine::Mode::Attacking,
            trace::Mode::Walking => engine::Mode::Walking,
        },
        charged: now.charged,
        gate: gate(then, now),
        facing: then.facing.map_or(new.facing, vec2),
        offset: then.offset.map_or(new.offset, narrow),
        segment: then.segment.map_or(new.segment, vec2),
        nodes,
        ..new
    }
}

/// The logged target, or else what the two lists of nodes say that the replan gate did.
fn gate(then: &trace::Body, now: &trace::Body) -> engine::Gate {
    match (now.gate(), now.path()) {
        (Some((Some(id), reach)), _) => {
            engine::Gate::Target { id: narrow(id), reach: narrow(reach) }
        }
        (Some((None, _)), _) => engine::Gate::NoTarget,
        (None, path) if then.path().starts_with(path) => engine::Gate::KeptPath,
        (None, [landing]) if now.mover == law::Mover::Jumper && then.path().contains(landing) => {
            engine::Gate::KeptPath
        }
        (None, path) => engine::Gate::Replanned(node(path[0])),
    }
}

/// Updates a unit if its mode is one that is updated, and then sets it to what was logged.
fn take_turn(
    turn: &mut engine::Turn<'_>,
    logged: &trace::Body,
) -> Result<Option<trace::Updated>, engine::Error> {
    let is_updated = logged.mode.and_then(trace::Mode::updated).is_some();
    let updated = is_updated.then(|| update(turn, logged)).transpose()?;
    if updated.as_ref().is_some_and(|unit| unit.nodes != logged.path()) {
        turn.cancel_hop();
    }
    let facing = logged.facing.map_or(turn.unit().facing(), vec2);
    let offset = logged.offset.map_or(turn.unit().offset(), narrow);
    turn.place(vec2(logged.pos), facing, offset)?;
    Ok(updated)
}

/// Updates a unit at its logged speed, or at 0 if it is a stomper whose log fits a pause better.
fn update(
    turn: &mut engine::Turn<'_>,
    logged: &trace::Body,
) -> Result<trace::Updated, engine::Error> {
    let mut at_speed = |speed| turn.update(narrow(speed)).map(updated);
    let may_pause = logged.stomps && logged.mode == Some(trace::Mode::Walking);
    let paused = may_pause.then(|| at_speed(0)).transpose()?;
    let moved = at_speed(logged.speed.unwrap_or(0))?;
    let misfit = |unit: &trace::Updated| {
        let [dx, dy] = [0, 1].map(|axis| unit.pos[axis] - logged.pos[axis]);
        (dx * dx + dy * dy, *unit != unit.as_logged(logged))
    };
    // The engine keeps the last try, so a pause that stands is made again.
    if paused.is_some_and(|paused| misfit(&paused) < misfit(&moved)) {
        at_speed(0)
    } else {
        Ok(moved)
    }
}

fn updated(unit: engine::UnitView<'_>) -> trace::Updated {
    let battle::UnitState { id, pos, facing, offset, segment, nodes, .. } = unit_state(unit);
    trace::Updated { id, pos, facing, offset, segment, nodes }
}
