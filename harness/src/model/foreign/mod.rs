//! A kind that a program brings. Its cases and outcomes are any JSON, and only the program knows its law.

mod shape;

use std::any::Any;
use std::sync::OnceLock;

use arbitrary::Unstructured;
use serde_json::{Map, Value};
use twinstep_observe::Observer;
use twinstep_observe::limits::Invalid;

use self::shape::Shape;
use super::agreement::Disagreement;
use super::any_kind::{AnyKind, Definition};
use super::case::{Case, Frame, Frames};
use super::data::AnyData;
use super::generate::{Draw, Scope, entropy};
use super::law::Law;
use super::moves::{Moves, Site, Size, structural_passes, structural_size};
use crate::base::error::Error;
use crate::base::intern::interned;
use crate::base::json::{self, inline, path};
use crate::base::text::one_line;

const MAX_NAME_BYTES: usize = 60;
const ENTROPY_BYTES: usize = 8;
/// How many generated cases show what shape a case has.
const SAMPLES: u64 = 300;
const FRAMES: &str = "frames";

/// Gives the case of a seed and a size, less its `kind`.
pub type Generate = Box<dyn Fn(u32, u8) -> Result<Value, Error> + Send + Sync>;

struct Foreign {
    /// `None` where the kind is known only from a vector.
    generate: Option<Generate>,
    shape: OnceLock<Shape>,
}

impl AnyKind {
    /// The error says what is wrong with the name, which goes into file names and tables.
    pub(crate) fn foreign(name: &str, generate: Option<Generate>) -> Result<Self, String> {
        let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
        if !is_plain || name.len() > MAX_NAME_BYTES {
            return Err(format!(
                "`{}` cannot name a kind: expected a letter or a digit, and then those or `-`, `_` \
                 and `.`, at most {MAX_NAME_BYTES} in all",
                one_line(name, MAX_NAME_BYTES)
            ));
        }
        let law = Foreign { generate, shape: OnceLock::new() };
        Ok(Self::new(Definition {
            is_foreign: true,
            entropy_bytes: ENTROPY_BYTES,
            ..Definition::new(interned(name), law)
        }))
    }
}

/// Reads a case, or says why it could not be given back to a program as it is.
pub fn parse_case(text: &str) -> Result<Value, Invalid> {
    match json::first_overlong(text) {
        Some(number) => Err(Invalid::new(
            "",
            format!("{} has more than 64 bits; write it as a string", one_line(&number, 60)),
        )),
        None => json::parse_text(text),
    }
}

/// The frames of an outcome that is `{"frames": […]}`.
pub fn frames_of(outcome: &Value) -> Option<&Vec<Value>> {
    outcome.get(FRAMES)?.as_array()
}

impl Foreign {
    fn make(&self, bytes: &[u8], size: u8) -> Result<Value, Error> {
        let generate = self.generate.as_ref();
        let generate =
            generate.ok_or_else(|| Error::Usage("only --against can generate this kind".into()))?;
        let u = &mut Unstructured::new(bytes);
        // Every language has an integer of 31 bits.
        let seed = u.int(0..=i32::MAX as u32);
        // A generator may take the size for an exact length, so not all later cases are full.
        generate(seed, if size == 100 && u.chance(1, 2) { u.int(1..=100) } else { size })
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| {
            let sample = |index| self.make(&entropy(0, "shape", index, ENTROPY_BYTES), 100).ok();
            let samples = Vec::from_iter((0..SAMPLES).map_while(sample));
            Shape::of(&Vec::from_iter(&samples))
        })
    }
}

impl Law for Foreign {
    fn generate(&self, bytes: &[u8], scope: &Scope) -> Result<Box<dyn AnyData>, Error> {
        Ok(Box::new(self.make(bytes, scope.size)?))
    }

    fn parse_case(&self, text: &str) -> Result<Box<dyn AnyData>, Invalid> {
        Ok(Box::new(parse_case(text)?))
    }

    /// A whole outcome is one frame here. With its `frames` first, the first difference is in the
    /// earliest frame that has one.
    fn parse_frame(&self, text: &str) -> Result<Frame, Invalid> {
        let mut outcome = json::parse_any(text)?;
        if let Some(fields) = outcome.as_object_mut()
            && let Some(frames) = fields.shift_remove(FRAMES)
        {
            fields.shift_insert(0, FRAMES.to_owned(), frames);
        }
        Ok(Frame::new(outcome))
    }

    /// Only the reference can tell, by declining it.
    fn validate(&self, _: &Case) -> Result<(), Invalid> {
        Ok(())
    }

    fn reference<'a>(&'a self, _: &'a Case, _: &'a mut dyn Observer) -> Frames<'a> {
        Box::new(std::iter::empty())
    }

    fn scratch(&self) -> Box<dyn Any + Send> {
        Box::new(())
    }

    fn engine<'a>(&'a self, _: &'a mut dyn Any, _: &'a Case) -> Frames<'a> {
        Box::new(std::iter::empty())
    }

    fn agree(&self, _: &Case, reference: &Frame, engine: &Frame) -> Result<(), Disagreement> {
        Disagreement::unless(path::same(reference.typed(), engine.typed()))
    }

    fn size(&self, case: &Case) -> Size {
        structural_size(case.typed::<Value>())
    }

    fn pass_names(&self) -> Vec<&'static str> {
        structural_passes::<Value>().iter().map(|pass| pass.name).collect()
    }

    fn moves<'a>(
        &'a self,
        case: &'a Case,
        pass: usize,
        site: Site,
        from: usize,
    ) -> Moves<'a, Case> {
        let allowed = self.shape().misfits(case.typed());
        let moves = (structural_passes::<Value>()[pass].moves)(case.typed(), site).skip(from);
        // A move that is left out still takes up its position.
        Box::new(moves.map(move |moved| {
            if self.shape().misfits(&moved) <= allowed { case.with(moved) } else { case.clone() }
        }))
    }

    /// A program gets a case as it made it, even where a file must keep its `note` or `format` apart.
    fn line(&self, case: &Case) -> String {
        let Some(fields) = case.typed::<Value>().as_object().filter(|it| !it.contains_key("kind"))
        else {
            return case.to_json();
        };
        let kind = ("kind".to_owned(), case.kind_name().into());
        Value::from(Map::from_iter([kind].into_iter().chain(fields.clone()))).to_string()
    }

    fn admits(&self, parent: &Case, mutant: &Case) -> bool {
        self.shape().misfits(mutant.typed()) <= self.shape().misfits(parent.typed())
    }

    fn explain(&self, _: &Case, _: usize, outcomes: [&Frame; 2]) -> Vec<String> {
        let [Some(ours), Some(theirs)] = outcomes.map(|outcome| frames_of(outcome.typed())) else {
            return Vec::new();
        };
        let agreed = ours.iter().zip(theirs).take_while(|(a, b)| path::same(a, b)).count();
        let line = |name: &str, frames: &[Value], number: usize| {
            let frame = frames.get(number).map_or("nothing".to_owned(), inline);
            format!("  frame {number}, {name:<9}  {}", one_line(&frame, 240))
        };
        let before = agreed.checked_sub(1).map(|number| line("both", ours, number));
        let lines = before
            .into_iter()
            .chain([line("reference", ours, agreed), line("engine", theirs, agreed)]);
        lines.filter(|_| agreed < ours.len().max(theirs.len())).collect()
    }
}
