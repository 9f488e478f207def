//! An engine at the other end of a pipe of lines, which cannot block the harness. It is a
//! [process](super::spawn) or a [guest](super::guest).

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::base::job::Watch;
use crate::base::text::one_line;

/// How many lots of lines may wait to be heard. A child that floods its output then has to wait,
/// and cannot fill the memory.
pub const LOTS_AHEAD: usize = 4;
const STDERR_TAIL_LINES: usize = 20;
/// How long a child has to leave by itself, once it has reason to.
pub const GRACE: Duration = Duration::from_secs(1);
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// What came of waiting for a line.
pub enum Heard {
    Line(String),
    Overlong,
    Ended,
    Silence,
    /// The watch ended the wait.
    Interrupted,
}

impl Heard {
    /// A line without its spacing or byte order mark, unless nothing is left of it.
    pub fn line(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        (!text.is_empty()).then(|| Self::Line(text.to_owned()))
    }
}

/// How a child ended.
pub struct Exit {
    pub how: String,
    pub is_clean: bool,
    /// Whether it chose to fail, and was not struck down by a signal.
    pub gave_up: bool,
}

/// The side of a child that is not its lines.
pub trait Life: Send {
    /// `None` while it is still there.
    fn exit(&mut self) -> Option<Exit>;
    fn is_stopped(&self) -> bool;
    /// Ends it now, if it has not ended.
    fn end(&mut self);
    /// Ends it, and gives the end of what it said besides its answers.
    fn last_words(&mut self) -> String;
}

pub struct Child {
    life: Box<dyn Life>,
    input: Option<Sender<String>>,
    output: Receiver<Vec<Heard>>,
    /// The rest of the last lot from `output`.
    heard: std::vec::IntoIter<Heard>,
}

impl Child {
    pub fn new(life: Box<dyn Life>, input: Sender<String>, output: Receiver<Vec<Heard>>) -> Self {
        Self { life, input: Some(input), output, heard: Default::default() }
    }

    /// Queues a line. That a dead child cannot take it shows when its answer is awaited.
    pub fn write(&self, line: String) {
        let _ = self.input.as_ref().map(|input| input.send(line + "\n"));
    }

    pub fn listen(&mut self, patience: Duration, watch: &Watch) -> Heard {
        let start = Instant::now();
        let mut dead_since = None;
        loop {
            if let Some(heard) = self.heard.next() {
                return heard;
            }
            match self.output.recv_timeout(patience.saturating_sub(start.elapsed()).min(LOOK_EVERY))
            {
                Ok(lot) => {
                    self.heard = lot.into_iter();
                    continue;
                }
                Err(RecvTimeoutError::Disconnected) => return Heard::Ended,
                Err(_) if start.elapsed() >= patience => return Heard::Silence,
                Err(_) if watch.is_over() => return Heard::Interrupted,
                Err(_) => {}
            }
            // A grandchild can hold the pipe open after the child has died, so look at the child too.
            if self.life.exit().is_some()
                && dead_since.get_or_insert_with(Instant::now).elapsed() >= GRACE
            {
                return Heard::Ended;
            }
        }
    }

    /// Whether a signal has stopped the child, as one does that reads the terminal.
    pub fn is_stopped(&self) -> bool {
        self.life.is_stopped()
    }

    /// Closes the child's input, after the lines that are queued.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// How the child ended; `None` if it is still there.
    pub fn wait_for_exit(&mut self, patience: Duration, watch: &Watch) -> Option<Exit> {
        let start = Instant::now();
        loop {
            if let Some(exit) = self.life.exit() {
                return Some(exit);
            }
            let patience = if watch.is_over() { patience.min(GRACE / 2) } else { patience };
            if start.elapsed() >= patience {
                return None;
            }
            // A parting report on its output must not fill the pipe.
            self.output.try_iter().take(1_024).for_each(drop);
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Ends the child now, and gives the tail of its standard error.
    pub fn kill(mut self) -> String {
        let text = self.life.last_words();
        text.trim_end().lines().tail(STDERR_TAIL_LINES).map(|line| one_line(line, 400)).join("\n")
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.life.end();
    }
}
