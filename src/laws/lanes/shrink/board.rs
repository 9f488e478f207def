//! Passes over the board: the standard one instead, a smaller one, a flatter one.

use std::ops::Range;

use itertools::Itertools;
use twinstep_reference::lanes::{Board, CELL_SIZE, Cell, Terrain};

use super::Shrinkable;
use super::places::span;
use crate::laws::cuts::halvings;
use crate::moves::{Moves, Site, stretches};

/// Stretches of features to try flattening in one go at the pass. A maze that needs more stays one.
const MOST_FLATTENINGS: usize = 128;

fn features(board: &Board) -> impl Iterator<Item = Cell> {
    board.cells().filter(|&cell| board.terrain(cell) != Some(Terrain::Plain))
}

/// The board's cells, and how much of its terrain a reader has to take in.
pub fn size<C: Shrinkable>(case: &C) -> [u64; 2] {
    let cells = case.cells() as u64;
    match case.board() {
        board if !board.is_standard() => [cells, 1 + features(board).count() as u64],
        _ if C::KEEPS_STANDARD_BOARD => [0, 0],
        _ => [cells, 0],
    }
}

fn on_board<C: Shrinkable>(case: &C, board: Board) -> C {
    case.with(|case| *case.setting_mut().0 = board)
}

/// The standard board, with the points where they are, near its origin, or against its far edges.
pub fn standard_board<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    if case.board().is_standard() {
        return Box::new(std::iter::empty());
    }
    let (points, standard) = (case.places(), Board::standard());
    let shifts = |axis, growth| {
        let to_origin = -(span(&points, axis).0 / 1000 - 1).max(0) * 1000;
        [0, to_origin, growth].into_iter().unique().collect_vec()
    };
    let across = shifts(0, standard.width() - case.board().width());
    let down = shifts(1, standard.height() - case.board().height());
    Box::new(
        across
            .into_iter()
            .cartesian_product(down)
            .map(|(dx, dy)| on_board(&case.moved(|[x, y]| [x + dx, y + dy]), Board::standard())),
    )
}

/// The case without a band of columns (axis 0) or rows that holds no point. What lay beyond closes up.
fn without_band<C: Shrinkable>(case: &C, axis: usize, band: Range<i64>) -> Option<C> {
    let (board, width) = (case.board(), band.end - band.start);
    let mut size = [board.cols(), board.rows()];
    size[axis] -= width;
    let terrain = |mut cell: Cell| {
        cell[axis] += if cell[axis] >= band.start { width } else { 0 };
        board.terrain(cell).unwrap_or(Terrain::Plain)
    };
    let closed_up = case.moved(|mut point| {
        point[axis] -= if point[axis] >= band.end * CELL_SIZE { width * CELL_SIZE } else { 0 };
        point
    });
    Some(on_board(&closed_up, Board::from_fn(size[0], size[1], terrain).ok()?))
}

/// The runs of columns or rows that hold no point, from the first to the last; some may be empty.
fn free_bands<C: Shrinkable>(case: &C, axis: usize) -> Vec<Range<i64>> {
    let lines = [case.board().cols(), case.board().rows()][axis];
    let taken = case.places().into_iter().map(|point| point[axis] / CELL_SIZE).sorted().dedup();
    [-1].into_iter().chain(taken).chain([lines]).tuple_windows().map(|(a, b)| a + 1..b).collect()
}

/// The case on the part of its board that is within `margin` cells of the box round its points.
fn cropped<C: Shrinkable>(case: &C, margin: i64) -> Option<C> {
    [0, 1].into_iter().try_fold(case.clone(), |case, axis| {
        let bands = free_bands(&case, axis);
        let (first, last) = (bands.first()?, bands.last()?);
        let case = without_band(&case, axis, last.end.min(last.start + margin)..last.end)?;
        without_band(&case, axis, 0..(first.end - margin).max(0))
    })
}

/// Crops the board to its points, which moves them to the origin; then cuts empty bands out of it.
pub fn crop_board<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    if C::KEEPS_STANDARD_BOARD && case.board().is_standard() {
        return Box::new(std::iter::empty());
    }
    let crops = [0, 2, 8].into_iter().filter_map(|margin| cropped(case, margin));
    let bands = [0, 1].into_iter().flat_map(move |axis| {
        let cuts =
            free_bands(case, axis).into_iter().filter(|band| !band.is_empty()).flat_map(|band| {
                halvings(band.end - band.start).flat_map(move |width| {
                    let middle = (band.start + band.end - width) / 2;
                    [band.start, band.end - width, middle].map(|start| start..start + width)
                })
            });
        cuts.unique().filter_map(move |band| without_band(case, axis, band))
    });
    Box::new(crops.chain(bands))
}

/// The case with these cells, in row order, made of `terrain`.
pub fn paved<C: Shrinkable>(case: &C, cells: &[Cell], terrain: Terrain) -> C {
    let board = case.board();
    let listed =
        |[col, row]: Cell| cells.binary_search_by_key(&[row, col], |&[c, r]| [r, c]).is_ok();
    let of_cell = |cell| board.terrain(cell).filter(|_| !listed(cell)).unwrap_or(terrain);
    on_board(case, Board::from_fn(board.cols(), board.rows(), of_cell).expect("the size is kept"))
}

/// Makes roads and water plain: all of them, all of one sort, then halves down to single cells.
pub fn flatten_terrain<C: Shrinkable>(case: &C, _: Site) -> Moves<'_, C> {
    let board = case.board();
    if board.is_standard() {
        return Box::new(std::iter::empty());
    }
    // Roads first, so that an early half is about all of one sort.
    let cells = features(board).sorted_by_key(|&cell| board.is_water(cell)).collect_vec();
    let roads = cells.partition_point(|&cell| !board.is_water(cell));
    let sorts = [0..cells.len(), 0..roads, roads..cells.len()];
    let stretches = sorts.into_iter().chain(stretches(cells.len())).unique().take(MOST_FLATTENINGS);
    Box::new(stretches.map(move |stretch| {
        let flat = cells[stretch].iter().copied().sorted_by_key(|&[col, row]| [row, col]);
        paved(case, &flat.collect_vec(), Terrain::Plain)
    }))
}
