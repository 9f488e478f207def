//! A fight: the script, the order of a unit's tick, and stall parking (section 5).

use super::density::Density;
use super::footprint::{Footprint, is_clear};
use super::numbers::{len, sub};
use super::plan::Plan;
use super::rules::{self, *};
use super::{Barrier, FightCase, Frame, Order, Point, Unit, UnitFrame};
use crate::observe::Observer;
use crate::report::{le, lt, note};

/// The frames of a valid `skirmish` case. Each tick runs when its frame is asked for.
pub fn fight<'a>(
    case: &'a FightCase,
    observer: &'a mut dyn Observer,
) -> impl Iterator<Item = Frame> + 'a {
    let mut next_frame = stepper(case);
    std::iter::from_fn(move || next_frame(observer))
}

/// Like [`fight`], with an observer for each tick.
pub fn stepper(case: &FightCase) -> impl FnMut(&mut dyn Observer) -> Option<Frame> {
    let mut fighters: Vec<Fighter> = case.units.iter().map(Fighter::new).collect();
    let (mut density, mut ticks) = (None, 0..case.ticks);
    move |observer| {
        let tick = ticks.next()?;
        observer.turn(None);
        let mut present: Vec<&mut Fighter> =
            fighters.iter_mut().filter(|fighter| fighter.is_present(tick, observer)).collect();
        for order in case.orders.iter().filter(|order| order.tick == tick) {
            give(order, &mut present, observer);
        }
        observer.turn(None);
        if case.body_routing && tick % 4 == 0 {
            density = Some(Density::stamped(case.arena, present.iter().map(|each| each.pos)));
            note!(observer, STAMPED, bodies = present.len());
        }
        let footprints = footprints(case, tick, observer);
        let bodies = present.iter().map(|each| (each.unit, each.pos)).collect();
        let world = World { case, tick, footprints, density: density.as_ref(), bodies };
        Some(present.into_iter().map(|fighter| fighter.update(&world, observer)).collect())
    }
}

/// What every unit sees in one tick.
pub(super) struct World<'a> {
    pub(super) case: &'a FightCase,
    pub(super) tick: i64,
    pub(super) footprints: Vec<Footprint>,
    /// The density grid as it was last stamped, or `None` without body routing.
    pub(super) density: Option<&'a Density>,
    /// Each unit present, and where it stood at the start of the tick.
    pub(super) bodies: Vec<(&'a Unit, Point)>,
}

/// A unit's state.
pub(super) struct Fighter<'a> {
    pub(super) unit: &'a Unit,
    pub(super) pos: Point,
    pub(super) goal: Point,
    pub(super) corners: Vec<Point>,
    pub(super) plan: Option<Plan>,
    gain: i64,
    stalls: i64,
    parked: bool,
}

/// Section 5.1, item 1.
fn is_present(from: i64, until: Option<i64>, tick: i64, observer: &mut dyn Observer) -> bool {
    le(observer, &FROM, from, tick) && until.is_none_or(|until| lt(observer, &UNTIL, tick, until))
}

fn footprints(case: &FightCase, tick: i64, observer: &mut dyn Observer) -> Vec<Footprint> {
    note!(for &Barrier { min, max, from, until } in &case.barriers {
        note!(observer, if from == tick, BARRIER_COMES, min, max);
        note!(observer, if until == Some(tick), BARRIER_GOES, min, max);
    });
    let barriers = (case.barriers.iter())
        .filter(|barrier| is_present(barrier.from, barrier.until, tick, observer))
        .map(|barrier| barrier.rock());
    case.rocks.iter().copied().chain(barriers).map(Footprint::of_rock).collect()
}

