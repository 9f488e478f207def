//! The lines of the engine protocol: the greeting, and an answer.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use twinstep_observe::limits::Invalid;

use crate::base::json;
use crate::base::text::one_line;
use crate::model::any_kind::AnyKind;
use crate::model::case::{Case, Frame};
use crate::model::generate::Scope;
use crate::model::store::outcome::parse_outcome;

/// The version of the protocol that is spoken.
pub const VERSION: u64 = 1;
/// The longest answer.
pub const MAX_LINE_BYTES: u64 = 256 << 20;

/// What a [`Subject`](crate::Subject) says of itself: its name, and which cases it takes.
#[derive(Clone, Debug)]
pub struct Greeting {
    pub(crate) name: String,
    /// The kinds that it takes; `None` is all of them.
    kinds: Option<Vec<String>>,
    pub(crate) scope: Scope,
}

#[derive(Serialize, Deserialize)]
struct GreetingLine {
    protocol: u64,
    name: String,
    kinds: Vec<String>,
}

impl Greeting {
    /// The greeting of a subject that takes every case of every kind.
    pub fn new(name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().to_owned(), kinds: None, scope: Scope::default() }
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

    pub(crate) fn parse(line: &str) -> Result<Self, String> {
        let whole: &RawValue = serde_json::from_str(line).map_err(|_| "it is not JSON")?;
        let said: GreetingLine = json::parse_data(whole).map_err(|invalid| invalid.to_string())?;
        if said.protocol != VERSION {
            return Err(format!("protocol: {} is not spoken, only {VERSION}", said.protocol));
        }
        let scope = json::parse_data(whole).map_err(|invalid| invalid.to_string())?;
        Ok(Self { name: one_line(&said.name, 80), kinds: Some(said.kinds), scope })
    }

    /// The line with which to greet as an engine of `kinds`.
    pub(crate) fn line(&self, kinds: &[&str]) -> String {
        let kinds = kinds.iter().map(ToString::to_string).collect();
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
        if !self.serves(case.kind_name()) {
            Some("its kind is not in the engine's greeting")
        } else if !case.fits(&self.scope) {
            Some("it is outside the bounds in the engine's greeting")
        } else {
            None
        }
    }
}

/// Reads an answer: the outcome's frames, or why the case is unsupported.
pub fn parse_answer(kind: &AnyKind, line: &str) -> Result<Result<Vec<Frame>, String>, Invalid> {
    let whole: &RawValue = serde_json::from_str(line).map_err(|_| Invalid::new("", "not JSON"))?;
    // Looking for the word first saves a pass over every long answer.
    if line.contains("\"unsupported\"")
        && let Some(why) =
            json::fields(line).ok().and_then(|mut f| json::take(&mut f, "unsupported"))
    {
        let why: String = json::parse(why).map_err(|invalid| invalid.inside("unsupported"))?;
        return Ok(Err(one_line(&why, 160)));
    }
    parse_outcome(kind, whole).map(Ok)
}
