//! Runs a skirmish's cases on the engine. It converts types, and holds no rule of the law.

use std::error::Error;

use twinstep_engine::skirmish::{
    Arena, Barrier, Fight, Fighter, Ground, Order, Point, Rock, Route, Router, Rules, Side, Stay,
    Unit,
};
use twinstep_reference::skirmish::{
    self as law, FightCase, Frame, RouteCase, RouteOutcome, UnitFrame,
};

/// Fails on a number that the engine's types cannot hold, or on the engine's own refusal.
type Converted<T> = Result<T, Box<dyn Error>>;

/// What the engine keeps from one case to the next.
#[derive(Debug, Default)]
pub struct Scratch {
    router: Router,
}

/// The engine's answer to a route request.
///
/// # Panics
/// If the engine refuses the case, which it must not do to a valid one, or contradicts itself.
pub fn route(scratch: &mut Scratch, case: &RouteCase) -> RouteOutcome {
    try_route(scratch, case).unwrap_or_else(|error| panic!("the engine refused a route: {error}"))
}

/// The engine's frames of a fight. Each tick is run when its frame is asked for.
///
/// # Panics
/// If the engine refuses the case, which it must not do to a valid one.
pub fn fight<'a>(
    scratch: &'a mut Scratch,
    case: &'a FightCase,
) -> impl Iterator<Item = Frame> + 'a {
    let mut fight =
        world(case).unwrap_or_else(|error| panic!("the engine refused a fight: {error}"));
    (0..case.ticks).map(move |_| {
        fight.step(&mut scratch.router);
        fight.fighters().map(unit_frame).collect()
    })
}

fn try_route(scratch: &mut Scratch, case: &RouteCase) -> Converted<RouteOutcome> {
    let ground = Ground::new(arena(case.arena)?, &rocks(&case.rocks))?;
    let (start, goal) = (point(case.start), point(case.goal));
    let (friends, foes) = (points(&case.friends), points(&case.foes));
    let mut ask = || match case.body_routing {
        true => scratch.router.route_among(&ground, start, goal, &friends, &foes).map(outcome),
        false => scratch.router.route(&ground, start, goal).map(outcome),
    };
    let answer = ask()?;
    // A ground learns from a failed search, and answers the next one another way.
    if answer.corners.is_empty() {
        assert_eq!(answer, ask()?, "the engine answers a repeated request differently");
    }
    Ok(answer)
}

fn outcome(route: &Route) -> RouteOutcome {
    RouteOutcome {
        cells: route.cells.iter().map(|cell| [cell.col.into(), cell.row.into()]).collect(),
        expanded: route.expanded.into(),
        corners: route.corners.iter().copied().map(pair).collect(),
    }
}

fn world(case: &FightCase) -> Converted<Fight> {
    let rules = Rules { body_routing: case.body_routing, steering_only: case.steering_only };
    let mut fight = Fight::new(arena(case.arena)?, &rocks(&case.rocks), rules)?;
    for unit in &case.units {
        fight.add_unit(Unit {
            id: unit.id.try_into()?,
            side: if unit.side == 0 { Side::First } else { Side::Second },
            pos: point(unit.pos),
            goal: point(unit.goal.unwrap_or(unit.pos)),
            speed: unit.speed.try_into()?,
            stay: stay(unit.from, unit.until)?,
        })?;
    }
    for barrier in &case.barriers {
        let stay = stay(barrier.from, barrier.until)?;
        fight.add_barrier(Barrier { rock: rock(barrier.rock()), stay })?;
    }
    for order in &case.orders {
        let (tick, id) = (order.tick.try_into()?, order.id.try_into()?);
        fight.add_order(Order { tick, id, goal: point(order.goal) })?;
    }
    Ok(fight)
}

fn unit_frame(fighter: &Fighter) -> UnitFrame {
    UnitFrame {
        id: fighter.id().into(),
        replanned: fighter.replanned(),
        corners: fighter.corners().iter().copied().map(pair).collect(),
        pos: pair(fighter.pos()),
        parked: fighter.is_parked(),
    }
}

fn arena(law::Arena([cols, rows]): law::Arena) -> Converted<Arena> {
    Ok(Arena::new(cols.try_into()?, rows.try_into()?)?)
}

fn stay(from: i64, until: Option<i64>) -> Converted<Stay> {
    Ok(Stay { from: from.try_into()?, until: until.map(u64::try_from).transpose()? })
}

fn rocks(rocks: &[law::Rock]) -> Vec<Rock> {
    rocks.iter().copied().map(rock).collect()
}

fn rock(rock: law::Rock) -> Rock {
    Rock { min: point(rock.min), max: point(rock.max) }
}

fn points(points: &[law::Point]) -> Vec<Point> {
    points.iter().copied().map(point).collect()
}

fn point([x, y]: law::Point) -> Point {
    Point::new(x, y)
}

fn pair(point: Point) -> law::Point {
    [point.x, point.y]
}
