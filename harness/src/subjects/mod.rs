//! The two sides of a comparison: each in this process, a program that speaks the protocol, or a
//! [`Subject`] of the user's own.

mod batch;
mod child;
pub mod command_line;
mod crash;
pub mod engine;
pub mod fault;
pub mod game;
pub mod generator;
mod group;
pub mod guest;
mod in_process;
pub mod process;
mod program;
pub mod protocol;
pub mod reply;
pub mod running;
pub mod serve;
pub mod spawn;
mod stopping;

use twinstep_observe::Observer;

use self::fault::Fault;
use self::protocol::Greeting;
use self::reply::Reply;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::edit::data::Data;
use crate::kind::case::{Case, Frame, Frames};
use crate::store::outcome::Strictness;

/// An implementation of some kinds, which keeps its state from case to case. The reference is one,
/// and so is each engine. Test your own with [`Engine::subject`](crate::Engine::subject).
///
/// ```
/// use twinstep_harness::{Answer, Case, Error, Greeting, Observer, Subject};
///
/// struct Doubler;
///
/// impl Subject for Doubler {
///     fn greeting(&self) -> Greeting {
///         Greeting::new("the doubler").kinds(["double"])
///     }
///
///     fn reset(&mut self) {}
///
///     fn answer(&mut self, case: &Case, _: &mut dyn Observer) -> Result<Answer<'_>, Error> {
///         Ok(Answer::of(case.value::<u32>().map(|n| n << 1)))
///     }
/// }
/// ```
pub trait Subject: Send {
    /// Its name, and what it takes. It is given no other cases.
    fn greeting(&self) -> Greeting;

    /// Starts afresh, with no state and no case under way.
    fn reset(&mut self);

    /// The answer to `case`. A reference tells `observer` of its rules, and an engine need not.
    /// An error ends the whole run, so a failure on this one case is [`Answer::Failed`].
    fn answer<'a>(
        &'a mut self,
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> Result<Answer<'a>, Error>;

    /// Hands over a case ahead of time. Answers are asked for in the same order, unless a
    /// [`reset`](Self::reset) comes first.
    fn send(&mut self, _case: &Case) {}

    /// Starts afresh after a panic or a [`Fault`]. The cases that were sent ahead are still asked for.
    fn recover(&mut self) {
        self.reset();
    }

    /// From now on, a wait should end in [`Error::Interrupted`] once `watch` is over.
    fn set_watch(&mut self, _watch: &Watch) {}

    /// From now on only some fields are compared, or numbers only roughly, so that it may read its
    /// answers with [`Answer::from_partial_json`].
    fn allow_partial_answers(&mut self) {}

    /// Whether it has failed on a case that was sent ahead. Answers are then asked for up to that one.
    fn has_fault_ahead(&self) -> bool {
        false
    }

    /// Lets it end, and gives a warning if it ended badly.
    fn finish(&mut self) -> Option<String> {
        None
    }
}

/// What a subject says to a case.
#[non_exhaustive]
pub enum Answer<'a> {
    /// The outcome. Reading it may panic.
    Frames(Frames<'a>),
    /// The outcome, after its time-out.
    Late(Frames<'a>, Fault),
    /// It declines the case, for this reason.
    Unsupported(String),
    /// It has no answer.
    Failed(Fault),
}

impl<'a> Answer<'a> {
    /// An outcome, whose frames must have the kind's own type. A one-step kind has `[frame]`.
    pub fn of(frames: impl IntoIterator<Item: Data, IntoIter: 'a>) -> Self {
        Self::Frames(Box::new(frames.into_iter().map(Frame::new)))
    }

    /// Reads an answer to `case` as the engine protocol writes one.
    pub fn from_json(case: &Case, line: &str) -> Self {
        Reply::parse_or_decline(case, line, Strictness::Typed).into()
    }

    /// Like [`from_json`](Self::from_json), where fields may be missing and integers may be fractions.
    pub fn from_partial_json(case: &Case, line: &str) -> Self {
        Reply::parse_or_decline(case, line, Strictness::Lenient).into()
    }
}
