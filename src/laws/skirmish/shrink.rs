//! Making a skirmish smaller: fewer things first, then fewer ticks, then a smaller arena.

use itertools::{Itertools, iproduct};
use twinstep_reference::fields::Fields;
use twinstep_reference::skirmish::{self, Arena, FightCase, Point, RouteCase, Unit};

use super::cells;
use crate::Data;
use crate::laws::cuts::halvings;
use crate::moves::{Moves, Pass, Site, Size, rounding_passes, rounding_size, stretches};

pub fn route_passes() -> Vec<Pass<RouteCase>> {
    with_common(vec![
        Pass { name: "drop rocks", moves: |case, _| drops(case, |case| &mut case.rocks) },
        Pass { name: "drop friends", moves: |case, _| drops(case, |case| &mut case.friends) },
        Pass { name: "drop foes", moves: |case, _| drops(case, |case| &mut case.foes) },
    ])
}

pub fn fight_passes() -> Vec<Pass<FightCase>> {
    with_common(vec![
        Pass { name: "cut ticks", moves: cuts },
        Pass { name: "drop orders", moves: |case, _| drops(case, |case| &mut case.orders) },
        Pass { name: "drop units", moves: |case, _| drops(case, |case| &mut case.units) },
        Pass { name: "drop barriers", moves: |case, _| drops(case, |case| &mut case.barriers) },
        Pass { name: "drop rocks", moves: |case, _| drops(case, |case| &mut case.rocks) },
        Pass { name: "start later", moves: later_starts },
        Pass { name: "renumber units", moves: renumberings },
    ])
}

fn with_common<C: Placed>(mut passes: Vec<Pass<C>>) -> Vec<Pass<C>> {
    passes.push(Pass { name: "crop the arena", moves: crops });
    passes.push(Pass { name: "round every point", moves: roundings });
    passes.extend(rounding_passes());
    passes
}

pub fn route_size(case: &RouteCase) -> Size {
    let things = case.rocks.len() + case.friends.len() + case.foes.len();
    [vec![things as u64, cells(case.arena)], rounding_size(case)].concat()
}

pub fn fight_size(case: &FightCase) -> Size {
    let things = case.rocks.len() + case.barriers.len() + case.units.len() + case.orders.len();
    [vec![things as u64, case.ticks as u64, cells(case.arena)], rounding_size(case)].concat()
}

/// A case that is points on an arena.
trait Placed: Data + Fields {
    fn arena(&mut self) -> &mut Arena;

    /// The case on another arena, with each coordinate moved, and then held on that arena.
    fn moved(&self, arena: Arena, to: impl Fn(usize, i64) -> i64) -> Self {
        let mut moved = self.clone();
        *moved.arena() = arena;
        for point in moved.points() {
            *point = [0, 1].map(|axis| to(axis, point[axis]).clamp(0, arena.extent()[axis] - 1));
        }
        moved
    }
}

impl Placed for RouteCase {
    fn arena(&mut self) -> &mut Arena {
        &mut self.arena
    }
}

impl Placed for FightCase {
    fn arena(&mut self) -> &mut Arena {
        &mut self.arena
    }
}

fn drops<'a, C: Data, T: 'static>(case: &'a C, list: fn(&mut C) -> &mut Vec<T>) -> Moves<'a, C> {
    Box::new(stretches(list(&mut case.clone()).len()).map(move |gap| {
        let mut smaller = case.clone();
        list(&mut smaller).drain(gap);
        smaller
    }))
}

/// Takes whole columns or rows off either edge.
fn crops<C: Placed>(case: &C, _: Site) -> Moves<'_, C> {
    let Arena(size) = *case.clone().arena();
    let cuts = (0..2).flat_map(move |axis| halvings(size[axis] - 1).map(move |cut| (axis, cut)));
    Box::new(cuts.cartesian_product([0, Arena::CELL]).map(move |((axis, cut), slide)| {
        let mut smaller = size;
        smaller[axis] -= cut;
        case.moved(Arena(smaller), |along, at| if along == axis { at - cut * slide } else { at })
    }))
}

fn roundings<C: Placed>(case: &C, _: Site) -> Moves<'_, C> {
    let arena = *case.clone().arena();
    let rounded = move |step: i64| case.moved(arena, |_, at| (at + step / 2) / step * step);
    Box::new([3000, 1000, 100, 10].into_iter().map(rounded))
}

