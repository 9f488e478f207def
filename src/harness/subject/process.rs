//! A program as the subject: cases pipelined, each breach a failure, and a restart after each.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::child::{Child, Heard};
use super::protocol::{Greeting, MAX_LINE_BYTES, parse_answer};
use super::{Answer, Subject, Timeouts};
use crate::harness::case::Case;
use crate::harness::compare::panic::catch;
use crate::harness::compare::{Breach, Failure, reference};
use crate::harness::error::Error;
use crate::harness::text::one_line;

/// A port may be this many times slower than the reference, on top of the time-out.
const SLOWNESS: u32 = 200;

pub struct Process {
    words: Vec<String>,
    timeouts: Timeouts,
    greeting: Greeting,
    /// `None` from a breach until the next answer is wanted.
    child: Option<Child>,
    unanswered: VecDeque<Case>,
}

impl Process {
    pub fn start(words: &[String], timeouts: Timeouts) -> Result<Self, Error> {
        let (child, greeting) = launch(words, timeouts.start)?;
        let (words, child) = (words.to_vec(), Some(child));
        Ok(Self { words, timeouts, greeting, child, unanswered: VecDeque::new() })
    }

    fn restart(&self) -> Result<Child, Error> {
        let (child, _) = launch(&self.words, self.timeouts.start)?;
        self.unanswered.iter().for_each(|case| child.write(case.to_json()));
        Ok(child)
    }

    /// Waits for the answer to `case`, and says how long it was given.
    fn listen(&self, child: &mut Child, case: &Case) -> (Heard, Duration) {
        let heard = child.listen(self.timeouts.case);
        if !matches!(heard, Heard::Silence) {
            return (heard, self.timeouts.case);
        }
        // Only a late answer needs the reference timed.
        let start = Instant::now();
        let _ = catch(|| reference(case).count());
        let extra = start.elapsed() * SLOWNESS;
        (child.listen(extra), self.timeouts.case.saturating_add(extra))
    }
}

impl Subject for Process {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn send(&mut self, case: &Case) {
        if self.greeting.refusal(case).is_none() {
            self.child.iter().for_each(|child| child.write(case.to_json()));
            self.unanswered.push_back(case.clone());
        }
    }

    fn answer<'a>(&'a mut self, case: &'a Case) -> Result<Answer<'a>, Error> {
        if let Some(why) = self.greeting.refusal(case) {
            return Ok(Answer::Unsupported(why.to_owned()));
        }
        if self.unanswered.is_empty() {
            self.send(case);
        }
        let mut child = self.child.take().map_or_else(|| self.restart(), Ok)?;
        self.unanswered.pop_front();
        let failure = match self.listen(&mut child, case) {
            (Heard::Line(line), _) => match parse_answer(case.kind(), &line) {
                Ok(answer) => {
                    self.child = Some(child);
                    let frames = |frames: Vec<_>| Answer::Frames(Box::new(frames.into_iter()));
                    return Ok(answer.map_or_else(Answer::Unsupported, frames));
                }
                Err(invalid) => {
                    let problem = one_line(&invalid.to_string(), 200);
                    let detail = format!("{problem}, in the line {}", one_line(&line, 200));
                    broke(child, Breach::Malformed, detail, problem)
                }
            },
            (Heard::Overlong, _) => {
                let detail = format!("its line is longer than {} MiB", MAX_LINE_BYTES >> 20);
                broke(child, Breach::Malformed, detail, "overlong".to_owned())
            }
            (Heard::Silence, given) => {
                broke(child, Breach::Hang, format!("no answer in {given:.1?}"), String::new())
            }
            (Heard::Ended, _) => crashed(child),
        };
        Ok(Answer::Failed(failure))
    }
}

fn broke(child: Child, breach: Breach, detail: String, constant: String) -> Failure {
    Failure::Broke { breach, detail, constant, stderr: child.kill() }
}

fn crashed(mut child: Child) -> Failure {
    let status = child.exit_status();
    let detail = status.map_or("it closed its output".to_owned(), |status| status.to_string());
    let stderr = child.kill();
    // The last words of a program that gives up name its fault; those before a signal are chatter.
    let gave_up = status.is_some_and(|status| status.code().is_some_and(|code| code != 0));
    let last_words = stderr.lines().rfind(|line| gave_up && !line.starts_with("note:"));
    let constant = format!("{detail} {}", last_words.unwrap_or_default());
    Failure::Broke { breach: Breach::Crash, detail, constant, stderr }
}

fn launch(words: &[String], patience: Duration) -> Result<(Child, Greeting), Error> {
    let command = one_line(&shell_words::join(words), 200);
    let failed = |why| Error::Unverified(format!("the engine `{command}` did not start: {why}"));
    let mut child = Child::spawn(words).map_err(|error| failed(error.to_string()))?;
    let why = match child.listen(patience) {
        Heard::Line(line) => match Greeting::parse(&line) {
            Ok(greeting) => return Ok((child, greeting)),
            Err(problem) => format!(
                "its first line is no greeting ({}): {}",
                one_line(&problem, 200),
                one_line(&line, 200)
            ),
        },
        Heard::Overlong => "its first line is too long".to_owned(),
        Heard::Silence => format!(
            "no greeting in {patience:?}; it must flush its output, and --start-timeout allows more"
        ),
        Heard::Ended => match child.exit_status() {
            Some(status) => format!("it ended before its greeting, with {status}"),
            None => "it closed its output before its greeting".to_owned(),
        },
    };
    Err(failed(match child.kill() {
        stderr if stderr.is_empty() => why,
        stderr => format!("{why}\nIts standard error ends:\n{stderr}"),
    }))
}
