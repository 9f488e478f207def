//! From a path to its entries: a file, a folder, standard input, a built-in example, or the bytes
//! that libFuzzer left.

use std::fs::File;
use std::io::{self, Read};
use std::iter::once;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use twinstep_observe::limits::Invalid;
use walkdir::WalkDir;

use super::entry::{Entry, Reader};
use super::journal::is_in_use;
use super::name_of;
use super::ticks::{Line, NoLog, Ticks};
use crate::base::documents::{Document, Documents};
use crate::base::error::Error;
use crate::base::json;
use crate::base::text::one_line;
use crate::kind::definition::AnyKind;
use crate::kind::registry::Registry;

/// The file in which a campaign keeps its state.
pub const CAMPAIGN_FILE: &str = "campaign.json";
/// The file in which a gate leaves its summary.
pub const SUMMARY_FILE: &str = "summary.json";
pub const CASE_EXTENSIONS: &[&str] =
    &["json", "jsonl", "ndjson", "json.gz", "jsonl.gz", "ndjson.gz"];
const LINES_EXTENSIONS: &[&str] = &["jsonl", "ndjson", "jsonl.gz", "ndjson.gz"];
/// How libFuzzer's file names start.
const ARTIFACTS: [&str; 6] =
    ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"];

/// An entry, and where it was read.
#[derive(Clone, Debug)]
pub struct Located {
    pub place: String,
    pub entry: Entry,
    /// The length of its text.
    pub bytes: usize,
}

/// Entries as they are read. A bad one is an error in its place, and the rest follow. A file that
/// is cut off ends with an [`Error::Unverified`].
pub type Entries<'a> = Box<dyn Iterator<Item = Result<Located, Error>> + 'a>;

/// The entries at `path`. `kinds` are those that the user named, which says how to decode bytes.
pub fn entries<'a>(registry: &'a Registry, path: &Path, kinds: &'a [String]) -> Entries<'a> {
    entries_noting(registry, path, kinds, |_| {})
}

/// Like [`entries`]. `passed_over` hears of each file in a folder that is not read.
pub fn entries_noting<'a>(
    registry: &'a Registry,
    path: &Path,
    kinds: &'a [String],
    passed_over: impl Fn(&Path) + Clone + 'a,
) -> Entries<'a> {
    if path == Path::new("-") {
        return match Documents::open(path, false) {
            Ok(documents) => parsed(registry, documents),
            Err(error) => Box::new(once(Err(error))),
        };
    }
    if let Some(name) = path.to_str().and_then(|path| path.strip_prefix("example:")) {
        return example(registry, name);
    }
    if !path.is_dir() {
        return file_entries(registry, path, kinds);
    }
    let files = walk(path, passed_over.clone()).filter_ok(move |file| {
        let name = name_of(file);
        let is_record = [CAMPAIGN_FILE, SUMMARY_FILE].contains(&name.trim_end_matches(".gz"));
        let is_read = has_extension(file, CASE_EXTENSIONS) && !is_record
            || is_fuzzers(file) && !decoders(registry, file, kinds).is_empty();
        if !is_read {
            passed_over(file);
        }
        is_read
    });
    Box::new(files.flat_map(move |file| match file {
        Ok(file) => file_entries(registry, &file, kinds),
        Err(error) => Box::new(once(Err(error))),
    }))
}

/// The entries of a file that is held in memory.
pub fn in_memory(registry: &Registry, bytes: Vec<u8>) -> Entries<'_> {
    parsed(registry, Documents::new("the input", io::Cursor::new(bytes)))
}

/// The files under `folder` that have one of the extensions, by name. Hidden ones are left out.
pub fn files_in(
    folder: &Path,
    extensions: Vec<&'static str>,
) -> impl Iterator<Item = Result<PathBuf, Error>> + use<> {
    walk(folder, |_| {}).filter_ok(move |file| has_extension(file, &extensions))
}

/// The files under `folder`, by name. `hidden` hears of each hidden file or folder instead.
pub fn walk<F: Fn(&Path)>(
    folder: &Path,
    hidden: F,
) -> impl Iterator<Item = Result<PathBuf, Error>> + use<F> {
    let root = folder.to_owned();
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |e| {
            let is_hidden = e.depth() > 0 && e.file_name().as_encoded_bytes().starts_with(b".");
            if is_hidden {
                hidden(e.path());
            }
            !is_hidden
        })
        .filter_ok(|e| !e.file_type().is_dir() && !is_in_use(e.path()))
        .map(move |found| match found {
            Ok(found) => Ok(found.into_path()),
            Err(error) => {
                Err(Error::Io { path: error.path().unwrap_or(&root).into(), cause: error.into() })
            }
        })
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = name_of(path).to_ascii_lowercase();
    extensions.iter().any(|it| name.ends_with(&format!(".{}", it.to_ascii_lowercase())))
}

fn example<'a>(registry: &'a Registry, name: &str) -> Entries<'a> {
    let (place, examples) = (format!("example:{name}"), registry.examples());
    match examples.iter().find(|(known, _)| *known == name) {
        Some((_, text)) => parsed(registry, Documents::new(&place, text.as_bytes())),
        None => {
            let known = examples.iter().map(|(known, _)| known).join(", ");
            Box::new(once(Err(Error::input(place, format!("no such example; there are {known}")))))
        }
    }
}

