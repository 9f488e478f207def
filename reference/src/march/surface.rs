//! What a cell costs (section 2).

use super::rules::*;
use super::{Case, Cell, Surface, Terrain};
use crate::fire;
use crate::observe::Observer;

/// The cost of a cell of the map on the case's surface, or `None` if it is impassable.
pub(super) fn cost(case: &Case, cell: Cell, observer: &mut dyn Observer) -> Option<i64> {
    let terrain = Terrain::from_letter(letter(&case.map, cell)).expect("the case is valid");
    let width = i64::from(char::from(letter(&case.rivers, cell)).to_digit(10).unwrap_or(0));
    let road = letter(&case.roads, cell) == b'=';

    let mut cost = case.costs.of(terrain) + 300 * width;
    if width > 0 {
        fire!(observer, RIVER, cell, width, cost);
    }
    if case.surface == Surface::Base {
        fire!(observer, BASE, cell, cost);
        return Some(cost);
    }

    if matches!(terrain, Terrain::Lake | Terrain::Ocean) {
        if road || width > 0 {
            fire!(observer, WATER_BRIDGED, cell);
        } else {
            fire!(observer, WATER, cell);
        }
        return None;
    }
    if matches!(terrain, Terrain::Mountain | Terrain::Peaks) {
        cost = cost * 5 / 2;
        fire!(observer, MOUNTAIN, cell, cost);
    }
    if road || width > 0 {
        observer.compared(&CAP, cost, 25);
        match (cost > 25, road) {
            (true, true) => fire!(observer, ROAD_CAP, cell, from = cost),
            (true, false) => fire!(observer, RIVER_CAP, cell, from = cost),
            (false, _) => fire!(observer, UNDER_CAP, cell, cost),
        }
        cost = cost.min(25);
    }
    Some(cost)
}

/// A layer that a case leaves out is all dots.
fn letter(layer: &[String], [col, row]: Cell) -> u8 {
    if layer.is_empty() { b'.' } else { layer[row as usize].as_bytes()[col as usize] }
}
