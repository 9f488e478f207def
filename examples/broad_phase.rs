//! Twinstep on someone else's law: a broad-phase collision grid against all pairs.
//!
//! The grid has a bug that real ones have. `cargo run --example broad_phase -- check` finds it.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use twinstep::{Draw, Invalid, Kind, Observer, Registry, Scope, Unstructured, limits};

const MAX_RADIUS: i64 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Disc {
    x: i64,
    y: i64,
    radius: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scene {
    discs: Vec<Disc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contacts {
    pairs: BTreeSet<(usize, usize)>,
}

fn touch(a: Disc, b: Disc) -> bool {
    (a.x - b.x).pow(2) + (a.y - b.y).pow(2) <= (a.radius + b.radius).pow(2)
}

fn all_pairs(discs: &[Disc]) -> Contacts {
    let pairs = (0..discs.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    Contacts { pairs: pairs.filter(|&(a, b)| touch(discs[a], discs[b])).collect() }
}

fn grid(discs: &[Disc]) -> Contacts {
    let (mut cells, mut pairs) = (HashMap::<_, Vec<usize>>::new(), BTreeSet::new());
    for (index, &disc) in discs.iter().enumerate() {
        // The bug: `v + radius - 1` leaves out the rim, where two discs can touch across a cell's edge.
        let span = |v: i64| (v - disc.radius).div_euclid(64)..=(v + disc.radius - 1).div_euclid(64);
        for cell in span(disc.x).flat_map(|col| span(disc.y).map(move |row| (col, row))) {
            let earlier = cells.entry(cell).or_default();
            pairs.extend(earlier.iter().filter(|&&e| touch(discs[e], disc)).map(|&e| (e, index)));
            earlier.push(index);
        }
    }
    Contacts { pairs }
}

pub(crate) struct BroadPhase;

impl Kind for BroadPhase {
    const NAME: &str = "broad-phase";
    type Case = Scene;
    type Frame = Contacts;
    type Scratch = ();

    fn generate(u: &mut Unstructured, _: &Scope) -> Scene {
        // On a coarse lattice, discs often touch exactly.
        let step = u.pick(&[1, 8]);
        let disc = |u: &mut Unstructured| {
            let [x, y] = [(); 2].map(|()| step * u.int(-20..=20));
            Disc { x, y, radius: step * u.int(1..=6) }
        };
        Scene { discs: (0..u.int(0..=30)).map(|_| disc(u)).collect() }
    }

    fn validate(scene: &Scene) -> Result<(), Invalid> {
        limits::each("discs", &scene.discs, |disc| {
            limits::within("x", disc.x, -1_000..=1_000)?;
            limits::within("y", disc.y, -1_000..=1_000)?;
            limits::within("radius", disc.radius, 1..=MAX_RADIUS)
        })
    }

    fn reference(scene: &Scene, _: &mut dyn Observer) -> impl IntoIterator<Item = Contacts> {
        [all_pairs(&scene.discs)]
    }

    fn engine(_: &mut (), scene: &Scene) -> impl IntoIterator<Item = Contacts> {
        [grid(&scene.discs)]
    }
}

fn main() -> std::process::ExitCode {
    twinstep::cli::main(Registry::of::<BroadPhase>())
}
