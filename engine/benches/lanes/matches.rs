//! Whole matches as scripts: who appears, who goes after whom, and who dies.

use std::path::Path;
use std::{fmt, fs};

use serde::Deserialize;
use twinstep_engine::lanes::{Building, Mover, Scratch, UnitSpec, Vec2, World};

use crate::scenes::{VALID, side_of};

#[derive(Clone)]
pub enum Event {
    Unit(UnitSpec),
    Building(Building),
    Targets(Vec<u32>),
    Remove,
}

impl Event {
    pub fn apply(&self, world: &mut World, id: u32) {
        match self {
            Self::Unit(unit) => world.add_unit(id, *unit).expect(VALID),
            Self::Building(building) => world.add_building(id, *building).expect(VALID),
            Self::Targets(targets) => world.set_targets(id, targets),
            Self::Remove => _ = world.remove(id),
        }
    }
}

/// A battle on the standard board.
#[derive(Clone)]
pub struct Match {
    pub ticks: usize,
    /// The tick, the id and the event, in order of ticks.
    pub script: Vec<(usize, u32, Event)>,
}

impl Match {
    /// Plays it in an empty world, events included, and calls `watch` after each tick.
    pub fn play(&self, world: &mut World, scratch: &mut Scratch, mut watch: impl FnMut(&World)) {
        let mut script = self.script.iter().peekable();
        for tick in 0..self.ticks {
            while let Some((_, id, event)) = script.next_if(|(due, ..)| *due <= tick) {
                event.apply(world, *id);
            }
            world.step(scratch);
            watch(world);
        }
    }
}

#[derive(Deserialize)]
struct Case {
    ticks: usize,
    script: Vec<Line>,
}

#[derive(Deserialize)]
struct Line {
    tick: usize,
    id: u32,
    #[serde(flatten)]
    action: Action,
}

/// The part of a `battle` case that recorded matches use. Anything else is refused, not ignored.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase", deny_unknown_fields)]
enum Action {
    Unit {
        side: usize,
        pos: [i32; 2],
        radius: i32,
        mass: i32,
        speed: i32,
        range: i32,
        deploy_ms: i32,
        #[serde(with = "MoverName")]
        mover: Mover,
    },
    Building {
        side: usize,
        pos: [i32; 2],
        radius: i32,
        mass: i32,
    },
    Targets {
        targets: Vec<u32>,
    },
    Remove,
}

#[derive(Deserialize)]
#[serde(remote = "Mover", rename_all = "lowercase")]
enum MoverName {
    Walker,
    Jumper,
    Hoverer,
    Flyer,
}

impl From<Action> for Event {
    fn from(action: Action) -> Self {
        match action {
            Action::Unit { side, pos: [x, y], radius, mass, speed, range, deploy_ms, mover } => {
                let unit = UnitSpec::new(side_of(side), Vec2::new(x, y), radius, speed);
                Self::Unit(UnitSpec { mass, range, deploy_ms, mover, ..unit })
            }
            Action::Building { side, pos: [x, y], radius, mass } => {
                Self::Building(Building { side: side_of(side), pos: Vec2::new(x, y), radius, mass })
            }
            Action::Targets { targets } => Self::Targets(targets),
            Action::Remove => Self::Remove,
        }
    }
}

/// The `battle` cases of a folder.
pub fn recorded(folder: &Path) -> Result<Vec<Match>, String> {
    let named = |path: &Path, error: &dyn fmt::Display| format!("{}: {error}", path.display());
    let entries = fs::read_dir(folder).map_err(|error| named(folder, &error))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    if paths.is_empty() {
        return Err(named(folder, &"holds no match"));
    }
    let read = |path: &Path| {
        let text = fs::read_to_string(path).map_err(|error| named(path, &error))?;
        let case: Case = serde_json::from_str(&text).map_err(|error| named(path, &error))?;
        let script = case.script.into_iter().map(|line| (line.tick, line.id, line.action.into()));
        Ok(Match { ticks: case.ticks, script: script.collect() })
    };
    paths.iter().map(|path| read(path)).collect()
}