/// Section 5.1, item 2.
fn give(order: &Order, present: &mut [&mut Fighter], observer: &mut dyn Observer) {
    let Order { id, goal, .. } = *order;
    observer.turn(Some(id as u64));
    match present.iter_mut().find(|fighter| fighter.unit.id == id) {
        None => note!(observer, ORDER_ABSENT, id),
        Some(fighter) if fighter.goal == goal => note!(observer, ORDER_SAME, goal),
        Some(fighter) => {
            note!(observer, ORDERED, goal);
            fighter.goal = goal;
            fighter.refresh();
        }
    }
}

impl<'a> Fighter<'a> {
    fn new(unit: &'a Unit) -> Self {
        let (pos, goal) = (unit.pos, unit.goal.unwrap_or(unit.pos));
        Self { unit, pos, goal, corners: Vec::new(), plan: None, gain: 0, stalls: 0, parked: false }
    }

    fn is_present(&self, tick: i64, observer: &mut dyn Observer) -> bool {
        let Unit { from, until, .. } = *self.unit;
        note!(observer, if from == tick, APPEARS, id = self.unit.id, pos = self.unit.pos);
        note!(observer, if until == Some(tick), LEAVES, id = self.unit.id);
        is_present(from, until, tick, observer)
    }

    pub(super) fn aim(&self) -> Point {
        self.corners.first().copied().unwrap_or(self.goal)
    }

    fn refresh(&mut self) {
        (self.gain, self.stalls, self.parked) = (0, 0, false);
    }

    /// Sections 5.2 to 5.6.
    fn update(&mut self, world: &World, observer: &mut dyn Observer) -> UnitFrame {
        observer.turn(Some(self.unit.id as u64));
        let distance = len(sub(self.goal, self.pos));
        let mut replanned = false;
        if le(observer, &ARRIVAL, distance, 1000) {
            note!(observer, ARRIVED, goal = self.goal, distance);
            self.refresh();
            self.corners.clear();
            self.step([0, 0], world, observer);
        } else {
            replanned = self.must_replan(world, observer);
            if replanned {
                self.replan(world, observer);
            }
            self.advance(world, observer);
        }
        let corners = self.corners.clone();
        UnitFrame { id: self.unit.id, replanned, corners, pos: self.pos, parked: self.parked }
    }

    /// Sections 5.4 to 5.6.
    fn advance(&mut self, world: &World, observer: &mut dyn Observer) {
        if self.parked && world.tick % 12 != self.unit.phase() {
            note!(observer, HOLDS, phase = self.unit.phase());
            return;
        }
        self.pass_corners(world, observer);
        let before = len(sub(self.aim(), self.pos));
        let seek = self.seek(observer);
        self.step(seek, world, observer);
        self.track_approach(before - len(sub(self.aim(), self.pos)), observer);
    }

    /// Section 5.4.
    fn pass_corners(&mut self, world: &World, observer: &mut dyn Observer) {
        while let Some(&corner) = self.corners.first() {
            let distance = len(sub(corner, self.pos));
            if !le(observer, &CORNER_NEAR, distance, 12_000) {
                return;
            }
            let next = self.corners.get(1).copied().unwrap_or(self.goal);
            if !is_clear(&world.footprints, self.pos, next, observer) {
                note!(observer, CORNER_KEPT, corner, distance, next);
                return;
            }
            note!(observer, PASSED, corner, distance, next);
            self.corners.remove(0);
        }
    }

    /// Section 5.6.
    fn track_approach(&mut self, closer: i64, observer: &mut dyn Observer) {
        if self.parked {
            if lt(observer, &PROBE, 0, closer) {
                note!(observer, RESUMED, closer);
                self.refresh();
            } else {
                note!(observer, PROBE_FAILED, closer);
            }
            return;
        }
        self.gain += closer;
        if lt(observer, &GAIN, 0, self.gain) {
            note!(observer, CLOSEST, closer, gain = self.gain);
            self.refresh();
            return;
        }
        self.stalls += 1;
        note!(observer, STALLED, closer, gain = self.gain, stalls = self.stalls);
        if le(observer, &STALLS, 14, self.stalls) {
            note!(observer, PARKED);
            self.parked = true;
        }
    }
}
