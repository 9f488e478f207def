//! A program as the subject: cases pipelined or in batches, and a restart after each fatal fault.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use twinstep_observe::Observer;

use super::batch::Batching;
use super::child::{Child, GRACE, Heard};
use super::crash::Crash;
use super::fault::{Fault, FaultKind};
use super::program::{Program, hung};
use super::protocol::{FLUSH, Greeting, MAX_LINE_BYTES};
use super::reply::Reply;
use super::{Answer, Subject};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::panic::catch;
use crate::kind::case::{Case, Frame};
use crate::kind::foreign;
use crate::store::outcome::Strictness;

/// A port may be this many times slower than the reference, on top of the time-out.
pub const SLOWNESS: u32 = 200;
/// At the end of a run, a leak checker has this long for its report.
pub const LAST_GRACE: Duration = Duration::from_secs(3);

/// How long a program may take.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For one case or one batch, on top of 200 times what the reference takes for it.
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
    program: Program,
    greeting: Greeting,
    strictness: Strictness,
    /// `None` from a fault or a reset until the next answer is wanted.
    child: Option<Child>,
    /// Whether the child has been given a case.
    is_used: bool,
    /// Whether a child has stayed on after its input closed, so that waiting is of no use.
    lingers: bool,
    unanswered: VecDeque<Case>,
    /// Answers that have been read, and not yet asked for.
    ready: VecDeque<Reply>,
    /// `None` for a program that answers each line as it comes.
    batching: Option<Batching>,
    /// The first time that a child ended badly after its last answer.
    bad_exit: Option<String>,
    /// The constants of the crashes that need no [second hearing](Self::heard_alone).
    heard_crashes: HashSet<String>,
}

/// What came of waiting for the answers to some cases.
struct Wait {
    /// The lines that came in time, or all of them if there is only one case.
    lines: Vec<String>,
    /// Why there are no more, unless all came.
    end: Option<Heard>,
    allowed: Duration,
    /// How long it was, where that is more than is allowed.
    overdue: Option<Duration>,
}

impl Process {
    pub fn new(program: Program, child: Child, greeting: Greeting) -> Self {
        Self {
            program,
            strictness: if greeting.fields.is_some() {
                Strictness::Lenient
            } else {
                Strictness::Typed
            },
            batching: greeting.batch.map(Batching::new),
            greeting,
            child: Some(child),
            is_used: false,
            lingers: false,
            unanswered: VecDeque::new(),
            ready: VecDeque::new(),
            bad_exit: None,
            heard_crashes: HashSet::new(),
        }
    }

    /// The child, which has been given the next `count` cases.
    fn child_with(&mut self, count: usize) -> Result<Child, Error> {
        let is_new = self.child.is_none();
        let child =
            self.child.take().map_or_else(|| Ok::<_, Error>(self.program.launch()?.0), Ok)?;
        let lines = self.unanswered.iter().map(foreign::line);
        if self.batching.is_some() {
            child.write(itertools::join(lines.take(count).chain([FLUSH.to_owned()]), "\n"));
        } else if is_new {
            lines.for_each(|line| child.write(line));
        }
        Ok(child)
    }

    /// Waits for `count` answers and, if `is_patient`, as long again, to tell slow from hung.
    fn wait(&self, child: &mut Child, count: usize, is_patient: bool) -> Wait {
        let (start, mut lines) = (child.clock(), Vec::new());
        let mut listen = |lines: &mut Vec<String>, patience: Duration| {
            let start = child.clock();
            while lines.len() < count {
                let left = patience.saturating_sub(child.clock() - start);
                match child.listen(left, &self.program.watch) {
                    Heard::Line(line) => lines.push(line),
                    end => return Some(end),
                }
            }
            None
        };
        let mut allowed =
            self.program.timeouts.case.min(self.program.watch.haste.unwrap_or(Duration::MAX));
        let mut end = listen(&mut lines, allowed);
        if matches!(end, Some(Heard::Silence)) {
            // Only a late answer needs the reference timed.
            let timed = Instant::now();
            self.unanswered.range(..count).for_each(|case| drop(catch(|| case.outcome().count())));
            let extra = timed.elapsed() * SLOWNESS;
            allowed = allowed.saturating_add(extra);
            end = listen(&mut lines, extra);
        }
        if !matches!(end, Some(Heard::Silence)) {
            return Wait { lines, end, allowed, overdue: None };
        }
        let in_time = lines.len();
        if is_patient {
            end = listen(&mut lines, allowed).map(|end| match end {
                Heard::Interrupted if count == 1 => Heard::Silence,
                end => end,
            });
        }
        lines.truncate(if count == 1 { 1 } else { in_time });
        Wait { lines, end, allowed, overdue: Some(child.clock() - start) }
    }

