//! Edits that move entries: into one list, or into order.

use std::ops::Range;

use itertools::Itertools;

use super::edit::{Change, Edit, edit};
use super::number::Number;
use super::outline::{Id, Outline, Shape};
use super::stretches;

/// Joins whole stretches of a long list, which would take very many steps entry by entry.
pub fn large_joins(outline: &Outline, id: Id) -> Vec<Edit> {
    const LONG: usize = 32;
    let len = outline[id].children.len();
    if outline[id].shape != Shape::List || len < LONG {
        return Vec::new();
    }
    let join = |stretch: Range<usize>| {
        edit(move |outline| {
            let children = &outline[id].children;
            let Some(joined) = joined(outline, &children[stretch.clone()]) else {
                return Vec::new();
            };
            let rest = [&children[..=stretch.start], &children[stretch.end..]].concat();
            vec![(id, Change::Children(rest)), (children[stretch.start], joined)]
        })
    };
    stretches(len).take(LONG).map(join).collect()
}

/// The sum of these numbers, or the entries of these collections.
fn joined(outline: &Outline, ids: &[Id]) -> Option<Change> {
    if let Some(first) = outline.number(ids[0]) {
        let add = |sum: Number, &id: &Id| sum.moved(sum.zero(), outline.number(id)?);
        return ids[1..].iter().try_fold(first, add).map(Change::Number);
    }
    let is_alike =
        |&id: &Id| outline.is_collection(id) && outline[id].shape == outline[ids[0]].shape;
    let entries = ids.iter().flat_map(|&id| &outline[id].children).copied();
    ids.iter().all(is_alike).then(|| Change::Children(entries.collect()))
}

/// Joins an entry to the next one, or moves a collection's entries to a later collection.
pub fn joins(outline: &Outline, id: Id) -> Vec<Edit> {
    const TARGETS: usize = 2;
    let (node, parent) = (&outline[id], outline[id].parent);
    let is_sibling = |other: Id| {
        id > 0
            && other < outline[parent].end
            && outline[parent].shape == Shape::List
            && outline[other].parent == parent
    };
    let dropped = move |outline: &Outline| {
        let rest = outline[parent].children.iter().copied().filter(|&child| child != id);
        (parent, Change::Children(rest.collect()))
    };
    let mut edits = Vec::new();
    if let Some((_, number)) = outline.amounts(id..id + 1).next().filter(|_| is_sibling(node.end)) {
        let next = outline.number(node.end);
        let sums = next.and_then(|next| Some(next.moved(number.zero(), number)?.wrapped(next)));
        let join = |sum| edit(move |outline| vec![dropped(outline), (id + 1, Change::Number(sum))]);
        edits.extend(sums.into_iter().flatten().map(join));
    }
    if !outline.is_collection(id) || node.children.is_empty() {
        return edits;
    }
    let alike = (node.end..outline.nodes.len()).filter(|&other| outline[other].shape == node.shape);
    for target in alike.take(TARGETS) {
        let moved = move |outline: &Outline, kept: usize| {
            let (kept, moved) = outline[id].children.split_at(kept);
            let joined = [moved, &outline[target].children].concat();
            vec![(id, Change::Children(kept.to_vec())), (target, Change::Children(joined))]
        };
        if is_sibling(target) {
            edits.push(edit(move |outline| [moved(outline, 0), vec![dropped(outline)]].concat()));
        }
        let keeps = [0, node.children.len() - 1].into_iter().dedup();
        edits.extend(keeps.map(|kept| edit(move |outline| moved(outline, kept))));
    }
    edits
}

/// Sorts a node's values, and swaps those that are near each other.
pub fn reorderings(outline: &Outline, id: Id) -> Vec<Edit> {
    const REACH: usize = 4;
    let values = outline.values(id);
    if values.len() < 2 || matches!(outline[id].shape, Shape::Entry(_)) {
        return Vec::new();
    }
    let mut edits = vec![edit(move |outline| {
        let values = outline.values(id);
        let key = |&value: &Id| {
            let shapes = outline.within(value).map(|part| &outline[part].shape);
            (shapes.len(), shapes.collect_vec())
        };
        let sorted = values.iter().copied().sorted_by_cached_key(key);
        values.iter().zip(sorted).map(|(&place, value)| (place, Change::Node(value))).collect()
    })];
    for (at, &one) in values.iter().enumerate() {
        let others = values[at + 1..]
            .iter()
            .take(REACH)
            .filter(|&&other| outline[other].hash != outline[one].hash);
        edits.extend(others.map(|&other| {
            edit(move |_| vec![(one, Change::Node(other)), (other, Change::Node(one))])
        }));
    }
    edits
}
