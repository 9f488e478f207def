//! Clearing the marks that a failure does not need.
//!
//! Shrinking only ever simplifies, so a mark that happened to be in the first case can last to the
//! end. Here the small case is changed at random instead. A mark is cleared if the engine goes on
//! failing on the changed cases that lack it.

use arbitrary::Unstructured;
use itertools::Itertools;

use super::examine::{Examined, marks};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::compare::working::Working;
use crate::compare::{Verdict, judge};
use crate::model::generate::{Scope, entropy};
use crate::model::mutate::mutant;
use crate::model::signature::Marks;
use crate::subjects::Subject;

const MUTANTS: u64 = 300;
/// Another bug may fail a few of the cases that lack a mark, so a few do not clear it.
const LEAST_FAILURES: usize = 2;
const MOST_PASSES_PER_FAILURE: usize = 5;

/// The marks of `found.cause` that the failure still seems to need.
pub fn needed_marks(
    found: &Examined,
    subject: &mut dyn Subject,
    watch: &Watch,
) -> Result<Marks, Error> {
    let (case, site, symptom) = (&found.entry.case, found.failure.site(), found.failure.symptom());
    let mutants = (0..MUTANTS).filter_map(|index| {
        let bytes = entropy(0, "acquit", index, 1_024);
        let donor = case.kind().seeded(0, index % 32, &Scope::default());
        mutant(&mut Unstructured::new(&bytes), case, &donor)
    });
    // The marks of the cause that each mutant lacks.
    let (mut passed, mut failed) = (Vec::new(), Vec::new());
    for mutant in mutants.take_while(|_| !watch.is_over()) {
        let at_site = Working::at(&mutant, site, 1).marks();
        if at_site.is_empty() || found.cause.is_subset(&at_site) {
            continue;
        }
        match judge(subject, &mutant, &mut (), |_| {})? {
            Verdict::Agreed => passed.push(&found.cause - &at_site),
            Verdict::Failed(failure) if failure.is_fatal() => break,
            Verdict::Failed(failure) if failure.symptom() == symptom => {
                failed.push(&found.cause - &marks(&mutant, &failure));
            }
            Verdict::Failed(_) | Verdict::Unsupported(_) => {}
        }
    }
    let is_needed = |mark: &&String| {
        let failures = failed.iter().filter(|lacked| lacked.contains(*mark)).collect_vec();
        // A pass that lacks more than any failure does may be due to the rest of what it lacks.
        let is_comparable = |lacked: &&Marks| {
            lacked.contains(*mark) && failures.iter().any(|failure| lacked.is_subset(failure))
        };
        let passes = passed.iter().filter(is_comparable).count();
        failures.len() < LEAST_FAILURES || passes > MOST_PASSES_PER_FAILURE * failures.len()
    };
    Ok(found.cause.iter().filter(is_needed).cloned().collect())
}
