//! What a file holds: a case, perhaps with its known outcome and the cases that must come before it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use twinstep_observe::limits::Invalid;

use super::history;
use super::outcome::{Strictness, parse_outcome, write_outcome};
use crate::base::json::{self, Fields};
use crate::base::text::one_line;
use crate::kind::case::{Case, Frame, Frames};
use crate::kind::law::Recorded;
use crate::kind::log_format::{LoggedTick, OBSERVED};
use crate::kind::recipe::{Recipe, StoredRecipe};
use crate::kind::registry::Registry;
use crate::kind::tagging::{DRAWS, FOUND_ON};

/// The newest format of cases and vectors.
pub const FORMAT: u64 = 1;

/// A stored case.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The case.
    pub case: Case,
    /// Its free text.
    pub note: Option<String>,
    /// The cases that a fresh engine gets first.
    pub history: Vec<Case>,
    pub(crate) outcome: Option<Vec<Frame>>,
    /// The program whose outcome that is, if it is not the law's. It then binds only the engine.
    pub(crate) author: Option<Arc<Author>>,
    pub(crate) recording: Option<Recording>,
    /// Its tick, if it was read from a log.
    pub logged_tick: Option<u64>,
    pub(crate) found_on: Option<Arc<FoundOn>>,
}

/// The engine that failed a case, when the case was saved. Its flags are shown, and never run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FoundOn {
    /// The name in its greeting.
    pub engine: String,
    /// The flags that chose it and what it was compared with.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub flags: String,
    /// What stood in for the kind's own reference, if anything did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    /// The field that differed, without its indices.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

impl FoundOn {
    /// The reference that failed the case, unless that was its kind's own. Release 0.1.0 has it only
    /// among the flags.
    pub fn reference(&self) -> Option<String> {
        let mut flags = shell_words::split(&self.flags).unwrap_or_default().into_iter();
        self.against
            .clone()
            .or_else(|| flags.by_ref().find(|it| it == "--against").and(flags.next()))
    }
}

impl fmt::Display for FoundOn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "“{}”", one_line(&self.engine, 200))?;
        if self.flags.is_empty() { Ok(()) } else { write!(f, " ({})", one_line(&self.flags, 400)) }
    }
}

/// What a case's file says about it, and that changes no outcome.
#[derive(Default)]
pub(crate) struct Remarks {
    note: Option<String>,
    found_on: Option<Arc<FoundOn>>,
}

/// A program that stood as the reference when a vector was made.
#[derive(Debug)]
pub(crate) struct Author {
    pub name: String,
    /// The fields that its outcomes have, if not all.
    pub fields: Option<BTreeSet<String>>,
}

/// What was observed to happen in a case.
#[derive(Clone)]
pub(crate) struct Recording {
    observed: Box<RawValue>,
    recorded: Arc<Recorded<Frame>>,
}

impl Recording {
    fn parse(case: &Case, observed: &RawValue) -> Result<Self, Invalid> {
        let recorded = Arc::new((case.kind().recorded)(case, observed.get())?);
        Ok(Self { observed: observed.to_owned(), recorded })
    }

    /// `frames`, with each observed value in its place.
    pub fn over<'a>(&'a self, frames: Frames<'a>) -> Frames<'a> {
        Box::new(frames.enumerate().map(|(number, frame)| {
            if frame.is_untyped() { frame } else { (self.recorded)(number, &frame) }
        }))
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.observed.fmt(f)
    }
}

impl From<Case> for Entry {
    fn from(case: Case) -> Self {
        Self {
            case,
            note: None,
            history: Vec::new(),
            outcome: None,
            author: None,
            recording: None,
            logged_tick: None,
            found_on: None,
        }
    }
}

