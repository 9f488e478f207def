//! Starting a program that speaks the protocol, and saying how it ended.

use std::ffi::OsString;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use super::child::{Child, Exit, GRACE, Heard, Manner};
use super::crash::{Crash, excerpt, tail};
use super::fault::{Fault, Side};
use super::guest::{self, Guest};
use super::process::Timeouts;
use super::protocol::Greeting;
use super::spawn::{ThisTest, spawn};
use super::stopping::wait_for_interruption;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::secrets;
use crate::base::text::one_line;

const STOPPED: &str = "a signal has stopped it, as when a program reads the terminal";

/// What there is to start.
#[derive(Clone)]
pub enum Launcher {
    Command(Vec<OsString>),
    Test(ThisTest),
    /// It is only ever called, so a panic can leave nothing of it half done.
    Guest(Arc<AssertUnwindSafe<Arc<dyn Guest>>>),
}

impl fmt::Display for Launcher {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match self {
            Self::Command(words) => super::command_line::storable(words),
            Self::Test(_) => "this test, in a child process".to_owned(),
            Self::Guest(guest) => guest.name(),
        })
    }
}

impl fmt::Debug for Launcher {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub struct Program {
    pub launcher: Launcher,
    pub timeouts: Timeouts,
    pub side: Side,
    pub watch: Watch,
}

impl Program {
    /// Starts it, and reads its greeting.
    pub fn launch(&self) -> Result<(Child, Greeting), Error> {
        let Self { launcher, side, watch, timeouts: Timeouts { start: patience, .. } } = self;
        watch.go_on()?;
        secrets::note_environment();
        let command = one_line(&launcher.to_string(), 200);
        let failed = |why| Error::Unverified(format!("{side} `{command}` did not start: {why}"));
        let mut child = match launcher {
            Launcher::Command(words) => spawn(words).map_err(|error| failed(error.to_string()))?,
            Launcher::Test(test) => test.spawn().map_err(|error| failed(error.to_string()))?,
            Launcher::Guest(guest) => guest::start(guest.0.as_ref()),
        };
        let heard = child.listen(*patience, watch);
        let shown = if matches!(heard, Heard::Ended) { excerpt } else { tail };
        let why = match heard {
            Heard::Line(line) => match Greeting::parse(&line) {
                Ok(greeting) => return Ok((child, greeting)),
                Err(problem) => format!(
                    "its first line is no greeting ({}): {}",
                    one_line(&problem, 200),
                    one_line(&line, 200)
                ),
            },
            Heard::Overlong => "its first line is too long".to_owned(),
            Heard::Silence if child.is_stopped() => {
                format!("no greeting in {patience:?}; {STOPPED}")
            }
            Heard::Silence => format!(
                "no greeting in {patience:?}; it must flush its output, and --start-timeout allows more"
            ),
            Heard::Ended => match child.wait_for_exit(GRACE, watch) {
                Some(exit) => format!("it ended before its greeting, with {}", exit.how),
                None => "it closed its output before its greeting".to_owned(),
            },
            Heard::Interrupted => {
                child.kill();
                return Err(Error::Interrupted);
            }
        };
        Err(failed(with_stderr(why, &shown(&child.kill()))))
    }

    /// Closes a child's input, and gives it `patience` to leave by itself. This says whether it did, with
    /// a warning if it ended badly.
    pub fn dismiss(&self, mut child: Child, patience: Duration) -> (bool, Option<String>) {
        child.close_input();
        let exit = child.wait_for_exit(patience, &self.watch);
        let (has_left, stderr) = (exit.is_some(), child.kill());
        let warning = exit.filter(|it| it.manner != Manner::Clean).map(|Exit { how, .. }| {
            with_stderr(
                format!("after its last answer {} ended with {how}", self.side),
                &excerpt(&stderr),
            )
        });
        (has_left, warning)
    }

    /// How a child ended that owed an answer. It is no crash if the whole job is being stopped.
    pub fn crashed(&self, mut child: Child) -> Result<Crash, Error> {
        let (exit, progress) = (child.wait_for_exit(GRACE, &self.watch), &*self.watch.progress);
        let crash = Crash::new(exit, child.kill());
        if matches!(self.launcher, Launcher::Command(_)) {
            wait_for_interruption(format!("{} {}", self.launcher, crash.status), progress);
        }
        if progress.interrupted() { Err(Error::Interrupted) } else { Ok(crash) }
    }
}

pub fn hung(child: Child, waited: Duration) -> Fault {
    let why = if child.is_stopped() { format!("; {STOPPED}") } else { String::new() };
    Fault::hang(format!("no answer in {waited:.1?}{why}")).with_stderr(child.kill())
}

pub fn with_stderr(what: String, stderr: &str) -> String {
    if stderr.is_empty() { what } else { format!("{what}\nFrom its standard error:\n{stderr}") }
}
