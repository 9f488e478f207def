//! A battle: its state, the events that change it, and reading it back.
//!
//! An event only records what happened. The next [`World::step`] applies all of them together: it
//! drops removed entities, rebuilds the boxes and picks targets again.

mod buffs;
mod cruise;
mod frames;
mod knockback;
mod logged;
mod parallel;
mod replay;
#[cfg(feature = "serde")]
mod saved;
mod targets;
mod tick;
mod together;
mod turn;
mod unit;
mod update;
mod view;

pub use frames::{FrameBody, FrameUnit, LoggedTick};
pub use logged::{Gate, LoggedUnit};
pub use parallel::Workers;
pub use replay::Replay;
pub(super) use tick::TickScratch;
pub use turn::Turn;
pub use unit::{Mode, Tunnel, UnitSpec};
pub use view::UnitView;

use super::board::Board;
use super::contact::Body;
use super::error::{BODIES, BUFF_PERCENT, BUFF_TICKS, Error, KNOCKBACK_DISTANCE, check};
use super::geometry::Vec2;
use super::route::{Boxes, Building, NavMap, Route, RouteRequest};
use super::rules::{Rules, Side};
use super::scratch::Scratch;
use super::seat::Seat;
use knockback::Knockback;
use unit::{SpecialMove, Unit};

/// A unit or a building. Its [`Body`] has the same index.
#[derive(Debug)]
struct Entity {
    id: u32,
    /// Removed since the last tick. It is kept until the next, so that indices stay valid.
    removed: bool,
    unit: Option<Unit>,
}

/// A battle, without combat: the caller says who appears, who goes after whom, and who is buffed,
/// knocked back or removed.
///
/// Events take effect in the next step, in the order of the calls. An event about an id that is not
/// on the board does nothing. The only event that affects a building is removal.
///
/// [`Clone::clone_from`] reuses the memory of the world that it overwrites. With the feature
/// `serde`, a world can be saved at any moment; restoring checks every limit.
#[derive(Debug)]
pub struct World {
    board: Board,
    rules: Rules,
    ticks: u64,
    /// In creation order.
    entities: Vec<Entity>,
    bodies: Vec<Body>,
    /// The id and the index of everything on the board, sorted by id.
    index_by_id: Vec<(u32, u16)>,
    /// The index of the first entity added since the last tick, which is how many that tick had.
    first_new: usize,
    /// No entity before this is a unit. A match begins with its towers, which a tick thus skips.
    first_unit: usize,
    pending: Pending,
    /// The last tick's boxes, by [`Rules::box_owner`].
    boxes: [Boxes; 2],
}

/// What events have changed since the last tick, so that the next redoes only that work.
#[derive(Clone, Copy, Debug, Default)]
struct Pending {
    removals: bool,
    targets: bool,
    /// By side.
    buildings: [bool; 2],
}

impl World {
    /// An empty world.
    pub fn new(board: Board, rules: Rules) -> Self {
        Self {
            board,
            rules,
            ticks: 0,
            entities: Vec::new(),
            bodies: Vec::new(),
            index_by_id: Vec::new(),
            first_new: 0,
            first_unit: 0,
            pending: Pending::default(),
            boxes: Default::default(),
        }
    }

    /// The terrain.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// How many ticks have been stepped.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Whether a unit or a building with this id is on the board.
    pub fn contains(&self, id: u32) -> bool {
        self.index_of(id).is_some()
    }

    /// How many more bodies can be added before the next step.
    pub fn room(&self) -> usize {
        *BODIES.end() as usize - self.bodies.len()
    }

    /// Adds a unit, with no targets.
    ///
    /// # Errors
    /// If a field is outside its limits, the id is on the board, or there would be more than 30,000
    /// bodies, counting those removed since the last step.
    pub fn add_unit(&mut self, id: u32, spec: UnitSpec) -> Result<(), Error> {
        spec.check(&self.board, self.rules.frame)?;
        let seat = self.seat(spec.side);
        let (unit, pos) = (Unit::new(&spec, seat), seat.foothold(spec.pos));
        self.add(id, Body::mover(spec.side, pos, spec.radius, spec.mass), Some(unit))
    }

    /// Adds a building.
    ///
    /// # Errors
    /// As for [`add_unit`](Self::add_unit).
    pub fn add_building(&mut self, id: u32, building: Building) -> Result<(), Error> {
        building.check(&self.board, self.rules.frame)?;
        self.add(id, Body::building(building), None)?;
        self.pending.buildings[building.side as usize] = true;
        Ok(())
    }

    fn add(&mut self, id: u32, body: Body, unit: Option<Unit>) -> Result<(), Error> {
        check("the number of bodies", self.bodies.len() + 1, BODIES)?;
        let Err(entry) = find_id(&self.index_by_id, id) else { return Err(Error::DuplicateId(id)) };
        self.index_by_id.insert(entry, (id, self.bodies.len() as u16));
        self.first_unit += usize::from(unit.is_none() && self.first_unit == self.entities.len());
        self.entities.push(Entity { id, removed: false, unit });
        self.bodies.push(body);
        self.pending.targets = true;
        Ok(())
    }

    /// Removes a unit or a building, and returns whether it was on the board.
    pub fn remove(&mut self, id: u32) -> bool {
        let Ok(entry) = find_id(&self.index_by_id, id) else { return false };
        let index = usize::from(self.index_by_id.remove(entry).1);
        self.entities[index].removed = true;
        self.pending.removals = true;
        let body = &self.bodies[index];
        self.pending.buildings[body.side as usize] |= body.is_static;
        true
    }

