//! Catching a panic quietly, with its message and place, so that it can be reported as a finding.

use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Panic> = RefCell::default();
}

/// What a panic said, and where.
#[derive(Clone, Debug, Default)]
pub struct Panic {
    pub message: String,
    pub place: String,
    /// The calls that led to it, if it came [with backtraces](with_backtraces).
    pub backtrace: String,
}

/// Whether panics get a backtrace, which is slow. Any thread may be the one that panics.
static TRACERS: AtomicUsize = AtomicUsize::new(0);

pub fn with_backtraces<T>(work: impl FnOnce() -> T) -> T {
    TRACERS.fetch_add(1, Relaxed);
    let result = work();
    TRACERS.fetch_sub(1, Relaxed);
    result
}

/// The calls between the machinery of a panic and the harness.
fn own_calls() -> String {
    let text = Backtrace::force_capture().to_string();
    let lines = Vec::from_iter(text.lines());
    let is_ours = |line: &&&str| line.contains(concat!(env!("CARGO_CRATE_NAME"), "::"));
    let start =
        lines.iter().rposition(|line| line.contains("__rust_end_short_backtrace")).unwrap_or(0);
    let calls = lines[start..].iter().skip_while(|line| !line.contains("core::panicking"));
    itertools::join(calls.take_while(|line| !is_ours(line)), "\n")
}

/// Has a panic that another thread caught go on in this one.
pub fn rethrow(caught: Panic) -> ! {
    CAUGHT.set(caught);
    panic::resume_unwind(Box::new(()))
}

/// Runs `work`, turning a panic into an error. Panics elsewhere still reach the usual hook.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CATCHING.get() {
                return usual(info);
            }
            let payload = info.payload();
            let message = (payload.downcast_ref::<&str>().copied())
                .or(payload.downcast_ref::<String>().map(String::as_str));
            CAUGHT.set(Panic {
                message: message.unwrap_or("no message").to_owned(),
                place: info.location().map(ToString::to_string).unwrap_or_default(),
                backtrace: if TRACERS.load(Relaxed) > 0 { own_calls() } else { String::new() },
            });
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(|_| CAUGHT.take())
}
