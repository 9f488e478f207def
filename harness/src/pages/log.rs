//! The page of a log: the law against what was logged, tick by tick.

use std::collections::HashSet;

use super::draw::draw_pair;
use super::frames::FrameList;
use super::{Explanation, Page, Standing};
use crate::base::text::counted;
use crate::compare::explain;
use crate::compare::lockstep::frames_in;
use crate::compare::misses::misses;
use crate::compare::narrate::Narration;
use crate::kind::scene::{Prop, Shape};
use crate::kind::terms::Terms;
use crate::store::entry::Entry;

/// An explanation costs several runs of its tick. So many misses get one, and then only each unit's
/// first in each field, up to the second number in all.
const EXPLAINED: [usize; 2] = [300, 1_000];

impl Page {
    /// `ticks` are a log's, at least one, in rising order. The page claims nothing of those between.
    pub fn of_log(title: &str, ticks: &[Entry], terms: &Terms) -> Self {
        let tick_of = |entry: &Entry| entry.logged_tick.unwrap_or_default() as usize;
        let mut page = Self::new(&ticks[0], "the log", None, Vec::new());
        (page.title, page.sides[1]) = (title.to_owned(), "log".to_owned());
        page.frames = FrameList::starting_at(tick_of(&ticks[0]));
        page.frames.is_cut = false;

        let (mut props, mut standing) = (Vec::new(), Vec::<(Shape, usize)>::new());
        let (mut missed, mut explained, mut unexplained) = (0, 0, 0);
        let mut seen = HashSet::new();
        let mut is_wanted = |unit, field| {
            let is_wanted = explained < EXPLAINED[usize::from(seen.insert((unit, field)))];
            *(if is_wanted { &mut explained } else { &mut unexplained }) += 1;
            is_wanted
        };
        for entry in ticks {
            let (case, tick) = (&entry.case, tick_of(entry));
            let law = Vec::from_iter(case.outcome());
            let log = entry.recording.as_ref().and_then(|it| it.over(frames_in(&law)).next());
            let pair = draw_pair(case, terms, [law.first(), log.as_ref()], None);
            if let Some((law, log)) =
                law.first().zip(log.as_ref()).filter(|_| pair.tolerated != [""])
            {
                if missed == 0 {
                    (page.standing, page.case) =
                        (Standing::Differs, Entry::from(case.clone()).to_text());
                }
                missed += 1;
                let narration =
                    Narration { logged_tick: entry.logged_tick, ..Narration::default() };
                for miss in misses(case, terms, [law, log], &mut is_wanted) {
                    let lines = explain::in_full(case, &miss, narration, Vec::new());
                    let explanation = Explanation::new(case, &miss, lines);
                    page.explanations.push(Explanation { tick: Some(tick), ..explanation });
                }
            }
            page.frames.skip_to(tick);
            page.frames.push(pair);

            // What stands for many ticks is written once.
            let stage = (case.kind().draw_stage)(case).into_iter();
            let mut shapes = Vec::from_iter(stage.flat_map(|it| it.props).map(|it| it.shape));
            let gone = standing.extract_if(.., |(shape, _)| !shapes.contains(shape));
            props.extend(gone.map(|(shape, since)| Prop { shape, frames: Some(since..tick) }));
            shapes.retain(|shape| standing.iter().all(|(other, _)| other != shape));
            standing.extend(shapes.into_iter().map(|shape| (shape, tick)));
        }
        let end = page.frames.end();
        props.extend(
            standing.into_iter().map(|(shape, since)| Prop { shape, frames: Some(since..end) }),
        );
        if let Some(stage) = &mut page.stage {
            stage.props = props;
        }
        let tally = format!("{missed} of {} have a miss", counted(ticks.len() as u64, "tick"));
        let first = page.explanations.first().map(|it| format!("; first in {}", it.headline));
        page.verdict = format!("{tally}{}", first.unwrap_or_default());
        page.tally = Some(tally);
        page.notices.extend((unexplained > 0).then(|| {
            format!(
                "Of the {} misses, {explained} are explained here: the first {}, and later ones in a new unit or field. \
                 `explain --tick TICK --unit ID` explains any.",
                explained + unexplained,
                EXPLAINED[0]
            )
        }));
        page
    }
}
