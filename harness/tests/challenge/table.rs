//! The fourteen problems under Twinstep and under proptest, as a Markdown table.

use std::cell::Cell;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};
use twinstep_harness::{Draw, Unstructured};

use crate::problem::{
    ENOUGH, Outcome, Problem, SEEDS, assert_solved, mean_calls, outcome_of, outcomes, solved,
    unstated,
};
use crate::problems::*;

struct Row {
    name: &'static str,
    twinstep: Vec<Outcome>,
    /// With nothing said of what is valid.
    drawn: Vec<Outcome>,
    proptest: Vec<Outcome>,
}

fn row<P: Problem>(strategy: impl Strategy<Value = P::Input>) -> Row {
    let proptest = (1..=SEEDS).map(|seed| under_proptest::<P>(&strategy, seed)).collect();
    let drawn = (1..=SEEDS).map(|seed| outcome_of::<P>(unstated::<P>(), seed)).collect();
    Row { name: P::NAME, twinstep: outcomes::<P>(), drawn, proptest }
}

fn under_proptest<P: Problem>(strategy: &impl Strategy<Value = P::Input>, seed: u64) -> Outcome {
    let config =
        Config { max_shrink_iters: 1_000_000, failure_persistence: None, ..Config::default() };
    let calls = Cell::new(None);
    let run = |round| {
        let u = &mut Unstructured::seeded(seed, P::NAME, round);
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[(); 32].map(|()| u.int(0..=255)));
        let result = TestRunner::new_with_rng(config.clone(), rng).run(strategy, |input| {
            let fails = P::fails(&input);
            calls.set(calls.get().map(|calls| calls + 1).or(fails.then_some(0)));
            if fails { Err(TestCaseError::fail("it fails")) } else { Ok(()) }
        });
        result.err()
    };
    // More `cases` in one run would change how `prop_flat_map` shrinks, so there are more runs.
    let error = (0..1_000).find_map(run);
    let Some(TestError::Fail(_, input)) = error else { panic!("{}: {error:?}", P::NAME) };
    assert!(P::is_valid(&input) && P::fails(&input), "{}: {input:?}", P::NAME);
    Outcome::new::<P>(&input, calls.get().unwrap())
}

fn rows() -> Vec<Row> {
    let lists = || vec(vec(any::<i64>(), 0..=10), 0..=10);
    let bounded = || vec(any::<i16>(), 0..=10).prop_filter("too large", |l| wrapping_sum(l) < 256);
    let expr = (-10..=10).prop_map(Expr::Int).prop_recursive(5, 32, 2, |inner| {
        let pair = || (inner.clone().prop_map(Box::new), inner.clone().prop_map(Box::new));
        prop_oneof![
            pair().prop_map(|(left, right)| Expr::Add(left, right)),
            pair().prop_map(|(left, right)| Expr::Div(left, right)),
        ]
    });
    let with_entry = |list: Vec<i64>| (Just(list.clone()), select(list));
    let pair = || (1..=1_000, 1..=1_000);
    vec![
        row::<Reverse>(vec(any::<i64>(), 0..=20)),
        row::<Distinct>(vec(any::<i64>(), 0..=20)),
        row::<LengthList>((1..=100_usize).prop_flat_map(|len| vec(0..=1_000_u32, len))),
        row::<LargeUnionList>(lists()),
        row::<NestedLists>(lists()),
        row::<Bound5>([(); 5].map(|()| bounded())),
        row::<Calculator>(expr.prop_filter("divides by 0", Expr::has_no_literal_zero_divisor)),
        row::<Coupling>((1..=11_usize).prop_flat_map(|len| vec(0..len, len))),
        row::<Deletion>(vec(-100..=100_i64, 1..=20).prop_flat_map(with_entry)),
        row::<DifferenceZero>(pair()),
        row::<DifferenceSmall>(pair()),
        row::<DifferenceOne>(pair()),
        row::<Float>(-1_000.0..1_000.0),
        row::<Text>("[ -~]{0,32}"),
    ]
}

#[test]
fn the_default_shrinker_reaches_the_least_case_of_each_problem() {
    let rows = rows();
    println!(
        "\n| Problem | The usual result | Validity stated | Calls | Generator alone | Calls | proptest | Calls |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for Row { name, twinstep, drawn, proptest } in &rows {
        let counts = twinstep.iter().map(|outcome| &outcome.case).counts();
        let (usual, _) = counts.into_iter().max_by_key(|&(case, count)| (count, case)).unwrap();
        let [ours, drawn, theirs] =
            [twinstep, drawn, proptest].map(|all| format!("{} | {}", solved(all), mean_calls(all)));
        println!("| {name} | `{usual}` | {ours} | {drawn} | {theirs} |");
    }
    println!();
    for Row { name, drawn, proptest, .. } in &rows {
        for (who, all) in [("the generator alone", drawn), ("proptest", proptest)] {
            let misses = all.iter().filter(|it| !it.is_least).map(|it| &it.case).unique().take(3);
            misses.for_each(|case| println!("{name}, with {who}: {case}"));
        }
    }
    rows.iter().for_each(|row| assert_solved(row.name, &row.twinstep));
    // Its generator makes no list of eleven.
    let unsolved = rows.iter().filter(|row| solved(&row.drawn) < ENOUGH).map(|row| row.name);
    assert_eq!(unsolved.collect_vec(), [NestedLists::NAME]);
}
