//! Large cases, which must take far fewer calls than they have values.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use twinstep_harness::Unstructured;

use crate::problem::{Problem, any, outcome, problem};
use crate::problems::Expr;

/// More numbers than a case's random bytes hold.
fn numbers(u: &mut Unstructured) -> impl Iterator<Item = u32> + use<> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(any(u));
    std::iter::repeat_with(move || random.next_u32())
}

fn tree(leaves: &mut impl Iterator<Item = u32>, depth: u32) -> Expr {
    if depth == 0 {
        return Expr::Int(leaves.next().unwrap() as i32);
    }
    Expr::Add(tree(leaves, depth - 1).into(), tree(leaves, depth - 1).into())
}

fn largest_leaf(expr: &Expr) -> i32 {
    match expr {
        Expr::Int(leaf) => *leaf,
        Expr::Add(left, right) | Expr::Div(left, right) => {
            largest_leaf(left).max(largest_leaf(right))
        }
    }
}

problem! {
    Long = "long list", Vec<u32>,
    generate: |u| numbers(u).take(10_000).collect(),
    fails: |all| all.iter().filter(|&&entry| entry > 4_290_000_000).count() >= 3,
    least: |all| *all == [4_290_000_001; 3],
}

problem! {
    Fixed = "list that stays long", Vec<u32>,
    generate: |u| numbers(u).take(10_000).collect(),
    fails: |all| all.len() >= 5_000 && all.iter().any(|&entry| entry > 1_000),
    least: |all| *all == [vec![0; 4_999], vec![1_001]].concat(),
}

problem! {
    Prose = "long string", String,
    generate: |u| numbers(u).take(100_000).map(|n| char::from(b'a' + (n % 26) as u8)).collect(),
    fails: |text| text.contains("xyz"),
    least: |text| text == "xyz",
}

problem! {
    Records = "many records", Vec<(String, Vec<u32>)>,
    generate: |u| {
        let mut numbers = numbers(u);
        (0..1_000).map(|at| (format!("record {at}"), numbers.by_ref().take(10).collect())).collect()
    },
    fails: |all| all.iter().any(|(_, numbers)| numbers.iter().any(|&entry| entry > 4_294_000_000)),
    least: |all| *all == [(String::new(), vec![4_294_000_001])],
}

problem! {
    Tree = "large tree", Expr,
    generate: |u| tree(&mut numbers(u), 12),
    fails: |expr| largest_leaf(expr) > 2_146_000_000,
    least: |expr| *expr == Expr::Int(2_146_000_001),
}

fn assert_shrinks<P: Problem>() {
    let outcome = outcome::<P>(1);
    println!("{}: {} calls", P::NAME, outcome.calls);
    assert!(outcome.is_least, "{} ended at {:.300}", P::NAME, outcome.case);
    assert!(outcome.calls < 3_000, "{} took {} calls", P::NAME, outcome.calls);
}

#[test]
fn a_list_of_ten_thousand_numbers() {
    assert_shrinks::<Long>();
}

#[test]
fn a_list_that_must_stay_long() {
    assert_shrinks::<Fixed>();
}

#[test]
fn a_string_of_a_hundred_kilobytes() {
    assert_shrinks::<Prose>();
}

#[test]
fn a_thousand_records() {
    assert_shrinks::<Records>();
}

#[test]
fn a_tree_of_four_thousand_leaves() {
    assert_shrinks::<Tree>();
}

problem! {
    Grid = "grid of a fixed size", Vec<Vec<u32>>,
    generate: |u| {
        let mut numbers = numbers(u);
        (0..100).map(|_| numbers.by_ref().take(100).collect()).collect()
    },
    valid: |rows| rows.len() == 100 && rows.iter().all(|row| row.len() == 100),
    fails: |rows| rows[40][60] > 1_000,
    least: |rows| rows.iter().flatten().sum::<u32>() == 1_001,
}

#[test]
fn a_grid_that_cannot_be_cut() {
    assert_shrinks::<Grid>();
}

problem! {
    Sum = "sum of many", Vec<u32>,
    generate: |u| numbers(u).take(10_000).map(|number| number % 1_000).collect(),
    fails: |all| all.iter().map(|&entry| u64::from(entry)).sum::<u64>() > 2_000_000,
    least: |all| *all == [2_000_001],
}

#[test]
fn a_sum_to_which_thousands_of_entries_add() {
    assert_shrinks::<Sum>();
}
