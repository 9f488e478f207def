//! Edits that put another variant of an enum in a value's place.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde_json::{Map, Value, json};

use super::edit::{Change, Changes, Edit, edit, render, replace};
use super::lowering::zeroed;
use super::outline::{Id, Outline, Shape};
use super::probe::Answer;

/// How a variant's name and its payload make a value.
#[derive(Clone)]
enum Tagging {
    External,
    Internal {
        tag: String,
    },
    Adjacent {
        tag: String,
        content: String,
    },
    /// The variant goes by the name of its first field.
    Untagged,
}

/// A variant that is to take the place of the node `holder`.
#[derive(Clone)]
struct Variant {
    holder: Id,
    name: &'static str,
    tagging: Tagging,
    /// The node with the old variant's payload.
    payload: Id,
}

/// Tries every other variant where a node is one, or names one.
pub fn others(outline: &Outline, id: Id) -> Vec<Edit> {
    match &outline[id].shape {
        Shape::Name(own) => tagged(outline, id, own),
        Shape::Struct => untagged(outline, id),
        _ => Vec::new(),
    }
}

/// Changes an entry's variant and moves it to the front of its list, since a plainer operation may
/// do the same work if it comes earlier.
pub fn others_first(outline: &Outline, id: Id) -> Vec<Edit> {
    let entry = outline[id].parent;
    let holder = if field_name(outline, entry).is_some() { outline[entry].parent } else { id };
    let list = outline[holder].parent;
    if outline[list].shape != Shape::List || holder <= list + 1 {
        return Vec::new();
    }
    let moved = |change: Edit| {
        edit(move |outline| {
            let rest = outline[list].children.iter().copied().filter(|&other| other != holder);
            let order = [holder].into_iter().chain(rest).collect();
            [change(outline), vec![(list, Change::Children(order))]].concat()
        })
    };
    others(outline, id).into_iter().map(moved).collect()
}

fn untagged(outline: &Outline, holder: Id) -> Vec<Edit> {
    let own = outline[holder]
        .children
        .iter()
        .filter_map(|&entry| field_name(outline, entry))
        .collect_vec();
    let firsts = ask(outline, holder, json!({})).missing_fields.into_iter().unique();
    let others = firsts.filter(|name| own.iter().all(|field| field != name));
    let variant = |name| Variant { holder, name, tagging: Tagging::Untagged, payload: holder };
    others.flat_map(|name| variant(name).struct_edits()).collect()
}

fn tagged(outline: &Outline, id: Id, own: &str) -> Vec<Edit> {
    let entry = outline[id].parent;
    let holder = outline[entry].parent;
    let is_key = outline.is_key(id);
    if is_key && outline[holder].children.len() > 1 {
        return Vec::new();
    }
    let mut forms = Vec::new();
    if is_key {
        forms.push((Tagging::External, outline[entry].children[1]));
    } else if let Some(tag) = field_name(outline, entry) {
        forms.push((Tagging::Internal { tag: tag.clone() }, holder));
        if let Ok(&other) =
            outline[holder].children.iter().filter(|&&other| other != entry).exactly_one()
        {
            let tagging =
                field_name(outline, other).map(|content| Tagging::Adjacent { tag, content });
            forms.extend(tagging.map(|tagging| (tagging, outline[other].children[1])));
        }
    }
    let mut edits = Vec::new();
    let names = ask(outline, id, json!("\0")).variants;
    for name in names.into_iter().unique().filter(|&name| name != own) {
        edits.push(replace(id, Change::Value(name.into())));
        for (tagging, payload) in forms.iter().cloned() {
            edits.extend(Variant { holder, name, tagging, payload }.edits(outline));
        }
    }
    edits
}

fn field_name(outline: &Outline, entry: Id) -> Option<String> {
    match (&outline[entry].shape, &outline.nodes.get(entry + 1)?.shape) {
        (Shape::Entry(_), Shape::Name(name)) => Some(name.clone()),
        _ => None,
    }
}

/// What the type says with `stranger` at this node.
fn ask(outline: &Outline, id: Id, stranger: Value) -> Answer {
    // The same names under the same field are taken to be of the same enum.
    let names = outline[id].children.iter().map(|&entry| field_name(outline, entry)).collect_vec();
    let ancestors = std::iter::successors(Some(id), |&at| (at > 0).then(|| outline[at].parent));
    let is_key = outline.is_key(id);
    let field = ancestors.skip(1 + usize::from(is_key)).find_map(|at| field_name(outline, at));
    let topic = FxBuildHasher.hash_one((&outline[id].shape, names, is_key, field));
    outline.prober.ask_once(topic, || render(outline, 0, vec![(id, Change::Value(stranger))]))
}

