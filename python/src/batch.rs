//! Many battles, stepped together on threads and shown as arrays.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::{mem, process, thread};

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use twinstep_engine::lanes::{self as engine, Error, Workers};

use crate::arrays::{Array, ArrayView};
use crate::error::Refusal;
use crate::event::{Action, Event, Row};
use crate::world::{World, tick_count};

const MAX_WORLDS: usize = 1 << 20;
const MAX_UNITS: usize = 10_000;
const MAX_SLOTS: usize = 1 << 26;
/// About a tenth of a second of work, in the slots of all worlds times the ticks.
const SLOT_TICKS_BETWEEN_SIGNALS: usize = 1 << 22;

/// A world, and how many of its slots the arrays now show as taken.
struct Member {
    world: engine::World,
    shown: usize,
}

impl Member {
    fn show(&mut self, index: usize, arrays: &[Arc<Array>]) {
        let units = self.world.units().count();
        let vacated = units..mem::replace(&mut self.shown, units);
        arrays.iter().for_each(|array| array.show(index, &self.world, vacated.clone()));
    }
}

#[pyclass(module = "twinstep._native")]
pub struct Batch {
    members: Vec<Member>,
    start: engine::World,
    max_units: usize,
    /// Only those that have been asked for, so that a step writes no others.
    arrays: Vec<Arc<Array>>,
    threads: usize,
    workers: Workers,
    /// The process in which the workers' threads run.
    process_id: u32,
}

fn count(field: &'static str, value: i64, most: usize) -> Result<usize, Refusal> {
    let within = usize::try_from(value).ok().filter(|value| (1..=most).contains(value));
    within.ok_or_else(|| Refusal::new(field, format!("is {value}, but must be from 1 to {most}")))
}

fn too_many_units(units: usize, max_units: usize) -> Refusal {
    Refusal::new("max_units", format!("is {max_units}, but a world would have {units} units"))
}

#[pymethods]
impl Batch {
    #[new]
    fn new(worlds: i64, start: &World, max_units: i64, threads: Option<i64>) -> PyResult<Self> {
        let worlds = count("worlds", worlds, MAX_WORLDS)?;
        let max_units = count("max_units", max_units, MAX_UNITS.min(MAX_SLOTS / worlds))?;
        let cores = || Ok(thread::available_parallelism().map_or(1, usize::from));
        let threads = threads.map_or_else(cores, |threads| count("threads", threads, 1024))?;
        let (start, shown) = (start.0.clone(), start.0.units().count());
        if shown > max_units {
            return Err(too_many_units(shown, max_units).into());
        }
        Ok(Self {
            members: (0..worlds).map(|_| Member { world: start.clone(), shown }).collect(),
            start,
            max_units,
            arrays: Vec::new(),
            threads,
            workers: Workers::new(threads).map_err(Refusal::from)?,
            process_id: process::id(),
        })
    }

    fn array(&mut self, name: &str) -> PyResult<ArrayView> {
        let array = Array::new(name, self.members.len(), self.max_units);
        let array = Arc::new(array.ok_or_else(|| Refusal::new("name", "is no array's"))?);
        for (index, member) in self.members.iter().enumerate() {
            array.show(index, &member.world, 0..0);
        }
        self.arrays.push(array.clone());
        Ok(ArrayView(array))
    }

    fn step(&mut self, py: Python<'_>, ticks: i64) -> PyResult<()> {
        self.survive_a_fork()?;
        let mut left = tick_count(ticks)? as usize;
        let at_once = (SLOT_TICKS_BETWEEN_SIGNALS / (self.members.len() * self.max_units)).max(1);
        let Self { members, arrays, workers, .. } = self;
        while left > 0 {
            let ticks = left.min(at_once);
            py.detach(|| {
                workers.for_each(members, |index, member, scratch| {
                    (0..ticks).for_each(|_| member.world.step(scratch));
                    member.show(index, arrays);
                });
            });
            left -= ticks;
            py.check_signals()?;
        }
        Ok(())
    }

    /// Each row is a world's index and then an event. If any is refused, none is applied.
    fn events(&mut self, py: Python<'_>, name: &str, rows: PyBuffer<i64>) -> PyResult<()> {
        let (values, width) = (rows.to_vec(py)?, rows.shape()[1]);
        py.detach(|| {
            let events = self.checked(name, values.chunks(width))?;
            for of_one_world in events.chunk_by(|a, b| a.0 == b.0) {
                let (index, _) = of_one_world[0];
                let member = &mut self.members[index];
                for (_, event) in of_one_world {
                    event.apply(&mut member.world).expect("it has been checked");
                }
                member.show(index, &self.arrays);
            }
            Ok(())
        })
    }

