//! A battle, written as a trace.

use std::collections::HashMap;

use super::ticks;
use super::world::World;
use crate::lanes::battle::{Action, Case};
use crate::lanes::{Building, trace};

/// The frames of a valid battle's trace, with every field. A unit has a speed in any mode.
pub fn log(case: &Case) -> impl Iterator<Item = trace::Frame> + '_ {
    let mut buildings: HashMap<i64, Building> = HashMap::new();
    for event in &case.script {
        if let Action::Building(building) = event.action {
            buildings.insert(event.id, building);
        }
    }
    let mut world = World::new(&case.board, case.rules);
    ticks(case).map(move |(tick, events)| {
        world.begin_tick(tick, &events, &mut ());
        world.move_pass(&mut ());
        let is_passing = |id: &i64| buildings.contains_key(id) && world.field.find(*id).is_none();
        let spawned = events.iter().filter(|event| event.action.is_spawn()).map(|event| event.id);
        let mut changed = Vec::from_iter(spawned.filter(is_passing).map(|id| buildings[&id].side));
        changed.sort();
        changed.dedup();
        let bodies = (0..world.units.len()).map(|index| {
            let id = world.field.bodies[index].name;
            logged_unit(&mut world, index).unwrap_or_else(|| trace::Body::new(id, buildings[&id]))
        });
        trace::Frame { tick, changed, bodies: bodies.collect() }
    })
}

fn logged_unit(world: &mut World, index: usize) -> Option<trace::Body> {
    let (mut speed, mut reach) = (0, 0);
    world.in_own_frame(index, &mut (), |turn| (speed, reach) = (turn.speed(), turn.reach()));
    let (body, unit) = (world.field.bodies[index], world.units[index].as_ref()?);
    Some(trace::Body {
        id: body.name,
        side: body.side,
        pos: body.pos,
        radius: body.radius,
        mass: unit.card.mass,
        is_static: false,
        mover: unit.card.mover,
        mode: Some(unit.mode.into()),
        speed: Some(speed),
        stomps: unit.card.stop_ms > 0,
        charged: body.charged,
        target: Some(unit.target),
        reach: Some(reach),
        facing: Some(body.facing),
        offset: Some(body.offset),
        segment: Some(unit.segment),
        nodes: Some(unit.path.clone()),
        situations: Vec::new(),
    })
}
