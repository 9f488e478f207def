//! Edits that take parts out of a case.

use std::collections::VecDeque;
use std::ops::Range;

use itertools::Itertools;
use serde_json::Value;

use super::edit::{Change, Changes, Edit, edit, replace};
use super::lowering::zeroed;
use super::outline::{Id, Outline, Shape};
use super::stretches;

/// A part is large if the case has at most this many of its size.
const LARGE: usize = 32;

/// Drops and promotions that may take a large share of the case away.
pub fn large_parts(outline: &Outline, id: Id) -> Vec<Edit> {
    let mut edits = drops(id, large_gaps(outline, id));
    if outline.within(id).len() * LARGE >= outline.nodes.len() {
        edits.extend(promotions(outline, id));
    }
    edits
}

/// Drops stretches of a list, a string or a map.
pub fn entries(outline: &Outline, id: Id) -> Vec<Edit> {
    drops(id, gaps(outline, id))
}

fn drops(id: Id, gaps: impl Iterator<Item = Range<usize>>) -> Vec<Edit> {
    gaps.map(|gap| edit(move |outline| vec![without(outline, id, gap)])).collect()
}

fn without(outline: &Outline, id: Id, gap: Range<usize>) -> (Id, Change) {
    let children = &outline[id].children;
    (id, Change::Children([&children[..gap.start], &children[gap.end..]].concat()))
}

/// The stretches of a collection, less those that equal both neighbours and so leave the same.
fn gaps(outline: &Outline, id: Id) -> impl Iterator<Item = Range<usize>> {
    let children = if outline.is_collection(id) { &outline[id].children[..] } else { &[] };
    let hashes = move |gap| {
        Some(children.get::<Range<usize>>(gap)?.iter().map(|&child| outline[child].hash))
    };
    stretches(children.len()).filter(move |gap| {
        let equals = |start: usize| {
            let both = hashes(gap.clone()).zip(hashes(start..start + gap.len()));
            both.is_some_and(|(one, other)| one.eq(other))
        };
        !(gap.start.checked_sub(gap.len()).is_some_and(equals) && equals(gap.end))
    })
}

fn large_gaps(outline: &Outline, id: Id) -> impl Iterator<Item = Range<usize>> {
    let (len, weight) = (outline[id].children.len(), outline.within(id).len());
    let is_large =
        move |gap: &Range<usize>| gap.len() * weight * LARGE >= len * outline.nodes.len();
    // The last stretch of each width may be short, and is no reason to stop.
    gaps(outline, id).take(2 * LARGE).filter(is_large)
}

/// Drops stretches, and lowers the numbers that may be the list's length or an index into it.
pub fn counted_entries(outline: &Outline, id: Id) -> Vec<Edit> {
    counted(outline, id, gaps(outline, id).collect())
}

/// The large ones of [`counted_entries`].
pub fn large_counted_entries(outline: &Outline, id: Id) -> Vec<Edit> {
    counted(outline, id, large_gaps(outline, id).collect())
}

fn counted(outline: &Outline, id: Id, gaps: Vec<Range<usize>>) -> Vec<Edit> {
    /// How many numbers are tried alone, in case the others only look like indices.
    const SINGLES: usize = 3;
    if gaps.is_empty() || outline[id].shape == Shape::Map {
        return Vec::new();
    }
    let len = outline[id].children.len();
    let all = counts(outline, len);
    let outside =
        all.iter().copied().filter(|(other, _)| !outline.within(id).contains(other)).collect_vec();
    let inside =
        all.iter().copied().filter(|(other, _)| outline.within(id).contains(other)).collect_vec();
    let nearest =
        outside.iter().sorted_by_key(|&&(other, count)| (count != len, other.abs_diff(id)));
    let singles = nearest.take(SINGLES).map(|&count| vec![count]).collect_vec();
    let sets = [outside, all, inside].into_iter().chain(singles).filter(|set| !set.is_empty());
    let sets = sets.unique().map(std::rc::Rc::new).collect_vec();
    let tries = gaps.into_iter().cartesian_product(sets);
    tries
        .map(|(gap, set)| {
            edit(move |outline| {
                let mut changes = renumbered(&set, &gap);
                changes.push(without(outline, id, gap));
                changes
            })
        })
        .collect()
}

/// The integers from 1 to `len`.
fn counts(outline: &Outline, len: usize) -> Vec<(Id, usize)> {
    let integers = outline
        .amounts(outline.within(0))
        .filter_map(|(id, number)| Some((id, usize::try_from(number.to_i128()?).ok()?)));
    integers.filter(|&(_, count)| count <= len).collect()
}

fn renumbered(counts: &[(Id, usize)], gap: &Range<usize>) -> Changes {
    let lowered = |count: usize| count - count.saturating_sub(gap.start).min(gap.len());
    counts.iter().map(|&(id, count)| (id, Change::Value(lowered(count).into()))).collect()
}

