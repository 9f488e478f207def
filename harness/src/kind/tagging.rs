//! How a case shares one JSON object with the harness's own fields.
//!
//! A case's fields stand beside `kind`. A case that is no object, or has a field with a name that
//! the harness uses, stands whole under `$case`.

use std::borrow::Cow;

use serde_json::{Map, Value};
use twinstep_observe::limits::Invalid;

use crate::base::json::{self, Fields};

pub const WHOLE: &str = "$case";
pub const FOUND_ON: &str = "$found_on";
pub const DRAWS: &str = "$draws";
const RESERVED: [&str; 7] = ["kind", "format", "note", "$schema", FOUND_ON, DRAWS, WHOLE];

pub fn can_stand_beside<'a>(mut names: impl ExactSizeIterator<Item = &'a String>) -> bool {
    names.len() + RESERVED.len() <= json::MAX_FIELDS
        && names.all(|name| !RESERVED.contains(&name.as_str()))
}

pub fn tagged_value(kind: &str, case: Value) -> Value {
    let fields = match case {
        Value::Object(fields) if can_stand_beside(fields.keys()) => fields,
        whole => Map::from_iter([(WHOLE.to_owned(), whole)]),
    };
    Map::from_iter([("kind".to_owned(), kind.into())].into_iter().chain(fields)).into()
}

/// What `read` makes of the case's own JSON within a [`tagged_value`], which is left as it was.
pub fn read_untagged<T>(tagged: &mut Value, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
    let (name, kind) = tagged.as_object_mut()?.shift_remove_entry("kind")?;
    let found = match tagged.get(WHOLE) {
        Some(whole) => read(whole).filter(|_| tagged.as_object().is_some_and(|it| it.len() == 1)),
        None => read(tagged),
    };
    tagged.as_object_mut()?.shift_insert(0, name, kind);
    found
}

/// Like [`tagged_value`], on text with no spaces in it.
pub fn tagged_line(kind: &str, case: &str) -> String {
    match json::fields(case) {
        Ok(fields) if can_stand_beside(fields.iter().map(|(name, _)| name)) => {
            let comma = if fields.is_empty() { "" } else { "," };
            format!(r#"{{"kind":{}{comma}{}"#, Value::from(kind), &case[1..])
        }
        _ => whole_line(kind, case),
    }
}

/// The form that suits any case, and so needs no look at its fields.
pub fn whole_line(kind: &str, case: &str) -> String {
    format!(r#"{{"kind":{},"{WHOLE}":{case}}}"#, Value::from(kind))
}

/// The case's own JSON, from the fields that are left when the harness has taken its own.
pub fn untagged<'a>(fields: &Fields<'a>) -> Result<Cow<'a, str>, Invalid> {
    let Some((_, whole)) = fields.iter().find(|(name, _)| name == WHOLE) else {
        return Ok(json::joined(fields).into());
    };
    match fields.iter().find(|(name, _)| name != WHOLE) {
        Some((other, _)) => Err(Invalid::new(other, format!("unknown field beside `{WHOLE}`"))),
        None => Ok(whole.get().into()),
    }
}
