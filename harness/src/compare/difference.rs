//! Naming the first field in which two frames differ.

use std::collections::BTreeSet;

use itertools::{EitherOrBoth, Itertools};
use serde_json::Value;

use crate::model::case::{Case, Frame};
use crate::model::moves::Site;

/// The first place where two outcomes part.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The number of the frame.
    pub frame: usize,
    /// The place, in the frame's list, of the entry that the field belongs to.
    pub position: Option<usize>,
    /// The unit that the field belongs to, where the kind can tell.
    pub unit: Option<u64>,
    /// The field's path in the outcome, such as `units[1].offset`.
    pub field: String,
    /// The field on the side that is trusted, and on the other; `None` where it is absent.
    pub values: [Option<Value>; 2],
    /// The name of every field that differs in the same object.
    pub siblings: BTreeSet<String>,
    /// The two frames, in the same order.
    pub frames: [Option<Frame>; 2],
}

impl Difference {
    /// Describes how two unequal frames of `case` differ.
    pub fn between(case: &Case, frame: usize, frames: [Option<Frame>; 2]) -> Self {
        let whole = frames.each_ref().map(|side| side.as_ref().map(Frame::to_value));
        let mut values = whole.each_ref().map(Option::as_ref);
        let mut field = if case.kind().framed { format!("frames[{frame}]") } else { String::new() };
        let (mut position, mut siblings) = (None, BTreeSet::new());
        loop {
            match values {
                [Some(Value::Object(ours)), Some(Value::Object(theirs))] => {
                    let names = ours.keys().chain(theirs.keys());
                    let unequal = names.filter(|&name| ours.get(name) != theirs.get(name));
                    let Some(name) = unequal.clone().next() else { break };
                    siblings = unequal.cloned().collect();
                    field = if field.is_empty() { name.clone() } else { format!("{field}.{name}") };
                    values = [ours.get(name), theirs.get(name)];
                }
                [Some(Value::Array(ours)), Some(Value::Array(theirs))]
                    if !is_point(ours, theirs) =>
                {
                    let unequal =
                        |pair: &EitherOrBoth<_>| pair.as_ref().both().is_none_or(|(a, b)| a != b);
                    let Some(at) = ours.iter().zip_longest(theirs).position(|p| unequal(&p)) else {
                        break;
                    };
                    position.get_or_insert(at);
                    field = format!("{field}[{at}]");
                    values = [ours.get(at), theirs.get(at)];
                }
                _ => break,
            }
        }
        let unit = frames[0].as_ref().zip(position).and_then(|(f, at)| case.law().unit_at(f, at));
        let field = if field.is_empty() { "outcome".to_owned() } else { field };
        Self {
            frame,
            position,
            unit,
            field,
            values: values.map(Option::<&_>::cloned),
            siblings,
            frames,
        }
    }

    /// The field without its indices, which stays the same while a case shrinks.
    pub fn shape(&self) -> String {
        self.field.split(['[', ']']).step_by(2).collect()
    }

    pub fn site(&self) -> Site {
        Site { frame: Some(self.frame), unit: self.unit }
    }
}

/// Points, vectors and cells are compared whole.
fn is_point(ours: &[Value], theirs: &[Value]) -> bool {
    [ours, theirs].iter().all(|side| side.len() == 2 && side.iter().all(Value::is_number))
}
