//! The contact law alone, for a caller who decides where each unit aims.

use super::{Avoidance, Body, Layer, Step, has_reached};
use crate::lanes::board::Board;
use crate::lanes::error::{
    BODIES, DIRECTION, Error, MASS, OFFSET, RADIUS, SPEED, check, check_parts,
};
use crate::lanes::geometry::Vec2;
use crate::lanes::route::Building;
use crate::lanes::rules::{FrameRule, Side};
use crate::lanes::scratch::Scratch;
use crate::lanes::seat::Seat;

/// A unit of a [`Crowd`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrowdUnit {
    /// Its owner.
    pub side: Side,
    /// Its centre.
    pub pos: Vec2,
    /// 1 to 5000.
    pub radius: i32,
    /// 0 to 1000; 0 derives it from the radius.
    pub mass: i32,
    /// An intangible unit interacts with nothing.
    pub tangible: bool,
    /// A flyer touches only other flyers.
    pub flies: bool,
    /// A deploying ground unit is not pushed into water.
    pub deploying: bool,
    /// An attacking unit avoids nobody, and everybody avoids it.
    pub attacking: bool,
    /// A charged unit does not avoid lighter ones.
    pub charged: bool,
    /// Each part −256 to 256.
    pub facing: Vec2,
    /// How hard it is swerving: −200 to 200.
    pub offset: i32,
    /// The point that it steps toward.
    pub aim: Vec2,
    /// Units a tick: 0 to 1000.
    pub speed: i32,
    /// The direction along which reaching the aim is measured; each part −256 to 256.
    pub segment: Vec2,
    /// A point that it drops if a building ahead covers it.
    pub waypoint: Option<Vec2>,
}

impl CrowdUnit {
    /// A new unit that stands on the ground, with its mass from its radius.
    pub fn new(side: Side, pos: Vec2, radius: i32) -> Self {
        Self {
            side,
            pos,
            radius,
            mass: 0,
            tangible: true,
            flies: false,
            deploying: false,
            attacking: false,
            charged: false,
            facing: side.forward(),
            offset: 0,
            aim: pos,
            speed: 0,
            segment: Vec2::ZERO,
            waypoint: None,
        }
    }

    fn check(&self, board: &Board, frame: FrameRule) -> Result<(), Error> {
        board.check_point("pos", self.pos, frame)?;
        board.check_point("aim", self.aim, frame)?;
        self.waypoint.map_or(Ok(()), |waypoint| board.check_point("waypoint", waypoint, frame))?;
        check("radius", self.radius, RADIUS)?;
        check("mass", self.mass, MASS)?;
        check("offset", self.offset, OFFSET)?;
        check("speed", self.speed, SPEED)?;
        check_parts("facing", self.facing, DIRECTION)?;
        check_parts("segment", self.segment, DIRECTION)
    }
}

/// A unit of a [`Crowd`], as the last pass left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moved {
    /// Its centre.
    pub pos: Vec2,
    /// Where it faces.
    pub facing: Vec2,
    /// How hard it is swerving.
    pub offset: i32,
    /// Whether it reached its aim.
    pub reached: bool,
    /// Whether it dropped its waypoint.
    pub dropped: bool,
}

/// A unit's steering inputs, in its own frame, and its results from the last pass.
#[derive(Clone, Copy, Debug)]
struct Agent {
    body: u16,
    aim: Vec2,
    speed: i32,
    segment: Vec2,
    waypoint: Option<Vec2>,
    charged: bool,
    stops_at_water: bool,
    reached: bool,
    dropped: bool,
}

