//! The shrinker: a kind's passes, run to a fixed point within a budget.
//!
//! Every step is a valid case that is strictly smaller and fails in the same way, so shrinking
//! ends, and with the same result every time unless the budget cuts it short. For an engine
//! that works in batches, the next moves are tried at once and the first that works is taken, which
//! gives the same result.

use std::collections::HashSet;

use crate::base::error::Error;
use crate::base::job::Watch;
use crate::compare::failure::Failure;
use crate::edit::moves::{stretches, widths};
use crate::kind::case::Case;
use crate::kind::definition::Editing;
use crate::kind::smaller::{Current, MAX_STEPS};
use crate::store::entry::Entry;
use crate::store::history::repeats;

/// Gives the first of some entries that fails in the way that is being shrunk, with its place.
pub(crate) type Attempt<'a> =
    &'a mut dyn FnMut(&[Entry]) -> Result<Option<(usize, Failure)>, Error>;

/// The moves after one that works are wasted, so a batch starts at this size, and doubles while none does.
const FIRST_BATCH: usize = 32;

/// A pass, and a position among its moves.
type Position = (usize, usize);

/// A move that is worth trying.
struct Candidate {
    position: Position,
    hash: u64,
    case: Case,
}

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
    /// The most moves that are tried at once.
    batch: usize,
}

impl<'a> Shrinker<'a> {
    pub fn new(entry: Entry, failure: Failure, watch: &'a Watch, batch: usize) -> Self {
        Self { entry, failure, steps: 0, watch, tried: HashSet::new(), batch }
    }

    /// Shrinks to a fixed point, unless the watch ends it first. `kept` hears of each smaller case.
    pub fn run(
        &mut self,
        attempt: Attempt,
        kept: &mut dyn FnMut(&Case, &Failure),
    ) -> Result<(), Error> {
        self.descend(attempt, kept)?;
        let is_quick = !self.failure.is_loss()
            && self.entry.history.is_empty()
            && self.tried.len() < MAX_STEPS / 4;
        if self.entry.case.editing() == Editing::Steps && is_quick {
            self.restart(attempt)
        } else {
            Ok(())
        }
    }

    /// Another library's shrinker never goes back on a choice, so it gets a few more cases to start from.
    fn restart(&mut self, attempt: Attempt) -> Result<(), Error> {
        const STARTS: usize = 4;
        const CASES: u64 = 1_000;
        let Some(scope) = self.entry.case.recipe().map(|it| it.scope.clone()) else {
            return Ok(());
        };
        let (kind, mut starts) = (self.entry.case.kind().clone(), 0..STARTS);
        for index in 0..CASES {
            let entry = Entry::from(kind.seeded(0, index, &scope)?);
            let Some((_, failure)) = attempt(std::slice::from_ref(&entry))? else { continue };
            let mut other = Self::new(entry, failure, self.watch, self.batch);
            other.descend(attempt, &mut |_, _| {})?;
            if other.entry.case.size() < self.entry.case.size() {
                (self.entry.case, self.failure) = (other.entry.case, other.failure);
                self.steps += 1;
            }
            starts.next();
            if starts.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn descend(
        &mut self,
        attempt: Attempt,
        kept: &mut dyn FnMut(&Case, &Failure),
    ) -> Result<(), Error> {
        loop {
            let steps_before = self.steps;
            self.shorten_history(attempt)?;
            let mut position = (0, 0);
            while let Some(found) = self.next_move(position, attempt)? {
                kept(&self.entry.case, &self.failure);
                position = found;
            }
            if self.steps == steps_before {
                return Ok(());
            }
        }
    }

    /// Takes the first move from a position on that works, and gives its position.
    fn next_move(
        &mut self,
        (first_pass, from): Position,
        attempt: Attempt,
    ) -> Result<Option<Position>, Error> {
        let (current, mut candidates) = (Current::new(&self.entry.case), Vec::new());
        let mut batch = self.batch.min(FIRST_BATCH);
        for (pass, name) in current.passes().into_iter().enumerate().skip(first_pass) {
            self.report(name);
            let from = if pass == first_pass { from } else { 0 };
            for (at, smaller) in (from..).zip(current.moves(pass, self.failure.site(), from)) {
                self.watch.go_on()?;
                let new = smaller.filter(|&(hash, _)| self.tried.insert(hash));
                candidates.extend(new.map(|(hash, case)| Candidate {
                    position: (pass, at),
                    hash,
                    case,
                }));
                if candidates.len() == batch {
                    if let Some(found) =
                        self.take_first(&std::mem::take(&mut candidates), attempt)?
                    {
                        return Ok(Some(found));
                    }
                    batch = self.batch.min(batch * 2);
                }
            }
        }
        if candidates.is_empty() { Ok(None) } else { self.take_first(&candidates, attempt) }
    }

    fn take_first(
        &mut self,
        candidates: &[Candidate],
        attempt: Attempt,
    ) -> Result<Option<Position>, Error> {
        let entry = |it: &Candidate| Entry { case: it.case.clone(), ..self.entry.bare() };
        let Some(taken) = self.adopt(candidates.iter().map(entry).collect(), attempt)? else {
            return Ok(None);
        };
        for untried in &candidates[taken + 1..] {
            self.tried.remove(&untried.hash);
        }
        Ok(Some(candidates[taken].position))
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
        let adopted = self.adopt(vec![shorter], attempt)?.is_some();
        if adopted {
            self.tried.clear();
        }
        Ok(adopted)
    }

    fn adopt(&mut self, mut entries: Vec<Entry>, attempt: Attempt) -> Result<Option<usize>, Error> {
        let Some((at, failure)) = attempt(&entries)? else { return Ok(None) };
        (self.entry, self.failure) = (entries.swap_remove(at), failure);
        self.steps += 1;
        Ok(Some(at))
    }

    fn report(&self, pass: &str) {
        self.watch.progress.doing(&format!("shrinking, step {}: {pass}", self.steps));
    }
}