    fn reset(&mut self, py: Python<'_>, worlds: PyBuffer<i64>) -> PyResult<()> {
        let worlds = self.indices(py, worlds)?;
        py.detach(|| {
            for index in worlds {
                self.members[index].world.clone_from(&self.start);
                self.members[index].show(index, &self.arrays);
            }
        });
        Ok(())
    }

    /// Every source is read as it was before the call.
    fn copy(&mut self, py: Python<'_>, to: PyBuffer<i64>, from: PyBuffer<i64>) -> PyResult<()> {
        let pairs = self.indices(py, to)?.into_iter().zip(self.indices(py, from)?);
        py.detach(|| {
            // The last pair for a world decides, as in NumPy.
            let mut sources: HashMap<_, _> = pairs.collect();
            sources.retain(|to, from| to != from);
            let mut saved = HashMap::new();
            for &from in sources.values().filter(|from| sources.contains_key(from)) {
                saved.entry(from).or_insert_with(|| self.members[from].world.clone());
            }
            for (to, from) in sources {
                let [to_member, from_member] =
                    self.members.get_disjoint_mut([to, from]).expect("the two differ");
                to_member.world.clone_from(saved.get(&from).unwrap_or(&from_member.world));
                to_member.show(to, &self.arrays);
            }
        });
        Ok(())
    }

    fn read(&self, index: usize, into: &mut World) {
        into.0.clone_from(&self.members[index].world);
    }

    fn write(&mut self, py: Python<'_>, worlds: PyBuffer<i64>, world: &World) -> PyResult<()> {
        let (world, units) = (&world.0, world.0.units().count());
        if (world.board(), world.rules()) != (self.start.board(), self.start.rules()) {
            return Err(Refusal::new("world", "must have the batch's board and rules").into());
        } else if units > self.max_units {
            return Err(too_many_units(units, self.max_units).into());
        }
        for index in self.indices(py, worlds)? {
            self.members[index].world.clone_from(world);
            self.members[index].show(index, &self.arrays);
        }
        Ok(())
    }
}

impl Batch {
    fn indices(&self, py: Python<'_>, worlds: PyBuffer<i64>) -> PyResult<Vec<usize>> {
        let index = |world| Ok(Row(&[world]).index("worlds", self.members.len() as u64)?);
        worlds.to_vec(py)?.into_iter().map(index).collect()
    }

    /// A forked process has the workers' memory and none of their threads.
    fn survive_a_fork(&mut self) -> Result<(), Refusal> {
        if self.process_id != process::id() {
            mem::forget(mem::replace(&mut self.workers, Workers::new(self.threads)?));
            self.process_id = process::id();
        }
        Ok(())
    }

    fn checked<'a>(
        &self,
        name: &str,
        rows: impl Iterator<Item = &'a [i64]>,
    ) -> Result<Vec<(usize, Event)>, Refusal> {
        let mut empty = engine::World::new(self.start.board().clone(), self.start.rules());
        let (mut new_ids, mut spawns) = (HashSet::new(), HashMap::new());
        let mut check = |mut row: Row<'_>| {
            let index = row.index("worlds", self.members.len() as u64)?;
            let (event, Member { world, shown }) = (Event::read(name, row)?, &self.members[index]);
            event.check(&mut empty)?;
            if let Action::Unit(..) | Action::Building(_) = event.action {
                let spawned = *spawns.entry(index).and_modify(|count| *count += 1).or_insert(1);
                if world.contains(event.id) || !new_ids.insert((index, event.id)) {
                    return Err(Error::DuplicateId(event.id).into());
                } else if spawned > world.room() {
                    return Err(Refusal::new("worlds", format!("has {index}, which is full")));
                } else if matches!(event.action, Action::Unit(..))
                    && shown + spawned > self.max_units
                {
                    return Err(too_many_units(shown + spawned, self.max_units));
                }
            }
            Ok((index, event))
        };
        let numbered = |(number, row)| check(Row(row)).map_err(|it: Refusal| it.in_row(number));
        rows.enumerate().map(numbered).collect()
    }
}
