//! Twelve problems of the Shrinking Challenge (github.com/jlink/shrinking-challenge), a float and a
//! string.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use twinstep_harness::{Draw, Unstructured};

use crate::problem::{list, problem};

problem! {
    Reverse = "reverse", Vec<i64>,
    generate: |u| list(u, 20, |u| u.int(i64::MIN..=i64::MAX)),
    fails: |list| !list.iter().eq(list.iter().rev()),
    least: |list| *list == [0, 1],
}

problem! {
    Distinct = "distinct", Vec<i64>,
    generate: |u| list(u, 20, |u| u.int(i64::MIN..=i64::MAX)),
    fails: |list| list.iter().unique().count() >= 3,
    least: |list| *list == [0, 1, -1] || *list == [0, 1, 2],
}

problem! {
    LengthList = "length list", Vec<u32>,
    generate: |u| (0..u.int(1..=100)).map(|_| u.int(0..=1_000)).collect(),
    valid: |list| (1..=100).contains(&list.len()) && list.iter().all(|&entry| entry <= 1_000),
    fails: |list| list.iter().any(|&entry| entry >= 900),
    least: |list| *list == [900],
}

problem! {
    LargeUnionList = "large union list", Vec<Vec<i64>>,
    generate: |u| list(u, 10, |u| list(u, 10, |u| u.int(i64::MIN..=i64::MAX))),
    fails: |lists| lists.iter().flatten().unique().count() >= 5,
    least: |lists| *lists == [[0, 1, -1, 2, -2]],
}

problem! {
    NestedLists = "nested lists", Vec<Vec<i64>>,
    generate: |u| list(u, 10, |u| list(u, 10, |u| u.int(i64::MIN..=i64::MAX))),
    fails: |lists| lists.iter().flatten().count() > 10,
    least: |lists| *lists == [[0; 11]],
}

pub fn wrapping_sum<'a>(terms: impl IntoIterator<Item = &'a i16>) -> i16 {
    terms.into_iter().fold(0, |sum, &term| sum.wrapping_add(term))
}

problem! {
    Bound5 = "bound5", [Vec<i16>; 5],
    generate: |u| [(); 5].map(|()| Some(list(u, 10, |u| u.int(i16::MIN..=i16::MAX))).filter(|l| wrapping_sum(l) < 256).unwrap_or_default()),
    valid: |lists| lists.iter().all(|list| wrapping_sum(list) < 256),
    fails: |lists| wrapping_sum(lists.iter().flatten()) >= 5 * 256,
    least: |lists| lists.iter().filter(|list| !list.is_empty()).sorted().eq(&[[i16::MIN], [-1]]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Expr {
    Int(i32),
    Add(Box<Expr>, Box<Expr>),
    Div(Box<Expr>, Box<Expr>),
}

impl Expr {
    pub fn generate(u: &mut Unstructured, depth: u32) -> Self {
        let choice = if depth == 0 { 0 } else { u.int(0..=2) };
        if choice == 0 {
            return Self::Int(u.int(-10..=10));
        }
        let [left, right] = [(); 2].map(|()| Box::new(Self::generate(u, depth - 1)));
        if choice == 1 { Self::Add(left, right) } else { Self::Div(left, right) }
    }

    pub fn has_no_literal_zero_divisor(&self) -> bool {
        match self {
            Self::Int(_) => true,
            Self::Div(_, right) if **right == Self::Int(0) => false,
            Self::Add(left, right) | Self::Div(left, right) => {
                left.has_no_literal_zero_divisor() && right.has_no_literal_zero_divisor()
            }
        }
    }

    /// `None` for a division by zero.
    pub fn value(&self) -> Option<i32> {
        Some(match self {
            Self::Int(number) => *number,
            Self::Add(left, right) => left.value()?.wrapping_add(right.value()?),
            Self::Div(left, right) => {
                left.value()?.wrapping_div(right.value().filter(|&by| by != 0)?)
            }
        })
    }

    pub fn is_least(&self) -> bool {
        let zero = || Box::new(Self::Int(0));
        *self == Self::Div(zero(), Box::new(Self::Add(zero(), zero())))
    }
}

problem! {
    Calculator = "calculator", Expr,
    generate: |u| Expr::generate(u, 5),
    valid: Expr::has_no_literal_zero_divisor,
    fails: |expr| expr.value().is_none(),
    least: Expr::is_least,
}

problem! {
    Coupling = "coupling", Vec<usize>,
    generate: |u| {
        let len = u.int(1..=11);
        (0..len).map(|_| u.int(0..=len - 1)).collect()
    },
    valid: |list| list.iter().all(|&entry| entry < list.len()),
    fails: |list| list.iter().enumerate().any(|(at, &to)| to != at && list[to] == at),
    least: |list| *list == [1, 0],
}

problem! {
    Deletion = "deletion", (Vec<i64>, i64),
    generate: |u| {
        let list: Vec<_> = (0..u.int(1..=20)).map(|_| u.int(-100..=100)).collect();
        let entry = u.pick(&list);
        (list, entry)
    },
    valid: |(list, entry)| list.contains(entry),
    fails: |(list, entry)| list.iter().filter(|&other| other == entry).count() > 1,
    least: |input| *input == (vec![0, 0], 0),
}

macro_rules! difference {
    ($type:ident = $name:literal, $gaps:expr, $least:expr) => {
        problem! {
            $type = $name, (i32, i32),
            generate: |u| (u.int(1..=1_000), u.int(1..=1_000)),
            valid: |&(a, b)| a > 0 && b > 0,
            fails: |&(a, b)| a >= 10 && $gaps.contains(&a.abs_diff(b)),
            least: |pair| *pair == $least,
        }
    };
}

difference!(DifferenceZero = "difference is zero", 0..=0, (10, 10));
difference!(DifferenceSmall = "difference is small", 1..=4, (10, 6));
difference!(DifferenceOne = "difference is one", 1..=1, (10, 9));

problem! {
    Float = "float over 3.3", f64,
    generate: |u| f64::from(u.int(-1_000..=999)) + f64::from(u.int(0..=u32::MAX)) / 4_294_967_296.0,
    fails: |&x| x > 3.3,
    // The least whole number and the least float both have a claim.
    least: |&x| x == 4.0 || x == 3.3_f64.next_up(),
}

problem! {
    Text = "string with an x", String,
    generate: |u| list(u, 32, |u| char::from(u.int(b' '..=b'~'))).into_iter().collect(),
    fails: |text| text.contains('x'),
    least: |text| text == "x",
}