impl Entry {
    /// Reads a case or a vector, and checks it against its law's limits.
    pub fn parse(registry: &Registry, text: &str) -> Result<Self, Invalid> {
        let mut reader = Reader::new(registry);
        let mut documents = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
        let mut rest = text;
        while let Some(Ok(document)) = documents.next()
            && reader.takes_as_history(&split(document.get())?)?
        {
            rest = &text[documents.byte_offset()..];
        }
        reader.entry(split(rest)?)
    }

    /// A tick of a log, with the logged state as its recording.
    pub(crate) fn logged(LoggedTick { tick, case, .. }: LoggedTick) -> Result<Self, Invalid> {
        let observed = serde_json::from_str(OBSERVED).expect("it is JSON");
        let recording = Some(Recording::parse(&case, observed)?);
        Ok(Self { recording, logged_tick: Some(tick), ..case.into() })
    }

    /// A case whose outcome is known already, so that only the engine is asked.
    pub(crate) fn answered(case: Case, outcome: Vec<Frame>) -> Self {
        let author = Some(Arc::new(Author { name: String::new(), fields: None }));
        Self { outcome: Some(outcome), author, ..case.into() }
    }

    fn from_fields(registry: &Registry, mut fields: Fields) -> Result<Self, Invalid> {
        let is_plain = fields.iter().any(|(name, _)| name == "kind");
        let Some(case) = (!is_plain).then(|| json::take(&mut fields, "case")).flatten() else {
            let (case, Remarks { note, found_on }) = case_from_fields(registry, fields)?;
            return Ok(Self { note, found_on, ..case.into() });
        };
        let outer_note = take_envelope(&mut fields)?.note;
        let (author, is_foreign) = take_author(&mut fields)?;
        let registry = if is_foreign { &registry.for_foreign_kinds() } else { registry };
        let is_partial = author.as_ref().is_some_and(|author| author.fields.is_some());
        let strictness = if is_partial { Strictness::Lenient } else { Strictness::Typed };
        let (case, Remarks { note, found_on }) =
            parse_case(registry, case.get()).map_err(|e| e.inside("case"))?;
        let mut entry = Self {
            note: note.or(outer_note),
            found_on,
            author: author.map(Arc::new),
            ..case.into()
        };
        for (name, value) in fields {
            match name.as_str() {
                "outcome" => parse_outcome(entry.case.kind(), value, strictness)
                    .map(|o| entry.outcome = Some(o)),
                "history" => history::parse(registry, value, &mut entry.history),
                "observed" => {
                    Recording::parse(&entry.case, value).map(|r| entry.recording = Some(r))
                }
                "source" => Ok(()),
                _ => Err(Invalid::new(
                    "",
                    "unknown field, expected `case`, `outcome`, `against`, `history` or `observed`",
                )),
            }
            .map_err(|invalid| invalid.inside(name))?;
        }
        Ok(entry)
    }

    /// The entry as JSON: a plain case where it has neither an outcome nor a history.
    pub fn to_value(&self) -> Value {
        self.to_value_after(history::items(&self.history).collect())
    }

    fn to_value_after(&self, history: Vec<Value>) -> Value {
        let mut case = if self.found_on.is_some() {
            self.case.to_editable_value()
        } else {
            self.case.to_value()
        };
        if let (Some(note), Some(fields)) = (&self.note, case.as_object_mut()) {
            fields.shift_insert(1, "note".to_owned(), note.as_str().into());
        }
        if let (Some(found_on), Some(fields)) = (&self.found_on, case.as_object_mut()) {
            fields.insert(FOUND_ON.to_owned(), json!(found_on.as_ref()));
        }
        if history.is_empty() && self.outcome.is_none() && self.recording.is_none() {
            return case;
        }
        let outcome = self.outcome.as_ref().map(|frames| match frames.as_slice() {
            [only] if !self.case.kind().framed => only.to_value(),
            frames => json!({ "frames": frames.iter().map(Frame::to_value).collect_vec() }),
        });
        let history = (!history.is_empty()).then(|| history.into());
        let observed = self
            .recording
            .as_ref()
            .map(|recording| serde_json::to_value(&recording.observed).unwrap_or_default());
        let author = self.author.as_deref();
        let parts = [
            ("against", author.map(|author| json!(author.name))),
            ("fields", author.and_then(|author| author.fields.as_ref()).map(|names| json!(names))),
            ("generates", author.filter(|_| self.case.kind().is_foreign).map(|_| json!(true))),
            ("history", history),
            ("case", Some(case)),
            ("outcome", outcome),
            ("observed", observed),
        ];
        let present = parts.into_iter().filter_map(|(name, part)| Some((name.to_owned(), part?)));
        present.collect::<Map<_, _>>().into()
    }

