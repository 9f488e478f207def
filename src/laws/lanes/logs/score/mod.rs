//! What a real client did, as an outside judge (`docs/evidence/recordings.md`).
//!
//! The engine on trial gets the score. Controls are always worked out by the reference, because an
//! outside engine need not have the switchable rules.

mod audit;
mod first_paths;
mod walks;

use std::path::Path;

pub use first_paths::FirstPaths;
use twinstep_reference::lanes::{BoxRule, Rules, WaterRule};
pub use walks::Walks;

use crate::input::{fields_with, one_line};
use crate::{Error, Invalid};

/// `rules` as they are, and with each rule that a recording can refute switched.
fn controls(rules: Rules) -> [(&'static str, Rules); 4] {
    [
        ("the law", rules),
        ("water: \"wall\"", Rules { water: WaterRule::Wall, ..rules }),
        ("boxes: \"friendly\"", Rules { boxes: BoxRule::Friendly, ..rules }),
        ("goal_avoids_boxes: false", Rules { goal_avoids_boxes: false, ..rules }),
    ]
}

fn refusal(path: &Path) -> impl FnOnce(Invalid) -> Error {
    move |invalid| Error::input(path.display(), one_line(&invalid.to_string(), 600))
}
