//! The runs that generate their cases. Each begins its record, meets its sides and opens its stages,
//! on one machine or on many.

use std::time::Duration;

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::run::Run;
use super::stage::{Patience, Stage};
use crate::base::error::Error;
use crate::evidence::run::Ending;

#[derive(Clone, PartialEq, Eq)]
pub enum Goal {
    /// It runs the folder's saved cases after its own, if the user chose the folder.
    Check,
    /// A check that runs the saved cases before its own, which it leaves if one fails.
    Test,
    /// A check of the domain with this name.
    Exhaust(String),
    Fuzz(Duration),
}

impl Gate {
    pub(crate) fn pursue(&self, goal: &Goal, ledger: &Ledger) -> Result<(), Error> {
        self.begin_record(goal, ledger)?;
        let gate = self.meet_for(goal)?;
        let (mut run, stages) = gate.open_stages(goal, ledger)?;
        run.run_known_cases()?;
        match goal {
            Goal::Fuzz(duration) => run.campaign(&stages, *duration),
            _ => run.check(&stages, goal),
        }
    }

    /// Takes the folder, and opens the run's record.
    pub(super) fn begin_record(&self, goal: &Goal, ledger: &Ledger) -> Result<(), Error> {
        match goal {
            Goal::Check | Goal::Test => self.begin_check(ledger),
            Goal::Exhaust(domain) => self.begin_exhaust(ledger, domain),
            Goal::Fuzz(_) => self.begin_campaign(ledger),
        }
    }

    /// This gate, with the kinds that its sides have between them.
    pub(super) fn meet_for(&self, goal: &Goal) -> Result<Self, Error> {
        match goal {
            Goal::Exhaust(domain) => self.meet_for_domain(domain),
            _ => self.meet_sides(),
        }
    }

    pub(super) fn open_stages<'a>(
        &'a self,
        goal: &Goal,
        ledger: &'a Ledger,
    ) -> Result<(Run<'a>, Vec<Stage>), Error> {
        match goal {
            Goal::Check | Goal::Test => self.open_check(ledger),
            Goal::Exhaust(domain) => self.open_domain(ledger, domain),
            Goal::Fuzz(_) => self.open_campaign(ledger),
        }
    }
}

impl Run<'_> {
    fn check(&mut self, stages: &[Stage], goal: &Goal) -> Result<(), Error> {
        let gate = self.gate;
        if *goal == Goal::Test {
            self.retest(&gate.watch())?;
            self.run_regressions(&Vec::from_iter(stages.iter().map(|stage| stage.kind.name)))?;
            if !self.triage.findings.is_empty() {
                self.ledger.book().run.ending = Ending::FailedFast;
                return Ok(());
            }
        }
        let (mut patience, mut is_whole) = (Patience::for_generated(gate), true);
        for Stage { name, kind, source, count } in stages {
            gate.progress.begin(name, Some(*count));
            is_whole &= self.stage(kind.name, source, *count, &mut patience)?;
        }
        if *goal != Goal::Test && gate.is_out_named && is_whole && !self.has_failed_fast() {
            self.retest(&gate.watch())?;
        }
        Ok(())
    }
}
