//! The two ways in which a failure is excused. Each takes the very same answer to the very same case.

use std::collections::HashMap;
use std::sync::Arc;

use super::failure::Failure;
use super::pair::{Pair, Verdict};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::evidence::finding::BASELINE;
use crate::kind::case::Frame;
use crate::kind::terms::Terms;
use crate::store::entry::Entry;
use crate::subjects::engine::Engine;
use crate::subjects::fault::Side;
use crate::subjects::running::Running;

/// Wrong answers that an earlier run recorded, each with the place of its finding.
pub type KnownAnswers = HashMap<Digest, Arc<str>>;

#[derive(Default)]
pub struct Excuses {
    pub known: Arc<KnownAnswers>,
    pub baseline: Option<Baseline>,
}

/// The engine as it was when its bugs were accepted.
pub struct Baseline {
    engine: Engine,
    watch: Watch,
    /// It is started for the first failure. One that does not start excuses nothing.
    pair: Option<Result<Box<Pair>, String>>,
}

impl Excuses {
    /// What excuses `failure`, if anything does. `expected` is the outcome of a program as the reference.
    pub fn find(
        &mut self,
        entry: &Entry,
        expected: Option<&[Frame]>,
        reference: &Running,
        terms: &Terms,
        failure: &Failure,
    ) -> Result<Option<Arc<str>>, Error> {
        let Some(answer) = failure.answer_to(&entry.case) else { return Ok(None) };
        if let Some(place) = self.known.get(&answer) {
            return Ok(Some(place.clone()));
        }
        let Some(baseline) = self.baseline.as_mut().filter(|_| failure.is_engines()) else {
            return Ok(None);
        };
        let theirs = baseline.failure(entry, expected, reference, terms)?;
        Ok(theirs.filter(|it| it.answer_to(&entry.case) == Some(answer)).map(|_| BASELINE.into()))
    }
}

impl Baseline {
    pub fn new(engine: Engine, watch: &Watch) -> Self {
        Self { engine, watch: watch.clone(), pair: None }
    }

    fn failure(
        &mut self,
        entry: &Entry,
        expected: Option<&[Frame]>,
        reference: &Running,
        terms: &Terms,
    ) -> Result<Option<Failure>, Error> {
        let asked = match expected {
            Some(outcome) => Entry {
                history: entry.history.clone(),
                ..Entry::answered(entry.case.clone(), outcome.to_vec())
            },
            None => entry.clone(),
        };
        let judge = |pair: &mut Pair| match entry.case.is_game() {
            true => pair.play(entry, false).and_then(|_| pair.judge_game(entry, Some(reference))),
            false => pair.judge_after_history(&asked),
        };
        let verdict = self.start(terms).and_then(|pair| pair.map(judge).transpose());
        match verdict {
            Err(Error::Interrupted) => {
                self.pair = None;
                Err(Error::Interrupted)
            }
            Err(error) => {
                self.pair = Some(Err(error.to_string()));
                Ok(None)
            }
            Ok(verdict) => Ok(verdict.and_then(Verdict::failure)),
        }
    }

    fn start(&mut self, terms: &Terms) -> Result<Option<&mut Pair>, Error> {
        if self.pair.is_none() {
            let mut pair =
                Pair::new(self.engine.start(Side::Engine, &[], &self.watch)?, None, terms.clone());
            // Its own greeting must not loosen what its answers are held to.
            (pair.terms, pair.takes_answers) = (terms.clone(), true);
            self.pair = Some(Ok(pair.into()));
        }
        Ok(self.pair.as_mut().and_then(|pair| pair.as_deref_mut().ok()))
    }

    pub fn set_watch(&mut self, watch: &Watch) {
        self.watch = watch.clone();
        self.pair.iter_mut().flatten().for_each(|pair| pair.set_watch(watch));
    }

    /// A warning, if it could not be asked.
    pub fn problem(&self) -> Option<String> {
        let why = self.pair.as_ref()?.as_ref().err()?;
        Some(format!("the baseline excuses nothing, because {why}"))
    }
}
