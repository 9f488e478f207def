//! Route requests: a theme of rocks, and in some a crowd for body routing.

use twinstep_reference::skirmish::{self, Point, RouteCase, limit};

use super::field::Field;
use super::{Room, vary};
use crate::laws::bounds::Bounded;
use crate::laws::edges::{about_a_power, beside, bulk, rarely, sized};
use crate::laws::inputs::with_special_values;
use crate::laws::skirmish::{BODY_ROUTING, SkirmishRoute, cells};
use crate::{Draw, Scope, Unstructured};

pub fn route(u: &mut Unstructured, scope: &Scope) -> RouteCase {
    let may_go_round = !scope.standard_only() && BODY_ROUTING.is_open(true, scope);
    let mut case = if u.chance(1, 25) && may_go_round {
        borderline_detour(u, scope)
    } else if rarely(u, scope, 5_000) {
        vast(u, scope)
    } else {
        ordinary(u, scope)
    };
    case.body_routing = BODY_ROUTING.kept(case.body_routing, scope);
    let mut room = Room::of(scope);
    room.admit(&mut case.rocks);
    room.admit(&mut case.friends);
    room.admit(&mut case.foes);
    with_special_values::<SkirmishRoute>(u, case, scope, vary::of_route)
}

fn ordinary(u: &mut Unstructured, scope: &Scope) -> RouteCase {
    let field =
        if rarely(u, scope, 60) { Field::strip(u, scope) } else { Field::ordinary(u, scope) };
    let (arena, start) = (field.0, field.point(u));
    let mut goal = if u.chance(1, 30) { start } else { field.point(u) };
    let few = sized(u, scope, 1, 7) as usize;
    let rocks = match u.int(0..=15) {
        _ if rarely(u, scope, 800) => field.pillars(u, limit::THINGS),
        _ if rarely(u, scope, 25) => {
            // Those that matter come last, where a list that is cut short or indexed narrowly fails.
            let (count, last) = (about_a_power(u, 8..=256), field.rocks(u, 2, [start, goal]));
            [field.pebbles(u, count as usize - last.len()), last].concat()
        }
        0 => Vec::new(),
        1..=3 => field.pillars(u, (cells(arena) as usize * few / 30).min(limit::THINGS)),
        4 => field.switchbacks(),
        5 => {
            // The ways to either side of a pillar that stands straight ahead are equally good.
            let axis = u.int(0..=1);
            goal[axis] = start[axis];
            let middle = [0, 1].map(|axis| (start[axis] + goal[axis]) / 2);
            vec![field.rock(middle, middle)]
        }
        _ => field.rocks(u, few, [start, goal]),
    };
    let mut case = RouteCase { arena, rocks, start, goal, ..RouteCase::default() };
    if u.chance(2, 5) || !BODY_ROUTING.is_open(false, scope) {
        // Now and then the bodies are there and must be ignored.
        case.body_routing = !u.chance(1, 12) && !scope.standard_only();
        [case.friends, case.foes] = [(); 2].map(|()| bodies(u, scope, field, [start, goal]));
    }
    case
}

/// The largest arena, crossed from corner to corner.
fn vast(u: &mut Unstructured, scope: &Scope) -> RouteCase {
    let field = Field::of([limit::SIDE; 2], scope);
    let rocks = if u.chance(1, 2) { field.switchbacks() } else { field.pillars(u, limit::THINGS) };
    let (start, goal) = ([0, 0], field.hold([i64::MAX; 2]));
    RouteCase { arena: field.0, rocks, start, goal, ..RouteCase::default() }
}

fn bodies(u: &mut Unstructured, scope: &Scope, field: Field, leg: [Point; 2]) -> Vec<Point> {
    let count = if rarely(u, scope, 400) {
        limit::THINGS
    } else if rarely(u, scope, 25) {
        about_a_power(u, 8..=256) as usize
    } else {
        sized(u, scope, 0, 10) as usize
    };
    let styles = [(); 2].map(|()| u.int(0..=5));
    let [start, goal] = leg;
    let middle = [0, 1].map(|axis| (start[axis] + goal[axis]) / 2);
    let mut bulk = bulk(u, 16 * count);
    let u = bulk.as_mut().unwrap_or(u);
    let mut body = || match u.pick(&styles) {
        0 => field.around(u, middle, 6000),
        1 => field.around(u, middle, 18_000),
        2 => field.around(u, goal, 16_000),
        3 => field.at_distance(u, goal, 48_000),
        4 => {
            // An edge or a corner of its footprint is at an end of the leg.
            let offsets = [(); 2].map(|()| u.pick(&[8000, -8000, 0]));
            let end = u.pick(&leg);
            field.hold([0, 1].map(|axis| beside(u, end[axis] + offsets[axis])))
        }
        _ => field.point(u),
    };
    (0..count).map(|_| body()).collect()
}

/// One friend in the way, and a goal just far enough behind it for the way round to be taken, or
/// just too near.
fn borderline_detour(u: &mut Unstructured, scope: &Scope) -> RouteCase {
    let field = Field::of([11, 7], scope);
    let friend = field.around(u, [18_000, 21_000], 3000);
    let start = field.around(u, [friend[0] - 10_000, friend[1]], 2000);
    let goal_y = friend[1] + u.int(-3000..=3000);
    let with_goal = |behind: i64| RouteCase {
        arena: field.0,
        body_routing: true,
        start,
        goal: field.hold([friend[0] + behind, goal_y]),
        friends: vec![friend],
        ..RouteCase::default()
    };
    let (mut refused, mut taken) = (8000, 40_000);
    while taken - refused > 1 {
        let between = (refused + taken) / 2;
        let goes_round = skirmish::route(&with_goal(between), &mut ()).corners.len() > 1;
        *(if goes_round { &mut taken } else { &mut refused }) = between;
    }
    with_goal(u.pick(&[taken, refused]))
}
