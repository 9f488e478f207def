//! Sets of cases that are small enough to be compared one and all.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::case::Case;
use super::definition::AnyKind;
use super::registry::Registry;
use crate::base::digest::fingerprint;
use crate::base::error::Error;
use crate::base::text::one_line;

/// A numbered set of a kind's cases, all of which [`Gate::exhaust`](crate::Gate::exhaust) and
/// `check --exhaust` compare. A kind lists its own in [`Kind::domains`](crate::Kind::domains).
///
/// ```
/// use twinstep_harness::FiniteDomain;
///
/// let pairs = FiniteDomain::new("bytes", "every pair of bytes", 1 << 16, |index| {
///     (index as u16).to_be_bytes()
/// });
/// assert_eq!(pairs.case(258), Some([1, 2]));
/// assert_eq!(pairs.case(pairs.count()), None);
/// ```
pub struct FiniteDomain<C> {
    name: &'static str,
    description: String,
    count: u64,
    case: Box<dyn Fn(u64) -> C + Send + Sync>,
}

impl<C: 'static> FiniteDomain<C> {
    /// The domain of `case(0)` to `case(count - 1)`. Each must be valid, and depend on its index alone.
    /// No other domain of a registry may have this `name`. The `description` is one line.
    pub fn new(
        name: &'static str,
        description: impl Into<String>,
        count: u64,
        case: impl Fn(u64) -> C + Send + Sync + 'static,
    ) -> Self {
        Self { name, description: description.into(), count, case: Box::new(case) }
    }

    /// What `--exhaust` calls it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Which cases it has, in a line.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// How many cases it has.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The case with this index, unless that is past the last.
    pub fn case(&self, index: u64) -> Option<C> {
        (index < self.count).then(|| (self.case)(index))
    }

    pub(crate) fn map<D: 'static>(self, convert: fn(C) -> D) -> FiniteDomain<D> {
        let Self { name, description, count, case } = self;
        FiniteDomain::new(name, description, count, move |index| convert(case(index)))
    }
}

impl<C> fmt::Debug for FiniteDomain<C> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// What a record knows a domain by.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DomainId {
    pub name: String,
    pub cases: u64,
    /// Of its description and a sample of its cases, since another build may have changed them.
    pub fingerprint: String,
}

impl DomainId {
    pub fn of(domain: &FiniteDomain<Case>) -> Self {
        const SAMPLE: u128 = 101;
        let last = u128::from(domain.count.saturating_sub(1));
        let sample = (0..=SAMPLE).filter_map(|at| domain.case((last * at / SAMPLE) as u64));
        let text = sample.fold(domain.description.clone(), |text, case| text + &case.to_json());
        Self { name: domain.name.to_owned(), cases: domain.count, fingerprint: fingerprint(text) }
    }
}

impl Registry {
    /// Every domain, with its kind.
    pub(crate) fn domains(&self) -> Vec<(AnyKind, FiniteDomain<Case>)> {
        let of_kind = |kind: &AnyKind| {
            Vec::from_iter((kind.domains)().into_iter().map(|domain| (kind.clone(), domain)))
        };
        self.kinds.iter().flat_map(of_kind).collect()
    }

    pub(crate) fn domain(&self, name: &str) -> Result<(AnyKind, FiniteDomain<Case>), Error> {
        let (mut named, others): (Vec<_>, Vec<_>) =
            self.domains().into_iter().partition(|(_, domain)| domain.name == name);
        let name = one_line(name, 60);
        let others = itertools::join(others.iter().map(|(_, domain)| domain.name), ", ");
        Err(Error::Usage(match named.len() {
            1 => return Ok(named.remove(0)),
            0 if others.is_empty() => format!("unknown domain `{name}`: these kinds have none"),
            0 => format!("unknown domain `{name}`, expected one of {others}"),
            _ => format!("more than one domain is named `{name}`"),
        }))
    }
}
