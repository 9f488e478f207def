//! Running a property's engine in a child process: this same test, started again.
//!
//! The child passes over the test's other runs, and answers cases from the isolated one that its
//! ticket names.

use std::cell::Cell;
use std::io::{self, Write};
use std::{env, process, thread};

use crate::runs::gate::Gate;
use crate::runs::supervise::engine_thread;
use crate::subjects::engine::Engine;
use crate::subjects::serve::serve;
use crate::subjects::spawn::{MARK, TICKET, ThisTest};

thread_local! {
    /// How many isolated gates this test has made.
    static MADE: Cell<u32> = const { Cell::new(0) };
}

/// Whether this process is a test's child.
pub fn is_child() -> bool {
    env::var_os(TICKET).is_some()
}

/// `gate`, with its engine in a child. In that child it does not return.
pub fn isolate(gate: Gate) -> Gate {
    let thread = thread::current();
    // Rust's test runner names each thread after its test. Gates on other threads could not be told apart.
    let name = thread.name().expect("an isolated gate must be made on its test's own thread");
    let ticket =
        format!("{} {}", gate.registry.kind_names().join(" "), MADE.replace(MADE.get() + 1));
    if env::var(TICKET).is_ok_and(|ours| ours == ticket) {
        limit_memory();
        let answer =
            move || serve(&gate.registry, &Engine::default(), io::stdin(), &mut Marked::default());
        let served = engine_thread().spawn(answer).expect("a thread can be started").join();
        process::exit(if matches!(served, Ok(Ok(()))) { 0 } else { 101 });
    }
    let arguments = match name {
        "main" => env::args_os().skip(1).collect(),
        test => [test, "--exact", "--nocapture", "--include-ignored"].map(Into::into).to_vec(),
    };
    gate.engine(Engine::this_test(ThisTest { arguments, ticket, has_backtraces: false }))
}

/// Has an allocation fail once the engine has asked for half the machine's memory, which is long
/// before the system would step in.
fn limit_memory() {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let bytes = |file: &str, field: &str| {
            let text = std::fs::read_to_string(file).ok()?;
            Some(text.split_once(field)?.1.split_whitespace().next()?.parse::<u64>().ok()? << 10)
        };
        let sizes = bytes("/proc/self/status", "VmData:").zip(bytes("/proc/meminfo", "MemTotal:"));
        let (wanted, limit) = (sizes.map(|(used, all)| used + all / 2), getrlimit(Resource::Data));
        let current = wanted.into_iter().chain(limit.current).min();
        // Without the limit, a runaway engine is still stopped by its time-out.
        let _ = setrlimit(Resource::Data, Rlimit { current, ..limit });
    }
}

/// Writes each line of the protocol whole and marked, since the engine and the test runner print too.
#[derive(Default)]
struct Marked(Vec<u8>);

impl Write for Marked {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().write_all(&[MARK.as_bytes(), &std::mem::take(&mut self.0)].concat())
    }
}
