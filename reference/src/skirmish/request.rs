//! A route request, with and without body routing (section 4).

use super::attempt::Ground;
use super::density::Density;
use super::footprint::Footprint;
use super::numbers::{Cell, len, sub};
use super::rules::{self, *};
use super::{Arena, Point, Rock, RouteCase, RouteOutcome};
use crate::observe::Observer;
use crate::report::{le, lt, note};

/// The outcome of a valid `skirmish-route` case.
pub fn route(case: &RouteCase, observer: &mut dyn Observer) -> RouteOutcome {
    let density = density_of(case);
    let bodies = density.as_ref().map(|density| (density, &case.friends[..]));
    let (arena, start, goal) = (case.arena, case.start, case.goal);
    Request { arena, rocks: &footprints(&case.rocks), bodies, start, goal }.answer(observer)
}

/// Whether these rocks block each cell of the arena, by its index.
pub fn blocked_cells(arena: Arena, rocks: &[Rock]) -> Vec<bool> {
    Ground::new(arena, &footprints(rocks), None, &mut ()).blocked
}

/// What a path through `cells` would cost among the rocks of a valid case, or `None` if one of its
/// steps is not allowed.
pub fn price(case: &RouteCase, cells: &[[i64; 2]]) -> Option<i64> {
    let (arena, rocks, density) = (case.arena, footprints(&case.rocks), density_of(case));
    let weights = density.as_ref().filter(|grid| is_crowded(grid, case.start, case.goal, &mut ()));
    let ground = Ground::new(arena, &rocks, weights, &mut ());
    let step = |pair: &[Cell]| {
        let (from, to) = (pair[0], pair[1]);
        let adjacent = from != to && arena.holds(from) && arena.around(from).any(|cell| cell == to);
        if adjacent { ground.step(from, to, &mut ()) } else { None }
    };
    cells.windows(2).map(step).sum()
}

fn footprints(rocks: &[Rock]) -> Vec<Footprint> {
    rocks.iter().map(|&rock| Footprint::of_rock(rock)).collect()
}

fn density_of(case: &RouteCase) -> Option<Density> {
    let bodies = case.friends.iter().chain(&case.foes).copied();
    case.body_routing.then(|| Density::stamped(case.arena, bodies))
}

/// Section 4.1: whether attempts are weighted.
fn is_crowded(density: &Density, start: Point, goal: Point, observer: &mut dyn Observer) -> bool {
    let crowd = density.crowd(start, goal);
    let crowded = lt(observer, &CROWDED, 300, crowd);
    note!(observer, if crowded, WEIGHTED, crowd);
    note!(observer, if !crowded, UNWEIGHTED, crowd);
    crowded
}

/// One unit's request for a route.
pub(super) struct Request<'a> {
    pub(super) arena: Arena,
    pub(super) rocks: &'a [Footprint],
    /// With body routing, the density and where the unit's friends stand.
    pub(super) bodies: Option<(&'a Density, &'a [Point])>,
    pub(super) start: Point,
    pub(super) goal: Point,
}

impl Request<'_> {
    pub(super) fn answer(&self, observer: &mut dyn Observer) -> RouteOutcome {
        let Self { arena, rocks, start, goal, .. } = *self;
        let Some((density, friends)) = self.bodies else {
            return Ground::new(arena, rocks, None, observer).attempt(start, goal, observer);
        };
        let weights = is_crowded(density, start, goal, observer).then_some(density);

        let mut expanded = 0;
        let friends: Vec<_> = friends.iter().filter_map(|&q| self.footprint(q, observer)).collect();
        if !friends.is_empty() {
            let all = [rocks, &friends].concat();
            let hard = Ground::new(arena, &all, weights, observer).attempt(start, goal, observer);
            if self.accepts(&hard.corners, observer) {
                return hard;
            }
            expanded = hard.expanded;
        }
        let plain = Ground::new(arena, rocks, weights, observer).attempt(start, goal, observer);
        RouteOutcome { expanded: expanded + plain.expanded, ..plain }
    }

    /// Section 4.2: the footprint of a friend, if it has one.
    fn footprint(&self, friend: Point, observer: &mut dyn Observer) -> Option<Footprint> {
        let footprint = Footprint::of_friend(friend);
        let distance = len(sub(friend, self.goal));
        if !le(observer, &NEAR_GOAL, distance, 48_000) {
            note!(observer, FRIEND_FAR, friend, distance);
        } else if footprint.has_inside(self.start, observer) {
            note!(observer, FRIEND_AT_START, friend);
        } else if footprint.has_inside(self.goal, observer) {
            note!(observer, FRIEND_AT_GOAL, friend);
        } else {
            note!(observer, FRIEND, friend, distance);
            return Some(footprint);
        }
        None
    }

    /// Section 4.2: whether the first attempt, which kept these corners, is the answer.
    fn accepts(&self, corners: &[Point], observer: &mut dyn Observer) -> bool {
        if corners.is_empty() {
            note!(observer, HARD_FAILED);
            return false;
        }
        let points = [&[self.start], corners].concat();
        let length: i64 = points.windows(2).map(|leg| len(sub(leg[1], leg[0]))).sum();
        let direct = len(sub(self.goal, self.start));
        let refused = lt(observer, &DETOUR, 16 * direct, 10 * length);
        note!(observer, if refused, HARD_REFUSED, length, direct);
        note!(observer, if !refused, HARD_TAKEN, length, direct);
        !refused
    }
}
