//! What a real client did, as an outside judge (`docs/recordings.md`).
//!
//! The engine on trial gets the score. Controls are always worked out by the reference, because an
//! outside engine need not have the switchable rules.

mod audit;
mod first_paths;
mod walks;

use std::path::Path;

use twinstep_reference::lanes::{BoxRule, Rules, WaterRule};
use twinstep_reference::limits::Invalid;

pub use first_paths::FirstPaths;
pub use walks::Walks;

use crate::Error;
use crate::harness::json::{self, Fields};
use crate::harness::store::read::has_extension;
use crate::harness::text::one_line;

/// `rules` as they are, and with each rule that a recording can refute switched.
fn controls(rules: Rules) -> [(&'static str, Rules); 4] {
    [
        ("the law", rules),
        ("water: \"wall\"", Rules { water: WaterRule::Wall, ..rules }),
        ("boxes: \"friendly\"", Rules { boxes: BoxRule::Friendly, ..rules }),
        ("goal_avoids_boxes: false", Rules { goal_avoids_boxes: false, ..rules }),
    ]
}

/// The fields of the file's object, if `mark` is one of them. Only a `.json` file has to be JSON.
fn fields_with<'a>(mark: &str, path: &Path, text: &'a str) -> Result<Option<Fields<'a>>, Error> {
    match json::fields(text) {
        Ok(fields) => Ok(fields.iter().any(|(name, _)| name == mark).then_some(fields)),
        Err(error) if has_extension(path, &["json"]) => {
            let place = format!("{}:{}:{}", path.display(), error.line(), error.column());
            Err(Error::input(place, one_line(&json::with_excerpt(&error, text), 400)))
        }
        Err(_) => Ok(None),
    }
}

fn refusal(path: &Path) -> impl FnOnce(Invalid) -> Error {
    move |invalid| Error::input(path.display(), one_line(&invalid.to_string(), 600))
}
