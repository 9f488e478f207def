//! The same problems with other types and in other JSON.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use twinstep_harness::Draw;

use crate::problem::{any, list, problem};
use crate::problems::{Bound5, Expr, wrapping_sum};

/// The calculator on an enum with these attributes and variants, its constraint inside the engine.
macro_rules! calculator {
    ($name:ident, $(#[$attribute:meta])* { $($variants:tt)* }, $n:ident, $l:ident, $r:ident:
        [$($int:tt)*], [$($add:tt)*], [$($div:tt)*]) => {
        mod $name {
            use super::*;

            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            $(#[$attribute])*
            pub enum E { $($variants)* }

            fn from(expr: Expr) -> E {
                let both = |l: Box<Expr>, r: Box<Expr>| (Box::new(from(*l)), Box::new(from(*r)));
                match expr {
                    Expr::Int($n) => $($int)*,
                    Expr::Add(l, r) => { let ($l, $r) = both(l, r); $($add)* }
                    Expr::Div(l, r) => { let ($l, $r) = both(l, r); $($div)* }
                }
            }

            fn to(expr: E) -> Expr {
                match expr {
                    $($int)* => Expr::Int($n),
                    $($add)* => Expr::Add(to(*$l).into(), to(*$r).into()),
                    $($div)* => Expr::Div(to(*$l).into(), to(*$r).into()),
                }
            }

            problem! {
                test $name: E,
                generate: |u| from(Expr::generate(u, 5)),
                fails: |e| Some(to(e.clone())).is_some_and(|e| e.has_no_literal_zero_divisor() && e.value().is_none()),
                least: |e| to(e.clone()).is_least(),
            }
        }
    };
}

calculator! {
    calculator_with_named_fields,
    #[serde(deny_unknown_fields)]
    { Div { num: Box<E>, den: Box<E> }, Sum { a: Box<E>, b: Box<E> }, Lit(i32) },
    n, l, r: [E::Lit(n)], [E::Sum { a: l, b: r }], [E::Div { num: l, den: r }]
}

calculator! {
    calculator_internally_tagged,
    #[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
    { Literal { value: i32 }, Plus { a: Box<E>, b: Box<E> }, Div { num: Box<E>, den: Box<E> } },
    n, l, r: [E::Literal { value: n }], [E::Plus { a: l, b: r }], [E::Div { num: l, den: r }]
}

calculator! {
    calculator_adjacently_tagged,
    #[serde(tag = "t", content = "c")]
    { Lit(i32), Add(Box<E>, Box<E>), Div(Box<E>, Box<E>) },
    n, l, r: [E::Lit(n)], [E::Add(l, r)], [E::Div(l, r)]
}

calculator! {
    calculator_untagged,
    #[serde(untagged)]
    { Lit(i32), Add { add: (Box<E>, Box<E>) }, Div { div: (Box<E>, Box<E>) } },
    n, l, r: [E::Lit(n)], [E::Add { add: (l, r) }], [E::Div { div: (l, r) }]
}

calculator! {
    calculator_untagged_with_named_operands,
    #[serde(untagged)]
    { Lit(i32), Add { a: Box<E>, b: Box<E> }, Div { num: Box<E>, den: Box<E> } },
    n, l, r: [E::Lit(n)], [E::Add { a: l, b: r }], [E::Div { num: l, den: r }]
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Two<A, B> {
    a: A,
    b: B,
}

problem! {
    test bound5_with_a_guard: Two<(Vec<i16>, Vec<i16>), [Vec<i16>; 3]>,
    generate: |u| {
        let [a, b, c, d, e] = <Bound5 as crate::problem::Problem>::generate(u);
        Two { a: (a, b), b: [c, d, e] }
    },
    fails: |Two { a, b }| {
        let lists = || [&a.0, &a.1].into_iter().chain(b);
        lists().all(|list| wrapping_sum(list) < 256) && wrapping_sum(lists().flatten()) >= 1_280
    },
    least: |Two { a, b }| *a == (vec![], vec![]) && *b == [vec![], vec![-1], vec![i16::MIN]],
}

problem! {
    test length_list_with_its_length: Two<usize, Vec<i32>>,
    generate: |u| {
        let a = u.int(1..=100);
        Two { a, b: (0..a).map(|_| u.int(0..=1_000)).collect() }
    },
    valid: |Two { a, b }| *a == b.len(),
    fails: |two| two.b.iter().any(|&entry| entry >= 900),
    least: |two| two.b == [900],
}

problem! {
    test deletion_by_index: Two<Vec<i16>, usize>,
    generate: |u| Two { a: list(u, 30, |u| u.int(-50..=50)), b: u.int(0..=29) },
    fails: |Two { a, b }| a.get(*b).is_some_and(|entry| a.iter().filter(|&e| e == entry).count() > 1),
    least: |two| *two == Two { a: vec![0, 0], b: 0 },
}

problem! {
    test coupling_with_a_guard: Vec<u8>,
    generate: |u| list(u, 12, |u| u.int(0..=10)),
    fails: |list| {
        let list = list.iter().map(|&to| usize::from(to)).collect_vec();
        list.iter().all(|&to| to < list.len()) && (0..list.len()).any(|at| list[at] != at && list[list[at]] == at)
    },
    least: |list| *list == [1, 0],
}

problem! {
    test difference_of_one_in_u64: Two<u64, u64>,
    generate: |u| {
        let a: u64 = any(u);
        Two { a, b: a.wrapping_add_signed(u.int(-5..=5)) }
    },
    fails: |two| two.a >= 10 && two.a.abs_diff(two.b) == 1,
    least: |two| *two == Two { a: 10, b: 9 },
}

problem! {
    test small_difference_in_i64: [i64; 2],
    generate: |u| {
        let a = u.int(10..=1 << 62);
        [a, a + u.int(-5..=5)]
    },
    fails: |&[a, b]| a >= 10 && (1..=4).contains(&a.abs_diff(b)),
    least: |pair| *pair == [10, 6],
}

problem! {
    test large_union_of_unsigned_structs: Vec<Two<bool, Vec<u32>>>,
    generate: |u| list(u, 10, |u| Two { a: any(u), b: list(u, 3, any) }),
    fails: |all| all.iter().flat_map(|two| &two.b).unique().count() >= 5,
    least: |all| *all == [Two { a: false, b: vec![0, 1, 2, 3, 4] }],
}

problem! {
    test nested_lists_of_units: Vec<Vec<()>>,
    generate: |u| list(u, 20, |u| list(u, 4, |_| ())),
    valid: |lists| lists.iter().all(|list| list.len() <= 11),
    fails: |lists| lists.concat().len() > 10,
    least: |lists| *lists == [[(); 11]],
}
