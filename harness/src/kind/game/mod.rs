//! A game, which is a simulation's case: a set-up, each tick's inputs, and where its twins save.
//!
//! A generated game has only seeds. The simulation fills in the set-up and the inputs as it plays,
//! so no generator needs to know what is legal.

mod bits;
mod form;
pub mod kind;
mod plan;
pub mod request;
mod shrink;
pub mod simulation;

use std::fmt::{self, Display};

use serde::{Deserialize, Deserializer, Serialize};
use twinstep_observe::limits::{Invalid, within};

use super::case::Frame;

/// A second way to play a game, which must give the same states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GameTwin {
    /// Playing it again: in a fresh process, and in one that has played other games.
    Repeat,
    /// Saving it, and loading that into a fresh process.
    Reload,
    /// Saving it, playing other inputs, and loading the save into the live game.
    Rollback,
    /// Playing it from the other seat.
    Mirror,
    /// Playing it on another build, or on a naive model.
    Reference,
}

/// Its name in reports: `rollback`.
impl Display for GameTwin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// `S` is a set-up, and `T` the inputs of a tick. State 0 is the start, and state N follows N ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "S: Deserialize<'de>, T: Deserialize<'de>"))]
pub struct Game<S, T> {
    /// The one twin that it is compared with, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin: Option<GameTwin>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub setup: Option<S>,
    /// What to ask for, in place of `setup`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generate: Option<Generate>,
    pub ticks: Vec<T>,
    /// Further ticks: the seed of each one's suggestion, or `None` for an idle tick.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggest: Vec<Option<u32>>,
    /// The seed that picks the sorts of input to take out of those suggestions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leave_out: Option<u32>,
    /// The states at which the reload twin saves. `None` is all through the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reloads: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollbacks: Option<Vec<Rollback<T>>>,
    /// Whether a twin gets new processes, even where there are some already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
}

/// A game whose types have been forgotten.
pub type Script = Game<Frame, Frame>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    pub seed: u32,
    pub size: u8,
}

/// A save at the state `tick`, other ticks, and a load. With no other ticks it is only a save, and with
/// several they are played and undone twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rollback<T> {
    pub tick: usize,
    pub ticks: Vec<T>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggest: Vec<Option<u32>>,
}

/// A set-up may be `null`.
fn present<'de, D: Deserializer<'de>, S: Deserialize<'de>>(from: D) -> Result<Option<S>, D::Error> {
    S::deserialize(from).map(Some)
}

impl<S, T> Game<S, T> {
    /// How many ticks it has, once they are filled in.
    pub fn len(&self) -> usize {
        self.ticks.len() + self.suggest.len()
    }

    /// The states at which a twin saves.
    pub fn saves(&self) -> impl Iterator<Item = usize> {
        let rollbacks = self.rollbacks.iter().flatten().map(|it| it.tick);
        self.reloads.iter().flatten().copied().chain(rollbacks)
    }

    /// Whether `twin` has a save to make.
    pub fn saves_in(&self, twin: GameTwin) -> bool {
        match twin {
            GameTwin::Reload => self.reloads.iter().any(|all| !all.is_empty()),
            _ => self.rollbacks.iter().any(|all| !all.is_empty()),
        }
    }

    /// The game with only what `twin` needs.
    pub fn for_twin(mut self, twin: GameTwin) -> Self {
        self.reloads.take_if(|_| twin != GameTwin::Reload);
        self.rollbacks.take_if(|_| twin != GameTwin::Rollback);
        Self { twin: Some(twin), ..self }
    }

    fn map<R, U>(&self, setup: impl Fn(&S) -> R, tick: impl Fn(&T) -> U) -> Game<R, U> {
        let rollback = |it: &Rollback<T>| Rollback {
            tick: it.tick,
            ticks: it.ticks.iter().map(&tick).collect(),
            suggest: it.suggest.clone(),
        };
        Game {
            twin: self.twin,
            setup: self.setup.as_ref().map(setup),
            generate: self.generate,
            ticks: self.ticks.iter().map(&tick).collect(),
            suggest: self.suggest.clone(),
            leave_out: self.leave_out,
            reloads: self.reloads.clone(),
            rollbacks: self.rollbacks.as_ref().map(|all| all.iter().map(rollback).collect()),
            fresh: self.fresh,
        }
    }

    /// Only the simulation knows whether its inputs are legal.
    fn validate(&self) -> Result<(), Invalid> {
        match (&self.setup, self.generate) {
            (Some(_), None) => {}
            (None, Some(Generate { size, .. })) => within("generate.size", size.into(), 1..=100)?,
            (None, None) => return Err(Invalid::new("setup", "missing")),
            (Some(_), Some(_)) => {
                return Err(Invalid::new("generate", "not allowed beside `setup`"));
            }
        }
        let check = |field: &str, ticks: Vec<usize>| {
            let is_sound = ticks.is_sorted_by(|a, b| a < b) && ticks.last() <= Some(&self.len());
            let expected = || format!("expected ticks from 0 to {}, in rising order", self.len());
            if is_sound { Ok(()) } else { Err(Invalid::new(field, expected())) }
        };
        check("reloads", self.reloads.clone().unwrap_or_default())?;
        check("rollbacks", self.rollbacks.iter().flatten().map(|it| it.tick).collect())
    }
}
