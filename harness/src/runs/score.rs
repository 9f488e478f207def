//! Scoring an engine against an outside judge: recordings of a real system, or published benchmarks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::gate::Gate;
use crate::base::error::Error;
use crate::base::job::{Watch, in_parallel};
use crate::kind::case::{Case, Frames};
use crate::kind::law::Kind;
use crate::kind::registry::Registry;
use crate::store::read::{files_in, has_extension};
use crate::subjects::engine::Engine;
use crate::subjects::fault::Side;
use crate::subjects::running::{NoOutcome, Running};

pub use crate::base::documents::read_text;

/// Reads one sort of outside data and scores an engine on it.
pub trait Scorer: Send + Sync {
    /// The data that it reads, for messages: `a benchmark (.csv)`.
    fn reads(&self) -> &'static str;

    /// The extension of such files, without the dot.
    fn extension(&self) -> &'static str;

    /// Scores the file at `path`, whose `text` is given, or says `None` if it is another sort.
    fn score(&self, path: &Path, text: &str, trial: &Trial) -> Result<Option<Score>, Error>;
}

/// How an engine did on one file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Score {
    /// What is counted, in the plural: `queries`.
    pub unit: &'static str,
    /// How many were exact.
    pub exact: u64,
    /// How many were scored.
    pub total: u64,
    /// What was not exact, and how.
    pub misses: Vec<Remark>,
    /// What was not scored, and why.
    pub skipped: Vec<Remark>,
    /// Further counts about the data.
    pub facts: Vec<Tally>,
    /// The scores of rival models, when [`Trial::controls`] asks for them.
    pub controls: Vec<Tally>,
}

/// An entry of the data, and something about it.
#[derive(Clone, Debug, Serialize)]
pub struct Remark {
    /// The entry's name in the data.
    pub name: String,
    /// What there is to say, in a line.
    pub why: String,
}

/// So many out of so many.
#[derive(Clone, Debug, Serialize)]
pub struct Tally {
    /// What is counted.
    pub name: String,
    /// The part of the data that is counted, or empty for all of it. Controls are shown as a table
    /// with a row for each name and a column for each group.
    pub group: String,
    /// How many there were.
    pub count: u64,
    /// Out of how many.
    pub total: u64,
}

/// The engine on trial, and what the user asked for.
#[non_exhaustive]
pub struct Trial<'a> {
    /// Whether to score rival models too.
    pub controls: bool,
    /// Where a file has many slow entries, score only this many, evenly spread.
    pub sample: Option<usize>,
    pub(crate) engine: &'a Engine,
    pub(crate) jobs: usize,
    pub(crate) watch: Watch,
}

impl Trial<'_> {
    /// Runs the engine on one valid case, and gives what `read` makes of the frames as they come.
    /// The inner `Err` says why the engine failed or declined.
    pub fn stream<K: Kind, T>(
        &self,
        case: K::Case,
        read: impl FnOnce(&mut dyn Iterator<Item = K::Frame>) -> T,
    ) -> Result<Result<T, String>, Error> {
        outcome::<K, T>(&mut self.engine.start(Side::Engine, &[], &self.watch)?, case, read)
    }

    /// Runs the engine on `count` valid cases, on all jobs, and gives what `judge` makes of each
    /// outcome, in order. An outcome is an `Err` where the engine failed or declined.
    pub fn run<K: Kind, T: Send>(
        &self,
        count: usize,
        case: impl Fn(usize) -> K::Case + Sync,
        judge: impl Fn(usize, Result<Vec<K::Frame>, String>) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        self.watch.progress.begin(K::NAME, Some(count as u64));
        let start = || self.engine.start(Side::Engine, &[], &self.watch);
        in_parallel(self.jobs, count, start, |engine, index| {
            self.watch.go_on()?;
            let outcome = outcome::<K, _>(engine, case(index), |frames| frames.collect())?;
            self.watch.progress.advance(1);
            Ok(judge(index, outcome))
        })
    }
}

fn outcome<K: Kind, T>(
    engine: &mut Running,
    case: K::Case,
    read: impl FnOnce(&mut dyn Iterator<Item = K::Frame>) -> T,
) -> Result<Result<T, String>, Error> {
    if engine.greeting.fields.is_some() {
        return Err(Error::Usage(
            "a score needs whole outcomes, and the engine's greeting has `fields`".to_owned(),
        ));
    }
    let typed = |frames: Frames| read(&mut frames.map(|frame| frame.typed::<K::Frame>().clone()));
    Ok(match engine.read(&Case::new::<K>(case), typed)? {
        Ok((result, _)) => Ok(result),
        Err(NoOutcome::Unsupported(why)) => Err(format!("unsupported: {why}")),
        Err(NoOutcome::Failed(fault)) => Err(fault.describe(Side::Engine)),
    })
}

impl Registry {
    /// Adds a reader of outside data for `score`.
    #[must_use]
    pub fn with_scorer(mut self, scorer: impl Scorer + 'static) -> Self {
        self.extensions.push(Arc::new(Box::new(scorer) as Box<dyn Scorer>));
        self
    }

    fn scorers(&self) -> Vec<&dyn Scorer> {
        let scorers = self.extensions.iter().filter_map(|it| it.downcast_ref::<Box<dyn Scorer>>());
        scorers.map(Box::as_ref).collect()
    }
}

impl Gate {
    /// Scores the engine on each file of outside data at `path`, a file or a folder. A file that is
    /// refused has an error in place of its score. See [`Trial`] for `controls` and `sample`.
    pub fn score(
        &self,
        path: &Path,
        controls: bool,
        sample: Option<usize>,
    ) -> Vec<Result<(PathBuf, Score), Error>> {
        let (engine, jobs, watch) = (&self.engine, self.jobs, self.watch());
        let trial = Trial { controls, sample, engine, jobs, watch };
        let scorers = self.registry.scorers();
        let score_file = |file: PathBuf| {
            trial.watch.go_on()?;
            let text = read_text(&file)?;
            // Those that go with the extension are asked first.
            let asked = scorers.iter().sorted_by_key(|s| !has_extension(&file, &[s.extension()]));
            let score =
                asked.filter_map(|scorer| scorer.score(&file, &text, &trial).transpose()).next();
            let known = || scorers.iter().map(|scorer| scorer.reads()).join(", or ");
            let unknown = || Error::input(file.display(), format!("expected {}", known()));
            let score = score.ok_or_else(unknown)??;
            Ok((file, score))
        };
        if !path.is_dir() {
            return vec![score_file(path.to_owned())];
        }
        let extensions = scorers.iter().map(|scorer| scorer.extension()).collect();
        let scores = files_in(path, extensions).map(|file| score_file(file?));
        scores.take_while_inclusive(|score| !matches!(score, Err(Error::Interrupted))).collect()
    }
}
