//! The case kind `reloaded-battle`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::battle::{self, Event};
use super::json::is_default;
use crate::lanes::limits::{MAX_EVENTS, MAX_RELOADS, TICKS};
use crate::lanes::{Board, Rules};
use crate::limits::{Invalid, at_most, counted, within};
use crate::schema::{each_ranged, ranged};

/// A battle during which the engine saves its state, restores it and goes on.
///
/// That must change nothing, so the outcome is the battle's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Fields")]
#[schemars(with = "Fields", rename = "ReloadedBattleCase")]
pub struct Case {
    /// What is played.
    #[serde(flatten)]
    pub battle: battle::Case,
    /// The ticks before whose events the engine saves and restores, in any order.
    pub reloads: Vec<i64>,
}

/// A scripted battle, during which the engine saves its state, restores it and goes on.
// Serde cannot refuse unknown fields beside a flattened struct, so they are all listed here.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a reloaded-battle case, as an object")]
#[schemars(rename = "ReloadedBattleCase")]
struct Fields {
    /// The terrain.
    #[serde(default, skip_serializing_if = "Board::is_standard")]
    board: Board,
    /// The switchable rules.
    #[serde(default, skip_serializing_if = "is_default")]
    rules: Rules,
    /// How many ticks run.
    #[schemars(transform = ranged(TICKS))]
    ticks: i64,
    /// The events. They run by `tick`, and within a tick in the order written.
    #[serde(deserialize_with = "at_most::<MAX_EVENTS, _, _>")]
    #[schemars(length(max = MAX_EVENTS))]
    script: Vec<Event>,
    /// The ticks before whose events the engine saves and restores, in any order.
    #[serde(default, deserialize_with = "at_most::<MAX_RELOADS, _, _>")]
    #[schemars(length(max = MAX_RELOADS), transform = each_ranged(TICKS))]
    reloads: Vec<i64>,
}

impl From<Fields> for Case {
    fn from(Fields { board, rules, ticks, script, reloads }: Fields) -> Self {
        Self { battle: battle::Case { board, rules, ticks, script }, reloads }
    }
}

impl Case {
    /// Refuses a case that is outside the limits.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.battle.validate()?;
        counted("reloads", self.reloads.len(), "ticks", MAX_RELOADS)?;
        let mut reloads = self.reloads.iter().enumerate();
        reloads.try_for_each(|(index, tick)| within(format_args!("reloads[{index}]"), *tick, TICKS))
    }
}
