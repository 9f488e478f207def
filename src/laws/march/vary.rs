//! The inputs of a march, for special values and for echoes.

use twinstep_reference::fields::Fields;
use twinstep_reference::march::{Case, Surface, Terrain};

use super::March;
use crate::laws::inputs::{self, Change, Grid, Inputs, swap_two};
use crate::{Draw, Scope, Unstructured};

pub fn inputs(case: &mut Case) -> Inputs<'_> {
    let grid = Grid { cell: 1, least: 0, last: case.size().map(|it| it - 1) };
    let mut fields = case.fields();
    // Most cells of most maps are plain, so its cost is drawn as often as all the others.
    let others = fields.iter_mut().filter(|it| it.owner == "Costs" && it.name != "plain");
    others.for_each(|cost| cost.name = "costs");
    Inputs { grid, fields }
}

/// The march again, with one input changed.
pub fn echo(u: &mut Unstructured, case: &Case, scope: &Scope) -> Option<Case> {
    let changes: [(u32, Change<Case>); 7] = [
        (12, |u, case| inputs(case).change_one(u)),
        (2, |_, case| {
            let is_base = case.surface == Surface::Base;
            case.surface = if is_base { Surface::Squad } else { Surface::Base };
        }),
        (2, |u, case| case.map = repainted(u, case, &case.map, Terrain::LETTERS)),
        (2, |u, case| case.rivers = repainted(u, case, &case.rivers, ".129")),
        (2, |u, case| case.roads = repainted(u, case, &case.roads, ".==")),
        (1, |u, case| swap_two(u, &mut case.map)),
        (1, |_, case| std::mem::swap(&mut case.start, &mut case.goal)),
    ];
    inputs::echo::<March>(u, case, scope, 2, &changes)
}

/// A layer with one of these letters in a cell that lies on the way, most often the goal.
fn repainted(u: &mut Unstructured, case: &Case, layer: &[String], letters: &str) -> Vec<String> {
    let [cols, rows] = case.size().map(|cells| cells as usize);
    let mut layer = if layer.is_empty() { vec![".".repeat(cols); rows] } else { layer.to_vec() };
    let quarters = u.pick(&[4, 4, 3, 2, 1]);
    let [col, row] = [0, 1]
        .map(|axis| case.start[axis] + (case.goal[axis] - case.start[axis]) * quarters / 4)
        .map(|part| part as usize);
    let letter = u.int(0..=letters.len() - 1);
    layer[row].replace_range(col..=col, &letters[letter..=letter]);
    layer
}
