//! The outcomes of a skirmish route and of a fight (section 6).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Point;
use crate::limits::{MAX_OUTCOME_LIST, at_most};

/// The answer to a route request. If it failed, `cells` and `corners` are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SkirmishRouteOutcome")]
pub struct RouteOutcome {
    /// The cells from the start's anchor to the goal's, with both.
    #[serde(deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
    pub cells: Vec<[i64; 2]>,
    /// How many cells were closed, over all attempts.
    pub expanded: i64,
    /// The points that string pulling kept, ending with the goal.
    #[serde(deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
    pub corners: Vec<Point>,
}

/// The units present in one tick of a fight, in the case's order.
pub type Frame = Vec<UnitFrame>;

/// One unit after a tick.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SkirmishUnitFrame")]
pub struct UnitFrame {
    /// Its id.
    pub id: i64,
    /// Whether it made a route request in this tick.
    pub replanned: bool,
    /// The corners that it has still to pass before its goal.
    #[serde(deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
    pub corners: Vec<Point>,
    /// Where it stands.
    pub pos: Point,
    /// Whether it is parked.
    pub parked: bool,
}
