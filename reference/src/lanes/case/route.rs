//! The case kind `route`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::is_default;
use super::setting::check;
use crate::lanes::limits::MAX_BODIES;
use crate::lanes::{Board, Building, Mover, Point, Rules};
use crate::limits::{Invalid, at_most};

/// One route request.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a route case, as an object")]
#[schemars(rename = "RouteCase", transform = Self::limit_schema)]
pub struct Case {
    /// The terrain.
    #[serde(default, skip_serializing_if = "Board::is_standard")]
    pub board: Board,
    /// The switchable rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Rules,
    /// The mover's side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub side: i64,
    /// The mover's position, on the board.
    pub start: Point,
    /// The target point, on the board.
    pub target: Point,
    /// How far from the target the goal cell's centre may be.
    pub reach: i64,
    /// How the mover gets about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mover: Mover,
    /// Whether the target is flying.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target_flies: bool,
    /// The buildings that stand. None is implied, not even the towers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "at_most::<MAX_BODIES, _, _>")]
    pub buildings: Vec<Building>,
}

impl Case {
    /// A side-0 walker's request on the empty standard board.
    pub fn new(start: Point, target: Point, reach: i64) -> Self {
        Self {
            board: Board::standard(),
            rules: Rules::default(),
            side: 0,
            start,
            target,
            reach,
            mover: Mover::Walker,
            target_flies: false,
            buildings: Vec::new(),
        }
    }

    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        check(self, &self.board, self.rules.frame)
    }
}
