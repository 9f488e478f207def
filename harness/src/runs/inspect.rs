//! Finding the stored case that a command is about, and judging it.

use std::path::Path;

use itertools::Itertools;

use super::gate::Gate;
use super::log::{Given, Log};
use crate::base::error::Error;
use crate::compare::failure::Failure;
use crate::compare::pair::{Gap, Pair, Verdict};
use crate::kind::case::Frame;
use crate::kind::terms::Terms;
use crate::store::entry::{Entry, FoundOn};
use crate::store::read::{Entries, Located, entries};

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
    pub log: Log,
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

impl Gate {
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
}
