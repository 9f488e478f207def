//! One call for each outside driver: a unit test, or a fuzzer that supplies bytes.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::text::printable;
use crate::compare::explain;
use crate::compare::narrate::Narration;
use crate::compare::pair::Pair;
use crate::kind::case::Case;
use crate::kind::definition::AnyKind;
use crate::kind::law::Kind;
use crate::kind::mutate::MAX_FUZZED_WORK;
use crate::kind::registry::Registry;
use crate::kind::scope::Scope;
use crate::kind::terms::Terms;
use crate::runs::gate::Gate;
use crate::store::entry::Entry;
use crate::store::read::{entries, in_memory};
use crate::subjects::engine::Engine;
use crate::subjects::fault::Side;

const FUZZED_TIME: Duration = Duration::from_millis(500);

/// The whole gate for `K`, as the body of a `#[test]`. See [`Gate::assert`].
#[track_caller]
pub fn assert_gate<K: Kind>() {
    Gate::of::<K>().assert();
}

/// Case `index` of `seed`, as a check generates it.
pub fn seeded<K: Kind>(seed: u64, index: u64) -> K::Case {
    let case = AnyKind::of::<K>()
        .seeded(seed, index, &Scope::default())
        .expect("only a program fails to generate");
    case.get::<K>().expect("a kind generates its own cases").clone()
}

/// Compares the engine and the reference on `case` and on its twin. The error is the explanation.
pub fn compare(case: &Case) -> Result<(), String> {
    let engine = Engine::default().start(Side::Engine, &[], &Watch::default());
    let mut pair = Pair::new(engine.map_err(|error| error.to_string())?, None, Terms::default());
    for entry in case.and_twin().map(Entry::from) {
        if let Some(failure) = pair.judge_entry(&entry).map_err(|e| e.to_string())?.failure() {
            let explanation =
                explain::in_full(&entry.case, &failure, Narration::default(), Vec::new())
                    .join("\n");
            return Err(printable(&format!("{explanation}\n\n{}", entry.case.to_json())));
        }
    }
    Ok(())
}

/// The body of a fuzz target or a property: makes a case of `bytes`, and [`compare`]s on it.
/// Each input gets a fresh engine; a [`FuzzTarget`](crate::FuzzTarget) keeps one.
///
/// # Panics
/// If the case is not valid, or the two sides do not agree.
pub fn fuzz<K: Kind>(bytes: &[u8]) {
    let case =
        AnyKind::of::<K>().decode(bytes).ok().flatten().expect("only a program fails to generate");
    case.validate().unwrap_or_else(|invalid| panic!("generated {case:?}, but {invalid}"));
    compare(&case).unwrap_or_else(|explanation| panic!("{explanation}"));
}

/// The body of a fuzz target for the reader of case files. What it accepts must read back as it is
/// written, and both sides must agree on it, unless it is too much [work](Kind::work), or the
/// reference is still at it half a second after the call began.
///
/// # Panics
/// If not.
pub fn fuzz_text(registry: &Registry, bytes: &[u8]) {
    // Fuzzers report a slow input as a failure, and no estimate foresees every slow case.
    let deadline = Instant::now() + FUZZED_TIME;
    let is_quick = |case: &Case| case.outcome().all(|_| Instant::now() < deadline);
    let read = in_memory(registry, bytes.to_vec());
    for entry in read.flatten().map(|located| located.entry) {
        let again =
            Entry::parse(registry, &entry.to_text()).unwrap_or_else(|e| panic!("{entry:?}: {e}"));
        assert_eq!(again.case.to_json(), entry.case.to_json());
        if entry.case.work() <= MAX_FUZZED_WORK
            && Instant::now() < deadline
            && is_quick(&entry.case)
        {
            compare(&entry.case).unwrap_or_else(|explanation| panic!("{explanation}"));
        }
    }
}

impl Registry {
    /// The cases and vectors in a file or a folder, read as they are wanted.
    pub fn read<'a>(&'a self, path: &Path) -> impl Iterator<Item = Result<Entry, Error>> + use<'a> {
        entries(self, path, &[]).map(|located| Ok(located?.entry))
    }
}
