//! Narrowing a failure's cause down to the features that it needs.
//!
//! Shrinking only ever simplifies, so a feature that happened to be in the first case can last to the
//! end. Here the small case is changed at random instead. A feature is dropped from the cause if the
//! engine goes on failing on the changed cases that lack it.

use arbitrary::Unstructured;
use itertools::Itertools;

use super::examine::{Examined, features};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::compare::pair::{Pair, Verdict};
use crate::compare::working::Working;
use crate::model::generate::{Scope, entropy};
use crate::model::mutate::mutant;
use crate::model::signature::Features;

const MUTANTS: u64 = 300;
/// Another bug may fail a few of the cases that lack a feature, so a few are not enough to drop it.
const LEAST_FAILURES: usize = 2;
const MOST_PASSES_PER_FAILURE: usize = 5;

/// The features of `found.cause` that the failure still seems to need.
pub fn needed_features(
    found: &Examined,
    pair: &mut Pair,
    watch: &Watch,
) -> Result<Features, Error> {
    let (case, site, symptom) = (&found.entry.case, found.failure.site(), found.failure.symptom());
    let mutants = (0..MUTANTS).filter_map(|index| {
        let bytes = entropy(0, "narrow", index, 1_024);
        let donor = case.kind().seeded(0, index % 32, &Scope::default());
        mutant(&mut Unstructured::new(&bytes), case, &donor)
    });
    // The features of the cause that each mutant lacks.
    let (mut passed, mut failed) = (Vec::new(), Vec::new());
    for mutant in mutants.take_while(|_| !watch.is_over()) {
        let at_site = Working::at(&mutant, site, 1).features();
        if at_site.is_empty() || found.cause.is_subset(&at_site) {
            continue;
        }
        match pair.judge(&mutant, &mut (), |_| {})? {
            Verdict::Agreed => passed.push(&found.cause - &at_site),
            Verdict::Failed(failure) if failure.is_fatal() => break,
            Verdict::Failed(failure) if failure.symptom() == symptom => {
                failed.push(&found.cause - &features(&mutant, &failure));
            }
            Verdict::Failed(_) | Verdict::Unsupported(_) => {}
        }
    }
    let is_needed = |feature: &&String| {
        let failures = failed.iter().filter(|lacked| lacked.contains(*feature)).collect_vec();
        // A pass that lacks more than any failure does may be due to the rest of what it lacks.
        let is_comparable = |lacked: &&Features| {
            lacked.contains(*feature) && failures.iter().any(|failure| lacked.is_subset(failure))
        };
        let passes = passed.iter().filter(is_comparable).count();
        failures.len() < LEAST_FAILURES || passes > MOST_PASSES_PER_FAILURE * failures.len()
    };
    Ok(found.cause.iter().filter(is_needed).cloned().collect())
}
