//! The ways in which a case can fail, and when two failures are the same.

use std::fmt;

use super::difference::Difference;
use crate::base::json::inline;
use crate::base::panic::Panic;
use crate::base::text::one_line;
use crate::model::moves::Site;
use crate::subjects::fault::Breach;

/// One of the two implementations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Reference,
    Engine,
}

/// What the reference's outcome was compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rival {
    /// The engine's outcome.
    Engine,
    /// The outcome that a vector has stored.
    Stored,
    /// What a recording has observed.
    Recorded,
    /// The reference's own outcome of the twin, which the law says is the mirror image.
    Twin,
}

/// Why a case does not pass.
#[derive(Clone, Debug)]
pub enum Failure {
    Differs(Rival, Box<Difference>),
    Panicked(Side, Panic),
    Broke {
        breach: Breach,
        /// What happened, in a line.
        detail: String,
        /// The part of it that one fault has in common on every case.
        constant: String,
        stderr: String,
    },
}

impl Failure {
    /// The failure's class, as the JSON reports name it.
    pub fn class(&self) -> &'static str {
        match self {
            Self::Differs(Rival::Engine, _) => "divergence",
            Self::Differs(Rival::Stored, _) => "stored-outcome",
            Self::Differs(Rival::Recorded, _) => "recording",
            Self::Differs(Rival::Twin, _) => "asymmetry",
            Self::Panicked(Side::Reference, _) => "reference-panic",
            Self::Panicked(Side::Engine, _) => "engine-panic",
            Self::Broke { breach: Breach::Crash, .. } => "crash",
            Self::Broke { breach: Breach::Hang, .. } => "hang",
            Self::Broke { breach: Breach::Slow, .. } => "slow",
            Self::Broke { breach: Breach::Malformed, .. } => "malformed",
        }
    }

    /// The failure's identity: two cases fail in the same way when their symptoms are equal.
    pub fn symptom(&self) -> String {
        let particular = match self {
            Self::Differs(_, difference) => difference.shape(),
            Self::Panicked(_, panic) => panic.place.clone(),
            Self::Broke { constant, .. } => {
                constant.replace(|c: char| c.is_ascii_digit() || c == '-', "")
            }
        };
        format!("{} {particular}", self.class())
    }

    /// The first differing field, or the class where there are no two outcomes to compare.
    pub fn field(&self) -> String {
        self.difference().map_or(self.class().to_owned(), |difference| difference.field.clone())
    }

    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Self::Differs(_, difference) => Some(difference),
            _ => None,
        }
    }

    /// Whether the engine lost its state by it.
    pub fn is_fatal(&self) -> bool {
        match self {
            Self::Broke { breach, .. } => *breach != Breach::Slow,
            Self::Panicked(side, _) => *side == Side::Engine,
            Self::Differs(..) => false,
        }
    }

    /// Whether it takes a time-out or more to see it.
    pub fn is_time_out(&self) -> bool {
        matches!(self, Self::Broke { breach: Breach::Hang | Breach::Slow, .. })
    }

    /// Whether it is the reference's, against values that are stored with this very case.
    pub fn is_against_stored(&self) -> bool {
        matches!(self, Self::Differs(Rival::Stored | Rival::Recorded, _))
    }

    pub fn site(&self) -> Site {
        self.difference().map(Difference::site).unwrap_or_default()
    }

    pub fn stderr(&self) -> &str {
        match self {
            Self::Broke { stderr, .. } => stderr,
            _ => "",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Differs(rival, difference) => {
                let [ours, theirs] = difference.values.each_ref().map(|value| {
                    value
                        .as_ref()
                        .map_or("nothing".to_owned(), |value| one_line(&inline(value), 160))
                });
                let (we, they) = match rival {
                    Rival::Engine => ("the reference has", "the engine"),
                    Rival::Stored => ("the reference has", "the stored outcome"),
                    Rival::Recorded => ("the reference has", "the recording"),
                    Rival::Twin => ("mirrored, the reference has", "on the twin"),
                };
                write!(f, "{}: {we} {ours}, {they} {theirs}", difference.field)
            }
            Self::Panicked(side, Panic { message, place }) => {
                let side = if *side == Side::Engine { "engine" } else { "reference" };
                write!(f, "the {side} panicked at {place}: {}", one_line(message, 300))
            }
            Self::Broke { breach, detail, .. } => match breach {
                Breach::Crash => write!(f, "the engine crashed: {detail}"),
                Breach::Hang => write!(f, "the engine hung: {detail}"),
                Breach::Slow => write!(f, "the engine was slow: {detail}"),
                Breach::Malformed => write!(f, "the engine's answer is malformed: {detail}"),
            },
        }
    }
}
