//! How a law says which steps of its working bear on a field of its outcome.

use crate::{Boundary, Rule, Value};

/// One step of a reference's working.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A rule fired with these values.
    Fired(&'static Rule, &'a [(&'static str, Value)]),
    /// Both sides of a boundary had this value.
    Met(&'static Boundary, i64),
}

impl Event<'_> {
    /// The section of the law's page that states it.
    pub fn section(self) -> &'static str {
        match self {
            Self::Fired(rule, _) => rule.section,
            Self::Met(boundary, _) => boundary.section,
        }
    }

    /// Whether one of these rules fired.
    pub fn fires(self, rules: &[&Rule]) -> bool {
        matches!(self, Self::Fired(rule, _) if rules.contains(&rule))
    }

    /// Whether one of these boundaries was met.
    pub fn meets(self, boundaries: &[&Boundary]) -> bool {
        matches!(self, Self::Met(boundary, _) if boundaries.contains(&boundary))
    }

    /// The rule's value of this name, if it has one.
    pub fn value(self, name: &str) -> Option<Value> {
        let Self::Fired(_, values) = self else { return None };
        values.iter().find(|(its_name, _)| *its_name == name).map(|&(_, value)| value)
    }
}

/// The field that is to be explained, as seen from a step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Question<'a> {
    /// The last name of the field's path: `nodes` for `[3].nodes[0]`. It is empty where the
    /// working is wanted as a whole.
    pub field: &'a str,
    /// The indices that follow that name, where they are known.
    pub indices: &'a [usize],
    /// Whether the step is of the frame before the field's.
    pub is_frame_before: bool,
}

impl<'a> Question<'a> {
    /// About a step of the field's own frame.
    pub fn new(field: &'a str, indices: &'a [usize]) -> Self {
        Self { field, indices, is_frame_before: false }
    }

    /// The same, about a step of the frame before.
    #[must_use]
    pub fn a_frame_before(self) -> Self {
        Self { is_frame_before: true, ..self }
    }
}

/// What a step has to do with a field. Where several fields differ, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Bearing {
    /// Nothing. Only the full working has it.
    Aside,
    /// It says how to read other steps, and is shown if any are.
    Context,
    /// It is one of a great many, which are summed up in a line.
    InnerLoop,
    /// It may matter. It is shown, but only a sample if it recurs.
    Possible,
    /// It goes into the field, and is shown each time.
    Direct,
}

impl Bearing {
    /// [`Direct`](Self::Direct) or [`Aside`](Self::Aside).
    pub fn direct_if(bears: bool) -> Self {
        if bears { Self::Direct } else { Self::Aside }
    }
}
