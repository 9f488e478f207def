//! The implementation under test: in this process, or a program that speaks the protocol.

mod child;
mod in_process;
mod process;
pub mod protocol;
pub mod serve;

use std::time::Duration;

use in_process::InProcess;
use process::Process;
use protocol::Greeting;

use super::case::{Case, Frame, Frames};
use super::compare::panic::catch;
use super::compare::{Failure, Side};
use super::error::Error;

/// A running implementation, which keeps its state from case to case.
pub(crate) trait Subject: Send {
    fn greeting(&self) -> &Greeting;

    /// Hands over a case ahead of time. Cases that are sent must be asked for in the same order.
    fn send(&mut self, _case: &Case) {}

    /// Drops the state that a panic may have left half changed.
    fn forget(&mut self) {}

    /// The answer to `case`. After a breach the subject starts afresh, which alone can be an error.
    fn answer<'a>(&'a mut self, case: &'a Case) -> Result<Answer<'a>, Error>;

    /// The whole outcome of `case`, or why there is none.
    fn outcome(&mut self, case: &Case) -> Result<Result<Vec<Frame>, String>, Error> {
        let frames = match self.answer(case)? {
            Answer::Frames(frames) => catch(|| frames.collect()),
            Answer::Unsupported(why) => return Ok(Err(format!("unsupported: {why}"))),
            Answer::Failed(failure) => return Ok(Err(failure.to_string())),
        };
        Ok(frames.map_err(|panic| {
            self.forget();
            Failure::Panicked(Side::Engine, panic).to_string()
        }))
    }
}

/// What a subject says to a case.
pub(crate) enum Answer<'a> {
    /// The outcome. Reading it may panic.
    Frames(Frames<'a>),
    Unsupported(String),
    Failed(Failure),
}

/// Which implementation to test. The default is each kind's own [`engine`](crate::Kind::engine).
#[derive(Clone, Debug, Default)]
pub struct Engine(Choice);

#[derive(Clone, Debug, Default)]
enum Choice {
    #[default]
    BuiltIn,
    Canaries(Vec<String>),
    Reference,
    Program(Vec<String>, Timeouts),
}

/// How long a program may take.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For one case, on top of 200 times what the reference takes for it.
    pub case: Duration,
    /// For the greeting.
    pub start: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self { case: Duration::from_secs(10), start: Duration::from_secs(120) }
    }
}

impl Engine {
    /// The built-in engine with the mistakes of the named [canaries](crate::Canary).
    pub fn canaries(names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(Choice::Canaries(names.into_iter().map(Into::into).collect()))
    }

    /// The reference, standing as an engine.
    pub fn reference() -> Self {
        Self(Choice::Reference)
    }

    /// A program that speaks the engine protocol: its path, then its arguments.
    pub fn program(words: impl IntoIterator<Item: Into<String>>, timeouts: Timeouts) -> Self {
        Self(Choice::Program(words.into_iter().map(Into::into).collect(), timeouts))
    }

    pub(crate) fn start(&self) -> Result<Box<dyn Subject>, Error> {
        Ok(match &self.0 {
            Choice::BuiltIn => Box::new(InProcess::engine(&[])),
            Choice::Canaries(names) => Box::new(InProcess::engine(names)),
            Choice::Reference => Box::new(InProcess::reference()),
            Choice::Program(words, timeouts) => Box::new(Process::start(words, *timeouts)?),
        })
    }

    /// How long it may take for a case, if it is timed at all.
    pub(crate) fn timeout(&self) -> Duration {
        match &self.0 {
            Choice::Program(_, timeouts) => timeouts.case,
            _ => Duration::ZERO,
        }
    }

    /// The canaries that it is made of.
    pub(crate) fn canary_names(&self) -> &[String] {
        match &self.0 {
            Choice::Canaries(names) => names,
            _ => &[],
        }
    }

    /// The flags that choose this engine on the command line.
    pub(crate) fn flags(&self) -> Vec<String> {
        match &self.0 {
            Choice::BuiltIn | Choice::Reference => Vec::new(),
            Choice::Canaries(names) => {
                names.iter().flat_map(|name| ["--canary".to_owned(), name.clone()]).collect()
            }
            Choice::Program(words, timeouts) => {
                let mut flags = vec!["--engine".to_owned(), shell_words::join(words)];
                if timeouts.case != Timeouts::default().case {
                    flags.extend(["--timeout".to_owned(), timeouts.case.as_secs_f64().to_string()]);
                }
                flags
            }
        }
    }
}
