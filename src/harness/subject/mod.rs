//! The implementation under test: in this process, or a program that speaks the protocol.

mod child;
mod group;
mod in_process;
mod process;
pub mod protocol;
pub mod serve;

use std::ffi::OsString;
use std::time::Duration;

use in_process::InProcess;
use process::Process;
use protocol::Greeting;

use super::case::{Case, Frame, Frames};
use super::compare::panic::catch;
use super::compare::{Failure, Side};
use super::error::Error;
use super::job::Watch;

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

    /// The whole outcome of `case`, or why there is none.
    fn outcome(&mut self, case: &Case) -> Result<Result<Vec<Frame>, String>, Error> {
        let frames = match self.answer(case)? {
            Answer::Frames(frames) | Answer::Late(frames, _) => catch(|| frames.collect()),
            Answer::Unsupported(why) => return Ok(Err(format!("unsupported: {why}"))),
            Answer::Failed(failure) => return Ok(Err(failure.to_string())),
        };
        Ok(frames.map_err(|panic| {
            self.reset();
            Failure::Panicked(Side::Engine, panic).to_string()
        }))
    }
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

/// Which implementation to test. The default is each kind's own [`engine`](crate::Kind::engine).
#[derive(Clone, Debug, Default)]
pub struct Engine(Choice);

#[derive(Clone, Debug, Default)]
enum Choice {
    #[default]
    BuiltIn,
    Canaries(Vec<String>),
    Reference,
    Program(Vec<OsString>, Timeouts),
    #[cfg(test)]
    Scripted(std::sync::Arc<dyn Script>),
}

/// An engine whose every move a test decides.
#[cfg(test)]
pub(crate) trait Script: std::fmt::Debug + Send + Sync {
    fn start(&self) -> Result<Box<dyn Subject>, Error>;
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
        Self::command(words.into_iter().map(|word| word.into().into()).collect(), timeouts)
    }

    /// Like [`program`](Self::program), for words that need not be UTF-8.
    pub(crate) fn command(words: Vec<OsString>, timeouts: Timeouts) -> Self {
        Self(Choice::Program(words, timeouts))
    }

    #[cfg(test)]
    pub(crate) fn scripted(script: impl Script + 'static) -> Self {
        Self(Choice::Scripted(std::sync::Arc::new(script)))
    }

    pub(crate) fn start(&self, watch: &Watch) -> Result<Box<dyn Subject>, Error> {
        Ok(match &self.0 {
            Choice::BuiltIn => Box::new(InProcess::engine(&[])),
            Choice::Canaries(names) => Box::new(InProcess::engine(names)),
            Choice::Reference => Box::new(InProcess::reference()),
            Choice::Program(words, timeouts) => Box::new(Process::start(words, *timeouts, watch)?),
            #[cfg(test)]
            Choice::Scripted(script) => script.start()?,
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
            Choice::Canaries(names) => {
                names.iter().flat_map(|name| ["--canary".to_owned(), name.clone()]).collect()
            }
            Choice::Program(words, timeouts) => {
                let mut flags = vec!["--engine".to_owned(), command_line(words)];
                if timeouts.case != Timeouts::default().case {
                    flags.extend(["--timeout".to_owned(), timeouts.case.as_secs_f64().to_string()]);
                }
                flags
            }
            _ => Vec::new(),
        }
    }

    /// What tells it from other engines before it has greeted. The built-in one has no command.
    pub(crate) fn command_line(&self) -> String {
        match &self.0 {
            Choice::Program(words, _) => command_line(words),
            _ => shell_words::join(self.flags()),
        }
    }
}

fn command_line(words: &[OsString]) -> String {
    shell_words::join(words.iter().map(|word| word.to_string_lossy()))
}
