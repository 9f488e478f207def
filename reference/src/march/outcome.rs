//! The outcome of a march (section 6).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_OUTCOME_LIST, at_most};

/// The route of a march, its timing, and where the file stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MarchOutcome")]
pub struct Outcome {
    /// The path's cost, or `None` with no route.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schemars(required, extend("type" = ["integer", "null"]))]
    pub cost: Option<i64>,
    /// The cells from the start to the goal, with both; empty with no route.
    #[serde(deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
    pub path: Vec<[i64; 2]>,
    /// When the leader reaches each cell of the path.
    #[serde(deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
    pub arrivals_us: Vec<i64>,
    /// For each time asked for, each member's position in thousandths of a cell, leader first.
    #[serde(deserialize_with = "at_most::<MAX_OUTCOME_LIST, _, _>")]
    pub positions: Vec<Vec<[i64; 2]>>,
}
