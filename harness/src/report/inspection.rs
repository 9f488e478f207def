//! One stored case in words.

use itertools::Itertools;

use super::summary::caveats;
use crate::compare::explain;
use crate::compare::failure::{Counterpart, Failure};
use crate::compare::lockstep::{Lockstep, frames_in};
use crate::compare::misses::misses;
use crate::compare::narrate::{self, Narration};
use crate::edit::moves::Site;
use crate::kind::case::Frames;
use crate::runs::inspect::Inspection;
use crate::store::entry::Entry;

impl Inspection {
    /// The verdict in a line.
    pub fn verdict(&self) -> String {
        if let Some(by) = &self.excused_by {
            return format!("{} fails it just as {by} does", self.engine_name);
        }
        let agreed = || {
            let program = self.program.as_ref().map(|it| format!(" `{it}`"));
            let other = match &self.located.entry {
                entry if entry.case.is_game() => "its twins".to_owned(),
                entry if entry.author.is_some() => "the vector".to_owned(),
                _ => format!("the reference{}", program.unwrap_or_default()),
            };
            let caveats = caveats(&self.left_out, &[], &self.terms.tolerances);
            [format!("{} and {other} agree", self.engine_name)]
                .into_iter()
                .chain(caveats)
                .join("; ")
        };
        self.failure.as_ref().map_or_else(agreed, |it| it.headline(self.located.entry.logged_tick))
    }

    /// In a log's tick, turns to the miss of `unit` if it has one. The line names the other misses.
    pub fn turn_to_miss(&mut self, unit: Option<u64>) -> Option<String> {
        let Entry { case, logged_tick, .. } = &self.located.entry;
        let Some(Failure::Differs(Counterpart::Recorded, difference)) = &self.failure else {
            return None;
        };
        let (tick, [law, log]) =
            ((*logged_tick)?, difference.frames.each_ref().map(Option::as_ref));
        let mut all = misses(case, &self.terms, [law?, log?], |_, _| true);
        let wanted = all.iter().position(|it| it.site().unit == unit).unwrap_or(0);
        self.failure = Some((wanted < all.len()).then(|| all.remove(wanted))?);
        let others = all.iter().filter_map(|it| it.site().unit).join(", ");
        let how = format!("`--tick {tick} --unit ID` explains each.");
        (!others.is_empty()).then(|| format!("Other units that miss in this tick: {others}. {how}"))
    }

    pub fn explanation(&self, is_full: bool) -> Vec<String> {
        let explain = |failure| {
            explain::in_full(
                &self.located.entry.case,
                failure,
                self.narration(is_full),
                self.provenance(),
            )
        };
        self.failure.as_ref().map_or_else(|| vec![self.verdict()], explain)
    }

    /// The outcome of whatever stood as the reference. A program that failed has none.
    pub fn trusted_outcome(&self) -> Frames<'_> {
        match self.program {
            Some(_) => frames_in(self.expected.as_deref().unwrap_or_default()),
            None => self.located.entry.case.outcome(),
        }
    }

    fn narration(&self, is_full: bool) -> Narration {
        let logged_tick = self.located.entry.logged_tick;
        Narration { is_full, is_beside_program: self.program.is_some(), logged_tick }
    }

    /// Says that the working is not that of the program, and where its outcome leaves the kind's own law.
    fn provenance(&self) -> Vec<String> {
        let case = &self.located.entry.case;
        let stand_in = self.program.as_ref().zip(self.expected.as_ref());
        let Some((program, outcome)) = stand_in.filter(|_| !case.kind().is_foreign) else {
            return Vec::new();
        };
        let mut lockstep = Lockstep::new(case, &self.terms);
        let how = match lockstep.first_failure(
            Counterpart::Program,
            case.outcome(),
            frames_in(outcome),
            |_| {},
        ) {
            None => "The built-in law and the program agree on this case.".to_owned(),
            Some(failure) => format!("The built-in law and the program differ, first at {failure}"),
        };
        vec![
            format!(
                "The working below is the built-in law's, and not that of the program `{program}`."
            ),
            how,
        ]
    }

    /// The verdict, and the reference's working in a frame: by default the one that differs.
    pub fn working(&self, frame: Option<usize>, unit: Option<u64>, is_full: bool) -> Vec<String> {
        let frame = frame.or_else(|| self.failure.as_ref()?.site().frame).unwrap_or(0);
        let working = narrate::working(
            &self.located.entry.case,
            Site { frame: Some(frame), unit },
            self.narration(is_full),
        );
        let nothing = match &self.program {
            _ if self.located.entry.case.is_game() => {
                "A simulation has no working. `view` shows its states."
            }
            _ if self.located.entry.case.kind().is_foreign => {
                "Only the program knows this kind's law, so there is no working."
            }
            Some(_) => "The built-in law does nothing there.",
            None => "The reference does nothing there.",
        };
        let working = working.into_iter().pad_using(1, |_| nothing.to_owned()).collect();
        let paragraphs = [vec![self.verdict()], self.provenance(), working];
        paragraphs.into_iter().filter(|it| !it.is_empty()).collect_vec().join(&String::new())
    }
}
