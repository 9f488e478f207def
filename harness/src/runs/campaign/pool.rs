//! One kind's source of cases in a campaign: every other one is generated, and the rest are
//! mutations of the cases that were kept.

use std::collections::HashMap;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use serde::{Deserialize, Serialize};

use super::guide::{Gain, Guide};
use super::shelf::pass_over;
use crate::base::error::Error;
use crate::base::panic::catch;
use crate::edit::draws::{Draw, Unstructured};
use crate::kind::case::Case;
use crate::kind::definition::AnyKind;
use crate::kind::mutate::{MAX_FUZZED_WORK, Parent, mutant};
use crate::kind::origin::{Generated, Origin};
use crate::kind::trace::Trace;
use crate::runs::check::Seeded;
use crate::runs::round::{Item, Source};
use crate::runs::run::Run;
use crate::runs::stage::Stage;

/// A longer case is slow to mutate, and hides each change among many values.
const MAX_KEPT_BYTES: usize = 8_000;

pub struct Pool {
    /// The files that have been taken up, with their cases.
    files: Vec<(PathBuf, Vec<Arc<Parent>>)>,
    source: Arc<Mix>,
    is_fresh: bool,
}

/// A case that is worth keeping.
#[derive(Serialize, Deserialize)]
pub struct News {
    pub text: String,
    /// What it was the first to reach.
    pub gains: Vec<Gain>,
}

/// The pool as it is during some rounds. It never changes, so any of its cases can be made again.
#[derive(Clone)]
struct Mix {
    seeded: Seeded,
    kept: Vec<Arc<Parent>>,
    /// The guide, and what it has found worth keeping in this round.
    news: Arc<RwLock<(Guide, Vec<News>)>>,
}

impl Pool {
    pub fn new(stage: &Stage) -> Self {
        let seeded = stage.source.seeded().expect("a campaign's stages are seeded").clone();
        let source = Arc::new(Mix { seeded, kept: Vec::new(), news: Arc::default() });
        Self { files: Vec::new(), source, is_fresh: true }
    }

    /// Makes the cases in `files` the ones that are mutated. What they reach is worked out anew, so
    /// nothing stored goes stale when a law gains a rule.
    ///
    /// The first call gives the files that reach no more than those before them.
    pub fn take_up(&mut self, run: &Run, files: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
        let is_fresh = take(&mut self.is_fresh);
        if self.files.iter().map(|(file, _)| file).eq(files) {
            return Ok(Vec::new());
        }
        // Where outcomes count too, a case does not show why it was kept.
        let kind = self.kind();
        let is_judged = kind.has_rules() || kind.simulated.is_none() && run.gate.against.is_none();
        let (mut before, mut needless) =
            (HashMap::<_, _>::from_iter(take(&mut self.files)), Vec::new());
        for file in files {
            run.watch.go_on()?;
            let (cases, is_new) =
                before.remove(file).map_or_else(|| self.read(run, file), |it| (it, true));
            if is_fresh && is_judged && !is_new && !cases.is_empty() {
                needless.push(file.clone());
            }
            self.files.push((file.clone(), cases));
        }
        let kept = self.files.iter().flat_map(|(_, cases)| cases).cloned();
        Arc::make_mut(&mut self.source).kept = kept.collect();
        Ok(needless)
    }

    /// The cases in `file` that suit the run, and whether they taught the guide anything.
    fn read(&self, run: &Run, file: &Path) -> (Vec<Arc<Parent>>, bool) {
        let (seeded, mut cases, mut is_new) = (&self.source.seeded, Vec::new(), false);
        for entry in
            run.gate.registry.read(file).flat_map(|it| it.map_err(|it| pass_over(run.ledger, &it)))
        {
            let (case, mut trace) = (entry.case, Trace::new(&seeded.kind, true));
            if case.kind_name() == seeded.kind.name
                && case.fits(&seeded.scope)
                && case.work() <= MAX_FUZZED_WORK
                && catch(|| case.reference(&mut trace).count()).is_ok()
            {
                trace.note(case.data());
                is_new |= !self.source.news().0.learn(&trace).is_empty();
                cases.push(Arc::new(case.into()));
            }
        }
        (cases, is_new)
    }

    pub fn kind(&self) -> &AnyKind {
        &self.source.seeded.kind
    }

    pub fn source(&self) -> Arc<dyn Source> {
        self.source.clone()
    }

    /// What the last rounds have found.
    pub fn take_news(&self) -> Vec<News> {
        take(&mut self.source.news().1)
    }

    pub fn pairs(&self) -> u64 {
        self.source.news().0.pairs()
    }
}

impl Mix {
    fn news(&self) -> RwLockWriteGuard<'_, (Guide, Vec<News>)> {
        self.news.write().unwrap_or_else(PoisonError::into_inner)
    }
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
            let (guide, news) = &mut *self.news();
            news.push(News {
                text: format!("{}\n", case.to_editable_value()),
                gains: guide.learn(trace),
            });
        }
    }
}
