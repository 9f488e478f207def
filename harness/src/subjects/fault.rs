//! How a subject fails to answer.

use std::fmt::{self, Display};

use super::crash::noise::{without_ids, without_numbers};
use super::crash::{excerpt, place, tail};
use crate::base::digest::Digest;
use crate::base::panic::Panic;
use crate::base::secrets::mask;
use crate::base::text::one_line;
use crate::kind::game::GameTwin;

/// Why a subject has no answer to a case, or had none in time.
#[derive(Clone, Debug)]
pub struct Fault {
    pub(crate) kind: FaultKind,
    /// What happened, in a line.
    pub(crate) detail: String,
    /// The part of it that one bug has in common on every case.
    pub(crate) constant: Box<str>,
    /// What is equal only where two builds fail on one case in the very same way. It is empty where
    /// that cannot be told, as for a time-out.
    pub(crate) identity: String,
    /// The lines of `report` that are shown.
    pub(crate) stderr: Box<str>,
    /// All that is kept of its standard error.
    pub(crate) report: String,
    /// Whether it is an answer that lacks a field, as those of a partial engine do.
    pub(crate) lacks_field: bool,
    /// The twin of a game in which it came, if not in the game itself.
    pub(crate) twin: Option<GameTwin>,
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
    /// A simulation refused what it must take.
    Refusal,
}

impl Fault {
    /// Numbers are left out of `constant`, since they change from case to case.
    pub(crate) fn new(kind: FaultKind, detail: String, constant: &str) -> Self {
        let constant = constant.replace(|c: char| c.is_ascii_digit() || c == '-', "").into();
        let (identity, stderr, report) = Default::default();
        Self { kind, detail, constant, identity, stderr, report, lacks_field: false, twin: None }
    }

    /// Its answer, `line`, has a `problem`.
    pub(crate) fn malformed(problem: &str, line: &str) -> Self {
        let problem = one_line(problem, 200);
        let detail = format!("{problem}, in the line {}", one_line(line, 200));
        let identity = Digest::of(line).to_string();
        Self { identity, ..Self::new(FaultKind::Malformed, detail, &problem) }
    }

    /// It has refused `what`, and says `why`.
    pub(crate) fn refusal(what: &str, why: &str, constant: &str) -> Self {
        let detail = mask(&format!("{what}: {}", one_line(why, 200))).into_owned();
        Self { identity: detail.clone(), ..Self::new(FaultKind::Refusal, detail, constant) }
    }

    /// It gave up. Crashes whose messages differ only in their numbers are taken for one bug.
    pub fn crash(message: impl Display) -> Self {
        let message = mask(&message.to_string()).into_owned();
        let constant = one_line(&without_numbers(&message), 300);
        let identity = without_ids(&message);
        Self { identity, ..Self::new(FaultKind::Crash, one_line(&message, 300), &constant) }
    }

    /// It did not answer in the time that it had.
    pub fn hang(message: impl Display) -> Self {
        Self::new(FaultKind::Hang, one_line(&message.to_string(), 300), "")
    }

    /// Adds the end of its log, or a traceback, for the report.
    #[must_use]
    pub fn with_stderr(self, stderr: String) -> Self {
        let report = mask(&stderr).into_owned();
        let stderr = if self.kind == FaultKind::Crash { excerpt(&report) } else { tail(&report) };
        Self { stderr: stderr.into(), report, ..self }
    }

    pub(crate) fn panic(Panic { message, place: location, backtrace: report }: Panic) -> Self {
        let detail = format!("{location}: {}", one_line(&message, 300));
        let identity = format!("{} | {}", without_ids(&mask(&message)), place("", &location));
        Self {
            constant: location.into(),
            identity,
            report,
            ..Self::new(FaultKind::Panic, detail, "")
        }
    }

    /// What stands for it where faults on one case are compared. One silence is as good as another.
    pub(crate) fn digest(&self) -> Option<Digest> {
        let is_time_out = matches!(self.kind, FaultKind::Hang | FaultKind::Slow);
        (is_time_out || !self.identity.is_empty()).then(|| Digest::of(&self.identity))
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
            FaultKind::Refusal => " refused",
        };
        format!("{subject}{what} {}", self.detail)
    }
}
