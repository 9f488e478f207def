//! A kind's own engine or reference, called directly.

use std::any::Any;
use std::collections::HashMap;

use super::protocol::Greeting;
use super::{Answer, Subject};
use crate::base::error::Error;
use crate::compare::failure::Side;
use crate::compare::{lazily, reference};
use crate::model::case::Case;

pub struct InProcess {
    greeting: Greeting,
    side: Side,
    canaries: Vec<String>,
    scratch: HashMap<&'static str, Box<dyn Any + Send>>,
    /// The case as the canaries read it, kept while its frames are.
    misread: Option<Case>,
}

impl InProcess {
    pub fn engine(canaries: &[String]) -> Self {
        let name = match canaries {
            [] => "the built-in engine".to_owned(),
            names => format!("the canary {}", names.join(" + ")),
        };
        let (greeting, canaries) = (Greeting::of_every_kind(name), canaries.to_vec());
        Self { greeting, side: Side::Engine, canaries, scratch: HashMap::new(), misread: None }
    }

    pub fn reference() -> Self {
        let greeting = Greeting::of_every_kind("the reference".to_owned());
        Self { greeting, side: Side::Reference, ..Self::engine(&[]) }
    }
}

impl Subject for InProcess {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn reset(&mut self) {
        self.scratch.clear();
    }

    fn answer<'a>(&'a mut self, case: &'a Case) -> Result<Answer<'a>, Error> {
        if self.side == Side::Reference {
            return Ok(Answer::Frames(reference(case)));
        }
        let case = match self.canaries.as_slice() {
            [] => case,
            names => self.misread.insert(case.law().misread(names)),
        };
        let scratch = self.scratch.entry(case.kind_name()).or_insert_with(case.kind().scratch);
        Ok(Answer::Frames(lazily(move || case.law().engine(&mut **scratch))))
    }
}
