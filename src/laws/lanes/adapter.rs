//! Runs the reference's cases on the engine, through the engine's public interface alone.
//!
//! Every case runs on every instruction set that the machine has. If two disagree, or the engine
//! refuses a valid case, the adapter panics, and the harness reports that as a finding.

use std::collections::HashSet;
use std::fmt::Debug;

use twinstep_engine::lanes as engine;
use twinstep_reference::lanes::{self as law, battle, contact, reloaded, route, trace};

const VALID: &str = "the engine accepts every valid case";

/// The engine's working memory. It is kept from case to case, as in production, so that stale
/// state shows.
pub struct Scratch {
    paths: Vec<Path>,
    /// The last board other than the standard one. Cases that share a board then share the engine's
    /// remembered routes, as worlds would.
    board: Option<(law::Board, engine::Board)>,
    replay: engine::Replay,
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
            replay: engine::Replay::new(engine::Board::standard(), engine::Rules::default()),
        }
    }
}

impl Scratch {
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
    let route = agreed(scratch.paths.iter_mut().map(|Path { name, scratch }| {
        (*name, scratch.route(&board, rules(case.rules), &buildings, &request).expect(VALID))
    }));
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

/// The engine's frames for a valid battle. Each is worked out when it is asked for.
pub fn battle<'a>(
    scratch: &'a mut Scratch,
    case: &'a battle::Case,
) -> impl Iterator<Item = battle::Frame> + 'a {
    play(scratch, case, HashSet::new())
}

/// The engine's frames for a valid battle, each world going through serde before the listed ticks.
pub fn reloaded_battle<'a>(
    scratch: &'a mut Scratch,
    case: &'a reloaded::Case,
) -> impl Iterator<Item = battle::Frame> + 'a {
    play(scratch, &case.battle, case.reloads.iter().copied().collect())
}

fn reload(world: &mut engine::World) {
    let saved = serde_json::to_vec(world).expect("a world can be saved");
    *world = serde_json::from_slice(&saved).expect("a saved world can be restored");
}

fn play<'a>(
    scratch: &'a mut Scratch,
    case: &'a battle::Case,
    reloads: HashSet<i64>,
) -> impl Iterator<Item = battle::Frame> + 'a {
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
        let Units(world) =
            agreed(scratch.paths.iter_mut().zip(&mut worlds).map(|(path, world)| {
                world.step(&mut path.scratch);
                (path.name, Units(world))
            }));
        world.units().map(unit_state).collect()
    })
}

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

fn unit_spec(unit: &battle::Unit) -> engine::UnitSpec {
    engine::UnitSpec {
        side: side(unit.side),
        pos: vec2(unit.pos),
        radius: narrow(unit.radius),
        speed: narrow(unit.speed),
        mass: narrow(unit.mass),
        range: narrow(unit.range),
        continuous: unit.continuous,
        mover: mover(unit.mover),
        jump_speed: narrow(unit.jump_speed),
        stop_ms: narrow(unit.stop_ms),
        wait_ms: narrow(unit.wait_ms),
        deploy_ms: narrow(unit.deploy_ms),
        tunnel: unit
            .tunnel
            .map(|tunnel| engine::Tunnel { to: vec2(tunnel.to), speed: narrow(tunnel.speed) }),
    }
}

fn building(&law::Building { side: owner, pos, radius, mass }: &law::Building) -> engine::Building {
    engine::Building {
        side: side(owner),
        pos: vec2(pos),
        radius: narrow(radius),
        mass: narrow(mass),
    }
}

fn convert_board(board: &law::Board) -> engine::Board {
    engine::Board::from_rows(&board.to_rows()).expect(VALID)
}

fn rules(rules: law::Rules) -> engine::Rules {
    engine::Rules {
        water: match rules.water {
            law::WaterRule::Priced => engine::WaterRule::Priced,
            law::WaterRule::Wall => engine::WaterRule::Wall,
        },
        boxes: match rules.boxes {
            law::BoxRule::All => engine::BoxRule::All,
            law::BoxRule::Friendly => engine::BoxRule::Friendly,
        },
        goal_avoids_boxes: rules.goal_avoids_boxes,
        frame: match rules.frame {
            law::FrameRule::Absolute => engine::FrameRule::Absolute,
            law::FrameRule::Seat => engine::FrameRule::Seat,
        },
    }
}

/// To the engine, tunnelling is something that any mover may do.
fn mover(mover: law::Mover) -> engine::Mover {
    match mover {
        law::Mover::Walker | law::Mover::Tunneller => engine::Mover::Walker,
        law::Mover::Jumper => engine::Mover::Jumper,
        law::Mover::Hoverer => engine::Mover::Hoverer,
        law::Mover::Flyer => engine::Mover::Flyer,
    }
}

fn side(side: i64) -> engine::Side {
    if side == 0 { engine::Side::Zero } else { engine::Side::One }
}

fn vec2([x, y]: law::Point) -> engine::Vec2 {
    engine::Vec2::new(narrow(x), narrow(y))
}

fn node([col, row]: law::Cell) -> engine::Cell {
    engine::Cell::new(narrow(col), narrow(row))
}

fn narrow<T: TryFrom<i64, Error: Debug>>(value: i64) -> T {
    value.try_into().expect("a valid case fits the engine's integers")
}

fn moved(unit: engine::Moved) -> contact::Moved {
    let engine::Moved { pos, facing, offset, reached, dropped } = unit;
    contact::Moved {
        pos: point(pos),
        facing: point(facing),
        offset: offset.into(),
        reached,
        dropped,
    }
}

fn unit_state(unit: engine::UnitView<'_>) -> battle::UnitState {
    battle::UnitState {
        id: unit.id().into(),
        mode: match unit.mode() {
            engine::Mode::Tunnelling => battle::Mode::Tunnelling,
            engine::Mode::Leaping => battle::Mode::Leaping,
            engine::Mode::Knocked => battle::Mode::Knocked,
            engine::Mode::Deploying => battle::Mode::Deploying,
            engine::Mode::Held => battle::Mode::Held,
            engine::Mode::Attacking => battle::Mode::Attacking,
            engine::Mode::Walking => battle::Mode::Walking,
        },
        pos: point(unit.pos()),
        facing: point(unit.facing()),
        offset: unit.offset().into(),
        segment: point(unit.segment()),
        nodes: unit.nodes().map(cell).collect(),
    }
}

fn updated(unit: engine::UnitView<'_>) -> trace::Updated {
    let battle::UnitState { id, pos, facing, offset, segment, nodes, .. } = unit_state(unit);
    trace::Updated { id, pos, facing, offset, segment, nodes }
}

fn point(vector: engine::Vec2) -> law::Point {
    [vector.x.into(), vector.y.into()]
}

fn cell(cell: engine::Cell) -> law::Cell {
    [cell.col.into(), cell.row.into()]
}
