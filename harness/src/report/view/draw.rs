//! Working out what a page shows of a case.

use itertools::Itertools;

use super::{Drawn, FramePair, Page};
use crate::base::error::Error;
use crate::base::json::path::Path;
use crate::base::panic::catch;
use crate::compare::failure::{Counterpart, Failure};
use crate::model::case::{Case, Frame, Frames};
use crate::model::store::entry::Entry;
use crate::model::store::read::Located;
use crate::runs::gate::Gate;
use crate::runs::inspect::Inspection;

/// A page shows at most this many frames, with the first difference three quarters of the way in.
const PAGE_FRAMES: usize = 1_200;
/// Nor more of each side's frames than have about this much JSON.
const PAGE_BYTES: usize = 12 << 20;

type DrawnFrames = Vec<(Frame, Drawn)>;

impl Gate {
    /// The name and the frames of what the reference is drawn against.
    fn draw_counterpart<'a>(
        &self,
        inspection: &'a Inspection,
        first_frame: usize,
    ) -> Result<(&'a str, DrawnFrames), Error> {
        let entry = &inspection.located.entry;
        let drawn = |frames: Frames| draw(&entry.case, frames, first_frame);
        match (&inspection.failure, &entry.recording, &entry.outcome) {
            (Some(Failure::Differs(Counterpart::Recorded, _)), Some(recording), _) => {
                return Ok(("the recording", drawn(recording.over(entry.case.outcome()))));
            }
            (Some(Failure::Differs(Counterpart::Stored, _)), _, Some(outcome)) => {
                return Ok(("the stored outcome", drawn(Box::new(outcome.iter().cloned()))));
            }
            _ => {}
        }
        let frames = self.start_engine()?.read_after_history(entry, drawn)?;
        let frames = frames.map(|(frames, _)| frames).unwrap_or_default();
        Ok((&inspection.engine_name, frames))
    }

    pub(crate) fn page(&self, inspection: &Inspection) -> Result<Page, Error> {
        let Located { entry, place, .. } = &inspection.located;
        let first_difference = inspection.failure.as_ref().and_then(|failure| failure.site().frame);
        let first_frame =
            first_difference.map_or(0, |frame| frame.saturating_sub(lead(inspection)));
        let (counterpart, theirs) = self.draw_counterpart(inspection, first_frame)?;
        let ours = draw(&entry.case, entry.case.outcome(), first_frame);
        let difference = inspection.failure.as_ref().and_then(Failure::difference);
        let pairs =
            ours.into_iter().zip_longest(theirs).zip(first_frame..).map(|(pair, number)| {
                let agree =
                    pair.as_ref().both().is_some_and(|(a, b)| entry.case.agree(&a.0, &b.0).is_ok());
                let tolerated = match difference {
                    _ if agree => vec![Path::default()],
                    Some(first) if first.frame == number => first.tolerated(&entry.case),
                    _ => Vec::new(),
                };
                let (reference, engine) =
                    pair.map_any(|side| side.1, |side| side.1).left_and_right();
                FramePair {
                    reference,
                    engine,
                    tolerated: tolerated.iter().map(Path::to_string).collect(),
                }
            });
        Ok(Page {
            title: place.clone(),
            kind: entry.case.kind_name(),
            note: entry.note.clone(),
            engine: counterpart.to_owned(),
            case: Entry::from(entry.case.clone()).to_text(),
            verdict: inspection.verdict(),
            explanation: inspection
                .explanation(false)
                .into_iter()
                .skip(1)
                .skip_while(String::is_empty)
                .collect(),
            first_difference,
            first_frame,
            stage: entry.case.law().draw_stage(&entry.case),
            frames: pairs.collect(),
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
fn draw(case: &Case, frames: Frames, first: usize) -> DrawnFrames {
    let (mut drawn, mut bytes) = (Vec::new(), 0);
    let _ = catch(|| {
        for frame in frames.skip(first).take(PAGE_FRAMES) {
            let shapes = catch(|| case.law().draw_frame(case, &frame)).unwrap_or_default();
            drawn.push((frame.clone(), Drawn { shapes, values: frame.to_value() }));
            bytes += frame.to_json().len();
            if bytes > PAGE_BYTES {
                break;
            }
        }
    });
    drawn
}

#[cfg(test)]
mod tests {
    use crate::{Generator, Property};

    #[test]
    fn a_page_knows_which_differences_are_tolerated() {
        let folder = tempfile::tempdir().unwrap();
        let tolerated = |engine: (u8, bool)| {
            let property =
                Property::new("pair", Generator::from_fn(|_| ()), |()| (0, true), move |()| engine);
            let gate = property.agree_if(|_, ours, theirs| ours.1 == theirs.1).gate();
            let file = folder.path().join("case.json");
            std::fs::write(&file, r#"{"kind": "pair", "$case": null}"#).unwrap();
            gate.page(&gate.inspect(&file).unwrap()).unwrap().frames.remove(0).tolerated
        };
        assert_eq!(tolerated((1, true)), [""]);
        assert_eq!(tolerated((1, false)), ["[0]"]);
        assert!(tolerated((0, false)).is_empty());
    }
}
