//! Why a case does not pass.

use std::fmt;

use super::difference::Difference;
use crate::base::json::inline;
use crate::base::text::one_line;
use crate::model::class::{Class, Symptom};
use crate::model::moves::Site;
use crate::subjects::fault::{Fault, FaultKind};

/// One of the two implementations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Reference,
    Engine,
}

/// What the reference's outcome was compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counterpart {
    /// The engine's outcome.
    Engine,
    /// The outcome that a vector has stored.
    Stored,
    /// What a recording has observed.
    Recorded,
    /// The reference's own outcome of the twin, which the law says is the mirror image.
    Twin,
}

#[derive(Clone, Debug)]
pub enum Failure {
    Differs(Counterpart, Box<Difference>),
    Fault(Side, Fault),
}

impl Failure {
    pub fn class(&self) -> Class {
        match self {
            Self::Differs(Counterpart::Engine, _) => Class::Divergence,
            Self::Differs(Counterpart::Stored, _) => Class::StoredOutcome,
            Self::Differs(Counterpart::Recorded, _) => Class::Recording,
            Self::Differs(Counterpart::Twin, _) => Class::Asymmetry,
            Self::Fault(side, fault) => match fault.kind {
                FaultKind::Panic if *side == Side::Reference => Class::ReferencePanic,
                FaultKind::Panic => Class::EnginePanic,
                FaultKind::Crash => Class::Crash,
                FaultKind::Hang => Class::Hang,
                FaultKind::Slow => Class::Slow,
                FaultKind::Malformed => Class::Malformed,
            },
        }
    }

    pub fn symptom(&self) -> Symptom {
        match self {
            Self::Differs(_, difference) => Symptom::new(self.class(), &difference.shape()),
            Self::Fault(_, fault) => Symptom::new(self.class(), &fault.constant),
        }
    }

    /// The first differing field, or the class where there are no two outcomes to compare.
    pub fn field(&self) -> String {
        self.difference().map_or_else(|| self.class().to_string(), Difference::field)
    }

    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Self::Differs(_, difference) => Some(difference),
            Self::Fault(..) => None,
        }
    }

    /// Whether the engine lost its state by it.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Fault(Side::Engine, fault) if fault.is_fatal())
    }

    /// Whether it takes a time-out or more to see it.
    pub fn is_time_out(&self) -> bool {
        matches!(self.class(), Class::Hang | Class::Slow)
    }

    /// Whether it is the reference's, against values that are stored with this very case.
    pub fn is_against_stored(&self) -> bool {
        matches!(self.class(), Class::StoredOutcome | Class::Recording)
    }

    pub fn site(&self) -> Site {
        self.difference().map(Difference::site).unwrap_or_default()
    }

    pub fn stderr(&self) -> &str {
        match self {
            Self::Fault(_, fault) => &fault.stderr,
            Self::Differs(..) => "",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (counterpart, difference) = match self {
            Self::Fault(Side::Reference, fault) => {
                return f.write_str(&fault.describe("the reference"));
            }
            Self::Fault(Side::Engine, fault) => return f.write_str(&fault.describe("the engine")),
            Self::Differs(counterpart, difference) => (counterpart, difference),
        };
        let [ours, theirs] = difference.values.each_ref().map(|value| {
            value.as_ref().map_or("nothing".to_owned(), |value| one_line(&inline(value), 160))
        });
        let (we, they) = match counterpart {
            Counterpart::Engine => ("the reference has", "the engine"),
            Counterpart::Stored => ("the reference has", "the stored outcome"),
            Counterpart::Recorded => ("the reference has", "the recording"),
            Counterpart::Twin => ("mirrored, the reference has", "on the twin"),
        };
        write!(f, "{}: {we} {ours}, {they} {theirs}", difference.field())?;
        difference.reason.iter().try_for_each(|why| write!(f, " ({})", one_line(why, 300)))
    }
}
