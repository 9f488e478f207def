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
use crate::compare::failure::{Counterpart, Failure};
use crate::kind::case::Case;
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
    /// What the two sides are called.
    pub sides: [String; 2],
    /// The name of the program that stood as the reference, if one did.
    pub reference: Option<String>,
    /// The name of the engine under test, or of what stood in its place.
    pub engine: String,
    /// The case as readable JSON.
    pub case: String,
    pub standing: Standing,
    /// The verdict in a line: that the two agree, or the first difference.
    pub verdict: String,
    /// What a reader must know in order not to be misled, such as that ticks are left out.
    pub notices: Vec<String>,
    /// That of the first failure, and on a log's page those of later misses too.
    pub explanations: Vec<Explanation>,
    /// How many ticks have a miss, if the page is a log's.
    pub tally: Option<String>,
    /// The stage, or `None` for a kind with no drawing, whose frames are shown as text.
    pub stage: Option<Stage>,
    pub frames: FrameList,
    /// For a game, what led to each state on the page, and what the twin then did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Vec<Vec<String>>>,
}

#[derive(Debug, Serialize)]
pub struct Explanation {
    /// The frame that differs, unless a side gave no outcome.
    tick: Option<usize>,
    /// The name of the body that differs there, where the kind can tell.
    unit: Option<String>,
    headline: String,
    /// To be set in a fixed-width face.
    lines: Vec<String>,
}

impl Explanation {
    /// `lines` begin with the headline.
    fn new(case: &Case, failure: &Failure, lines: Vec<String>) -> Self {
        let mut lines = lines.into_iter();
        Self {
            tick: failure.difference().map(|found| draw::frame_shown(case, found)),
            unit: failure.site().unit.map(|unit| unit.to_string()),
            headline: lines.next().unwrap_or_default(),
            lines: lines.skip_while(String::is_empty).collect(),
        }
    }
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
        let case = &entry.case;
        let [ours, theirs] = match failure.filter(|it| it.difference().is_some()) {
            Some(failure) => failure.names(entry.logged_tick),
            None if entry.author.is_some() => Counterpart::Vector.names(),
            None => Counterpart::Engine.names(),
        };
        let is_engines = failure.is_none_or(|it| it.is_engines() || it.fault().is_some());
        Self {
            title: String::new(),
            back: None,
            kind: case.kind_name(),
            note: entry.note.clone(),
            sides: [ours, theirs].map(str::to_owned),
            reference: entry.author.as_ref().map(|author| author.name.clone()),
            engine: if is_engines { engine.to_owned() } else { format!("the {theirs}") },
            case: Entry::from(case.clone()).to_text(),
            standing: match failure {
                None => Standing::Agrees,
                Some(Failure::Differs(..)) => Standing::Differs,
                Some(Failure::Fault(..)) => Standing::Fails,
            },
            verdict: explanation.first().cloned().unwrap_or_default(),
            notices: Vec::new(),
            explanations: Vec::from_iter(failure.map(|it| Explanation::new(case, it, explanation))),
            tally: None,
            stage: (case.kind().draw_stage)(case),
            frames: FrameList::starting_at(0),
            game: None,
        }
    }

    fn first_difference(&self) -> Option<usize> {
        self.explanations.first()?.tick
    }
}
