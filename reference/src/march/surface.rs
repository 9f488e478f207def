//! What a cell costs (section 2).

use super::rules::{self, *};
use super::{Case, Cell, Surface, Terrain};
use crate::observe::Observer;
use crate::report::{min, note};

/// The cost of a cell of the map on the case's surface, or `None` if it is impassable.
pub(super) fn cost(case: &Case, cell: Cell, observer: &mut dyn Observer) -> Option<i64> {
    let terrain = Terrain::from_letter(letter(&case.map, cell)).expect("the case is valid");
    let width = i64::from(char::from(letter(&case.rivers, cell)).to_digit(10).unwrap_or(0));
    let road = letter(&case.roads, cell) == b'=';
    let road_or_river = road || width > 0;

    let mut cost = case.costs.of(terrain) + 300 * width;
    note!(observer, if width > 0, RIVER, cell, width, cost);
    if case.surface == Surface::Base {
        note!(observer, BASE, cell, cost);
        return Some(cost);
    }

    if matches!(terrain, Terrain::Lake | Terrain::Ocean) {
        note!(observer, if road_or_river, WATER_BRIDGED, cell);
        note!(observer, if !road_or_river, WATER, cell);
        return None;
    }
    if matches!(terrain, Terrain::Mountain | Terrain::Peaks) {
        cost = cost * 5 / 2;
        note!(observer, MOUNTAIN, cell, cost);
    }
    if road_or_river {
        let capped = min(observer, &CAP, cost, 25);
        note!(observer, if capped != cost && road, ROAD_CAP, cell, from = cost);
        note!(observer, if capped != cost && !road, RIVER_CAP, cell, from = cost);
        note!(observer, if capped == cost, UNDER_CAP, cell, cost);
        cost = capped;
    }
    Some(cost)
}

/// A layer that a case leaves out is all dots.
fn letter(layer: &[String], [col, row]: Cell) -> u8 {
    if layer.is_empty() { b'.' } else { layer[row as usize].as_bytes()[col as usize] }
}
