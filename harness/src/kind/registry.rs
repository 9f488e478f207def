//! The list of kinds that a run, or a whole command line, knows.

use std::any::Any;
use std::sync::Arc;

use itertools::Itertools;

use super::definition::AnyKind;
use super::law::Kind;
use super::log_format::LogFormat;
use crate::base::error::Error;
use crate::base::text::one_line;

/// Kinds of case, and the outside judges that go with them.
#[derive(Clone, Default)]
pub struct Registry {
    pub(crate) kinds: Vec<AnyKind>,
    /// What the layers above keep with the kinds, and find again by its type.
    pub(crate) extensions: Vec<Arc<dyn Any + Send + Sync>>,
    pub(crate) logs: Option<Arc<dyn LogFormat>>,
    /// The kind of a logged tick, which is generated only where it is named.
    logged_kind: Option<&'static str>,
    /// Whether a kind that is not listed is read as a program's own.
    takes_any_kind: bool,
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
    pub fn with<K: Kind>(self) -> Self {
        self.with_kind(AnyKind::of::<K>())
    }

    /// Like [`with`](Self::with), for a kind that is a value, such as a [`Property`](crate::Property).
    #[must_use]
    pub fn with_kind(mut self, kind: impl Into<AnyKind>) -> Self {
        let kind = kind.into();
        assert!(!self.kind_names().contains(&kind.name), "two kinds are named `{}`", kind.name);
        self.kinds.push(kind);
        self
    }

    /// Has `audit` read these logs, and any command that takes a case take one too. It adds their
    /// kind, whose cases are generated only where that kind is named.
    #[must_use]
    pub fn with_logs(self, format: impl LogFormat) -> Self {
        let kind = format.kind();
        Self { logged_kind: Some(kind.name), logs: Some(Arc::new(format)), ..self }.with_kind(kind)
    }

    pub(crate) fn log_format(&self) -> Result<&Arc<dyn LogFormat>, Error> {
        self.logs.as_ref().ok_or_else(|| Error::Usage("these kinds have no logs".to_owned()))
    }

    /// The names of the kinds, in order.
    pub fn kind_names(&self) -> Vec<&'static str> {
        self.kinds.iter().map(|kind| kind.name).collect()
    }

    /// The name and the mistake of each canary.
    pub fn canaries(&self) -> Vec<(&'static str, &'static str)> {
        self.kinds
            .iter()
            .flat_map(|kind| kind.canaries.iter().copied())
            .unique_by(|&(name, _)| name)
            .collect()
    }

    /// The name and the text of each built-in example.
    pub fn examples(&self) -> Vec<(&'static str, &'static str)> {
        self.kinds.iter().flat_map(|kind| kind.examples).copied().collect()
    }

    pub(crate) fn kind(&self, name: &str) -> Result<&AnyKind, String> {
        self.kinds_and_games().find(|kind| kind.name == name).ok_or_else(|| {
            let known = self.kind_names().join(", ");
            format!("unknown kind `{}`, expected one of {known}", one_line(name, 60))
        })
    }

    /// Any program may turn out to simulate, so that kind is always known.
    fn kinds_and_games(&self) -> impl Iterator<Item = &AnyKind> {
        self.kinds.iter().chain([AnyKind::of_programs_games()])
    }

    /// Its only kind, if that is a simulation. A program that simulates can stand for it.
    pub(crate) fn only_simulation(&self) -> Option<&AnyKind> {
        self.kinds.iter().exactly_one().ok().filter(|kind| kind.simulated.is_some())
    }

    /// The registry in which to read a vector of a program's own kind, with that program or without.
    pub(crate) fn for_foreign_kinds(&self) -> Self {
        let kinds = self.kinds.iter().filter(|kind| kind.is_foreign).cloned().collect();
        Self { kinds, takes_any_kind: true, ..Self::default() }
    }

    /// The kind of a stored case.
    pub(crate) fn stored_kind(&self, name: &str) -> Result<AnyKind, String> {
        match self.kind(name) {
            Err(_) if self.takes_any_kind => AnyKind::foreign(name, None),
            Err(unknown) => Err(unknown + "; a kind of a program's own needs --against"),
            Ok(kind) => Ok(kind.clone()),
        }
    }

    /// The kinds named, in this registry's order; the usual ones if none is named.
    pub(crate) fn select(&self, names: &[String]) -> Result<Vec<AnyKind>, Error> {
        names.iter().try_for_each(|name| self.kind(name).map(drop)).map_err(Error::Usage)?;
        let named = |kind: &&AnyKind| match names {
            [] => self.logged_kind != Some(kind.name),
            names => names.iter().any(|name| name == kind.name),
        };
        let known = self.kinds_and_games().take(self.kinds.len() + usize::from(!names.is_empty()));
        Ok(known.filter(named).unique_by(|kind| kind.name).cloned().collect())
    }
}
