//! Many battles, stepped together on threads and shown as arrays.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::{mem, process, thread};

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use twinstep_engine::lanes::Workers;

use crate::arrays::{Array, ArrayView, Change};
use crate::call::Call;
use crate::episode::Episode;
use crate::error::Refusal;
use crate::event::{Kind, unsigned};
use crate::member::{Layout, Member, Slots};
use crate::table::{Table, world_index};
use crate::world::World;

const MAX_WORLDS: usize = 1 << 20;
const MAX_BODIES: usize = 10_000;
const MAX_SLOTS: usize = 1 << 26;
/// About a tenth of a second of work, in the slots of all worlds times the ticks.
const SLOT_TICKS_BETWEEN_SIGNALS: usize = 1 << 22;
/// Fewer events take less time than waking the threads does.
const EVENTS_FOR_THREADS: usize = 4096;
const MAX_WAITING_CALLS: usize = 8;

#[pyclass(module = "twinstep._native")]
pub struct Batch {
    members: Vec<Member>,
    start: Episode,
    layout: Layout,
    /// Only those that have been asked for, so that a step writes no others.
    arrays: Vec<Arc<Array>>,
    /// Calls that have been checked and not yet applied. Fetching a world from memory costs more
    /// than its events do, so they wait for the step, which fetches it anyway. Anything else that
    /// reads or writes a world must [`settle`](Self::settle) it first.
    waiting: Vec<Call>,
    threads: usize,
    workers: Workers,
    /// The process in which the workers' threads run.
    process_id: u32,
}

fn count(field: &'static str, value: i64, most: usize) -> Result<usize, Refusal> {
    let within = usize::try_from(value).ok().filter(|value| (1..=most).contains(value));
    within.ok_or_else(|| Refusal::new(field, format!("is {value}, but must be from 1 to {most}")))
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        worlds: i64,
        start: &World,
        max_units: i64,
        threads: Option<i64>,
        max_buildings: Option<i64>,
        keep_slots: bool,
    ) -> PyResult<Self> {
        let worlds = count("worlds", worlds, MAX_WORLDS)?;
        let slots = |field, value| count(field, value, MAX_BODIES.min(MAX_SLOTS / worlds));
        let layout = Layout {
            max_units: slots("max_units", max_units)?,
            max_buildings: max_buildings.map(|it| slots("max_buildings", it)).transpose()?,
            keep_slots,
        };
        let cores = || Ok(thread::available_parallelism().map_or(1, usize::from));
        let threads = threads.map_or_else(cores, |threads| count("threads", threads, 1024))?;
        layout.check_world(&start.0.world)?;
        Ok(Self {
            members: vec![Member::new(start.0.clone()); worlds],
            start: start.0.clone(),
            layout,
            arrays: Vec::new(),
            waiting: Vec::new(),
            threads,
            workers: Workers::new(threads).map_err(Refusal::from)?,
            process_id: process::id(),
        })
    }

    fn array(&mut self, name: &str) -> PyResult<ArrayView> {
        self.settle_all();
        let array = Arc::new(Array::new(name, self.members.len(), self.layout)?);
        self.members.iter().enumerate().for_each(|(index, member)| array.show(index, member));
        self.arrays.push(array.clone());
        Ok(ArrayView(array))
    }

    fn step(&mut self, py: Python<'_>, ticks: i64, worlds: Option<PyBuffer<i64>>) -> PyResult<()> {
        self.survive_a_fork()?;
        let mut left = unsigned("ticks", ticks)? as usize;
        let mut chosen = vec![worlds.is_none(); self.members.len()];
        if let Some(worlds) = worlds {
            self.indices(py, "worlds", worlds)?.into_iter().for_each(|it| chosen[it] = true);
        }
        let Self { members, arrays, waiting, workers, layout, .. } = self;
        let at_once = (SLOT_TICKS_BETWEEN_SIGNALS / (members.len() * layout.max_units)).max(1);
        while left > 0 {
            let (ticks, calls) = (left.min(at_once), mem::take(waiting));
            py.detach(|| {
                workers.for_each_batch(members, |first, members, scratch| {
                    calls.iter().for_each(|call| call.apply(first, members, arrays));
                    for _ in 0..ticks {
                        let stepped = (first..).zip(&mut *members).filter(|it| chosen[it.0]);
                        scratch.step_together(stepped.map(|(_, it)| &mut it.episode.world));
                    }
                    let stepped = (first..).zip(members).filter(|it| chosen[it.0]);
                    stepped.for_each(|(index, member)| member.show(index, arrays, Change::Tick));
                });
            });
            left -= ticks;
            py.check_signals()?;
        }
        Ok(())
    }

    /// The arguments are those of a [`Table`]. If any event is refused, none is applied.
    fn events(
        &mut self,
        py: Python<'_>,
        name: &str,
        shape: [usize; 2],
        arguments: Vec<PyBuffer<i64>>,
    ) -> PyResult<()> {
        if shape.contains(&0) {
            return Ok(());
        }
        let (kind, table) = (Kind::named(name)?, Table::new(py, shape, &arguments)?);
        self.survive_a_fork()?;
        py.detach(|| {
            let call = Call::checked(kind, table, &self.members, self.layout)?;
            if !call.can_wait(&self.arrays) {
                self.apply_now(call);
                return Ok(());
            } else if self.waiting.len() == MAX_WAITING_CALLS {
                self.settle_all();
            }
            self.waiting.push(call);
            Ok(())
        })
    }

    /// Makes these worlds copies of `world`, or else of the start.
    fn write(&mut self, py: Python<'_>, to: PyBuffer<i64>, world: Option<&World>) -> PyResult<()> {
        let (given, start) = (world.map(|world| &world.0), &self.start.world);
        if let Some(Episode { world, .. }) = given {
            if (world.board(), world.rules()) != (start.board(), start.rules()) {
                return Err(Refusal::new("world", "must have the batch's board and rules").into());
            }
            self.layout.check_world(world)?;
        }
        let worlds = self.indices(py, "worlds", to)?;
        py.detach(|| {
            for index in worlds {
                self.settle(index..index + 1);
                let source = given.unwrap_or(&self.start);
                self.members[index].rearrange(index, &self.arrays, |it| it.restart(source));
            }
        });
        Ok(())
    }

    /// Every source is read as it was before the call.
    fn copy(&mut self, py: Python<'_>, to: PyBuffer<i64>, from: PyBuffer<i64>) -> PyResult<()> {
        let pairs = self.indices(py, "to", to)?.into_iter().zip(self.indices(py, "source", from)?);
        py.detach(|| {
            // The last pair for a world decides, as in NumPy.
            let mut sources: HashMap<_, _> = pairs.collect();
            sources.retain(|to, from| to != from);
            sources.keys().chain(sources.values()).for_each(|&it| self.settle(it..it + 1));
            let mut saved = HashMap::new();
            for &from in sources.values().filter(|from| sources.contains_key(from)) {
                saved.entry(from).or_insert_with(|| self.members[from].clone());
            }
            for (to, from) in sources {
                let [to_member, from_member] =
                    self.members.get_disjoint_mut([to, from]).expect("the two differ");
                let source = saved.get(&from).unwrap_or(from_member);
                to_member.rearrange(to, &self.arrays, |it| it.copy_from(source));
            }
        });
        Ok(())
    }

    fn read(&mut self, index: usize, into: &mut World) {
        self.settle(index..index + 1);
        into.0.clone_from(&self.members[index].episode);
    }

    /// The slots of each world's units and buildings, for a pickle.
    fn slots(&self) -> Vec<[Vec<(u32, u16)>; 2]> {
        self.members.iter().map(|member| member.slots.clone().map(|slots| slots.0)).collect()
    }

    /// Takes what `slots` gave for the same worlds.
    fn set_slots(&mut self, saved: Vec<[Vec<(u32, u16)>; 2]>) -> PyResult<()> {
        for (index, (member, slots)) in self.members.iter_mut().zip(saved).enumerate() {
            let slots = slots.map(Slots);
            if !member.could_have(&slots, self.layout) {
                return Err(Refusal::new("slots", format!("do not fit world {index}")).into());
            }
            member.rearrange(index, &self.arrays, |it| it.slots = slots);
        }
        Ok(())
    }
}

