//! A kind's own numbers for its rules and boundaries.
//!
//! Each call of `rules!` counts from 0, so rules from two calls have the same indices. Here a rule
//! that the kind lists gets a number that no other rule has.

use std::ptr;

use itertools::Itertools;
use twinstep_observe::{Boundary, MAX_BOUNDARIES, MAX_RULES, Rule};

pub struct Numbering<T: 'static> {
    /// What the kind lists, in its order.
    pub listed: &'static [&'static T],
    /// Which of those has each number.
    owners: Vec<Option<&'static T>>,
    /// Those whose index was taken, and the number that each has instead.
    moved: Vec<(&'static T, usize)>,
}

pub trait Numbered: PartialEq {
    fn index(&self) -> usize;
    fn name(&self) -> &'static str;
}

impl Numbered for Rule {
    fn index(&self) -> usize {
        self.index
    }

    fn name(&self) -> &'static str {
        self.name
    }
}

impl Numbered for Boundary {
    fn index(&self) -> usize {
        self.index
    }

    fn name(&self) -> &'static str {
        self.name
    }
}

impl Numbering<Rule> {
    pub fn of_rules(listed: &'static [&'static Rule]) -> Self {
        Self::new(listed, MAX_RULES)
    }
}

impl Numbering<Boundary> {
    pub fn of_boundaries(listed: &'static [&'static Boundary]) -> Self {
        Self::new(listed, MAX_BOUNDARIES)
    }
}

impl<T: Numbered> Numbering<T> {
    fn new(listed: &'static [&'static T], numbers: usize) -> Self {
        let mut this = Self { listed, owners: vec![None; numbers], moved: Vec::new() };
        for &item in listed {
            this.owners.get_mut(item.index()).map(|owner| owner.get_or_insert(item));
        }
        for &item in listed {
            if this.number(item).is_none()
                && let Some(free) = this.owners.iter().rposition(Option::is_none)
            {
                this.owners[free] = Some(item);
                this.moved.push((item, free));
            }
        }
        this
    }

    /// The number of `item`. One that is not listed has none if a listed one has its index.
    #[inline]
    pub fn number(&self, item: &T) -> Option<usize> {
        match self.owners.get(item.index()) {
            Some(Some(owner)) if !ptr::eq(*owner, item) => self.number_by_value(item),
            Some(_) => Some(item.index()),
            None => self.number_by_value(item),
        }
    }

    /// A `const` has no one address.
    #[cold]
    fn number_by_value(&self, item: &T) -> Option<usize> {
        if self.owners.get(item.index()) == Some(&Some(item)) {
            return Some(item.index());
        }
        self.moved.iter().find(|(moved, _)| *moved == item).map(|&(_, number)| number)
    }

    /// Why the listed ones cannot all be counted apart, if they cannot. `what` is their plural.
    pub fn problem(&self, what: &str) -> Option<String> {
        let mut pairs = self.listed.iter().tuple_combinations();
        if let Some((first, _)) = pairs.find(|(a, b)| a.name() == b.name() && a != b) {
            return Some(format!("two {what} are named `{}`; rename one", first.name()));
        }
        let is_too_many = self.listed.iter().any(|item| self.number(item).is_none());
        is_too_many.then(|| format!("it lists too many {what}: at most {}", self.owners.len()))
    }
}
