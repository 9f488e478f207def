//! Echoes: a case again with one input changed. Routes have the most, being what engines remember.

use twinstep_reference::lanes::battle::Action;
use twinstep_reference::lanes::{
    BoxRule, Building, FrameRule, Point, Terrain, WaterRule, battle, contact, route,
};

use super::aim::{Aim, minus, plus};
use super::arena::cell_of;
use super::{cards, inputs, terrain};
use crate::laws::inputs::{Change, drop_one, echo, swap_two};
use crate::laws::lanes::kinds::choices::{MOVER, UNIT_MOVER};
use crate::laws::lanes::kinds::layout::Layout;
use crate::laws::lanes::{Battle, Contact, Route};
use crate::{Draw, Scope, Unstructured};

pub fn of_route(u: &mut Unstructured, case: &route::Case, scope: &Scope) -> Option<route::Case> {
    let changes: [(u32, Change<route::Case>); 9] = [
        (16, |u, case| inputs::of_route(case).change_one(u)),
        (3, |u, case| case.mover = u.pick(MOVER.values)),
        (6, flip_a_rule),
        (3, retouch_terrain),
        (1, reshape_board),
        (1, |u, case| drop_one(u, &mut case.buildings)),
        (1, |u, case| {
            let (side, pos) = (u.side(), on_the_way(u, case));
            case.buildings.push(cards::building(u, side, pos));
        }),
        (1, |u, case| exchange_places(u, &mut case.buildings)),
        (1, |_, case| std::mem::swap(&mut case.start, &mut case.target)),
    ];
    echo::<Route>(u, case, scope, 2, &changes)
}

pub fn of_contact(
    u: &mut Unstructured,
    case: &contact::Case,
    scope: &Scope,
) -> Option<contact::Case> {
    let changes: [(u32, Change<contact::Case>); 6] = [
        (16, |u, case| inputs::of_contact(case).change_one(u)),
        (2, flip_a_rule),
        (2, retouch_terrain),
        (1, reshape_board),
        (1, |u, case| drop_one(u, &mut case.bodies)),
        (2, |u, case| swap_two(u, &mut case.bodies)),
    ];
    echo::<Contact>(u, case, scope, 4, &changes)
}

pub fn of_battle(u: &mut Unstructured, case: &battle::Case, scope: &Scope) -> Option<battle::Case> {
    let changes: [(u32, Change<battle::Case>); 7] = [
        (16, super::battle::timed::add_events),
        (8, |u, case| inputs::of_battle(case).change_one(u)),
        (1, |u, case| {
            let mover = u.pick(UNIT_MOVER.values);
            for event in &mut case.script {
                if let Action::Unit(unit) = &mut event.action {
                    unit.mover = mover;
                }
            }
        }),
        (4, flip_a_rule),
        (3, retouch_terrain),
        (1, reshape_board),
        (1, |u, case| drop_one(u, &mut case.script)),
    ];
    echo::<Battle>(u, case, scope, 4, &changes)
}

fn flip_a_rule(u: &mut Unstructured, case: &mut impl Layout) {
    fn other<T: PartialEq>(value: &mut T, [one, other]: [T; 2]) {
        *value = if *value == one { other } else { one };
    }
    let rules = case.setting_mut().1;
    match u.int(0..=3) {
        0 => other(&mut rules.water, [WaterRule::Priced, WaterRule::Wall]),
        1 => other(&mut rules.boxes, [BoxRule::All, BoxRule::Friendly]),
        2 => rules.goal_avoids_boxes ^= true,
        _ => other(&mut rules.frame, [FrameRule::Absolute, FrameRule::Seat]),
    }
}

/// A point between two of the case's own, which are often its first two.
fn on_the_way(u: &mut Unstructured, case: &impl Layout) -> Point {
    let places = case.places();
    let last = if u.chance(1, 2) { 1 } else { places.len().max(2) - 1 };
    let first = u.int(0..=last - 1);
    let [from, to] = [first, last].map(|index| places.get(index).copied().unwrap_or([1, 1]));
    let eighths = u.int(0..=8);
    plus(from, minus(to, from).map(|part| part * eighths / 8))
}

fn retouch_terrain(u: &mut Unstructured, case: &mut impl Layout) {
    let near = cell_of(on_the_way(u, case));
    let board = case.setting_mut().0;
    *board = terrain::retouched(u, board, near);
}

/// The same letters in rows of another length, or one more row or column of them.
fn reshape_board(u: &mut Unstructured, case: &mut impl Layout) {
    let board = case.setting_mut().0;
    let (cols, rows) = (board.cols(), board.rows());
    let letter = |cell| board.terrain(cell).unwrap_or(Terrain::Road);
    let wider = [cols + i64::from(cols < 1024), rows];
    *board = match u.int(0..=2) {
        0 => terrain::painted([rows, cols], |[col, row]| {
            let number = row * rows + col;
            letter([number % cols, number / cols])
        }),
        1 => terrain::painted(wider, letter),
        _ => terrain::painted([cols, rows + i64::from(rows < 1024)], letter),
    };
}

/// Two buildings stand in each other's places, which leaves the sum of every field as it was.
fn exchange_places(u: &mut Unstructured, buildings: &mut [Building]) {
    let mut places: Vec<Point> = buildings.iter().map(|building| building.pos).collect();
    swap_two(u, &mut places);
    buildings.iter_mut().zip(places).for_each(|(building, pos)| building.pos = pos);
}
