//! Choosing the ticks of a log that its page holds.

use std::path::Path;

use itertools::Itertools;

use crate::base::error::Error;
use crate::evidence::class::Class;
use crate::pages::Page;
use crate::pages::draw::Window;
use crate::runs::gate::Gate;
use crate::store::read::Located;

/// By default a page holds so many ticks, and so much of a log's text. A real match is within both.
const MOST_TICKS: usize = 20_000;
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
        let from = window.from.unwrap_or(0) as u64;
        let (mut ticks, mut bytes, mut goes_on) = (Vec::<Located>::new(), 0, false);
        let tick_of = |located: &Located| located.entry.logged_tick.unwrap_or_default();
        for located in read.filter_ok(|located| tick_of(located) >= from) {
            let (located, span) = (located?, ticks.first().zip(ticks.last()));
            bytes += located.bytes;
            goes_on = span.is_some_and(|(first, last)| {
                tick_of(&located) <= tick_of(last)
                    || match window.ticks {
                        Some(most) => tick_of(&located) - tick_of(first) >= most as u64,
                        None => ticks.len() >= MOST_TICKS || bytes > MOST_BYTES,
                    }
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
        let title = match ticks.as_slice() {
            [only] => only.place.clone(),
            _ => path.display().to_string(),
        };
        let ticks = ticks.into_iter().map(|it| it.entry).collect_vec();
        let mut page = Page::of_log(&title, &ticks, &self.terms);
        page.frames.is_cut = goes_on || first > first_tick;
        let not_against = |it| format!("The log is held to the built-in law, and not to `{it}`.");
        page.notices.extend(
            [inspection.other_engine, inspection.program.map(not_against), cut]
                .into_iter()
                .flatten(),
        );
        page.state_any_cut();
        Ok(page)
    }
}
