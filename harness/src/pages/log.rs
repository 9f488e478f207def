//! The page of a log: the law against what was logged, tick by tick.

use super::Page;
use super::draw::draw_pair;
use super::frames::FrameList;
use crate::base::text::counted;
use crate::compare::audit::unlike_stored;
use crate::compare::explain;
use crate::compare::lockstep::frames_in;
use crate::compare::narrate::Narration;
use crate::kind::scene::{Prop, Shape};
use crate::kind::terms::Terms;
use crate::store::entry::Entry;

impl Page {
    /// `ticks` are a log's, at least one, in rising order. The page claims nothing of those between.
    pub fn of_log(title: &str, ticks: &[Entry], terms: &Terms) -> Self {
        let tick_of = |entry: &Entry| entry.logged_tick.unwrap_or_default() as usize;
        let first_miss = ticks.iter().find_map(|entry| {
            Some((entry, unlike_stored(entry, [terms; 2], || entry.case.outcome())?))
        });
        let (shown, failure) = first_miss.map_or((&ticks[0], None), |(at, it)| (at, Some(it)));
        let explain = |it| explain::in_full(&shown.case, it, Narration::default(), Vec::new());
        let explanation = failure.as_ref().map(explain).unwrap_or_default();
        let mut page = Self::new(shown, "the log", failure.as_ref(), explanation);
        page.title = title.to_owned();
        page.frames = FrameList::starting_at(tick_of(&ticks[0]));
        page.frames.is_cut = false;
        page.first_difference = page.first_difference.map(|_| tick_of(shown));

        let (mut props, mut standing) = (Vec::new(), Vec::<(Shape, usize)>::new());
        let mut missed = 0;
        for entry in ticks {
            let (case, tick) = (&entry.case, tick_of(entry));
            let law = Vec::from_iter(case.outcome());
            let log = entry.recording.as_ref().and_then(|it| it.over(frames_in(&law)).next());
            let pair = draw_pair(case, terms, [law.first(), log.as_ref()], None);
            missed += usize::from(pair.tolerated != [""]);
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
        let first = failure.map(|it| format!("; first in tick {}, {it}", tick_of(shown)));
        let (ticks, first) = (counted(ticks.len() as u64, "tick"), first.unwrap_or_default());
        page.verdict = format!("{missed} of {ticks} have a miss{first}");
        page
    }
}
