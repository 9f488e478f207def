//! Getting through a fixed number of cases, or giving up on an engine that wastes too much time.

use std::sync::Arc;
use std::time::Duration;

use super::gate::Gate;
use super::round::{Backlog, Bounds, Source};
use super::run::Run;
use crate::base::error::Error;

/// An engine that hangs on every tenth case would take days to get through the gate. A run has
/// this many time-outs' worth of hangs and restarts to lose.
const TIMEOUTS_TO_LOSE: u32 = 12;
const LEAST_TO_LOSE: Duration = Duration::from_secs(120);
/// When that is spent each stage still has this, and an engine that answers nothing has no more.
const SHORT_PATIENCE: Duration = Duration::from_secs(10);

/// How a stage ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Done,
    /// The engine lost too much time.
    Wasteful,
    /// The engine answered no case at all.
    Mute,
}

/// The time that a run's stages may still lose.
pub struct Patience {
    left: Duration,
    /// How long an engine may take to answer its first case of a stage, if that is limited.
    for_first_answer: Option<Duration>,
}

impl Patience {
    /// For stored cases, of which the first few say little about the rest.
    pub fn for_stored(gate: &Gate) -> Self {
        let left = gate.program_timeout().saturating_mul(TIMEOUTS_TO_LOSE).max(LEAST_TO_LOSE);
        Self { left, for_first_answer: None }
    }

    /// For generated cases, of which the first are the easiest.
    pub fn for_generated(gate: &Gate) -> Self {
        let time_outs = gate.program_timeout().saturating_mul(10);
        let first = time_outs.clamp(SHORT_PATIENCE / 2, SHORT_PATIENCE);
        Self { for_first_answer: Some(first), ..Self::for_stored(gate) }
    }
}

impl Run<'_> {
    /// Compares `count` items, unless the run ends first or `patience` does.
    pub fn stage(
        &mut self,
        name: &str,
        source: Arc<dyn Source>,
        count: u64,
        patience: &mut Patience,
    ) -> Result<Stage, Error> {
        let (mut backlog, mut lost) = (Backlog::new(0..count), Duration::ZERO);
        let (before, mut stage) = (self.answers_and_losses(), Stage::Done);
        while backlog.len() > 0 && self.goes_on()? {
            let (answers, losses) = self.answers_and_losses();
            let when_mute = patience.for_first_answer.filter(|_| answers == before.0);
            let may_lose = when_mute.unwrap_or(patience.left.max(SHORT_PATIENCE));
            // One case alone may be the only one that the engine cannot do.
            if lost >= may_lose && losses - before.1 > u64::from(!self.is_hopeless) {
                stage = if when_mute.is_some() { Stage::Mute } else { Stage::Wasteful };
                break;
            }
            let may_lose = Some(may_lose.saturating_sub(lost));
            lost += self.round(&source, &mut backlog, Bounds { may_lose, ..Bounds::default() })?;
        }
        patience.left = patience.left.saturating_sub(lost);
        let side = self.losing_side();
        let why = match stage {
            Stage::Done => return Ok(stage),
            Stage::Wasteful => format!("{side}'s hangs and restarts were taking too long"),
            Stage::Mute => format!("{side} answered none of its first cases"),
        };
        self.ledger.book().run.shortfalls.push(format!("{name}: stopped early, because {why}"));
        Ok(stage)
    }
}
