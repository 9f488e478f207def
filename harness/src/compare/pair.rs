//! The reference and an engine, side by side.

use std::sync::Arc;

use twinstep_observe::Observer;

use super::audit::audit;
use super::failure::{Counterpart, Failure, Side};
use super::in_flight::InFlight;
use super::lockstep::first_failure;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::model::case::{Case, Frame, Frames, nobody};
use crate::model::store::entry::Entry;
use crate::subjects::Answer;
use crate::subjects::engine::Engine;
use crate::subjects::fault::Fault;
use crate::subjects::running::{NoOutcome, Running};

/// What came of one case.
#[derive(Clone, Debug)]
pub enum Verdict {
    Agreed,
    Unsupported(String),
    Failed(Failure),
}

impl Verdict {
    pub fn failure(self) -> Option<Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

pub struct Pair {
    reference: Running,
    pub engine: Running,
    /// Where it says which case it is at, if anything looks.
    pub in_flight: Option<Arc<InFlight>>,
}

impl Pair {
    pub fn start(engine: &Engine, watch: &Watch) -> Result<Self, Error> {
        let reference = Engine::reference().start(watch)?;
        Ok(Self { reference, engine: engine.start(watch)?, in_flight: None })
    }

    /// Compares both answers to `case`. `agreed` sees the reference's frames for as long as they agree.
    pub fn judge(
        &mut self,
        case: &Case,
        observer: &mut dyn Observer,
        agreed: impl FnMut(&Frame),
    ) -> Result<Verdict, Error> {
        let verdict = self.compare(case, observer, agreed)?;
        match &verdict {
            Verdict::Failed(Failure::Fault(Side::Reference, fault)) => {
                self.reference.recover_from(fault)
            }
            Verdict::Failed(Failure::Fault(Side::Engine, fault)) => self.engine.recover_from(fault),
            _ => {}
        }
        Ok(verdict)
    }

    fn compare(
        &mut self,
        case: &Case,
        observer: &mut dyn Observer,
        agreed: impl FnMut(&Frame),
    ) -> Result<Verdict, Error> {
        let busy = self.in_flight.as_deref().map(|in_flight| in_flight.begin(case));
        let (theirs, late) = match frames(Side::Engine, self.engine.answer(case, nobody())?) {
            Ok(answer) => answer,
            Err(verdict) => return Ok(verdict),
        };
        let mut ours = match frames(Side::Reference, self.reference.answer(case, observer)?) {
            Ok((frames, _)) => frames,
            Err(verdict) => return Ok(verdict),
        };
        if let Some(busy) = &busy {
            ours = Box::new(std::iter::from_fn(move || busy.in_reference(|| ours.next())));
        }
        let failure = first_failure(case, Counterpart::Engine, ours, theirs, agreed);
        let late = late.map(|fault| Failure::Fault(Side::Engine, fault));
        Ok(failure.or(late).map_or(Verdict::Agreed, Verdict::Failed))
    }

    /// Everything that is asked of a stored case: its history is played, the two sides are compared,
    /// and the reference is checked against what is stored with the case and against its twin.
    pub fn judge_entry(&mut self, entry: &Entry) -> Result<Verdict, Error> {
        let verdict = match self.play(&entry.history)? {
            Some((_, fault)) => Verdict::Failed(Failure::Fault(Side::Engine, fault)),
            None => self.judge(&entry.case, &mut (), |_| {})?,
        };
        Ok(audit(entry).map_or(verdict, Verdict::Failed))
    }

    /// What `read` makes of the engine's frames for a stored case. See [`Running::read`].
    pub fn read_after_history<T>(
        &mut self,
        entry: &Entry,
        read: impl FnOnce(Frames) -> T,
    ) -> Result<Result<(T, Option<Fault>), NoOutcome>, Error> {
        match self.play(&entry.history)? {
            Some((_, fault)) => Ok(Err(NoOutcome::Failed(fault))),
            None => self.engine.read(&entry.case, read),
        }
    }

    /// Has a fresh engine work through `history`, for the state that this leaves in it. The answers
    /// are not compared. If the engine does not get through, this gives the case's place and why.
    pub fn play(&mut self, history: &[Case]) -> Result<Option<(usize, Fault)>, Error> {
        const SENT_AHEAD: usize = 256;
        if !history.is_empty() {
            self.reset();
        }
        for (at, case) in history.iter().enumerate() {
            if at % SENT_AHEAD == 0 {
                history[at..].iter().take(SENT_AHEAD).for_each(|case| self.engine.send(case));
            }
            let _busy = self.in_flight.as_deref().map(|in_flight| in_flight.begin(case));
            if let Ok((_, Some(fault))) | Err(NoOutcome::Failed(fault)) =
                self.engine.read(case, |frames| frames.count())?
            {
                self.engine.reset();
                return Ok(Some((at, fault)));
            }
        }
        Ok(None)
    }

    pub fn reset(&mut self) {
        self.reference.reset();
        self.engine.reset();
    }

    pub fn set_watch(&mut self, watch: &Watch) {
        self.reference.set_watch(watch);
        self.engine.set_watch(watch);
    }
}

/// The frames of an answer, with the fault if they came late; or the verdict where there are none.
fn frames(side: Side, answer: Answer) -> Result<(Frames, Option<Fault>), Verdict> {
    match answer {
        Answer::Frames(frames) => Ok((frames, None)),
        Answer::Late(frames, slow) => Ok((frames, Some(slow))),
        Answer::Unsupported(why) => Err(Verdict::Unsupported(why)),
        Answer::Failed(fault) => Err(Verdict::Failed(Failure::Fault(side, fault))),
    }
}
