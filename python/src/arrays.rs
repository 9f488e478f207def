//! The state of a batch as arrays that NumPy reads where they lie.
//!
//! The elements are atomics, so that threads can write them through a shared reference while
//! NumPy holds their address. Python sees them as read-only.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicI64};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use twinstep_engine::lanes::{Cell, UnitView, Vec2, World};

use crate::event::NONE;
use crate::world::mode_number;

type Values = Box<[AtomicI32]>;

/// How one array is read from a unit, and its elements.
enum Elements {
    Mask(Box<[AtomicBool]>),
    /// [`NONE`] in an empty slot. The others have 0 there.
    Ids(Box<[AtomicI64]>, fn(&UnitView<'_>) -> Option<u32>),
    Numbers(Values, fn(&UnitView<'_>) -> i32),
    Pairs(Values, fn(&UnitView<'_>) -> Vec2),
    /// One for each world.
    Ticks(Box<[AtomicI64]>),
}

pub struct Array {
    elements: Elements,
    worlds: usize,
    slots: usize,
}

fn filled<T>(len: usize, element: impl Fn() -> T) -> Box<[T]> {
    (0..len).map(|_| element()).collect()
}

/// A unit with no path stays where it is.
fn centre_or_own(node: Option<Cell>, unit: &UnitView<'_>) -> Vec2 {
    node.map_or(unit.pos(), Cell::centre)
}

impl Array {
    /// An array with every slot empty, or `None` if there is none of that name.
    pub fn new(name: &str, worlds: usize, slots: usize) -> Option<Self> {
        let len = worlds * slots;
        let ids = |read| Elements::Ids(filled(len, || NONE.into()), read);
        let numbers = |read| Elements::Numbers(filled(len, AtomicI32::default), read);
        let pairs = |read| Elements::Pairs(filled(2 * len, AtomicI32::default), read);
        let elements = match name {
            "mask" => Elements::Mask(filled(len, AtomicBool::default)),
            "ids" => ids(|unit| Some(unit.id())),
            "target" => ids(|unit| unit.target()),
            "side" => numbers(|unit| unit.side() as i32),
            "mode" => numbers(|unit| mode_number(unit.mode()).into()),
            "offset" => numbers(|unit| unit.offset()),
            "pos" => pairs(|unit| unit.pos()),
            "facing" => pairs(|unit| unit.facing()),
            "segment" => pairs(|unit| unit.segment()),
            "goal" => pairs(|unit| centre_or_own(unit.nodes().next(), unit)),
            "waypoint" => pairs(|unit| centre_or_own(unit.nodes().next_back(), unit)),
            "ticks" => Elements::Ticks(filled(worlds, AtomicI64::default)),
            _ => return None,
        };
        Some(Self { elements, worlds, slots })
    }

    /// Writes the units of the world at `index`, and empties the slots that were `vacated`.
    pub fn show(&self, index: usize, world: &World, vacated: Range<usize>) {
        let first = index * self.slots;
        let units = (first..).zip(world.units());
        let vacated = first + vacated.start..first + vacated.end;
        match &self.elements {
            Elements::Mask(mask) => {
                units.for_each(|(slot, _)| mask[slot].store(true, Relaxed));
                vacated.for_each(|slot| mask[slot].store(false, Relaxed));
            }
            Elements::Ids(ids, read) => {
                let id = |unit| read(&unit).map_or(NONE, i64::from);
                units.for_each(|(slot, unit)| ids[slot].store(id(unit), Relaxed));
                vacated.for_each(|slot| ids[slot].store(NONE, Relaxed));
            }
            Elements::Numbers(numbers, read) => {
                units.for_each(|(slot, unit)| numbers[slot].store(read(&unit), Relaxed));
                vacated.for_each(|slot| numbers[slot].store(0, Relaxed));
            }
            Elements::Pairs(parts, read) => {
                let store = |slot: usize, Vec2 { x, y }| {
                    parts[2 * slot].store(x, Relaxed);
                    parts[2 * slot + 1].store(y, Relaxed);
                };
                units.for_each(|(slot, unit)| store(slot, read(&unit)));
                vacated.for_each(|slot| store(slot, Vec2::ZERO));
            }
            Elements::Ticks(ticks) => ticks[index].store(world.ticks().cast_signed(), Relaxed),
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
        let Array { ref elements, worlds, slots } = *self.0;
        let (address, kind, shape) = match elements {
            Elements::Mask(it) => (it.as_ptr() as usize, "b1", vec![worlds, slots]),
            Elements::Ids(it, _) => (it.as_ptr() as usize, "i8", vec![worlds, slots]),
            Elements::Numbers(it, _) => (it.as_ptr() as usize, "i4", vec![worlds, slots]),
            Elements::Pairs(it, _) => (it.as_ptr() as usize, "i4", vec![worlds, slots, 2]),
            Elements::Ticks(it) => (it.as_ptr() as usize, "i8", vec![worlds]),
        };
        let (interface, is_read_only) = (PyDict::new(py), true);
        interface.set_item("version", 3)?;
        interface.set_item("data", (address, is_read_only))?;
        interface.set_item("typestr", format!("={kind}"))?;
        interface.set_item("shape", pyo3::types::PyTuple::new(py, shape)?)?;
        Ok(interface)
    }
}
