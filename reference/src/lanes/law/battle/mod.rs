//! Section 4: a battle.

mod events;
mod hop;
mod knockback;
mod log;
mod logged;
mod modes;
mod replan;
mod surroundings;
mod tunnel;
mod turn;
mod walking;
mod world;

pub use log::log;
pub use logged::{Sight, carried_on, run_logged};
pub use world::World;

use crate::lanes::battle::{Case, Event, Frame};
use crate::observe::Observer;

/// The frames of a valid `battle` case, each worked out when it is asked for.
pub fn run<'a>(case: &'a Case, observer: &'a mut dyn Observer) -> impl Iterator<Item = Frame> + 'a {
    let mut next_frame = stepper(case);
    std::iter::from_fn(move || next_frame(observer))
}

/// Like [`run`], with an observer for each tick.
pub fn stepper(case: &Case) -> impl FnMut(&mut dyn Observer) -> Option<Frame> {
    let (mut world, mut ticks) = (World::new(&case.board, case.rules), ticks(case));
    move |observer| {
        let (tick, events) = ticks.next()?;
        world.begin_tick(tick, &events, observer);
        world.move_pass(observer);
        Some(world.frame())
    }
}

/// Each tick, with its events in the script's order.
pub fn ticks(case: &Case) -> impl Iterator<Item = (i64, Vec<&Event>)> {
    let mut script: Vec<&Event> = case.script.iter().collect();
    script.sort_by_key(|event| event.tick);
    let mut script = script.into_iter().peekable();
    (0..case.ticks).map(move |tick| {
        (tick, std::iter::from_fn(|| script.next_if(|event| event.tick == tick)).collect())
    })
}
