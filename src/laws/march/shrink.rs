//! Making a march smaller: fewer cells first, then plainer ones.

use std::ops::Range;

use twinstep_reference::march::Case;

use crate::moves::{Moves, Pass, Site, Size, rounding_passes, rounding_size, stretches};

pub fn passes() -> Vec<Pass<Case>> {
    let mut passes = vec![
        Pass { name: "drop rows and columns", moves: crops },
        Pass { name: "flatten terrain", moves: flattenings },
    ];
    passes.extend(rounding_passes());
    passes
}

pub fn size(case: &Case) -> Size {
    let rows = [&case.map, &case.rivers, &case.roads].into_iter().flatten();
    let features = rows.flat_map(|row| row.bytes()).filter(|&letter| letter != b'.').count();
    [vec![super::cells(case), features as u64], rounding_size(case)].concat()
}

fn layers(case: &mut Case) -> [&mut Vec<String>; 3] {
    [&mut case.rivers, &mut case.roads, &mut case.map]
}

fn crops(case: &Case, _: Site) -> Moves<'_, Case> {
    let [cols, rows] = case.size().map(|cells| cells as usize);
    let along =
        |axis, len| stretches(len).filter(move |gap| gap.len() < len).map(move |gap| (axis, gap));
    let mut gaps: Vec<_> = along(0, cols).chain(along(1, rows)).collect();
    // Both axes take turns, by the share of the map that a gap takes away.
    gaps.sort_by_key(|(axis, gap)| std::cmp::Reverse(gap.len() * [rows, cols][*axis]));
    Box::new(gaps.into_iter().map(|(axis, gap)| without(case, axis, gap)))
}

/// The case less these columns (axis 0) or rows. An end that was among them moves to the cut.
fn without(case: &Case, axis: usize, gap: Range<usize>) -> Case {
    let mut smaller = case.clone();
    for layer in layers(&mut smaller).into_iter().filter(|layer| !layer.is_empty()) {
        if axis == 0 {
            layer.iter_mut().for_each(|row| row.replace_range(gap.clone(), ""));
        } else {
            layer.drain(gap.clone());
        }
    }
    let last = smaller.size()[axis] - 1;
    for end in [&mut smaller.start[axis], &mut smaller.goal[axis]] {
        let dropped_before = (*end - gap.start as i64).clamp(0, gap.len() as i64);
        *end = last.min(*end - dropped_before);
    }
    smaller
}

fn flattenings(case: &Case, _: Site) -> Moves<'_, Case> {
    let layers_of_case = [&case.rivers, &case.roads, &case.map].into_iter().enumerate();
    Box::new(layers_of_case.flat_map(move |(which, layer)| {
        let letters = layer.iter().enumerate().flat_map(|(row, letters)| {
            letters.bytes().enumerate().map(move |(col, letter)| (col, row, letter))
        });
        let features: Vec<_> = letters.filter(|&(_, _, letter)| letter != b'.').collect();
        stretches(features.len()).map(move |stretch| {
            let mut plainer = case.clone();
            for &(col, row, _) in &features[stretch] {
                layers(&mut plainer)[which][row].replace_range(col..=col, ".");
            }
            plainer
        })
    }))
}
