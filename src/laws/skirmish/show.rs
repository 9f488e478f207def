//! A skirmish as text and as a picture.

use std::collections::HashMap;

use itertools::Itertools;
use twinstep_reference::skirmish::{
    self, Arena, FightCase, Frame, Point, Rock, RouteCase, RouteOutcome, Unit, UnitFrame,
};

use super::shrink::goal_at;
use crate::laws::two_routes::TwoRoutes;
use crate::scene::{Ground, Prop, Shape, Stage};

const RADIUS: i64 = 4000;

pub fn explain_route(
    case: &RouteCase,
    reference: &RouteOutcome,
    engine: &RouteOutcome,
) -> Vec<String> {
    let mut ground = ground(case.arena, &case.rocks);
    for (bodies, letter) in [(&case.foes, "x"), (&case.friends, "o")] {
        for body in bodies.iter().filter(|_| case.body_routing) {
            let [col, row] = body.map(|part| (part / Arena::CELL) as usize);
            ground[row].replace_range(col..=col, letter);
        }
    }
    let letter = |[col, row]: [i64; 2]| char::from(ground[row as usize].as_bytes()[col as usize]);
    let routes =
        TwoRoutes { size: case.arena.0, reference: &reference.cells, engine: &engine.cells };
    let remarks = [("reference", reference), ("engine", engine)].map(|(whose, outcome)| {
        let (expanded, corners) = (outcome.expanded, listed(&outcome.corners));
        format!("The {whose} expands {expanded} and keeps the corners {corners}.")
    });
    let mut lines = routes.explain(remarks, letter, |cells| skirmish::price(case, cells));
    lines.push("A cell is # if a rock blocks it, o if a friend is in it and x if a foe is.".into());
    lines
}

/// What the first unit that differs was about, which its frame does not show.
pub fn explain_tick(
    case: &FightCase,
    tick: usize,
    reference: &Frame,
    engine: &Frame,
) -> Vec<String> {
    let differing = reference.iter().zip(engine).find(|(ours, theirs)| ours != theirs);
    let unit = differing.and_then(|(ours, _)| case.units.iter().find(|unit| unit.id == ours.id));
    let about = |unit: &Unit| {
        let [x, y] = goal_at(case, unit, tick as i64);
        let (id, speed, phase) = (unit.id, unit.speed, unit.phase());
        format!("Unit {id} has speed {speed}, phase {phase} and the goal ({x}, {y}).")
    };
    unit.map(about).into_iter().collect()
}

fn listed(points: &[Point]) -> String {
    let more = if points.len() > 8 { ", …" } else { "" };
    format!("[{}{more}]", points.iter().take(8).map(|[x, y]| format!("({x}, {y})")).join(", "))
}

pub fn route_stage(case: &RouteCase) -> Stage {
    let friends = case.friends.iter().map(|&pos| body(pos, "friend".into()));
    let foes = case.foes.iter().map(|&pos| body(pos, "foe".into()));
    let ends = [mark(case.start, "start".into()), mark(case.goal, "goal".into())];
    stage(case.arena, &case.rocks, friends.chain(foes).chain(ends).map(Prop::from))
}

pub fn fight_stage(case: &FightCase) -> Stage {
    let during = |shape, from: i64, until: Option<i64>| Prop {
        shape,
        frames: Some(from as usize..until.unwrap_or(case.ticks) as usize),
    };
    let mut props = Vec::new();
    for barrier in &case.barriers {
        props.extend(
            outlines(barrier.rock()).map(|shape| during(shape, barrier.from, barrier.until)),
        );
    }
    let orders = case.orders.iter().into_group_map_by(|order| order.id);
    for unit in &case.units {
        let heard =
            orders.get(&unit.id).into_iter().flatten().filter(|each| each.tick >= unit.from);
        let changes = heard.map(|order| (order.tick, order.goal)).sorted_by_key(|&(tick, _)| tick);
        let mut goals =
            unit.goal.map(|goal| (unit.from, goal)).into_iter().chain(changes).peekable();
        while let Some((from, goal)) = goals.next() {
            let until = goals.peek().map(|&(next, _)| next).into_iter().chain(unit.until).min();
            if from < until.unwrap_or(case.ticks) {
                props.push(during(mark(goal, format!("goal of {}", unit.id)), from, until));
            }
        }
    }
    stage(case.arena, &case.rocks, props)
}

/// The cells, and the legs that were pulled from them.
pub fn route(case: &RouteCase, outcome: &RouteOutcome) -> Vec<Shape> {
    let cells = outcome.cells.iter().map(|cell| {
        let from = cell.map(|part| part.saturating_mul(Arena::CELL));
        Shape::Box { from, to: from.map(|part| part.saturating_add(Arena::CELL)) }
    });
    cells.chain(legs(case.start, &outcome.corners)).collect()
}

pub fn tick(case: &FightCase, frame: &Frame) -> Vec<Shape> {
    let sides: HashMap<_, _> = case.units.iter().map(|unit| (unit.id, unit.side)).collect();
    let shapes = |unit: &UnitFrame| {
        let label = format!("{}{}", unit.id, if unit.parked { " parked" } else { "" });
        let body = match sides.get(&unit.id) {
            Some(&side) => {
                Shape::Body { side, centre: unit.pos, radius: RADIUS, facing: [0, 0], label }
            }
            None => mark(unit.pos, label),
        };
        [body].into_iter().chain(legs(unit.pos, &unit.corners))
    };
    frame.iter().flat_map(shapes).collect()
}

fn stage(arena: Arena, rocks: &[Rock], props: impl IntoIterator<Item = Prop>) -> Stage {
    let legend = [('.', "open", 0), ('#', "blocked by a rock", 60)]
        .map(|(letter, name, hardness)| Ground { letter, name: name.into(), hardness });
    let outlines = rocks.iter().flat_map(|&rock| outlines(rock)).map(Prop::from);
    Stage {
        size: arena.extent(),
        cell: Arena::CELL,
        ground: ground(arena, rocks),
        legend: legend.into(),
        props: outlines.chain(props).collect(),
    }
}

fn ground(arena: Arena, rocks: &[Rock]) -> Vec<String> {
    let letters =
        |row: &[bool]| row.iter().map(|&blocked| if blocked { '#' } else { '.' }).collect();
    skirmish::blocked_cells(arena, rocks).chunks(arena.0[0] as usize).map(letters).collect()
}

/// A rock and its footprint.
fn outlines(Rock { min, max }: Rock) -> [Shape; 2] {
    [0, RADIUS].map(|by| Shape::Box { from: min.map(|at| at - by), to: max.map(|at| at + by) })
}

fn legs(from: Point, corners: &[Point]) -> Option<Shape> {
    (!corners.is_empty()).then(|| Shape::Path { points: [&[from], corners].concat() })
}

fn body(centre: Point, label: String) -> Shape {
    Shape::Disc { centre, radius: RADIUS, facing: [0, 0], label }
}

fn mark(at: Point, label: String) -> Shape {
    Shape::Mark { at, label }
}