/// The least value of each plain type.
fn blanks() -> [Value; 6] {
    [json!(null), json!(0), json!(false), json!(""), json!([]), json!("0")]
}

impl Variant {
    /// The variant with no payload, with the old one or a part of it, and with a blank one.
    fn edits(self, outline: &Outline) -> Vec<Edit> {
        const MOST_PARTS: usize = 4;
        let mut edits = vec![replace(self.holder, Change::Value(self.value(None)))];
        let is_internal = matches!(self.tagging, Tagging::Internal { .. });
        let parts = self.parts(outline).into_iter().take(if is_internal { 0 } else { MOST_PARTS });
        for (part, zero) in [self.payload].into_iter().chain(parts).cartesian_product([true, false])
        {
            let variant = self.clone();
            edits.push(edit(move |outline| variant.with(copy(outline, part, zero))));
        }
        edits.extend(self.struct_edits());
        if !is_internal {
            let blanks = blanks().into_iter().chain([json!([0, 0])]);
            edits.extend(
                blanks.map(|blank| replace(self.holder, Change::Value(self.value(Some(blank))))),
            );
        }
        edits
    }

    fn struct_edits(&self) -> [Edit; 2] {
        [true, false].map(|zero| {
            let variant = self.clone();
            edit(move |outline| variant.with_fields(outline, zero).unwrap_or_default())
        })
    }

    fn parts(&self, outline: &Outline) -> Vec<Id> {
        if outline[self.payload].shape == Shape::Text {
            Vec::new()
        } else {
            outline.values(self.payload)
        }
    }

    fn with(&self, payload: Value) -> Changes {
        vec![(self.holder, Change::Value(self.value(Some(payload))))]
    }

    fn value(&self, payload: Option<Value>) -> Value {
        match (&self.tagging, payload) {
            (Tagging::Untagged, payload) => payload.unwrap_or_default(),
            (Tagging::External, None) => self.name.into(),
            (Tagging::External, Some(payload)) => json!({ self.name: payload }),
            (Tagging::Adjacent { tag, content }, Some(payload)) => {
                json!({ tag: self.name, content: payload })
            }
            (Tagging::Internal { tag }, Some(Value::Object(mut fields))) => {
                fields.insert(tag.clone(), self.name.into());
                fields.into()
            }
            (Tagging::Internal { tag } | Tagging::Adjacent { tag, .. }, _) => {
                json!({ tag: self.name })
            }
        }
    }

    /// A struct variant, each field of which has the first value that it takes: a part of the old
    /// payload that is not used yet, or else any part, or a blank.
    fn with_fields(&self, outline: &Outline, zero: bool) -> Option<Changes> {
        const MOST_FIELDS: usize = 8;
        let parts = self.parts(outline).into_iter().take(MOST_FIELDS).chain([self.payload]);
        let mut parts = parts.map(|part| copy(outline, part, zero)).collect_vec();
        let ask = |fields: &Map<_, _>| {
            outline.prober.ask(&render(outline, 0, self.with(fields.clone().into())))
        };
        let mut fields = Map::new();
        // Other variants of an untagged enum go on missing these, which is no sign of progress.
        let at_first = ask(&fields).missing_fields;
        let mut wanted = match self.tagging {
            Tagging::Untagged => Some(self.name),
            _ => at_first.last().copied(),
        };
        while let Some(name) = wanted.filter(|_| fields.len() < MOST_FIELDS) {
            let (at, next) =
                parts.iter().cloned().chain(blanks()).enumerate().find_map(|(at, value)| {
                    fields.insert(name.to_owned(), value);
                    let Answer { is_accepted, missing_fields, .. } = ask(&fields);
                    let next = missing_fields.into_iter().rfind(|name| !at_first.contains(name));
                    if is_accepted { Some((at, None)) } else { next.map(|next| (at, Some(next))) }
                })?;
            if at < parts.len() {
                parts[at..].rotate_left(1);
            }
            wanted = next.filter(|&next| !fields.contains_key(next));
        }
        Some(self.with(fields.into()))
    }
}

fn copy(outline: &Outline, id: Id, zero: bool) -> Value {
    render(outline, id, if zero { zeroed(outline, outline.within(id)) } else { Vec::new() })
}