impl Batch {
    fn indices(
        &self,
        py: Python<'_>,
        field: &'static str,
        worlds: PyBuffer<i64>,
    ) -> PyResult<Vec<usize>> {
        let index = |world| Ok(world_index(field, world, self.members.len())?);
        worlds.to_vec(py)?.into_iter().map(index).collect()
    }

    /// Applies the events that wait for these worlds.
    fn settle(&mut self, worlds: Range<usize>) {
        for call in &mut self.waiting {
            call.apply_early(worlds.start, &mut self.members[worlds.clone()], &self.arrays);
        }
    }

    fn settle_all(&mut self) {
        self.settle(0..self.members.len());
        self.waiting.clear();
    }

    fn apply_now(&mut self, mut call: Call) {
        call.drop_padding();
        for runs in call.runs().chunk_by(|a, b| a.world == b.world) {
            self.settle(runs[0].world..runs[0].world + 1);
        }
        let events: usize = call.runs().iter().map(|run| run.places.len()).sum();
        let Self { members, arrays, workers, .. } = self;
        if self.threads > 1 && events >= EVENTS_FOR_THREADS {
            workers.for_each_batch(members, |first, some, _| call.apply(first, some, arrays));
        } else {
            call.apply(0, members, arrays);
        }
    }

    /// A forked process has the workers' memory and none of their threads.
    fn survive_a_fork(&mut self) -> Result<(), Refusal> {
        if self.process_id != process::id() {
            mem::forget(mem::replace(&mut self.workers, Workers::new(self.threads)?));
            self.process_id = process::id();
        }
        Ok(())
    }
}
