//! One kind's source of cases in a campaign: every other one is generated, and the rest are
//! mutations of the cases that were kept.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use arbitrary::Unstructured;

use super::folder::{POOL, case_files};
use super::guide::Guide;
use crate::harness::case::Case;
use crate::harness::compare::panic::catch;
use crate::harness::driver::MAX_FUZZED_WORK;
use crate::harness::error::Error;
use crate::harness::gate::check::Seeded;
use crate::harness::gate::round::{Source, Ticket};
use crate::harness::generate::{Draw, entropy};
use crate::harness::mutate::mutant;
use crate::harness::observe::trace::Trace;
use crate::harness::registry::Registry;
use crate::harness::store::write::{fingerprint, write_atomically};

/// The most cases that are kept of one kind. The oldest make room.
const MAX_KEPT: usize = 1_000;
/// A longer case is slow to mutate, and hides each change among many values.
const MAX_KEPT_BYTES: usize = 8_000;

pub struct Pool {
    pub seeded: Seeded,
    folder: PathBuf,
    kept: Vec<(PathBuf, Case)>,
    /// The guide, and what it has found worth keeping in this round.
    news: RwLock<(Guide, Vec<Case>)>,
}

impl Pool {
    /// Takes up the cases kept in `out`. What they reach is worked out anew, so nothing stored goes
    /// stale when a law gains a rule.
    pub fn open(registry: &Registry, out: &Path, seeded: Seeded) -> Result<Self, Error> {
        let folder = out.join(POOL).join(slug::slugify(seeded.kind.name));
        let (mut guide, mut kept) = (Guide::default(), Vec::new());
        for file in case_files(&folder)? {
            for entry in registry.read(&file) {
                let (case, mut trace) = (entry?.case, Trace::new(true));
                let ran = catch(|| case.law().reference(&mut trace).count()).is_ok();
                if ran && case.kind_name() == seeded.kind.name && case.law().fits(&seeded.scope) {
                    guide.learn(&trace);
                    kept.push((file.clone(), case));
                }
            }
        }
        Ok(Self { seeded, folder, kept, news: RwLock::new((guide, Vec::new())) })
    }

    /// Saves what the last round found, and opens it to mutation.
    pub fn keep_news(&mut self) -> Result<(), Error> {
        for case in self.news.get_mut().unwrap_or_else(PoisonError::into_inner).1.drain(..) {
            let text = case.to_json() + "\n";
            let file = self.folder.join(fingerprint(&text) + ".json");
            write_atomically(&file, &text)?;
            self.kept.retain(|(known, _)| *known != file);
            self.kept.push((file, case));
        }
        let excess = self.kept.len().saturating_sub(MAX_KEPT);
        self.kept
            .drain(..excess)
            .try_for_each(|(file, _)| fs::remove_file(&file).map_err(Error::io(&file)))
    }

    pub fn pairs(&self) -> u64 {
        self.news.read().unwrap_or_else(PoisonError::into_inner).0.pairs()
    }

    fn is_mutation(&self, number: u64) -> bool {
        number % 2 == 1 && !self.kept.is_empty()
    }

    fn mutation(&self, index: u64) -> Option<Case> {
        let bytes = entropy(self.seeded.seed, "mutation", index, 1_024);
        let u = &mut Unstructured::new(&bytes);
        // The later a case was kept, the rarer what it reaches.
        let newest = self.kept.len() - 1;
        let parent = &self.kept[u.int(0..=newest).max(u.int(0..=newest))].1;
        let donor = &self.kept[u.int(0..=newest)].1;
        mutant(u, parent, donor).filter(|case| case.law().fits(&self.seeded.scope))
    }
}

impl Source for Pool {
    fn ticket(&self, number: u64) -> Ticket {
        let index = self.seeded.shard.index(number);
        match self.is_mutation(number).then(|| self.mutation(index)).flatten() {
            Some(case) => Ticket { entry: case.into(), index, with_twin: true },
            None => self.seeded.ticket(number),
        }
    }

    fn describe(&self, number: u64) -> String {
        let is_mutation =
            self.is_mutation(number) && self.mutation(self.seeded.shard.index(number)).is_some();
        let place = self.seeded.describe(number);
        if is_mutation { format!("a mutation, as {place}") } else { place }
    }

    fn wants_turns(&self) -> bool {
        true
    }

    fn agreed(&self, case: &Case, trace: &Trace) {
        let is_new = self.news.read().unwrap_or_else(PoisonError::into_inner).0.is_new(trace);
        if is_new && case.to_json().len() <= MAX_KEPT_BYTES && case.law().work() <= MAX_FUZZED_WORK
        {
            let (guide, news) = &mut *self.news.write().unwrap_or_else(PoisonError::into_inner);
            guide.learn(trace);
            news.push(case.clone());
        }
    }
}
