//! The answers to the three kinds of case. An outcome always has every field.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::MAX_BODIES;
use super::{Cell, Point};
use crate::limits::{MAX_OUTCOME_LIST, at_most};

/// The answer to a route request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct RouteOutcome {
    /// The goal cell, if there is one.
    // Naming the deserialiser makes a missing `goal` an error instead of `None`.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schemars(extend("type" = ["array", "null"]), with = "Cell")]
    pub goal: Option<Cell>,
    /// The cells to walk through, goal first and without the start.
    #[serde(deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
    pub nodes: Vec<Cell>,
}

/// The answer to a contact pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ContactOutcome {
    /// One entry for each mover, in order.
    #[serde(deserialize_with = "at_most::<MAX_BODIES, _, _>")]
    pub units: Vec<Moved>,
}

/// A mover after a contact pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Moved {
    /// Its position.
    pub pos: Point,
    /// Where it faces.
    pub facing: Point,
    /// Its avoidance offset.
    pub offset: i64,
    /// Whether it reached its aim.
    pub reached: bool,
    /// Whether it dropped its waypoint.
    pub dropped: bool,
}

/// The units on the board after one tick, in creation order.
pub type Frame = Vec<UnitState>;

/// A unit after a tick of a battle.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct UnitState {
    /// The id that it was spawned with.
    pub id: i64,
    /// The mode that it took for the tick.
    pub mode: Mode,
    /// Its position.
    pub pos: Point,
    /// Where it faces.
    pub facing: Point,
    /// Its avoidance offset.
    pub offset: i64,
    /// The direction of the leg that it is on, or zero.
    pub segment: Point,
    /// What is left of its path, goal first.
    #[serde(deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
    pub nodes: Vec<Cell>,
}

/// What a unit does in a tick. It takes the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// It has a tunnel and has not surfaced.
    Tunnelling,
    /// It is in a river hop.
    Leaping,
    /// A knockback is running.
    Knocked,
    /// Its `deploy_ms` has not run out.
    Deploying,
    /// It has a buff of −100 or less.
    Held,
    /// Its target is in range.
    Attacking,
    /// None of the others.
    Walking,
}

impl Mode {
    /// Its name in an outcome.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tunnelling => "tunnelling",
            Self::Leaping => "leaping",
            Self::Knocked => "knocked",
            Self::Deploying => "deploying",
            Self::Held => "held",
            Self::Attacking => "attacking",
            Self::Walking => "walking",
        }
    }
}
