//! The terminal: results on standard output, and progress and complaints on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;

use crate::base::error::Error;
use crate::base::job::Progress;
use crate::base::lock::Mutex;
use crate::base::text::{NO_RUNNER_COMMAND, RUNNER_COMMAND, counted, printable};
use crate::report::style::BAD;

/// Away from a terminal, progress is logged at pauses that double from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Draws progress on a terminal, and only logs elsewhere.
pub struct Console {
    bar: ProgressBar,
    log: Mutex<Log>,
    pub interrupted: Arc<AtomicBool>,
}

struct Log {
    last: Instant,
    pause: Duration,
    /// Whether the bar's prefix is a campaign's standing, which has its own counts.
    has_standing: bool,
}

impl Console {
    pub fn new() -> Arc<Self> {
        let bar = ProgressBar::no_length().with_style(style("{wide_msg}"));
        let log = Mutex::new(Log { last: Instant::now(), pause: FIRST_PAUSE, has_standing: false });
        Arc::new(Self { bar, log, interrupted: Arc::default() })
    }

    /// Where no bar is drawn, writes what it would show, if it is time to.
    pub fn log_progress(&self) {
        let mut log = self.log();
        if !self.bar.is_hidden() || self.bar.is_finished() || log.last.elapsed() < log.pause {
            return;
        }
        (log.last, log.pause) = (Instant::now(), (log.pause * 2).min(LONGEST_PAUSE));
        let (stage, done) = (self.bar.prefix(), self.bar.position());
        let standing = match self.bar.length() {
            _ if log.has_standing || stage.is_empty() => stage,
            Some(total @ 1..) => format!("{stage}: {done} of {total} cases"),
            _ => format!("{stage}: {}", counted(done, "case")),
        };
        drop(log);
        let line = [standing, self.bar.message()].iter().filter(|it| !it.is_empty()).join("; ");
        if !line.is_empty() {
            tell(line);
        }
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock()
    }

    /// Takes the progress line away, before the results are printed.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .expect("the templates are well formed")
        .progress_chars("=> ")
}

impl Progress for Console {
    fn begin(&self, stage: &str, total: Option<u64>) {
        self.bar.reset();
        self.bar.set_prefix(stage.to_owned());
        self.bar.set_length(total.unwrap_or_default());
        self.bar.set_style(style(match total {
            Some(_) => {
                "{spinner} {prefix} [{bar:24}] {human_pos}/{human_len}, {eta} left  {wide_msg}"
            }
            None => "{spinner} {prefix} {human_pos}, {elapsed}  {wide_msg}",
        }));
        self.bar.enable_steady_tick(Duration::from_millis(120));
    }

    fn advance(&self, cases: u64) {
        self.bar.inc(cases);
    }

    fn doing(&self, activity: &str) {
        self.bar.set_message(printable(activity));
    }

    fn standing(&self, standing: &str) {
        self.bar.set_style(style("{spinner} {prefix}  {wide_msg}"));
        self.bar.set_prefix(standing.to_owned());
        self.log().has_standing = true;
    }

    fn announce(&self, news: &str) {
        self.bar.suspend(|| tell(news));
    }

    fn interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}

/// Writes a line on standard error. If that is closed there is no one left to tell.
pub fn tell(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{}", printable(&text.to_string()));
}

pub fn complain(error: impl Display) {
    let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", printable(&error.to_string()));
}

/// Writes text on standard output, with its styles only where they are wanted.
pub fn print(text: impl Display) -> Result<(), Error> {
    written(writeln!(Inert::new(anstream::stdout()), "{text}"))
}

pub fn print_json(value: &impl serde::Serialize) -> Result<(), Error> {
    written(writeln!(Inert::new(io::stdout()), "{:#}", crate::base::json::to_value(value)))
}

/// Output in which GitHub's runner finds no command, and whose JSON keeps its value.
pub struct Inert<W> {
    out: W,
    /// The last two bytes, since a command may come in pieces.
    last: [u8; 2],
}

impl<W> Inert<W> {
    pub fn new(out: W) -> Self {
        Self { out, last: [0; 2] }
    }
}

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut done = 0;
        for (at, &byte) in bytes.iter().enumerate() {
            if [self.last[0], self.last[1], byte] == RUNNER_COMMAND.as_bytes() {
                self.out.write_all(&bytes[done..at])?;
                self.out.write_all(&NO_RUNNER_COMMAND.as_bytes()[2..])?;
                done = at + 1;
            }
            self.last = [self.last[1], byte];
        }
        self.out.write_all(&bytes[done..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// A reader that has seen enough is no error, and does not change the exit status.
pub fn written(result: io::Result<()>) -> Result<(), Error> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(Error::io(Path::new("standard output"))),
    }
}
