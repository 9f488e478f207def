//! Working out what a page shows of a case.

use itertools::Itertools;

use super::{Drawn, FramePair, Page};
use crate::base::error::Error;
use crate::base::panic::catch;
use crate::compare::failure::{Failure, Rival};
use crate::compare::{answer_after_history, reference};
use crate::model::case::{Case, Frame, Frames};
use crate::model::store::entry::Entry;
use crate::model::store::read::Located;
use crate::runs::gate::Gate;
use crate::runs::inspect::Inspection;
use crate::subjects::Answer;

/// A page shows at most this many frames, with the first difference three quarters of the way in.
const PAGE_FRAMES: usize = 1_200;
/// Nor more of each side's frames than have about this much JSON.
const PAGE_BYTES: usize = 12 << 20;

impl Gate {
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
