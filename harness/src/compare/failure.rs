//! Why a case does not pass.

use std::fmt;

use super::difference::Difference;
use crate::base::contrast;
use crate::base::digest::Digest;
use crate::base::text::one_line;
use crate::edit::moves::Site;
use crate::evidence::class::{Class, Symptom};
use crate::kind::case::Case;
use crate::kind::game::GameTwin;
use crate::subjects::fault::{Fault, FaultKind, Side};

/// What the reference's outcome was compared with, or what stood in for it.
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
    /// The engine's outcome was compared with that of a vector which binds only the engine.
    Vector,
    /// The built-in law's outcome was compared with that of a program which stands in for it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Program,
    /// The reference's own outcome, when it was asked again.
    Rerun,
    /// A simulation's game was compared with a twin that it played itself.
    Itself,
}

/// What the side that is trusted is called, and the other.
pub type Names = [&'static str; 2];

impl Counterpart {
    pub fn names(self) -> Names {
        match self {
            Self::Engine => ["reference", "engine"],
            Self::Vector => ["vector", "engine"],
            Self::Program => ["built-in law", "program"],
            Self::Stored => ["reference", "stored outcome"],
            Self::Recorded => ["reference", "recording"],
            Self::Twin => ["mirror image", "twin"],
            Self::Rerun => ["reference", "rerun"],
            Self::Itself => ["game", "twin"],
        }
    }
}

#[derive(Clone, Debug)]
pub enum Failure {
    Differs(Counterpart, Box<Difference>),
    Fault(Side, Fault),
}

impl Failure {
    pub fn class(&self) -> Class {
        match self {
            Self::Differs(
                Counterpart::Engine
                | Counterpart::Vector
                | Counterpart::Program
                | Counterpart::Itself,
                _,
            ) => Class::Divergence,
            Self::Differs(Counterpart::Stored, _) => Class::StoredOutcome,
            Self::Differs(Counterpart::Recorded, _) => Class::Recording,
            Self::Differs(Counterpart::Twin, _) => Class::Asymmetry,
            Self::Differs(Counterpart::Rerun, _) => Class::ReferenceFlaky,
            Self::Fault(Side::Reference, fault) => match fault.kind {
                FaultKind::Panic => Class::ReferencePanic,
                FaultKind::Crash => Class::ReferenceCrash,
                FaultKind::Hang => Class::ReferenceHang,
                FaultKind::Slow => Class::ReferenceSlow,
                FaultKind::Malformed => Class::ReferenceMalformed,
                FaultKind::Refusal => Class::ReferenceRefusal,
            },
            Self::Fault(Side::Engine, fault) => match fault.kind {
                FaultKind::Panic => Class::EnginePanic,
                FaultKind::Crash => Class::Crash,
                FaultKind::Hang => Class::Hang,
                FaultKind::Slow => Class::Slow,
                FaultKind::Malformed => Class::Malformed,
                FaultKind::Refusal => Class::Refusal,
            },
        }
    }

    pub fn symptom(&self) -> Symptom {
        match self {
            Self::Differs(_, difference) => {
                let twin = difference.twin.map(|twin| format!("{twin} ")).unwrap_or_default();
                Symptom::new(self.class(), &(twin + &difference.shape()))
            }
            // One crash is one bug, in whichever twin it comes.
            Self::Fault(_, fault) => Symptom::new(self.class(), &fault.constant),
        }
    }

    /// The twin of a game in which it came.
    pub fn twin(&self) -> Option<GameTwin> {
        match self {
            Self::Differs(_, difference) => difference.twin,
            Self::Fault(_, fault) => fault.twin,
        }
    }

    pub fn in_twin(mut self, twin: Option<GameTwin>) -> Self {
        match &mut self {
            Self::Differs(_, difference) => difference.twin = twin,
            Self::Fault(_, fault) => fault.twin = twin,
        }
        self
    }

    /// Whether the engine is to blame, and not the reference or what is stored with the case.
    pub fn is_engines(&self) -> bool {
        matches!(
            self,
            Self::Differs(Counterpart::Engine | Counterpart::Vector | Counterpart::Itself, _)
                | Self::Fault(Side::Engine, _)
        )
    }

    /// What stands for this very answer to `case`. There is none where it can never be excused.
    pub fn answer_to(&self, case: &Case) -> Option<Digest> {
        let answer = match self {
            Self::Differs(_, difference) => difference.wrong_frames?,
            Self::Fault(Side::Engine, fault) => fault.digest()?,
            Self::Fault(Side::Reference, _) => return None,
        };
        Some(answer.and(self.class().to_string()).and(case.canonical_json()))
    }

    /// The field that differs, without its indices.
    pub fn shape(&self) -> Option<String> {
        self.difference().map(Difference::shape)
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
        self.fault().is_some_and(|fault| matches!(fault.kind, FaultKind::Hang | FaultKind::Slow))
    }

    /// Whether either side stayed silent.
    pub fn is_hang(&self) -> bool {
        self.fault().is_some_and(|fault| fault.kind == FaultKind::Hang)
    }

    /// Whether it costs a time-out or a restart.
    pub fn is_loss(&self) -> bool {
        self.fault().is_some() && self.class() != Class::ReferencePanic
    }

    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Fault(_, fault) => Some(fault),
            Self::Differs(..) => None,
        }
    }

    /// Whether it is against values that are stored with this very case, so that no other case has it.
    pub fn is_against_stored(&self) -> bool {
        self.is_against_vector() || matches!(self.class(), Class::StoredOutcome | Class::Recording)
    }

    /// Whether another try could end otherwise. The reference's outcome and a stored one do not change.
    pub fn can_vary(&self) -> bool {
        self.is_against_vector() || !self.is_against_stored()
    }

    /// Whether it is the engine's, against a vector that binds only the engine.
    pub fn is_against_vector(&self) -> bool {
        matches!(self, Self::Differs(Counterpart::Vector, _))
    }

    /// Whether a side gave no outcome at all. One that is late has, and a panic may come part way.
    #[cfg(feature = "cli")]
    pub fn has_no_outcome(&self) -> bool {
        self.fault().is_some_and(|it| !matches!(it.kind, FaultKind::Slow | FaultKind::Panic))
    }

    pub fn site(&self) -> Site {
        self.difference().map(Difference::site).unwrap_or_default()
    }

    pub fn stderr(&self) -> &str {
        self.fault().map_or("", |fault| &fault.stderr)
    }

    /// The sides' names. A recording that is a `logged_tick` is called a log.
    pub fn names(&self, logged_tick: Option<u64>) -> Names {
        match self {
            Self::Differs(Counterpart::Recorded, _) if logged_tick.is_some() => {
                ["reference", "log"]
            }
            Self::Differs(counterpart, _) => counterpart.names(),
            Self::Fault(..) => Counterpart::Engine.names(),
        }
    }

    /// Its line, with the tick and the unit named as a picture and the working name them.
    pub fn headline(&self, logged_tick: Option<u64>) -> String {
        let tick = logged_tick.map(|tick| format!("tick {tick}, ")).unwrap_or_default();
        self.line(|difference| tick + &difference.place(), self.names(logged_tick))
    }

    /// Its line in a report.
    pub fn summary(&self, logged_tick: Option<u64>) -> String {
        self.line(Difference::field, self.names(logged_tick))
    }

    fn line(&self, place: impl FnOnce(&Difference) -> String, [we, they]: Names) -> String {
        let (counterpart, difference) = match self {
            Self::Fault(side, fault) => return fault.describe(side),
            Self::Differs(counterpart, difference) => (counterpart, difference),
        };
        // Where the law has nothing, a log's values only stand in for what the reason says.
        if let (Counterpart::Recorded, None, Some(why)) =
            (counterpart, &difference.values[0], &difference.reason)
        {
            return format!("{}: {}", place(difference), one_line(why, 300));
        }
        let [ours, theirs] =
            contrast::values(difference.values.each_ref().map(Option::as_ref), 160);
        let twin = difference.twin.unwrap_or(GameTwin::Repeat);
        let values = match counterpart {
            Counterpart::Itself => format!("the game has {ours}, its {twin} twin {theirs}"),
            Counterpart::Twin => {
                format!("mirrored, the reference has {ours}, on the twin {theirs}")
            }
            Counterpart::Rerun => {
                format!("the reference differs from itself; it had {ours}, and then {theirs}")
            }
            _ => format!("the {we} has {ours}, the {they} {theirs}"),
        };
        let why = difference.reason.as_ref().map(|why| format!(" ({})", one_line(why, 300)));
        format!("{}: {values}{}", place(difference), why.unwrap_or_default())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.summary(None))
    }
}
