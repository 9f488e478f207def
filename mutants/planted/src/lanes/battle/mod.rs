//! The kinds `battle` and `reloaded-battle`.

mod buffs;
mod events;
mod hop;
mod ids;
mod knock;
mod modes;
mod pool;
mod replan;
mod save;
mod script;
mod tunnel;
mod unit;
mod walk;
mod world;

use super::board::{Arena, turn};
use super::planner::Planner;
use crate::json::Out;
use world::World;

pub fn battle(planner: &mut Planner, mut case: script::Case, out: &mut Out) {
    let arena = Arena::new(&case.board, case.rules);
    case.script.sort_by_key(|line| line.tick);
    let mut script = case.script.into_iter().peekable();
    let mut reloads = case.reloads.into_iter().peekable();
    let mut world = World::new(&arena, planner);
    out.raw("{\"frames\":").list(0..case.ticks, |out, tick| {
        while reloads.next_if(|&at| at <= tick).is_some() {
            let save = world.save();
            world.load(save);
        }
        world.run_tick(
            tick,
            std::iter::from_fn(|| script.next_if(|line| line.tick == tick)).map(|line| line.event),
        );
        report(&world, out);
    });
    out.raw("}");
}

fn report(world: &World, out: &mut Out) {
    let units =
        world.pool.order.iter().map(|&slot| (&world.units[slot], &world.crowd.bodies[slot]));
    out.list(units.filter(|(_, body)| !body.is_static), |out, (unit, body)| {
        out.raw("{\"id\":").int(unit.id.into()).raw(",\"mode\":\"").raw(unit.mode.name());
        out.raw("\",\"pos\":").point(body.pos_in(world.arena, false));
        out.raw(",\"facing\":")
            .point(turn(body.facing, body.flip))
            .raw(",\"offset\":")
            .int(body.offset);
        out.raw(",\"segment\":").point(turn(body.segment, body.flip));
        out.raw(",\"nodes\":")
            .points(unit.path.iter().map(|&node| world.arena.world_cell(node, body.flip)))
            .raw("}");
    });
}
