//! Pictures of the lanes law's cases and outcomes. An outcome may hold any values at all.

use std::collections::HashMap;
use std::ops::Range;

use twinstep_reference::lanes::battle::{Action, UnitState};
use twinstep_reference::lanes::contact::Moved;
use twinstep_reference::lanes::{
    Board, Building, CELL_SIZE, Cell, Point, Terrain, battle, contact, route, rules, trace,
};

use super::survey::box_of;
use crate::laws::lanes::kinds::twin::{is_rotated, negated};
use crate::scene::{Ground, Prop, Shape, Stage};
use crate::{Observer, Rule, Value};

/// For how many frames a knockback's source is marked.
const KNOCKBACK_FRAMES: usize = 10;

pub fn centre(cell: Cell) -> Point {
    cell.map(|part| part.saturating_mul(CELL_SIZE).saturating_add(CELL_SIZE / 2))
}

fn stage(board: &Board, props: impl IntoIterator<Item = impl Into<Prop>>) -> Stage {
    let sorts =
        [(Terrain::Road, "road", 0), (Terrain::Plain, "plain", 24), (Terrain::Water, "water", 100)];
    let ground = |(terrain, name, hardness): (Terrain, &str, u8)| Ground {
        letter: terrain.symbol(),
        name: name.into(),
        hardness,
    };
    Stage {
        size: [board.width(), board.height()],
        cell: CELL_SIZE,
        ground: board.to_rows(),
        legend: sorts.map(ground).into(),
        props: props.into_iter().map(Into::into).collect(),
    }
}

fn mark(at: Point, label: impl ToString) -> Shape {
    Shape::Mark { at, label: label.to_string() }
}

fn disc(side: i64, centre: Point, radius: i64, facing: Point, label: impl ToString) -> Shape {
    Shape::Body { side, centre, radius, facing, label: label.to_string() }
}

/// A building's box, if it has one, and its body.
fn building(board: &Board, building: &Building, label: impl ToString) -> Vec<Shape> {
    let boxed = box_of(board, building).map(|[first, last]| Shape::Box {
        from: first.map(|part| part * CELL_SIZE),
        to: last.map(|part| (part + 1) * CELL_SIZE),
    });
    boxed
        .into_iter()
        .chain([disc(building.side, building.pos, building.radius, [0, 0], label)])
        .collect()
}

/// The way from a point along a node list, which has its goal first.
fn path(from: Point, nodes: &[Cell]) -> Option<Shape> {
    let points = [from].into_iter().chain(nodes.iter().rev().copied().map(centre)).collect();
    (!nodes.is_empty()).then_some(Shape::Path { points })
}

pub fn route_stage(case: &route::Case) -> Stage {
    let buildings = case.buildings.iter().flat_map(|it| building(&case.board, it, ""));
    let ends = [
        Shape::Disc {
            centre: case.target,
            radius: case.reach,
            facing: [0, 0],
            label: " reach".into(),
        },
        mark(case.start, format!("start, side {}", case.side)),
        mark(case.target, "target"),
    ];
    stage(&case.board, buildings.chain(ends))
}

pub fn route(case: &route::Case, outcome: &route::Outcome) -> Vec<Shape> {
    let goal = outcome.goal.map(|goal| Shape::Box {
        from: centre(goal).map(|part| part.saturating_sub(CELL_SIZE / 2)),
        to: centre(goal).map(|part| part.saturating_add(CELL_SIZE / 2)),
    });
    goal.into_iter().chain(path(case.start, &outcome.nodes)).collect()
}

/// The push that the law gives each unit of a contact pass. No outcome has it.
#[derive(Default)]
struct Pushes {
    turn: Option<u64>,
    by_index: HashMap<u64, Point>,
}

impl Observer for Pushes {
    fn turn(&mut self, unit: Option<u64>) {
        self.turn = unit;
    }

    fn fired(&mut self, rule: &'static Rule, values: &[(&'static str, Value)]) {
        if [&rules::PUSH, &rules::PUSH_MEAN, &rules::PUSH_CAPPED].contains(&rule)
            && let Some(&(_, Value::Pair(push))) = values.iter().find(|(name, _)| *name == "push")
        {
            self.by_index.extend(self.turn.map(|index| (index, push)));
        }
    }
}

/// Each body where it starts, under its index, with its aim, its waypoint and the law's push.
pub fn contact_stage(case: &contact::Case) -> Stage {
    let (mut shapes, mut pushes) = (Vec::new(), Pushes::default());
    contact::run(case, &mut pushes);
    for (index, body) in case.bodies.iter().enumerate() {
        let Some(motion) = body.motion else {
            shapes.push(disc(body.side, body.pos, body.radius, [0, 0], format!("{index} static")));
            continue;
        };
        shapes.push(disc(body.side, body.pos, body.radius, [0, 0], ""));
        if motion.aim != body.pos {
            shapes.push(Shape::Path { points: vec![body.pos, motion.aim] });
            shapes.push(mark(motion.aim, format!("aim of {index}")));
        }
        shapes.extend(motion.waypoint.map(|at| mark(at, format!("waypoint of {index}"))));
        if let Some(&push) = pushes.by_index.get(&(index as u64)).filter(|&&it| it != [0, 0]) {
            let [x, y] = if is_rotated(case.rules, body.side) { negated(push) } else { push };
            let (from, to) = (body.pos, [body.pos[0] + x, body.pos[1] + y]);
            shapes.push(Shape::Arrow {
                from,
                to,
                label: format!("law's push on {index}: ({x}, {y})"),
            });
        }
    }
    stage(&case.board, shapes)
}

