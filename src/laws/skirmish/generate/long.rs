//! Two or three units for thousands of ticks, so that ages and counts grow large at little cost.

use twinstep_reference::skirmish::{Barrier, FightCase, Order, Unit, limit};

use super::field::Field;
use super::fight::unit;
use crate::laws::edges::{long_while, rarely};
use crate::{Draw, Scope, Unstructured};

type Story = fn(&mut Unstructured, Field, i64) -> FightCase;

const STORIES: [Story; 4] = [errands, shut_in, at_rest, crawl];

/// Now and then, a long fight.
pub fn fight(u: &mut Unstructured, scope: &Scope) -> Option<FightCase> {
    // A seeded run has each of these sizes once, so its first hundred fights have every story.
    let (story, ticks) = match usize::from(scope.size) {
        size @ 92..=95 => (STORIES[size - 92], 1_100),
        size @ 96..=99 => (STORIES[size - 96], 4_200),
        _ if rarely(u, scope, 600) => (u.pick(&STORIES), limit::TICKS - 100),
        _ if rarely(u, scope, 16) => (u.pick(&STORIES), long_while(u)),
        _ => return None,
    };
    let field = Field::of([u.int(6..=12), u.int(5..=9)], scope);
    let case = story(u, field, ticks);
    Some(FightCase { arena: field.0, ticks: ticks + 60, body_routing: u.chance(1, 4), ..case })
}

/// Units are sent to and fro past a wall, while a gate may open and shut, or others come and go.
fn errands(u: &mut Unstructured, field: Field, ticks: i64) -> FightCase {
    let leg @ [from, to] =
        [[9000, 9000], field.0.extent().map(|it| it - 9000)].map(|end| field.around(u, end, 6000));
    let mut case = FightCase { rocks: field.rocks(u, 2, leg), ..FightCase::default() };
    for id in 0..u.int(1..=2) {
        case.units.push(Unit { id, speed: u.int(300..=2000), ..unit(u, from, to) });
        let period = u.pick(&[40, 70, 3]);
        let order =
            |turn: i64| Order { tick: turn * period, id, goal: leg[(turn as usize + 1) % 2] };
        case.orders.extend((1..=ticks / period).map(order));
    }
    if u.chance(1, 2) {
        let (gate, times) = (field.wall(u, leg), u.pick(&[10, 140, 300]).min(ticks / 2));
        let shut = |time: i64| {
            let (from, stay) = (time * ticks / times, ticks / times / 2);
            Barrier { min: gate.min, max: gate.max, from, until: Some(from + stay) }
        };
        case.barriers.extend((0..times).map(shut));
    }
    if u.chance(1, 3) {
        let times = (limit::UNIT_TICKS / (ticks + 60) - 2).min(300);
        let passer_by = |time: i64| {
            let from = time * ticks / times;
            Unit {
                id: 2 + time,
                from,
                until: Some(from + 7),
                goal: Some(leg[0]),
                ..Unit::new(0, to)
            }
        };
        case.units.extend((0..times).map(passer_by));
    }
    case
}

/// Units stay parked before a barrier, or crawl toward it, until at last the way opens.
fn shut_in(u: &mut Unstructured, field: Field, ticks: i64) -> FightCase {
    let leg @ [from, to] =
        [[9000, 9000], field.0.extent().map(|it| it - 9000)].map(|end| field.around(u, end, 6000));
    let rock = if u.chance(1, 2) { field.rock(to, to) } else { field.wall(u, leg) };
    let barriers = vec![Barrier { min: rock.min, max: rock.max, from: 0, until: Some(ticks) }];
    let mut case = FightCase { barriers, ..FightCase::default() };
    for id in 0..u.int(1..=2) {
        let (pos, speed) = (field.around(u, from, 6000), u.pick(&[1000, 1000, 2500, 10]));
        case.units.push(Unit { id, speed, ..unit(u, pos, to) });
    }
    case
}

/// Units stand at their goals, until at last a newcomer pushes one, or it is sent away.
fn at_rest(u: &mut Unstructured, field: Field, ticks: i64) -> FightCase {
    let mut case = FightCase::default();
    for id in 0..2 {
        let (post, near) = (field.point(u), u.pick(&[3000, 20_000]));
        let (goal, elsewhere) =
            (u.pick(&[post, field.hold([post[0] + 9000, post[1]])]), field.point(u));
        case.units.push(Unit { id, speed: 1000, ..unit(u, post, goal) });
        let pos = field.around(u, goal, near);
        case.units.push(Unit { id: id + 2, from: ticks, speed: 1000, ..unit(u, pos, goal) });
        case.orders.push(Order { tick: ticks + u.pick(&[30, 0]), id, goal: elsewhere });
    }
    case
}

/// Units crawl along their first plans. When those are each a power of two old, a wall goes up.
fn crawl(u: &mut Unstructured, field: Field, ticks: i64) -> FightCase {
    let leg @ [from, to] =
        [[9000, 9000], field.0.extent().map(|it| it - 9000)].map(|end| field.around(u, end, 6000));
    let wall = field.wall(u, leg);
    let barriers = vec![Barrier { min: wall.min, max: wall.max, from: ticks, until: None }];
    let ages = [256, 1024, 4096].into_iter().filter(|&age| age <= ticks);
    let crawler = |age: i64| {
        let pos = field.around(u, from, 9000);
        Unit { id: age, from: ticks - age, speed: 20_000 / age, ..unit(u, pos, to) }
    };
    FightCase { barriers, units: ages.map(crawler).collect(), ..FightCase::default() }
}
