//! The state of a batch as arrays that NumPy reads where they lie.
//!
//! The elements are atomics, so that threads can write them through a shared reference while
//! NumPy holds their address. Python sees them as read-only.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicI64};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use twinstep_engine::lanes::{Building, Cell, UnitView, Vec2};

use crate::error::Refusal;
use crate::event::NONE;
use crate::member::{Layout, Member};
use crate::world::mode_number;

/// What has happened to a world. Each can affect all the arrays that those before it can.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Change {
    Buffs,
    Tick,
    Bodies,
}

/// What a slot holds. Only an array of pairs uses the second number.
type Value = (i64, i64);

enum Source {
    Units(fn(&UnitView<'_>) -> Value),
    Buildings(fn(u32, &Building) -> Value),
    /// One for each world.
    Ticks,
}

enum Elements {
    Mask(Box<[AtomicBool]>),
    /// [`NONE`] in an empty slot. The others have 0 there.
    Ids(Box<[AtomicI64]>),
    Numbers(Box<[AtomicI32]>),
    Pairs(Box<[[AtomicI32; 2]]>),
}

pub struct Array {
    elements: Elements,
    source: Source,
    least_change: Change,
    worlds: usize,
    slots: usize,
}

fn filled<T>(len: usize, element: impl Fn() -> T) -> Box<[T]> {
    (0..len).map(|_| element()).collect()
}

fn one(value: impl Into<i64>) -> Value {
    (value.into(), 0)
}

fn two(Vec2 { x, y }: Vec2) -> Value {
    (x.into(), y.into())
}

/// A unit with no path stays where it is.
fn centre_or_own(node: Option<Cell>, unit: &UnitView<'_>) -> Value {
    two(node.map_or(unit.pos(), Cell::centre))
}

/// The percent and the ticks left of the one buff of this sign that counts now.
fn strongest_buff(unit: &UnitView<'_>, sign: i32) -> Value {
    let of_sign = unit.buffs().filter(|(percent, _)| percent.signum() == sign);
    let (percent, ticks) = of_sign.max_by_key(|(percent, _)| percent.abs()).unwrap_or_default();
    (percent.into(), ticks.into())
}

impl Array {
    /// An array with every slot empty.
    pub fn new(name: &str, worlds: usize, layout: Layout) -> Result<Self, Refusal> {
        use Change::{Bodies, Buffs, Tick};
        use Source::{Buildings, Ticks, Units};
        type Make = fn(usize) -> Elements;
        let mask: Make = |len| Elements::Mask(filled(len, Default::default));
        let ids: Make = |len| Elements::Ids(filled(len, || NONE.into()));
        let numbers: Make = |len| Elements::Numbers(filled(len, Default::default));
        let pairs: Make = |len| Elements::Pairs(filled(len, Default::default));
        let (make, least_change, source) = match name {
            "mask" => (mask, Bodies, Units(|_| one(true))),
            "ids" => (ids, Bodies, Units(|it| one(it.id()))),
            "side" => (numbers, Bodies, Units(|it| one(it.side() as u8))),
            "radius" => (numbers, Bodies, Units(|it| one(it.radius()))),
            "speed" => (numbers, Bodies, Units(|it| one(it.speed()))),
            "target" => (ids, Tick, Units(|it| one(it.target().map_or(NONE, i64::from)))),
            "mode" => (numbers, Tick, Units(|it| one(mode_number(it.mode())))),
            "offset" => (numbers, Tick, Units(|it| one(it.offset()))),
            "pos" => (pairs, Tick, Units(|it| two(it.pos()))),
            "facing" => (pairs, Tick, Units(|it| two(it.facing()))),
            "segment" => (pairs, Tick, Units(|it| two(it.segment()))),
            "goal" => (pairs, Tick, Units(|it| centre_or_own(it.nodes().next(), it))),
            "waypoint" => (pairs, Tick, Units(|it| centre_or_own(it.nodes().next_back(), it))),
            "haste" => (pairs, Buffs, Units(|it| strongest_buff(it, 1))),
            "slow" => (pairs, Buffs, Units(|it| strongest_buff(it, -1))),
            "building_mask" => (mask, Bodies, Buildings(|_, _| one(true))),
            "building_ids" => (ids, Bodies, Buildings(|id, _| one(id))),
            "building_side" => (numbers, Bodies, Buildings(|_, it| one(it.side as u8))),
            "building_radius" => (numbers, Bodies, Buildings(|_, it| one(it.radius))),
            "building_pos" => (pairs, Bodies, Buildings(|_, it| two(it.pos))),
            "ticks" => (ids, Tick, Ticks),
            _ => return Err(Refusal::new("name", "is no array's")),
        };
        let no_width = || Refusal::new("max_buildings", format!("must be given to read {name}"));
        let slots = match source {
            Units(_) => layout.max_units,
            Buildings(_) => layout.max_buildings.ok_or_else(no_width)?,
            Ticks => 1,
        };
        Ok(Self { elements: make(worlds * slots), source, least_change, worlds, slots })
    }

    pub fn is_affected_by(&self, change: Change) -> bool {
        change >= self.least_change
    }

    /// Writes the slots that `member` takes in the row `index`.
    pub fn show(&self, index: usize, member: &Member) {
        let (world, [units, buildings]) = (&member.episode.world, &member.slots);
        match self.source {
            Source::Units(read) => {
                self.write(index, units.iter().zip(world.units().map(|it| read(&it))));
            }
            Source::Buildings(read) => {
                let values = world.buildings().map(|(id, it)| read(id, &it));
                self.write(index, buildings.iter().zip(values));
            }
            Source::Ticks => self.write(index, [(0, one(world.ticks().cast_signed()))].into_iter()),
        }
    }

    /// Empties those slots.
    pub fn hide(&self, index: usize, member: &Member) {
        let slots = match self.source {
            Source::Units(_) => &member.slots[0],
            Source::Buildings(_) => &member.slots[1],
            Source::Ticks => return,
        };
        let empty = one(if matches!(self.elements, Elements::Ids(_)) { NONE } else { 0 });
        self.write(index, slots.iter().map(|slot| (slot, empty)));
    }

    fn write(&self, index: usize, values: impl Iterator<Item = (usize, Value)>) {
        let values = values.map(|(slot, (x, y))| (index * self.slots + slot, x, y));
        match &self.elements {
            Elements::Mask(it) => values.for_each(|(at, x, _)| it[at].store(x != 0, Relaxed)),
            Elements::Ids(it) => values.for_each(|(at, x, _)| it[at].store(x, Relaxed)),
            Elements::Numbers(it) => values.for_each(|(at, x, _)| it[at].store(x as i32, Relaxed)),
            Elements::Pairs(it) => values.for_each(|(at, x, y)| {
                it[at][0].store(x as i32, Relaxed);
                it[at][1].store(y as i32, Relaxed);
            }),
        }
    }
}

/// What `numpy.asarray` takes. The result keeps this alive, and so the elements.
#[pyclass(frozen, module = "twinstep._native")]
pub struct ArrayView(pub Arc<Array>);

#[pymethods]
impl ArrayView {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let Array { ref elements, ref source, worlds, slots, .. } = *self.0;
        let (address, kind, shape) = match elements {
            Elements::Mask(it) => (it.as_ptr() as usize, "b1", vec![worlds, slots]),
            Elements::Ids(it) if matches!(source, Source::Ticks) => {
                (it.as_ptr() as usize, "i8", vec![worlds])
            }
            Elements::Ids(it) => (it.as_ptr() as usize, "i8", vec![worlds, slots]),
            Elements::Numbers(it) => (it.as_ptr() as usize, "i4", vec![worlds, slots]),
            Elements::Pairs(it) => (it.as_ptr() as usize, "i4", vec![worlds, slots, 2]),
        };
        let (interface, is_read_only) = (PyDict::new(py), true);
        interface.set_item("version", 3)?;
        interface.set_item("data", (address, is_read_only))?;
        interface.set_item("typestr", format!("={kind}"))?;
        interface.set_item("shape", pyo3::types::PyTuple::new(py, shape)?)?;
        Ok(interface)
    }
}
