//! What a kind can do, with its types forgotten, so that the rest of the core is not generic.

use std::any::Any;

use twinstep_observe::limits::Invalid;
use twinstep_observe::{Bearing, Event, Observer, Question};

use super::agreement::Disagreement;
use super::case::{Case, Frame, Frames};
use super::data::AnyData;
use super::finite::FiniteDomain;
use super::generate::Scope;
use super::kind::{Recorded, Schemas, Twin};
use super::moves::{Moves, Site, Size};
use super::scene::{Shape, Stage};
use crate::base::error::Error;

/// The behaviour of a kind. The methods of the same names in [`Kind`](crate::Kind) are documented.
/// Each is only ever given cases and frames of its own kind.
pub trait Law: Any + Send + Sync {
    fn generate(&self, bytes: &[u8], scope: &Scope) -> Result<Box<dyn AnyData>, Error>;
    fn parse_case(&self, json: &str) -> Result<Box<dyn AnyData>, Invalid>;
    /// Reads a frame, and validates it.
    fn parse_frame(&self, json: &str) -> Result<Frame, Invalid>;
    fn validate(&self, case: &Case) -> Result<(), Invalid>;
    fn reference<'a>(&'a self, case: &'a Case, observer: &'a mut dyn Observer) -> Frames<'a>;
    fn scratch(&self) -> Box<dyn Any + Send>;
    fn engine<'a>(&'a self, scratch: &'a mut dyn Any, case: &'a Case) -> Frames<'a>;
    fn agree(&self, case: &Case, reference: &Frame, engine: &Frame) -> Result<(), Disagreement>;
    fn size(&self, case: &Case) -> Size;
    fn pass_names(&self) -> Vec<&'static str>;
    /// The moves of a pass from position `from` on. A pass can skip without making them.
    fn moves<'a>(&'a self, case: &'a Case, pass: usize, site: Site, from: usize)
    -> Moves<'a, Case>;

    /// Like [`parse_frame`](Self::parse_frame), for a packed one. `None` if the word holds no frame.
    fn unpack_frame(&self, _word: &str) -> Option<Result<Frame, Invalid>> {
        None
    }

    /// The case as a program is given it.
    fn line(&self, case: &Case) -> String {
        case.to_json()
    }

    /// Whether a valid mutation of `parent` is worth running.
    fn admits(&self, _parent: &Case, _mutant: &Case) -> bool {
        true
    }

    fn recorded(&self, case: &Case, _observed: &str) -> Result<Recorded<Frame>, Invalid> {
        Err(no_recordings(case.kind_name()))
    }

    fn fits(&self, _case: &Case, _scope: &Scope) -> bool {
        true
    }

    fn work(&self, _case: &Case) -> u64 {
        0
    }

    /// The case as the named canaries read it.
    fn misread(&self, case: &Case, _canaries: &[String]) -> Case {
        case.clone()
    }

    fn echo(&self, _bytes: &[u8], _case: &Case, _scope: &Scope) -> Option<Case> {
        None
    }

    fn twin(&self, _case: &Case) -> Option<Twin<Case>> {
        None
    }

    /// A frame of `case` as its twin would have it. Only for a case that has a twin.
    fn mirror(&self, _case: &Case, frame: &Frame) -> Frame {
        frame.clone()
    }

    fn steps(&self, _case: &Case, _frame: usize) -> Vec<Case> {
        Vec::new()
    }

    fn unit_at(&self, _case: &Case, _frame: &Frame, _position: usize) -> Option<u64> {
        None
    }

    fn explain(&self, _case: &Case, _number: usize, _frames: [&Frame; 2]) -> Vec<String> {
        Vec::new()
    }

    fn bearing(&self, _case: &Case, question: Question, _step: Event) -> Bearing {
        unknown_bearing(question)
    }

    fn draw_stage(&self, _case: &Case) -> Option<Stage> {
        None
    }

    fn draw_frame(&self, _case: &Case, _frame: &Frame) -> Vec<Shape> {
        Vec::new()
    }

    fn domains(&self) -> Vec<FiniteDomain<Case>> {
        Vec::new()
    }

    fn schemas(&self) -> Option<Schemas> {
        None
    }
}

/// Where the law does not say, any step of the field's own frame may matter.
pub fn unknown_bearing(question: Question) -> Bearing {
    if question.is_frame_before { Bearing::Aside } else { Bearing::Possible }
}

pub fn no_recordings(kind: &str) -> Invalid {
    Invalid::new("", format!("the kind `{kind}` has no recordings"))
}
