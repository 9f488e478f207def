//! The choice of what to test, from which each job starts a subject of its own.

use std::ffi::OsString;
use std::time::Duration;

use super::Subject;
use super::in_process::InProcess;
use super::process::{Process, Timeouts, command_line};
use crate::base::error::Error;
use crate::base::job::Watch;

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
