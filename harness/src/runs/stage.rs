//! Getting through a fixed number of cases, or giving up on an engine that wastes too much time.

use std::mem::take;
use std::ops::AddAssign;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::folder::ledger::Ledger;
use super::gate::Gate;
use super::round::{Backlog, Bounds, Source};
use super::run::Run;
use crate::base::error::Error;
use crate::kind::definition::AnyKind;
use crate::subjects::fault::Side;

/// An engine that hangs on every tenth case would take days to get through the gate. A run has
/// this many time-outs' worth of hangs and restarts to lose.
const TIMEOUTS_TO_LOSE: u32 = 12;
const LEAST_TO_LOSE: Duration = Duration::from_secs(120);
/// When that is spent each stage still has this, and an engine that answers nothing has no more.
const SHORT_PATIENCE: Duration = Duration::from_secs(10);

/// The cases of one kind that a run is to compare.
pub struct Stage {
    /// What the progress calls it.
    pub name: String,
    pub kind: AnyKind,
    pub source: Arc<dyn Source>,
    pub count: u64,
}

/// What some cases have cost.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Toll {
    /// The time that went on hangs and restarts.
    pub lost: Duration,
    /// How many were answered in time, rightly or not, and how many were not.
    pub answers: u64,
    pub losses: u64,
    /// How many of those were the reference's.
    pub losses_by_reference: u64,
}

impl AddAssign for Toll {
    fn add_assign(&mut self, other: Self) {
        self.lost += other.lost;
        self.answers += other.answers;
        self.losses += other.losses;
        self.losses_by_reference += other.losses_by_reference;
    }
}

/// The time that a run's stages may still lose.
#[derive(Default, Serialize, Deserialize)]
pub struct Patience {
    left: Duration,
    /// How long an engine may take to answer its first case of a stage, if that is limited.
    for_first_answer: Option<Duration>,
    /// Whether the engine has failed on everything.
    pub is_hopeless: bool,
    run: Toll,
    stage: Toll,
}

impl Patience {
    /// For stored cases, of which the first few say little about the rest.
    pub fn for_stored(gate: &Gate) -> Self {
        let left = gate.program_timeout().saturating_mul(TIMEOUTS_TO_LOSE).max(LEAST_TO_LOSE);
        Self { left, ..Self::default() }
    }

    /// For generated cases, of which the first are the easiest.
    pub fn for_generated(gate: &Gate) -> Self {
        let time_outs = gate.program_timeout().saturating_mul(10);
        let first = time_outs.clamp(SHORT_PATIENCE / 2, SHORT_PATIENCE);
        Self { for_first_answer: Some(first), ..Self::for_stored(gate) }
    }

    pub fn pay(&mut self, toll: Toll) {
        self.run += toll;
        self.stage += toll;
    }

    fn while_mute(&self) -> Option<Duration> {
        self.for_first_answer.filter(|_| self.stage.answers == 0)
    }

    /// How much more the stage may lose, unless it is to be given up.
    pub fn allowance(&self) -> Option<Duration> {
        let most = self.while_mute().unwrap_or(self.left.max(SHORT_PATIENCE));
        // One case alone may be the only one that the engine cannot do.
        let is_spent = self.stage.lost >= most && self.stage.losses > u64::from(!self.is_hopeless);
        (!is_spent).then(|| most.saturating_sub(self.stage.lost))
    }

    /// Ends the stage called `name`. It is an error if the whole run is to be given up.
    pub fn end_stage(&mut self, name: &str, is_whole: bool, ledger: &Ledger) -> Result<(), Error> {
        let is_mute = self.while_mute().is_some();
        let is_reference = 2 * self.run.losses_by_reference > self.run.losses;
        let side = if is_reference { Side::Reference } else { Side::Engine };
        self.left = self.left.saturating_sub(take(&mut self.stage).lost);
        if !is_whole {
            let why = match is_mute {
                true => format!("{side} answered none of its first cases"),
                false => format!("{side}'s hangs and restarts were taking too long"),
            };
            ledger.book().run.shortfalls.push(format!("{name}: stopped early, because {why}"));
        }
        let has_never_answered = !is_whole && is_mute && self.run.answers == 0;
        if std::mem::replace(&mut self.is_hopeless, has_never_answered) && has_never_answered {
            let why = format!("stopped early, because {side} has answered no case of two kinds");
            return Err(Error::Unverified(why));
        }
        Ok(())
    }
}

impl Run<'_> {
    /// Compares `count` items, unless the run ends first. It says no if `patience` does.
    pub fn stage(
        &mut self,
        name: &str,
        source: &Arc<dyn Source>,
        count: u64,
        patience: &mut Patience,
    ) -> Result<bool, Error> {
        let (mut backlog, mut is_whole) = (Backlog::new(0..count), true);
        self.is_hopeless = patience.is_hopeless;
        while is_whole && backlog.len() > 0 && self.goes_on()? {
            match patience.allowance() {
                None => is_whole = false,
                may_lose => {
                    let bounds = Bounds { may_lose, ..Bounds::default() };
                    let compared = self.compare(source, &mut backlog, bounds);
                    patience.pay(self.end_round(compared)?);
                }
            }
        }
        patience.end_stage(name, is_whole, self.ledger).map(|()| is_whole)
    }
}