    /// The entry as a vector: with the reference's outcome.
    #[must_use]
    pub fn with_outcome(self) -> Self {
        let outcome = Some(self.case.outcome().collect());
        Self { outcome, author: None, ..self }
    }

    /// The case and its history, with nothing stored of how it goes.
    pub(crate) fn bare(&self) -> Self {
        Self { note: self.note.clone(), history: self.history.clone(), ..self.case.clone().into() }
    }

    /// The stored outcome, if it binds only the engine.
    pub(crate) fn authored_outcome(&self) -> Option<&[Frame]> {
        self.author.as_ref().and(self.outcome.as_deref())
    }

    /// Whether it is a vector.
    pub fn has_outcome(&self) -> bool {
        self.outcome.is_some()
    }

    /// The reference's outcome with a frame to a line, as a snapshot holds it.
    pub fn snapshot(&self) -> String {
        let mut text = Vec::new();
        write_outcome(&mut text, self.case.kind(), self.case.outcome(), "\n")
            .expect("memory takes any write");
        String::from_utf8_lossy(&text).into_owned()
    }

    /// The entry as the text of a file. One with a long history is JSON Lines.
    pub fn to_text(&self) -> String {
        if self.is_long() {
            self.to_lines()
        } else {
            self.case.kind().as_filed(json::readable(&self.to_value()))
        }
    }

    /// The entry as JSON Lines: one line, after a line for each case of a long history.
    pub(crate) fn to_lines(&self) -> String {
        let line = |value: Value| self.case.kind().as_filed(format!("{value}\n"));
        if !self.is_long() {
            return line(self.to_value());
        }
        let parts = history::items(&self.history).map(|item| json!({ "history": [item] }));
        parts.chain([self.to_value_after(Vec::new())]).map(line).collect()
    }

    /// Refuses an entry whose file would hold other cases than it does.
    pub(crate) fn reads_back(&self) -> Result<(), Invalid> {
        let history = history::repeats(&self.history).map(|cases| &cases[0]);
        history.chain([&self.case]).try_for_each(|case| case.data().reads_back())
    }

    pub(crate) fn is_long(&self) -> bool {
        history::is_long(&self.history)
    }
}

/// Makes entries of the documents of one file, in which a long history comes before its case.
pub(crate) struct Reader<'a> {
    registry: &'a Registry,
    history: Vec<Case>,
}

impl<'a> Reader<'a> {
    pub fn new(registry: &'a Registry) -> Self {
        Self { registry, history: Vec::new() }
    }

    /// Keeps a document that is only history for the next entry, and says if it was one.
    pub fn takes_as_history(&mut self, fields: &Fields) -> Result<bool, Invalid> {
        match fields.as_slice() {
            [(name, list)] if name == "history" => {
                let parsed = history::parse(self.registry, list, &mut self.history);
                parsed.map(|()| true).map_err(|invalid| invalid.inside(name))
            }
            _ => Ok(false),
        }
    }

    pub fn entry(&mut self, fields: Fields) -> Result<Entry, Invalid> {
        let mut history = std::mem::take(&mut self.history);
        let mut entry = Entry::from_fields(self.registry, fields)?;
        history.append(&mut entry.history);
        Ok(Entry { history, ..entry })
    }

