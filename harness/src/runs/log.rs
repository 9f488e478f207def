//! The cases that an engine has been given, in case a failure turns out to need them.
//!
//! A generated case is remembered by its number, so the log reaches far back in little memory.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::round::Source;
use crate::kind::case::Case;
use crate::kind::origin::Relative;
use crate::triage::recurrence::Earlier;

/// The most cases that are remembered from round to round: those of a default check, and more.
const MAX_CASES: usize = 1 << 18;
/// The most text of those that cannot be generated again.
const MAX_BYTES: usize = 16 << 20;

pub enum Given {
    Generated { source: Arc<dyn Source>, number: u64, relative: Option<Relative> },
    Stored { case: Case, bytes: usize },
}

impl Given {
    fn case(&self) -> Option<Case> {
        match self {
            Self::Stored { case, .. } => Some(case.clone()),
            Self::Generated { source, number, relative } => {
                let item = source.item(*number).ok()?;
                match relative {
                    None => Some(item.entry.case),
                    Some(Relative::Echo) => source.echo(&item),
                    Some(Relative::Twin) => Some(item.entry.case.twin()?.case),
                }
            }
        }
    }

    fn bytes(&self) -> usize {
        const OVERHEAD: usize = 128;
        if let Self::Stored { bytes, .. } = self { bytes + OVERHEAD } else { 0 }
    }
}

#[derive(Default)]
pub struct Log {
    given: VecDeque<Given>,
    bytes: usize,
    /// How many cases came before those that are remembered.
    forgotten: usize,
    /// How many had been given when the engine last started afresh.
    fresh_from: usize,
}

impl Log {
    pub fn push(&mut self, given: Given) {
        self.bytes += given.bytes();
        self.given.push_back(given);
    }

    /// Notes that the engine starts afresh.
    pub fn restart(&mut self) {
        self.fresh_from = self.forgotten + self.given.len();
    }

    /// The stretch of the log that the engine has been given since it last started.
    pub fn since_start(&self) -> Range<usize> {
        self.fresh_from..self.forgotten + self.given.len()
    }

    pub fn stretch<'a>(&'a self, range: Range<usize>, rest_of_batch: &'a [Case]) -> impl Earlier {
        Stretch { log: self, range, rest_of_batch }
    }

    /// All that the engine has been given since it last started.
    pub fn whole(&self) -> impl Earlier {
        self.stretch(self.since_start(), &[])
    }

    /// Forgets what no failure can need any more, and what there is no room for.
    pub fn trim(&mut self) {
        while (self.forgotten < self.fresh_from
            || self.given.len() > MAX_CASES
            || self.bytes > MAX_BYTES)
            && let Some(oldest) = self.given.pop_front()
        {
            self.bytes -= oldest.bytes();
            self.forgotten += 1;
        }
    }
}

struct Stretch<'a> {
    log: &'a Log,
    range: Range<usize>,
    rest_of_batch: &'a [Case],
}

impl Earlier for Stretch<'_> {
    fn count(&self) -> usize {
        self.range.len()
    }

    fn last(&self, count: usize) -> Vec<Case> {
        let Log { given, forgotten, .. } = self.log;
        let start = self.range.end - count.min(self.range.len());
        let known = start.saturating_sub(*forgotten)..self.range.end.saturating_sub(*forgotten);
        given.range(known).filter_map(Given::case).collect()
    }

    fn rest_of_batch(&self) -> &[Case] {
        self.rest_of_batch
    }
}
