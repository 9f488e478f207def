//! A child that is a process, with a thread on each of its three pipes.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use super::child::{Child, Exit, GRACE, Heard, LOTS_AHEAD, Life};
use super::group::ProcessGroup;
use super::protocol::MAX_LINE_BYTES;

const STDERR_TAIL_BYTES: usize = 4_096;

struct Spawned {
    process: process::Child,
    group: ProcessGroup,
    stderr_tail: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the standard error has been read to its end.
    stderr_open: Receiver<()>,
}

pub fn spawn(words: &[OsString]) -> io::Result<Child> {
    let (program, arguments) = words.split_first().ok_or(io::Error::other("no command"))?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let group = ProcessGroup::around(&mut command)?;
    let mut process = command.spawn()?;
    let piped = "the three streams are piped";
    let input = write_lines(process.stdin.take().expect(piped));
    let output = read_lines(process.stdout.take().expect(piped));
    let stderr_tail = Arc::default();
    let stderr_open = keep_tail(process.stderr.take().expect(piped), Arc::clone(&stderr_tail));
    Ok(Child::new(Box::new(Spawned { process, group, stderr_tail, stderr_open }), input, output))
}

impl Life for Spawned {
    fn exit(&mut self) -> Option<Exit> {
        let status = self.process.try_wait().ok()??;
        let gave_up = status.code().is_some_and(|code| code != 0);
        Some(Exit { how: status.to_string(), is_clean: status.success(), gave_up })
    }

    fn is_stopped(&self) -> bool {
        self.group.is_stopped()
    }

    fn end(&mut self) {
        self.group.kill();
        // Either fails only if the child is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    fn last_words(&mut self) -> String {
        self.end();
        // Its end shows that the child's own children are gone too, and have let go of any lock.
        let _ = self.stderr_open.recv_timeout(GRACE);
        let mut tail = self.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(tail.make_contiguous()).into_owned()
    }
}

fn write_lines(mut pipe: impl Write + Send + 'static) -> Sender<String> {
    let (sender, lines) = mpsc::channel::<String>();
    thread::spawn(move || lines.iter().try_for_each(|line| pipe.write_all(line.as_bytes())));
    sender
}

/// Lines that have come together are handed on together, which wakes their reader only once.
fn read_lines(pipe: impl Read + Send + 'static) -> Receiver<Vec<Heard>> {
    let (sender, heard) = mpsc::sync_channel(LOTS_AHEAD);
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
            lot.extend(Heard::line(&text));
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
