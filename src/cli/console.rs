//! The terminal: results on standard output, and progress and complaints on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use crate::harness::text::printable;
use crate::{Error, Progress};

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Away from a terminal, a campaign's standing is logged this often.
const LOG_EVERY: Duration = Duration::from_secs(60);
const FIRST_LOG: Duration = Duration::from_secs(5);

/// Draws progress on a terminal, and only logs elsewhere.
pub struct Console {
    bar: ProgressBar,
    next_log: Mutex<Instant>,
    interrupted: AtomicBool,
}

impl Console {
    pub fn new() -> Arc<Self> {
        let bar = ProgressBar::no_length().with_style(style("{wide_msg}"));
        let next_log = Mutex::new(Instant::now() + FIRST_LOG);
        Arc::new(Self { bar, next_log, interrupted: AtomicBool::new(false) })
    }

    /// Makes Ctrl-C ask for a clean stop, and a second one end the program at once.
    pub fn stop_cleanly(self: &Arc<Self>) {
        const INTERRUPTED: i32 = 130;
        let console = Arc::clone(self);
        // Without the handler Ctrl-C ends the program at once, which loses nothing saved either.
        let _ = ctrlc::set_handler(move || {
            if console.interrupted.swap(true, Ordering::Relaxed) {
                std::process::exit(INTERRUPTED);
            }
            console.announce("stopping; the same command resumes");
        });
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
        let mut next_log = self.next_log.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden() && Instant::now() >= *next_log {
            *next_log = Instant::now() + LOG_EVERY;
            tell(standing);
        }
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
    written(writeln!(anstream::stdout(), "{text}"))
}

pub fn print_json(value: &impl serde::Serialize) -> Result<(), Error> {
    written(writeln!(io::stdout(), "{:#}", crate::harness::json::to_value(value)))
}

/// A reader that has seen enough is no error, and does not change the exit status.
pub fn written(result: io::Result<()>) -> Result<(), Error> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(Error::io(Path::new("standard output"))),
    }
}
