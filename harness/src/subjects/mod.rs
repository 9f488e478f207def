//! The implementation under test: in this process, or a program that speaks the protocol.

mod child;
pub mod engine;
pub mod fault;
mod group;
mod in_process;
pub mod process;
pub mod protocol;
pub mod serve;

use self::protocol::Greeting;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::compare::failure::Failure;
use crate::model::case::{Case, Frames};

/// A running implementation, which keeps its state from case to case.
pub(crate) trait Subject: Send {
    fn greeting(&self) -> &Greeting;

    /// Hands over a case ahead of time. Cases that are sent must be asked for in the same order.
    fn send(&mut self, _case: &Case) {}

    /// Starts afresh, with no state and no case under way. A program's old process is gone before
    /// its new one starts, so one subject is never two processes.
    fn reset(&mut self);

    /// Changes what ends its waits early.
    fn set_watch(&mut self, _watch: &Watch) {}

    /// Lets it end, and gives what was wrong with the way in which its processes ended.
    fn finish(&mut self) -> Option<String> {
        None
    }

    /// The answer to `case`. It is an error if the subject will not start again, or if its watch
    /// ends the wait.
    fn answer<'a>(&'a mut self, case: &'a Case) -> Result<Answer<'a>, Error>;
}

/// What a subject says to a case.
pub(crate) enum Answer<'a> {
    /// The outcome. Reading it may panic.
    Frames(Frames<'a>),
    /// The outcome, after its time-out.
    Late(Frames<'a>, Failure),
    Unsupported(String),
    Failed(Failure),
}
