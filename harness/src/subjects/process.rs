//! A program as the subject: cases pipelined, and a restart after each fatal fault.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::time::{Duration, Instant};

use twinstep_observe::Observer;

use super::child::{Child, GRACE, Heard};
use super::fault::{Fault, FaultKind};
use super::protocol::{Greeting, MAX_LINE_BYTES};
use super::{Answer, Subject};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::panic::catch;
use crate::base::text::one_line;
use crate::model::case::{Case, Frame};

/// A port may be this many times slower than the reference, on top of the time-out.
pub const SLOWNESS: u32 = 200;
/// At the end of a run, a leak checker has this long for its report.
const LAST_GRACE: Duration = Duration::from_secs(3);
const STOPPED: &str = "a signal has stopped it, as when a program reads the terminal";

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

pub struct Process {
    words: Vec<OsString>,
    timeouts: Timeouts,
    watch: Watch,
    greeting: Greeting,
    /// `None` from a fault or a reset until the next answer is wanted.
    child: Option<Child>,
    /// Whether the child has been given a case.
    is_used: bool,
    /// Whether a child has stayed on after its input closed, so that waiting is of no use.
    lingers: bool,
    unanswered: VecDeque<Case>,
    /// The first time that a child ended badly after its last answer.
    bad_exit: Option<String>,
}

/// What came of waiting for an answer.
struct Wait {
    heard: Heard,
    allowed: Duration,
    /// How long it was, where that is more than is allowed.
    overdue: Option<Duration>,
}

impl Process {
    pub fn start(words: &[OsString], timeouts: Timeouts, watch: &Watch) -> Result<Self, Error> {
        let (child, greeting) = launch(words, timeouts.start, watch)?;
        Ok(Self {
            words: words.to_vec(),
            timeouts,
            watch: watch.clone(),
            greeting,
            child: Some(child),
            is_used: false,
            lingers: false,
            unanswered: VecDeque::new(),
            bad_exit: None,
        })
    }

    fn restart(&self) -> Result<Child, Error> {
        let (child, _) = launch(&self.words, self.timeouts.start, &self.watch)?;
        self.unanswered.iter().for_each(|case| child.write(case.to_json()));
        Ok(child)
    }

    /// Waits for the answer to `case`, and then as long again, to tell a slow engine from a hung one.
    fn wait(&self, child: &mut Child, case: &Case) -> Wait {
        let start = Instant::now();
        let mut allowed = self.timeouts.case;
        let mut heard = child.listen(allowed, &self.watch);
        if matches!(heard, Heard::Silence) {
            // Only a late answer needs the reference timed.
            let timed = Instant::now();
            let _ = catch(|| case.outcome().count());
            let extra = timed.elapsed() * SLOWNESS;
            allowed = allowed.saturating_add(extra);
            heard = child.listen(extra, &self.watch);
        }
        if !matches!(heard, Heard::Silence) {
            return Wait { heard, allowed, overdue: None };
        }
        let heard = match child.listen(allowed, &self.watch) {
            Heard::Interrupted => Heard::Silence,
            heard => heard,
        };
        Wait { heard, allowed, overdue: Some(start.elapsed()) }
    }

    /// Closes the child's input, and gives it `patience` to leave by itself.
    fn dismiss(&mut self, patience: Duration) {
        let is_idle = std::mem::take(&mut self.unanswered).is_empty();
        self.is_used = false;
        let Some(mut child) = self.child.take() else { return };
        child.close_input();
        let status = child.wait_for_exit(patience, &self.watch);
        self.lingers |= is_idle && status.is_none();
        let stderr = child.kill();
        if let Some(status) = status.filter(|status| !status.success()) {
            let what = format!("after its last answer the engine ended with {status}");
            self.bad_exit.get_or_insert(with_stderr(what, &stderr));
        }
    }
}

impl Subject for Process {
    fn greeting(&self) -> Greeting {
        self.greeting.clone()
    }

    fn send(&mut self, case: &Case) {
        self.child.iter().for_each(|child| child.write(case.to_json()));
        self.unanswered.push_back(case.clone());
        self.is_used = true;
    }

    fn reset(&mut self) {
        if self.is_used {
            self.dismiss(if self.lingers { GRACE / 10 } else { GRACE });
        }
    }

    /// The child is gone already, and the next one gets the cases that were sent ahead.
    fn recover(&mut self) {}

    fn set_watch(&mut self, watch: &Watch) {
        self.watch = watch.clone();
    }

    fn finish(&mut self) -> Option<String> {
        self.dismiss(LAST_GRACE);
        self.bad_exit.take()
    }

