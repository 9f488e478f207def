//! A check of every case of a finite domain, in place of a sample.

use std::sync::Arc;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Item, Source};
use super::run::Run;
use super::stage::Stage;
use crate::base::error::Error;
use crate::edit::draws::DEFAULT_SEED;
use crate::evidence::run::{Duty, Plan};
use crate::evidence::shard::Shard;
use crate::kind::case::Case;
use crate::kind::definition::AnyKind;
use crate::kind::finite::{DomainId, FiniteDomain};
use crate::kind::origin::Origin;

/// One shard of a domain.
struct Enumerated {
    domain: FiniteDomain<Case>,
    shard: Shard,
}

impl Source for Enumerated {
    fn item(&self, number: u64) -> Result<Item, Error> {
        let index = self.shard.index(number);
        let entry = self.domain.case(index).expect("a shard ends with its domain").into();
        Ok(Item { entry, index, stored_bytes: None, is_mutation: false })
    }

    fn origin(&self, number: u64) -> Origin {
        let (index, name) = (self.shard.index(number), self.domain.name());
        Origin::Stored(format!("case {index} of the domain {name}"))
    }

    fn is_sample(&self) -> bool {
        false
    }
}

impl Gate {
    pub(super) fn begin_exhaust(&self, ledger: &Ledger, name: &str) -> Result<(), Error> {
        // Even a run that is refused takes the place of the folder's last pass.
        let found = self.domain(name);
        let (id, duties) = match &found {
            Ok((kind, domain)) => {
                let cases = Some(self.cases_in(domain));
                (DomainId::of(domain), vec![Duty { cases, ..Duty::new(kind.name, true) }])
            }
            Err(_) => Default::default(),
        };
        self.enter_folder(ledger, false)?;
        self.begin(ledger, Plan::Exhaust { domain: id, shard: self.shard }, duties)?;
        found.map(drop)
    }

    pub(super) fn meet_for_domain(&self, name: &str) -> Result<Self, Error> {
        let (kind, _) = self.domain(name)?;

        let gate = self.meet_reference()?.kinds([kind.name]);
        if !gate.registry.kind(kind.name).is_ok_and(|theirs| !theirs.is_foreign) {
            return Err(Error::Unverified(format!(
                "the reference brings kinds of its own, and the domain's `{}` is not among them",
                kind.name
            )));
        }
        Ok(gate)
    }

    pub(super) fn open_domain<'a>(
        &'a self,
        ledger: &'a Ledger,
        name: &str,
    ) -> Result<(Run<'a>, Vec<Stage>), Error> {
        let ((kind, domain), run) = (self.domain(name)?, Run::open(self, ledger)?);
        let (name, count) = (domain.name().to_owned(), self.shard.share_of(self.cases_in(&domain)));
        let source = Arc::new(Enumerated { domain, shard: self.shard });
        let stage = run.served(vec![kind], DEFAULT_SEED)?.pop().map(|kind| Stage {
            name,
            kind,
            source,
            count,
        });
        Ok((run, Vec::from_iter(stage)))
    }

    /// The domain called `name`, if it is of a kind that was asked for.
    fn domain(&self, name: &str) -> Result<(AnyKind, FiniteDomain<Case>), Error> {
        self.registry.select(&self.kinds)?;
        let (kind, domain) = self.registry.domain(name)?;
        match self.kinds.iter().find(|asked| *asked != kind.name) {
            Some(other) => Err(Error::Usage(format!(
                "the domain `{name}` has cases of `{}`, and none of `{other}`",
                kind.name
            ))),
            None => Ok((kind, domain)),
        }
    }

    fn cases_in(&self, domain: &FiniteDomain<Case>) -> u64 {
        self.cases.unwrap_or(u64::MAX).min(domain.count())
    }
}
