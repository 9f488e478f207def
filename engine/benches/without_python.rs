//! The Rust side of `benches/python_calls.py`, which starts this and takes turns with it.
//!
//! It reads a line of saved worlds. Each later line asks for a round, as a JSON pair of the threads
//! and the ticks, and is answered with the seconds that the round took. With 0 threads the worlds
//! are stepped one after another, and no positions are read.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, io};

use twinstep_engine::lanes::{Scratch, Vec2, Workers, World};

/// As in a `Batch` by default.
const SLOTS: usize = 64;

fn main() -> Result<(), Box<dyn Error>> {
    // `cargo bench` and `cargo test` run this too, with nobody to take turns with.
    if !env::args().any(|argument| argument == "--take-turns") {
        return Ok(());
    }
    let mut lines = io::stdin().lines();
    let starts: Vec<World> = serde_json::from_str(&lines.next().ok_or("no worlds")??)?;
    let mut members: Vec<_> =
        starts.iter().map(|it| (it.clone(), vec![Vec2::ZERO; SLOTS])).collect();
    let (mut scratch, mut pools) = (Scratch::new(), std::collections::HashMap::new());
    for line in lines {
        let (threads, ticks): (usize, usize) = serde_json::from_str(&line?)?;
        if threads > 0 && !pools.contains_key(&threads) {
            pools.insert(threads, Workers::new(threads)?);
        }
        members.iter_mut().zip(&starts).for_each(|((world, _), start)| world.clone_from(start));
        let start = Instant::now();
        if let Some(workers) = pools.get_mut(&threads) {
            for _ in 0..ticks {
                workers.for_each_batch(&mut members, |_, members, scratch| {
                    scratch.step_together(members.iter_mut().map(|(world, _)| world));
                    for (world, positions) in members {
                        positions
                            .iter_mut()
                            .zip(world.units())
                            .for_each(|(pos, it)| *pos = it.pos());
                    }
                });
                black_box(&members);
            }
        } else {
            for (world, _) in &mut members {
                (0..ticks).for_each(|_| world.step(&mut scratch));
            }
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
