//! Edits of an outline, and the proposals that they become.
//!
//! An edit is worked out only when it is proposed. So a pass that resumes at its thousandth edit
//! does not build a thousand cases first.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Moves;
use super::number::Number;
use super::outline::{Id, Outline, Shape};
use crate::base::json::{exact, from_value};
use crate::edit::data::Data;

/// What takes a node's place.
#[derive(Clone)]
pub enum Change {
    Number(Number),
    Value(Value),
    /// Another node, with any changes to its descendants.
    Node(Id),
    /// The same node with these children.
    Children(Vec<Id>),
}

pub type Changes = Vec<(Id, Change)>;

/// Gives the changes that make one proposal.
pub type Edit = Box<dyn FnOnce(&Outline) -> Changes>;

/// A pass over an outline: it gives the edits that start from one node.
pub type Edits = fn(&Outline, Id) -> Vec<Edit>;

pub fn edit(changes: impl FnOnce(&Outline) -> Changes + 'static) -> Edit {
    Box::new(changes)
}

pub fn replace(id: Id, change: Change) -> Edit {
    edit(move |_| vec![(id, change)])
}

/// The JSON of a node with these changes. Of two changes to one node, the later counts.
pub fn render(outline: &Outline, id: Id, changes: Changes) -> Value {
    Renderer { outline, changes: changes.into_iter().collect() }.changed(id)
}

struct Renderer<'a> {
    outline: &'a Outline,
    changes: FxHashMap<Id, Change>,
}

impl Renderer<'_> {
    fn changed(&self, id: Id) -> Value {
        match self.changes.get(&id) {
            Some(Change::Number(number)) => {
                let was_tagged = self.outline[id].spelling.as_deref().and_then(exact::spelling);
                match number.to_value() {
                    Value::String(text) if was_tagged.is_some() => exact::tagged(&text),
                    value => value,
                }
            }
            Some(Change::Value(value)) => value.clone(),
            Some(&Change::Node(other)) => self.with_children(other, &self.outline[other].children),
            Some(Change::Children(children)) => self.with_children(id, children),
            None => self.with_children(id, &self.outline[id].children),
        }
    }

    fn with_children(&self, id: Id, children: &[Id]) -> Value {
        let node = &self.outline[id];
        match &node.shape {
            Shape::Null | Shape::Entry(_) => Value::Null,
            Shape::Bool(flag) => (*flag).into(),
            Shape::Number(number) => {
                node.spelling.as_deref().map_or_else(|| number.to_value(), Value::from)
            }
            Shape::Name(name) => name.as_str().into(),
            Shape::Text => {
                children.iter().filter_map(|&child| self.letter(child)).collect::<String>().into()
            }
            Shape::List | Shape::Tuple => {
                children.iter().map(|&child| self.changed(child)).collect()
            }
            Shape::Map | Shape::Struct => {
                let mut entries: Vec<_> =
                    children.iter().map(|&child| &self.outline[child]).collect();
                entries.sort_by_key(|entry| &entry.shape);
                let entries = entries.into_iter().map(|entry| {
                    let key = match self.changed(entry.children[0]) {
                        Value::String(key) => key,
                        other => other.to_string(),
                    };
                    (key, self.changed(entry.children[1]))
                });
                Value::Object(entries.collect())
            }
        }
    }

    fn letter(&self, id: Id) -> Option<char> {
        let letter = match self.changes.get(&id) {
            Some(Change::Number(number)) => Some(*number),
            Some(&Change::Node(other)) => self.outline.number(other),
            _ => self.outline.number(id),
        };
        letter.map(Number::to_char)
    }
}

/// The cases that `edits` makes of `case`, node by node.
pub fn proposals<'a, C: Data>(case: &C, edits: Edits) -> Moves<'a, C> {
    let outline = Outline::of(case);
    let nodes = worth_editing(&outline).into_iter();
    Box::new(Proposals {
        case: case.clone(),
        outline,
        edits,
        nodes,
        pending: Vec::new().into_iter(),
    })
}

/// Every node but those inside a long run of equal entries, for which its ends stand.
fn worth_editing(outline: &Outline) -> Vec<Id> {
    const LONG: usize = 16;
    let mut is_inside = vec![false; outline.nodes.len()];
    for node in outline.nodes.iter().filter(|node| node.children.len() > LONG) {
        let runs = node.children.chunk_by(|&a, &b| outline[a].hash == outline[b].hash);
        for run in runs.filter(|run| run.len() > LONG) {
            is_inside[run[2]..run[run.len() - 2]].fill(true);
        }
    }
    (0..is_inside.len()).filter(|&id| !is_inside[id]).collect()
}

struct Proposals<C> {
    case: C,
    outline: Outline,
    edits: Edits,
    nodes: std::vec::IntoIter<Id>,
    pending: std::vec::IntoIter<Edit>,
}

impl<C: Data> Iterator for Proposals<C> {
    type Item = C;

    fn next(&mut self) -> Option<C> {
        self.nth(0)
    }

    fn nth(&mut self, mut skipped: usize) -> Option<C> {
        while skipped >= self.pending.len() {
            skipped -= self.pending.len();
            self.pending = Vec::new().into_iter();
            self.pending = (self.edits)(&self.outline, self.nodes.next()?).into_iter();
        }
        let changes = self.pending.nth(skipped)?(&self.outline);
        // A refused edit keeps its position, so that positions can be counted without any parsing.
        Some(from_value(&render(&self.outline, 0, changes)).unwrap_or_else(|| self.case.clone()))
    }
}
