//! The values that cases and frames are made of, with their types and without.

use std::any::Any;
use std::fmt::Debug;

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use twinstep_observe::limits::Invalid;

use crate::base::contrast;
use crate::base::json::{self, path};

/// What a case or a frame must be: plain data that survives a trip through JSON.
pub trait Data:
    Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<T> Data for T where
    T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

/// Like `==`, but a NaN equals a NaN.
#[expect(clippy::eq_op, reason = "only what holds a NaN is unequal to itself")]
pub fn same<T: Data>(ours: &T, theirs: &T) -> bool {
    // JSON can leave a field out, and the debug text has hashed maps in any order, so both are asked.
    let lines = |data: &T| debug_lines(data).into_iter().sorted();
    ours == theirs
        || ours != ours
            && path::same(&json::to_value(ours), &json::to_value(theirs))
            && lines(ours).eq(lines(theirs))
}

fn debug_lines(data: &dyn Debug) -> Vec<String> {
    let text = format!("{data:#?}").replace("-0.0,", "0.0,");
    text.lines().map(|line| line.trim_end_matches(',').to_owned()).collect()
}

/// [`Data`] whose type has been forgotten.
pub trait AnyData: Any + Debug + Send + Sync {
    fn to_value(&self) -> Value;
    fn to_json(&self) -> String;
    /// The value of the same type that this JSON holds, if it holds one.
    fn sibling(&self, value: &Value) -> Option<Box<dyn AnyData>>;
    /// Refuses a value that would be another after being saved and read.
    fn reads_back(&self) -> Result<(), Invalid>;
}

impl<T: Data> AnyData for T {
    fn to_value(&self) -> Value {
        json::to_value(self)
    }

    fn to_json(&self) -> String {
        json::to_line(self)
    }

    fn sibling(&self, value: &Value) -> Option<Box<dyn AnyData>> {
        Some(Box::new(json::from_value::<T>(value)?))
    }

    fn reads_back(&self) -> Result<(), Invalid> {
        const REMEDY: &str = "Give it a form that JSON holds. The usual causes are \
            `#[serde(skip)]`, an `Option` of an `Option` or of `()`, nesting over 100 deep, and a \
            NaN, an infinity, a 128-bit integer or a key that is no string under \
            `#[serde(flatten)]`, `tag` or `untagged`";
        if json::parse_text(&self.to_json()).is_ok_and(|read: T| *self == read) {
            return Ok(());
        }
        let refuse =
            |Invalid { field, problem }| Invalid::new(field, format!("{problem}. {REMEDY}"));
        let text = json::try_to_value(self).map_err(refuse)?.to_string();
        let read: T = json::parse_text(&text).map_err(refuse)?;
        if same(self, &read) { Ok(()) } else { Err(refuse(first_change(self, &read))) }
    }
}

impl dyn AnyData {
    pub fn get<T: Data>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// The first line in which the debug texts differ, under the field that it belongs to.
fn first_change(before: &dyn Debug, after: &dyn Debug) -> Invalid {
    let (before, after) = (debug_lines(before), debug_lines(after));
    let Some(at) = before.iter().zip(&after).position(|(ours, theirs)| ours != theirs) else {
        return Invalid::new("", "it is written alike, and is not equal");
    };
    let field = before[..=at].iter().rev().find_map(|line| line.trim().split_once(": "));
    let field = field.map_or("", |(name, _)| name);
    let [was, is] = contrast::texts([&before, &after].map(|lines| lines[at].trim()), 80);
    Invalid::new(field, format!("`{was}` becomes `{is}`"))
}
