//! The shrinker: a kind's passes, run to a fixed point within a budget.
//!
//! Every step is a valid case that is strictly smaller and fails in the same way, so shrinking
//! ends, and with the same result every time unless the budget cuts it short.

use std::collections::HashSet;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::base::error::Error;
use crate::base::job::Watch;
use crate::compare::failure::Failure;
use crate::model::case::Case;
use crate::model::moves::{stretches, widths};
use crate::model::store::entry::Entry;
use crate::model::store::history::repeats;

/// Says how an entry fails, if it does so in the way that is being shrunk.
pub(crate) type Attempt<'a> = &'a mut dyn FnMut(&Entry) -> Result<Option<Failure>, Error>;

pub(crate) struct Shrinker<'a> {
    /// The smallest entry so far.
    pub entry: Entry,
    /// How it fails.
    pub failure: Failure,
    /// How many moves were kept.
    pub steps: u64,
    watch: &'a Watch,
    /// Hashes of the cases that have been tried with the present history.
    tried: HashSet<u64>,
}

impl<'a> Shrinker<'a> {
    pub fn new(entry: Entry, failure: Failure, watch: &'a Watch) -> Self {
        Self { entry, failure, steps: 0, watch, tried: HashSet::new() }
    }

    /// Shrinks to a fixed point, unless the watch ends it first. `kept` hears of each smaller case.
    pub fn run(
        &mut self,
        attempt: Attempt,
        kept: &mut dyn FnMut(&Case, &Failure),
    ) -> Result<(), Error> {
        loop {
            let steps_before = self.steps;
            self.shorten_history(attempt)?;
            for (pass, name) in self.entry.case.law().pass_names().into_iter().enumerate() {
                let mut position = 0;
                self.report(name);
                while let Some(found) = self.next_move(pass, position, attempt)? {
                    kept(&self.entry.case, &self.failure);
                    self.report(name);
                    position = found;
                }
            }
            if self.steps == steps_before {
                return Ok(());
            }
        }
    }

    /// Takes the first move of `pass` from `position` on that works, and gives its position.
    fn next_move(
        &mut self,
        pass: usize,
        position: usize,
        attempt: Attempt,
    ) -> Result<Option<usize>, Error> {
        let current = self.entry.case.clone();
        let size = current.law().size(&current);
        let moves = current.law().moves(&current, pass, self.failure.site(), position);
        for (found, case) in (position..).zip(moves) {
            self.watch.go_on()?;
            let worth_trying = case.validate().is_ok()
                && case.law().size(&case) < size
                && self.tried.insert(FxBuildHasher.hash_one(case.to_json()));
            if worth_trying && self.adopt(Entry { case, ..self.entry.clone() }, attempt)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn shorten_history(&mut self, attempt: Attempt) -> Result<(), Error> {
        // Stale state is most often that of the last few cases.
        let len = self.entry.history.len();
        for keep in (0..usize::BITS).map(|power| 1 << power).take_while(|&keep| keep < len) {
            if self.drop_history(0..len - keep, attempt)? {
                break;
            }
        }
        if repeats(&self.entry.history).count() > 1 {
            let mut stretches = stretches(self.entry.history.len());
            return stretches.try_for_each(|stretch| self.drop_history(stretch, attempt).map(drop));
        }
        // Of one case again and again only the number matters, and a counter needs all of them.
        if self.drop_history(0..1, attempt)? {
            for width in widths(self.entry.history.len()) {
                self.drop_history(0..width, attempt)?;
            }
        }
        Ok(())
    }

    fn drop_history(
        &mut self,
        stretch: std::ops::Range<usize>,
        attempt: Attempt,
    ) -> Result<bool, Error> {
        if stretch.end > self.entry.history.len() {
            return Ok(false);
        }
        self.report("shorten the history");
        let mut shorter = self.entry.clone();
        shorter.history.drain(stretch);
        let adopted = self.adopt(shorter, attempt)?;
        if adopted {
            self.tried.clear();
        }
        Ok(adopted)
    }

    fn adopt(&mut self, entry: Entry, attempt: Attempt) -> Result<bool, Error> {
        let Some(failure) = attempt(&entry)? else { return Ok(false) };
        (self.entry, self.failure) = (entry, failure);
        self.steps += 1;
        Ok(true)
    }

    fn report(&self, pass: &str) {
        self.watch.progress.doing(&format!("shrinking, step {}: {pass}", self.steps));
    }
}
