//! A history as JSON: a list of cases, in which `{"repeat": N, "case": …}` stands for N of one.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use twinstep_observe::limits::{Invalid, at_most, within};

use super::entry::{parse_case, split};
use crate::base::json;
use crate::kind::case::Case;
use crate::kind::registry::Registry;

/// The most cases in a history. A counter of 24 bits wraps within it.
pub const MAX_CASES: usize = 20_000_000;
/// The most items in one list. A longer history takes several lines.
const MAX_ITEMS: usize = 20_000;
/// A history of more text takes several lines too, so that each is well within a document's limit.
const MAX_LIST_BYTES: usize = 4 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Repeated {
    repeat: i64,
    case: Box<RawValue>,
}

/// Adds the cases of `list` to `history`.
pub fn parse(registry: &Registry, list: &RawValue, history: &mut Vec<Case>) -> Result<(), Invalid> {
    let items: Vec<&RawValue> = at_most::<MAX_ITEMS, _, _>(list)
        .map_err(|error| Invalid::new("", json::without_position(&error)))?;
    for (index, item) in items.into_iter().enumerate() {
        let (case, times) =
            parse_item(registry, item).map_err(|e| e.inside(format_args!("[{index}]")))?;
        if history.len() + times > MAX_CASES {
            return Err(Invalid::new("", format!("too many cases: at most {MAX_CASES}")));
        }
        history.extend(std::iter::repeat_n(case, times));
    }
    Ok(())
}

fn parse_item(registry: &Registry, item: &RawValue) -> Result<(Case, usize), Invalid> {
    let fields = split(item.get())?;
    let has = |wanted: &str| fields.iter().any(|(name, _)| name == wanted);
    if has("kind") || !has("repeat") {
        return Ok((parse_case(registry, item.get())?.0, 1));
    }
    let Repeated { repeat, case } = json::parse_data(item)?;
    within("repeat", repeat, 1..=MAX_CASES as i64)?;
    Ok((parse_case(registry, case.get()).map_err(|e| e.inside("case"))?.0, repeat as usize))
}

/// The stretches of `history` that are one case again and again.
pub fn repeats(history: &[Case]) -> impl Iterator<Item = &[Case]> {
    history.chunk_by(Case::is_clone_of)
}

pub fn items(history: &[Case]) -> impl Iterator<Item = Value> {
    repeats(history).map(|cases| match cases {
        [only] => only.to_value(),
        _ => json!({ "repeat": cases.len(), "case": cases[0].to_value() }),
    })
}

/// Whether it is too long for one list.
pub fn is_long(history: &[Case]) -> bool {
    let mut bytes = 0;
    repeats(history).enumerate().any(|(item, cases)| {
        bytes += cases[0].to_json().len();
        item == MAX_ITEMS || bytes > MAX_LIST_BYTES
    })
}
