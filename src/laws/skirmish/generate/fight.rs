//! Fights: a theme of units and rocks, then a script whose changes fall on the units' turns.

use itertools::Itertools;
use twinstep_reference::skirmish::{Barrier, FightCase, Order, Point, Unit, limit};

use super::field::Field;
use super::{Room, aim, long, timed, vary};
use crate::laws::bounds::Bounded;
use crate::laws::edges::{about_a_power, beside, bulk, end_or_any, rarely, sized};
use crate::laws::inputs::{changed, with_special_values};
use crate::laws::skirmish::{BODY_ROUTING, STEERING_ONLY, Skirmish};
use crate::{Draw, Kind, Scope, Unstructured};

type Theme = fn(&mut Unstructured, &Scope) -> FightCase;

/// The most work that a fight may be if the generator is to watch it.
const TIMED_WORK: u64 = 500_000;

pub fn fight(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let themes: [(u32, Theme); 8] = [
        (10, crossing),
        (6, huddle),
        (10, siege),
        (2, along_the_edge),
        (1, against_the_edge),
        (1, into_a_corner),
        (4, relief),
        (u32::from(scope.size == 100), throng),
    ];
    let long = long::fight(u, scope);
    let is_long = long.is_some();
    let mut case = long.unwrap_or_else(|| match rarely(u, scope, 80) {
        true => at_a_limit(u, scope),
        false => u.weighted(&themes)(u, scope),
    });
    case.units = case.units.into_iter().unique_by(|unit| unit.id).collect();
    let mut room = Room::of(scope);
    room.admit(&mut case.units);
    room.admit(&mut case.rocks);
    room.admit(&mut case.barriers);
    if scope.standard_only() {
        (case.body_routing, case.steering_only) = (false, false);
    }
    case.body_routing = BODY_ROUTING.kept(case.body_routing, scope);
    case.steering_only = STEERING_ONLY.kept(case.steering_only, scope);
    if u.chance(1, 5) {
        // Side 0 is often alone anyway.
        case.units.iter_mut().for_each(|unit| unit.side ^= 1);
    }
    if u.chance(2, 3) && Skirmish::work(&case) <= TIMED_WORK {
        return changed::<Skirmish>(&case, scope, |case| timed::add_events(u, case))
            .unwrap_or(case);
    }
    let aimed = (!is_long && u.chance(1, 3)).then(|| aim::at_a_corner(&case)).flatten();
    aimed.unwrap_or_else(|| with_special_values::<Skirmish>(u, case, scope, vary::of_fight))
}

/// Units that cross the arena among rocks, many of them by the same way.
fn crossing(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let field =
        if rarely(u, scope, 60) { Field::strip(u, scope) } else { Field::ordinary(u, scope) };
    let leg @ [from, to] = [field.point(u), field.point(u)];
    let count = sized(u, scope, 1, 5) as usize;
    let rocks =
        if u.chance(1, 5) { field.pillars(u, 3 * count) } else { field.rocks(u, count, leg) };
    let mut units = vec![unit(u, from, to)];
    for _ in 0..sized(u, scope, 0, 5) {
        let (pos, goal) = match u.int(0..=3) {
            0 => (field.around(u, from, 12_000), to),
            1 => (field.around(u, to, 12_000), from),
            _ => (field.point(u), field.point(u)),
        };
        units.push(unit(u, pos, goal));
    }
    scripted(u, scope, FightCase { arena: field.0, rocks, units, ..FightCase::default() })
}