fn cuts(case: &FightCase, site: Site) -> Moves<'_, FightCase> {
    let shorter = halvings(case.ticks).map(|cut| case.ticks - cut);
    let lengths = site.frame.map(|frame| frame as i64 + 1).into_iter().chain(shorter);
    Box::new(lengths.map(|ticks| FightCase { ticks, ..case.clone() }))
}

/// Starts from where the reference has the units after some ticks. Skipping a multiple of 12 keeps
/// every unit's turns, and skipping any other number may still keep the failure.
fn later_starts(case: &FightCase, _: Site) -> Moves<'_, FightCase> {
    let last = case.ticks - 1;
    let skips = halvings(last).chain(halvings(last / 12).map(|dozens| 12 * dozens));
    Box::new(skips.chain(1..=last.min(12)).unique().map(|tick| from_tick(case, tick)))
}

/// The rest of a fight as a case of its own, whose units have forgotten their plans and stalls.
fn from_tick(case: &FightCase, tick: i64) -> FightCase {
    let mut rest = FightCase { ticks: case.ticks - tick, ..case.clone() };
    let before = skirmish::fight(case, &mut ()).take(tick as usize).last().unwrap_or_default();
    for unit in &mut rest.units {
        unit.goal = Some(goal_at(case, unit, tick - 1));
        unit.pos = before.iter().find(|seen| seen.id == unit.id).map_or(unit.pos, |seen| seen.pos);
    }
    let stays = |from: &mut i64, until: &mut Option<i64>| {
        (*from, *until) = ((*from - tick).max(0), until.map(|until| until - tick));
        until.is_none_or(|until| until > 0)
    };
    rest.units.retain_mut(|unit| stays(&mut unit.from, &mut unit.until));
    rest.barriers.retain_mut(|barrier| stays(&mut barrier.from, &mut barrier.until));
    rest.orders.retain_mut(|order| {
        order.tick -= tick;
        order.tick >= 0
    });
    rest
}

/// The unit's goal once the orders of this tick have run.
pub fn goal_at(case: &FightCase, unit: &Unit, tick: i64) -> Point {
    let heard = (case.orders.iter())
        .filter(|order| order.id == unit.id && (unit.from..=tick).contains(&order.tick));
    heard.max_by_key(|order| order.tick).map(|order| order.goal).or(unit.goal).unwrap_or(unit.pos)
}

/// Gives a unit a small id, in its orders too. Ids 0 to 7 have every phase among them.
fn renumberings(case: &FightCase, _: Site) -> Moves<'_, FightCase> {
    let lower = iproduct!(0..case.units.len(), 0..8).filter(|&(at, id)| id < case.units[at].id);
    Box::new(lower.map(|(at, id)| {
        let mut renumbered = case.clone();
        let old = std::mem::replace(&mut renumbered.units[at].id, id);
        renumbered
            .orders
            .iter_mut()
            .filter(|order| order.id == old)
            .for_each(|order| order.id = id);
        renumbered
    }))
}

/// The route requests that the reference makes in a tick, each as a case of its own.
pub fn requests(case: &FightCase, tick: usize) -> Vec<RouteCase> {
    let frame = skirmish::fight(case, &mut ()).nth(tick).unwrap_or_default();
    let now = from_tick(case, tick as i64);
    let present = || now.units.iter().filter(|unit| unit.from == 0);
    let barriers = now.barriers.iter().filter(|barrier| barrier.from == 0);
    let rocks = now.rocks.iter().copied().chain(barriers.map(|each| each.rock())).collect_vec();
    let request = |unit: &Unit| {
        let others = present().filter(|other| now.body_routing && other.id != unit.id);
        let (friends, foes): (Vec<&Unit>, _) = others.partition(|other| other.side == unit.side);
        let [friends, foes] =
            [friends, foes].map(|side| side.iter().map(|each| each.pos).collect());
        let (arena, body_routing, goal) = (now.arena, now.body_routing, goal_at(&now, unit, 0));
        RouteCase {
            arena,
            rocks: rocks.clone(),
            body_routing,
            start: unit.pos,
            goal,
            friends,
            foes,
        }
    };
    present().zip(frame).filter(|(_, seen)| seen.replanned).map(|(unit, _)| request(unit)).collect()
}
