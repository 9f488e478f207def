//! Starting a program that speaks the protocol, and saying how it ended.

use std::ffi::OsString;
use std::time::Duration;

use super::child::{Child, GRACE, Heard};
use super::fault::{Fault, FaultKind, Side};
use super::process::Timeouts;
use super::protocol::Greeting;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::text::one_line;

const STOPPED: &str = "a signal has stopped it, as when a program reads the terminal";

pub struct Program {
    pub words: Vec<OsString>,
    pub timeouts: Timeouts,
    pub side: Side,
    pub watch: Watch,
}

impl Program {
    /// Starts it, and reads its greeting.
    pub fn launch(&self) -> Result<(Child, Greeting), Error> {
        let Self { words, side, watch, timeouts: Timeouts { start: patience, .. } } = self;
        watch.go_on()?;
        let command = one_line(&command_line(words), 200);
        let failed = |why| Error::Unverified(format!("{side} `{command}` did not start: {why}"));
        let mut child = Child::spawn(words).map_err(|error| failed(error.to_string()))?;
        let why = match child.listen(*patience, watch) {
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
                Some(status) => format!("it ended before its greeting, with {status}"),
                None => "it closed its output before its greeting".to_owned(),
            },
            Heard::Interrupted => {
                child.kill();
                return Err(Error::Interrupted);
            }
        };
        Err(failed(with_stderr(why, &child.kill())))
    }
}

pub fn hung(child: Child, waited: Duration) -> Fault {
    let why = if child.is_stopped() { format!("; {STOPPED}") } else { String::new() };
    Fault::hang(format!("no answer in {waited:.1?}{why}")).with_stderr(child.kill())
}

pub fn crashed(mut child: Child, watch: &Watch) -> Fault {
    let status = child.wait_for_exit(GRACE, watch);
    let detail = status.map_or("it closed its output".to_owned(), |status| status.to_string());
    let stderr = child.kill();
    // The last words of a program that gives up name its fault; those before a signal are chatter.
    let gave_up = status.is_some_and(|status| status.code().is_some_and(|code| code != 0));
    let last_words = stderr.lines().rfind(|line| gave_up && !line.starts_with("note:"));
    let constant = format!("{detail} {}", last_words.unwrap_or_default());
    Fault::new(FaultKind::Crash, detail, &constant).with_stderr(stderr)
}

pub fn with_stderr(what: String, stderr: &str) -> String {
    if stderr.is_empty() { what } else { format!("{what}\nIts standard error ends:\n{stderr}") }
}

pub fn command_line(words: &[OsString]) -> String {
    shell_words::join(words.iter().map(|word| word.to_string_lossy()))
}
