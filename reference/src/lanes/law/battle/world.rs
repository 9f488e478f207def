//! What a battle keeps from tick to tick, and the order of a tick.

use super::turn::{Given, Turn};
use crate::lanes::battle::{self, Event, Frame, Mode, UnitState};
use crate::lanes::law::body::Body;
use crate::lanes::law::numbers::ZERO;
use crate::lanes::law::seat::{
    is_rotated, negate, rotate_board, rotate_bodies, rotate_building, rotate_cell, rotate_point,
};
use crate::lanes::{Board, Building, Cell, Point, Rules, rules};
use crate::observe::Observer;
use crate::report::note;

pub struct World {
    pub field: Field,
    /// For each body, the rest of its state if it is a unit.
    pub units: Vec<Option<Unit>>,
    /// The board rotated by 180°. It is swapped with `field.board` while the world is rotated.
    other_board: Board,
}

/// All that one unit's turn can see of the others.
pub struct Field {
    pub board: Board,
    pub rules: Rules,
    /// In creation order.
    pub bodies: Vec<Body>,
    /// The buildings that stood in the last tick.
    pub previous_buildings: Vec<Building>,
    /// For each side, whether its buildings changed in this tick.
    pub changed: [bool; 2],
}

#[derive(Clone)]
pub struct Unit {
    /// What it was spawned with. Only `targets`, `deploy_ms` and `tunnel` change afterwards.
    pub card: battle::Unit,
    pub mode: Mode,
    /// The id of its target.
    pub target: Option<i64>,
    /// Goal first.
    pub path: Vec<Cell>,
    pub segment: Point,
    pub clock: i64,
    pub buffs: Vec<Buff>,
    pub knockback: Option<Knockback>,
    pub hopping: bool,
}

#[derive(Clone, Copy)]
pub struct Buff {
    pub percent: i64,
    pub last_tick: i64,
}

#[derive(Clone, Copy)]
pub struct Knockback {
    pub landing: Point,
    pub pace: i64,
}

impl World {
    pub fn new(board: &Board, rules: Rules) -> Self {
        let field = Field {
            board: board.clone(),
            rules,
            bodies: Vec::new(),
            previous_buildings: Vec::new(),
            changed: [false; 2],
        };
        let other_board = if is_rotated(rules, 1) { rotate_board(board) } else { board.clone() };
        Self { field, units: Vec::new(), other_board }
    }

    /// Sections 4.1 to 4.3.
    pub fn begin_tick(&mut self, tick: i64, events: &[&Event], observer: &mut dyn Observer) {
        self.field.previous_buildings = self.field.buildings();
        self.field.changed = [false; 2];
        let removed = self.run_events(tick, events, observer);
        self.choose_targets_and_modes(tick, &removed, observer);
    }

    /// Section 4.4.
    pub fn move_pass(&mut self, observer: &mut dyn Observer) {
        for index in 0..self.units.len() {
            self.in_own_frame(index, observer, |turn| turn.update());
        }
    }

    pub fn frame(&self) -> Frame {
        let state = |(body, unit): (&Body, &Option<Unit>)| {
            let Unit { mode, segment, ref path, .. } = *unit.as_ref()?;
            let Body { name: id, pos, facing, offset, .. } = *body;
            Some(UnitState { id, mode, pos, facing, offset, segment, nodes: path.clone() })
        };
        self.field.bodies.iter().zip(&self.units).filter_map(state).collect()
    }

    /// Runs `work` for body `index` if it is a unit. The world is rotated meanwhile if section 5
    /// says so. Returns what the turn gave to the parts of the law.
    pub fn in_own_frame(
        &mut self,
        index: usize,
        observer: &mut dyn Observer,
        work: impl FnOnce(&mut Turn),
    ) -> Option<Given> {
        let Body { name, side, .. } = self.field.bodies[index];
        let unit = self.units[index].as_mut()?;
        observer.turn(Some(name as u64));
        let rotated = is_rotated(self.field.rules, side);
        if rotated {
            note!(observer, CONTACT_SEAT);
            rotate(&mut self.field, &mut self.other_board, unit);
        }
        let mut given = Given::default();
        work(&mut Turn { field: &mut self.field, index, unit, observer, given: &mut given });
        if rotated {
            rotate(&mut self.field, &mut self.other_board, unit);
        }
        Some(given)
    }
}

fn rotate(field: &mut Field, other_board: &mut Board, unit: &mut Unit) {
    std::mem::swap(&mut field.board, other_board);
    let board = &field.board;
    rotate_bodies(board, &mut field.bodies);
    field.previous_buildings.iter_mut().for_each(|it| *it = rotate_building(board, it));
    field.changed.reverse();
    unit.path.iter_mut().for_each(|node| *node = rotate_cell(board, *node));
    unit.segment = negate(unit.segment);
    unit.knockback.iter_mut().for_each(|it| it.landing = rotate_point(board, it.landing));
    unit.card.tunnel.iter_mut().for_each(|it| it.to = rotate_point(board, it.to));
}

impl Field {
    /// The place in creation order of the body with this id, if it is on the board.
    pub fn find(&self, id: i64) -> Option<usize> {
        self.bodies.iter().position(|body| body.name == id)
    }

    /// The body with this id, if there is an id and it is on the board.
    pub fn body(&self, id: Option<i64>) -> Option<Body> {
        Some(self.bodies[self.find(id?)?])
    }

    pub fn buildings(&self) -> Vec<Building> {
        let statics = self.bodies.iter().filter(|body| body.is_static);
        statics
            .map(|&Body { side, pos, radius, mass, .. }| Building { side, pos, radius, mass })
            .collect()
    }
}

impl Unit {
    pub fn new(card: battle::Unit) -> Self {
        Self {
            card,
            mode: Mode::Walking,
            target: None,
            path: Vec::new(),
            segment: ZERO,
            clock: 0,
            buffs: Vec::new(),
            knockback: None,
            hopping: false,
        }
    }

    pub fn clear_path(&mut self) {
        self.path.clear();
        self.segment = ZERO;
    }
}
