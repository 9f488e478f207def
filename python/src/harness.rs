//! The harness's commands. Each runs on a thread of its own, while Python's waits for Ctrl-C.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, mpsc};
use std::time::Duration;
use std::{mem, panic, thread};

use pyo3::prelude::*;
use twinstep_harness::cli::{self, Call, Host};
use twinstep_harness::{Engine, Entry, Error, Gate, Progress, Registry};

use crate::error::{InputError, of_harness};
use crate::guest::guest;

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// How long an interrupted job has to save what it has found. After that it is left to end by itself.
const WIND_UP: Duration = Duration::from_secs(3);
/// What the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

static REGISTRY: LazyLock<Registry> = LazyLock::new(twinstep::laws::registry);

#[derive(Default)]
struct Listener {
    is_interrupted: AtomicBool,
    warnings: Mutex<Vec<String>>,
}

impl Progress for Listener {
    fn announce(&self, news: &str) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.extend(news.strip_prefix("warning: ").map(str::to_owned));
    }

    fn interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }
}

fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    listener: &Listener,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (alive, mut ended) = mpsc::channel::<()>();
    let job = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _alive = alive;
        work()
    })?;
    let mut runs_after = |patience| {
        let ended = &mut ended;
        py.detach(move || ended.recv_timeout(patience)) == Err(mpsc::RecvTimeoutError::Timeout)
    };
    while runs_after(LOOK_EVERY) {
        if let Err(signal) = py.check_signals() {
            listener.is_interrupted.store(true, Ordering::Relaxed);
            runs_after(WIND_UP);
            return Err(signal);
        }
    }
    py.detach(|| job.join()).unwrap_or_else(|cause| panic::resume_unwind(cause)).map_err(of_harness)
}

/// The status, the JSON, the text, the errors and the warnings.
type Output = (u8, String, String, Vec<String>, Vec<String>);

#[pyfunction]
pub fn call(
    py: Python<'_>,
    args: Vec<OsString>,
    engine: Option<Bound<'_, PyAny>>,
    against: Option<Bound<'_, PyAny>>,
    baseline: Option<Bound<'_, PyAny>>,
) -> PyResult<Output> {
    let listener = Arc::new(Listener::default());
    let call = Call::new(REGISTRY.clone(), listener.clone());
    let call = call.engine(engine.map(guest).transpose()?).against(against.map(guest).transpose()?);
    let call = call.baseline(baseline.map(guest).transpose()?);
    let output = interruptibly(py, &listener, move || call.run(&args))?;
    let warnings =
        mem::take(&mut *listener.warnings.lock().unwrap_or_else(PoisonError::into_inner));
    Ok((output.status as u8, output.json, output.text, output.errors, warnings))
}

/// Refuses a case that is outside its limits.
pub fn parse(py: Python<'_>, case: &str) -> PyResult<Entry> {
    let entry = py.detach(|| Entry::parse(&REGISTRY, case));
    entry.map_err(|it| InputError::new_err((it.to_string(), it.field)))
}

#[pyfunction]
pub fn outcome(py: Python<'_>, case: String, of_reference: bool) -> PyResult<String> {
    let listener = Arc::new(Listener::default());
    let engine = if of_reference { Engine::reference() } else { Engine::default() };
    let gate = Gate::new(REGISTRY.clone()).engine(engine).progress(listener.clone());
    let entry = parse(py, &case)?;
    interruptibly(py, &listener, move || gate.outcome(&entry))
}

#[pyfunction]
pub fn kinds() -> Vec<&'static str> {
    REGISTRY.kind_names()
}

#[pyfunction]
pub fn main(py: Python<'_>, args: Vec<OsString>, again: Vec<OsString>, code: PathBuf) -> u8 {
    py.detach(|| cli::main_with(REGISTRY.clone(), args, Host { again, code }) as u8)
}
