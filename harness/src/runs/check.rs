//! The gate proper: generated cases, with their echoes and twins.

use std::sync::Arc;

use super::folder::ledger::{Home, Ledger};
use super::folder::record::Record;
use super::folder::{load_or_warn, strays};
use super::gate::Gate;
use super::retest::Retest;
use super::round::{Item, Source};
use super::run::Run;
use super::stage::{Patience, Stage};
use crate::base::error::Error;
use crate::base::json::to_value;
use crate::model::any_kind::AnyKind;
use crate::model::case::Case;
use crate::model::evidence::run::{Duty, Plan};
use crate::model::evidence::{Claim, Evidence, Floors};
use crate::model::generate::{DEFAULT_SEED, Scope};
use crate::model::origin::Origin;
use crate::model::shard::Shard;
use crate::model::store::read::{CAMPAIGN_FILE, SUMMARY_FILE};
use crate::model::summary::Summary;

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

    fn echo(&self, item: &Item) -> Option<Case> {
        self.kind.echo(self.seed, item.index, &item.entry.case, &self.scope)
    }
}

/// What the output folder is to a check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Folder {
    /// A place for its findings, and no more.
    Findings,
    /// One that all commands share. It keeps a record there if it fails, or if there is one already.
    Shared,
    /// Its own: it keeps a record there, and answers for the failures that are saved there.
    Own,
}

impl Gate {
    pub(crate) fn check_in(&self, ledger: &Ledger, folder: Folder) -> Result<(), Error> {
        let seed = self.seed.unwrap_or(DEFAULT_SEED);
        self.begin(ledger, Plan::Check { seed, shard: self.shard }, self.check_duties());
        let saved = self.keep_check(ledger, folder)?;
        self.meet_reference()?.check_kinds(ledger, seed, (folder == Folder::Own).then_some(&saved))
    }

    fn cases_of(&self, kind: &AnyKind) -> u64 {
        self.cases.unwrap_or(kind.cases)
    }

    fn check_duties(&self) -> Vec<Duty> {
        let duty =
            |kind: &AnyKind| Duty { cases: Some(self.cases_of(kind)), ..self.duty(kind.name) };
        self.registry.select(&self.kinds).iter().flatten().map(duty).collect()
    }

    /// Goes through the kinds, and then through the `saved` failures that it answers for.
    fn check_kinds(
        &self,
        ledger: &Ledger,
        seed: u64,
        saved: Option<&Evidence>,
    ) -> Result<(), Error> {
        let kinds = self.registry.select(&self.kinds)?;
        ledger.book().run.duties = self.check_duties();
        let mut run = Run::open(self, ledger)?;
        let scope = run.greeting.scope;
        for (duty, kind) in ledger.book().run.duties.iter_mut().zip(&kinds) {
            let is_full = scope == Scope::default() && self.cases_of(kind) >= kind.cases;
            duty.floors = is_full.then(|| floors(kind, seed));
        }
        let (kinds, mut patience) = (run.served(kinds, seed)?, Patience::for_generated(self));
        let mut is_whole = true;
        for kind in &kinds {
            let count = self.shard.share_of(self.cases_of(kind));
            self.progress.begin(kind.name, Some(count));
            let source = Arc::new(Seeded { kind: kind.clone(), seed, shard: self.shard, scope });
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
        if let Some(saved) = saved.filter(|_| is_whole && !run.has_failed_fast()) {
            run.retest(saved, Retest::OfKinds(&kinds))?;
        }
        Ok(())
    }

    /// Has the check's record stand in for the last one's, and gives all that the folder knows.
    pub(super) fn keep_check(&self, ledger: &Ledger, folder: Folder) -> Result<Evidence, Error> {
        let warn = |warning| ledger.warn(warning);
        let home = match folder {
            Folder::Findings => return Ok(Evidence::default()),
            Folder::Shared if !self.out.join(SUMMARY_FILE).exists() => Home::CheckIfFailed,
            Folder::Shared | Folder::Own => Home::Check,
        };
        let (earlier, mut whole) = self.earlier_checks(&warn);
        if folder == Folder::Own {
            whole.strays.extend(strays(&self.out, &whole, &warn)?);
        }
        let earlier = earlier.replaced_by_a_check(&whole);
        ledger.book().keep(home(self.out.clone()), earlier).map(|()| whole)
    }

    /// What the folder's last check knew, and what all its records know.
    fn earlier_checks(&self, warn: &dyn Fn(String)) -> (Evidence, Evidence) {
        let earlier = load_or_warn(&self.out, SUMMARY_FILE, warn);
        let mut whole = load_or_warn(&self.out, CAMPAIGN_FILE, warn);
        whole.join(earlier.clone());
        (earlier, whole)
    }

    /// Leaves a check's summary in the output folder, where [`merge`](Self::merge) finds it.
    pub fn save_summary(&self, summary: &Summary) -> Result<(), Error> {
        // A summary that has been changed, or read from JSON, says what its evidence does not.
        let is_true_to = |it: &&Evidence| to_value(&it.summary(Claim::Run)) == to_value(summary);
        let mut record = match summary.evidence.as_deref().filter(is_true_to) {
            Some(evidence) => Record { evidence: evidence.clone(), cursor: None },
            None => Record::of_summary(summary, self.shard),
        };
        let (mut earlier, whole) = self.earlier_checks(&|warning| self.progress.announce(&warning));
        earlier.runs.retain(|id, _| !record.evidence.runs.contains_key(id));
        record.evidence.join(earlier.replaced_by_a_check(&whole));
        record.save(&self.out, SUMMARY_FILE, summary)
    }
}

fn floors(kind: &AnyKind, seed: u64) -> Floors {
    Floors {
        percentages: kind.floors.iter().map(|(rule, share)| (rule.name.into(), *share)).collect(),
        // The rarest margins are missed on some seeds, and that is no reason to fail someone's build.
        margins: seed == DEFAULT_SEED,
    }
}
