//! The skirmish law.

mod arena;
mod case;
mod density;
mod fight;
mod pull;
mod router;
mod search;
mod separation;
mod sight;
mod unit;

use crate::json::Out;
use density::Density;
pub use fight::fight;
pub use router::Router;

/// The kind `skirmish-route`.
pub fn route(router: &mut Router, case: case::Route, out: &mut Out) {
    let arena = case.arena;
    router.set_scene(arena, case.rocks.iter().map(case::Rock::footprint), false);
    let mut density = Density::new(arena);
    case.friends.iter().chain(&case.foes).for_each(|&body| density.stamp(body));
    let answer =
        router.request(case.start, case.goal, case.body_routing.then_some(&density), case.friends);
    out.raw("{\"cells\":").points(answer.cells).raw(",\"expanded\":").int(answer.expanded);
    out.raw(",\"corners\":").points(answer.corners).raw("}");
}
