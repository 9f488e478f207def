//! How a subject fails to answer.

use std::fmt::{self, Display};

use crate::base::panic::Panic;
use crate::base::text::one_line;

/// Why a subject has no answer to a case, or had none in time.
#[derive(Clone, Debug)]
pub struct Fault {
    pub(crate) kind: FaultKind,
    /// What happened, in a line.
    pub(crate) detail: String,
    /// The part of it that one bug has in common on every case.
    pub(crate) constant: String,
    pub(crate) stderr: String,
    /// Whether it is an answer that lacks a field, as those of a partial engine do.
    pub(crate) lacks_field: bool,
}

/// One of the two implementations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Reference,
    Engine,
}

impl Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Engine { "the engine" } else { "the reference" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Panic,
    Crash,
    Hang,
    /// It answered, but after its time-out.
    Slow,
    Malformed,
}

impl Fault {
    /// Numbers are left out of `constant`, since they change from case to case.
    pub(crate) fn new(kind: FaultKind, detail: String, constant: &str) -> Self {
        let constant = constant.replace(|c: char| c.is_ascii_digit() || c == '-', "");
        Self { kind, detail, constant, stderr: String::new(), lacks_field: false }
    }

    /// It gave up. Crashes whose messages differ only in their numbers are taken for one bug.
    pub fn crash(message: impl Display) -> Self {
        let message = one_line(&message.to_string(), 300);
        Self::new(FaultKind::Crash, message.clone(), &message)
    }

    /// It did not answer in the time that it had.
    pub fn hang(message: impl Display) -> Self {
        Self::new(FaultKind::Hang, one_line(&message.to_string(), 300), "")
    }

    /// Adds the end of its log, or a traceback, for the report.
    #[must_use]
    pub fn with_stderr(self, stderr: String) -> Self {
        Self { stderr, ..self }
    }

    pub(crate) fn panic(Panic { message, place }: Panic) -> Self {
        let detail = format!("{place}: {}", one_line(&message, 300));
        Self { constant: place, ..Self::new(FaultKind::Panic, detail, "") }
    }

    /// Whether the subject lost its state by it.
    pub(crate) fn is_fatal(&self) -> bool {
        self.kind != FaultKind::Slow
    }

    /// What happened to `subject`, in a line.
    pub(crate) fn describe(&self, subject: impl Display) -> String {
        let what = match self.kind {
            FaultKind::Panic => " panicked at",
            FaultKind::Crash => " crashed:",
            FaultKind::Hang => " hung:",
            FaultKind::Slow => " was slow:",
            FaultKind::Malformed => "'s answer is malformed:",
        };
        format!("{subject}{what} {}", self.detail)
    }
}
