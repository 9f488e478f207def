//! The page of a finding, made from what its failure holds. No engine is asked again, so the page
//! shows what went wrong even where that comes and goes.

use std::convert::Infallible;
use std::iter::{empty, repeat_n};

use super::Page;
use super::draw::{Sides, Window};
use super::game::{Painter, sides_of};
use crate::compare::explain;
use crate::compare::failure::{Counterpart, Failure};
use crate::compare::narrate::Narration;
use crate::kind::case::{Frame, Frames};
use crate::kind::terms::Terms;
use crate::store::entry::Entry;
use crate::subjects::game::Host;

impl Page {
    /// `is_beside_program` says that the outcome which counts is not the built-in law's. A game's states
    /// are drawn by its `host`.
    pub fn of_failure(
        entry: &Entry,
        failure: &Failure,
        engine: &str,
        terms: &Terms,
        is_beside_program: bool,
        host: Option<Host>,
    ) -> Self {
        let (case, logged_tick) = (&entry.case, entry.logged_tick);
        let narration = Narration { is_full: false, is_beside_program, logged_tick };
        let explanation = explain::in_full(case, failure, narration, Vec::new());
        let mut page = Self::new(entry, engine, Some(failure), explanation);
        let painter = host.map(Painter::new);
        let paint = |state: &Frame| painter.iter().flat_map(|it| it.shapes(state)).collect();
        let sides =
            Sides { case, terms, failure: Some(failure), shapes: host.map(|_| &paint as _) };
        let Failure::Differs(counterpart, difference) = failure else {
            let reference = || if is_beside_program { Box::new(empty()) } else { case.outcome() };
            let Ok(()) = page
                .fill::<Infallible>(Window::default(), |at| Ok(sides.draw(reference(), None, at)));
            return page;
        };
        let has_lead = !is_beside_program && *counterpart != Counterpart::Twin;
        // The frames before the one that differs. Where they are not known, the window skips them.
        let side = |last: &Option<Frame>| -> Frames<'_> {
            let known = difference.frames.iter().flatten().next().cloned();
            let lead: Frames = match has_lead {
                true => Box::new(case.outcome().take(difference.frame)),
                false => Box::new(repeat_n(known, difference.frame).flatten()),
            };
            Box::new(lead.chain(last.clone()))
        };
        let window = Window { from: (!has_lead).then_some(difference.frame), ticks: None };
        let [ours, theirs] = &difference.frames;
        let Ok(()) = page
            .fill::<Infallible>(window, |at| Ok(sides.draw(side(ours), Some(side(theirs)), at)));
        if let Some(twin) = difference.twin {
            (page.sides, page.stage) = (sides_of(twin), painter.as_ref().and_then(Painter::stage));
        }
        if case.kind().framed {
            let before = match page.frames.first_frame < difference.frame {
                true => " Before it the two agreed, so the reference's values stand for both.",
                false => "",
            };
            page.notices.push(format!(
                "The comparison stopped at the first difference, in tick {}.{before} \
                 `view` on the case, with the engine, shows the whole of both outcomes.",
                difference.frame
            ));
        }
        page
    }
}