/// Units that touch or coincide, with goals at the distances where steering changes.
fn huddle(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let field = Field::ordinary(u, scope);
    let mut places = vec![field.point(u)];
    let most = if rarely(u, scope, 30) { 40 } else { 6 };
    for _ in 0..sized(u, scope, 1, most) {
        // An overlap of 2 gives the least share that is not zero.
        let (other, distance) = (u.pick(&places), u.pick(&[8000, 7997, 4000, 1]));
        places.push(field.at_distance(u, other, distance));
    }
    let mut units = Vec::new();
    for &pos in &places {
        let goal = match u.pick(&[0, 0, 1000, 8000, 30_000]) {
            0 => u.pick(&[pos, places[0]]),
            distance => field.at_distance(u, pos, distance),
        };
        units.push(unit(u, pos, goal));
    }
    let count = u.int(0..=3);
    let rocks = field.rocks(u, count, [places[0], places[1]]);
    scripted(u, scope, FightCase { arena: field.0, rocks, units, ..FightCase::default() })
}

/// Units that press against barriers and each other long enough to park, until a way opens.
fn siege(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let field = Field::ordinary(u, scope);
    let leg @ [from, slot] = [field.point(u), field.point(u)];
    let mut case = FightCase { arena: field.0, ..FightCase::default() };
    for _ in 0..sized(u, scope, 1, 5) {
        let pos = field.around(u, from, 9000);
        case.units.push(unit(u, pos, slot));
    }
    for _ in 0..u.int(1..=3) {
        let rock = if u.chance(1, 3) { field.rock(slot, slot) } else { field.wall(u, leg) };
        let until = Some(u.int(15..=70));
        case.barriers.push(Barrier { min: rock.min, max: rock.max, from: 0, until });
    }
    let mut case = scripted(u, scope, case);
    case.ticks += 30;
    case
}

/// Each unit leaves on its way, at its goal or parked, and another comes in the same tick or soon
/// after. The newcomer is like it in all but one thing, or in nothing, and must inherit nothing.
fn relief(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let mut case = if u.chance(1, 2) { siege(u, scope) } else { crossing(u, scope) };
    let field = Field(case.arena);
    case.units.truncate(3);
    for index in 0..case.units.len() {
        let old = case.units[index];
        let until = old.from + u.int(1..=case.ticks.min(40));
        case.units[index].until = Some(until);
        let mut new =
            Unit { id: old.id ^ u.int(32..=63), from: until + u.pick(&[0, 0, 1, 4]), ..old };
        match u.int(0..=5) {
            0 => new.side ^= 1,
            1 => new.pos = field.around(u, old.pos, 3000),
            2 => new.goal = old.goal.map(|goal| field.around(u, goal, 3000)),
            3 => (new.pos, new.goal) = (field.point(u), Some(field.point(u))),
            4 => new.goal = None,
            _ => {}
        }
        case.units.push(Unit { until: None, ..new });
    }
    case.ticks += 25;
    case
}

/// About a power of two of units, in a heap or a field, for a few ticks in which some come and go.
fn throng(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let (field, most) = (Field::ordinary(u, scope), u.pick(&[64, 64, 256]));
    let (count, centre) = (about_a_power(u, 8..=most), field.point(u));
    let (spread, body_routing) = (u.pick(&[2000, 4000 * count.isqrt()]), u.chance(1, 3));
    let mut bulk = bulk(u, 48 * (count as usize + 1));
    let u = bulk.as_mut().unwrap_or(u);
    let member = |id: i64| {
        let pos = field.around(u, centre, spread);
        let goal =
            if u.chance(8, count.max(8) as u32) { field.around(u, pos, 30_000) } else { pos };
        let (from, until) = (if id == count { 3 } else { 0 }, (id < 2).then_some(6));
        Unit { id, from, until, ..unit(u, pos, goal) }
    };
    let units = (0..=count).map(member).collect();
    FightCase { arena: field.0, ticks: 8, units, body_routing, ..FightCase::default() }
}

