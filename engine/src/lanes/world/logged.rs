//! A unit as a log has it, which is what a [`Replay`](super::Replay) is set up from.

use super::unit::{Mode, Unit, UnitSpec};
use crate::lanes::contact::Body;
use crate::lanes::error::{
    DIRECTION, Error, LOGGED_REACH, MASS, OFFSET, RADIUS, check, check_parts,
};
use crate::lanes::geometry::{Cell, Vec2};
use crate::lanes::route::Mover;
use crate::lanes::rules::Side;
use crate::lanes::seat::Seat;

/// What a log says of a unit's target, or else of what its replan gate did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// It has no target.
    NoTarget,
    /// It goes after a body. If that is not another body of the replay, it has no target.
    Target {
        /// The body's id.
        id: u32,
        /// How near that body's centre it plans to stand: 0 to 45,000.
        reach: i32,
    },
    /// Its target is unknown. If it walks, it first makes a route request to this goal cell.
    Replanned(Cell),
    /// Its target is unknown, and it keeps its path. If it walks and its side's buildings changed,
    /// its segment first becomes zero.
    KeptPath,
}

/// A unit at the start of a logged tick, in the board's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoggedUnit<'a> {
    /// Its owner.
    pub side: Side,
    /// Its centre. It may be anywhere that the unit can walk to, so under the seat rule a
    /// coordinate may be 0 in its own frame.
    pub pos: Vec2,
    /// 1 to 5000.
    pub radius: i32,
    /// 0 to 1000; 0 derives it from the radius.
    pub mass: i32,
    /// How it moves.
    pub mover: Mover,
    /// Its mode in this tick. For a move outside the law give `Knocked`, which is tangible and is
    /// not updated.
    pub mode: Mode,
    /// Whether it is charged.
    pub charged: bool,
    /// Its target, or what stands in for one.
    pub gate: Gate,
    /// Where it faces: each part is −256 to 256.
    pub facing: Vec2,
    /// Its avoidance offset: −200 to 200.
    pub offset: i32,
    /// The direction of the leg that it is walking: each part is −256 to 256.
    pub segment: Vec2,
    /// The cells that it has yet to walk, goal first.
    pub nodes: &'a [Cell],
}

impl LoggedUnit<'_> {
    /// A walker with no target and its mass from its radius, in the state of a new unit.
    pub fn new(side: Side, pos: Vec2, radius: i32) -> Self {
        Self {
            side,
            pos,
            radius,
            mass: 0,
            mover: Mover::Walker,
            mode: Mode::Walking,
            charged: false,
            gate: Gate::NoTarget,
            facing: side.forward(),
            offset: 0,
            segment: Vec2::ZERO,
            nodes: &[],
        }
    }

    pub(super) fn check(&self, seat: Seat<'_>) -> Result<(), Error> {
        check_pose(seat, self.pos, self.facing, self.offset)?;
        check("radius", self.radius, RADIUS)?;
        check("mass", self.mass, MASS)?;
        check_parts("segment", self.segment, DIRECTION)?;
        self.nodes.iter().try_for_each(|&node| seat.board.check_node(node))?;
        match self.gate {
            Gate::Target { reach, .. } => check("reach", reach, LOGGED_REACH),
            Gate::Replanned(goal) => seat.board.check_node(goal),
            Gate::NoTarget | Gate::KeptPath => Ok(()),
        }
    }

    pub(super) fn body(&self) -> Body {
        let mut body = Body::mover(self.side, self.pos, self.radius, self.mass);
        body.face(self.facing);
        body.offset = self.offset as i16;
        body
    }

    /// A unit with no buffs and no stomp clock, so that its speed is taken as it is given.
    pub(super) fn unit(&self, seat: Seat<'_>) -> Unit {
        let reach = if let Gate::Target { reach, .. } = self.gate { reach } else { 0 };
        let spec = UnitSpec {
            // The mode is given, so the range serves only to make the reach, and may be negative.
            range: reach - self.radius,
            mover: self.mover,
            // Any time left makes the water's edge stop it.
            deploy_ms: (self.mode == Mode::Deploying).into(),
            ..UnitSpec::new(self.side, self.pos, self.radius, 0)
        };
        let mut unit = Unit::new(&spec, seat);
        (unit.state.mode, unit.state.charged) = (self.mode, self.charged);
        unit.state.segment = seat.vector(self.segment);
        unit.lists.path.extend(self.nodes.iter().map(|&node| seat.cell(node)));
        unit
    }
}

/// Refuses what other units would see of a unit, if it is outside its limits.
pub(super) fn check_pose(
    seat: Seat<'_>,
    pos: Vec2,
    facing: Vec2,
    offset: i32,
) -> Result<(), Error> {
    seat.check_unit_pos(pos)?;
    check_parts("facing", facing, DIRECTION)?;
    check("offset", offset, OFFSET)
}
