//! A call that gives a batch events. All are checked first, so that a refusal changes nothing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use twinstep_engine::lanes::{Error, World};

use crate::arrays::{Array, Change};
use crate::episode::Episode;
use crate::error::Refusal;
use crate::event::{Event, Kind, NONE, Row};
use crate::member::{Layout, Member};
use crate::table::{Run, Table};

pub struct Call<'a> {
    kind: Kind,
    table: Table<'a>,
    /// By world, and for each world in the order of the call.
    runs: Vec<Run>,
    layout: Layout,
}

impl<'a> Call<'a> {
    pub fn checked(
        kind: Kind,
        table: Table<'a>,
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

    /// Applies the events of `members`, which are the worlds from the index `first` on.
    pub fn apply(&self, first: usize, members: &mut [Member], arrays: &[Arc<Array>]) {
        let start_of = |index| self.runs.partition_point(|run| run.world < index);
        let runs = &self.runs[start_of(first)..start_of(first + members.len())];
        let mut list = Vec::new();
        for runs in runs.chunk_by(|a, b| a.world == b.world) {
            let index = runs[0].world;
            let member = &mut members[index - first];
            if self.kind.spawns() || self.kind == Kind::Remove {
                // Most rows of a grid of the dead are all padding.
                if runs.iter().any(|run| self.events(run).next().is_some()) {
                    member.rearrange(index, arrays, |member| {
                        self.apply_runs(runs, &mut member.episode, &mut list);
                        member.assign_slots(self.layout.keep_slots);
                    });
                }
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
        // A loop for each frequent kind, so that no event pays for choosing among them.
        match self.kind {
            Kind::Targets => self.apply_as(Kind::Targets, runs, episode, list),
            Kind::Buff => self.apply_as(Kind::Buff, runs, episode, list),
            Kind::Charge => self.apply_as(Kind::Charge, runs, episode, list),
            kind => self.apply_as(kind, runs, episode, list),
        }
    }

    #[inline(always)]
    fn apply_as(&self, kind: Kind, runs: &[Run], episode: &mut Episode, list: &mut Vec<u32>) {
        for run in runs {
            for place in self.events(run) {
                let event = Event::read(kind, self.table.row(run.line, place), list);
                assert!(event.is_ok_and(|it| episode.apply(&it).is_ok()), "it has been checked");
            }
        }
    }
}
