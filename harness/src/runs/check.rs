//! The gate proper: generated cases, with their echoes and twins.

use std::sync::Arc;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Item, Source};
use super::run::Run;
use super::stage::Stage;
use crate::base::error::Error;
use crate::edit::draws::DEFAULT_SEED;
use crate::evidence::Floors;
use crate::evidence::run::{Duty, Plan};
use crate::evidence::shard::Shard;
use crate::kind::case::Case;
use crate::kind::definition::AnyKind;
use crate::kind::origin::Origin;
use crate::kind::scope::Scope;

/// One shard of a kind's seeded cases.
#[derive(Clone)]
pub(crate) struct Seeded {
    pub kind: AnyKind,
    pub seed: u64,
    pub shard: Shard,
    pub scope: Scope,
}

impl Source for Seeded {
    fn item(&self, number: u64) -> Result<Item, Error> {
        let index = self.shard.index(number);
        let entry = self.kind.seeded(self.seed, index, &self.scope)?.into();
        Ok(Item { entry, index, stored_bytes: None, is_mutation: false })
    }

    fn origin(&self, number: u64) -> Origin {
        Origin::seeded(self.seed, self.shard.index(number))
    }

    fn seeded(&self) -> Option<&Self> {
        Some(self)
    }

    fn echo(&self, item: &Item) -> Option<Case> {
        item.entry.case.echo(self.seed, item.index, &self.scope)
    }
}

impl Run<'_> {
    /// The seeded cases of those of `kinds` that both sides list, so many of each.
    pub(super) fn seeded_stages(
        &self,
        kinds: Vec<AnyKind>,
        count: impl Fn(&AnyKind) -> u64,
    ) -> Result<Vec<Stage>, Error> {
        let seed = self.ledger.book().run.plan.seed().expect("the plan has a seed");
        let (shard, scope) = (self.gate.shard, &self.greeting.scope);
        let stage = |kind: AnyKind| Stage {
            name: kind.name.to_owned(),
            count: count(&kind),
            source: Arc::new(Seeded { kind: kind.clone(), seed, shard, scope: scope.clone() }),
            kind,
        };
        Ok(self.served(kinds, seed)?.into_iter().map(stage).collect())
    }
}

impl Gate {
    pub(super) fn begin_check(&self, ledger: &Ledger) -> Result<(), Error> {
        let seed = self.seed.unwrap_or(DEFAULT_SEED);
        self.enter_folder(ledger, false)?;
        self.begin(ledger, Plan::Check { seed, shard: self.shard }, self.check_duties())
    }

    fn cases_of(&self, kind: &AnyKind) -> u64 {
        self.cases.unwrap_or(kind.cases)
    }

    fn check_duties(&self) -> Vec<Duty> {
        let duty =
            |kind: &AnyKind| Duty { cases: Some(self.cases_of(kind)), ..self.duty(kind.name) };
        self.registry.select(&self.kinds).iter().flatten().map(duty).collect()
    }

    pub(super) fn open_check<'a>(
        &'a self,
        ledger: &'a Ledger,
    ) -> Result<(Run<'a>, Vec<Stage>), Error> {
        let kinds = self.registry.select(&self.kinds)?;
        ledger.book().run.duties = self.check_duties();
        let (run, seed) = (Run::open(self, ledger)?, self.seed.unwrap_or(DEFAULT_SEED));
        for (duty, kind) in ledger.book().run.duties.iter_mut().zip(&kinds) {
            let is_full = run.greeting.scope.is_whole() && self.cases_of(kind) >= kind.cases;
            duty.floors = is_full.then(|| floors(kind, seed));
            let required = kind.labels.iter().filter(|label| label.share > 0.0);
            duty.shares = required.map(|label| (label.name.clone(), label.share)).collect();
        }
        let stages = run.seeded_stages(kinds, |kind| self.shard.share_of(self.cases_of(kind)))?;
        Ok((run, stages))
    }
}

fn floors(kind: &AnyKind, seed: u64) -> Floors {
    Floors {
        percentages: kind.floors.iter().map(|(rule, share)| (rule.name.into(), *share)).collect(),
        // The rarest margins are missed on some seeds, and that is no reason to fail someone's build.
        margins: seed == DEFAULT_SEED,
    }
}
