//! Shrinking one given case.

use super::gate::Gate;
use super::log::Log;
use crate::base::error::Error;
use crate::compare::failure::Failure;
use crate::compare::pair::Verdict;
use crate::evidence::finding::Finding;
use crate::kind::origin::Origin;
use crate::store::entry::Entry;
use crate::triage::FailedCase;
use crate::triage::examine::{Examined, Examiner};

/// A failing case made small.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shrunk {
    /// The smallest case found that fails in the same way.
    pub entry: Entry,
    /// How it fails. Nothing is saved, so the finding names no file.
    pub finding: Finding,
    /// A one-step case that shows the same tick going wrong, where there is one.
    pub step: Option<Entry>,
    pub(crate) failure: Failure,
}

impl Gate {
    /// Shrinks a case on which the engine fails, or gives `None` if it does not.
    pub fn shrink(&self, entry: &Entry) -> Result<Option<Shrunk>, Error> {
        let place = "the given case".to_owned();
        self.meet_reference()?.shrink_seen(entry.clone(), place, None, &Log::default())
    }

    /// `failure` is how it has been seen to fail, after the cases in `log`.
    pub(crate) fn shrink_seen(
        &self,
        mut entry: Entry,
        place: String,
        failure: Option<Failure>,
        log: &Log,
    ) -> Result<Option<Shrunk>, Error> {
        let (mut pair, watch) = (self.start_sides()?, self.watch());
        let engine_name = pair.engine.greeting.name.clone();
        let mut examiner = Examiner::new(&mut pair, &watch, self.shrink_budget);
        // One pass says little of a case that the user has seen fail.
        let failure = match failure {
            None => match examiner.retest(&entry, None)? {
                Verdict::Unsupported(_, why) => {
                    return Err(Error::Unverified(format!("{place}: unsupported: {why}")));
                }
                verdict => verdict.failure(),
            },
            failure => failure,
        };
        let Some(mut failure) = failure else { return Ok(None) };
        if !failure.can_vary()
            && let Some(own) = examiner.retest(&entry.bare(), None)?.failure()
        {
            self.progress.announce(&format!(
                "not shrunk, since only this very case has a stored outcome: {failure}"
            ));
            (entry, failure) = (entry.bare(), own);
        }
        let (triage, note) = (self.triage(&engine_name), entry.note.clone());
        let mut found = Examined::as_seen(&entry, &failure);
        let failed = FailedCase::new(entry, failure, 0, Origin::Stored(place));
        let step = examiner
            .classify(&mut found, &log.whole())
            .and_then(|()| triage.examine(&failed, &mut found, &mut examiner));
        if let Err(Error::Unverified(why)) = &step {
            self.progress.announce(why);
        }
        found.cut_short |= step.is_err();
        let mut finding = Finding { untriaged: step.is_err(), ..triage.describe(&failed, &found) };
        finding.explanation.extend(why_whole(&found.failure).map(str::to_owned));
        let step = step.ok().flatten().map(|step| step.entry);
        let entry = Entry { note, found_on: None, ..found.entry };
        Ok(Some(Shrunk { entry, finding, step, failure: found.failure }))
    }
}

/// Why a case that fails so cannot be shrunk, if it cannot.
fn why_whole(failure: &Failure) -> Option<&'static str> {
    failure.is_against_stored().then_some(match failure.is_against_vector() {
        true => "It is not shrunk: only the vector's outcome fails it, and no smaller case has one. That takes --against, with a program that fails it too.",
        false => "It is not shrunk: only the stored outcome fails, and no smaller case has one. The engine and the reference agree on this case.",
    })
}
