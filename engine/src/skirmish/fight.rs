//! The world of a fight, and its tick (section 5).

use std::collections::BTreeMap;

use super::density::Density;
use super::error::{check_count, check_tick};
use super::fighter::Scene;
use super::footprint::Footprint;
use super::separation::{Body, Separation};
use super::{Arena, Barrier, Error, Fighter, Ground, Order, Rock, Router, Rules, Stay, Unit};

const STAMP_TICKS: u64 = 4;

/// A world of units, stepped a tick at a time. A clone goes on exactly as its original would.
///
/// Units, barriers and orders may be added at any time, for [the next tick](Self::tick) or a later
/// one. Those that are over are forgotten, so a fight can run for ever in bounded memory.
#[derive(Clone, Debug)]
pub struct Fight {
    tick: u64,
    rules: Rules,
    /// The footprints of the rocks, and after them those of the barriers present.
    ground: Ground,
    rock_count: usize,
    /// The last tick in which a barrier came or went.
    ground_tick: u64,
    barriers: Vec<(Footprint, Stay)>,
    /// Those present and those to come, in the order added.
    fighters: Vec<Fighter>,
    /// Each id's index in `fighters`.
    index_by_id: BTreeMap<u32, usize>,
    orders: BTreeMap<u64, Vec<Order>>,
    density: Density,
    bodies: Vec<Body>,
    separation: Separation,
}

impl Fight {
    /// A fight with no units, before tick 0.
    ///
    /// # Errors
    /// If [`Ground::new`] refuses the rocks.
    pub fn new(arena: Arena, rocks: &[Rock], rules: Rules) -> Result<Self, Error> {
        Ok(Self {
            tick: 0,
            rules,
            ground: Ground::new(arena, rocks)?,
            rock_count: rocks.len(),
            ground_tick: 0,
            barriers: Vec::new(),
            fighters: Vec::new(),
            index_by_id: BTreeMap::new(),
            orders: BTreeMap::new(),
            density: Density::default(),
            bodies: Vec::new(),
            separation: Separation::default(),
        })
    }

    /// The tick that the next step runs, which is how many have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The units that were present in the last tick, in the order added.
    pub fn fighters(&self) -> impl Iterator<Item = &Fighter> {
        self.fighters.iter().filter(|fighter| fighter.stay().from < self.tick)
    }

    /// Adds a unit, which appears when its stay begins.
    ///
    /// # Errors
    /// If a point is off the arena, its speed is too high, its stay is empty or begins in the
    /// past, its id is in use, or [`MAX_THINGS`](super::MAX_THINGS) units have yet to leave.
    pub fn add_unit(&mut self, unit: Unit) -> Result<(), Error> {
        unit.check(self.ground.arena(), self.tick)?;
        check_count("units", self.fighters.len() + 1)?;
        if self.index_by_id.contains_key(&unit.id) {
            return Err(Error::DuplicateId(unit.id));
        }
        self.index_by_id.insert(unit.id, self.fighters.len());
        self.fighters.push(Fighter::new(unit));
        Ok(())
    }

    /// Adds a barrier, which appears when its stay begins.
    ///
    /// # Errors
    /// If it is off the arena or has its `max` below its `min`, its stay is empty or begins in the
    /// past, or [`MAX_THINGS`](super::MAX_THINGS) barriers have yet to go.
    pub fn add_barrier(&mut self, barrier: Barrier) -> Result<(), Error> {
        let footprint = barrier.rock.footprint(self.ground.arena())?;
        barrier.stay.check(self.tick)?;
        check_count("barriers", self.barriers.len() + 1)?;
        self.barriers.push((footprint, barrier.stay));
        Ok(())
    }

    /// Adds an order, which runs after those already added for its tick.
    ///
    /// # Errors
    /// If its goal is off the arena, or its tick has passed.
    pub fn add_order(&mut self, order: Order) -> Result<(), Error> {
        self.ground.arena().check("goal", order.goal)?;
        check_tick("tick", order.tick, self.tick)?;
        self.orders.entry(order.tick).or_default().push(order);
        Ok(())
    }

    /// Runs one tick. The router only lends its memory: any router gives the same result.
    pub fn step(&mut self, router: &mut Router) {
        let tick = self.tick;
        self.change_barriers();
        self.remove_departed_units();
        self.give_orders();

        let is_present = |fighter: &Fighter| fighter.stay().from <= tick;
        self.bodies.clear();
        self.bodies.extend(self.fighters.iter().filter(|one| is_present(one)).map(Fighter::body));
        if self.rules.body_routing && tick.is_multiple_of(STAMP_TICKS) {
            self.density.restamp(self.ground.arena(), self.bodies.iter().map(|body| body.pos));
        }
        let scene = Scene {
            tick,
            rules: self.rules,
            ground: &self.ground,
            ground_tick: self.ground_tick,
            density: &self.density,
            bodies: &self.bodies,
        };
        let present = self.fighters.iter_mut().filter(|one| is_present(one));
        for (fighter, &push) in present.zip(self.separation.pushes(&self.bodies)) {
            fighter.act(&scene, push, router);
        }
        self.tick += 1;
    }

    fn change_barriers(&mut self) {
        let tick = self.tick;
        if self.barriers.iter().any(|(_, stay)| stay.from == tick || stay.until == Some(tick)) {
            self.barriers.retain(|(_, stay)| stay.until != Some(tick));
            let present = self.barriers.iter().filter(|(_, stay)| stay.from <= tick);
            self.ground.replace_after(self.rock_count, present.map(|&(footprint, _)| footprint));
            self.ground_tick = tick;
        }
    }

    fn remove_departed_units(&mut self) {
        self.fighters.retain(|fighter| fighter.stay().until != Some(self.tick));
        if self.fighters.len() != self.index_by_id.len() {
            self.index_by_id = self.fighters.iter().map(Fighter::id).zip(0..).collect();
        }
    }

    fn give_orders(&mut self) {
        for order in self.orders.remove(&self.tick).unwrap_or_default() {
            if let Some(&index) = self.index_by_id.get(&order.id)
                && self.fighters[index].stay().from <= self.tick
            {
                self.fighters[index].send_to(order.goal);
            }
        }
    }
}
