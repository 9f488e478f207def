//! A battle's state, and the order of a tick.

use super::pool::Pool;
use super::script::Event;
use super::unit::{Mode, Unit};
use crate::fault::Fault;
use crate::lanes::board::Arena;
use crate::lanes::boxes::Boxes;
use crate::lanes::crowd::Crowd;
use crate::lanes::planner::Planner;
use crate::math::{V, ZERO};

const SLEEP_AFTER: u32 = 200;

pub struct World<'a> {
    pub arena: &'a Arena,
    pub planner: &'a mut Planner,
    pub pool: Pool,
    pub crowd: Crowd,
    /// By slot, as the bodies are.
    pub units: Vec<Unit>,
    /// By side.
    pub boxes: [Boxes; 2],
    /// Good only in a tick in which buildings changed.
    pub previous_boxes: [Boxes; 2],
    pub buildings_changed: [bool; 2],
    pub just_loaded: bool,
    pub tick: u32,
    /// The last tick in which anything happened that could change a push.
    pub stirred: u32,
    /// Bodies with this serial or a later one appeared in this tick.
    pub first_new: u32,
    /// The ids removed in this tick that surfaced in the last.
    pub gone_on_surfacing: Vec<u32>,
}

impl<'a> World<'a> {
    pub fn new(arena: &'a Arena, planner: &'a mut Planner) -> World<'a> {
        World {
            arena,
            planner,
            pool: Pool::default(),
            crowd: Crowd::default(),
            units: Vec::new(),
            boxes: Default::default(),
            previous_boxes: Default::default(),
            buildings_changed: [false; 2],
            just_loaded: false,
            tick: 0,
            stirred: 0,
            first_new: 0,
            gone_on_surfacing: Vec::new(),
        }
    }

    pub fn run_tick(&mut self, tick: u32, events: impl Iterator<Item = Event>) {
        self.tick = tick;
        self.run_events(events);
        self.each_unit(World::choose_mode);
        self.crowd.start_tick(self.arena, &self.pool.order);
        self.each_unit(World::update);
        self.just_loaded = false;
    }

    fn each_unit(&mut self, work: impl Fn(&mut Self, usize)) {
        for i in 0..self.pool.order.len() {
            let slot = self.pool.order[i];
            if !self.crowd.bodies[slot].is_static {
                work(self, slot);
            }
        }
    }

    fn update(&mut self, me: usize) {
        let (before, mode) = (self.crowd.bodies[me], self.units[me].mode);
        match mode {
            Mode::Tunnelling => self.dig(me),
            Mode::Leaping => self.leap(me),
            Mode::Knocked => self.recoil(me),
            Mode::Walking => self.walk(me),
            Mode::Deploying | Mode::Held | Mode::Attacking => {
                if mode == Mode::Deploying {
                    self.avoid(me);
                }
                self.crowd.bodies[me].decay();
                let push = self.push(me);
                self.step(me, before.pos, 0, push);
            }
        }
        let (unit, after) = (&mut self.units[me], &self.crowd.bodies[me]);
        if mode != Mode::Tunnelling {
            unit.deploy_ms = (unit.deploy_ms - 50).max(0);
        }
        unit.was_charged = after.charged;
        unit.idle += 1;
        if (after.pos, after.tangible) != (before.pos, before.tangible) {
            (unit.idle, self.stirred) = (0, self.tick);
        }
    }

    pub fn avoid(&mut self, me: usize) {
        let (path, board) =
            (&mut self.units[me].path, self.arena.board(self.crowd.bodies[me].flip));
        let waypoint = path.last().filter(|_| path.len() >= 2).map(|&node| board.centre(node));
        if self.crowd.avoid(self.arena, me, waypoint) {
            path.pop();
        }
    }

    /// A unit that has long been idle sleeps through separation while nothing stirs.
    pub fn push(&mut self, me: usize) -> V {
        let quiet = self.stirred + 1 < self.tick || Fault::SleeperNeverWakes.on();
        if quiet && self.units[me].idle >= SLEEP_AFTER {
            return ZERO;
        }
        let push = self.crowd.push(self.arena, me);
        if push != ZERO {
            self.units[me].idle = 0;
        }
        push
    }

    pub fn step(&mut self, me: usize, aim: V, speed: i64, push: V) -> bool {
        let body = &mut self.crowd.bodies[me];
        body.step(self.arena.board(body.flip), aim, speed, push)
    }

    /// The centre of the path's last node.
    pub fn next_centre(&self, me: usize) -> Option<V> {
        self.units[me]
            .path
            .last()
            .map(|&node| self.arena.board(self.crowd.bodies[me].flip).centre(node))
    }

    /// Points the segment at the path's last node, or clears it.
    pub fn aim_segment(&mut self, me: usize) {
        let centre = self.next_centre(me);
        let body = &mut self.crowd.bodies[me];
        body.segment = centre.map_or(ZERO, |centre| (centre - body.pos).dir());
    }

    pub fn clear_path(&mut self, me: usize) {
        self.units[me].path.clear();
        self.crowd.bodies[me].segment = ZERO;
    }
}
