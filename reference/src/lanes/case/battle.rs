//! The case kinds `battle` and `reloaded-battle`.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::is_default;
use super::setting::check;
use crate::fields::except;
use crate::lanes::limits::{MAX_BODIES, MAX_EVENTS, MAX_RELOADS, MAX_UNIT_TICKS};
use crate::lanes::{Board, Building, Mover, Point, Rules};
use crate::limits::{Invalid, at_most, counted, each};

/// A scripted battle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a battle case, as an object")]
#[schemars(rename = "BattleCase", transform = Self::limit_schema, extend(
    "if" = { "properties": { "kind": { "const": "battle" } }, "required": ["kind"] },
    "then" = { "properties": { "reloads": { "maxItems": 0 } } },
))]
pub struct Case {
    /// The terrain.
    #[serde(default, skip_serializing_if = "Board::is_standard")]
    pub board: Board,
    /// The switchable rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Rules,
    /// How many ticks run.
    pub ticks: i64,
    /// The events. They run by `tick`, and within a tick in the order written.
    #[serde(deserialize_with = "at_most::<MAX_EVENTS, _, _>")]
    pub script: Vec<Event>,
    /// The ticks before whose events the engine saves and restores, in any order. Only a
    /// `reloaded-battle` has any, and they change no outcome.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<MAX_RELOADS, _, _>")]
    pub reloads: Vec<i64>,
}

/// One entry of a script.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields, transform = Self::limit_schema)]
pub struct Event {
    /// The tick at whose start it runs.
    pub tick: i64,
    /// The unit or building that it is about. An id is spawned at most once.
    pub id: i64,
    /// What happens.
    #[serde(flatten)]
    pub action: Action,
}

/// What an event does.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "lowercase")]
#[schemars(transform = Self::limit_schema)]
pub enum Action {
    /// A unit appears.
    Unit(Unit),
    /// A building appears.
    Building(Building),
    /// It disappears.
    Remove,
    /// The unit's list of targets is replaced.
    Targets {
        /// Ids, most wanted first.
        targets: Vec<i64>,
    },
    /// The unit gets a speed buff.
    Buff {
        /// A positive buff is the speed in percent, and a negative one what is taken off it.
        percent: i64,
        /// How many ticks it lasts, this one included.
        ticks: i64,
    },
    /// The unit's charge is set.
    Charge {
        /// Whether it is charged from now on.
        on: bool,
    },
    /// The unit is knocked back.
    Knockback {
        /// The point on the board that it is knocked away from.
        from: Point,
        /// How far.
        distance: i64,
    },
}

/// A unit as it is spawned.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(transform = Self::limit_schema)]
pub struct Unit {
    /// Its side.
    pub side: i64,
    /// Its centre, on the board.
    pub pos: Point,
    /// Its radius.
    pub radius: i64,
    /// Its stated mass; 0 derives it from the radius.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mass: i64,
    /// How far it walks in a tick.
    pub speed: i64,
    /// How far it attacks, from its edge to its target's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: i64,
    /// Whether it is a continuous attacker, whose reach is 500 less.
    #[serde(default, skip_serializing_if = "is_default")]
    pub continuous: bool,
    /// How it gets about: anything but `tunneller`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = except("tunneller"))]
    pub mover: Mover,
    /// How far a jumper leaps in a tick; 160 by default.
    #[serde(default = "Unit::usual_jump_speed", skip_serializing_if = "is_usual_jump_speed")]
    pub jump_speed: i64,
    /// How long a stomper moves before it pauses; 0 for any other unit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stop_ms: i64,
    /// How long a stomper pauses: at most `stop_ms`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wait_ms: i64,
    /// How long it deploys.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deploy_ms: i64,
    /// The ids that it goes after, most wanted first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<i64>,
    /// The tunnel that it travels by before it deploys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tunnel: Option<Tunnel>,
}

/// The way that a unit travels under ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a tunnel, as an object with `to` and `speed`")]
#[schemars(transform = Self::limit_schema)]
pub struct Tunnel {
    /// The point on the board where it surfaces.
    pub to: Point,
    /// How far it travels in a tick.
    pub speed: i64,
}

impl Case {
    /// This script on the standard board.
    pub fn new(ticks: i64, script: Vec<Event>) -> Self {
        Self { ticks, script, ..Self::default() }
    }

    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        check(self, &self.board, self.rules.frame)?;
        let mut spawned = HashSet::new();
        each("script", &self.script, |Event { id, action, .. }| {
            if action.is_spawn() && !spawned.insert(*id) {
                let problem = format!("{id} is spawned again, but an id is spawned at most once");
                return Err(Invalid::new("id", problem));
            }
            if let Action::Unit(unit) = action { unit.validate() } else { Ok(()) }
        })?;
        counted("script", spawned.len(), "spawns", MAX_BODIES)?;
        let units = self.script.iter().filter(|it| matches!(it.action, Action::Unit(_))).count();
        if self.ticks * units as i64 > MAX_UNIT_TICKS {
            let problem = format!("{} ticks × {units} units is over {MAX_UNIT_TICKS}", self.ticks);
            return Err(Invalid::new("ticks", problem));
        }
        Ok(())
    }
}

impl Event {
    /// At the start of `tick`, `action` happens to `id`.
    pub fn new(tick: i64, id: i64, action: Action) -> Self {
        Self { tick, id, action }
    }
}

impl Action {
    /// Whether a unit or a building appears.
    pub fn is_spawn(&self) -> bool {
        matches!(self, Self::Unit(_) | Self::Building(_))
    }
}

impl Unit {
    /// A walker with every default.
    pub fn new(side: i64, pos: Point, radius: i64, speed: i64) -> Self {
        Self {
            side,
            pos,
            radius,
            mass: 0,
            speed,
            range: 0,
            continuous: false,
            mover: Mover::Walker,
            jump_speed: Self::usual_jump_speed(),
            stop_ms: 0,
            wait_ms: 0,
            deploy_ms: 0,
            targets: Vec::new(),
            tunnel: None,
        }
    }

    fn usual_jump_speed() -> i64 {
        160
    }

    fn validate(&self) -> Result<(), Invalid> {
        if self.mover == Mover::Tunneller {
            let problem = "a unit is a `walker`, `jumper`, `hoverer` or `flyer`; \
                           to make it tunnel, give it a `tunnel`";
            return Err(Invalid::new("mover", problem));
        }
        if self.wait_ms > self.stop_ms {
            let problem = format!("{} is over `stop_ms`, which is {}", self.wait_ms, self.stop_ms);
            return Err(Invalid::new("wait_ms", problem));
        }
        Ok(())
    }
}

fn is_usual_jump_speed(jump_speed: &i64) -> bool {
    *jump_speed == Unit::usual_jump_speed()
}
