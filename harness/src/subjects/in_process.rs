//! A kind's own reference and engine, called directly.

use rustc_hash::FxHashMap;
use std::any::Any;

use twinstep_observe::Observer;

use super::protocol::Greeting;
use super::{Answer, Subject};
use crate::base::error::Error;
use crate::kind::case::Case;

pub struct OwnReference;

impl Subject for OwnReference {
    fn greeting(&self) -> Greeting {
        Greeting::new("the reference")
    }

    fn reset(&mut self) {}

    fn answer<'a>(
        &'a mut self,
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> Result<Answer<'a>, Error> {
        if case.kind().is_foreign {
            return Ok(Answer::Unsupported("its kind is a program's own; give --against".into()));
        }
        Ok(Answer::Frames(case.reference(observer)))
    }
}

pub struct OwnEngine {
    canaries: Vec<String>,
    scratch: FxHashMap<&'static str, Box<dyn Any + Send>>,
    /// The case as the canaries read it, kept while its frames are.
    misread: Option<Case>,
}

impl OwnEngine {
    pub fn new(canaries: &[String]) -> Self {
        Self { canaries: canaries.to_vec(), scratch: FxHashMap::default(), misread: None }
    }
}

impl Subject for OwnEngine {
    fn greeting(&self) -> Greeting {
        Greeting::new(match self.canaries.as_slice() {
            [] => "the built-in engine".to_owned(),
            names => format!("the canary {}", names.join(" + ")),
        })
    }

    fn reset(&mut self) {
        self.scratch.clear();
    }

    fn answer<'a>(&'a mut self, case: &'a Case, _: &mut dyn Observer) -> Result<Answer<'a>, Error> {
        if case.kind().is_foreign {
            return Ok(Answer::Unsupported("its kind is a program's own; give --engine".into()));
        }
        let case = match self.canaries.as_slice() {
            [] => case,
            names => self.misread.insert((case.kind().misread)(case, names)),
        };
        let scratch =
            self.scratch.entry(case.kind_name()).or_insert_with(|| (case.kind().scratch)());
        Ok(Answer::Frames(case.engine(&mut **scratch)))
    }
}