/// Drops the same stretch from equal collections, or from all of one length: parallel lists, or
/// the rows of a grid.
pub fn entries_in_step(outline: &Outline, id: Id) -> Vec<Edit> {
    let len = outline[id].children.len();
    if !outline.is_collection(id) || len == 0 {
        return Vec::new();
    }
    let is_as_long =
        |&other: &Id| outline.is_collection(other) && outline[other].children.len() == len;
    let mut groups = vec![outline.equals(id).to_vec()];
    if outline.within(0).find(is_as_long) == Some(id) {
        let as_long = outline.within(0).filter(is_as_long).collect_vec();
        // The rows of a square grid, without the grid.
        groups.extend([as_long[1..].to_vec(), as_long]);
    }
    groups.retain(|group| group.len() > 1 && group[0] >= id);
    if groups.is_empty() {
        return Vec::new();
    }
    let has_length = counts(outline, len).iter().any(|&(_, count)| count == len);
    let mut edits = Vec::new();
    for group in groups.into_iter().unique().map(std::rc::Rc::new) {
        let of_members = group.iter().map(|&member| gaps(outline, member).collect_vec());
        for gap in of_members.flatten().unique() {
            for renumber in [false, true].into_iter().take(1 + usize::from(has_length)) {
                let (group, gap) = (group.clone(), gap.clone());
                edits.push(edit(move |outline| {
                    let mut lengths = if renumber { counts(outline, len) } else { Vec::new() };
                    lengths.retain(|&(other, count)| {
                        count == len && !group.contains(&outline[other].parent)
                    });
                    let drops = group.iter().map(|&member| without(outline, member, gap.clone()));
                    drops.chain(renumbered(&lengths, &gap)).collect()
                }));
            }
        }
    }
    edits
}

/// Drops two entries that need each other, such as a push and its pop.
pub fn pairs(outline: &Outline, id: Id) -> Vec<Edit> {
    let len = if outline.is_collection(id) { outline[id].children.len() } else { 0 };
    // In a long list only neighbours are tried.
    let reach = if len <= 16 { len } else { 2 };
    let firsts = gaps(outline, id).filter(|gap| gap.len() == 1).map(|gap| gap.start).unique();
    let pairs =
        firsts.flat_map(|first| (first + 1..len).take(reach).map(move |second| (first, second)));
    pairs
        .map(|(first, second)| {
            edit(move |outline| {
                let mut children = outline[id].children.clone();
                children.remove(second);
                children.remove(first);
                vec![(id, Change::Children(children))]
            })
        })
        .collect()
}

/// Puts a descendant in a node's place.
pub fn promotions(outline: &Outline, id: Id) -> Vec<Edit> {
    descendants(outline, id).into_iter().map(|other| replace(id, Change::Node(other))).collect()
}

/// Promotes and zeroes at once, for parts whose values cancel only while all of them are there.
pub fn zeroed_promotions(outline: &Outline, id: Id) -> Vec<Edit> {
    let promote = |other: Id| {
        edit(move |outline| {
            let mut changes = zeroed(outline, outline.within(0));
            let zero =
                changes.iter().find(|(zeroed, _)| *zeroed == other).map(|(_, zero)| zero.clone());
            changes.push((id, zero.unwrap_or(Change::Node(other))));
            changes
        })
    };
    descendants(outline, id).into_iter().map(promote).collect()
}

/// The nearest distinct values within a node.
fn descendants(outline: &Outline, id: Id) -> Vec<Id> {
    const MOST: usize = 32;
    /// How many values without parts are among them. Only an enum can take one in its place.
    const MOST_LEAVES: usize = 4;
    if matches!(outline[id].shape, Shape::Text | Shape::Entry(_)) {
        return Vec::new();
    }
    let (mut found, mut leaves) = (Vec::<Id>::new(), 0);
    let mut queue = VecDeque::from(outline.values(id));
    while let Some(next) = queue.pop_front().filter(|_| found.len() < MOST) {
        let is_leaf = outline[next].children.is_empty() || outline[next].shape == Shape::Text;
        let is_new = found.iter().all(|&other| outline[other].hash != outline[next].hash);
        if is_new && (!is_leaf || leaves < MOST_LEAVES) {
            found.push(next);
            leaves += usize::from(is_leaf);
            queue.extend(if is_leaf { Vec::new() } else { outline.values(next) });
        }
    }
    found
}

/// Makes a value `None`, or leaves a field to its default.
pub fn resets(outline: &Outline, id: Id) -> Vec<Edit> {
    let parent = outline[id].parent;
    match outline[id].shape {
        Shape::Entry(position) if outline[parent].shape == Shape::Struct => {
            drops(parent, std::iter::once(position..position + 1))
        }
        Shape::Entry(_) | Shape::Null => Vec::new(),
        _ if outline.is_key(id) || id > 0 && outline[parent].shape == Shape::Text => Vec::new(),
        _ => vec![replace(id, Change::Value(Value::Null))],
    }
}
