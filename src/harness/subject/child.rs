//! A child process as a pipe of lines, which cannot block the harness or outlive it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::protocol::MAX_LINE_BYTES;
use crate::harness::text::one_line;

const STDERR_TAIL_BYTES: usize = 4_096;
const STDERR_TAIL_LINES: usize = 20;
/// How long a child has to leave by itself, once it has reason to.
const GRACE: Duration = Duration::from_secs(1);

/// What came of waiting for a line.
pub enum Heard {
    Line(String),
    Overlong,
    Ended,
    Silence,
}

pub struct Child {
    process: process::Child,
    guardian: Option<process::Child>,
    input: Option<Sender<String>>,
    output: Receiver<Heard>,
    stderr_tail: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the standard error has been read to its end.
    stderr_open: Receiver<()>,
}

impl Child {
    pub fn spawn(words: &[String]) -> io::Result<Self> {
        let (program, arguments) = words.split_first().ok_or(io::Error::other("no command"))?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut guardian = guard(&mut command)?;
        let mut process = command.spawn().inspect_err(|_| dismiss(&mut guardian))?;
        let piped = "the three streams are piped";
        let input = Some(write_lines(process.stdin.take().expect(piped)));
        let output = read_lines(process.stdout.take().expect(piped));
        let stderr_tail = Arc::default();
        let stderr_open = keep_tail(process.stderr.take().expect(piped), Arc::clone(&stderr_tail));
        Ok(Self { process, guardian, input, output, stderr_tail, stderr_open })
    }

    /// Queues a line. That a dead child cannot take it shows when its answer is awaited.
    pub fn write(&self, line: String) {
        let _ = self.input.as_ref().map(|input| input.send(line + "\n"));
    }

    pub fn listen(&mut self, patience: Duration) -> Heard {
        // A grandchild can hold the pipe open after the child has died, so look at the child too.
        const LOOK_EVERY: Duration = Duration::from_millis(500);
        let start = Instant::now();
        let mut dead = false;
        loop {
            match self.output.recv_timeout(patience.saturating_sub(start.elapsed()).min(LOOK_EVERY))
            {
                Ok(heard) => return heard,
                Err(RecvTimeoutError::Disconnected) => return Heard::Ended,
                Err(_) if dead => return Heard::Ended,
                Err(_) if start.elapsed() >= patience => return Heard::Silence,
                Err(_) => dead = matches!(self.process.try_wait(), Ok(Some(_))),
            }
        }
    }

    /// How the child ended, once its output has; `None` if it is still there.
    pub fn exit_status(&mut self) -> Option<process::ExitStatus> {
        let start = Instant::now();
        while start.elapsed() < GRACE {
            if let Ok(Some(status)) = self.process.try_wait() {
                return Some(status);
            }
            thread::sleep(Duration::from_millis(1));
        }
        None
    }

    /// Ends the child now, and gives the tail of its standard error.
    pub fn kill(mut self) -> String {
        self.end();
        let _ = self.stderr_open.recv_timeout(GRACE);
        let mut tail = self.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(tail.make_contiguous());
        text.trim_end().lines().tail(STDERR_TAIL_LINES).map(|line| one_line(line, 400)).join("\n")
    }

    fn end(&mut self) {
        // Either fails only if the child is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
        dismiss(&mut self.guardian);
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.input = None;
        self.exit_status();
        self.end();
    }
}

/// Puts `command` in a process group led by a shell that kills the group when its input closes.
/// The system closes that input however the harness ends, even by `kill -9`, and the group takes
/// the child's own children along. It also keeps Ctrl-C from looking like the engine's crash.
#[cfg(unix)]
fn guard(command: &mut Command) -> io::Result<Option<process::Child>> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read _; kill -s KILL 0"]).process_group(0);
    let guardian =
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    command.process_group(guardian.id().cast_signed());
    Ok(Some(guardian))
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> io::Result<Option<process::Child>> {
    Ok(None)
}

fn dismiss(guardian: &mut Option<process::Child>) {
    // Waiting closes its input first.
    let _ = guardian.take().map(|mut guardian| guardian.wait());
}

fn write_lines(mut pipe: impl Write + Send + 'static) -> Sender<String> {
    let (sender, lines) = mpsc::channel::<String>();
    thread::spawn(move || lines.iter().try_for_each(|line| pipe.write_all(line.as_bytes())));
    sender
}

fn read_lines(pipe: impl Read + Send + 'static) -> Receiver<Heard> {
    // Bounded, so that a child that floods its output fills the pipe and not the memory.
    let (sender, heard) = mpsc::sync_channel(4);
    thread::spawn(move || {
        let mut pipe = BufReader::with_capacity(1 << 16, pipe);
        loop {
            let mut line = Vec::new();
            let _ = pipe.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line);
            if line.last() != Some(&b'\n') {
                let overlong = line.len() as u64 > MAX_LINE_BYTES;
                return sender.send(if overlong { Heard::Overlong } else { Heard::Ended });
            }
            let text = String::from_utf8_lossy(&line);
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                sender.send(Heard::Line(text.to_owned()))?;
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
