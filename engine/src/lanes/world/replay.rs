//! One tick of a log: a world that is set up from logged state, and then played turn by turn.

use super::World;
use super::logged::{Gate, LoggedUnit};
use super::turn::Turn;
use super::unit::{Mode, Target};
use crate::lanes::board::Board;
use crate::lanes::error::Error;
use crate::lanes::route::Building;
use crate::lanes::rules::{Rules, Side};
use crate::lanes::scratch::Scratch;

/// One logged tick, in which the log gives the modes, targets and speeds, and the law the moves.
///
/// Add the bodies in creation order, as they stood before the tick, and then [play](Self::play) it.
/// Units move by the same code as in [`World::step`].
///
/// ```
/// use twinstep_engine::lanes::*;
///
/// let mut replay = Replay::new(Board::standard(), Rules::default());
/// replay.add_building(1, Building::new(Side::One, Vec2::new(3500, 25500), 1000))?;
/// let knight = LoggedUnit::new(Side::Zero, Vec2::new(3499, 8500), 500);
/// replay.add_unit(2, LoggedUnit { gate: Gate::Target { id: 1, reach: 1700 }, ..knight })?;
///
/// replay.play(&mut Scratch::new(), |turn| {
///     assert_eq!(turn.update(60)?.pos(), Vec2::new(3481, 8556));
///     Ok(())
/// })?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    /// The world before anyone moves, from which each try at a turn starts.
    pub(super) start: World,
    /// The copy that is played.
    pub(super) world: World,
    /// By body.
    pub(super) gates: Vec<Gate>,
    /// By side.
    pub(super) buildings_changed: [bool; 2],
    previous_buildings: Vec<Building>,
}

impl Replay {
    /// A tick with no bodies.
    pub fn new(board: Board, rules: Rules) -> Self {
        let start = World::new(board, rules);
        Self {
            world: start.clone(),
            start,
            gates: Vec::new(),
            buildings_changed: [false; 2],
            previous_buildings: Vec::new(),
        }
    }

    /// Makes it as [new](Self::new), but keeps its memory for the next tick.
    pub fn reset(&mut self, board: Board, rules: Rules) {
        self.start.clone_from(&World::new(board, rules));
        self.gates.clear();
        self.buildings_changed = [false; 2];
        self.previous_buildings.clear();
    }

    /// Adds a unit.
    ///
    /// # Errors
    /// As for [`World::add_unit`].
    pub fn add_unit(&mut self, id: u32, unit: LoggedUnit<'_>) -> Result<(), Error> {
        let seat = self.start.seat(unit.side);
        unit.check(seat)?;
        self.start.add(id, unit.body(), Some(unit.unit(seat)))?;
        self.gates.push(unit.gate);
        Ok(())
    }

    /// Adds a building that stands in this tick. That alone does not count as a change.
    ///
    /// # Errors
    /// As for [`World::add_building`].
    pub fn add_building(&mut self, id: u32, building: Building) -> Result<(), Error> {
        self.start.add_building(id, building)?;
        self.gates.push(Gate::NoTarget);
        Ok(())
    }

    /// Notes a building that stood in the tick before, for the previous boxes. They matter only to
    /// a side whose [buildings changed](Self::mark_buildings_changed).
    ///
    /// # Errors
    /// If a field is outside its limits.
    pub fn add_previous_building(&mut self, building: Building) -> Result<(), Error> {
        building.check(&self.start.board, self.start.rules.frame)?;
        self.previous_buildings.push(building);
        Ok(())
    }

    /// Says that a building of this side appeared or was removed in this tick.
    pub fn mark_buildings_changed(&mut self, side: Side) {
        self.buildings_changed[side as usize] = true;
    }

    /// Gives each unit its turn, in order. A unit moves only as `take_turn` moves it, and later
    /// units see it as its turn left it. Playing again starts from the same state.
    ///
    /// # Errors
    /// The first that `take_turn` returns, which ends the play.
    pub fn play(
        &mut self,
        scratch: &mut Scratch,
        mut take_turn: impl FnMut(&mut Turn<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.begin(scratch);
        for index in 0..self.world.entities.len() {
            if self.world.entities[index].unit.is_some() {
                take_turn(&mut Turn::new(self, scratch, index))?;
                scratch.neighbours.track(&self.world.bodies, index);
            }
        }
        Ok(())
    }

    /// Does all that comes before anyone moves.
    fn begin(&mut self, scratch: &mut Scratch) {
        for index in 0..self.gates.len() {
            self.enter_mode(index);
        }
        self.world.clone_from(&self.start);
        self.world.rebuild_boxes(self.gates.len());
        let World { board, rules, bodies, .. } = &mut self.world;
        for side in [Side::Zero, Side::One] {
            if self.buildings_changed[side as usize] {
                let boxes = &mut scratch.tick.previous_boxes[rules.box_owner(side) as usize];
                boxes.rebuild(board, *rules, side, self.previous_buildings.iter().copied());
            }
        }
        scratch.neighbours.begin_pass(bodies, board.size());
    }

    fn enter_mode(&mut self, index: usize) {
        let target = self.target(index);
        let World { entities, bodies, .. } = &mut self.start;
        let Some(unit) = &mut entities[index].unit else { return };
        unit.state.target = target;
        if unit.state.mode == Mode::Attacking {
            let faced = target.map_or(index, |target| target.index.into());
            let to_target = bodies[faced].pos - bodies[index].pos;
            unit.attack(&mut bodies[index], to_target);
        }
        unit.show_mode(&mut bodies[index]);
    }

    fn target(&self, index: usize) -> Option<Target> {
        let Gate::Target { id, .. } = self.gates[index] else { return None };
        let target = self.start.index_of(id).filter(|&target| target != index)?;
        let unit = self.start.entities[target].unit.as_ref();
        Some(Target { index: target as u16, flies: unit.is_some_and(|unit| unit.stats.flies()) })
    }
}
