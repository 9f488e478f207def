//! A call that gives a batch events. All are checked first, so that a refusal changes nothing.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use twinstep_engine::lanes::{Error, World};

use crate::arrays::{Array, Change};
use crate::episode::Episode;
use crate::error::Refusal;
use crate::event::{Event, Kind, NONE, Row, TakesEvents};
use crate::member::{Layout, Member};
use crate::table::{Run, Table};

pub struct Call {
    kind: Kind,
    table: Table,
    /// By world, and for each world in the order of the call.
    runs: Vec<Run>,
    layout: Layout,
}

impl Call {
    pub fn checked(
        kind: Kind,
        table: Table,
        members: &[Member],
        layout: Layout,
    ) -> Result<Self, Refusal> {
        let mut call = Self { kind, runs: table.runs(members.len())?, table, layout };
        let any = &members[0].episode.world;
        let mut empty = World::new(any.board().clone(), any.rules());
        if kind.spawns() || call.check_extremes(&mut empty).is_err() {
            call.check_each(members, &mut empty)?;
        }
        call.runs.sort_by_key(|run| run.world);
        Ok(call)
    }

    /// Except in a spawn, each value has an interval of its own. So if the least and the greatest
    /// of each column pass, every event does.
    fn check_extremes(&self, empty: &mut World) -> Result<(), Refusal> {
        self.table.extremes().into_iter().try_for_each(|mut row| {
            row[0] = if row[0] == NONE { 0 } else { row[0] };
            Ok(Event::read(self.kind, Row(row.into_iter()), &mut Vec::new())?.check(empty)?)
        })
    }

    fn check_each(&self, members: &[Member], empty: &mut World) -> Result<(), Refusal> {
        let (mut list, mut new_ids, mut spawns) = (Vec::new(), HashSet::new(), HashMap::new());
        let mut check = |index: usize, row| {
            let event = Event::read(self.kind, row, &mut list)?;
            event.check(empty)?;
            if !self.kind.spawns() {
                return Ok(());
            }
            let (world, mut counts) = (&members[index].episode.world, members[index].counts());
            let spawned = *spawns.entry(index).and_modify(|count| *count += 1).or_insert(1);
            if world.contains(event.id) || !new_ids.insert((index, event.id)) {
                return Err(Error::DuplicateId(event.id).into());
            } else if spawned > world.room() {
                return Err(Refusal::new("worlds", format!("has {index}, which is full")));
            }
            counts[usize::from(self.kind == Kind::Building)] += spawned;
            self.layout.check(counts)
        };
        for &Run { world, line, ref places } in &self.runs {
            for place in places.clone() {
                if self.kind.spawns() || self.table.id(line, place) != NONE {
                    let checked = check(world, self.table.row(line, place));
                    checked.map_err(|it| it.in_row(self.table.number(line, place)))?;
                }
            }
        }
        Ok(())
    }

    /// Drops the runs that are all padding, as most are in a grid of the dead.
    pub fn drop_padding(&mut self) {
        let mut runs = mem::take(&mut self.runs);
        runs.retain(|run| self.events(run).next().is_some());
        self.runs = runs;
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    fn runs_of(&self, worlds: Range<usize>) -> Range<usize> {
        let start_of = |index| self.runs.partition_point(|run| run.world < index);
        start_of(worlds.start)..start_of(worlds.end)
    }

    /// Applies the events of some worlds ahead of the rest, and never again.
    pub fn apply_early(&mut self, first: usize, members: &mut [Member], arrays: &[Arc<Array>]) {
        self.apply(first, members, arrays);
        let applied = self.runs_of(first..first + members.len());
        self.runs[applied].iter_mut().for_each(|run| run.places = 0..0);
    }

    /// Whether nothing that the batch shows or checks depends on these events before a step.
    pub fn can_wait(&self, arrays: &[Arc<Array>]) -> bool {
        match self.kind {
            Kind::Unit | Kind::Building | Kind::Remove => false,
            Kind::Buff => !arrays.iter().any(|array| array.is_affected_by(Change::Buffs)),
            Kind::Targets | Kind::Charge | Kind::Knockback => true,
        }
    }

    /// Applies the events of `members`, which are the worlds from the index `first` on.
    pub fn apply(&self, first: usize, members: &mut [Member], arrays: &[Arc<Array>]) {
        let runs = &self.runs[self.runs_of(first..first + members.len())];
        let mut list = Vec::new();
        for runs in runs.chunk_by(|a, b| a.world == b.world) {
            let index = runs[0].world;
            let member = &mut members[index - first];
            if self.kind.spawns() || self.kind == Kind::Remove {
                member.rearrange(index, arrays, |member| {
                    self.apply_runs(runs, &mut member.episode, &mut list);
                    member.assign_slots(self.layout.keep_slots);
                });
            } else {
                self.apply_runs(runs, &mut member.episode, &mut list);
                if self.kind == Kind::Buff {
                    member.show(index, arrays, Change::Buffs);
                }
            }
        }
    }

    /// The places of a run, less its padding.
    #[inline(always)]
    fn events(&self, run: &Run) -> impl Iterator<Item = usize> {
        run.places.clone().filter(move |&place| self.table.id(run.line, place) != NONE)
    }

    fn apply_runs(&self, runs: &[Run], episode: &mut Episode, list: &mut Vec<u32>) {
        // Each frequent kind has a loop of its own, in which an event stays in registers.
        let world = &mut episode.world;
        match (self.kind, &episode.script) {
            (Kind::Targets, None) => self.each(Kind::Targets, runs, list, world),
            (Kind::Buff, None) => self.each(Kind::Buff, runs, list, world),
            (Kind::Charge, None) => self.each(Kind::Charge, runs, list, world),
            (Kind::Knockback, None) => self.each(Kind::Knockback, runs, list, world),
            (Kind::Remove, None) => self.each(Kind::Remove, runs, list, world),
            (kind, _) => self.each(kind, runs, list, episode),
        }
    }

    #[inline(always)]
    fn each(&self, kind: Kind, runs: &[Run], list: &mut Vec<u32>, taker: &mut impl TakesEvents) {
        for run in runs {
            for place in self.events(run) {
                match Event::read(kind, self.table.row(run.line, place), list) {
                    Ok(ref event) if taker.take(event).is_ok() => {}
                    _ => unreachable!("it has been checked"),
                }
            }
        }
    }
}
