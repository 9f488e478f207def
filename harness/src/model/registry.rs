//! The list of kinds that a run, or a whole command line, knows.

use std::any::Any;
use std::sync::Arc;

use itertools::Itertools;

use super::any_kind::{AnyKind, KindRef};
use super::kind::Kind;
use crate::base::error::Error;
use crate::base::text::one_line;

/// Kinds of case, and the outside judges that go with them.
#[derive(Clone, Default)]
pub struct Registry {
    pub(crate) kinds: Vec<KindRef>,
    /// What the layers above keep with the kinds, and find again by its type.
    pub(crate) extensions: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Registry {
    /// A registry of the one kind `K`.
    pub fn of<K: Kind>() -> Self {
        Self::default().with::<K>()
    }

    /// Adds the kind `K`.
    ///
    /// # Panics
    /// If a kind of the same name is listed already.
    #[must_use]
    pub fn with<K: Kind>(mut self) -> Self {
        assert!(self.kind(K::NAME).is_err(), "two kinds are named `{}`", K::NAME);
        self.kinds.push(AnyKind::of::<K>());
        self
    }

    /// The names of the kinds, in order.
    pub fn kind_names(&self) -> Vec<&'static str> {
        self.kinds.iter().map(|kind| kind.name).collect()
    }

    /// The name and the mistake of each canary.
    pub fn canaries(&self) -> Vec<(&'static str, &'static str)> {
        self.kinds.iter().flat_map(|kind| (kind.canaries)()).unique_by(|&(name, _)| name).collect()
    }

    /// The name and the text of each built-in example.
    pub fn examples(&self) -> Vec<(&'static str, &'static str)> {
        self.kinds.iter().flat_map(|kind| kind.examples).copied().collect()
    }

    pub(crate) fn kind(&self, name: &str) -> Result<KindRef, String> {
        self.kinds.iter().copied().find(|kind| kind.name == name).ok_or_else(|| {
            let known = self.kind_names().join(", ");
            format!("unknown kind `{}`, expected one of {known}", one_line(name, 60))
        })
    }

    /// The kinds named, in this registry's order; all of them if none is named.
    pub(crate) fn select(&self, names: &[String]) -> Result<Vec<KindRef>, Error> {
        names.iter().try_for_each(|name| self.kind(name).map(drop)).map_err(Error::Usage)?;
        let named = |kind: &KindRef| names.is_empty() || names.iter().any(|name| name == kind.name);
        Ok(self.kinds.iter().copied().filter(named).collect())
    }
}
