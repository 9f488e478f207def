//! A march as text and as a picture.

use twinstep_reference::march::{self, Case, Outcome, Terrain};

use crate::laws::two_routes::TwoRoutes;
use crate::scene::{Ground, Shape, Stage};

/// A cell's side, in the unit of a member's position.
const CELL: i64 = 1000;

pub fn explain(case: &Case, reference: &Outcome, engine: &Outcome) -> Vec<String> {
    let routes = TwoRoutes { size: case.size(), reference: &reference.path, engine: &engine.path };
    routes.explain([], |cell| letter(case, cell), |path| march::price(case, path))
}

pub fn stage(case: &Case) -> Stage {
    let [cols, rows] = case.size();
    let terrains = Terrain::LETTERS.chars().zip(Terrain::ALL).zip([20, 35, 50, 65, 80, 100, 100]);
    let terrains = terrains.map(|((letter, terrain), hardness)| (letter, terrain.name(), hardness));
    let legend = [('=', "road", 0), ('r', "river", 10)].into_iter().chain(terrains);
    let mark = |cell, label: &str| Shape::Mark { at: centre(cell), label: label.into() }.into();
    Stage {
        size: [cols * CELL, rows * CELL],
        cell: CELL,
        ground: (0..rows)
            .map(|row| (0..cols).map(|col| letter(case, [col, row])).collect())
            .collect(),
        legend: legend
            .map(|(letter, name, hardness)| Ground { letter, name: name.into(), hardness })
            .collect(),
        props: vec![mark(case.start, "start"), mark(case.goal, "goal")],
    }
}

/// The path, and the file at every time. Each member is named by its place in `positions`.
pub fn outcome(case: &Case, outcome: &Outcome) -> Vec<Shape> {
    let path = Shape::Path { points: outcome.path.iter().map(|&cell| centre(cell)).collect() };
    let files = outcome.positions.iter().zip(&case.times_us).enumerate();
    let discs = files.flat_map(|(time, (file, us))| {
        file.iter().enumerate().map(move |(member, &centre)| Shape::Disc {
            centre,
            radius: CELL / 3,
            facing: [0, 0],
            label: format!("[{time}][{member}] at {us} µs"),
        })
    });
    [path].into_iter().chain(discs).collect()
}

/// A cell's terrain, or on land `=` for its road or `r` for its river.
fn letter(case: &Case, [col, row]: [i64; 2]) -> char {
    let of =
        |layer: &[String]| layer.get(row as usize).map_or(b'.', |at| at.as_bytes()[col as usize]);
    match (of(&case.map), of(&case.roads), of(&case.rivers)) {
        (terrain @ (b'l' | b'~'), _, _) | (terrain, b'.', b'.') => terrain.into(),
        (_, b'=', _) => '=',
        _ => 'r',
    }
}

fn centre(cell: [i64; 2]) -> [i64; 2] {
    cell.map(|part| part.saturating_mul(CELL).saturating_add(CELL / 2))
}
