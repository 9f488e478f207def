//! What body routing costs in detours and in arrival times.
//!
//! A squad of 12 crosses 102 units of the default arena, from scattered starts. The means are over the
//! units that arrive within 600 ticks both with and without body routing.

use itertools::{Itertools, iproduct};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use twinstep_reference::skirmish::{FightCase, Point, Rock, Unit, fight};

use crate::distance;

const TICKS: i64 = 600;
/// Ids set a unit's phase, shift and start, so each scene is fought with this many sets of them.
const ID_SETS: i64 = 20;
const SPACING: i64 = 9000;

/// A walker's way to its goal: the ticks that it took, and its length over the straight line's.
#[derive(Clone, Copy)]
struct Trip {
    ticks: f64,
    detour: f64,
}

pub fn print() {
    let gate = [([72_000, 0], [78_000, 33_000]), ([72_000, 57_000], [78_000, 89_999])];
    let gate = gate.map(|(min, max)| Rock { min, max });
    let (east, west) = (squad(0, 15_000, 117_000), squad(1, 117_000, 15_000));
    let scenes = [
        ("an open field", east.clone(), &[][..]),
        ("a gap in a wall", east.clone(), &gate),
        ("past 12 standing friends", [east.clone(), squad(0, 66_000, 66_000)].concat(), &[]),
        ("head-on with 12 foes", [east, west].concat(), &[]),
    ];
    println!("| Scene | Walkers | Arrive, off → on | Detour, off → on | Ticks, off → on |");
    println!("|---|---|---|---|---|");
    for (name, units, rocks) in scenes {
        let [off, on] = [false, true].map(|body_routing| {
            let case = |set| {
                let named = units.iter().zip(100 * set..).map(|(unit, id)| scattered(*unit, id));
                let (units, rocks) = (named.collect(), rocks.to_vec());
                FightCase { ticks: TICKS, body_routing, units, rocks, ..FightCase::default() }
            };
            (0..ID_SETS).flat_map(|set| trips(&case(set))).collect_vec()
        });
        let both = off.iter().zip(&on).filter_map(|(&off, &on)| Some([off?, on?])).collect_vec();
        let mean = |of: fn(Trip) -> f64| {
            [0, 1].map(|side| both.iter().map(|it| of(it[side])).sum::<f64>() / both.len() as f64)
        };
        let (detour, ticks) = (mean(|it| 100.0 * (it.detour - 1.0)), mean(|it| it.ticks));
        let arrived = [&off, &on].map(|trips| trips.iter().flatten().count());
        println!(
            "| {name} | {} | {} → {} | {:.1}% → {:.1}% | {:.0} → {:.0} |",
            off.len(),
            arrived[0],
            arrived[1],
            detour[0],
            detour[1],
            ticks[0],
            ticks[1]
        );
    }
}

/// Three files of four, who go from one `x` to another and keep their places.
fn squad(side: i64, from: i64, to: i64) -> Vec<Unit> {
    let unit = |(col, row): (i64, i64)| {
        let at = |x: i64| [x + SPACING * col, 31_500 + SPACING * row];
        Unit { side, goal: (from != to).then(|| at(to)), ..Unit::new(0, at(from)) }
    };
    iproduct!(0..3, 0..4).map(unit).collect()
}

/// The unit under this id, starting up to 3000 off its place. Files in perfect line would jam head-on.
fn scattered(unit: Unit, id: i64) -> Unit {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(id as u64);
    let pos = unit.pos.map(|part| part + (random.next_u32() % 6001) as i64 - 3000);
    Unit { id, pos, ..unit }
}

/// The trip of each unit that has a goal, or `None` if it never arrives.
fn trips(case: &FightCase) -> Vec<Option<Trip>> {
    let frames = fight(case, &mut ()).collect_vec();
    let trip = |index: usize, start: Point, goal: Point| {
        let track = [start].into_iter().chain(frames.iter().map(|it| it[index].pos)).collect_vec();
        let ticks = track.iter().position(|&at| distance(at, goal) <= 1000.0)?;
        let walked: f64 = track[..=ticks].windows(2).map(|leg| distance(leg[0], leg[1])).sum();
        let detour = (walked + distance(track[ticks], goal)) / distance(start, goal);
        Some(Trip { ticks: ticks as f64, detour })
    };
    let units = case.units.iter().enumerate();
    units.filter_map(|(index, unit)| Some(trip(index, unit.pos, unit.goal?))).collect()
}