    /// Refuses a file that ends in the middle of an entry.
    pub fn end(&mut self) -> Result<(), Invalid> {
        match std::mem::take(&mut self.history).is_empty() {
            true => Ok(()),
            false => Err(Invalid::new("history", "no case follows it")),
        }
    }
}

/// Reads a plain case, and what is said about it.
pub(crate) fn parse_case(registry: &Registry, text: &str) -> Result<(Case, Remarks), Invalid> {
    case_from_fields(registry, split(text)?)
}

pub(super) fn split(text: &str) -> Result<Fields<'_>, Invalid> {
    json::fields(text).map_err(|error| Invalid::new("", json::without_position(&error)))
}

fn case_from_fields(registry: &Registry, mut fields: Fields) -> Result<(Case, Remarks), Invalid> {
    let remarks = take_envelope(&mut fields)?;
    let name = json::take(&mut fields, "kind").ok_or_else(|| {
        Invalid::new(
            "kind",
            format!("missing, expected one of {}", registry.kind_names().join(", ")),
        )
    })?;
    let name: String = json::parse(name).map_err(|invalid| invalid.inside("kind"))?;
    let kind = registry.stored_kind(&name).map_err(|problem| Invalid::new("kind", problem))?;
    let recipe = take::<StoredRecipe>(&mut fields, DRAWS)?.map(Recipe::from);
    let case = match recipe {
        // A journal has no more than this.
        Some(recipe) if fields.is_empty() => (recipe.remake(&kind, recipe.supply.clone()))
            .filter(|case| case.validate().is_ok())
            .ok_or_else(|| Invalid::new(DRAWS, "the generator makes no valid case of them"))?,
        recipe => kind.read_case(&fields, recipe)?,
    };
    Ok((case, remarks))
}

impl Case {
    /// The case as JSON, with the draws that it takes to shrink or mutate it once it is read again.
    pub(crate) fn to_editable_value(&self) -> Value {
        let mut case = self.to_value();
        if let Some(recipe) = self.stored_recipe() {
            case[DRAWS] = json!(recipe);
        }
        case
    }
}

fn take<T: DeserializeOwned>(fields: &mut Fields, name: &str) -> Result<Option<T>, Invalid> {
    json::take(fields, name).map(json::parse).transpose().map_err(|e| e.inside(name))
}

/// Takes out what a vector says of the program that made it, and whether its kind is that program's own.
fn take_author(fields: &mut Fields) -> Result<(Option<Author>, bool), Invalid> {
    let Some(name) = take::<String>(fields, "against")? else { return Ok((None, false)) };
    if !fields.iter().any(|(name, _)| name == "outcome") {
        return Err(Invalid::new("outcome", "missing, and `against` says whose it is"));
    }
    let author = Author { name: one_line(&name, 80), fields: take(fields, "fields")? };
    Ok((Some(author), take(fields, "generates")?.unwrap_or(false)))
}

/// Takes out `format`, which it checks, the remarks, which it gives, and an editor's `$schema`.
fn take_envelope(fields: &mut Fields) -> Result<Remarks, Invalid> {
    check_format(fields, FORMAT)?;
    json::take(fields, "$schema");
    let note = take::<Option<String>>(fields, "note")?.flatten();
    Ok(Remarks { note, found_on: take(fields, FOUND_ON)?.map(Arc::new) })
}

/// Takes out `format`, and refuses one that is not from 1 to `newest`.
pub(crate) fn check_format(fields: &mut Fields, newest: u64) -> Result<u64, Invalid> {
    let format = json::take(fields, "format").map_or(Ok(1), json::parse_data::<u64>);
    match format.map_err(|invalid| invalid.inside("format"))? {
        0 => Err(Invalid::new("format", "there is no format 0; the first is 1")),
        newer if newer > newest => Err(Invalid::new(
            "format",
            format!("format {newer} is newer than this version reads (at most {newest})"),
        )),
        format => Ok(format),
    }
}
