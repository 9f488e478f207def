//! Work on one stored case: judging, shrinking, explaining and drawing it.

use std::path::Path;

use itertools::Itertools;

use super::gate::Gate;
use super::log::{Given, Log};
use crate::base::error::Error;
use crate::compare::failure::Failure;
use crate::compare::pair::{Gap, Pair, Verdict};
use crate::model::case::Frame;
use crate::model::finding::Finding;
use crate::model::origin::Origin;
use crate::model::store::entry::{Entry, FoundOn};
use crate::model::store::read::{Entries, Located, entries};
use crate::model::terms::Terms;

use crate::triage::FailedCase;
use crate::triage::examine::{Examined, Examiner};

/// A stored case, and what came of it.
pub(crate) struct Inspection {
    pub located: Located,
    pub failure: Option<Failure>,
    pub engine_name: String,
    /// The program that stood as the reference, now or when the vector was made.
    pub program: Option<String>,
    /// That program's outcome.
    pub expected: Option<Vec<Frame>>,
    pub terms: Terms,
    /// The fields that were not compared.
    pub left_out: Vec<String>,
    /// The cases that the engine had been given before it.
    log: Log,
    /// What to tell the user if the case was saved on another engine than this.
    pub other_engine: Option<String>,
    /// What excuses its failure, if it has one that is excused.
    pub excused_by: Option<String>,
}

impl Inspection {
    /// What `pair` made of the case that it has just judged.
    fn of(gate: &Gate, located: Located, failure: Option<Failure>, pair: &mut Pair) -> Self {
        let entry = &located.entry;
        let program = entry
            .author
            .as_ref()
            .map(|author| author.name.as_str())
            .or(pair.against())
            .map(str::to_owned);
        let now = gate.found_on(&pair.engine.greeting.name);
        // Other flags may be another way to start the same engine, so they matter only if it passes.
        let is_another = |then: &&FoundOn| {
            then.engine != now.engine || then.flags != now.flags && failure.is_none()
        };
        let then = entry.found_on.as_deref().filter(is_another);
        Self {
            other_engine: then.map(|then| {
                format!("This case was saved when {then} failed it. This run used {now}.")
            }),
            engine_name: pair.engine.greeting.name.clone(),
            program,
            expected: entry.authored_outcome().map(<[_]>::to_vec).or(pair.expected.take()),
            terms: pair.terms_for(entry),
            left_out: std::mem::take(&mut pair.extent.left_out).into_iter().collect(),
            log: Log::default(),
            excused_by: None,
            located,
            failure,
        }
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
        let gate = self.meet_reference()?;
        gate.shrink_inspected(gate.first_failing([Ok(located)].into_iter())?)
    }

    /// The first case at `path` that fails, or else the first.
    pub(crate) fn inspect(&self, path: &Path) -> Result<Inspection, Error> {
        self.first_failing(self.candidates(path)?)
    }

    /// Like [`inspect`](Self::inspect). If `path` is a log, it takes just this tick.
    pub(crate) fn inspect_tick(&self, path: &Path, tick: u64) -> Result<Inspection, Error> {
        let is_wanted = |it: &Located| it.entry.logged_tick.is_none_or(|logged| logged == tick);
        let mut wanted = self.candidates(path)?.filter_ok(is_wanted).peekable();
        let problem = format!("the log does not have both tick {tick} and the tick before it");
        wanted.peek().ok_or_else(|| Error::input(path.display(), problem))?;
        self.first_failing(wanted)
    }

    /// Like [`inspect`](Self::inspect), but with no engine started where there is no choice.
    pub(crate) fn pick(&self, path: &Path) -> Result<Entry, Error> {
        match self.candidates(path)?.exactly_one() {
            Ok(only) => Ok(only?.entry),
            Err(several) => Ok(self.first_failing(several)?.located.entry),
        }
    }

    pub(crate) fn candidates(&self, path: &Path) -> Result<Entries<'_>, Error> {
        self.registry.select(&self.kinds)?;
        let mut read = entries(&self.registry, path, &self.kinds).peekable();
        // A bad file is refused before a slow engine is started.
        if let Some(Err(error)) = read.next_if(Result::is_err) {
            return Err(error);
        }
        read.peek().ok_or_else(|| Error::input(path.display(), "it holds no case"))?;
        Ok(Box::new(read))
    }

    pub(crate) fn first_failing(
        &self,
        read: impl Iterator<Item = Result<Located, Error>>,
    ) -> Result<Inspection, Error> {
        let mut pair = self.start_sides()?;
        let (mut agreed, mut declined, mut log) = (None, String::new(), Log::default());
        for located in read {
            if let Err(Error::Unverified(cut)) = located {
                self.progress.announce(&format!("warning: {cut}"));
                declined = cut;
                continue;
            }
            let located = located?;
            self.watch().go_on()?;
            self.progress.doing(&format!("comparing {}", located.place));
            let given = Given::Stored { case: located.entry.case.clone(), bytes: located.bytes };
            match pair.judge_entry(&located.entry)? {
                Verdict::Failed(failure) => {
                    return Ok(Inspection {
                        log,
                        ..Inspection::of(self, located, Some(failure), &mut pair)
                    });
                }
                Verdict::Agreed => {
                    agreed = agreed.or_else(|| Some(Inspection::of(self, located, None, &mut pair)))
                }
                Verdict::Excused(_, by) => {
                    let excused_by = Some(by.to_string());
                    agreed = Some(Inspection {
                        excused_by,
                        ..Inspection::of(self, located, None, &mut pair)
                    });
                }
                Verdict::Unsupported(gap, why) => {
                    let name = if gap != Gap::ReferenceDeclined {
                        &pair.engine.greeting.name
                    } else {
                        "the reference"
                    };
                    declined = format!("{}: unsupported by {name}: {why}", located.place)
                }
            }
            log.push(given);
            log.trim();
        }
        agreed.ok_or(Error::Unverified(declined))
    }

    pub(crate) fn shrink_inspected(&self, inspection: Inspection) -> Result<Option<Shrunk>, Error> {
        let Inspection {
            located: Located { mut entry, place, .. }, failure, engine_name, log, ..
        } = inspection;
        let (mut pair, watch) = (self.start_sides()?, self.watch());
        let mut examiner = Examiner::new(&mut pair, &watch, self.shrink_budget);
        // One pass says little of a case that the user has seen fail.
        let failure = match failure {
            None => examiner.retest(&entry, None)?.failure(),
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
        Ok(Some(Shrunk { entry: Entry { note, found_on: None, ..found.entry }, finding, step }))
    }
}

/// Why a case that fails so cannot be shrunk, if it cannot.
fn why_whole(failure: &Failure) -> Option<&'static str> {
    failure.is_against_stored().then_some(match failure.is_against_vector() {
        true => "It is not shrunk: only the vector's outcome fails it, and no smaller case has one. That takes --against, with a program that fails it too.",
        false => "It is not shrunk: only the stored outcome fails, and no smaller case has one. The engine and the reference agree on this case.",
    })
}
