//! The page of a whole log: the law against what was logged, tick by tick.

use std::path::Path;

use itertools::Itertools;

use super::blank_page;
use crate::base::error::Error;
use crate::base::text::counted;
use crate::compare::lockstep::frames_in;
use crate::evidence::class::Class;
use crate::kind::scene::{Prop, Shape};
use crate::pages::Page;
use crate::pages::draw::{Window, draw_pair};
use crate::pages::frames::{FrameList, FramePair};
use crate::runs::gate::Gate;
use crate::store::read::Located;

/// By default a page holds so many ticks, gaps included, and so much of a log's text. A real match is within both.
const MOST_TICKS: u64 = 20_000;
const MOST_BYTES: usize = 64 << 20;

impl Gate {
    /// The page of the log at `path`, or else of the first case there that fails.
    pub(crate) fn page_of(&self, path: &Path, window: Window) -> Result<Page, Error> {
        let mut read = self.candidates(path)?.peekable();
        let first_tick = read.peek().and_then(|it| it.as_ref().ok()?.entry.logged_tick);
        let Some(first_tick) = first_tick.filter(|_| !path.is_dir()) else {
            return self.page(&self.first_failing(read)?, window);
        };
        let mut cut = None;
        let read = read.filter(|located| {
            let Err(Error::Unverified(notice)) = located else { return true };
            cut = Some(format!("{notice}."));
            false
        });
        let (from, most) =
            (window.from.unwrap_or(0) as u64, window.ticks.map_or(MOST_TICKS, |it| it as u64));
        let (mut ticks, mut bytes, mut goes_on) = (Vec::<Located>::new(), 0, false);
        let tick_of = |located: &Located| located.entry.logged_tick.unwrap_or_default();
        for located in read.filter_ok(|located| tick_of(located) >= from) {
            let (located, span) = (located?, ticks.first().zip(ticks.last()));
            bytes += located.bytes;
            goes_on = span.is_some_and(|(first, last)| {
                tick_of(&located) <= tick_of(last)
                    || tick_of(&located) - tick_of(first) >= most
                    || bytes > MOST_BYTES && window.ticks.is_none()
            });
            if goes_on {
                break;
            }
            ticks.push(located);
        }
        let missing =
            || Error::input(path.display(), format!("the log has no tick from {from} on"));
        let first = tick_of(ticks.first().ok_or_else(missing)?);
        let inspection = self.first_failing(ticks.iter().cloned().map(Ok))?;
        let shown = tick_of(&inspection.located);
        // Where the engine fails on a tick, that is the page, and not the log's own misses.
        let is_of_log = inspection.failure.as_ref().is_none_or(|it| it.class() == Class::Recording);
        if !is_of_log {
            let mut page = self.page(&inspection, Window::default())?;
            page.notices
                .push(format!("The engine fails on the log's tick {shown}, which alone is shown."));
            page.notices.extend(cut);
            return Ok(page);
        }
        let mut page = blank_page(&inspection);
        page.frames = FrameList::starting_at(first as usize);
        page.frames.is_cut = goes_on || first > first_tick;
        page.first_difference = page.first_difference.map(|_| shown as usize);
        let missed = self.play(&ticks, &mut page);
        if ticks.len() > 1 {
            let first = inspection.failure.map(|it| format!("; first in tick {shown}, {it}"));
            let (ticks, first) = (counted(ticks.len() as u64, "tick"), first.unwrap_or_default());
            page.verdict = format!("{missed} of {ticks} have a miss{first}");
            (page.title, page.engine) = (path.display().to_string(), "the log".to_owned());
        }
        page.notices.extend(cut);
        page.state_any_cut();
        Ok(page)
    }

    /// Gives the page every tick, and counts those that differ.
    fn play(&self, ticks: &[Located], page: &mut Page) -> usize {
        let (mut props, mut standing) = (Vec::new(), Vec::<(Shape, usize)>::new());
        let mut missed = 0;
        for Located { entry, .. } in ticks {
            let (case, tick) = (&entry.case, entry.logged_tick.unwrap_or_default() as usize);
            let law = Vec::from_iter(case.outcome());
            let log = entry.recording.as_ref().and_then(|it| it.over(frames_in(&law)).next());
            let pair = draw_pair(case, &self.terms, [law.first(), log.as_ref()], None);
            missed += usize::from(pair.tolerated != [""]);
            (page.frames.end()..tick).for_each(|_| page.frames.push(FramePair::default()));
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
        missed
    }
}
