//! From the lines of a log to its ticks.

use std::iter::Peekable;
use std::sync::Arc;

use serde::de::IgnoredAny;
use twinstep_observe::limits::Invalid;

use crate::base::documents::{Document, Documents};
use crate::base::error::Error;
use crate::base::json;
use crate::base::text::one_line;
use crate::model::log_format::{LogFormat, LogReader, LoggedTick};

/// After this many refusals a log is read no further.
const MAX_REFUSALS: usize = 10;

/// A tick, and where it was read.
pub struct Line {
    pub tick: LoggedTick,
    pub place: String,
    /// The number of its line.
    pub number: usize,
    pub bytes: usize,
}

/// The ticks of a log, read as they are wanted. A bad line is an error in its place.
pub struct Ticks {
    format: Arc<dyn LogFormat>,
    documents: Peekable<Documents>,
    /// `None` after a header that was refused.
    reader: Option<Box<dyn LogReader>>,
    refusals: usize,
    /// What there is to say of how the log ended.
    pub warning: Option<String>,
}

impl Ticks {
    /// The ticks of `documents` if they start with a header, and otherwise the documents again.
    pub fn open(
        format: &Arc<dyn LogFormat>,
        mut documents: Peekable<Documents>,
    ) -> Result<Self, Box<Peekable<Documents>>> {
        if !matches!(documents.peek(), Some(Ok(first)) if format.open(&first.text).is_some()) {
            return Err(Box::new(documents));
        }
        Ok(Self { format: format.clone(), documents, reader: None, refusals: 0, warning: None })
    }

    /// The line's tick, unless it is a header or is cut off.
    fn read(&mut self, line: &Document) -> Result<Option<LoggedTick>, Error> {
        let refuse = |invalid: Invalid| {
            Error::input(
                format!("{}:{}", line.file, line.line),
                one_line(&invalid.to_string(), 600),
            )
        };
        // Nearly every line is a tick, so only one that is not is looked at further.
        let refusal = match self.reader.as_mut().map(|reader| reader.read(&line.text)) {
            Some(Ok(tick)) => return Ok(Some(tick)),
            Some(Err(refusal)) => Some(refusal),
            None => None,
        };
        if let Some(opened) = self.format.open(&line.text) {
            self.reader = None;
            self.reader = Some(opened.map_err(refuse)?);
            return Ok(None);
        }
        match serde_json::from_str::<IgnoredAny>(line.text.trim_end()) {
            Err(error) if error.is_eof() && self.is_at_end() => {
                self.warning = Some(format!("{} is cut off, and is left out", line.place()));
                Ok(None)
            }
            Err(error) => {
                let place = format!("{}:{}:{}", line.file, line.line, error.column());
                let problem = one_line(&json::with_excerpt(&error, &line.text), 400);
                Err(Error::input(place, problem + "; a log has one whole frame to a line"))
            }
            Ok(_) => refusal.map_or(Ok(None), |refusal| Err(refuse(refusal))),
        }
    }

    fn is_at_end(&mut self) -> bool {
        self.documents.peek().is_none_or(|next| next.as_ref().is_err_and(Error::is_cut_off))
    }
}

impl Iterator for Ticks {
    type Item = Result<Line, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.refusals < MAX_REFUSALS {
            let document = match self.documents.next()? {
                Err(error) if error.is_cut_off() => {
                    self.warning = Some(format!("{error}; the lines before that are read"));
                    return None;
                }
                Err(error) => return Some(Err(error)),
                Ok(document) => document,
            };
            let (number, bytes) = (document.line, document.text.len());
            match self.read(&document) {
                Ok(Some(tick)) => {
                    return Some(Ok(Line { tick, place: document.place(), number, bytes }));
                }
                Ok(None) => {}
                Err(error) => {
                    self.refusals += 1;
                    if self.refusals == MAX_REFUSALS {
                        let file = document.file;
                        self.warning =
                            Some(format!("{file}: reading stopped after {MAX_REFUSALS} refusals"));
                    }
                    return Some(Err(error));
                }
            }
        }
        None
    }
}
