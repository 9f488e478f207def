//! A setting of a case, of whose values an engine may have only some.

use crate::Scope;

/// A setting, with its values as the law's types have them and as a case file spells them.
pub struct Setting<T: 'static> {
    pub name: &'static str,
    /// The default comes first.
    pub values: &'static [T],
    pub spellings: &'static [&'static str],
}

impl Setting<bool> {
    /// A rule that is off by default.
    pub const fn switch(name: &'static str) -> Self {
        Self { name, values: &[false, true], spellings: &["false", "true"] }
    }
}

impl<T: Copy + PartialEq> Setting<T> {
    /// Its entry in [`Kind::CHOICES`](crate::Kind::CHOICES).
    pub const fn choice(&self) -> (&'static str, &'static [&'static str]) {
        (self.name, self.spellings)
    }

    /// Whether the engine has this value.
    pub fn fits(&self, value: T, scope: &Scope) -> bool {
        let mut known = self.values.iter().zip(self.spellings);
        known.any(|(&known, spelling)| known == value && scope.allows(self.name, spelling))
    }

    /// Whether a generator may use this value. Where no value fits, it may use any.
    pub fn is_open(&self, value: T, scope: &Scope) -> bool {
        self.fits(value, scope) || !self.values.iter().any(|&other| self.fits(other, scope))
    }

    /// The values that a generator may use. There is at least one.
    pub fn open(&self, scope: &Scope) -> Vec<T> {
        self.values.iter().copied().filter(|&value| self.is_open(value, scope)).collect()
    }

    /// The value if a generator may use it, and otherwise the first that it may.
    pub fn kept(&self, value: T, scope: &Scope) -> T {
        if self.is_open(value, scope) { value } else { self.open(scope)[0] }
    }
}
