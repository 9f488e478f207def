//! One kind's source of cases in a campaign: every other one is generated, and the rest are
//! mutations of the cases that were kept.

use std::mem::take;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use super::guide::Guide;
use crate::base::digest::fingerprint;
use crate::base::error::Error;
use crate::base::panic::catch;
use crate::base::write::{remove, write_atomically};
use crate::edit::draws::Draw;
use crate::edit::draws::Unstructured;
use crate::kind::case::Case;
use crate::kind::definition::AnyKind;
use crate::kind::mutate::{MAX_FUZZED_WORK, Parent, mutant};
use crate::kind::origin::{Generated, Origin};
use crate::kind::trace::Trace;
use crate::runs::check::Seeded;
use crate::runs::folder::{POOL, case_files};
use crate::runs::round::{Item, Source};
use crate::runs::run::Run;

/// The most cases that are kept of one kind. The oldest make room.
const MAX_KEPT: usize = 1_000;
/// A longer case is slow to mutate, and hides each change among many values.
const MAX_KEPT_BYTES: usize = 8_000;

pub struct Pool {
    /// How many more cases the campaign is to take from it.
    pub left: u64,
    folder: PathBuf,
    files: Vec<PathBuf>,
    source: Arc<Mix>,
}

/// The pool as it is during some rounds. It never changes, so any of its cases can be made again.
#[derive(Clone)]
struct Mix {
    seeded: Seeded,
    kept: Vec<Arc<Parent>>,
    /// The guide, and what it has found worth keeping in this round.
    news: Arc<RwLock<(Guide, Vec<Case>)>>,
}

impl Pool {
    /// Takes up the cases kept in the run's folder. What they reach is worked out anew, so nothing
    /// stored goes stale when a law gains a rule. They only guide, so a damaged one is passed over.
    pub fn open(run: &Run, seeded: Seeded) -> Result<Self, Error> {
        let folder = run.gate.out.join(POOL).join(crate::base::text::file_name(seeded.kind.name));
        let (mut guide, mut files, mut kept) = (Guide::default(), Vec::new(), Vec::new());
        let pass_over = |error: Error| run.ledger.warn(format!("passed over in the pool: {error}"));
        for file in case_files(&folder).flat_map(|file| file.map_err(pass_over)) {
            run.watch.go_on()?;
            for entry in run.gate.registry.read(&file).flat_map(|entry| entry.map_err(pass_over)) {
                let (case, mut trace) = (entry.case, Trace::new(&seeded.kind, true));
                if case.kind_name() == seeded.kind.name
                    && case.fits(&seeded.scope)
                    && case.work() <= MAX_FUZZED_WORK
                    && catch(|| case.reference(&mut trace).count()).is_ok()
                {
                    trace.note(case.data());
                    guide.learn(&trace);
                    files.push(file.clone());
                    kept.push(Arc::new(case.into()));
                }
            }
        }
        let news = Arc::new(RwLock::new((guide, Vec::new())));
        let left = run.gate.cases.unwrap_or(u64::MAX).min(u64::MAX / 2);
        Ok(Self { left, folder, files, source: Arc::new(Mix { seeded, kept, news }) })
    }

    pub fn kind(&self) -> &AnyKind {
        &self.source.seeded.kind
    }

    pub fn source(&self) -> Arc<dyn Source> {
        self.source.clone()
    }

    /// Saves what the last round found, and opens it to mutation.
    pub fn keep_news(&mut self) -> Result<(), Error> {
        let news = take(&mut self.source.news.write().unwrap_or_else(PoisonError::into_inner).1);
        for case in news {
            let text = format!("{}\n", case.to_editable_value());
            let file = self.folder.join(fingerprint(&text) + ".json");
            if !file.exists() {
                write_atomically(&file, &text)?;
            }
            if !self.files.contains(&file) {
                self.files.push(file);
                Arc::make_mut(&mut self.source).kept.push(Arc::new(case.into()));
            }
        }
        let excess = self.files.len().saturating_sub(MAX_KEPT);
        if excess > 0 {
            Arc::make_mut(&mut self.source).kept.drain(..excess);
        }
        // A user may have put cases of their own here, under other names than ours.
        let is_ours = |file: &PathBuf| {
            file.file_stem().is_some_and(|stem| {
                stem.len() == 8 && stem.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit)
            })
        };
        self.files.drain(..excess).filter(is_ours).try_for_each(|file| remove(&file))
    }

    pub fn pairs(&self) -> u64 {
        self.source.news.read().unwrap_or_else(PoisonError::into_inner).0.pairs()
    }
}

impl Mix {
    fn is_mutation(&self, number: u64) -> bool {
        number % 2 == 1 && !self.kept.is_empty()
    }

    fn mutation(&self, index: u64) -> Option<Case> {
        let u = &mut Unstructured::seeded(self.seeded.seed, "mutation", index);
        // The later a case was kept, the rarer what it reaches.
        let newest = self.kept.len() - 1;
        let parent = &self.kept[u.int(0..=newest).max(u.int(0..=newest))];
        let donor = &self.kept[u.int(0..=newest)];
        let echo = u.chance(2, 3).then(|| parent.echo(u, &self.seeded.scope)).flatten();
        echo.or_else(|| mutant(u, parent, donor)).filter(|case| case.fits(&self.seeded.scope))
    }
}

impl Source for Mix {
    fn item(&self, number: u64) -> Result<Item, Error> {
        let index = self.seeded.shard.index(number);
        match self.is_mutation(number).then(|| self.mutation(index)).flatten() {
            Some(case) => {
                Ok(Item { entry: case.into(), index, stored_bytes: None, is_mutation: true })
            }
            None => self.seeded.item(number),
        }
    }

    fn origin(&self, number: u64) -> Origin {
        let (seed, index) = (self.seeded.seed, self.seeded.shard.index(number));
        let is_mutation = self.is_mutation(number) && self.mutation(index).is_some();
        Origin::Generated(Generated { seed, index, is_mutation, relative: None })
    }

    fn echo(&self, item: &Item) -> Option<Case> {
        self.seeded.echo(item)
    }

    fn wants_turns(&self) -> bool {
        true
    }

    fn agreed(&self, case: &Case, trace: &Trace) {
        let is_new = self.news.read().unwrap_or_else(PoisonError::into_inner).0.is_new(trace);
        if is_new && case.to_json().len() <= MAX_KEPT_BYTES && case.work() <= MAX_FUZZED_WORK {
            let (guide, news) = &mut *self.news.write().unwrap_or_else(PoisonError::into_inner);
            guide.learn(trace);
            news.push(case.clone());
        }
    }
}