    /// Replaces a unit's targets. It goes after the first that is on the board and above ground.
    /// Giving it the list that it already has costs only the comparison.
    pub fn set_targets(&mut self, id: u32, targets: &[u32]) {
        if let Some(unit) = self.unit_mut(id)
            && unit.lists.targets.set(targets)
        {
            unit.state.has_first_choice = false;
            self.pending.targets = true;
        }
    }

    /// Changes a unit's speed for the next `ticks` ticks: 130 is Rage, −35 slows by 35%, and −100
    /// freezes. Of several buffs, the strongest of each sign counts.
    ///
    /// # Errors
    /// Unless `percent` is −1000 to 1000 and `ticks` is 1 to 100,000.
    pub fn buff(&mut self, id: u32, percent: i32, ticks: i32) -> Result<(), Error> {
        check("percent", percent, BUFF_PERCENT)?;
        check("ticks", ticks, BUFF_TICKS)?;
        if let Some(unit) = self.unit_mut(id) {
            buffs::add(&mut unit.lists.buffs, percent, ticks);
            unit.state.cruise = None;
        }
        Ok(())
    }

    /// Sets whether a unit is charged, and so does not swerve for lighter ones.
    pub fn set_charged(&mut self, id: u32, charged: bool) {
        if let Some(unit) = self.unit_mut(id) {
            unit.state.charged = charged;
        }
    }

    /// Knocks a unit `distance` away from a point, unless it is in a knockback, a hop or a tunnel.
    ///
    /// # Errors
    /// Unless `from` is on the board and `distance` is 1 to 40,000.
    pub fn knock_back(&mut self, id: u32, from: Vec2, distance: i32) -> Result<(), Error> {
        self.board.check_point("from", from, self.rules.frame)?;
        check("distance", distance, KNOCKBACK_DISTANCE)?;
        let Some(index) = self.index_of(id) else { return Ok(()) };
        let (seat, pos) = (self.seat(self.bodies[index].side), self.bodies[index].pos);
        let knockback = Knockback::new(id, seat.point(pos), seat.point(from), distance);
        if let Some(unit) = &mut self.entities[index].unit {
            unit.state.special_move.get_or_insert(SpecialMove::Knockback(knockback));
            unit.state.cruise = None;
        }
        Ok(())
    }

    /// The units on the board, in creation order.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'_>> {
        (self.first_unit..self.entities.len()).filter_map(|index| UnitView::new(self, index))
    }

    /// The unit with this id, if it is on the board.
    pub fn unit(&self, id: u32) -> Option<UnitView<'_>> {
        UnitView::new(self, self.index_of(id)?)
    }

    /// The buildings on the board with their ids, in creation order. Masses are the effective ones.
    pub fn buildings(&self) -> impl Iterator<Item = (u32, Building)> {
        let standing = self.entities.iter().zip(&self.bodies).filter(|(entity, _)| !entity.removed);
        standing.filter_map(|(entity, body)| Some((entity.id, body.as_building()?)))
    }

    /// Answers a route request among the buildings now standing. It changes no later tick.
    ///
    /// # Errors
    /// If the request is outside its limits.
    pub fn route<'s>(
        &self,
        scratch: &'s mut Scratch,
        request: &RouteRequest,
    ) -> Result<Route<'s>, Error> {
        request.check(&self.board, self.rules.frame)?;
        if self.pending.buildings.contains(&true) {
            let buildings = self.buildings().map(|(_, building)| building);
            return Ok(scratch.route_among(&self.board, self.rules, buildings, request));
        }
        let boxes = &self.boxes[self.rules.box_owner(request.side) as usize];
        Ok(scratch
            .planner
            .answer(NavMap { seat: self.seat(request.side), rules: self.rules, boxes }, request))
    }

    fn seat(&self, side: Side) -> Seat<'_> {
        Seat::new(&self.board, self.rules.frame, side)
    }

    fn index_of(&self, id: u32) -> Option<usize> {
        find_id(&self.index_by_id, id).ok().map(|entry| self.index_by_id[entry].1.into())
    }

    fn unit_mut(&mut self, id: u32) -> Option<&mut Unit> {
        let index = self.index_of(id)?;
        self.entities[index].unit.as_mut()
    }
}

/// The position of `id` in the sorted list, or where it would be inserted.
fn find_id(index_by_id: &[(u32, u16)], id: u32) -> Result<usize, usize> {
    index_by_id.binary_search_by_key(&id, |&(id, _)| id)
}

impl Clone for Entity {
    fn clone(&self) -> Self {
        Self { unit: self.unit.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { id, removed, unit } = source;
        (self.id, self.removed) = (*id, *removed);
        self.unit.clone_from(unit);
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut world = Self::new(self.board.clone(), self.rules);
        world.clone_from(self);
        world
    }

    fn clone_from(&mut self, source: &Self) {
        let Self {
            board,
            rules,
            ticks,
            entities,
            bodies,
            index_by_id,
            first_new,
            first_unit,
            pending,
            boxes,
        } = source;
        // Threads would contend for the board's reference count.
        if self.board.id() != board.id() {
            self.board = board.clone();
        }
        (self.rules, self.ticks, self.first_new, self.first_unit, self.pending) =
            (*rules, *ticks, *first_new, *first_unit, *pending);
        self.entities.clone_from(entities);
        self.bodies.clone_from(bodies);
        self.index_by_id.clone_from(index_by_id);
        self.boxes.clone_from(boxes);
    }
}