    /// Reads the answers to the next case or batch, as far as there are any.
    fn exchange(&mut self) -> Result<(), Error> {
        let batching = self.batching.as_ref();
        let count = batching.map_or(1, |batching| batching.next_size(self.unanswered.len()));
        let is_patient = count == 1 || !batching.is_some_and(Batching::is_searching);
        let mut child = self.child_with(count)?;
        let Wait { lines, end, allowed, overdue } = self.wait(&mut child, count, is_patient);
        let mut slow = overdue.map(|took| slow(took, allowed));
        for line in &lines {
            match Reply::parse(&self.unanswered[0], line, self.strictness)? {
                // The lines after it may belong to any case.
                Reply::Failed(malformed) => {
                    self.settle(Reply::Failed(malformed.with_stderr(child.kill())));
                    return Ok(());
                }
                reply => {
                    self.settle(slow.take_if(|_| count == 1).into_iter().fold(reply, Reply::late))
                }
            }
        }
        let fault = match (end, slow) {
            (None, None) => {
                self.child = Some(child);
                self.batching.iter_mut().for_each(Batching::went_well);
                return Ok(());
            }
            (None, Some(slow)) => slow.with_stderr(child.kill()),
            (Some(Heard::Interrupted), _) => {
                // A batch that is half read cannot be taken up again.
                self.child = self.batching.is_none().then_some(child);
                return Err(Error::Interrupted);
            }
            (Some(Heard::Overlong), _) => {
                self.settle(overlong(&self.unanswered[0], child));
                return Ok(());
            }
            (Some(Heard::Silence), _) => hung(child, overdue.unwrap_or(allowed)),
            (Some(Heard::Ended | Heard::Line(_)), _) => {
                let may_have_chatter = count == 1 && child.has_answered();
                let crash = self.program.crashed(child)?;
                may_have_chatter.then(|| self.heard_alone(&crash)).flatten().unwrap_or(crash).into()
            }
        };
        match self.batching.as_mut().filter(|_| count > 1) {
            Some(batching) => batching.suspect(count - lines.len(), count, fault),
            None => self.settle(Reply::Failed(fault)),
        }
        Ok(())
    }

    /// The same crash from a fresh child, if that ends so on the case too. Nothing else can tell a
    /// crash's own words from those on earlier cases, since two pipes keep no order between them.
    fn heard_alone(&mut self, crash: &Crash) -> Option<Crash> {
        if crash.report.is_empty() || self.heard_crashes.contains(&crash.constant()) {
            return None;
        }
        let mut child = self.program.launch().ok()?.0;
        child.write(foreign::line(&self.unanswered[0]));
        self.batching.iter().for_each(|_| child.write(FLUSH.to_owned()));
        let alone = match self.wait(&mut child, 1, false).end {
            Some(Heard::Ended) => self.program.crashed(child).ok(),
            _ => {
                child.kill();
                None
            }
        };
        let alone = alone.filter(|alone| alone.is_part_of(crash));
        self.heard_crashes.insert(alone.as_ref().unwrap_or(crash).constant());
        alone
    }

    /// Has `reply` be the answer to the first case that has none.
    fn settle(&mut self, reply: Reply) {
        self.unanswered.pop_front();
        let reply =
            self.batching.iter_mut().fold(reply, |reply, batching| batching.answered(reply));
        self.ready.push_back(reply);
    }

    /// Closes the child's input, and gives it `patience` to leave by itself.
    fn dismiss(&mut self, patience: Duration) {
        let is_idle = std::mem::take(&mut self.unanswered).is_empty();
        self.ready.clear();
        (self.is_used, self.batching) = (false, self.greeting.batch.map(Batching::new));
        let Some(child) = self.child.take() else { return };
        let (has_left, warning) = self.program.dismiss(child, patience);
        self.lingers |= is_idle && !has_left;
        self.bad_exit = self.bad_exit.take().or(warning);
    }
}

impl Subject for Process {
    fn greeting(&self) -> Greeting {
        self.greeting.clone()
    }

    fn send(&mut self, case: &Case) {
        if let Some(child) = self.child.as_ref().filter(|_| self.batching.is_none()) {
            child.write(foreign::line(case));
        }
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
        self.program.watch = watch.clone();
    }

    fn allow_partial_answers(&mut self) {
        self.strictness = Strictness::Lenient;
    }

    fn has_fault_ahead(&self) -> bool {
        self.ready.back().is_some_and(|reply| reply.fault().is_some())
    }

    fn finish(&mut self) -> Option<String> {
        self.dismiss(LAST_GRACE);
        self.bad_exit.take()
    }

    fn answer<'a>(&'a mut self, case: &'a Case, _: &mut dyn Observer) -> Result<Answer<'a>, Error> {
        if self.ready.is_empty() && self.unanswered.is_empty() {
            self.send(case);
        }
        loop {
            let is_searching = self.batching.as_ref().is_some_and(Batching::is_searching);
            if !is_searching && let Some(reply) = self.ready.pop_front() {
                // The program may have answered another case than this.
                let loss =
                    (!case.kind().is_foreign).then(|| case.data().reads_back().err()).flatten();
                let declined =
                    |it| Reply::Unsupported(format!("the case does not read back from JSON: {it}"));
                return Ok(loss.filter(|_| reply.fault().is_none()).map_or(reply, declined).into());
            }
            self.program.watch.go_on()?;
            self.exchange()?;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.dismiss(GRACE);
        if let Some(warning) = self.bad_exit.take() {
            self.program.watch.progress.announce(&format!("warning: {warning}"));
        }
    }
}

fn overlong(case: &Case, child: Child) -> Reply {
    let (too_long, stderr) = (format!("longer than {} MiB", MAX_LINE_BYTES >> 20), child.kill());
    if may_be_overlong(case) {
        return Reply::Unsupported(format!(
            "its right answer can be {too_long}, the protocol's limit"
        ));
    }
    let fault = Fault::new(FaultKind::Malformed, format!("its line is {too_long}"), "overlong");
    Reply::Failed(fault.with_stderr(stderr))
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
