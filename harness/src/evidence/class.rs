//! The ways in which a case can fail, and when two failures count as the same.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// The way in which a case failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Class {
    /// The engine's outcome does not agree with the reference's.
    #[default]
    Divergence,
    /// The reference's outcome does not agree with the one that a vector has stored.
    StoredOutcome,
    /// The reference's outcome does not agree with what a recording has observed.
    Recording,
    /// The reference's outcome of the twin is not the mirror image that the law promises.
    Asymmetry,
    /// The reference panicked.
    ReferencePanic,
    /// An engine in this process panicked.
    EnginePanic,
    /// The engine ended before it had answered.
    Crash,
    /// The engine did not answer.
    Hang,
    /// The engine answered after its time-out.
    Slow,
    /// The engine's answer could not be read.
    Malformed,
    /// A program that is the reference ended before it had answered.
    ReferenceCrash,
    /// It did not answer.
    ReferenceHang,
    /// It answered after its time-out.
    ReferenceSlow,
    /// Its answer could not be read.
    ReferenceMalformed,
    /// The reference gave two outcomes for one case that do not agree.
    ReferenceFlaky,
    /// A simulation refused its own set-up, suggestion or save, or in a twin what it took in the game.
    Refusal,
    /// The reference refused a game that the engine takes.
    ReferenceRefusal,
}

/// Its name in reports: `engine-panic`.
impl Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A failure's identity: two cases fail in the same way when their symptoms are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Symptom(String);

impl Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Symptom {
    /// `particular` is what one bug has in common on every case, such as the field.
    pub fn new(class: Class, particular: &str) -> Self {
        Self(format!("{class} {particular}"))
    }
}
