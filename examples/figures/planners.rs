//! How far apart a Giant would walk under different planners, from side 0's half to its lane's tower.

use std::iter::once;

use itertools::Itertools;
use twinstep_reference::lanes::rivals::RIVALS;
use twinstep_reference::lanes::{Cell, Point, centre, route};

use crate::{distance, starts, to_the_tower};

const GIANT_REACH: i64 = 1950;
const GIANT_STEP: f64 = 52.0;
const START: Point = [6500, 10_500];
const TILE: f64 = 1000.0;

pub fn print() {
    let names = once("the law").chain(RIVALS.map(|rival| rival.name)).collect_vec();
    let (one, all) = (tracks(START), starts(1000, 500).map(tracks).collect_vec());
    println!("| Planners | From {START:?} | Median of {} starts |\n|---|---|---|", all.len());
    for (a, b) in (0..names.len()).tuple_combinations() {
        let apart =
            |tracks: &[Option<Vec<Point>>]| Some(gap(tracks[a].as_ref()?, tracks[b].as_ref()?));
        let gaps = all.iter().filter_map(|it| apart(it)).sorted_by(f64::total_cmp).collect_vec();
        let (this, median) = (apart(&one).unwrap_or(f64::NAN), gaps[gaps.len() / 2]);
        println!("| {}, {} | {this:.2} | {median:.2} |", names[a], names[b]);
    }
    println!();
}

/// The track of each planner that finds a way, the law's first.
fn tracks(start: Point) -> Vec<Option<Vec<Point>>> {
    let request = to_the_tower(start, GIANT_REACH);
    let lists =
        once(route::run(&request, &mut ()).nodes).chain(RIVALS.map(|it| it.nodes(&request)));
    lists.map(|nodes| (!nodes.is_empty()).then(|| track(start, &nodes))).collect()
}

/// Where a walker is after each step, going from centre to centre.
fn track(start: Point, nodes: &[Cell]) -> Vec<Point> {
    let corners = once(start).chain(nodes.iter().rev().map(|&cell| centre(cell)));
    let (mut track, mut along) = (Vec::new(), 0.0);
    for (from, to) in corners.tuple_windows() {
        let length = distance(from, to);
        while along < length {
            let part = |axis: usize| ((to[axis] - from[axis]) as f64 * along / length) as i64;
            track.push([from[0] + part(0), from[1] + part(1)]);
            along += GIANT_STEP;
        }
        along -= length;
    }
    track
}

/// The greatest distance, in tiles, between two walkers that set out together, until one arrives.
fn gap(one: &[Point], other: &[Point]) -> f64 {
    one.iter().zip(other).map(|(&a, &b)| distance(a, b) / TILE).fold(0.0, f64::max)
}
