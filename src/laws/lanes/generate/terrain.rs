//! Fuzzed terrain. Flat and mirrored ground is full of equally cheap routes; rivers and mazes make
//! routes long and dear; islands leave a unit far from land.

use twinstep_reference::lanes::Terrain::{Plain, Road, Water};
use twinstep_reference::lanes::{Board, Cell, Terrain};

use crate::{Draw, Unstructured};

type Painter = Box<dyn Fn(Cell) -> Terrain>;
type Style = fn(&mut Unstructured, Cell) -> Painter;

/// A board of this many columns and rows, which must be within the limits.
pub fn fuzzed(u: &mut Unstructured, size: Cell) -> Board {
    let styles: [(u32, Style); 6] =
        [(3, flat), (5, speckled), (4, rivers), (2, maze), (2, lakes), (2, islands)];
    let paint = u.weighted(&styles)(u, size);
    let mirrored = [u.chance(1, 6), u.chance(1, 6)];
    let fold = |cell: Cell, axis: usize| match mirrored[axis] {
        true => cell[axis].min(size[axis] - 1 - cell[axis]),
        false => cell[axis],
    };
    painted(size, |cell| paint([fold(cell, 0), fold(cell, 1)]))
}

/// The board with one patch changed, which a cache that is keyed on a board's size would miss.
pub fn retouched(u: &mut Unstructured, board: &Board, near: Cell) -> Board {
    let (terrain, extent) = (u.pick(&[Water, Road, Plain]), u.int(0..=2));
    painted([board.cols(), board.rows()], |cell| match board.terrain(cell) {
        Some(old) if distance(cell, near) > extent => old,
        _ => terrain,
    })
}

/// The board with a ring of water round a corner cell, which is dry and is often all that is inside.
pub fn moated(u: &mut Unstructured, board: &Board, corner: Cell) -> Board {
    let (bank, width) = (u.pick(&[0, 0, 0, 1, 2]), u.int(1..=3));
    painted([board.cols(), board.rows()], |cell| match distance(cell, corner) - bank {
        ring if (1..=width).contains(&ring) => Water,
        ring if ring <= width + 1 => Plain,
        _ => board.terrain(cell).unwrap_or(Plain),
    })
}

pub fn painted([cols, rows]: Cell, paint: impl FnMut(Cell) -> Terrain) -> Board {
    Board::from_fn(cols, rows, paint).expect("the size is within the limits")
}

fn distance(a: Cell, b: Cell) -> i64 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs())
}

/// A percentage for each cell. It costs two bytes, however large the board.
fn noise(u: &mut Unstructured) -> impl Fn(Cell) -> i64 + use<> {
    let seed = u.int(0..=u64::from(u16::MAX));
    move |[col, row]| {
        let key = seed << 32 | (col as u64) << 16 | row as u64;
        (Unstructured::seeded(key, "", 0).int(0..=u64::MAX) % 100) as i64
    }
}

fn flat(u: &mut Unstructured, _: Cell) -> Painter {
    let terrain = u.pick(&[Plain, Road, Water]);
    Box::new(move |_| terrain)
}

fn speckled(u: &mut Unstructured, _: Cell) -> Painter {
    let (water, road, noise) = (u.pick(&[0, 10, 25, 45, 70]), u.pick(&[0, 15, 50]), noise(u));
    Box::new(move |cell| match noise(cell) {
        roll if roll < water => Water,
        roll if roll < water + road => Road,
        _ => Plain,
    })
}

/// Rivers across the longer axis, with roads over them or with no way across.
fn rivers(u: &mut Unstructured, size: Cell) -> Painter {
    let along = usize::from(size[1] >= size[0]);
    let (bank, width) = (u.int(1..=(size[along] / 2).clamp(1, 8)), u.int(1..=5));
    let (bridge, spacing) = (u.int(0..=size[1 - along]), u.int(4..=24));
    Box::new(move |cell| {
        if cell[1 - along] % spacing == bridge {
            Road
        } else if cell[along] % (bank + width) >= bank {
            Water
        } else {
            Plain
        }
    })
}

/// Walls of water with a gap at alternate ends, and perhaps some leaks.
fn maze(u: &mut Unstructured, size: Cell) -> Painter {
    let (along, period) = (u.int(0..=1), u.int(2..=4));
    let (ground, leaks, noise) = (u.pick(&[Plain, Road]), u.pick(&[0, 0, 4, 15]), noise(u));
    Box::new(move |cell| {
        let gap = cell[along] / period % 2 * (size[1 - along] - 1);
        let is_wall = cell[along] % period == period - 1 && cell[1 - along] != gap;
        if is_wall && noise(cell) >= leaks { Water } else { ground }
    })
}

fn lakes(u: &mut Unstructured, size: Cell) -> Painter {
    let ground = u.pick(&[Plain, Road]);
    let lakes: Vec<(Cell, i64)> =
        (0..u.int(1..=4)).map(|_| (size.map(|cells| u.int(0..=cells - 1)), u.int(0..=6))).collect();
    Box::new(move |cell| {
        let is_wet = lakes.iter().any(|&(middle, extent)| distance(cell, middle) <= extent);
        if is_wet { Water } else { ground }
    })
}

fn islands(u: &mut Unstructured, _: Cell) -> Painter {
    let (land, noise) = (u.pick(&[1, 2, 4, 10]), noise(u));
    Box::new(move |cell| if noise(cell) < land { Plain } else { Water })
}
