//! Runs the reference's cases on the engine, through the engine's public interface alone.
//!
//! An adapter only converts. It reads a case's fields, and calls none of the reference's law.
//!
//! Whatever has contact in it runs on every instruction set that the machine has. On the last, a battle
//! is stepped among the worlds of earlier cases, as a trainer would step it. If two sets disagree, or
//! the engine refuses a valid case, the adapter panics, and the harness reports that as a finding.

mod convert;

use std::collections::HashSet;
use std::fmt::Debug;

use twinstep_engine::lanes as engine;
use twinstep_reference::lanes::{self as law, battle, contact, route, trace};

use self::convert::{
    building, cell, convert_board, frame_body, moved, mover, narrow, side, unit_spec, updated, vec2,
};
pub use self::convert::{rules, unit_state};

const VALID: &str = "the engine accepts every valid case";

/// The engine's working memory. It is kept from case to case, as in production, so that stale
/// state shows.
pub struct Scratch {
    paths: Vec<Path>,
    /// The last board other than the standard one. Cases that share a board then share the engine's
    /// remembered routes, as worlds would.
    board: Option<(law::Board, engine::Board)>,
    replay: engine::Replay,
    /// Small worlds from the middle of earlier battles, the latest first.
    company: Vec<engine::World>,
}

/// The engine on one instruction set.
struct Path {
    name: &'static str,
    scratch: engine::Scratch,
}

impl Default for Scratch {
    fn default() -> Self {
        let path = |set: engine::InstructionSet| Path {
            name: set.name(),
            scratch: engine::Scratch::with_instruction_set(set),
        };
        Self {
            paths: engine::InstructionSet::available().map(path).collect(),
            board: None,
            company: Vec::new(),
            replay: engine::Replay::new(engine::Board::standard(), engine::Rules::default()),
        }
    }
}

impl Scratch {
    /// Steps a world in a batch of mixed ones. Its place and the batch's length change with the tick.
    fn step_in_company(&mut self, world: &mut engine::World, tick: usize) {
        const MOST: usize = 4;
        let count = (tick % (2 * MOST)).saturating_sub(MOST - 1).min(self.company.len());
        let (before, after) = self.company[..count].split_at_mut(tick / (2 * MOST) % (count + 1));
        let path = self.paths.last_mut().expect("every machine has the portable path");
        path.scratch.step_together(before.iter_mut().chain([&mut *world]).chain(after));
        if tick == MOST
            && world.units().count() <= MOST
            && world.board().cols().max(world.board().rows()) <= 64
        {
            self.company.truncate(MOST - 1);
            self.company.insert(0, world.clone());
        }
    }
    fn board(&mut self, board: &law::Board) -> engine::Board {
        if board.is_standard() {
            return engine::Board::standard();
        }
        self.board.take_if(|(last, _)| last != board);
        self.board.get_or_insert_with(|| (board.clone(), convert_board(board))).1.clone()
    }
}

/// The engine's answer to a valid route request.
pub fn route(scratch: &mut Scratch, case: &route::Case) -> route::Outcome {
    let board = scratch.board(&case.board);
    let buildings: Vec<_> = case.buildings.iter().map(building).collect();
    let request = engine::RouteRequest {
        side: side(case.side),
        start: vec2(case.start),
        target: vec2(case.target),
        reach: narrow(case.reach),
        mover: mover(case.mover),
        tunnels: case.mover == law::Mover::Tunneller,
        target_flies: case.target_flies,
    };
    // Only contact has vector code, so one instruction set will do.
    let scratch = &mut scratch.paths[0].scratch;
    let route = scratch.route(&board, rules(case.rules), &buildings, &request).expect(VALID);
    route::Outcome {
        goal: route.goal.map(cell),
        nodes: route.nodes.iter().copied().map(cell).collect(),
    }
}

/// The engine's answer to a valid contact pass.
pub fn contact(scratch: &mut Scratch, case: &contact::Case) -> contact::Outcome {
    let mut crowd = engine::Crowd::new(scratch.board(&case.board), rules(case.rules).frame);
    for body in &case.bodies {
        add_body(&mut crowd, body).expect(VALID);
    }
    let units = agreed(scratch.paths.iter_mut().map(|path| {
        let mut crowd = crowd.clone();
        crowd.pass(&mut path.scratch);
        (path.name, crowd.units().map(moved).collect())
    }));
    contact::Outcome { units }
}

