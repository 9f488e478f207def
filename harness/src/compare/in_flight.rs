//! The case that an engine in this process is working on.
//!
//! A stack overflow or an abort ends the process with no chance to save anything, so each case is
//! noted in a file before the engine gets it. An endless loop is seen from another thread.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::MutexGuard;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::lock::Mutex;
use crate::kind::case::Case;
use crate::kind::definition::AnyKind;
use crate::store::journal::Journal;

pub struct InFlight {
    /// How many answers a simulation has given, each of which starts its time afresh.
    pub beats: std::sync::atomic::AtomicU64,
    state: Mutex<State>,
    is_in_reference: AtomicBool,
}

struct State {
    /// `None` where the folder cannot be written to, which must not keep a run from passing.
    journal: Option<Journal>,
    case: Option<UnderWay>,
    /// How many cases have been begun.
    count: u64,
}

#[derive(Clone)]
pub enum UnderWay {
    Case(Case),
    /// The case of this seed and index.
    Seeded(AnyKind, u64, u64),
}

/// One look at a case under way.
pub struct Sample {
    pub case: UnderWay,
    /// What tells this try from the next one of the same case.
    pub count: u64,
    pub is_in_reference: bool,
}

impl InFlight {
    /// Keeps its file in the folder `out`.
    pub fn new(out: &Path) -> Self {
        let state = State { journal: Journal::create(out).ok(), case: None, count: 0 };
        Self { state: state.into(), beats: 0.into(), is_in_reference: false.into() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Notes that `case` is under way until the result is dropped.
    pub fn begin(&self, case: UnderWay) -> Busy<'_> {
        let mut state = self.state();
        if let Some(journal) = &mut state.journal {
            let _ = match &case {
                UnderWay::Case(case) => journal.write(case),
                UnderWay::Seeded(kind, seed, index) => {
                    journal.write_seeded(kind.name, *seed, *index)
                }
            };
        }
        (state.case, state.count) = (Some(case), state.count + 1);
        Busy(self)
    }

    pub fn sample(&self) -> Option<Sample> {
        let (state, is_in_reference) = (self.state(), self.is_in_reference.load(Relaxed));
        Some(Sample {
            case: state.case.clone()?,
            count: state.count + self.beats.load(Relaxed),
            is_in_reference,
        })
    }

    /// The file, as text.
    pub fn file(&self) -> Option<String> {
        self.state().journal.as_ref().map(|journal| journal.path().display().to_string())
    }

    /// Removes the file, for a process that is about to exit.
    pub fn remove_file(&self) {
        self.state().journal = None;
    }
}

pub struct Busy<'a>(&'a InFlight);

impl Busy<'_> {
    /// Runs work that is the reference's, and so not the engine's to answer for.
    pub fn in_reference<T>(&self, work: impl FnOnce() -> T) -> T {
        self.set_in_reference(true);
        let result = work();
        self.set_in_reference(false);
        result
    }

    pub fn set_in_reference(&self, is_in_reference: bool) {
        self.0.is_in_reference.store(is_in_reference, Relaxed);
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.set_in_reference(false);
        self.0.state().case = None;
    }
}

/// A shell that outlives this process, to say what was under way if that dies. An abort runs no code
/// of ours. Where there is no shell, the next run says it.
pub struct Witness(Mutex<Option<Child>>);

impl Witness {
    pub fn new(heading: &str, files: Vec<String>) -> Self {
        const SCRIPT: &str = r#"read _ && exit; echo "$0"; for file; do echo "  $file:" $(head -c 300 "$file"); done"#;
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-fc", SCRIPT, heading])
            .args(&files)
            .stdin(Stdio::piped())
            .stdout(std::io::stderr());
        Self(Mutex::new((!files.is_empty()).then(|| shell.spawn().ok()).flatten()))
    }

    pub fn dismiss(&self) {
        if let Some(mut shell) = self.0.lock().take() {
            let _ = shell.stdin.take().map(|mut input| input.write_all(b"\n"));
            let _ = shell.wait();
        }
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.dismiss();
    }
}
