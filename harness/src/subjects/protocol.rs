//! The lines of the engine protocol: the greeting, and an answer.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use twinstep_observe::limits::{Invalid, within};

use crate::base::json::{self, exact};
use crate::base::text::one_line;
use crate::kind::case::{Case, Frame};
use crate::kind::definition::AnyKind;
use crate::kind::game::request::Abilities;
use crate::kind::scope::Scope;
use crate::store::outcome::{Strictness, parse_outcome};

/// The version of the protocol that is spoken.
pub const VERSION: u64 = 1;
/// The longest answer.
pub const MAX_LINE_BYTES: u64 = 256 << 20;
/// The most cases in a batch.
pub const MAX_BATCH: usize = 1 << 16;
/// The line that ends a batch.
pub const FLUSH: &str = r#"{"flush": true}"#;

/// What a [`Subject`](crate::Subject) says of itself: its name, and which cases it takes.
#[derive(Clone, Debug)]
pub struct Greeting {
    pub(crate) name: String,
    /// The kinds that it takes; `None` is all of them.
    kinds: Option<Vec<String>>,
    pub(crate) scope: Scope,
    /// All the fields of a program's greeting, in which kinds find their bounds.
    pub(crate) said: Map<String, Value>,
    /// The fields that its outcomes have; `None` is all of them.
    pub(crate) fields: Option<BTreeSet<String>>,
    /// How many cases it works on at once, if it waits for them.
    pub(crate) batch: Option<usize>,
    /// Whether it can generate cases, of kinds that may be its own.
    pub(crate) generates: bool,
    /// What it can do, if it is a simulation.
    pub(crate) simulates: Option<Abilities>,
}

/// The fields of a greeting that ask for something other than one whole outcome for each line.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    fields: Option<BTreeSet<String>>,
    batch: Option<i64>,
    generates: bool,
    simulates: bool,
}

#[derive(Serialize, Deserialize)]
struct GreetingLine {
    protocol: u64,
    name: String,
    kinds: Option<Vec<String>>,
}

impl Greeting {
    /// The greeting of a subject that takes every case of every kind.
    pub fn new(name: impl AsRef<str>) -> Self {
        Self {
            name: name.as_ref().to_owned(),
            kinds: None,
            scope: Scope::default(),
            said: Map::new(),
            fields: None,
            batch: None,
            generates: false,
            simulates: None,
        }
    }

    /// It takes only the kinds with these names.
    #[must_use]
    pub fn kinds(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { kinds: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// It takes only the cases within these bounds.
    #[must_use]
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Only the fields with these names are compared. Read its answers with
    /// [`Answer::from_partial_json`](crate::Answer::from_partial_json).
    #[must_use]
    pub fn fields(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { fields: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// It works on up to so many cases at once, at most 65,536. Where there are so many, they are
    /// [sent](crate::Subject::send) before the first answer is asked for.
    #[must_use]
    pub fn batch(self, cases: usize) -> Self {
        Self { batch: Some(cases.clamp(1, MAX_BATCH)), ..self }
    }

    /// What suits both this subject and `other`, under this one's name.
    pub(crate) fn and(&self, other: &Self) -> Self {
        let listed = self.kinds.as_ref().or(other.kinds.as_ref());
        let common =
            |kinds: &Vec<String>| kinds.iter().filter(|it| other.serves(it)).cloned().collect();
        let (scope, batch) = (self.scope.and(&other.scope), self.batch.max(other.batch));
        Self { kinds: listed.map(common), scope, batch, ..self.clone() }
    }

    pub(crate) fn listed_kinds(&self) -> &[String] {
        self.kinds.as_deref().unwrap_or_default()
    }

    pub(crate) fn parse(line: &str) -> Result<Self, String> {
        let whole: &RawValue = serde_json::from_str(line).map_err(|_| "it is not JSON")?;
        let GreetingLine { protocol, name, kinds } =
            json::parse_data(whole).map_err(|it| it.to_string())?;
        if protocol != VERSION {
            return Err(format!("protocol: {protocol} is not spoken, only {VERSION}"));
        }
        let said = serde_json::from_str(line).map_err(|error| json::without_position(&error))?;
        let Options { fields, batch, generates, simulates } =
            json::parse_data(whole).map_err(|invalid| invalid.to_string())?;
        let simulates =
            simulates.then(|| json::parse_data(whole)).transpose().map_err(|it| it.to_string())?;
        let kinds = kinds
            .or(simulates.map(|_: Abilities| Vec::new()))
            .ok_or("missing field `kinds`, or `\"simulates\": true`")?;
        // A simulation is asked one thing at a time, and about nothing but its games.
        let (batch, generates) =
            if simulates.is_some() { (None, false) } else { (batch, generates) };
        if fields.as_ref().is_some_and(BTreeSet::is_empty) {
            return Err("fields: it is empty, so nothing could be compared".to_owned());
        }
        within("batch", batch.unwrap_or(1), 1..=MAX_BATCH as i64).map_err(|it| it.to_string())?;
        let (name, batch) = (one_line(&name, 80), batch.map(|cases| cases as usize));
        Ok(Self {
            name,
            kinds: Some(kinds),
            scope: Scope::default(),
            said,
            fields,
            batch,
            generates,
            simulates,
        })
    }

    /// The line with which to greet as an engine of `kinds`.
    pub(crate) fn line(&self, kinds: &[&str]) -> String {
        let kinds = Some(kinds.iter().map(ToString::to_string).collect());
        json::to_line(&GreetingLine { protocol: VERSION, name: self.name.clone(), kinds })
    }

    pub(crate) fn serves(&self, kind: &str) -> bool {
        self.kinds.as_ref().is_none_or(|kinds| kinds.iter().any(|served| served == kind))
    }

    /// The kinds that it lists, and that are not among `known`.
    pub(crate) fn unknown_kinds(&self, known: &[&str]) -> Vec<String> {
        let unknown = self.kinds.iter().flatten().filter(|kind| !known.contains(&kind.as_str()));
        unknown.take(32).map(|kind| one_line(kind, 60)).collect()
    }

    /// Why `case` may not be sent, if it may not.
    pub(crate) fn refusal(&self, case: &Case) -> Option<&'static str> {
        if !(self.serves(case.kind_name()) || self.simulates.is_some() && case.is_game()) {
            Some("its kind is not in the greeting")
        } else if !case.fits(&self.scope) {
            Some("it is outside the bounds in the greeting")
        } else {
            None
        }
    }
}

/// Reads an answer: the outcome's frames, or why the case is unsupported.
pub fn parse_answer(
    kind: &AnyKind,
    line: &str,
    strictness: Strictness,
) -> Result<Result<Vec<Frame>, String>, Invalid> {
    let mut line = if kind.is_foreign { exact::from_program(line) } else { line.into() };
    // Looking for the word first saves a pass over every long answer.
    if line.contains("\"unsupported\"")
        && let Ok(mut fields) = json::fields(&line)
        && let Some(why) = json::take(&mut fields, "unsupported")
    {
        match json::parse::<Option<String>>(why).map_err(|it| it.inside("unsupported"))? {
            Some(why) => return Ok(Err(one_line(&why, 160))),
            // One struct for both sorts of answer is written so.
            None => line = json::joined(&fields).into(),
        }
    }
    let whole: &RawValue = serde_json::from_str(&line).map_err(|_| Invalid::new("", "not JSON"))?;
    parse_outcome(kind, whole, strictness).map(Ok)
}
