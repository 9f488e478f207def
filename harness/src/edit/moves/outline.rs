//! A case's JSON as a tree of numbered nodes, in which letters and the keys of maps are nodes too.

use std::hash::BuildHasher;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::Value;

use super::number::{Number, Sort};
use super::probe::Prober;
use super::token::{Token, tokens};
use crate::base::json::to_value;
use crate::edit::data::Data;

/// A node's number. Parents come before their children, and the whole case is 0.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Null,
    Bool(bool),
    Number(Number),
    /// The name of a field or of a variant.
    Name(String),
    /// A string, whose children are its letters.
    Text,
    List,
    Tuple,
    /// An object with keys that are data. Like a struct's, its children are entries.
    Map,
    Struct,
    /// A key and its value, and their position in the object as it was written.
    Entry(usize),
}

pub struct Node {
    pub shape: Shape,
    pub parent: Id,
    pub children: Vec<Id>,
    /// The first node after its descendants.
    pub end: Id,
    /// Equal for equal values.
    pub hash: u64,
    /// How a number was written, if as a string: the payload of a NaN is only there.
    pub spelling: Option<Box<str>>,
}

pub struct Outline {
    pub nodes: Vec<Node>,
    pub prober: Prober,
    /// The nodes of each value.
    equals: FxHashMap<u64, Vec<Id>>,
}

/// What serde says of a case, to tell apart what looks alike in JSON.
#[derive(Default)]
struct Vocabulary {
    texts: FxHashSet<String>,
    list_lens: FxHashSet<usize>,
}

impl std::ops::Index<Id> for Outline {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Outline {
    pub fn of<C: Data>(case: &C) -> Self {
        let mut vocabulary = Vocabulary::default();
        for token in tokens(case) {
            match token {
                Token::Text(text) => drop(vocabulary.texts.insert(text)),
                Token::List(len) => drop(vocabulary.list_lens.insert(len)),
                _ => {}
            }
        }
        let mut outline =
            Self { nodes: Vec::new(), prober: Prober::of::<C>(), equals: FxHashMap::default() };
        outline.add(&to_value(case), 0, &vocabulary);
        for (id, node) in outline.nodes.iter().enumerate() {
            outline.equals.entry(node.hash).or_default().push(id);
        }
        outline
    }

    fn add(&mut self, value: &Value, parent: Id, vocabulary: &Vocabulary) {
        let id = self.open(parent);
        let shape = match value {
            Value::Null => Shape::Null,
            Value::Bool(flag) => Shape::Bool(*flag),
            Value::Number(_) => Number::read(value).map_or(Shape::Null, Shape::Number),
            Value::String(text) if vocabulary.texts.contains(text) => {
                for letter in text.chars() {
                    let child = self.open(id);
                    self.close(child, Shape::Number(letter.into()));
                }
                Shape::Text
            }
            Value::String(text) => {
                self.nodes[id].spelling = Some(text.as_str().into());
                Number::read(value).map_or_else(|| Shape::Name(text.clone()), Shape::Number)
            }
            Value::Array(entries) => {
                entries.iter().for_each(|entry| self.add(entry, id, vocabulary));
                if vocabulary.list_lens.contains(&entries.len()) {
                    Shape::List
                } else {
                    Shape::Tuple
                }
            }
            Value::Object(fields) => {
                let mut entries = fields.iter().enumerate().collect_vec();
                let is_data =
                    |key: &String| vocabulary.texts.contains(key) || parsed(key).is_some();
                let is_map = fields.keys().all(is_data);
                if is_map {
                    // A hash map is written in another order each time.
                    entries.sort_by_key(|(_, (key, _))| (key.len(), *key));
                }
                for (position, (key, field)) in entries {
                    let entry = self.open(id);
                    if is_map {
                        let data = parsed(key).filter(|_| !vocabulary.texts.contains(key));
                        self.add(&data.unwrap_or_else(|| key.as_str().into()), entry, vocabulary);
                    } else {
                        let name = self.open(entry);
                        self.close(name, Shape::Name(key.clone()));
                    }
                    self.add(field, entry, vocabulary);
                    self.close(entry, Shape::Entry(position));
                }
                if is_map { Shape::Map } else { Shape::Struct }
            }
        };
        self.close(id, shape);
    }

    fn open(&mut self, parent: Id) -> Id {
        let id = self.nodes.len();
        if let Some(parent) = self.nodes.get_mut(parent) {
            parent.children.push(id);
        }
        self.nodes.push(Node {
            shape: Shape::Null,
            parent,
            children: Vec::new(),
            end: id,
            hash: 0,
            spelling: None,
        });
        id
    }

    fn close(&mut self, id: Id, shape: Shape) {
        let own = if matches!(shape, Shape::Entry(_)) { 0 } else { FxBuildHasher.hash_one(&shape) };
        let hash = self[id]
            .children
            .iter()
            .fold(own, |hash, &child| FxBuildHasher.hash_one((hash, self[child].hash)));
        let end = self.nodes.len();
        let node = &mut self.nodes[id];
        (node.shape, node.hash, node.end) = (shape, hash, end);
    }

    /// A node and its descendants.
    pub fn within(&self, id: Id) -> Range<Id> {
        id..self[id].end
    }

    /// The nodes with this one's value, itself among them.
    pub fn equals(&self, id: Id) -> &[Id] {
        &self.equals[&self[id].hash]
    }

    pub fn number(&self, id: Id) -> Option<Number> {
        if let Shape::Number(number) = self[id].shape { Some(number) } else { None }
    }

    /// The integers and finite floats among these nodes that are not zero.
    pub fn amounts(&self, ids: Range<Id>) -> impl Iterator<Item = (Id, Number)> {
        let numbers = ids.filter_map(|id| Some((id, self.number(id)?)));
        numbers.filter(|(_, n)| n.magnitude != 0 && (n.sort == Sort::Integer || n.is_float()))
    }

    /// Whether a node can have more or fewer children.
    pub fn is_collection(&self, id: Id) -> bool {
        matches!(self[id].shape, Shape::List | Shape::Text | Shape::Map)
    }

    pub fn is_key(&self, id: Id) -> bool {
        matches!(self[self[id].parent].shape, Shape::Entry(_)) && id == self[id].parent + 1
    }

    /// A node's children, with an entry's value in place of the entry.
    pub fn values(&self, id: Id) -> Vec<Id> {
        let value = |&child: &Id| match self[child].shape {
            Shape::Entry(_) => self[child].children[1],
            _ => child,
        };
        self[id].children.iter().map(value).collect()
    }
}

/// The value of a key that is the JSON text of something other than a string.
fn parsed(key: &str) -> Option<Value> {
    let value: Value = serde_json::from_str(key).ok()?;
    let written = value.to_string();
    (!value.is_string() && written == key).then_some(value)
}
