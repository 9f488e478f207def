//! Finding the field to blame, where a kind has only said that two frames disagree.
//!
//! Unequal JSON does not settle it: the kind may tolerate that field, or it may be a hashed set in
//! another order. So the engine's values are copied into the reference's frame, and the kind is asked
//! whether that still agrees.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::base::json::path::{Path, Step, unequal_children};
use crate::kind::case::{Case, Frame};

/// Each probe reads a whole frame, so there are only so many for a list of fields.
const MAX_PROBES: usize = 256;

pub struct Blame<'a> {
    case: &'a Case,
    reference: &'a Frame,
    pub ours: Value,
    pub theirs: Value,
}

impl<'a> Blame<'a> {
    pub fn new(case: &'a Case, reference: &'a Frame, engine: &Frame) -> Self {
        Self { case, reference, ours: reference.to_value(), theirs: engine.to_value() }
    }

    /// The first field that makes the frames disagree.
    pub fn first(&self) -> Path {
        // Our frame, with those of their values that have turned out to be tolerated.
        let (mut path, mut mixed) = (Path::default(), self.ours.clone());
        loop {
            let steps = self.unequal_at(&path);
            let is_tolerated =
                |&count: &usize| self.agrees(&self.mix(&mixed, &path, &steps[..count]));
            // With all of them the frames disagree, and most often with the first.
            let counts = Vec::from_iter(1..steps.len());
            let tolerated = match counts.first() {
                Some(first) if is_tolerated(first) => counts.partition_point(is_tolerated),
                _ => 0,
            };
            let Some(step) = steps.get(tolerated) else { return path };
            if tolerated > 0 {
                mixed = self.mix(&mixed, &path, &steps[..tolerated]);
            }
            path = path.join(step);
        }
    }

    /// The name of each field of the object at `parent` that makes the frames disagree on its own.
    pub fn fields_of(&self, parent: &Path) -> BTreeSet<String> {
        let steps = self.unequal_at(parent).into_iter().take(MAX_PROBES);
        let name = |step| if let Step::Field(name) = step { Some(name) } else { None };
        steps.filter(|step| !self.tolerates(parent, step)).filter_map(name).collect()
    }

    /// The places that are unequal, and that do not make the frames disagree.
    pub fn tolerated(&self) -> Vec<Path> {
        let (mut open, mut tolerated, mut probes) = (vec![Path::default()], Vec::new(), MAX_PROBES);
        while let Some(parent) = open.pop() {
            for step in self.unequal_at(&parent).into_iter().take(probes) {
                probes -= 1;
                let list = if self.tolerates(&parent, &step) { &mut tolerated } else { &mut open };
                list.push(parent.join(&step));
            }
        }
        tolerated
    }

    /// Our frame, with their value for one child of `parent`.
    pub fn only(&self, parent: &Path, step: &Step) -> Value {
        self.mix(&self.ours, parent, std::slice::from_ref(step))
    }

    fn unequal_at(&self, path: &Path) -> Vec<Step> {
        match (path.get(&self.ours), path.get(&self.theirs)) {
            (Some(ours), Some(theirs))
                if !(self.case.kind().has_points && are_pairs(ours, theirs)) =>
            {
                unequal_children(ours, theirs)
            }
            _ => Vec::new(),
        }
    }

    fn tolerates(&self, parent: &Path, step: &Step) -> bool {
        self.agrees(&self.only(parent, step))
    }

    fn agrees(&self, mixed: &Value) -> bool {
        let mixed = self.reference.sibling(mixed);
        mixed.is_some_and(|mixed| self.case.agree(self.reference, &mixed).is_ok())
    }

    /// `frame`, with their values for these children of `parent`.
    fn mix(&self, frame: &Value, parent: &Path, steps: &[Step]) -> Value {
        let mut frame = frame.clone();
        let Some(into) = parent.get_mut(&mut frame) else { return frame };
        for step in steps {
            let theirs = parent.get(&self.theirs).and_then(|parent| step.get(parent)).cloned();
            match (&mut *into, step, theirs) {
                (Value::Object(fields), Step::Field(name), Some(theirs)) => {
                    fields.insert(name.clone(), theirs);
                }
                (Value::Object(fields), Step::Field(name), None) => drop(fields.swap_remove(name)),
                (Value::Array(list), &Step::Index(at), Some(theirs)) if at < list.len() => {
                    list[at] = theirs
                }
                (Value::Array(list), Step::Index(_), Some(theirs)) => list.push(theirs),
                (Value::Array(list), &Step::Index(at), None) => list.truncate(at),
                _ => {}
            }
        }
        frame
    }
}

/// The `reconciled` frame, with each point that is to blame as the engine gave it. One that had our x
/// and their y would be where neither side put it.
pub fn with_whole_points(ours: &Value, theirs: &Value, mut reconciled: Value) -> Value {
    for step in unequal_children(ours, &reconciled) {
        if are_pairs(ours, theirs) {
            return theirs.clone();
        }
        let sides = step.get(ours).zip(step.get(theirs));
        if let Some(((ours, theirs), part)) = sides.zip(Path(vec![step]).get_mut(&mut reconciled)) {
            *part = with_whole_points(ours, theirs, part.take());
        }
    }
    reconciled
}

fn are_pairs(ours: &Value, theirs: &Value) -> bool {
    let is_pair = |list: &Vec<Value>| list.len() == 2 && list.iter().all(Value::is_number);
    [ours, theirs].iter().all(|side| side.as_array().is_some_and(is_pair))
}