/// The engine's frames for a valid battle. Each is worked out when it is asked for, and each world
/// goes through serde at every reload.
pub fn battle<'a>(
    scratch: &'a mut Scratch,
    case: &'a battle::Case,
) -> impl Iterator<Item = battle::Frame> + 'a {
    let reloads: HashSet<i64> = case.reloads.iter().copied().collect();
    let mut worlds = vec![empty_world(scratch, case); scratch.paths.len()];
    let mut script: Vec<_> = case.script.iter().collect();
    script.sort_by_key(|event| event.tick);
    let mut script = script.into_iter().peekable();
    (0..case.ticks).map(move |tick| {
        if reloads.contains(&tick) {
            worlds.iter_mut().for_each(reload);
        }
        while let Some(event) = script.next_if(|event| event.tick == tick) {
            worlds.iter_mut().for_each(|world| apply(world, event).expect(VALID));
        }
        let (last, others) = worlds.split_last_mut().expect("every machine has the portable path");
        others.iter_mut().zip(&mut scratch.paths).for_each(|(it, path)| it.step(&mut path.scratch));
        scratch.step_in_company(last, tick as usize);
        let Units(world) = agreed(
            scratch.paths.iter().zip(&worlds).map(|(path, world)| (path.name, Units(world))),
        );
        world.units().map(unit_state).collect()
    })
}

/// The engine's answer to a valid frame pair.
pub fn frame_pair(scratch: &mut Scratch, case: &trace::Pair) -> trace::Outcome {
    let board = scratch.board(&case.board);
    let Scratch { paths, replay, .. } = scratch;
    replay.reset(board, rules(case.rules));
    case.later.changed.iter().for_each(|&changed| replay.mark_buildings_changed(side(changed)));
    let [earlier, later] =
        [&case.earlier, &case.later.bodies].map(|it| Vec::from_iter(it.iter().map(frame_body)));
    let mut tick = engine::LoggedTick::new(replay, &earlier, &later).expect(VALID);
    let units = agreed(paths.iter_mut().map(|Path { name, scratch }| {
        let mut units = Vec::with_capacity(later.len());
        tick.play(scratch, |unit| units.push(updated(unit))).expect(VALID);
        (*name, units)
    }));
    trace::Outcome { units }
}

fn reload(world: &mut engine::World) {
    let saved = serde_json::to_vec(world).expect("a world can be saved");
    *world = serde_json::from_slice(&saved).expect("a saved world can be restored");
}

/// The answer that every instruction set gives.
fn agreed<T: PartialEq + Debug>(mut answers: impl Iterator<Item = (&'static str, T)>) -> T {
    let (first_name, first) = answers.next().expect("every machine has the portable path");
    for (name, answer) in answers {
        assert_eq!(first, answer, "the engine's {first_name} and {name} paths disagree");
    }
    first
}

/// A world, compared and shown by its units.
struct Units<'a>(&'a engine::World);

impl PartialEq for Units<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.units().eq(other.0.units())
    }
}

impl Debug for Units<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.units()).finish()
    }
}

/// Applies one event of a script to a world.
pub fn apply(world: &mut engine::World, event: &battle::Event) -> Result<(), engine::Error> {
    let id = narrow(event.id);
    let ids = |targets: &[i64]| targets.iter().copied().map(narrow).collect::<Vec<u32>>();
    match &event.action {
        battle::Action::Unit(unit) => {
            world.add_unit(id, unit_spec(unit))?;
            world.set_targets(id, &ids(&unit.targets));
        }
        battle::Action::Building(it) => world.add_building(id, building(it))?,
        battle::Action::Remove => _ = world.remove(id),
        battle::Action::Targets { targets } => world.set_targets(id, &ids(targets)),
        &battle::Action::Buff { percent, ticks } => {
            world.buff(id, narrow(percent), narrow(ticks))?
        }
        &battle::Action::Charge { on } => world.set_charged(id, on),
        &battle::Action::Knockback { from, distance } => {
            world.knock_back(id, vec2(from), narrow(distance))?
        }
    }
    Ok(())
}

/// The engine's world for a valid battle, before any event.
pub fn empty_world(scratch: &mut Scratch, case: &battle::Case) -> engine::World {
    engine::World::new(scratch.board(&case.board), rules(case.rules))
}

fn add_body(crowd: &mut engine::Crowd, body: &contact::Body) -> Result<(), engine::Error> {
    let (side, pos, radius, mass) =
        (side(body.side), vec2(body.pos), narrow(body.radius), narrow(body.mass));
    match body.motion {
        // An intangible static has no effect and no entry in the outcome.
        None if !body.tangible => Ok(()),
        None => crowd.add_building(engine::Building { side, pos, radius, mass }),
        Some(motion) => crowd.add_unit(engine::CrowdUnit {
            side,
            pos,
            radius,
            mass,
            tangible: body.tangible,
            flies: motion.flies,
            deploying: motion.deploying,
            attacking: motion.attacking,
            charged: motion.charged,
            facing: vec2(motion.facing),
            offset: narrow(motion.offset),
            aim: vec2(motion.aim),
            speed: narrow(motion.speed),
            segment: vec2(motion.segment),
            waypoint: motion.waypoint.map(vec2),
        }),
    }
}
