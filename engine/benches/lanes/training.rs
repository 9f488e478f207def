//! Many matches in step, as a trainer runs them: every world gets its events, and then one tick.

use twinstep_engine::lanes::{Scratch, World};

use crate::matches::{Event, Match};
use crate::scenes::empty_world;

/// How a trainer drives its worlds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drive {
    Together,
    OneByOne,
    /// Together, and in every tick each unit is given the targets that it has.
    Retargeting,
}

pub struct Training {
    drive: Drive,
    worlds: Vec<World>,
    scratch: Scratch,
    /// For each tick, the world, the id and the event.
    script: Vec<Vec<(usize, u32, Event)>>,
    /// For each world, the id and the target of each unit. It is kept only when retargeting.
    targets: Vec<Vec<(u32, u32)>>,
    tick: usize,
}

impl Training {
    pub fn new(matches: &[Match], drive: Drive) -> Self {
        let mut script = vec![Vec::new(); matches[0].ticks];
        for (world, game) in matches.iter().enumerate() {
            for (tick, id, event) in &game.script {
                script[*tick].push((world, *id, event.clone()));
            }
        }
        let (worlds, targets) = matches.iter().map(|_| (empty_world(), Vec::new())).unzip();
        // A trainer's events are fresh in memory, and a copy lays these out in the order of use.
        Self { drive, worlds, scratch: Scratch::new(), script: script.clone(), targets, tick: 0 }
    }

    pub fn tick(&mut self) {
        for &(world, id, ref event) in &self.script[self.tick] {
            event.apply(&mut self.worlds[world], id);
            if self.drive == Drive::Retargeting {
                self.targets[world].retain(|&(unit, _)| unit != id);
                if let Event::Targets(list) = event {
                    self.targets[world].push((id, list[0]));
                }
            }
        }
        if self.drive == Drive::Retargeting {
            for (world, targets) in self.worlds.iter_mut().zip(&self.targets) {
                targets.iter().for_each(|&(id, target)| world.set_targets(id, &[target]));
            }
        }
        if self.drive == Drive::OneByOne {
            self.worlds.iter_mut().for_each(|world| world.step(&mut self.scratch));
        } else {
            self.scratch.step_together(&mut self.worlds);
        }
        self.tick += 1;
    }
}
