//! The page that `view` writes, for which the engine is asked for its whole outcome.

mod log;

use crate::base::error::Error;
use crate::compare::failure::{Counterpart, Failure};
use crate::compare::lockstep::frames_in;
use crate::kind::case::Frames;
use crate::pages::Page;
use crate::pages::draw::{Sides, Window};
use crate::pages::frames::FrameList;
use crate::runs::gate::Gate;
use crate::runs::inspect::Inspection;

impl Gate {
    pub(crate) fn page(&self, inspection: &Inspection, window: Window) -> Result<Page, Error> {
        let mut page = blank_page(inspection);
        let entry = &inspection.located.entry;
        if entry.case.is_game() {
            return Ok(page.with_games(
                entry,
                inspection.failure.as_ref(),
                &self.start_sides()?,
                window,
            ));
        }
        page.fill(window, |window| self.draw(inspection, window))?;
        Ok(page)
    }

    fn draw(&self, inspection: &Inspection, window: Window) -> Result<FrameList, Error> {
        let (entry, failure) = (&inspection.located.entry, inspection.failure.as_ref());
        let sides = Sides { case: &entry.case, terms: &inspection.terms, failure, shapes: None };
        let against =
            |theirs: Option<Frames>| sides.draw(inspection.trusted_outcome(), theirs, window);
        Ok(match (failure, &entry.recording, &entry.outcome) {
            (Some(Failure::Differs(Counterpart::Recorded, _)), Some(recording), _) => {
                against(Some(recording.over(inspection.trusted_outcome())))
            }
            (Some(Failure::Differs(Counterpart::Stored, _)), _, Some(outcome)) => {
                against(Some(frames_in(outcome)))
            }
            (Some(Failure::Differs(_, difference)), ..) if !entry.case.kind().framed => {
                against(Some(frames_in(difference.frames[1].as_slice())))
            }
            // It would only fail again, or else give an outcome that belies the verdict.
            (Some(failure), ..) if failure.has_no_outcome() => against(None),
            _ => {
                let read = self.start_sides()?.read_after_history(entry, |it| against(Some(it)))?;
                read.map_or_else(|_| against(None), |(frames, _)| frames)
            }
        })
    }
}

fn blank_page(inspection: &Inspection) -> Page {
    let (located, failure) = (&inspection.located, inspection.failure.as_ref());
    let explanation = inspection.explanation(false);
    let page = Page::new(&located.entry, &inspection.engine_name, failure, explanation);
    let notices = inspection.other_engine.iter().cloned().collect();
    Page { title: located.place.clone(), notices, reference: inspection.program.clone(), ..page }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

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
            let page = gate.page(&gate.inspect(&file).unwrap(), Default::default()).unwrap();
            serde_json::to_value(page).unwrap()["frames"]["patches"][0][1]["tolerated"].take()
        };
        assert_eq!(tolerated((1, true)), json!([""]));
        assert_eq!(tolerated((1, false)), json!(["[0]"]));
        assert_eq!(tolerated((0, false)), json!([]));
    }
}
