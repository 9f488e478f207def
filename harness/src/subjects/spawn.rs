//! A child that is a process, with a thread on each of its three pipes.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::child::{Child, Exit, GRACE, Heard, LOTS_AHEAD, Life, Manner};
use super::group::ProcessGroup;
use super::protocol::MAX_LINE_BYTES;
use crate::base::lock::Mutex;
use crate::base::secrets::mask;
use crate::base::text::decoded;

const STDERR_TAIL_BYTES: usize = 1 << 20;
/// Left to themselves, these sanitizers report an error and carry on, which would be a pass.
const SANITIZERS: [(&str, &str); 3] = [
    ("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1"),
    ("TSAN_OPTIONS", "halt_on_error=1"),
    ("MSAN_OPTIONS", "halt_on_error=1"),
];

/// The variable that tells a test that it is a child, and which of its gates it is to answer for.
pub const TICKET: &str = "TWINSTEP_ISOLATED";
/// What comes before each line of the protocol in such a child's output.
pub const MARK: &str = "\u{1e}twinstep\u{1e}";

/// How to start the test that is running once more.
#[derive(Clone)]
pub struct ThisTest {
    pub arguments: Vec<OsString>,
    pub ticket: String,
    pub has_backtraces: bool,
}

impl ThisTest {
    pub fn spawn(&self) -> io::Result<Child> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(&self.arguments).env(TICKET, &self.ticket);
        command.env("RUST_BACKTRACE", if self.has_backtraces { "1" } else { "0" });
        start(command, true)
    }
}

type Tail = Arc<Mutex<VecDeque<u8>>>;

struct Spawned {
    process: process::Child,
    group: ProcessGroup,
    /// What it printed between its marked lines. Two pipes keep no order between them, so in one
    /// tail with the standard error it could land in the middle of a crash's message.
    printed_tail: Tail,
    stderr_tail: Tail,
    /// Disconnects when the standard error has been read to its end.
    stderr_open: Receiver<()>,
}

pub fn spawn(words: &[OsString]) -> io::Result<Child> {
    let (program, arguments) = words.split_first().ok_or(io::Error::other("no command"))?;
    let mut command = Command::new(program);
    command.args(arguments);
    start(command, false)
}

/// If it `marks` its lines, the rest of its output goes before its standard error.
fn start(mut command: Command, marks: bool) -> io::Result<Child> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let is_unset = |name| std::env::var_os(name).is_none_or(|options| options.is_empty());
    command.envs(SANITIZERS.into_iter().filter(|&(name, _)| is_unset(name)));
    let group = ProcessGroup::around(&mut command)?;
    let mut process = command.spawn()?;
    let piped = "the three streams are piped";
    let input = write_lines(process.stdin.take().expect(piped));
    let (printed_tail, stderr_tail) = (Tail::default(), Tail::default());
    let output =
        read_lines(process.stdout.take().expect(piped), marks.then(|| printed_tail.clone()));
    let stderr_open = keep_tail(process.stderr.take().expect(piped), Arc::clone(&stderr_tail));
    let spawned = Spawned { process, group, printed_tail, stderr_tail, stderr_open };
    Ok(Child::new(Box::new(spawned), input, output))
}

impl Life for Spawned {
    fn exit(&mut self) -> Option<Exit> {
        let status = self.process.try_wait().ok()??;
        Some(Exit { how: status.to_string(), manner: manner(status) })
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
        text_of(&self.printed_tail) + &text_of(&self.stderr_tail)
    }
}

fn text_of(tail: &Tail) -> String {
    let mut tail = tail.lock();
    let is_cut = tail.len() == STDERR_TAIL_BYTES;
    let text = mask(&String::from_utf8_lossy(tail.make_contiguous())).into_owned();
    // The cut may have gone through a secret, whose rest cannot be recognised.
    let cut = |at: usize, letter| letter == '\n' || at > STDERR_TAIL_BYTES / 16;
    match text.char_indices().find(|&(at, letter)| !is_cut || cut(at, letter)) {
        Some((at, _)) => text[at..].to_owned(),
        None => String::new(),
    }
}

fn manner(status: ExitStatus) -> Manner {
    const SIGABRT: i32 = 6;
    #[cfg(unix)]
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    #[cfg(not(unix))]
    let signal = None;
    // A shell passes on the signal that ended its program as 128 and its number.
    let passed_on = status.code().filter(|code| (129..=143).contains(code)).map(|code| code - 128);
    match signal.or(passed_on) {
        None if status.success() => Manner::Clean,
        None | Some(SIGABRT) => Manner::GaveUp,
        Some(_) => Manner::Struck,
    }
}

fn write_lines(mut pipe: impl Write + Send + 'static) -> Sender<String> {
    let (sender, lines) = mpsc::channel::<String>();
    thread::spawn(move || lines.iter().try_for_each(|line| pipe.write_all(line.as_bytes())));
    sender
}

/// Lines that have come together are handed on together, which wakes their reader only once.
fn read_lines(pipe: impl Read + Send + 'static, unmarked: Option<Tail>) -> Receiver<Vec<Heard>> {
    let (sender, heard) = mpsc::sync_channel(LOTS_AHEAD);
    thread::spawn(move || {
        let (mut pipe, mut lot) = (BufReader::with_capacity(1 << 16, pipe), Vec::new());
        let mut has_greeted = false;
        loop {
            let mut line = Vec::new();
            let _ = pipe.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line);
            if line.last() != Some(&b'\n') {
                let overlong = line.len() as u64 > MAX_LINE_BYTES;
                return sender.send(vec![if overlong { Heard::Overlong } else { Heard::Ended }]);
            }
            let line = decoded(&line);
            let mut own = &*line;
            if let Some(tail) = &unmarked {
                let other;
                (other, own) = line.split_once(MARK).unwrap_or((&line, ""));
                add_to(tail, other.as_bytes());
                // What the test runner said before the greeting is no part of a crash.
                if !own.is_empty() && !std::mem::replace(&mut has_greeted, true) {
                    tail.lock().clear();
                }
            }
            lot.extend(Heard::line(own));
            if !lot.is_empty() && !pipe.buffer().contains(&b'\n') {
                sender.send(std::mem::take(&mut lot))?;
            }
        }
    });
    heard
}

fn add_to(tail: &Tail, bytes: &[u8]) {
    let mut tail = tail.lock();
    tail.extend(bytes);
    let excess = tail.len().saturating_sub(STDERR_TAIL_BYTES);
    tail.drain(..excess);
}

fn keep_tail(mut pipe: impl Read + Send + 'static, tail: Tail) -> Receiver<()> {
    let (open, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut chunk = [0; 1 << 14];
        while let Ok(read @ 1..) = pipe.read(&mut chunk) {
            add_to(&tail, &chunk[..read]);
        }
        drop(open);
    });
    receiver
}
