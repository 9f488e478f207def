//! The laws that Twinstep ships with. Each has one folder, and each kind one line in [`registry`].

mod bounds;
mod cuts;
mod edges;
#[cfg(test)]
mod generator_tests;
mod inputs;
pub mod lanes;
pub mod march;
mod setting;
pub mod skirmish;
mod timing;
mod two_routes;

use crate::Registry;

/// Every built-in kind, and the outside judges that go with them.
pub fn registry() -> Registry {
    Registry::default()
        .with::<lanes::Route>()
        .with::<lanes::Contact>()
        .with::<lanes::Battle>()
        .with::<lanes::ReloadedBattle>()
        .with::<march::March>()
        .with::<skirmish::SkirmishRoute>()
        .with::<skirmish::Skirmish>()
        .with_logs(lanes::Traces)
        .with_scorer(lanes::FirstPaths)
        .with_scorer(lanes::Walks)
        .with_scorer(march::MovingAi)
}
