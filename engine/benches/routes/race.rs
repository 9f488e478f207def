//! Short interleaved rounds, so that a noisy machine slows both sides alike.

use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 21;

pub fn print_heading() {
    println!("| Workload | Engine, µs | `pathfinding`, µs | Ratio | Quartiles | Target |");
    println!("|---|---|---|---|---|---|");
}

/// Prints a row of medians for one query, and says whether the ratio reaches the target.
pub fn race<Query, A, B>(
    name: &str,
    target: f64,
    queries: &[Query],
    mut engine: impl FnMut(&Query) -> A,
    mut baseline: impl FnMut(&Query) -> B,
) -> bool {
    let rounds: [_; ROUNDS] =
        std::array::from_fn(|_| (mean_us(queries, &mut engine), mean_us(queries, &mut baseline)));
    let [_, engine_us, _] = quartiles(rounds.map(|(engine, _)| engine));
    let [_, baseline_us, _] = quartiles(rounds.map(|(_, baseline)| baseline));
    let [low, ratio, high] = quartiles(rounds.map(|(engine, baseline)| baseline / engine));
    let met = ratio >= target;
    println!(
        "| {name} | {engine_us:.2} | {baseline_us:.2} | {ratio:.1} | {low:.1} to {high:.1} | {target}{} |",
        if met { "" } else { ": missed" }
    );
    met
}

fn mean_us<Query, T>(queries: &[Query], answer: &mut impl FnMut(&Query) -> T) -> f64 {
    let began = Instant::now();
    for query in queries {
        black_box(answer(black_box(query)));
    }
    began.elapsed().as_secs_f64() * 1e6 / queries.len() as f64
}

fn quartiles(mut values: [f64; ROUNDS]) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[ROUNDS * quarter / 4])
}
