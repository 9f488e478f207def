//! The kinds `skirmish-route` and `skirmish`, of `docs/laws/skirmish.md`.

mod adapter;
mod bearing;
mod fight;
mod generate;
mod route;
mod show;
mod shrink;
mod timing;

pub use fight::Skirmish;
pub use route::SkirmishRoute;
use twinstep_reference::skirmish::{Arena, Rock};

use crate::laws::setting::Setting;

const BODY_ROUTING: Setting<bool> = Setting::switch("body_routing");
const STEERING_ONLY: Setting<bool> = Setting::switch("steering_only");

const FAT_ROCKS: (&str, &str) = ("fat-rocks", "every rock is a thousandth of a unit too wide");

/// The mistake of the canary that both kinds share.
fn fatten(rocks: &mut [Rock], arena: Arena) {
    for rock in rocks {
        rock.max[0] = (rock.max[0] + 1).min(arena.extent()[0] - 1);
    }
}

fn cells(arena: Arena) -> u64 {
    (arena.0[0] * arena.0[1]) as u64
}

/// The reference's work on one request: each cell is held against each footprint, and each cell
/// that is closed against an open list about as long as the arena's edge.
fn request_work(arena: Arena, footprints: usize) -> u64 {
    cells(arena) * (footprints as u64 + 2 * arena.0[0].min(arena.0[1]) as u64)
}
