//! The gate proper: generated cases, with their echoes and twins.

use std::sync::Arc;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Item, Source};
use super::run::Run;
use super::stage::{Patience, Stage};
use crate::base::error::Error;
use crate::edit::draws::DEFAULT_SEED;
use crate::evidence::Floors;
use crate::evidence::run::{Duty, Ending, Plan};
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

/// When a check runs the cases that are saved in its folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SavedCases {
    /// After its own, if the user chose the folder.
    IfNamed,
    /// Before its own, which it then leaves if one fails.
    First,
}

impl Gate {
    pub(crate) fn check_in(&self, ledger: &Ledger, saved: SavedCases) -> Result<(), Error> {
        let seed = self.seed.unwrap_or(DEFAULT_SEED);
        self.enter_folder(ledger, false)?;
        self.begin(ledger, Plan::Check { seed, shard: self.shard }, self.check_duties())?;
        self.meet_sides()?.check_kinds(ledger, seed, saved)
    }

    fn cases_of(&self, kind: &AnyKind) -> u64 {
        self.cases.unwrap_or(kind.cases)
    }

    fn check_duties(&self) -> Vec<Duty> {
        let duty =
            |kind: &AnyKind| Duty { cases: Some(self.cases_of(kind)), ..self.duty(kind.name) };
        self.registry.select(&self.kinds).iter().flatten().map(duty).collect()
    }

    fn check_kinds(&self, ledger: &Ledger, seed: u64, saved: SavedCases) -> Result<(), Error> {
        let kinds = self.registry.select(&self.kinds)?;
        ledger.book().run.duties = self.check_duties();
        let mut run = Run::open(self, ledger)?;
        let scope = run.greeting.scope.clone();
        for (duty, kind) in ledger.book().run.duties.iter_mut().zip(&kinds) {
            let is_full = scope.is_whole() && self.cases_of(kind) >= kind.cases;
            duty.floors = is_full.then(|| floors(kind, seed));
            let required = kind.labels.iter().filter(|label| label.share > 0.0);
            duty.shares = required.map(|label| (label.name.clone(), label.share)).collect();
        }
        let (kinds, mut patience) = (run.served(kinds, seed)?, Patience::for_generated(self));
        if saved == SavedCases::First {
            run.retest(&self.watch())?;
            run.run_regressions(&Vec::from_iter(kinds.iter().map(|kind| kind.name)))?;
            if !run.triage.findings.is_empty() {
                ledger.book().run.ending = Ending::FailedFast;
                return Ok(());
            }
        }
        let mut is_whole = true;
        for kind in &kinds {
            let count = self.shard.share_of(self.cases_of(kind));
            self.progress.begin(kind.name, Some(count));
            let source = Arc::new(Seeded {
                kind: kind.clone(),
                seed,
                shard: self.shard,
                scope: scope.clone(),
            });
            let stage = run.stage(kind.name, source, count, &mut patience)?;
            let has_never_answered = stage == Stage::Mute && run.answers_and_losses().0 == 0;
            if has_never_answered && run.is_hopeless {
                let side = run.losing_side();
                return Err(Error::Unverified(format!(
                    "stopped early, because {side} has answered no case of two kinds"
                )));
            }
            run.is_hopeless = has_never_answered;
            is_whole &= stage == Stage::Done;
        }
        if saved == SavedCases::IfNamed && self.is_out_named && is_whole && !run.has_failed_fast() {
            run.retest(&self.watch())?;
        }
        Ok(())
    }
}

fn floors(kind: &AnyKind, seed: u64) -> Floors {
    Floors {
        percentages: kind.floors.iter().map(|(rule, share)| (rule.name.into(), *share)).collect(),
        // The rarest margins are missed on some seeds, and that is no reason to fail someone's build.
        margins: seed == DEFAULT_SEED,
    }
}
