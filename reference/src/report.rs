//! How the laws report to their observer.
//!
//! A comparison at a boundary is made by one of these functions, which reports its own operands. So
//! what coverage measures is what the law compares. Rules are reported by `note!`.

use std::cmp::Ordering;

use crate::observe::{Boundary, Observer};

/// Reports a rule of the `rules` module in scope. No outcome depends on anything inside a `note!`,
/// so a reader of the law can skip it.
///
/// - `note!(observer, RULE, values..)` takes its values as [`fire!`](crate::fire) does.
/// - `note!(observer, if CONDITION, RULE, values..)` reports only where the condition holds.
/// - `note!(EXPRESSION)` holds work that only reporting needs, such as a `match` among rules.
macro_rules! note {
    ($observer:expr, if let $pattern:pat = $value:expr, $($rule:tt)*) => {
        if let $pattern = $value {
            note!($observer, $($rule)*);
        }
    };
    ($observer:expr, if $condition:expr, $($rule:tt)*) => {
        if $condition {
            note!($observer, $($rule)*);
        }
    };
    ($observer:expr, $rule:ident $($values:tt)*) => {
        $crate::fire!($observer, rules::$rule $($values)*)
    };
    ($notes:expr) => {
        $notes
    };
}
pub(crate) use note;

type At = &'static Boundary;

/// One of `lt`, `le`, `gt` and `ge`.
type Comparison = fn(&mut dyn Observer, At, i64, i64) -> bool;

pub fn lt(observer: &mut dyn Observer, at: At, left: i64, right: i64) -> bool {
    observer.compared(at, left, right);
    left < right
}

pub fn le(observer: &mut dyn Observer, at: At, left: i64, right: i64) -> bool {
    observer.compared(at, left, right);
    left <= right
}

pub fn gt(observer: &mut dyn Observer, at: At, left: i64, right: i64) -> bool {
    observer.compared(at, left, right);
    left > right
}

pub fn ge(observer: &mut dyn Observer, at: At, left: i64, right: i64) -> bool {
    observer.compared(at, left, right);
    left >= right
}

pub fn cmp(observer: &mut dyn Observer, at: At, left: i64, right: i64) -> Ordering {
    observer.compared(at, left, right);
    left.cmp(&right)
}

pub fn min(observer: &mut dyn Observer, at: At, left: i64, right: i64) -> i64 {
    observer.compared(at, left, right);
    left.min(right)
}

pub fn max(observer: &mut dyn Observer, at: At, left: i64, right: i64) -> i64 {
    observer.compared(at, left, right);
    left.max(right)
}

/// `left % right`. Its boundary is where `left` first wraps.
pub fn rem(observer: &mut dyn Observer, at: At, left: i64, right: i64) -> i64 {
    observer.compared(at, left, right);
    left % right
}

pub fn clamp(observer: &mut dyn Observer, value: i64, least: (At, i64), most: (At, i64)) -> i64 {
    observer.compared(least.0, value, least.1);
    observer.compared(most.0, value, most.1);
    value.clamp(least.1, most.1)
}

/// Whether any of the comparisons holds. Each is reported only where none of the others holds,
/// because only there would a mistake in it change the answer.
pub fn any<const N: usize>(
    observer: &mut dyn Observer,
    comparisons: [(Comparison, At, i64, i64); N],
) -> bool {
    let holds = comparisons.map(|(compare, at, left, right)| compare(&mut (), at, left, right));
    note!(for (index, (_, at, left, right)) in comparisons.into_iter().enumerate() {
        if (0..N).all(|other| other == index || !holds[other]) {
            observer.compared(at, left, right);
        }
    });
    holds.contains(&true)
}