/// One unit that runs along the arena's outermost cells to a corner. Its shift would put that corner
/// on the very edge, and its steps end at the distances where a corner is passed.
fn along_the_edge(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let field = Field::of([7, 7], scope);
    let (transposed, flipped) = (u.chance(1, 2), u.chance(1, 2));
    let place = |along: i64, across: i64| {
        let across =
            if flipped { field.0.extent()[usize::from(!transposed)] - across } else { across };
        field.hold(if transposed { [across, along] } else { [along, across] })
    };
    let rock = field.rock(place(beside(u, 20_000), 7000), place(23_000, 60_000));
    let outward = if transposed == flipped { -3000 } else { 3000 };
    let id = id_with(0, beside(u, outward));
    let (pos, goal) =
        (place(beside(u, 3000), 3000), Some(place(u.pick(&[27_000, 33_000]), 33_000)));
    let units = vec![Unit { speed: u.pick(&[1000, 2000, 3000]), goal, ..Unit::new(id, pos) }];
    FightCase { arena: field.0, rocks: vec![rock], ticks: 30, units, ..FightCase::default() }
}

/// A unit in a corner of the arena, which two others push outward by a thousandth or two.
fn against_the_edge(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let field = Field::of([3, 3], scope);
    let (corner, inward) = u.pick(&[([0, 0], 1), (field.hold([i64::MAX; 2]), -1)]);
    let [x, y] = corner.map(|part| part + inward * u.int(0..=2));
    let [dx, dy] = [(); 2].map(|()| inward * u.pick(&[7998, 7996]));
    let places = [[x, y], [x + dx, y], [x, y + dy]].map(|pos| field.hold(pos));
    let units = (0..).zip(places).map(|(id, pos)| Unit::new(id, pos)).collect();
    FightCase { arena: field.0, ticks: 3, units, ..FightCase::default() }
}

/// A unit whose first step runs all but diagonally into a footprint's corner, where it could slide
/// along either axis.
fn into_a_corner(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let field = Field::of([8, 8], scope);
    let toward = [(); 2].map(|()| u.pick(&[1, -1]));
    let ahead = |by: Point| field.hold([0, 1].map(|axis| 24_000 + toward[axis] * by[axis]));
    let rock = field.rock(ahead([4300, 4300]), ahead([9000, 9000]));
    let goal = Some(ahead([20_000, 20_000 + u.int(-40..=40)]));
    let units = vec![Unit { goal, ..Unit::new(u.int(1..=2), ahead([0, 0])) }];
    FightCase { arena: field.0, rocks: vec![rock], ticks: 20, units, ..FightCase::default() }
}

/// One of the limits, with everything else cheap.
fn at_a_limit(u: &mut Unstructured, scope: &Scope) -> FightCase {
    let limit = u.int(0..=6);
    let field = Field::of(if limit == 0 { [limit::SIDE; 2] } else { [40, 40] }, scope);
    let mut bulk = bulk(u, 64 * limit::THINGS);
    let u = bulk.as_mut().unwrap_or(u);
    let wanderer = |u: &mut Unstructured| {
        let pos = field.point(u);
        let goal = field.around(u, pos, 30_000);
        unit(u, pos, goal)
    };
    let units = (0..3).map(|_| wanderer(u)).collect();
    let mut case = FightCase { arena: field.0, ticks: 8, units, ..FightCase::default() };
    match limit {
        0 => case.units[0].goal = Some(field.point(u)),
        1 => {
            let ids = 0..limit::THINGS as i64;
            (case.ticks, case.units) = (2, ids.map(|id| Unit { id, ..wanderer(u) }).collect());
        }
        2 => {
            // The longest fight and the most unit-ticks, in relays.
            let relays = limit::UNIT_TICKS / limit::TICKS;
            let from = |id: i64| id * limit::TICKS / (relays - 1);
            let until = |id| Some((from(id) + 30).min(limit::TICKS + 1));
            let runner = |id| Unit { id, from: from(id), until: until(id), ..wanderer(u) };
            (case.ticks, case.units) = (limit::TICKS, (0..relays).map(runner).collect());
        }
        3 => case.rocks = field.pillars(u, limit::THINGS),
        4 => {
            for rock in field.pillars(u, limit::THINGS) {
                let from = u.int(0..=20);
                case.barriers.push(Barrier {
                    min: rock.min,
                    max: rock.max,
                    from,
                    until: Some(from + 2),
                });
            }
        }
        5 => case.units.clear(),
        _ => {
            let some: Vec<Order> = (0..50).map(|_| order(u, &case)).collect();
            case.orders = some.into_iter().cycle().take(limit::ORDERS).collect();
        }
    }
    case
}