/// Bodies with fixed aims, which avoid and push each other. They move in the order added.
///
/// ```
/// use twinstep_engine::lanes::{Board, Crowd, CrowdUnit, FrameRule, Scratch, Side, Vec2};
///
/// let mut crowd = Crowd::new(Board::standard(), FrameRule::Absolute);
/// crowd.add_unit(CrowdUnit::new(Side::Zero, Vec2::new(9000, 9000), 500))?;
/// crowd.add_unit(CrowdUnit::new(Side::Zero, Vec2::new(9400, 9000), 500))?;
/// crowd.pass(&mut Scratch::new());
/// assert!(crowd.units().map(|unit| unit.pos.x).eq([8850, 9550]));
/// # Ok::<(), twinstep_engine::lanes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    board: Board,
    frame: FrameRule,
    bodies: Vec<Body>,
    agents: Vec<Agent>,
}

impl Crowd {
    /// An empty crowd. Of the switchable rules, only the frame bears on contact.
    pub fn new(board: Board, frame: FrameRule) -> Self {
        Self { board, frame, bodies: Vec::new(), agents: Vec::new() }
    }

    /// Adds a building.
    ///
    /// # Errors
    /// If a field is outside its limits, or the crowd already has 30,000 bodies.
    pub fn add_building(&mut self, building: Building) -> Result<(), Error> {
        building.check(&self.board, self.frame)?;
        self.add_body(Body::building(building)).map(drop)
    }

    /// Adds a unit.
    ///
    /// # Errors
    /// If a field is outside its limits, or the crowd already has 30,000 bodies.
    pub fn add_unit(&mut self, unit: CrowdUnit) -> Result<(), Error> {
        unit.check(&self.board, self.frame)?;
        let pos = Seat::new(&self.board, self.frame, unit.side).foothold(unit.pos);
        let mut body = Body::mover(unit.side, pos, unit.radius, unit.mass);
        body.face(unit.facing);
        body.offset = unit.offset as i16;
        body.layer = Layer::of(unit.tangible, unit.flies);
        body.attacking = unit.attacking;
        let body = self.add_body(body)?;
        let seat = Seat::new(&self.board, self.frame, unit.side);
        self.agents.push(Agent {
            body,
            aim: seat.point(unit.aim),
            speed: unit.speed,
            segment: seat.vector(unit.segment),
            waypoint: unit.waypoint.map(|waypoint| seat.point(waypoint)),
            charged: unit.charged,
            stops_at_water: unit.deploying && !unit.flies,
            reached: false,
            dropped: false,
        });
        Ok(())
    }

    fn add_body(&mut self, body: Body) -> Result<u16, Error> {
        check("the number of bodies", self.bodies.len() + 1, BODIES)?;
        self.bodies.push(body);
        Ok(self.bodies.len() as u16 - 1)
    }

    /// Runs one tick: for each unit avoidance, decay, separation and a step.
    pub fn pass(&mut self, scratch: &mut Scratch) {
        let neighbours = &mut scratch.neighbours;
        let seats = [Side::Zero, Side::One].map(|side| Seat::new(&self.board, self.frame, side));
        neighbours.begin_pass(&mut self.bodies, self.board.size());
        for agent in &mut self.agents {
            let Agent { aim, speed, charged, waypoint, stops_at_water, .. } = *agent;
            let index = usize::from(agent.body);
            let seat = &seats[self.bodies[index].side as usize];
            let avoidance =
                (!self.bodies[index].attacking).then_some(|| Avoidance { charged, waypoint });
            let response = neighbours.resolve(&mut self.bodies, index, seat, avoidance);
            let body = &mut self.bodies[index];
            body.decay_offset();
            let step = Step { aim, speed, push: response.push, stops_at_water };
            let (pos, _) = step.apply(body, seat);
            neighbours.track(&self.bodies, index);
            agent.reached = has_reached(aim - pos, agent.segment);
            agent.dropped = response.drops_waypoint;
        }
    }

    /// The units, in the order added.
    pub fn units(&self) -> impl ExactSizeIterator<Item = Moved> {
        self.agents.iter().map(|&Agent { body, reached, dropped, .. }| {
            let body = &self.bodies[usize::from(body)];
            Moved {
                pos: body.pos,
                facing: body.facing(),
                offset: body.offset.into(),
                reached,
                dropped,
            }
        })
    }
}
