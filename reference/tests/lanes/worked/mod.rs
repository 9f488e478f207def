//! Small cases with outcomes that follow from the law's page, for the `subject` beside this module.

mod battles;
mod contacts;
mod examples;
mod routes;

use serde_json::{Value, from_value, json};
use twinstep_reference::lanes::battle::{self, UnitState};
use twinstep_reference::lanes::{Building, Cell, centre, contact, route};

use super::subject;

/// The object `base`, with the fields of `more` put in.
fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

fn route(case: Value) -> route::Outcome {
    let case: route::Case = from_value(case).unwrap();
    case.validate().unwrap();
    subject::route(&case)
}

fn contact(case: Value) -> Vec<contact::Moved> {
    let case: contact::Case = from_value(case).unwrap();
    case.validate().unwrap();
    subject::contact(&case).units
}

fn battle(case: Value) -> Vec<battle::Frame> {
    let case: battle::Case = from_value(case).unwrap();
    case.validate().unwrap();
    subject::battle(&case)
}

/// The first and the last cell that a building boxes on a plain board of 36 × 28 cells, or `None`.
/// With everything in reach, a mover's own cell is its goal unless it is boxed.
fn box_of(pos: [i64; 2], radius: i64) -> Option<[Cell; 2]> {
    let (board, buildings) = (vec![".".repeat(36); 28], [Building::new(0, pos, radius)]);
    let is_boxed = |&cell: &Cell| {
        let at = centre(cell);
        let case = json!({"board": board, "start": at, "target": at, "reach": 3000, "buildings": buildings});
        route(case).goal != Some(cell)
    };
    let around = |v: i64, cells: i64| (v / 500 - 4).max(0)..(v / 500 + 5).min(cells);
    let cells = around(pos[1], 28).flat_map(|row| around(pos[0], 36).map(move |col| [col, row]));
    let boxed: Vec<Cell> = cells.filter(is_boxed).collect();
    Some([*boxed.first()?, *boxed.last()?])
}

/// Where the unit of a [`corridor`] starts: in the centre of the first cell.
const START_Y: i64 = 250;

/// Unit 2 in each tick, as it goes up a board of one column toward building 1 at y = 49,750.
/// It has a radius of 500, a speed of 60 and whatever `card` says.
fn corridor(ticks: i64, card: Value, events: &[Value]) -> Vec<UnitState> {
    corridor_of(&["."; 100], ticks, card, events)
}

fn corridor_of(board: &[&str], ticks: i64, card: Value, events: &[Value]) -> Vec<UnitState> {
    let far = json!({"tick": 0, "event": "building", "id": 1, "side": 1, "pos": [250, 49_750], "radius": 100});
    let unit = json!({"tick": 0, "event": "unit", "id": 2, "side": 0, "pos": [250, START_Y],
                      "radius": 500, "speed": 60, "targets": [1]});
    let script = [&[far, with(unit, card)], events].concat();
    let frames = battle(json!({"board": board, "ticks": ticks, "script": script}));
    frames.into_iter().map(|mut frame| frame.remove(0)).collect()
}

/// How far up its corridor a unit went in each tick.
fn advances(states: &[UnitState]) -> Vec<i64> {
    let befores = [START_Y].into_iter().chain(states.iter().map(|state| state.pos[1]));
    states.iter().zip(befores).map(|(state, before)| state.pos[1] - before).collect()
}

fn buff(tick: i64, percent: i64, ticks: i64) -> Value {
    json!({"tick": tick, "event": "buff", "id": 2, "percent": percent, "ticks": ticks})
}

/// Each value, so many times over.
fn runs<T: Clone>(runs: &[(T, usize)]) -> Vec<T> {
    runs.iter().flat_map(|(value, count)| vec![value.clone(); *count]).collect()
}
