//! Work on one stored case: judging, shrinking, explaining and drawing it.

use std::path::Path;

use itertools::Itertools;

use super::case::{Case, Frame, Frames};
use super::compare::panic::catch;
use super::compare::{Failure, Rival, Verdict, answer_after_history, judge_entry, reference};
use super::error::Error;
use super::explain;
use super::gate::Gate;
use super::gate::log::{Given, Log};
use super::shrink::moves::Site;
use super::store::entry::Entry;
use super::store::read::{Entries, Located, entries};
use super::subject::Answer;
use super::triage::Sighting;
use super::triage::examine::{Examined, Examiner};
use super::triage::finding::Finding;
use super::view::{Drawn, FramePair, Page};

/// A page shows at most this many frames, with the first difference three quarters of the way in.
const PAGE_FRAMES: usize = 1_200;
/// Nor more of each side's frames than have about this much JSON.
const PAGE_BYTES: usize = 12 << 20;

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

    pub fn explanation(&self) -> Vec<String> {
        let explain = |failure| explain::in_full(&self.located.entry.case, failure);
        self.failure.as_ref().map_or_else(|| vec![self.verdict()], explain)
    }

    /// The verdict, and the reference's working in a frame: by default the one that differs.
    pub fn working(&self, frame: Option<usize>, unit: Option<u64>) -> Vec<String> {
        let frame = frame.or_else(|| self.failure.as_ref()?.site().frame).unwrap_or(0);
        let working = explain::working(&self.located.entry.case, Site { frame: Some(frame), unit });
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
        let mut subject = self.start_engine()?;
        let engine_name = subject.greeting().name.clone();
        let (mut agreed, mut declined, mut log) = (None, String::new(), Log::default());
        for located in read {
            let located = located?;
            self.watch().go_on()?;
            self.progress.doing(&format!("comparing {}", located.place));
            let given = Given::Stored { case: located.entry.case.clone(), bytes: located.bytes };
            match judge_entry(&mut *subject, &located.entry)? {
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
        let (mut subject, watch) = (self.start_engine()?, self.watch());
        let mut examiner = Examiner::new(&mut *subject, &watch, self.shrink_budget);
        // One pass says little of a case that the user has seen fail.
        let failure = match failure {
            None => examiner.retest(&entry, None)?.failure(),
            failure => failure,
        };
        let Some(failure) = failure else { return Ok(None) };
        let (triage, note) = (self.triage(&engine_name), entry.note.clone());
        let mut found = Examined::as_seen(&entry, &failure);
        let sighting = Sighting::new(entry, failure, 0, place);
        let step = examiner
            .classify(&mut found, &log.stretch(log.since_start()))
            .and_then(|()| triage.examine(&sighting, &mut found, &mut examiner));
        if let Err(Error::Unverified(why)) = &step {
            self.progress.announce(why);
        }
        found.cut_short |= step.is_err();
        let finding = Finding { untriaged: step.is_err(), ..triage.describe(&sighting, &found) };
        let step = step.ok().flatten().map(|step| step.entry);
        Ok(Some(Shrunk { entry: Entry { note, ..found.entry }, finding, step }))
    }

    /// The name and the frames of what the reference is drawn against.
    fn draw_rival<'a>(
        &self,
        inspection: &'a Inspection,
        first_frame: usize,
    ) -> Result<(&'a str, Vec<Drawn>), Error> {
        let entry = &inspection.located.entry;
        let drawn = |frames: Frames| draw(&entry.case, frames, first_frame);
        match (&inspection.failure, &entry.recording, &entry.outcome) {
            (Some(Failure::Differs(Rival::Recorded, _)), Some(recording), _) => {
                return Ok(("the recording", drawn(recording.over(reference(&entry.case)))));
            }
            (Some(Failure::Differs(Rival::Stored, _)), _, Some(outcome)) => {
                return Ok(("the stored outcome", drawn(Box::new(outcome.iter().cloned()))));
            }
            _ => {}
        }
        let mut subject = self.start_engine()?;
        let frames = match answer_after_history(&mut *subject, entry)? {
            Answer::Frames(frames) | Answer::Late(frames, _) => drawn(frames),
            Answer::Unsupported(_) | Answer::Failed(_) => Vec::new(),
        };
        Ok((&inspection.engine_name, frames))
    }

    pub(crate) fn page(&self, inspection: &Inspection) -> Result<Page, Error> {
        let Located { entry, place, .. } = &inspection.located;
        let first_difference = inspection.failure.as_ref().and_then(|failure| failure.site().frame);
        let first_frame =
            first_difference.map_or(0, |frame| frame.saturating_sub(lead(inspection)));
        let (rival, theirs) = self.draw_rival(inspection, first_frame)?;
        let ours = draw(&entry.case, reference(&entry.case), first_frame);
        let pairs = ours.into_iter().zip_longest(theirs).map(|pair| pair.left_and_right());
        Ok(Page {
            title: place.clone(),
            kind: entry.case.kind_name(),
            note: entry.note.clone(),
            engine: rival.to_owned(),
            case: Entry::from(entry.case.clone()).to_text(),
            verdict: inspection.verdict(),
            explanation: inspection
                .explanation()
                .into_iter()
                .skip(1)
                .skip_while(String::is_empty)
                .collect(),
            first_difference,
            first_frame,
            stage: entry.case.law().draw_stage(),
            frames: pairs.map(|(reference, engine)| FramePair { reference, engine }).collect(),
        })
    }
}

/// How many frames before the first difference a page starts.
fn lead(inspection: &Inspection) -> usize {
    let frames =
        inspection.failure.iter().filter_map(Failure::difference).flat_map(|found| &found.frames);
    let frame_bytes = frames.flatten().map(|frame| frame.to_json().len()).max().unwrap_or(1);
    (PAGE_FRAMES * 3 / 4).min(PAGE_BYTES / 4 / frame_bytes.max(1))
}

/// One side's frames from `first` on, as far as a page holds them or until that side panics.
fn draw(case: &Case, frames: Frames, first: usize) -> Vec<Drawn> {
    let (mut drawn, mut bytes) = (Vec::new(), 0);
    let _ = catch(|| {
        for frame in frames.skip(first).take(PAGE_FRAMES) {
            let shapes = catch(|| case.law().draw_frame(&frame)).unwrap_or_default();
            drawn.push(Drawn { shapes, values: Frame::to_value(&frame) });
            bytes += frame.to_json().len();
            if bytes > PAGE_BYTES {
                break;
            }
        }
    });
    drawn
}
