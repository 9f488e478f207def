//! The lanes law. Each unit's state is kept in its own frame, which is rotated for side 1 under `frame: "seat"`.

mod battle;
mod board;
mod body;
mod boxes;
mod case;
mod contact;
mod crowd;
mod goal;
mod grid;
mod heap;
mod planner;
mod route;
mod search;

pub use battle::battle;
pub use contact::contact;
pub use planner::Planner;
pub use route::route;
