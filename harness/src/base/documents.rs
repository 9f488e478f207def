//! Bytes to JSON documents: one to a file, or one to a line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::iter::Peekable;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::IgnoredAny;

use super::error::Error;

/// The most text that one document may have.
const MAX_TEXT_BYTES: usize = 64 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The text of one JSON value, and where it is.
pub struct Document {
    pub text: String,
    pub file: String,
    /// The line of the file on which `text` starts.
    pub line: usize,
    /// Whether it is one line of several, and so named by its line.
    pub is_line: bool,
}

/// The parts of a [place](Document::place).
pub fn file_and_line(place: &str) -> (&str, Option<usize>) {
    let split = place.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
    split.map_or((place, None), |(file, line)| (file, Some(line)))
}

impl Document {
    pub fn place(&self) -> String {
        if self.is_line { format!("{}:{}", self.file, self.line) } else { self.file.clone() }
    }

    /// Whether it starts as every case, vector, header and frame does.
    pub fn starts_an_object(&self) -> bool {
        starts_an_object(self.text.as_bytes())
    }

    /// An error if it is a line that stops short, and the last before the `rest`.
    pub fn check_not_cut_off(&self, rest: &mut Peekable<Documents>) -> Result<(), Error> {
        let text = self.text.trim_end();
        // A number that stops at its sign or its point is only called invalid.
        let stops_short = [text, &format!("{text}0")]
            .into_iter()
            .any(|text| serde_json::from_str::<IgnoredAny>(text).is_err_and(|it| it.is_eof()));
        match self.is_line && self.starts_an_object() && stops_short && rest.peek().is_none() {
            true => Err(cut_off(&self.file, format!("in line {}", self.line))),
            false => Ok(()),
        }
    }
}

fn starts_an_object(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"{")
}

/// No reader gives an [`Error::Unverified`] for any other reason.
fn cut_off(file: &str, place: String) -> Error {
    Error::Unverified(format!("{file} is cut off {place}, so only what comes before is read"))
}

/// The documents of a stream, read as they are wanted. It ends after an error.
pub struct Documents {
    file: String,
    reader: Option<Box<dyn BufRead + Send>>,
    lines_read: usize,
    by_line: bool,
}

impl Documents {
    /// JSON Lines.
    pub fn lines(file: &str, bytes: impl Read + Send + 'static) -> Self {
        Self { by_line: true, ..Self::new(file, bytes) }
    }

    /// JSON Lines if the first object is on one line, and otherwise one document. Any line of text
    /// above that object comes on its own.
    pub fn new(file: &str, bytes: impl Read + Send + 'static) -> Self {
        let reader: Box<dyn BufRead + Send> =
            Box::new(BufReader::with_capacity(1 << 16, decoded(bytes)));
        Self { file: file.to_owned(), reader: Some(reader), lines_read: 0, by_line: false }
    }

    /// The documents of a file, which may be gzipped, or of standard input if the path is `-`.
    pub fn open(path: &Path, is_by_line: bool) -> Result<Self, Error> {
        let (name, bytes) = match path == Path::new("-") {
            true => ("standard input".to_owned(), unzipped(io::stdin())),
            false => (path.display().to_string(), File::open(path).and_then(unzipped)),
        };
        Ok(Self { by_line: is_by_line, ..Self::new(&name, bytes.map_err(Error::io(path))?) })
    }

    fn read(&mut self, reader: &mut dyn BufRead) -> io::Result<Option<Document>> {
        let mut bytes = Vec::new();
        while bytes.trim_ascii().is_empty() && bytes.len() <= MAX_TEXT_BYTES {
            bytes.clear();
            if reader.take(MAX_TEXT_BYTES as u64 + 3).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            self.lines_read += 1;
            // Files that were joined have one each.
            let marks = bytes.chunks(3).take_while(|it| *it == BYTE_ORDER_MARK).count();
            bytes.drain(..3 * marks);
        }
        let is_line = self.by_line;
        if !is_line && starts_an_object(&bytes) {
            self.by_line = serde_json::from_slice::<IgnoredAny>(&bytes).is_ok();
            let room = (MAX_TEXT_BYTES + 3).saturating_sub(bytes.len());
            reader.take(if self.by_line { 0 } else { room as u64 }).read_to_end(&mut bytes)?;
        }
        let (file, line) = (self.file.clone(), self.lines_read);
        Ok(Some(Document { text: to_text(bytes, MAX_TEXT_BYTES)?, file, line, is_line }))
    }
}

impl Iterator for Documents {
    type Item = Result<Document, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = self.reader.take()?;
        let document = self.read(&mut reader).transpose()?;
        if document.is_ok() {
            self.reader = Some(reader);
        }
        let line = if self.by_line { format!(":{}", self.lines_read) } else { String::new() };
        let place = format!("{}{line}", self.file);
        Some(document.map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => {
                cut_off(&self.file, format!("in its gzip stream, after line {}", self.lines_read))
            }
            _ => Error::input(place, cause),
        }))
    }
}

/// Reads a text file of at most 64 MiB, in UTF-8 or in the encoding that its byte order mark names.
pub fn read_text(path: &Path) -> Result<String, Error> {
    read_at_most(path, MAX_TEXT_BYTES)
}

/// Like [`read_text`], with a limit of `most` bytes.
pub(crate) fn read_at_most(path: &Path, most: usize) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| decoded(file).take(most as u64 + 3).read_to_end(&mut bytes))
        .and_then(|_| to_text(bytes, most))
        .map_err(Error::io(path))
}

/// What gzip has compressed, if it has. No text starts as a gzip stream does.
fn unzipped(bytes: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    let mut bytes = BufReader::new(bytes);
    match bytes.fill_buf()?.first() {
        #[cfg(feature = "gzip")]
        Some(0x1f) => Ok(Box::new(super::gzip::Members::new(bytes))),
        _ => Ok(Box::new(bytes)),
    }
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

fn to_text(bytes: Vec<u8>, most: usize) -> io::Result<String> {
    let line_end = [b"\r\n".as_slice(), b"\n"].into_iter().find(|end| bytes.ends_with(end));
    if bytes.len() - line_end.map_or(0, <[u8]>::len) > most {
        return Err(io::Error::other(format!("too long: at most {} MiB", most >> 20)));
    }
    // Only free text can hold other bytes and still be a case, so replacing them changes no outcome.
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}
