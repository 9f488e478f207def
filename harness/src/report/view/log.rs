//! Choosing the ticks of a log that its page holds.

use std::iter::Peekable;
use std::path::Path;

use itertools::Itertools;

use crate::base::documents::file_and_line;
use crate::base::error::Error;
use crate::evidence::class::Class;
use crate::pages::Page;
use crate::pages::draw::Window;
use crate::runs::gate::Gate;
use crate::store::read::Located;

/// By default a page holds so many ticks, and so much of a log's text. A real match is within both.
const MOST_TICKS: usize = 20_000;
const MOST_BYTES: usize = 64 << 20;

fn tick_of(located: &Located) -> u64 {
    located.entry.logged_tick.unwrap_or_default()
}

fn line_of(located: &Located) -> usize {
    file_and_line(&located.place).1.unwrap_or_default()
}

/// As many rising ticks as a page holds, or the `most` that are asked for, and whether their log goes on.
fn next_part(
    read: &mut Peekable<impl Iterator<Item = Result<Located, Error>>>,
    most: Option<usize>,
) -> Result<(Vec<Located>, bool), Error> {
    let (mut ticks, mut bytes) = (Vec::new(), 0);
    while let Some(next) = read.peek() {
        if let (Ok(next), Some(first), Some(last)) = (next, ticks.first(), ticks.last()) {
            bytes += next.bytes;
            let rises = tick_of(next) > tick_of(last);
            let is_full = || match most {
                Some(most) => tick_of(next) - tick_of(first) >= most as u64,
                None => ticks.len() >= MOST_TICKS || bytes > MOST_BYTES,
            };
            if !rises || is_full() {
                return Ok((ticks, rises));
            }
        }
        ticks.extend(read.next().transpose()?);
    }
    Ok((ticks, false))
}

impl Gate {
    /// The page of the log at `path`, or else of the first case there that fails. Of a file that no page
    /// holds, it takes the part at `line`, or else the first part that fails.
    pub(crate) fn page_of(
        &self,
        path: &Path,
        window: Window,
        line: Option<usize>,
    ) -> Result<Page, Error> {
        let mut read = self.candidates(path)?.peekable();
        let first_tick = read.peek().and_then(|it| it.as_ref().ok()?.entry.logged_tick);
        let Some(first_tick) = first_tick.filter(|_| !path.is_dir()) else {
            let no_log = || Error::input(path.display(), "--line is for a log, and this is none");
            return line
                .map_or_else(|| self.page(&self.first_failing(read)?, window), |_| Err(no_log()));
        };
        let mut cut = None;
        let read = read.filter(|located| {
            let Err(Error::Unverified(notice)) = located else { return true };
            cut = Some(format!("{notice}."));
            false
        });
        let from = window.from.unwrap_or(0) as u64;
        let is_wanted =
            |it: &Located| tick_of(it) >= from && line.is_none_or(|line| line_of(it) >= line);
        let (mut read, mut chosen, mut has_others) =
            (read.filter_ok(is_wanted).peekable(), None, false);
        while read.peek().is_some() {
            let (ticks, goes_on) = next_part(&mut read, window.ticks)?;
            let inspection = self.first_failing(ticks.iter().cloned().map(Ok))?;
            let mut last = tick_of(&ticks[ticks.len() - 1]);
            has_others |= chosen.is_some() || !goes_on && read.peek().is_some();
            if inspection.failure.is_some() || line.is_some() {
                chosen = Some((ticks, goes_on, inspection));
                break;
            }
            chosen.get_or_insert((ticks, goes_on, inspection));
            // Only the next log has the ticks that are asked for again.
            let mut rises = |it: &Located| std::mem::replace(&mut last, tick_of(it)) < last;
            while window.ticks.is_some()
                && read.next_if(|it| it.as_ref().map_or(true, &mut rises)).is_some()
            {}
        }
        drop(read);
        let start = line.map_or(format!("tick {from}"), |line| format!("line {line}"));
        let missing =
            || Error::input(path.display(), format!("the log has no tick from {start} on"));
        let (ticks, goes_on, inspection) = chosen.ok_or_else(missing)?;
        let (first, shown) = (tick_of(&ticks[0]), tick_of(&inspection.located));
        let which = (has_others && line.is_none()).then(|| {
            let [from, to] = [&ticks[0], &ticks[ticks.len() - 1]].map(line_of);
            let why = match inspection.failure {
                Some(_) => "the first part of the file that has a miss",
                None => "and no other part of the file that was asked for has a miss",
            };
            format!("These are lines {from} to {to}, {why}. `view --line N` starts at any line.")
        });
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
        let notices = [which, inspection.other_engine, inspection.program.map(not_against), cut];
        page.notices.extend(notices.into_iter().flatten());
        page.state_any_cut();
        Ok(page)
    }
}
