//! One self-contained HTML page that shows a case, and how two outcomes of it differ.

pub mod draw;
mod finding;
pub mod frames;
mod game;
pub mod html;
mod log;
mod patch;

use serde::Serialize;

use self::frames::FrameList;
use crate::compare::failure::Failure;
use crate::kind::scene::Stage;
use crate::store::entry::Entry;

/// All that the page shows. Every string in it may be a user's, and stays text.
#[derive(Debug, Serialize)]
pub struct Page {
    /// The case's file or name.
    pub title: String,
    /// A relative link back to the report.
    pub back: Option<String>,
    /// The case's kind.
    pub kind: &'static str,
    /// The case's note.
    pub note: Option<String>,
    /// The name of the engine under test.
    pub engine: String,
    /// The case as readable JSON.
    pub case: String,
    pub standing: Standing,
    /// The verdict in a line: that the two agree, or the first difference.
    pub verdict: String,
    /// What a reader must know in order not to be misled, such as that ticks are left out.
    pub notices: Vec<String>,
    /// The explanation, a line at a time, to be set in a fixed-width face.
    pub explanation: Vec<String>,
    /// The first frame that differs, if any does.
    pub first_difference: Option<usize>,
    /// The name of the body that differs there, where the kind can tell.
    pub focus: Option<String>,
    /// The stage, or `None` for a kind with no drawing, whose frames are shown as text.
    pub stage: Option<Stage>,
    pub frames: FrameList,
    /// What a game's page has besides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<game::Steps>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Agrees,
    Differs,
    /// A side crashed, hung, was late or answered nonsense.
    Fails,
}

impl Page {
    /// A page with no frames yet. `explanation` begins with the verdict.
    pub fn new(
        entry: &Entry,
        engine: &str,
        failure: Option<&Failure>,
        explanation: Vec<String>,
    ) -> Self {
        let (case, mut lines) = (&entry.case, explanation.into_iter());
        let difference = failure.and_then(Failure::difference);
        Self {
            title: String::new(),
            back: None,
            kind: case.kind_name(),
            note: entry.note.clone(),
            engine: engine.to_owned(),
            case: Entry::from(case.clone()).to_text(),
            standing: match failure {
                None => Standing::Agrees,
                Some(Failure::Differs(..)) => Standing::Differs,
                Some(Failure::Fault(..)) => Standing::Fails,
            },
            verdict: lines.next().unwrap_or_default(),
            notices: Vec::new(),
            explanation: lines.skip_while(String::is_empty).collect(),
            first_difference: difference.map(|found| draw::frame_shown(case, found)),
            focus: difference.and_then(|found| found.unit).map(|unit| unit.to_string()),
            stage: (case.kind().draw_stage)(case),
            frames: FrameList::starting_at(0),
            game: None,
        }
    }
}
