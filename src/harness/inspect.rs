//! Work on one stored case: judging, shrinking, explaining and drawing it.

use std::path::Path;

use itertools::Itertools;

use super::case::{Case, Frame, Frames};
use super::compare::panic::catch;
use super::compare::{Failure, Verdict, judge_entry, play, reference};
use super::error::Error;
use super::explain;
use super::gate::Gate;
use super::shrink::moves::Site;
use super::store::entry::Entry;
use super::store::read::{Entries, Located, entries};
use super::subject::Answer;
use super::triage::Sighting;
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
        let (mut agreed, mut declined) = (None, String::new());
        for located in read {
            let located = located?;
            self.progress.doing(&format!("comparing {}", located.place));
            match judge_entry(&mut *subject, &located.entry)? {
                Verdict::Failed(failure) => {
                    return Ok(Inspection { located, failure: Some(failure), engine_name });
                }
                Verdict::Agreed => agreed = agreed.or(Some(located)),
                Verdict::Unsupported(why) => {
                    declined = format!("{}: unsupported by {engine_name}: {why}", located.place)
                }
            }
        }
        Ok(Inspection {
            located: agreed.ok_or(Error::Unverified(declined))?,
            failure: None,
            engine_name,
        })
    }

    pub(crate) fn shrink_inspected(&self, inspection: Inspection) -> Result<Option<Shrunk>, Error> {
        let Inspection { located: Located { entry, place, .. }, failure, engine_name } = inspection;
        let Some(failure) = failure else { return Ok(None) };
        let mut triage = self.triage(&engine_name);
        let examined = triage.examiner.examine(&entry, &failure, &[])?;
        let step = triage.examiner.failing_step(&examined)?.map(|step| step.entry);
        let note = entry.note.clone();
        let finding = triage.describe(&Sighting::new(entry, failure, 0, place), &examined);
        Ok(Some(Shrunk { entry: Entry { note, ..examined.entry }, finding, step }))
    }

    pub(crate) fn page(&self, inspection: &Inspection) -> Result<Page, Error> {
        let Located { entry, place, .. } = &inspection.located;
        let first_difference = inspection.failure.as_ref().and_then(|failure| failure.site().frame);
        let first_frame =
            first_difference.map_or(0, |frame| frame.saturating_sub(lead(inspection)));
        let mut subject = self.engine.start()?;
        play(&mut *subject, &entry.history)?;
        let theirs = match subject.answer(&entry.case)? {
            Answer::Frames(frames) => draw(&entry.case, frames, first_frame),
            Answer::Unsupported(_) | Answer::Failed(_) => Vec::new(),
        };
        let ours = draw(&entry.case, reference(&entry.case), first_frame);
        let pairs = ours.into_iter().zip_longest(theirs).map(|pair| pair.left_and_right());
        Ok(Page {
            title: place.clone(),
            kind: entry.case.kind_name(),
            note: entry.note.clone(),
            engine: inspection.engine_name.clone(),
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
