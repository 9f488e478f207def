//! Work on one stored case: judging, shrinking, explaining and drawing it.

use std::path::Path;

use itertools::Itertools;

use super::gate::Gate;
use super::log::{Given, Log};
use crate::base::error::Error;
use crate::compare::explain;
use crate::compare::failure::Failure;
use crate::compare::narrate::{self, Narration};
use crate::compare::pair::Verdict;
use crate::model::finding::Finding;
use crate::model::moves::Site;
use crate::model::origin::Origin;
use crate::model::store::entry::Entry;
use crate::model::store::read::{Entries, Located, entries};
use crate::triage::FailedCase;
use crate::triage::examine::{Examined, Examiner};

/// A stored case, and what came of it.
pub(crate) struct Inspection {
    pub located: Located,
    pub failure: Option<Failure>,
    pub engine_name: String,
    /// The cases that the engine had been given before it.
    log: Log,
}

impl Inspection {
    /// The verdict in a line.
    pub fn verdict(&self) -> String {
        let agreed = || format!("{} and the reference agree", self.engine_name);
        self.failure.as_ref().map_or_else(agreed, Failure::to_string)
    }

    pub fn explanation(&self, is_full: bool) -> Vec<String> {
        let explain =
            |failure| explain::in_full(&self.located.entry.case, failure, self.narration(is_full));
        self.failure.as_ref().map_or_else(|| vec![self.verdict()], explain)
    }

    fn narration(&self, is_full: bool) -> Narration {
        Narration { is_full, is_beside_program: false }
    }

    /// The verdict, and the reference's working in a frame: by default the one that differs.
    pub fn working(&self, frame: Option<usize>, unit: Option<u64>, is_full: bool) -> Vec<String> {
        let frame = frame.or_else(|| self.failure.as_ref()?.site().frame).unwrap_or(0);
        let working = narrate::working(
            &self.located.entry.case,
            Site { frame: Some(frame), unit },
            self.narration(is_full),
        );
        let working =
            working.into_iter().pad_using(1, |_| "The reference does nothing there.".into());
        [self.verdict(), String::new()].into_iter().chain(working).collect()
    }
}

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
}

impl Gate {
    /// Shrinks a case on which the engine fails, or gives `None` if it does not.
    pub fn shrink(&self, entry: &Entry) -> Result<Option<Shrunk>, Error> {
        let located =
            Located { place: "the given case".to_owned(), entry: entry.clone(), bytes: 0 };
        self.shrink_inspected(self.first_failing([Ok(located)].into_iter())?)
    }

    /// The first case at `path` that fails, or else the first.
    pub(crate) fn inspect(&self, path: &Path) -> Result<Inspection, Error> {
        self.first_failing(self.candidates(path)?)
    }

    /// Like [`inspect`](Self::inspect), but with no engine started where there is no choice.
    pub(crate) fn pick(&self, path: &Path) -> Result<Entry, Error> {
        match self.candidates(path)?.exactly_one() {
            Ok(only) => Ok(only?.entry),
            Err(several) => Ok(self.first_failing(several)?.located.entry),
        }
    }

    fn candidates(&self, path: &Path) -> Result<Entries<'_>, Error> {
        self.registry.select(&self.kinds)?;
        let mut read = entries(&self.registry, path, &self.kinds).peekable();
        // A bad file is refused before a slow engine is started.
        if let Some(Err(error)) = read.next_if(Result::is_err) {
            return Err(error);
        }
        read.peek().ok_or_else(|| Error::input(path.display(), "it holds no case"))?;
        Ok(Box::new(read))
    }

    fn first_failing(
        &self,
        read: impl Iterator<Item = Result<Located, Error>>,
    ) -> Result<Inspection, Error> {
        let mut pair = self.start_engine()?;
        let engine_name = pair.engine.greeting.name.clone();
        let (mut agreed, mut declined, mut log) = (None, String::new(), Log::default());
        for located in read {
            let located = located?;
            self.watch().go_on()?;
            self.progress.doing(&format!("comparing {}", located.place));
            let given = Given::Stored { case: located.entry.case.clone(), bytes: located.bytes };
            match pair.judge_entry(&located.entry)? {
                Verdict::Failed(failure) => {
                    return Ok(Inspection { located, failure: Some(failure), engine_name, log });
                }
                Verdict::Agreed => agreed = agreed.or(Some(located)),
                Verdict::Unsupported(why) => {
                    declined = format!("{}: unsupported by {engine_name}: {why}", located.place)
                }
            }
            log.push(given);
            log.trim();
        }
        Ok(Inspection {
            located: agreed.ok_or(Error::Unverified(declined))?,
            failure: None,
            engine_name,
            log: Log::default(),
        })
    }

    pub(crate) fn shrink_inspected(&self, inspection: Inspection) -> Result<Option<Shrunk>, Error> {
        let Inspection { located: Located { entry, place, .. }, failure, engine_name, log } =
            inspection;
        let (mut pair, watch) = (self.start_engine()?, self.watch());
        let mut examiner = Examiner::new(&mut pair, &watch, self.shrink_budget);
        // One pass says little of a case that the user has seen fail.
        let failure = match failure {
            None => examiner.retest(&entry, None)?.failure(),
            failure => failure,
        };
        let Some(failure) = failure else { return Ok(None) };
        let (triage, note) = (self.triage(&engine_name), entry.note.clone());
        let mut found = Examined::as_seen(&entry, &failure);
        let failed = FailedCase::new(entry, failure, 0, Origin::Stored(place));
        let step = examiner
            .classify(&mut found, &log.stretch(log.since_start()))
            .and_then(|()| triage.examine(&failed, &mut found, &mut examiner));
        if let Err(Error::Unverified(why)) = &step {
            self.progress.announce(why);
        }
        found.cut_short |= step.is_err();
        let finding = Finding { untriaged: step.is_err(), ..triage.describe(&failed, &found) };
        let step = step.ok().flatten().map(|step| step.entry);
        Ok(Some(Shrunk { entry: Entry { note, ..found.entry }, finding, step }))
    }
}