pub fn contact(case: &contact::Case, outcome: &contact::Outcome) -> Vec<Shape> {
    let movers = case.bodies.iter().enumerate().filter(|(_, body)| body.motion.is_some());
    let draw = |((index, body), unit): ((usize, &contact::Body), &Moved)| {
        let remarks = [
            (unit.offset != 0).then(|| format!("offset {}", unit.offset)),
            unit.reached.then(|| "reached".into()),
            unit.dropped.then(|| "dropped".into()),
        ];
        let remarks: Vec<String> = remarks.into_iter().flatten().collect();
        disc(
            body.side,
            unit.pos,
            body.radius,
            unit.facing,
            format!("{index} {}", remarks.join(", ")),
        )
    };
    movers.zip(&outcome.units).map(draw).collect()
}

/// Each building while it stands, and the source of each knockback.
pub fn battle_stage(case: &battle::Case) -> Stage {
    let mut events: Vec<_> = case.script.iter().collect();
    events.sort_by_key(|event| event.tick);
    let mut props = Vec::new();
    let mut removals = HashMap::new();
    // Backward, so that the removal at hand is the first after a building appears.
    for event in events.into_iter().rev() {
        let tick = event.tick as usize;
        let mut show = |shapes: Vec<Shape>, frames: Range<usize>| {
            props.extend(
                shapes.into_iter().map(|shape| Prop { shape, frames: Some(frames.clone()) }),
            );
        };
        match &event.action {
            Action::Remove => drop(removals.insert(event.id, tick)),
            Action::Building(it) => {
                let end = removals.get(&event.id).copied().unwrap_or(case.ticks as usize);
                show(building(&case.board, it, event.id), tick..end);
            }
            Action::Knockback { from, .. } => {
                show(vec![mark(*from, "knockback")], tick..tick + KNOCKBACK_FRAMES);
            }
            _ => {}
        }
    }
    stage(&case.board, props)
}

pub fn battle(case: &battle::Case, frame: &battle::Frame) -> Vec<Shape> {
    let body = |event: &battle::Event| match &event.action {
        Action::Unit(unit) => Some((event.id, (unit.side, unit.radius))),
        _ => None,
    };
    let bodies: HashMap<_, _> = case.script.iter().filter_map(body).collect();
    let draw = |unit: &UnitState| {
        let label = format!("{} {}", unit.id, unit.mode.name());
        let body = match bodies.get(&unit.id) {
            Some(&(side, radius)) => disc(side, unit.pos, radius, unit.facing, label),
            None => mark(unit.pos, label),
        };
        path(unit.pos, &unit.nodes).into_iter().chain([body])
    };
    frame.iter().flat_map(draw).collect()
}

/// The buildings, and each unit that the law does not update, where the log has it.
pub fn frame_pair_stage(case: &trace::Pair) -> Stage {
    let draw = |(body, earlier): (&trace::Body, Option<_>)| match body.mode {
        _ if body.is_static => building(&case.board, &body.shape(), body.id),
        Some(mode) if mode.updated().and(earlier).is_some() => Vec::new(),
        _ => vec![disc(
            body.side,
            body.pos,
            body.radius,
            body.facing.unwrap_or_default(),
            logged_label(body),
        )],
    };
    let bodies = case.later.bodies.iter().zip(case.earlier_of_each()).flat_map(draw);
    let left = crate::laws::lanes::logs::trace::buildings::changes(case)
        .map(|it| mark(it.earlier.pos, it.earlier.id));
    stage(&case.board, bodies.chain(left))
}

pub fn frame_pair(case: &trace::Pair, outcome: &trace::Outcome) -> Vec<Shape> {
    let logged: HashMap<_, _> = case.later.bodies.iter().map(|body| (body.id, body)).collect();
    let draw = |unit: &trace::Updated| {
        let body = match logged.get(&unit.id) {
            Some(body) => disc(body.side, unit.pos, body.radius, unit.facing, logged_label(body)),
            None => mark(unit.pos, unit.id),
        };
        path(unit.pos, &unit.nodes).into_iter().chain([body])
    };
    outcome.units.iter().flat_map(draw).collect()
}

fn logged_label(body: &trace::Body) -> String {
    format!("{} {}", body.id, body.mode.map_or("", trace::Mode::name))
}
