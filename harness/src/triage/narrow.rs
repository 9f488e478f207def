//! Narrowing a failure's cause down to the features that it needs.
//!
//! Shrinking only ever simplifies, so a feature that happened to be in the first case can last to the
//! end. Here the small case is changed in other ways. A feature is dropped from the cause if the engine
//! goes on failing on the changed cases that lack it. It is said to be needed only if the failure goes
//! whenever it does, and stays through other changes. Of a feature between the two, nothing is said.

use itertools::Itertools;

use super::examine::{Examined, features};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::compare::pair::{Pair, Verdict};
use crate::compare::working::Working;
use crate::edit::draws::Unstructured;
use crate::evidence::signature::Features;
use crate::kind::mutate::{Parent, mutant, variations};
use crate::kind::scope::Scope;
use crate::store::entry::Entry;

const MUTANTS: u64 = 300;
const DONORS: u64 = 32;
/// How many of the changed cases that keep the whole cause are run, to see how easily the failure goes.
const CONTROLS: usize = 48;
/// Another bug may fail a few of the cases that lack a feature, so a few are not enough to drop it.
const LEAST_FAILURES: usize = 2;
const MOST_PASSES_PER_FAILURE: usize = 5;
/// How likely it may be that all the cases without a feature passed by chance.
const RISK: f64 = 0.02;

/// For each changed case, the features of the cause that it lacks.
#[derive(Default)]
pub struct Narrowing {
    passed: Vec<Features>,
    failed: Vec<Features>,
}

impl Narrowing {
    pub fn of(found: &Examined, pair: &mut Pair, watch: &Watch) -> Result<Self, Error> {
        let (case, site, symptom) =
            (&found.entry.case, found.failure.site(), found.failure.symptom());
        let donors: Vec<_> = (0..DONORS)
            .map(|index| case.kind().seeded(0, index, &Scope::default()).map(Parent::from))
            .try_collect()?;
        let parent = Parent::from(case.clone());
        let mutants = (0..MUTANTS).zip(donors.iter().cycle()).filter_map(|(index, donor)| {
            mutant(&mut Unstructured::seeded(0, "narrow", index), &parent, donor)
        });
        let mut controls = 0..CONTROLS;
        let changed = mutants.chain(variations(&parent, &donors)).take_while(|_| !watch.is_over());
        let trials = changed.unique_by(|case| case.to_json()).filter_map(|case| {
            let at_site = Working::at(&case, site, 1).features();
            let lacked = &found.cause - &at_site;
            let is_wanted =
                !at_site.is_empty() && (!lacked.is_empty() || controls.next().is_some());
            is_wanted.then(|| (Entry::from(case), lacked))
        });
        let mut this = Self::default();
        for batch in &trials.chunks(pair.batch().unwrap_or(1)) {
            let batch = batch.collect_vec();
            batch.iter().for_each(|(entry, _)| pair.send(entry));
            for (entry, lacked) in batch {
                match pair.judge(&entry, None, |_| {})? {
                    Verdict::Agreed => this.passed.push(lacked),
                    Verdict::Failed(failure) | Verdict::Excused(failure, _)
                        if failure.is_loss() =>
                    {
                        pair.reset();
                        return Ok(this);
                    }
                    Verdict::Failed(failure) if failure.symptom() == symptom => {
                        this.failed.push(&found.cause - &features(&entry.case, &failure));
                    }
                    Verdict::Failed(_) | Verdict::Excused(..) | Verdict::Unsupported(..) => {}
                }
            }
        }
        Ok(this)
    }

    /// The features of `cause` that the failure still seems to need.
    pub fn cause(&self, cause: &Features) -> Features {
        let stays = |feature: &&String| {
            let failures =
                self.failed.iter().filter(|lacked| lacked.contains(*feature)).collect_vec();
            // A pass that lacks more than any failure does may be due to the rest of what it lacks.
            let is_comparable = |lacked: &&Features| {
                lacked.contains(*feature)
                    && failures.iter().any(|failure| lacked.is_subset(failure))
            };
            let passes = self.passed.iter().filter(is_comparable).count();
            failures.len() < LEAST_FAILURES || passes > MOST_PASSES_PER_FAILURE * failures.len()
        };
        cause.iter().filter(stays).cloned().collect()
    }

    /// The features of `cause` that the failure has been shown to need.
    pub fn needed(&self, cause: &Features) -> Features {
        let controls =
            |trials: &[Features]| trials.iter().filter(|it| it.is_disjoint(cause)).count() as f64;
        let (passes, failures) = (controls(&self.passed) + 1.0, controls(&self.failed) + 1.0);
        let chance_to_pass = passes / (passes + failures);
        let is_needed = |feature: &&String| {
            // Features that only ever go together cannot be told apart, and are tested as one.
            let goes_with = |other: &&String| {
                self.passed.iter().all(|it| it.contains(*feature) == it.contains(*other))
            };
            let group: Features = cause.iter().filter(goes_with).cloned().collect();
            let passes = self.passed.iter().filter(|&lacked| lacked & cause == group).count();
            self.failed.iter().all(|lacked| !lacked.contains(*feature))
                && chance_to_pass.powi(passes as i32) <= RISK
        };
        cause.iter().filter(is_needed).cloned().collect()
    }
}
