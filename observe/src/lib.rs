//! All that a reference needs of Twinstep: a way to tell what it is doing, and [`limits`] for its cases.
//!
//! A law reports each rule that fires, with its values, and each comparison that it makes at a
//! boundary. That one stream feeds the coverage table, the guidance of a campaign, the grouping of
//! findings and the explanation of a divergence. An observer never changes an outcome.

#![forbid(unsafe_code)]

mod bearing;
pub mod limits;

use std::fmt;

pub use bearing::{Bearing, Event, Question};

/// The most rules that one law may declare.
pub const MAX_RULES: usize = 256;
/// The most boundaries that one law may declare.
pub const MAX_BOUNDARIES: usize = 256;

/// One branch of a law. Declare them with [`rules!`](crate::rules).
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// Its place among its law's rules, below [`MAX_RULES`].
    pub index: usize,
    /// A short name for tables, such as `vote.static`.
    pub name: &'static str,
    /// The section of the law's page that states it, such as `3.2`.
    pub section: &'static str,
    /// What happens, in that page's terms.
    pub says: &'static str,
}

/// One `<` or `≤` of a law. Declare them with [`boundaries!`](crate::boundaries).
#[derive(Debug, PartialEq, Eq)]
pub struct Boundary {
    /// Its place among its law's boundaries, below [`MAX_BOUNDARIES`].
    pub index: usize,
    /// A short name for tables, such as `separation.touch`.
    pub name: &'static str,
    /// The section of the law's page that states it.
    pub section: &'static str,
    /// The comparison, as that page writes it.
    pub says: &'static str,
    /// The values of `left − right` to land on: the nearest attainable below, zero, and the
    /// nearest attainable above. Any that no valid case can reach is left out.
    pub margins: &'static [i64],
    /// Why `margins` is not `[-1, 0, 1]`, or empty where it is.
    pub why: &'static str,
}

/// A value that a rule worked with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// An integer.
    Number(i64),
    /// A point, a vector or a cell.
    Pair([i64; 2]),
    /// A yes or a no.
    Flag(bool),
    /// A name, such as a mode's.
    Word(&'static str),
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as i64)
    }
}

impl From<[i64; 2]> for Value {
    fn from(pair: [i64; 2]) -> Self {
        Self::Pair(pair)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&'static str> for Value {
    fn from(word: &'static str) -> Self {
        Self::Word(word)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Pair([x, y]) => write!(f, "({x}, {y})"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Word(word) => f.write_str(word),
        }
    }
}

/// Hears a reference at work. `()` is the observer that does not listen.
pub trait Observer {
    /// What follows, up to the next turn or the end of the frame, is worked out for this unit: its
    /// id, or its place in the case where it has none. `None` is the world as a whole, which is
    /// also how every frame begins.
    fn turn(&mut self, _unit: Option<u64>) {}

    /// A rule fired with these named values. Call it through [`fire!`](crate::fire).
    fn fired(&mut self, _rule: &'static Rule, _values: &[(&'static str, Value)]) {}

    /// The law compared `left` with `right` at a boundary.
    fn compared(&mut self, _boundary: &'static Boundary, _left: i64, _right: i64) {}

    /// If not, a law may skip work that only its reports need.
    fn is_listening(&self) -> bool {
        true
    }
}

impl Observer for () {
    fn is_listening(&self) -> bool {
        false
    }
}

/// Reports a rule and its values: `fire!(observer, SHARE, body = index, force)`.
#[macro_export]
macro_rules! fire {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($observer:expr, $rule:path $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $observer.fired(
            &$rule,
            &[$((stringify!($name), $crate::fire!(@value $name $($value)?).into())),*],
        )
    };
}

/// Declares all the rules of one law as statics, and a list of them for each group.
///
/// ```
/// twinstep_observe::rules! {
///     /// The rules of a contact pass.
///     CONTACT {
///         SHARE = "share", "3.3", "a neighbour pushes the unit away";
///         PUSH_CAPPED = "push.capped", "3.3", "the push is cut to a length of 150";
///     }
/// }
/// assert_eq!(CONTACT[PUSH_CAPPED.index].name, "push.capped");
/// ```
#[macro_export]
macro_rules! rules {
    ($($(#[$doc:meta])* $group:ident {
        $($rule:ident = $name:literal, $section:literal, $says:literal;)*
    })*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum RuleIndex { $($($rule,)*)* }
        $(
            $(#[$doc])*
            pub static $group: &[&$crate::Rule] = &[$(&$rule),*];
            $(
                #[doc = concat!("Section ", $section, ": `", $says, "`")]
                pub static $rule: $crate::Rule = {
                    let index = RuleIndex::$rule as usize;
                    assert!(index < $crate::MAX_RULES);
                    $crate::Rule { index, name: $name, section: $section, says: $says }
                };
            )*
        )*
    };
}

/// Declares all the boundaries of one law as statics, and a list of them for each group. Where the
/// margins to land on are not −1, 0 and 1, they follow with the reason.
///
/// ```
/// twinstep_observe::boundaries! {
///     /// The boundaries of a route.
///     ROUTE {
///         REACH = "goal.reach", "2.3", "len2(centre − target) ≤ reach²";
///         RISE = "heap.rise", "2.4", "f < the parent's f", [-2, 0, 2], "every f is even";
///     }
/// }
/// assert_eq!(REACH.margins, [-1, 0, 1]);
/// assert_eq!(ROUTE[1].margins, [-2, 0, 2]);
/// ```
#[macro_export]
macro_rules! boundaries {
    (@reach) => { (&[-1, 0, 1], "") };
    (@reach $margins:expr, $why:literal) => { (&$margins, $why) };
    ($($(#[$doc:meta])* $group:ident {
        $($boundary:ident = $name:literal, $section:literal, $says:literal
            $(, $margins:expr, $why:literal)?;)*
    })*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum BoundaryIndex { $($($boundary,)*)* }
        $(
            $(#[$doc])*
            pub static $group: &[&$crate::Boundary] = &[$(&$boundary),*];
            $(
                #[doc = concat!("Section ", $section, ": `", $says, "`")]
                pub static $boundary: $crate::Boundary = {
                    let index = BoundaryIndex::$boundary as usize;
                    assert!(index < $crate::MAX_BOUNDARIES);
                    let (margins, why): (&[i64], &str) = $crate::boundaries!(@reach $($margins, $why)?);
                    let (name, section, says) = ($name, $section, $says);
                    $crate::Boundary { index, name, section, says, margins, why }
                };
            )*
        )*
    };
}
