//! What a passing case costs, beside proptest. Both run on one thread, in turns, and the best turn counts.

use std::fmt::Debug;
use std::time::Instant;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};
use twinstep_harness::{Data, Draw, Generator, Property, Unstructured};

const CASES: u32 = 200_000;
const TURNS: usize = 7;

fn nanoseconds_per_case(run: impl FnOnce()) -> f64 {
    let start = Instant::now();
    run();
    start.elapsed().as_nanos() as f64 / f64::from(CASES)
}

fn row<C: Data, F: Data + Debug>(
    name: &str,
    generate: fn(&mut Unstructured) -> C,
    strategy: impl Strategy<Value = C>,
    [reference, engine]: [fn(&C) -> F; 2],
    add: fn(Property<C, F>) -> Property<C, F>,
) {
    let twinstep = || {
        let property = Property::new(name, Generator::from_fn(generate), reference, engine);
        add(property).gate().cases(CASES.into()).jobs(1).assert();
    };
    let proptest = || {
        let config = Config { cases: CASES, failure_persistence: None, ..Config::default() };
        let agree = |case: C| {
            prop_assert_eq!(reference(&case), engine(&case));
            Ok(())
        };
        TestRunner::new(config).run(&strategy, agree).unwrap();
    };
    let turns =
        (0..TURNS).map(|_| (nanoseconds_per_case(twinstep), nanoseconds_per_case(proptest)));
    let (ours, theirs) = turns.reduce(|best, it| (best.0.min(it.0), best.1.min(it.1))).unwrap();
    println!("| {name} | {ours:.0} ns | {theirs:.0} ns | {:.2} |", ours / theirs);
}

fn sorted(numbers: &[u32], sort: fn(&mut [u32])) -> Vec<u32> {
    let mut numbers = numbers.to_vec();
    sort(&mut numbers);
    numbers
}

fn main() {
    println!("| Case | Twinstep | proptest | Ratio |\n|---|--:|--:|--:|");
    let number = |u: &mut Unstructured| u.int(0..=u64::MAX);
    let ones: [fn(&u64) -> u32; 2] = [|n| n.count_ones(), |n| 64 - n.count_zeros()];
    row("u64", number, any::<u64>(), ones, |it| it);
    row("u64, with `agree_if`", number, any::<u64>(), ones, |it| it.agree_if(|_, a, b| a == b));
    row(
        "sort",
        |u| (0..u.int(0..=100)).map(|_| u.int(0..=u32::MAX)).collect(),
        vec(any::<u32>(), 0..=100),
        [|it: &Vec<u32>| sorted(it, <[_]>::sort), |it| sorted(it, <[_]>::sort_unstable)],
        |it| it,
    );
}