fn file_entries<'a>(registry: &'a Registry, path: &Path, kinds: &[String]) -> Entries<'a> {
    let name = path.display().to_string();
    let is_by_line = has_extension(path, LINES_EXTENSIONS);
    let mut entries = match Documents::open(path, is_by_line) {
        Ok(documents) => parsed(registry, documents).peekable(),
        Err(error) => return Box::new(once(Err(error))),
    };
    let decoders = decoders(registry, path, kinds);
    match entries.peek() {
        Some(Ok(_)) => Box::new(entries),
        _ if !decoders.is_empty() => match decode(path, &decoders) {
            Ok(cases) => Box::new(cases.into_iter().map(Ok)),
            Err(error) => Box::new(once(Err(error))),
        },
        Some(Err(_)) => Box::new(entries),
        None => Box::new(once(Err(Error::input(
            name,
            "empty: expected a case, a vector, or a log with two ticks in a row",
        )))),
    }
}

fn parsed(registry: &Registry, documents: Documents) -> Entries<'_> {
    // A case may have the very fields that make a header.
    let is_case = |first: &Document| Entry::parse(registry, &first.text).is_ok();
    let NoLog { mut text, mut rest } = match &registry.logs {
        None => NoLog { text: None, rest: documents.peekable() },
        Some(format) => match Ticks::open(format, documents, is_case) {
            Ok(ticks) => return logged(ticks),
            Err(documents) => *documents,
        },
    };
    let (mut reader, mut place, mut is_over) = (Reader::new(registry), String::new(), false);
    Box::new(std::iter::from_fn(move || {
        while !is_over && let Some(document) = text.take().map(Ok).or_else(|| rest.next()) {
            let entry = document.and_then(|document| {
                place = document.place();
                // Only in JSON Lines does anything that follows text stand on its own.
                is_over = !document.is_line && !document.starts_an_object();
                parse(&mut reader, &document)
                    .or_else(|refusal| document.check_not_cut_off(&mut rest).and(Err(refusal)))
            });
            is_over |= matches!(entry, Err(Error::Unverified(_)));
            if let Some(entry) = entry.transpose() {
                return Some(entry);
            }
        }
        reader.end().err().filter(|_| !is_over).map(|invalid| Err(Error::input(&place, invalid)))
    }))
}

/// Each tick of a log that has a tick before it.
fn logged(ticks: Ticks) -> Entries<'static> {
    let entry = |Line { tick, place, bytes, .. }| match Entry::logged(tick) {
        Ok(entry) => Ok(Located { place, entry, bytes }),
        Err(invalid) => Err(Error::input(place, invalid)),
    };
    Box::new(ticks.filter_ok(|line| line.tick.is_paired).map(move |line| line.and_then(entry)))
}

/// The entry that `document` completes, unless it is only a part of one.
fn parse(reader: &mut Reader, document: &Document) -> Result<Option<Located>, Error> {
    let fields = json::fields(&document.text).map_err(|error| {
        let line =
            document.line + if document.is_line { 0 } else { error.line().saturating_sub(1) };
        let place = format!("{}:{line}:{}", document.file, error.column());
        let problem = one_line(&json::with_excerpt(&error, &document.text), 400);
        let hint = if document.is_line { "; JSON Lines has one whole case to a line" } else { "" };
        Error::input(place, problem + hint)
    })?;
    let refuse =
        |invalid: Invalid| Error::input(document.place(), one_line(&invalid.to_string(), 600));
    if reader.takes_as_history(&fields).map_err(refuse)? {
        return Ok(None);
    }
    let entry = reader.entry(fields).map_err(refuse)?;
    Ok(Some(Located { place: document.place(), entry, bytes: document.text.len() }))
}

/// Whether the file is named as libFuzzer names an artifact, or an input in its corpus.
fn is_fuzzers(path: &Path) -> bool {
    const SHA1_DIGITS: usize = 40;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_input = name.len() == SHA1_DIGITS && name.bytes().all(|b| b.is_ascii_hexdigit());
    is_input || path.extension().is_none() && ARTIFACTS.iter().any(|start| name.starts_with(start))
}

/// The kinds whose fuzz target may have written the file at `path`, if it looks like such a file.
fn decoders(registry: &Registry, path: &Path, named: &[String]) -> Vec<AnyKind> {
    let name_of = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    let target = path.parent().and_then(name_of).and_then(|folder| registry.kind(&folder).ok());
    let is_artifact =
        name_of(path).is_some_and(|name| ARTIFACTS.iter().any(|a| name.starts_with(a)));
    match target {
        _ if has_extension(path, CASE_EXTENSIONS) => Vec::new(),
        Some(kind) if named.is_empty() => vec![kind.clone()],
        _ if is_artifact || !named.is_empty() => registry.select(named).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// The cases that the fuzz targets of `kinds` make of the file, each followed by its twin.
fn decode(path: &Path, kinds: &[AnyKind]) -> Result<Vec<Located>, Error> {
    const MAX_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
        .map_err(Error::io(path))?;
    let cases = kinds.iter().map(|kind| kind.decode(&bytes));
    let with_twins = cases
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
        .flat_map(|case| case.and_twin());
    let place = path.display().to_string();
    let locate =
        |case| Located { place: place.clone(), entry: Entry::from(case), bytes: bytes.len() };
    Ok(with_twins.map(locate).collect())
}
