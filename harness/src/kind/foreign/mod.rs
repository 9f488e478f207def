//! A kind that a program brings. Its cases and outcomes are any JSON, and only the program knows its law.

mod shape;

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use twinstep_observe::limits::Invalid;

use self::shape::Shape;
use crate::base::contrast;
use crate::base::error::Error;
use crate::base::json::{exact, path};
use crate::base::text::one_line;
use crate::edit::draws::{Draw, Unstructured};
use crate::kind::agreement::Disagreement;
use crate::kind::case::{Case, Frame};
use crate::kind::definition::{AnyKind, Definition, Editing};

const MAX_NAME_BYTES: usize = 60;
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
        let program = Arc::new(Foreign { generate, shape: OnceLock::new() });
        let maker = program.clone();
        Ok(Self::new(Definition {
            is_foreign: true,
            parse_case: |text| Ok(Box::new(exact::parse(text)?)),
            parse_frame,
            agree: Box::new(|_, ours, theirs| {
                Disagreement::unless(path::identical(ours.typed(), theirs.typed()))
            }),
            // The reference says what is valid, by declining the rest.
            editing: Box::new(|_| Editing::Value),
            admits: Box::new(move |case, edited| {
                program.shape().misfits(edited.typed()) <= program.shape().misfits(case.typed())
            }),
            explain,
            ..Definition::new::<Value, Value>(name.to_owned().leak(), move |u, scope| {
                maker.make(u, scope.size)
            })
        }))
    }
}

/// The frames of an outcome that is `{"frames": […]}`.
pub fn frames_of(outcome: &Value) -> Option<&Vec<Value>> {
    outcome.get(FRAMES)?.as_array()
}

impl Foreign {
    fn make(&self, u: &mut Unstructured, size: u8) -> Result<Value, Error> {
        let generate = self.generate.as_ref();
        let generate =
            generate.ok_or_else(|| Error::Usage("only --against can generate this kind".into()))?;
        // Every language has an integer of 31 bits.
        let seed = u.int(0..=i32::MAX as u32);
        // A generator may take the size for an exact length, so not all later cases are full.
        generate(seed, if size == 100 && u.chance(1, 2) { u.int(1..=100) } else { size })
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| {
            let sample = |index| self.make(&mut Unstructured::seeded(0, "shape", index), 100).ok();
            let samples = Vec::from_iter((0..SAMPLES).map_while(sample));
            Shape::of(&Vec::from_iter(&samples))
        })
    }
}

/// A whole outcome is one frame here. With its `frames` first, the first difference is in the
/// earliest frame that has one.
fn parse_frame(text: &str) -> Result<Frame, Invalid> {
    let mut outcome = exact::parse_by_value(text)?;
    if let Some(fields) = outcome.as_object_mut() {
        fields.retain(|name, value| name != "unsupported" || !value.is_null());
        if let Some(frames) = fields.shift_remove(FRAMES) {
            fields.shift_insert(0, FRAMES.to_owned(), frames);
        }
    }
    Ok(Frame::new(outcome))
}

/// A case as a program is given it. One of its own is as it made it, even where a file must keep its
/// `note` or `format` apart.
pub fn line(case: &Case) -> String {
    if !case.kind().is_foreign {
        return case.to_json();
    }
    let kind = ("kind".to_owned(), case.kind_name().into());
    let line = match case.typed::<Value>().as_object().filter(|it| !it.contains_key("kind")) {
        Some(fields) => Value::from_iter([kind].into_iter().chain(fields.clone())).to_string(),
        None => case.to_json(),
    };
    exact::to_program(&line).into_owned()
}

fn explain(_: &Case, _: usize, outcomes: [&Frame; 2]) -> Vec<String> {
    let [Some(ours), Some(theirs)] = outcomes.map(|outcome| frames_of(outcome.typed())) else {
        return Vec::new();
    };
    let agreed = ours.iter().zip(theirs).take_while(|(a, b)| path::identical(a, b)).count();
    let line = |name: &str, number: usize, frame| format!("  frame {number}, {name:<9}  {frame}");
    let both = |number: usize| line("both", number, one_line(&exact::shown(&ours[number]), 240));
    let [our_frame, their_frame] = contrast::values([ours, theirs].map(|it| it.get(agreed)), 240);
    let differing = [line("reference", agreed, our_frame), line("engine", agreed, their_frame)];
    let lines = agreed.checked_sub(1).map(both).into_iter().chain(differing);
    lines.filter(|_| agreed < ours.len().max(theirs.len())).collect()
}
