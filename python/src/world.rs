//! One battle. `twinstep.World` is a subclass, so that `step` is called with no Python in between.

use std::cell::RefCell;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use twinstep_engine::lanes::{
    self as engine, Board, BoxRule, Building, Cell, FrameRule, Mode, RouteRequest, Rules, Scratch,
    Terrain, UnitView, Vec2, WaterRule,
};

use crate::episode::{Episode, Script};
use crate::error::Refusal;
use crate::event::{Event, Kind, Row, TakesEvents, unsigned};
use crate::harness;

const TICKS_BETWEEN_SIGNALS: u32 = 16;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
    /// Worlds on clones of one board share their remembered routes.
    static LAST_BOARD: RefCell<Board> = RefCell::new(Board::standard());
}

type Pair = (i32, i32);
/// The fields of `twinstep.Unit`, with the mode as its number.
type UnitFields = (u32, u8, u8, Option<u32>, Pair, Pair, i32, Pair, Vec<Pair>);
/// The fields of `twinstep.Building`.
type BuildingFields = (u32, u8, Pair, i32, i32);

fn pair(vector: Vec2) -> Pair {
    (vector.x, vector.y)
}

fn cell(cell: Cell) -> Pair {
    (cell.col.into(), cell.row.into())
}

/// Its number in `twinstep.MODES`.
pub fn mode_number(mode: Mode) -> u8 {
    match mode {
        Mode::Walking => 0,
        Mode::Attacking => 1,
        Mode::Deploying => 2,
        Mode::Held => 3,
        Mode::Knocked => 4,
        Mode::Leaping => 5,
        Mode::Tunnelling => 6,
    }
}

fn unit_fields(unit: UnitView<'_>) -> UnitFields {
    let (side, mode) = (unit.side() as u8, mode_number(unit.mode()));
    let [pos, facing, segment] = [unit.pos(), unit.facing(), unit.segment()].map(pair);
    let nodes = unit.nodes().map(cell).collect();
    (unit.id(), side, mode, unit.target(), pos, facing, unit.offset(), segment, nodes)
}

fn building_fields((id, building): (u32, Building)) -> BuildingFields {
    (id, building.side as u8, pair(building.pos), building.radius, building.mass)
}

#[pyfunction]
pub fn towers() -> Vec<BuildingFields> {
    (0..).zip(Building::standard_towers()).map(building_fields).collect()
}

fn shared(board: Board) -> Board {
    LAST_BOARD.with_borrow_mut(|last| {
        if *last != board {
            *last = board;
        }
        last.clone()
    })
}

#[pyclass(subclass, module = "twinstep._native")]
pub struct World(pub Episode);

#[pymethods]
impl World {
    /// The arguments are those of the subclass's `__init__`.
    #[new]
    #[pyo3(signature = (*_args, **_keywords))]
    fn new(_args: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) -> Self {
        Self(Episode::new(engine::World::new(Board::standard(), Rules::default()), false))
    }

    /// Each switch is on where the rule is not the default one.
    fn _start(
        &mut self,
        rows: Option<Vec<String>>,
        switches: [bool; 4],
        record: bool,
    ) -> PyResult<()> {
        let board = rows.map(|rows| Board::from_rows(&rows).map(shared)).transpose();
        let [wall, friendly, goal_may_be_boxed, seat] = switches;
        let rules = Rules {
            water: if wall { WaterRule::Wall } else { WaterRule::Priced },
            boxes: if friendly { BoxRule::Friendly } else { BoxRule::All },
            goal_avoids_boxes: !goal_may_be_boxed,
            frame: if seat { FrameRule::Seat } else { FrameRule::Absolute },
        };
        let board = board.map_err(Refusal::from)?.unwrap_or_else(Board::standard);
        self.0 = Episode::new(engine::World::new(board, rules), record);
        Ok(())
    }

    fn _switches(&self) -> [bool; 4] {
        let Rules { water, boxes, goal_avoids_boxes, frame } = self.0.world.rules();
        let (wall, friendly) = (water == WaterRule::Wall, boxes == BoxRule::Friendly);
        [wall, friendly, !goal_avoids_boxes, frame == FrameRule::Seat]
    }