    fn answer<'a>(&'a mut self, case: &'a Case, _: &mut dyn Observer) -> Result<Answer<'a>, Error> {
        self.watch.go_on()?;
        if self.unanswered.is_empty() {
            self.send(case);
        }
        let mut child = self.child.take().map_or_else(|| self.restart(), Ok)?;
        let Wait { heard, allowed, overdue } = self.wait(&mut child, case);
        if !matches!(heard, Heard::Interrupted) {
            self.unanswered.pop_front();
        }
        let fault = match heard {
            Heard::Line(line) => match Answer::from_json(case, &line) {
                Answer::Failed(malformed) => malformed.with_stderr(child.kill()),
                answer => {
                    self.child = Some(child);
                    return Ok(match (answer, overdue.map(|took| slow(took, allowed))) {
                        (answer, None) => answer,
                        (Answer::Frames(frames), Some(slow)) => Answer::Late(frames, slow),
                        (_, Some(slow)) => Answer::Failed(slow),
                    });
                }
            },
            Heard::Overlong => {
                let too_long = format!("longer than {} MiB", MAX_LINE_BYTES >> 20);
                if may_be_overlong(case) {
                    child.kill();
                    let why = format!("its right answer can be {too_long}, the protocol's limit");
                    return Ok(Answer::Unsupported(why));
                }
                let fault =
                    Fault::new(FaultKind::Malformed, format!("its line is {too_long}"), "overlong");
                fault.with_stderr(child.kill())
            }
            Heard::Silence => {
                let why = if child.is_stopped() { format!("; {STOPPED}") } else { String::new() };
                let detail = format!("no answer in {:.1?}{why}", overdue.unwrap_or(allowed));
                Fault::hang(detail).with_stderr(child.kill())
            }
            Heard::Ended => crashed(child, &self.watch),
            Heard::Interrupted => {
                self.child = Some(child);
                return Err(Error::Interrupted);
            }
        };
        Ok(Answer::Failed(fault))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.dismiss(GRACE);
        if let Some(warning) = self.bad_exit.take() {
            self.watch.progress.announce(&format!("warning: {warning}"));
        }
    }
}

/// Whether the right answer may be over the line limit. An engine's own spacing and spelling of
/// numbers can double it.
fn may_be_overlong(case: &Case) -> bool {
    let mut bytes = 0;
    let is_over = |frame: Frame| {
        bytes += frame.to_json().len() as u64;
        bytes > MAX_LINE_BYTES / 2
    };
    catch(|| case.outcome().any(is_over)).unwrap_or(false)
}

fn slow(took: Duration, allowed: Duration) -> Fault {
    let detail = format!("it answered after {took:.1?}, and {allowed:.1?} is allowed");
    Fault::new(FaultKind::Slow, detail, "")
}

fn crashed(mut child: Child, watch: &Watch) -> Fault {
    let status = child.wait_for_exit(GRACE, watch);
    let detail = status.map_or("it closed its output".to_owned(), |status| status.to_string());
    let stderr = child.kill();
    // The last words of a program that gives up name its fault; those before a signal are chatter.
    let gave_up = status.is_some_and(|status| status.code().is_some_and(|code| code != 0));
    let last_words = stderr.lines().rfind(|line| gave_up && !line.starts_with("note:"));
    let constant = format!("{detail} {}", last_words.unwrap_or_default());
    Fault::new(FaultKind::Crash, detail, &constant).with_stderr(stderr)
}

fn launch(
    words: &[OsString],
    patience: Duration,
    watch: &Watch,
) -> Result<(Child, Greeting), Error> {
    watch.go_on()?;
    let command = one_line(&command_line(words), 200);
    let failed = |why| Error::Unverified(format!("the engine `{command}` did not start: {why}"));
    let mut child = Child::spawn(words).map_err(|error| failed(error.to_string()))?;
    let why = match child.listen(patience, watch) {
        Heard::Line(line) => match Greeting::parse(&line) {
            Ok(greeting) => return Ok((child, greeting)),
            Err(problem) => format!(
                "its first line is no greeting ({}): {}",
                one_line(&problem, 200),
                one_line(&line, 200)
            ),
        },
        Heard::Overlong => "its first line is too long".to_owned(),
        Heard::Silence if child.is_stopped() => format!("no greeting in {patience:?}; {STOPPED}"),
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

fn with_stderr(what: String, stderr: &str) -> String {
    if stderr.is_empty() { what } else { format!("{what}\nIts standard error ends:\n{stderr}") }
}

pub fn command_line(words: &[OsString]) -> String {
    shell_words::join(words.iter().map(|word| word.to_string_lossy()))
}
