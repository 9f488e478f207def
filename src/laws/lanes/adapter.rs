//! Runs the reference's cases on the engine, through the engine's public interface alone.
//!
//! Every case runs on every instruction set that the machine has. If two disagree, or the engine
//! refuses a valid case, the adapter panics, and the harness reports that as a finding.

use std::fmt::Debug;

use twinstep_engine::lanes as engine;
use twinstep_reference::lanes::{self as law, battle, contact, route};

const VALID: &str = "the engine accepts every valid case";

/// The engine's working memory. It is kept from case to case, as in production, so that stale
/// state shows.
pub struct Scratch {
    paths: Vec<Path>,
    /// The last board other than the standard one. Cases that share a board then share the engine's
    /// remembered routes, as worlds would.
    board: Option<(law::Board, engine::Board)>,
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
        Self { paths: engine::InstructionSet::available().map(path).collect(), board: None }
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
    let mut worlds = vec![empty_world(scratch, case); scratch.paths.len()];
    let mut script: Vec<_> = case.script.iter().collect();
    script.sort_by_key(|event| event.tick);
    let mut script = script.into_iter().peekable();
    (0..case.ticks).map(move |tick| {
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

fn point(vector: engine::Vec2) -> law::Point {
    [vector.x.into(), vector.y.into()]
}

fn cell(cell: engine::Cell) -> law::Cell {
    [cell.col.into(), cell.row.into()]
}
