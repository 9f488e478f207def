//! Working out what a page shows of a case.

use itertools::Itertools;
use serde_json::Value;

use super::{Drawn, FramePair, Page};
use crate::base::error::Error;
use crate::base::json::path::{Path, same, unequal_children};
use crate::base::panic::catch;
use crate::compare::difference::Difference;
use crate::compare::failure::{Counterpart, Failure};
use crate::compare::lockstep::frames_in;
use crate::model::case::{Case, Frame, Frames};
use crate::model::foreign::frames_of;
use crate::model::store::entry::Entry;
use crate::model::store::read::Located;
use crate::model::terms::{Extent, Terms};
use crate::runs::gate::Gate;
use crate::runs::inspect::Inspection;

/// A page shows at most this many frames, with the first difference three quarters of the way in.
const PAGE_FRAMES: usize = 1_200;
/// Nor more of each side's frames than have about this much JSON.
const PAGE_BYTES: usize = 12 << 20;

impl Gate {
    /// The name and the frames of what the reference is drawn against.
    fn draw_counterpart<'a>(
        &self,
        inspection: &'a Inspection,
        first_frame: usize,
    ) -> Result<(&'a str, Vec<Frame>), Error> {
        let entry = &inspection.located.entry;
        let drawn = |frames: Frames| window(&entry.case, frames, first_frame);
        match (&inspection.failure, &entry.recording, &entry.outcome) {
            (Some(Failure::Differs(Counterpart::Recorded, _)), Some(recording), _) => {
                return Ok(("the recording", drawn(recording.over(inspection.trusted_outcome()))));
            }
            (Some(Failure::Differs(Counterpart::Stored, _)), _, Some(outcome)) => {
                return Ok(("the stored outcome", drawn(frames_in(outcome))));
            }
            _ => {}
        }
        let frames = self.start_sides()?.read_after_history(entry, drawn)?;
        let frames = frames.map(|(frames, _)| frames).unwrap_or_default();
        Ok((&inspection.engine_name, frames))
    }

    pub(crate) fn page(&self, inspection: &Inspection) -> Result<Page, Error> {
        let Located { entry, place, .. } = &inspection.located;
        let difference = inspection.failure.as_ref().and_then(Failure::difference);
        let first_difference = difference.map(|found| frame_shown(&entry.case, found));
        let first_frame =
            first_difference.map_or(0, |frame| frame.saturating_sub(lead(inspection)));
        let (counterpart, theirs) = self.draw_counterpart(inspection, first_frame)?;
        let ours = window(&entry.case, inspection.trusted_outcome(), first_frame);
        let pairs = ours.iter().zip_longest(&theirs).zip(first_frame..).map(|(pair, number)| {
            let (ours, theirs) = pair.left_and_right();
            let first =
                difference.filter(|first| first.frame == number && !entry.case.kind().is_foreign);
            draw_pair(&entry.case, &inspection.terms, [ours, theirs], first)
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
    let shown =
        frames.flatten().flat_map(|frame| parts(&inspection.located.entry.case, frame.clone()));
    let frame_bytes = shown.map(|frame| frame.to_json().len()).max().unwrap_or(1);
    (PAGE_FRAMES * 3 / 4).min(PAGE_BYTES / 4 / frame_bytes.max(1))
}

/// What a page shows as the frames of `frame`. To a program's own kind, a whole outcome is one frame.
fn parts(case: &Case, frame: Frame) -> Vec<Frame> {
    let outcome = frame
        .value::<Value>()
        .filter(|it| case.kind().is_foreign && it.as_object().is_some_and(|all| all.len() == 1));
    match outcome.and_then(frames_of) {
        Some(frames) => frames.iter().cloned().map(Frame::new).collect(),
        None => vec![frame],
    }
}

/// The number on the page of the frame that holds `difference`.
fn frame_shown(case: &Case, difference: &Difference) -> usize {
    let is_split =
        difference.frames.iter().flatten().any(|frame| parts(case, frame.clone()).len() > 1);
    difference.entry().filter(|_| is_split).map_or(difference.frame, |(_, number)| number)
}

/// One side's frames from `first` on, as far as a page holds them or until that side panics.
fn window(case: &Case, frames: Frames, first: usize) -> Vec<Frame> {
    let (mut shown, mut bytes) = (Vec::new(), 0);
    let _ = catch(|| {
        for frame in frames.flat_map(|frame| parts(case, frame)).skip(first).take(PAGE_FRAMES) {
            bytes += frame.to_json().len();
            shown.push(frame);
            if bytes > PAGE_BYTES {
                break;
            }
        }
    });
    shown
}

/// Both sides of one frame. `first` is the first difference, if it is in this frame.
pub fn draw_pair(
    case: &Case,
    terms: &Terms,
    [ours, theirs]: [Option<&Frame>; 2],
    first: Option<&Difference>,
) -> FramePair {
    let reconciled = ours
        .zip(theirs)
        .map(|(ours, theirs)| terms.reconcile(ours, theirs, &mut Extent::default()));
    let mut tolerated = first.map(|first| first.tolerated(case)).unwrap_or_default();
    match (ours, theirs, &reconciled) {
        (Some(ours), _, Some(reconciled)) if case.agree(ours, reconciled).is_ok() => {
            tolerated = vec![Path::default()]
        }
        (_, Some(theirs), Some(reconciled)) if !terms.is_exact() => {
            list_unequal(
                Path::default(),
                [Some(&theirs.to_value()), Some(&reconciled.to_value())],
                &mut tolerated,
            );
        }
        _ => {}
    }
    // A partial frame is pictured with the other side's values for what it lacks.
    let draw = |frame: &Frame, completed: Option<&Frame>| {
        let whole = [frame].into_iter().chain(completed).find(|it| !it.is_untyped());
        let shapes = whole.and_then(|whole| catch(|| case.law().draw_frame(case, whole)).ok());
        Drawn { shapes: shapes.unwrap_or_default(), values: frame.to_value() }
    };
    FramePair {
        reference: ours.map(|frame| draw(frame, None)),
        engine: theirs.map(|frame| draw(frame, reconciled.as_ref())),
        tolerated: tolerated.iter().map(Path::to_string).collect(),
    }
}

/// Adds the innermost places under `path` at which two values are unequal.
fn list_unequal(path: Path, values: [Option<&Value>; 2], places: &mut Vec<Path>) {
    let steps = match values {
        [Some(ours), Some(theirs)] if same(ours, theirs) => return,
        [Some(ours), Some(theirs)] => unequal_children(ours, theirs),
        _ => Vec::new(),
    };
    for step in &steps {
        list_unequal(path.join(step), values.map(|value| step.get(value?)), places);
    }
    places.extend(steps.is_empty().then_some(path));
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