pub(super) fn unit(u: &mut Unstructured, pos: Point, goal: Point) -> Unit {
    let id = match u.int(0..=5) {
        0..=2 => u.int(0..=20),
        3 => id_with(u.int(0..=5), end_or_any(u, -6000..=6000)),
        _ => end_or_any(u, 0..=limit::ID),
    };
    let speed = match u.int(0..=9) {
        0..=2 => 1000,
        3 => u.int(0..=10),
        4 | 5 => end_or_any(u, 0..=limit::SPEED),
        _ => u.int(500..=limit::SPEED),
    };
    let side = i64::from(u.chance(1, 4));
    Unit { side, speed, goal: (goal != pos).then_some(goal), ..Unit::new(id, pos) }
}

/// An id with this phase and shift.
fn id_with(phase: i64, shift: i64) -> i64 {
    /// Undoes the law's multiplier, modulo 2^32.
    const INVERSE: u32 = 3_954_393_975;
    let first_of_phase = (phase << 32) / 6 / 12_001 + 1;
    let hash = first_of_phase * 12_001 + shift + 6000;
    (hash as u32).wrapping_mul(INVERSE).into()
}

/// Gives a cast its length and its rules, and switches on comings and goings, barriers and orders.
fn scripted(u: &mut Unstructured, scope: &Scope, mut case: FightCase) -> FightCase {
    case.ticks = if u.chance(1, 20) { u.int(0..=2) } else { sized(u, scope, 8, 60) };
    case.body_routing = u.chance(1, 3);
    case.steering_only = u.chance(1, 12);
    if u.chance(1, 3) {
        for unit in case.units.iter_mut().skip(1) {
            (unit.from, unit.until) = stay(u, case.ticks);
        }
    }
    if u.chance(1, 3) {
        let Unit { pos, goal, .. } = case.units[0];
        let count = u.int(1..=3);
        for rock in Field(case.arena).rocks(u, count, [pos, goal.unwrap_or(pos)]) {
            let (mut from, mut until) = stay(u, case.ticks);
            if let Some(last) = case.barriers.last_mut().filter(|_| u.chance(1, 2)) {
                // One goes as another comes, so that their number stays the same.
                (from, until) = (last.from + u.int(1..=12), None);
                last.until = Some(from);
            }
            case.barriers.push(Barrier { min: rock.min, max: rock.max, from, until });
        }
    }
    if u.chance(1, 2) {
        for _ in 0..u.int(1..=6) {
            case.orders.push(order(u, &case));
        }
    }
    case
}

fn stay(u: &mut Unstructured, ticks: i64) -> (i64, Option<i64>) {
    let from = if u.chance(1, 2) { u.int(0..=ticks) } else { 0 };
    (from, u.chance(1, 2).then(|| from + end_or_any(u, 1..=ticks + 1)))
}

/// An order that keeps a unit's goal, moves it about as far as a drift, or sends it anywhere.
fn order(u: &mut Unstructured, case: &FightCase) -> Order {
    let (field, unit) = (Field(case.arena), u.pick(&case.units));
    let last = case.orders.last().filter(|_| u.chance(1, 4));
    let tick = if u.chance(1, 100) { limit::TICKS } else { u.int(0..=case.ticks) };
    let had = unit.goal.unwrap_or(unit.pos);
    let goal = match u.int(0..=5) {
        0 => had,
        1 | 2 => field.at_distance(u, had, 9000),
        3 => field.around(u, had, 3000),
        _ => field.point(u),
    };
    let id = if u.chance(1, 20) { end_or_any(u, 0..=limit::ID) } else { unit.id };
    last.map_or(Order { tick, id, goal }, |&last| Order { goal, ..last })
}
