//! A world of a batch, and the slots of the arrays in which its units and buildings are shown.

use std::sync::Arc;

use twinstep_engine::lanes::World;

use crate::arrays::{Array, Change};
use crate::episode::Episode;
use crate::error::Refusal;

#[derive(Clone, Copy)]
pub struct Layout {
    pub max_units: usize,
    /// With none, buildings are neither limited nor shown.
    pub max_buildings: Option<usize>,
    pub keep_slots: bool,
}

impl Layout {
    pub fn check_world(self, world: &World) -> Result<(), Refusal> {
        self.check([world.units().count(), world.buildings().count()])
    }

    /// Refuses a world with more units or buildings than there are slots.
    pub fn check(self, [units, buildings]: [usize; 2]) -> Result<(), Refusal> {
        let fit = |field, most, count, what| match most {
            Some(most) if count > most => Err(Refusal::new(
                field,
                format!("is {most}, but a world would have {count} {what}"),
            )),
            _ => Ok(()),
        };
        fit("max_units", Some(self.max_units), units, "units")?;
        fit("max_buildings", self.max_buildings, buildings, "buildings")
    }
}

/// The id and the slot of each unit, or of each building, in creation order.
#[derive(Clone, Default)]
pub struct Slots(pub Vec<(u32, u16)>);

impl Slots {
    /// Catches up with either removals or spawns. A newcomer takes the lowest free slot, and unless
    /// slots are kept, everyone is a newcomer.
    fn follow(&mut self, ids: impl Iterator<Item = u32>, keep: bool) {
        let mut ids = ids.peekable();
        self.0.retain(|(id, _)| keep && ids.next_if_eq(id).is_some());
        if ids.peek().is_some() {
            let mut taken: Vec<_> = self.iter().collect();
            taken.sort_unstable();
            let free = (0..).filter(|&slot| taken.binary_search(&usize::from(slot)).is_err());
            self.0.extend(ids.zip(free));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(_, slot)| slot.into())
    }
}

#[derive(Clone)]
pub struct Member {
    pub episode: Episode,
    /// Those of units, and those of buildings.
    pub slots: [Slots; 2],
}

impl Member {
    pub fn new(episode: Episode) -> Self {
        let mut member = Self { episode, slots: Default::default() };
        member.assign_slots(false);
        member
    }

    /// Takes on a copy of `episode`, whose units and buildings fill the first slots.
    pub fn restart(&mut self, episode: &Episode) {
        self.episode.clone_from(episode);
        self.assign_slots(false);
    }

    /// How many units it has, and how many buildings.
    pub fn counts(&self) -> [usize; 2] {
        self.slots.each_ref().map(|slots| slots.0.len())
    }

    /// Whether these slots are for its bodies, and lie in the arrays.
    pub fn could_have(&self, slots: &[Slots; 2], layout: Layout) -> bool {
        let ids = |slots: &Slots| slots.0.iter().map(|&(id, _)| id).collect::<Vec<_>>();
        let widths = slots.each_ref().map(|it| it.iter().max().map_or(0, |last| last + 1));
        slots.iter().map(ids).eq(self.slots.iter().map(ids)) && layout.check(widths).is_ok()
    }

    pub fn assign_slots(&mut self, keep: bool) {
        let (world, [units, buildings]) = (&self.episode.world, &mut self.slots);
        units.follow(world.units().map(|unit| unit.id()), keep);
        buildings.follow(world.buildings().map(|(id, _)| id), keep);
    }

    /// Reuses its own memory.
    pub fn copy_from(&mut self, source: &Self) {
        self.episode.clone_from(&source.episode);
        self.slots.iter_mut().zip(&source.slots).for_each(|(to, from)| to.0.clone_from(&from.0));
    }

    /// Updates the row `index` of the arrays that such a change can affect.
    pub fn show(&self, index: usize, arrays: &[Arc<Array>], change: Change) {
        let affected = arrays.iter().filter(|array| array.is_affected_by(change));
        affected.for_each(|array| array.show(index, self));
    }

    /// Makes a change after which any slot may hold another body, or none.
    pub fn rearrange(&mut self, index: usize, arrays: &[Arc<Array>], edit: impl FnOnce(&mut Self)) {
        arrays.iter().for_each(|array| array.hide(index, self));
        edit(self);
        self.show(index, arrays, Change::Bodies);
    }
}
