//! A trace's frames, and the case kind `frame-pair`, as `docs/laws/traces.md` states them.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::{any_case, any_case_or_null, given, is_default};
use super::setting::{check, check_point};
use crate::fields::{Limited, PART, except};
use crate::lanes::law::seat::is_rotated;
use crate::lanes::limits::{ID, MAX_BODIES};
use crate::lanes::{Board, Building, Cell, FrameRule, Mover, Point, Rules, battle};
use crate::limits::{Invalid, at_most, counted, each, within};

/// Everything that is on the board after one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a frame, as an object")]
#[schemars(rename = "TraceFrame", transform = Self::limit_schema)]
pub struct Frame {
    /// The tick's number.
    pub tick: i64,
    /// The sides on which a building came and went within the tick.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<i64>,
    /// The buildings and the units, in creation order.
    #[serde(deserialize_with = "at_most::<MAX_BODIES, _, _>")]
    #[schemars(length(max = MAX_BODIES))]
    pub bodies: Vec<Body>,
}

/// A building or a unit, as a log has it. What the log leaves out is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a body, as an object")]
#[schemars(rename = "TraceBody", transform = Self::limit_schema)]
#[non_exhaustive]
pub struct Body {
    /// What names it from frame to frame.
    pub id: i64,
    /// Its side.
    pub side: i64,
    /// Its position after the tick.
    pub pos: Point,
    /// Its radius.
    pub radius: i64,
    /// Its stated mass; 0 derives it from the radius.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mass: i64,
    /// Whether it is a building, which has none of the fields below.
    #[serde(default, rename = "static", skip_serializing_if = "is_default")]
    pub is_static: bool,
    /// How it gets about.
    #[serde(default, deserialize_with = "any_case", skip_serializing_if = "is_default")]
    #[schemars(transform = except("tunneller"))]
    pub mover: Mover,
    /// Its mode in this tick. Every unit has one.
    #[serde(
        default,
        deserialize_with = "any_case_or_null",
        skip_serializing_if = "Option::is_none"
    )]
    pub mode: Option<Mode>,
    /// This tick's speed, after buffs and stomp scaling. Every walking unit has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<i64>,
    /// Whether it may pause instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stomps: bool,
    /// Whether it is charged in this tick.
    #[serde(default, skip_serializing_if = "is_default")]
    pub charged: bool,
    /// Its target in this tick: an id, or `null` for none.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub target: Option<Option<i64>>,
    /// Its reach (section 4.2).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<i64>,
    /// Where it faces after the tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<Point>,
    /// Its avoidance offset after the tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<i64>,
    /// Its segment after the tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segment: Option<Point>,
    /// Its path after the tick, goal first. Every unit has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<Cell>>,
    /// Further rows of an audit's table under which this unit-tick is counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub situations: Vec<String>,
}

/// A unit's mode in a logged tick: one of a battle's, or a move outside the law.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "TraceMode")]
#[allow(missing_docs, reason = "section 4.3 names them")]
pub enum Mode {
    Tunnelling,
    Leaping,
    Knocked,
    Deploying,
    Held,
    Attacking,
    Walking,
    Other,
}

impl Mode {
    /// Its name in a trace.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tunnelling => "tunnelling",
            Self::Leaping => "leaping",
            Self::Knocked => "knocked",
            updated => updated.updated().map_or("other", battle::Mode::name),
        }
    }

    /// The battle's mode, if it is one in which a logged unit is updated.
    pub fn updated(self) -> Option<battle::Mode> {
        match self {
            Self::Deploying => Some(battle::Mode::Deploying),
            Self::Held => Some(battle::Mode::Held),
            Self::Attacking => Some(battle::Mode::Attacking),
            Self::Walking => Some(battle::Mode::Walking),
            Self::Tunnelling | Self::Leaping | Self::Knocked | Self::Other => None,
        }
    }
}

impl From<battle::Mode> for Mode {
    fn from(mode: battle::Mode) -> Self {
        match mode {
            battle::Mode::Tunnelling => Self::Tunnelling,
            battle::Mode::Leaping => Self::Leaping,
            battle::Mode::Knocked => Self::Knocked,
            battle::Mode::Deploying => Self::Deploying,
            battle::Mode::Held => Self::Held,
            battle::Mode::Attacking => Self::Attacking,
            battle::Mode::Walking => Self::Walking,
        }
    }
}

/// One logged tick: a frame, and the bodies of the frame before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a frame pair, as an object")]
#[schemars(rename = "FramePairCase")]
pub struct Pair {
    /// The terrain.
    #[serde(default, skip_serializing_if = "Board::is_standard")]
    pub board: Board,
    /// The switchable rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Rules,
    /// The unit that a saved finding is about. It changes no outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<i64>,
    /// The bodies after the tick before.
    #[serde(deserialize_with = "at_most::<MAX_BODIES, _, _>")]
    #[schemars(length(max = MAX_BODIES))]
    pub earlier: Vec<Body>,
    /// The tick's own frame.
    pub later: Frame,
}

/// What the law makes of a frame pair.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "FramePairOutcome")]
pub struct Outcome {
    /// Each unit that the law updates, in the later frame's order.
    #[serde(deserialize_with = "at_most::<MAX_BODIES, _, _>")]
    pub units: Vec<Updated>,
}

/// A unit after its update.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Updated {
    /// Its id.
    pub id: i64,
    /// Its position.
    pub pos: Point,
    /// Where it faces.
    pub facing: Point,
    /// Its avoidance offset.
    pub offset: i64,
    /// The direction of the leg that it is on, or zero.
    pub segment: Point,
    /// What is left of its path, goal first.
    pub nodes: Vec<Cell>,
}

