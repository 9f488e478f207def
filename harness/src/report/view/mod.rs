//! One self-contained HTML page that shows a case, and how two outcomes of it differ.

mod draw;
mod html;
mod log;

use serde::Serialize;

use crate::model::scene::{Shape, Stage};

/// All that the page shows. Every string in it may be a user's, and stays text.
#[derive(Debug, Serialize)]
pub struct Page {
    /// The case's file or name.
    pub title: String,
    /// The case's kind.
    pub kind: &'static str,
    /// The case's note.
    pub note: Option<String>,
    /// The name of the engine under test.
    pub engine: String,
    /// The case as readable JSON.
    pub case: String,
    /// The verdict in a line: that the two agree, or the first difference.
    pub verdict: String,
    /// The explanation, a line at a time, to be set in a fixed-width face.
    pub explanation: Vec<String>,
    /// The first frame that differs, if any does.
    pub first_difference: Option<usize>,
    /// The number of the first entry of `frames`: a long outcome is cut to a window.
    pub first_frame: usize,
    /// The stage, or `None` for a kind with no drawing, whose frames are shown as text.
    pub stage: Option<Stage>,
    /// Both sides, frame by frame.
    pub frames: Vec<FramePair>,
}

/// One frame of both sides.
#[derive(Debug)]
pub struct FramePair {
    /// The reference's frame, or `None` if it has none.
    pub reference: Option<Drawn>,
    /// The engine's frame, or `None` if it has none.
    pub engine: Option<Drawn>,
    /// The places that may be unequal and are not to blame. An empty path is the whole frame.
    pub tolerated: Vec<String>,
}

/// One side's frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drawn {
    /// Its picture.
    pub shapes: Vec<Shape>,
    /// Its values.
    pub values: serde_json::Value,
}
