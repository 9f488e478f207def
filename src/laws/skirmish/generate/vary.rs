//! The inputs of both kinds, for special values and for echoes.

use twinstep_reference::fields::Fields;
use twinstep_reference::skirmish::{Arena, FightCase, Point, Rock, RouteCase};

use super::field::Field;
use crate::laws::inputs::{Change, Grid, Inputs, drop_one, echo, swap_two};
use crate::laws::skirmish::{Skirmish, SkirmishRoute};
use crate::{Draw, Scope, Unstructured};

pub fn grid(arena: Arena) -> Grid {
    Grid { cell: Arena::CELL, least: 0, last: arena.extent().map(|extent| extent - 1) }
}

pub fn of_route(case: &mut RouteCase) -> Inputs<'_> {
    Inputs { grid: grid(case.arena), fields: case.fields() }
}

pub fn of_fight(case: &mut FightCase) -> Inputs<'_> {
    Inputs { grid: grid(case.arena), fields: case.fields() }
}

/// The request again, with one input changed.
pub fn echo_of_route(u: &mut Unstructured, case: &RouteCase, scope: &Scope) -> Option<RouteCase> {
    let changes: [(u32, Change<RouteCase>); 7] = [
        (12, |u, case| of_route(case).change_one(u)),
        (1, |u, case| drop_one(u, &mut case.rocks)),
        (1, |u, case| add_a_rock(u, case.arena, &mut case.rocks, [case.start, case.goal])),
        (1, |u, case| grow(u, &mut case.arena)),
        (1, |_, case| std::mem::swap(&mut case.start, &mut case.goal)),
        (1, |_, case| std::mem::swap(&mut case.friends, &mut case.foes)),
        (1, |u, case| drop_one(u, &mut case.friends)),
    ];
    echo::<SkirmishRoute>(u, case, scope, 2, &changes)
}

/// The fight again, with one input changed.
pub fn echo_of_fight(u: &mut Unstructured, case: &FightCase, scope: &Scope) -> Option<FightCase> {
    let changes: [(u32, Change<FightCase>); 6] = [
        (12, super::timed::add_events),
        (10, |u, case| of_fight(case).change_one(u)),
        (1, |u, case| drop_one(u, &mut case.rocks)),
        (1, |u, case| drop_one(u, &mut case.barriers)),
        (1, |u, case| grow(u, &mut case.arena)),
        (1, |u, case| swap_two(u, &mut case.units)),
    ];
    echo::<Skirmish>(u, case, scope, 4, &changes)
}

fn add_a_rock(u: &mut Unstructured, arena: Arena, rocks: &mut Vec<Rock>, leg: [Point; 2]) {
    rocks.push(Field(arena).wall(u, leg));
}

fn grow(u: &mut Unstructured, arena: &mut Arena) {
    arena.0[u.int(0..=1)] += u.int(1..=3);
}