impl Updated {
    /// The same, with each value in its place that `logged` has and that is compared.
    #[must_use]
    pub fn as_logged(&self, logged: &Body) -> Self {
        let facing = logged.facing.filter(|_| logged.mode != Some(Mode::Attacking));
        Self {
            id: self.id,
            pos: logged.pos,
            facing: facing.unwrap_or(self.facing),
            offset: logged.offset.unwrap_or(self.offset),
            segment: logged.segment.unwrap_or(self.segment),
            nodes: logged.path().to_vec(),
        }
    }
}

impl Body {
    /// A building. To make a unit, set the fields that differ.
    pub fn new(id: i64, Building { side, pos, radius, mass }: Building) -> Self {
        Self { id, side, pos, radius, mass, is_static: true, ..Self::default() }
    }

    /// The four fields that every body has.
    pub fn shape(&self) -> Building {
        Building { side: self.side, pos: self.pos, radius: self.radius, mass: self.mass }
    }

    /// What makes it the same body in two frames.
    pub fn identity(&self) -> (i64, bool) {
        (self.id, self.is_static)
    }

    /// Its nodes.
    pub fn path(&self) -> &[Cell] {
        self.nodes.as_deref().unwrap_or_default()
    }

    /// Its target and its reach, if the log has enough for the replan gate.
    pub fn gate(&self) -> Option<(Option<i64>, i64)> {
        match (self.target?, self.reach) {
            (None, _) => Some((None, 0)),
            (target, reach) => Some((target, reach?)),
        }
    }

    fn validate(&self, board: &Board, rules: Rules) -> Result<(), Invalid> {
        if self.is_static {
            within("id", self.id, ID)?;
            return check(&self.shape(), board, rules.frame);
        }
        counted("nodes", self.path().len(), "cells", (board.cols() * board.rows()) as usize)?;
        each("nodes", self.path(), |&cell| {
            let (cols, rows) = (0..=board.cols() - 1, 0..=board.rows() - 1);
            let problem =
                || format!("{cell:?} is off the board: col is {cols:?} and row is {rows:?}");
            if board.has_cell(cell) { Ok(()) } else { Err(Invalid::new("", problem())) }
        })?;
        // A unit can reach the very edge of the board in its own frame.
        self.check(&PART, &|pos| {
            if !is_rotated(rules, self.side) {
                return check_point(pos, board, FrameRule::Absolute);
            }
            let (xs, ys) = (1..=board.width(), 1..=board.height());
            let problem = || format!("{pos:?} is off the board: x is {xs:?} and y is {ys:?}");
            let is_on_board = xs.contains(&pos[0]) && ys.contains(&pos[1]);
            if is_on_board { Ok(()) } else { Err(Invalid::new("", problem())) }
        })?;
        let missing = |field, why| Invalid::new(field, format!("missing, and {why} needs it"));
        let mode = self.mode.ok_or_else(|| missing("mode", "a body that is not `static`"))?;
        self.nodes.as_ref().ok_or_else(|| missing("nodes", "every unit"))?;
        if mode == Mode::Walking && self.speed.is_none() {
            return Err(missing("speed", "a walking unit"));
        }
        if self.mover == Mover::Tunneller {
            let problem = "expected walker, jumper, hoverer or flyer; a tunnel is a `mode`";
            return Err(Invalid::new("mover", problem));
        }
        Ok(())
    }
}

fn validate_bodies(
    field: &str,
    bodies: &[Body],
    board: &Board,
    rules: Rules,
) -> Result<(), Invalid> {
    counted(field, bodies.len(), "entries", MAX_BODIES)?;
    let mut ids = HashSet::with_capacity(bodies.len());
    each(field, bodies, |body| match ids.insert(body.id) {
        true => body.validate(board, rules),
        false => Err(Invalid::new("id", format!("{} is in the frame twice", body.id))),
    })
}

impl Frame {
    /// Refuses a frame that is outside the limits.
    pub fn validate(&self, board: &Board, rules: Rules) -> Result<(), Invalid> {
        check(self, board, rules.frame)?;
        validate_bodies("bodies", &self.bodies, board, rules)
    }
}

impl Pair {
    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        validate_bodies("earlier", &self.earlier, &self.board, self.rules)?;
        let later =
            self.later.validate(&self.board, self.rules).and_then(|()| self.validate_sides());
        later.map_err(|invalid| invalid.inside("later"))
    }

    /// Refuses a later frame in which a body has changed sides.
    pub fn validate_sides(&self) -> Result<(), Invalid> {
        let both = Vec::from_iter(self.later.bodies.iter().zip(self.earlier_of_each()));
        each("bodies", &both, |(later, earlier)| {
            match earlier.is_none_or(|it| it.side == later.side) {
                true => Ok(()),
                false => Err(Invalid::new("side", "a body that changes sides needs a new id")),
            }
        })
    }

    /// For each body of the later frame, the same body in the earlier one.
    pub fn earlier_of_each(&self) -> Vec<Option<&Body>> {
        let mut earlier = Vec::from_iter(&self.earlier);
        earlier.sort_by_key(|body| body.identity());
        let find = |body: &Body| earlier.binary_search_by_key(&body.identity(), |it| it.identity());
        self.later.bodies.iter().map(|body| Some(earlier[find(body).ok()?])).collect()
    }

    /// The bodies that are in only one of the two frames.
    pub fn comings_and_goings(&self) -> Vec<&Body> {
        let mut all = Vec::from_iter(self.earlier.iter().chain(&self.later.bodies));
        all.sort_by_key(|body| body.identity());
        let alike = all.chunk_by(|one, other| one.identity() == other.identity());
        alike.filter(|bodies| bodies.len() == 1).map(|bodies| bodies[0]).collect()
    }
}
