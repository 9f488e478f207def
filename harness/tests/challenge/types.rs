//! Problems about each type of value, and about what relates values.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use twinstep_harness::{Draw, Unstructured};

use crate::problem::{any, list, problem};

fn float(u: &mut Unstructured) -> f64 {
    f64::from(any::<i32>(u)) / 1_234.567
}

fn word(u: &mut Unstructured) -> String {
    list(u, 8, |u| char::from(u.int(b'a'..=b'z'))).into_iter().collect()
}

problem! {
    test a_threshold_is_not_rounded_up: i64,
    generate: any,
    fails: |&x| x >= 3_499,
    least: |&x| x == 3_499,
}

problem! {
    test a_float_becomes_whole: (f64, f32, f64),
    generate: |u| (float(u), float(u) as f32, float(u)),
    fails: |&(x, y, z)| x > 3.3 && y > 3.3 && z < -1_000.5,
    least: |&all| all == (4.0, 4.0, -1_001.0),
}

problem! {
    test a_float_is_not_rounded_up: f64,
    generate: |u| f64::from(u.int(340_001..=399_999)) / 100_000.0,
    fails: |&x| x > 3.3,
    least: |&x| x == 3.4,
}

problem! {
    test a_huge_float: f64,
    generate: |u| float(u) * 1e290,
    fails: |&x| x >= 1e100,
    least: |&x| x == 1e100,
}

problem! {
    test a_sum_of_floats: Vec<f64>,
    generate: |u| list(u, 20, |u| float(u) % 50.0),
    fails: |all| all.iter().sum::<f64>() > 99.5,
    least: |all| *all == [100.0],
}

problem! {
    test unsigned_above_the_signed_range: u64,
    generate: any,
    fails: |&x| x > (1 << 63) + 12_345,
    least: |&x| x == (1 << 63) + 12_346,
}

problem! {
    test a_remainder: u32,
    generate: any,
    fails: |&x| x > 1_000 && x % 100 == 37,
    least: |&x| x == 1_037,
}

problem! {
    test a_bounded_sum: Vec<u8>,
    generate: |u| list(u, 20, |u| u.int(1..=100)),
    valid: |all| all.iter().all(|entry| (1..=100).contains(entry)),
    fails: |all| all.iter().map(|&entry| u32::from(entry)).sum::<u32>() >= 250,
    least: |all| *all == [50, 100, 100],
}

problem! {
    test three_in_a_row: [u32; 3],
    generate: |u| {
        let first = u.int(0..=1 << 30);
        [first, first + 1, first + u.int(0..=3)]
    },
    fails: |&[a, b, c]| a > 20 && b == a + 1 && c == b + 1,
    least: |all| *all == [21, 22, 23],
}

problem! {
    test options: Vec<Option<i32>>,
    generate: |u| list(u, 10, any),
    fails: |all| all.len() >= 2 && all.iter().flatten().any(|&entry| entry < -5),
    least: |all| *all == [None, Some(-6)],
}

problem! {
    test letters: (char, char),
    generate: |u| (char::from(u.int(b' '..=b'~')), any(u)),
    fails: |(a, b)| a.is_lowercase() && b.len_utf8() >= 3,
    least: |&pair| pair == ('a', '\u{800}'),
}

problem! {
    test a_map_with_integer_keys: HashMap<u32, i32>,
    generate: |u| list(u, 10, any).into_iter().collect(),
    fails: |map| map.len() >= 2 && map.iter().any(|(&key, &value)| key > 40 && value > 7),
    least: |map| *map == [(0, 0), (41, 8)].into(),
}

problem! {
    test a_key_that_is_looked_up: (BTreeMap<String, u8>, String),
    generate: |u| {
        let key = word(u);
        let entries = list(u, 6, |u| (word(u), any(u)));
        (entries.into_iter().chain([(key.clone(), any(u))]).collect(), key)
    },
    fails: |(map, key)| !key.is_empty() && map.get(key).is_some_and(|&value| value > 9),
    least: |input| *input == ([("0".into(), 10)].into(), "0".into()),
}

problem! {
    test sets: (BTreeSet<i64>, HashSet<u8>),
    generate: |u| (list(u, 10, any).into_iter().collect(), list(u, 10, any).into_iter().collect()),
    fails: |(a, b)| a.len() >= 3 && b.len() >= 3,
    least: |sets| *sets == ([-1, 0, 1].into(), [0, 1, 2].into()),
}

problem! {
    test parallel_lists: (Vec<u16>, Vec<bool>),
    generate: |u| list(u, 20, any::<(u16, bool)>).into_iter().unzip(),
    valid: |(a, b)| a.len() == b.len(),
    fails: |(a, b)| a.iter().zip(b).any(|(&a, &b)| a > 500 && b),
    least: |input| *input == (vec![501], vec![true]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Colour {
    Yellow,
    Magenta,
    Red,
    Blue,
}

problem! {
    test unit_variants_rank_as_they_are_declared: Vec<Colour>,
    generate: |u| list(u, 10, |u| u.pick(&[Colour::Yellow, Colour::Magenta, Colour::Red, Colour::Blue])),
    fails: |all| all.iter().any(|colour| *colour != all[0]),
    least: |all| *all == [Colour::Yellow, Colour::Magenta],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    Clear,
    Pop,
    Push(i32),
    Insert { at: usize, value: i32 },
}

/// Whether a pop ever takes a value over 5 from a stack of three or more.
fn pops_from_a_deep_stack(ops: &[Op]) -> bool {
    let mut stack = Vec::new();
    ops.iter().any(|&op| {
        match op {
            Op::Clear => stack.clear(),
            Op::Pop => return stack.pop().is_some_and(|top| top > 5 && stack.len() >= 2),
            Op::Push(value) => stack.push(value),
            Op::Insert { at, value } => stack.insert(at.min(stack.len()), value),
        }
        false
    })
}

problem! {
    test operations_on_a_stack: Vec<Op>,
    generate: |u| list(u, 40, |u| {
        let (at, value) = (u.int(0..=5), any(u));
        u.weighted(&[(1, Op::Clear), (3, Op::Pop), (3, Op::Push(value)), (3, Op::Insert { at, value })])
    }),
    fails: |ops| pops_from_a_deep_stack(ops),
    least: |ops| *ops == [Op::Push(0), Op::Push(0), Op::Push(6), Op::Pop],
}
