//! A child process as a pipe of lines, which cannot block the harness or outlive it.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::group::ProcessGroup;
use super::protocol::MAX_LINE_BYTES;
use crate::base::job::Watch;
use crate::base::text::one_line;

const STDERR_TAIL_BYTES: usize = 4_096;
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

pub struct Child {
    process: process::Child,
    group: ProcessGroup,
    input: Option<Sender<String>>,
    output: Receiver<Vec<Heard>>,
    /// The rest of the last lot from `output`.
    heard: std::vec::IntoIter<Heard>,
    stderr_tail: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the standard error has been read to its end.
    stderr_open: Receiver<()>,
}

impl Child {
    pub fn spawn(words: &[OsString]) -> io::Result<Self> {
        let (program, arguments) = words.split_first().ok_or(io::Error::other("no command"))?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let group = ProcessGroup::around(&mut command)?;
        let mut process = command.spawn()?;
        let piped = "the three streams are piped";
        let input = Some(write_lines(process.stdin.take().expect(piped)));
        let output = read_lines(process.stdout.take().expect(piped));
        let stderr_tail = Arc::default();
        let stderr_open = keep_tail(process.stderr.take().expect(piped), Arc::clone(&stderr_tail));
        let heard = Default::default();
        Ok(Self { process, group, input, output, heard, stderr_tail, stderr_open })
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
            if matches!(self.process.try_wait(), Ok(Some(_)))
                && dead_since.get_or_insert_with(Instant::now).elapsed() >= GRACE
            {
                return Heard::Ended;
            }
        }
    }

    /// Whether a signal has stopped the child, as one does that reads the terminal.
    pub fn is_stopped(&self) -> bool {
        self.group.is_stopped()
    }

    /// Closes the child's input, after the lines that are queued.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// How the child ended; `None` if it is still there.
    pub fn wait_for_exit(
        &mut self,
        patience: Duration,
        watch: &Watch,
    ) -> Option<process::ExitStatus> {
        let start = Instant::now();
        loop {
            if let Ok(Some(status)) = self.process.try_wait() {
                return Some(status);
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
        self.end();
        // Its end shows that the child's own children are gone too, and have let go of any lock.
        let _ = self.stderr_open.recv_timeout(GRACE);
        let mut tail = self.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(tail.make_contiguous());
        text.trim_end().lines().tail(STDERR_TAIL_LINES).map(|line| one_line(line, 400)).join("\n")
    }

    fn end(&mut self) {
        self.group.kill();
        // Either fails only if the child is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

fn write_lines(mut pipe: impl Write + Send + 'static) -> Sender<String> {
    let (sender, lines) = mpsc::channel::<String>();
    thread::spawn(move || lines.iter().try_for_each(|line| pipe.write_all(line.as_bytes())));
    sender
}

/// Lines that have come together are handed on together, which wakes their reader only once.
fn read_lines(pipe: impl Read + Send + 'static) -> Receiver<Vec<Heard>> {
    // Bounded, so that a child that floods its output fills the pipe and not the memory.
    let (sender, heard) = mpsc::sync_channel(4);
    thread::spawn(move || {
        let (mut pipe, mut lot) = (BufReader::with_capacity(1 << 16, pipe), Vec::new());
        loop {
            let mut line = Vec::new();
            let _ = pipe.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line);
            if line.last() != Some(&b'\n') {
                let overlong = line.len() as u64 > MAX_LINE_BYTES;
                return sender.send(vec![if overlong { Heard::Overlong } else { Heard::Ended }]);
            }
            let text =
                str::from_utf8(&line).map_or_else(|_| String::from_utf8_lossy(&line), Into::into);
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                lot.push(Heard::Line(text.to_owned()));
            }
            if !lot.is_empty() && !pipe.buffer().contains(&b'\n') {
                sender.send(std::mem::take(&mut lot))?;
            }
        }
    });
    heard
}

fn keep_tail(mut pipe: impl Read + Send + 'static, tail: Arc<Mutex<VecDeque<u8>>>) -> Receiver<()> {
    let (open, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut chunk = [0; STDERR_TAIL_BYTES];
        while let Ok(read @ 1..) = pipe.read(&mut chunk) {
            let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
            tail.extend(&chunk[..read]);
            let excess = tail.len().saturating_sub(STDERR_TAIL_BYTES);
            tail.drain(..excess);
        }
        drop(open);
    });
    receiver
}
