//! The lanes law itself, a file to a section of `docs/lanes.md`.
//!
//! The lines `note!` and `edge!` only tell the observer. Read past them, and what is left is the law.

/// Reports a rule with its values, where the condition holds if there is one.
macro_rules! note {
    ($observer:expr, if $condition:expr, $($rule:tt)*) => {
        if $condition {
            note!($observer, $($rule)*);
        }
    };
    ($observer:expr, $rule:ident $($values:tt)*) => {
        $crate::fire!($observer, $crate::lanes::rules::$rule $($values)*)
    };
}

/// Reports the two sides of a comparison, where the condition holds if there is one.
macro_rules! edge {
    ($observer:expr, if $condition:expr, $($boundary:tt)*) => {
        if $condition {
            edge!($observer, $($boundary)*);
        }
    };
    ($observer:expr, $boundary:ident, $left:expr, $right:expr) => {
        $observer.compared(&$crate::lanes::boundaries::$boundary, $left, $right)
    };
}

mod avoidance;
pub mod battle;
pub mod body;
pub mod boxes;
pub mod contact;
mod goal;
mod heap;
mod neighbours;
pub mod numbers;
pub mod route;
pub mod search;
pub mod seat;
mod separation;
mod step;
