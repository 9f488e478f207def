//! What a file holds: a case, perhaps with its known outcome and the cases that must come before it.

use itertools::Itertools;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use twinstep_reference::limits::{Invalid, at_most};

use crate::harness::case::{Case, Frame};
use crate::harness::compare::reference;
use crate::harness::json::{self, Fields};
use crate::harness::registry::Registry;
use crate::harness::subject::protocol::{parse_outcome, write_outcome};

/// The newest format of cases and vectors.
pub const FORMAT: u64 = 1;
/// The most cases in a history.
pub const MAX_HISTORY: usize = 20_000;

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
}

impl From<Case> for Entry {
    fn from(case: Case) -> Self {
        Self { case, note: None, history: Vec::new(), outcome: None }
    }
}

impl Entry {
    /// Reads a case or a vector, and checks it against its law's limits.
    pub fn parse(registry: &Registry, text: &str) -> Result<Self, Invalid> {
        Self::from_fields(registry, split(text)?)
    }

    pub(crate) fn from_fields(registry: &Registry, mut fields: Fields) -> Result<Self, Invalid> {
        let is_plain = fields.iter().any(|(name, _)| name == "kind");
        let Some(case) = (!is_plain).then(|| json::take(&mut fields, "case")).flatten() else {
            let (case, note) = case_from_fields(registry, fields)?;
            return Ok(Self { note, ..case.into() });
        };
        let outer_note = take_envelope(&mut fields)?;
        let (case, note) = parse_case(registry, case.get()).map_err(|e| e.inside("case"))?;
        let mut entry = Self { note: note.or(outer_note), ..case.into() };
        for (name, value) in fields {
            match name.as_str() {
                "outcome" => {
                    parse_outcome(entry.case.kind(), value).map(|o| entry.outcome = Some(o))
                }
                "history" => parse_history(registry, value).map(|cases| entry.history = cases),
                // A walk recording's battle can be run and viewed like any other.
                "source" | "observed" => Ok(()),
                _ => {
                    Err(Invalid::new("", "unknown field, expected `case`, `outcome` or `history`"))
                }
            }
            .map_err(|invalid| invalid.inside(name))?;
        }
        Ok(entry)
    }

    /// The entry as JSON: a plain case where it has neither an outcome nor a history.
    pub fn to_value(&self) -> Value {
        let mut case = self.case.to_value();
        if let (Some(note), Some(fields)) = (&self.note, case.as_object_mut()) {
            fields.shift_insert(1, "note".to_owned(), note.as_str().into());
        }
        if self.history.is_empty() && self.outcome.is_none() {
            return case;
        }
        let history = self.history.iter().map(Case::to_value).collect_vec();
        let outcome = self.outcome.as_ref().map(|frames| match frames.as_slice() {
            [only] if !self.case.kind().framed => only.to_value(),
            frames => json!({ "frames": frames.iter().map(Frame::to_value).collect_vec() }),
        });
        let history = (!history.is_empty()).then(|| history.into());
        let parts = [("history", history), ("case", Some(case)), ("outcome", outcome)];
        let present = parts.into_iter().filter_map(|(name, part)| Some((name.to_owned(), part?)));
        present.collect::<Map<_, _>>().into()
    }

    /// The entry as a vector: with the reference's outcome.
    #[must_use]
    pub fn with_outcome(self) -> Self {
        let outcome = Some(reference(&self.case).collect());
        Self { outcome, ..self }
    }

    /// Whether it is a vector.
    pub fn has_outcome(&self) -> bool {
        self.outcome.is_some()
    }

    /// The reference's outcome with a frame to a line, as a snapshot holds it.
    pub fn snapshot(&self) -> String {
        let mut text = Vec::new();
        write_outcome(&mut text, self.case.kind(), reference(&self.case), "\n")
            .expect("memory takes any write");
        String::from_utf8_lossy(&text).into_owned()
    }

    /// The entry as the text of a file.
    pub fn to_text(&self) -> String {
        json::readable(&self.to_value())
    }
}

/// Reads a plain case, and its note.
pub(crate) fn parse_case(
    registry: &Registry,
    text: &str,
) -> Result<(Case, Option<String>), Invalid> {
    case_from_fields(registry, split(text)?)
}

fn split(text: &str) -> Result<Fields<'_>, Invalid> {
    json::fields(text).map_err(|error| Invalid::new("", json::without_position(&error)))
}

fn case_from_fields(
    registry: &Registry,
    mut fields: Fields,
) -> Result<(Case, Option<String>), Invalid> {
    let note = take_envelope(&mut fields)?;
    let name = json::take(&mut fields, "kind").ok_or_else(|| {
        Invalid::new(
            "kind",
            format!("missing, expected one of {}", registry.kind_names().join(", ")),
        )
    })?;
    let name: String = json::parse(name).map_err(|invalid| invalid.inside("kind"))?;
    let kind = registry.kind(&name).map_err(|problem| Invalid::new("kind", problem))?;
    Ok(((kind.parse_case)(fields)?, note))
}

/// Takes out `format`, which it checks, `note`, which it gives, and an editor's `$schema`.
fn take_envelope(fields: &mut Fields) -> Result<Option<String>, Invalid> {
    check_format(fields, FORMAT)?;
    json::take(fields, "$schema");
    let note = json::take(fields, "note").map(json::parse::<Option<String>>).transpose();
    note.map(Option::flatten).map_err(|invalid| invalid.inside("note"))
}

/// Takes out `format`, and refuses one that is not from 1 to `newest`.
pub(crate) fn check_format(fields: &mut Fields, newest: u64) -> Result<(), Invalid> {
    let format = json::take(fields, "format").map_or(Ok(1), json::parse::<u64>);
    match format.map_err(|invalid| invalid.inside("format"))? {
        0 => Err(Invalid::new("format", "there is no format 0; the first is 1")),
        newer if newer > newest => Err(Invalid::new(
            "format",
            format!("format {newer} is newer than this version reads (at most {newest})"),
        )),
        _ => Ok(()),
    }
}

fn parse_history(registry: &Registry, list: &RawValue) -> Result<Vec<Case>, Invalid> {
    let cases: Vec<&RawValue> = at_most::<MAX_HISTORY, _, _>(list)
        .map_err(|error| Invalid::new("", json::without_position(&error)))?;
    let parse = |(index, case): (usize, &RawValue)| {
        let parsed = parse_case(registry, case.get());
        parsed.map(|(case, _)| case).map_err(|invalid| invalid.inside(format_args!("[{index}]")))
    };
    cases.into_iter().enumerate().map(parse).collect()
}
