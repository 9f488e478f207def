//! The page of a whole log: the law against what was logged, tick by tick.

use std::path::Path;

use super::draw::draw_pair;
use super::{FramePair, Page};
use crate::base::error::Error;
use crate::base::text::counted;
use crate::compare::lockstep::frames_in;
use crate::model::scene::{Prop, Shape};
use crate::model::store::read::Located;
use crate::runs::gate::Gate;

/// A page holds so many ticks, gaps included, and so much of a log's text. A real match is within both.
const MOST_TICKS: u64 = 20_000;
const MOST_BYTES: usize = 64 << 20;

impl Gate {
    /// The page of the log at `path`, or else of the first case there that fails.
    pub(crate) fn page_of(&self, path: &Path) -> Result<Page, Error> {
        let mut read = self.candidates(path)?.peekable();
        let first_tick = read.peek().and_then(|it| it.as_ref().ok()?.entry.logged_tick);
        let Some(first_tick) = first_tick.filter(|_| !path.is_dir()) else {
            return self.page(&self.first_failing(read)?);
        };
        let (mut ticks, mut bytes, mut next) = (Vec::new(), 0, first_tick);
        let mut is_cut = false;
        for located in read {
            let located = located?;
            let tick = located.entry.logged_tick.unwrap_or_default();
            bytes += located.bytes;
            is_cut = tick < next || tick - first_tick >= MOST_TICKS || bytes > MOST_BYTES;
            if is_cut && !ticks.is_empty() {
                break;
            }
            next = tick + 1;
            ticks.push(located);
        }
        let inspection = self.first_failing(ticks.iter().cloned().map(Ok))?;
        let mut page = self.page(&inspection)?;
        let shown = inspection.located.entry.logged_tick.unwrap_or_default();
        page.first_frame = first_tick as usize;
        page.first_difference = page.first_difference.map(|_| shown as usize);
        if ticks.len() > 1 {
            let missed = self.play(&ticks, &mut page);
            let first = inspection.failure.map(|it| format!("; first in tick {shown}, {it}"));
            let (ticks, first) = (counted(ticks.len() as u64, "tick"), first.unwrap_or_default());
            page.verdict = format!("{missed} of {ticks} have a miss{first}");
            (page.title, page.engine) = (path.display().to_string(), "the log".to_owned());
        }
        if is_cut {
            page.verdict += &format!("; the page ends at tick {}, and the file goes on", next - 1);
        }
        Ok(page)
    }

    /// Gives the page every tick, and counts those that differ.
    fn play(&self, ticks: &[Located], page: &mut Page) -> usize {
        let (mut props, mut standing) = (Vec::new(), Vec::<(Shape, usize)>::new());
        let mut missed = 0;
        page.frames.clear();
        for Located { entry, .. } in ticks {
            let (case, tick) = (&entry.case, entry.logged_tick.unwrap_or_default() as usize);
            let law = Vec::from_iter(case.outcome());
            let log = entry.recording.as_ref().and_then(|it| it.over(frames_in(&law)).next());
            let pair = draw_pair(case, &self.terms, [law.first(), log.as_ref()], None);
            missed += usize::from(pair.tolerated != [""]);
            let gap = || FramePair { reference: None, engine: None, tolerated: Vec::new() };
            page.frames.resize_with(tick - page.first_frame, gap);
            page.frames.push(pair);

            // What stands for many ticks is written once.
            let stage = case.law().draw_stage(case).into_iter();
            let mut shapes = Vec::from_iter(stage.flat_map(|it| it.props).map(|it| it.shape));
            let gone = standing.extract_if(.., |(shape, _)| !shapes.contains(shape));
            props.extend(gone.map(|(shape, since)| Prop { shape, frames: Some(since..tick) }));
            shapes.retain(|shape| standing.iter().all(|(other, _)| other != shape));
            standing.extend(shapes.into_iter().map(|shape| (shape, tick)));
        }
        let end = page.first_frame + page.frames.len();
        props.extend(
            standing.into_iter().map(|(shape, since)| Prop { shape, frames: Some(since..end) }),
        );
        if let Some(stage) = &mut page.stage {
            stage.props = props;
        }
        missed
    }
}
