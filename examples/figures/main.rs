//! Prints the figures of `docs/evidence/behaviour.md`.
//!
//! Run it with `cargo run --release --example figures`. Every figure comes from the reference.

mod body_routing;
mod planners;
mod twins;

use twinstep_reference::lanes::{Building, Point, route};

fn main() {
    planners::print();
    twins::print();
    body_routing::print();
}

/// A side-0 walker's request to the princess tower of its lane, with all six towers standing.
fn to_the_tower(start: Point, reach: i64) -> route::Case {
    let tower = Building::TOWERS[if start[0] < 9000 { 4 } else { 5 }];
    route::Case { buildings: Building::TOWERS.into(), ..route::Case::new(start, tower.pos, reach) }
}

fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]) as f64).hypot((a[1] - b[1]) as f64)
}

/// The points of side 0's half that are `offset` past a multiple of `step`, and in no tower.
fn starts(step: usize, offset: i64) -> impl Iterator<Item = Point> {
    let along = |end: i64| (offset..end).step_by(step).filter(|&it| it > 0);
    let is_free =
        |&at: &Point| Building::TOWERS.iter().all(|it| distance(at, it.pos) > it.radius as f64);
    itertools::iproduct!(along(18_000), along(15_000)).map(<[i64; 2]>::from).filter(is_free)
}
