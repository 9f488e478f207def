//! From the lines of a log to its ticks.

use std::iter::Peekable;
use std::sync::Arc;

use itertools::Itertools;
use serde::de::IgnoredAny;
use twinstep_observe::limits::Invalid;

use crate::base::documents::{Document, Documents};
use crate::base::error::Error;
use crate::base::json;
use crate::base::text::one_line;
use crate::kind::log_format::{LogFormat, LogReader, LoggedTick};

/// After this many refusals a log is read no further.
const MAX_REFUSALS: usize = 10;
/// The most lines of text above a header.
const MAX_BANNER_LINES: usize = 10_000;

/// A tick, and where it was read.
pub struct Line {
    pub tick: LoggedTick,
    pub place: String,
    /// The number of its line.
    pub number: usize,
    /// That of its header's line, since a file may join several logs.
    pub header: usize,
    pub bytes: usize,
    pub written: Written,
}

/// The text from which a tick was read.
#[derive(Clone, Default)]
pub struct Written {
    pub file: Arc<str>,
    pub header: Arc<str>,
    pub earlier: Arc<str>,
    pub later: Arc<str>,
}

/// The ticks of a log, read as they are wanted. A bad line is an error in its place, and so is
/// a cut, as an [`Error::Unverified`].
pub struct Ticks {
    /// That of its latest tick.
    pub written: Written,
    format: Arc<dyn LogFormat>,
    documents: Peekable<Documents>,
    /// `None` after a header that was refused.
    reader: Option<Box<dyn LogReader>>,
    refusals: usize,
    header: usize,
    /// The lines of the headers that have been read, until someone takes them.
    pub headers: Vec<usize>,
    /// What there is to say of how the log ended.
    pub warning: Option<String>,
}

/// Documents that are no log.
pub struct NoLog {
    /// The first line, if it is text. The text that follows it has been skipped.
    pub text: Option<Document>,
    pub rest: Peekable<Documents>,
}

impl Ticks {
    /// The ticks of `documents`, if their first object is a header and is not ruled out by `is_other`.
    pub fn open(
        format: &Arc<dyn LogFormat>,
        documents: Documents,
        is_other: impl Fn(&Document) -> bool,
    ) -> Result<Self, Box<NoLog>> {
        let mut documents = documents.peekable();
        let text = skip_text(format.as_ref(), &mut documents);
        let Some(first) = header(format.as_ref(), &mut documents).filter(|it| !is_other(it)) else {
            return Err(Box::new(NoLog { text, rest: documents }));
        };
        Ok(Self {
            written: Written { file: first.file.as_str().into(), ..Written::default() },
            format: format.clone(),
            documents,
            reader: None,
            refusals: 0,
            header: 0,
            headers: Vec::new(),
            warning: None,
        })
    }

    /// The line's tick, unless it is a header or starts the banner above one.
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
            (self.header, self.written.header) = (line.line, line.text.as_str().into());
            self.headers.push(line.line);
            return Ok(None);
        }
        let format = self.format.as_ref();
        if is_text(format, line) {
            skip_text(format, &mut self.documents);
            if header(format, &mut self.documents).is_some() {
                return Ok(None);
            }
        }
        line.check_not_cut_off(&mut self.documents)?;
        match serde_json::from_str::<IgnoredAny>(line.text.trim_end()) {
            Err(error) => {
                let place = format!("{}:{}:{}", line.file, line.line, error.column());
                let problem = one_line(&json::with_excerpt(&error, &line.text), 400);
                Err(Error::input(place, problem + "; a log has one whole frame to a line"))
            }
            Ok(_) => refusal.map_or(Ok(None), |refusal| Err(refuse(refusal))),
        }
    }
}

fn is_text(format: &dyn LogFormat, line: &Document) -> bool {
    !line.starts_an_object() && !format.resembles(&line.text)
}

/// Skips as much text as a banner may have, and gives its first line.
fn skip_text(format: &dyn LogFormat, documents: &mut Peekable<Documents>) -> Option<Document> {
    let text = documents.peeking_take_while(|it| it.as_ref().is_ok_and(|it| is_text(format, it)));
    text.take(MAX_BANNER_LINES).flatten().reduce(|first, _| first)
}

/// The next line, if it is a header.
fn header<'a>(
    format: &dyn LogFormat,
    documents: &'a mut Peekable<Documents>,
) -> Option<&'a Document> {
    documents.peek()?.as_ref().ok().filter(|line| format.open(&line.text).is_some())
}

impl Iterator for Ticks {
    type Item = Result<Line, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.refusals < MAX_REFUSALS {
            let document = match self.documents.next()? {
                Err(error) => return Some(Err(error)),
                Ok(document) => document,
            };
            let (number, bytes) = (document.line, document.text.len());
            match self.read(&document) {
                Ok(Some(tick)) => {
                    let later = document.text.as_str().into();
                    self.written.earlier = std::mem::replace(&mut self.written.later, later);
                    return Some(Ok(Line {
                        written: self.written.clone(),
                        tick,
                        place: document.place(),
                        number,
                        header: self.header,
                        bytes,
                    }));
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