    /// The terrain as rows of `.` (plain), `=` (road) and `~` (water), row 0 first.
    #[getter]
    fn board(&self) -> Vec<String> {
        let board = self.0.world.board();
        let letter = |col, row| match board.terrain(Cell::new(col, row)) {
            Some(Terrain::Road) => '=',
            Some(Terrain::Water) => '~',
            _ => '.',
        };
        (0..board.rows())
            .map(|row| (0..board.cols()).map(|col| letter(col, row)).collect())
            .collect()
    }

    /// How many ticks have been stepped.
    #[getter]
    fn ticks(&self) -> u64 {
        self.0.world.ticks()
    }

    /// Runs so many ticks of 50 ms.
    #[pyo3(signature = (ticks = 1))]
    fn step(&mut self, py: Python<'_>, ticks: i64) -> PyResult<()> {
        for done in 1..=unsigned("ticks", ticks)? {
            SCRATCH.with_borrow_mut(|scratch| self.0.world.step(scratch));
            if done % TICKS_BETWEEN_SIGNALS == 0 {
                py.check_signals()?;
            }
        }
        Ok(())
    }

    /// Returns whether the event's id was on the board before it.
    fn _event(&mut self, name: &str, row: Vec<i64>) -> PyResult<bool> {
        let mut list = Vec::new();
        let event = Event::read(Kind::named(name)?, Row(row.into_iter()), &mut list)?;
        let was_there = self.0.world.contains(event.id);
        self.0.take(&event).map_err(Refusal::from)?;
        Ok(was_there)
    }

    fn _units(&self) -> Vec<UnitFields> {
        self.0.world.units().map(unit_fields).collect()
    }

    fn _unit(&self, id: i64) -> Option<UnitFields> {
        self.0.world.unit(id.try_into().ok()?).map(unit_fields)
    }

    fn _buildings(&self) -> Vec<BuildingFields> {
        self.0.world.buildings().map(building_fields).collect()
    }

    fn _route(&self, row: Vec<i64>) -> PyResult<(Option<Pair>, Vec<Pair>)> {
        let mut row = Row(row.into_iter());
        let request = RouteRequest {
            side: row.side()?,
            start: row.point("start")?,
            target: row.point("target")?,
            reach: row.int("reach")?,
            mover: row.mover()?,
            tunnels: row.flag("tunnels")?,
            target_flies: row.flag("target_flies")?,
        };
        SCRATCH.with_borrow_mut(|scratch| {
            let route = self.0.world.route(scratch, &request).map_err(Refusal::from)?;
            Ok((route.goal.map(cell), route.nodes.iter().copied().map(cell).collect()))
        })
    }

    /// Makes this world a copy of `source`, reusing its own memory.
    fn copy_from(this: &Bound<'_, Self>, source: &Bound<'_, Self>) -> PyResult<()> {
        if !this.is(source) {
            this.try_borrow_mut()?.0.clone_from(&source.try_borrow()?.0);
        }
        Ok(())
    }

    /// The whole state, in the format in which the Rust engine saves a world.
    fn to_json(&self) -> String {
        serde_json::to_string(&self.0.world).expect("a world can be written")
    }

    fn _case(&self, py: Python<'_>, fields: &str) -> PyResult<String> {
        let case = self.0.case(fields)?;
        harness::parse(py, &case)?;
        Ok(case)
    }

    fn _script(&self) -> Option<&str> {
        self.0.script.as_ref().map(|script| script.text.as_str())
    }

    /// Takes what `_script` gave.
    fn __setstate__(&mut self, script: String) {
        self.0.script = Some(Box::new(Script::from_text(script)));
    }

    fn _restore(&mut self, text: &str) -> PyResult<()> {
        let refuse = |error| Refusal::new("text", format!("is no saved world: {error}"));
        self.0.world = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(refuse)?;
        Ok(())
    }
}
