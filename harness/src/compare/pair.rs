//! The reference and an engine, side by side.

use std::iter::once_with;
use std::sync::Arc;

use twinstep_observe::Observer;

use super::audit::{asymmetry, unlike_stored};
use super::excuse::Excuses;
use super::failure::{Counterpart, Failure};
use super::in_flight::{InFlight, UnderWay};
use super::lockstep::{Lockstep, frames_in};
use super::relay::Relay;
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::panic::{catch, rethrow};
use crate::kind::case::{Case, Frame, Frames, nobody};
use crate::kind::definition::Answers;
use crate::kind::terms::{Extent, Terms};
use crate::store::entry::Entry;
use crate::subjects::Answer;
use crate::subjects::fault::{Fault, Side};
use crate::subjects::protocol::Greeting;
use crate::subjects::reply::Reply;
use crate::subjects::running::Running;

/// What came of one case.
#[derive(Clone, Debug)]
pub enum Verdict {
    Agreed,
    /// It was not compared, for this reason.
    Unsupported(Gap, String),
    Failed(Failure),
    /// It failed, and this excuses that.
    Excused(Failure, Arc<str>),
}

/// Why a case was not compared. Only the first counts against the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    EngineDeclined,
    ReferenceDeclined,
    /// It is outside a greeting, or has none of the fields that are compared.
    OutOfScope,
}

impl Verdict {
    /// How it failed, whether or not that is excused.
    pub fn seen(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) | Self::Excused(failure, _) => Some(failure),
            _ => None,
        }
    }

    /// How it failed, unless that is excused.
    pub fn failure(self) -> Option<Failure> {
        match self {
            Self::Failed(failure) => Some(failure),
            _ => None,
        }
    }
}

pub struct Pair {
    pub reference: Running,
    /// `None` where the reference is the kind's own.
    relay: Option<Relay>,
    pub engine: Running,
    pub terms: Terms,
    /// The fields that comparisons have met and passed over, until someone takes them.
    pub extent: Extent,
    pub excuses: Excuses,
    /// Whether a wrong outcome is read to its end, so that it can be recorded or excused.
    pub takes_answers: bool,
    /// The outcome that a program, as the reference, gave for the case that was judged last.
    pub expected: Option<Vec<Frame>>,
    /// Where it says which case it is at, if anything looks.
    pub in_flight: Option<Arc<InFlight>>,
    /// What both sides have answered already to the case that is judged next.
    pub answered: Option<Answers>,
    /// The game that was judged last, filled in and with only the twin that did not agree.
    pub narrowed: Option<Entry>,
}

impl Pair {
    /// With no subject to stand `against` the engine, each kind's own reference does.
    pub fn new(mut engine: Running, against: Option<Running>, terms: Terms) -> Self {
        let relay = against.is_some().then(Relay::default);
        let mut reference = against.unwrap_or_else(Running::own_reference);
        if !terms.is_exact() {
            engine.allow_partial_answers();
            reference.allow_partial_answers();
        }
        let terms = terms
            .within(engine.greeting.fields.as_ref())
            .within(reference.greeting.fields.as_ref());
        Self {
            reference,
            relay,
            engine,
            terms,
            extent: Extent::default(),
            excuses: Excuses::default(),
            takes_answers: false,
            expected: None,
            in_flight: None,
            answered: None,
            narrowed: None,
        }
    }

    /// The name of what stands in for the kinds' own reference, if anything does.
    pub fn against(&self) -> Option<&str> {
        self.relay.as_ref().map(|_| self.reference.greeting.name.as_str())
    }

    /// What both sides take, under the engine's name.
    pub fn greeting(&self) -> Greeting {
        self.engine.greeting.and(&self.reference.greeting)
    }

    /// How many cases a side would like at once, if either works in batches.
    pub fn batch(&self) -> Option<usize> {
        self.engine.greeting.batch.max(self.reference.greeting.batch)
    }

    /// The terms on which `entry` is compared.
    pub fn terms_for(&self, entry: &Entry) -> Terms {
        self.terms.clone().within(entry.author.as_ref().and_then(|author| author.fields.as_ref()))
    }

    /// Hands over an entry ahead of time. Entries are judged in the same order, unless a reset comes first.
    pub fn send(&mut self, entry: &Entry) {
        self.send_case(&entry.case, entry.author.is_none());
    }

    pub(super) fn send_case(&mut self, case: &Case, needs_reference: bool) {
        let is_asked = needs_reference && self.engine.greeting.refusal(case).is_none();
        match &mut self.relay {
            _ if case.is_game() => {}
            Some(relay) => relay.send(case, is_asked.then_some(&mut self.reference)),
            None => self.engine.send(case),
        }
    }

    /// Whether either side has failed on a case that was sent ahead.
    pub fn has_fault_ahead(&self) -> bool {
        self.relay.as_ref().is_some_and(Relay::has_fault_ahead)
            || self.engine.has_fault_ahead()
            || self.reference.has_fault_ahead()
    }

    /// Compares both answers to the entry's case, whatever its history. `observer` hears the kind's own
    /// reference, and `agreed` sees the trusted frames for as long as they agree.
    pub fn judge(
        &mut self,
        entry: &Entry,
        observer: Option<&mut dyn Observer>,
        agreed: impl FnMut(&Frame),
    ) -> Result<Verdict, Error> {
        if entry.case.is_game() && self.engine.greeting.refusal(&entry.case).is_none() {
            return self.judge_game(entry, None);
        }
        let verdict = self.judge_strictly(entry, observer, agreed)?;
        self.excused(entry, verdict)
    }

    /// `verdict` on `entry`, after the excuses have been tried.
    fn excused(&mut self, entry: &Entry, verdict: Verdict) -> Result<Verdict, Error> {
        let Verdict::Failed(failure) = verdict else { return Ok(verdict) };
        Ok(
            match self.excuses.find(
                entry,
                self.expected.as_deref(),
                &self.reference,
                &self.terms,
                &failure,
            )? {
                Some(by) => Verdict::Excused(failure, by),
                None => Verdict::Failed(failure),
            },
        )
    }

    fn judge_strictly(
        &mut self,
        entry: &Entry,
        mut observer: Option<&mut dyn Observer>,
        agreed: impl FnMut(&Frame),
    ) -> Result<Verdict, Error> {
        if self.relay.as_ref().is_some_and(Relay::is_empty) {
            self.send(entry);
        }
        self.expected = None;
        let late;
        (self.expected, late) = match self.relayed()? {
            None => (None, None),
            Some(Reply::Frames(frames, late)) => (Some(frames), late),
            Some(Reply::Unsupported(why)) => {
                return Ok(Verdict::Unsupported(Gap::ReferenceDeclined, why));
            }
            Some(Reply::Failed(fault)) => {
                return Ok(Verdict::Failed(Failure::Fault(Side::Reference, fault)));
            }
        };
        if let Some(observer) = observer.take_if(|_| self.expected.is_some()) {
            // It only counts and guides here, so not even its panic has a say.
            let _ = catch(|| entry.case.reference(observer).count());
        }
        let verdict = self.compare(entry, observer.unwrap_or_else(|| nobody()), agreed)?;
        match &verdict {
            Verdict::Failed(Failure::Fault(Side::Reference, fault)) => {
                self.reference.recover_from(fault)
            }
            Verdict::Failed(Failure::Fault(Side::Engine, fault)) => self.engine.recover_from(fault),
            _ => {}
        }
        Ok(match (verdict, late) {
            (Verdict::Agreed | Verdict::Unsupported(..), Some(slow)) => {
                Verdict::Failed(Failure::Fault(Side::Reference, slow))
            }
            (verdict, _) => verdict,
        })
    }

    pub(super) fn relayed(&mut self) -> Result<Option<Reply>, Error> {
        let relay = self.relay.as_mut();
        relay.map_or(Ok(None), |relay| relay.next(&mut self.reference, &mut self.engine))
    }

    fn compare(
        &mut self,
        entry: &Entry,
        observer: &mut dyn Observer,
        agreed: impl FnMut(&Frame),
    ) -> Result<Verdict, Error> {
        let (case, terms) = (&entry.case, self.terms_for(entry));
        if let Some(why) = self.engine.greeting.refusal(case) {
            return Ok(Verdict::Unsupported(Gap::OutOfScope, why.to_owned()));
        }
        let mut lockstep = Lockstep::new(case, &terms);
        lockstep.reads_on = self.takes_answers;
        if let Some(answers) = self.answered.take() {
            let [ours, theirs] =
                answers.map(|it| Box::new(once_with(|| it.unwrap_or_else(|panic| rethrow(panic)))));
            let failure = lockstep.first_failure(Counterpart::Engine, ours, theirs, agreed);
            return Ok(failure.map_or(Verdict::Agreed, Verdict::Failed));
        }
        let busy = self.in_flight.as_deref().map(|it| it.begin(UnderWay::Case(case.clone())));
        let (theirs, late) = match frames(Side::Engine, self.engine.answer(case, nobody())?) {
            Ok(answer) => answer,
            Err(verdict) => return Ok(*verdict),
        };
        let (counterpart, mut ours) = match (entry.authored_outcome(), &self.expected) {
            (Some(stored), _) => (Counterpart::Vector, frames_in(stored)),
            (None, Some(expected)) => (Counterpart::Engine, frames_in(expected)),
            (None, None) => match frames(Side::Reference, self.reference.answer(case, observer)?) {
                Ok((frames, _)) => (Counterpart::Engine, frames),
                Err(verdict) => return Ok(*verdict),
            },
        };
        if let Some(busy) = &busy {
            ours = Box::new(std::iter::from_fn(move || busy.in_reference(|| ours.next())));
        }
        // An answer that is both wrong and late is not the same as one that is only wrong.
        lockstep.reads_on &= late.is_none();
        let failure = lockstep.first_failure(counterpart, ours, theirs, agreed);
        let is_vacuous = !lockstep.extent.has_compared && !lockstep.extent.left_out.is_empty();
        self.extent.absorb(lockstep.extent);
        Ok(match failure.or(late.map(|fault| Failure::Fault(Side::Engine, fault))) {
            Some(failure) => Verdict::Failed(failure),
            None if is_vacuous => Verdict::Unsupported(
                Gap::OutOfScope,
                "its outcome has none of the fields that are compared".to_owned(),
            ),
            None => Verdict::Agreed,
        })
    }

    /// `verdict` on the stored case that was judged last, unless the reference fails on it too.
    pub fn with_reference_checked(
        &mut self,
        entry: &Entry,
        verdict: Verdict,
    ) -> Result<Verdict, Error> {
        let Some(failure) = self.reference_failure(entry) else { return Ok(verdict) };
        Ok(match (self.excused(entry, Verdict::Failed(failure))?, verdict) {
            // Its excuse must not hide what the engine did.
            (Verdict::Excused(..), verdict @ (Verdict::Failed(_) | Verdict::Unsupported(..))) => {
                verdict
            }
            (of_reference, _) => of_reference,
        })
    }

    /// How the reference fails against what is stored with the case or, if it is the kind's own,
    /// against its twin.
    fn reference_failure(&self, entry: &Entry) -> Option<Failure> {
        match (&entry.author, &self.relay) {
            (Some(_), _) => None,
            _ if entry.case.is_game() => None,
            (None, Some(_)) => self
                .expected
                .as_ref()
                .and_then(|it| unlike_stored(entry, [&self.terms; 2], || frames_in(it))),
            (None, None) => {
                unlike_stored(entry, [&Terms::default(), &self.terms], || entry.case.outcome())
                    .or_else(|| asymmetry(&entry.case))
            }
        }
    }

    /// Everything that is asked of a stored case: its history is played, the two sides are compared,
    /// and the reference is checked.
    pub fn judge_entry(&mut self, entry: &Entry) -> Result<Verdict, Error> {
        let verdict = self.judge_after_history(entry)?;
        self.with_reference_checked(entry, verdict)
    }

    pub(super) fn judge_after_history(&mut self, entry: &Entry) -> Result<Verdict, Error> {
        self.expected = None;
        match self.play(entry, entry.author.is_none())? {
            Some((at, mut failure)) => {
                // The same fault on another case of the history is another answer.
                if let Failure::Fault(_, fault) = &mut failure {
                    fault.identity +=
                        &format!(" on case {at}: {}", entry.history[at].canonical_json());
                }
                self.excused(entry, Verdict::Failed(failure))
            }
            None => self.judge(entry, None, |_| {}),
        }
    }

    /// How a fresh reference's outcome of `case` differs from the `frame` that it had at `number`.
    pub fn unlike_itself(
        &mut self,
        case: &Case,
        number: usize,
        frame: Option<&Frame>,
    ) -> Result<Option<Failure>, Error> {
        self.reset();
        let Ok((again, _)) = self.reference.read(case, |mut frames| frames.nth(number))? else {
            return Ok(None);
        };
        let [first, again] = [frame.cloned(), again].map(|it| Box::new(it.into_iter()));
        let mut failure = Lockstep::new(case, &self.terms).first_failure(
            Counterpart::Rerun,
            first,
            again,
            |_| {},
        );
        if let Some(Failure::Differs(_, difference)) = &mut failure {
            difference.frame = number;
        }
        Ok(failure)
    }

    /// The first of `entries` whose failure `is_wanted`, with its place. Several are sent at once, and
    /// so must have no history.
    pub fn first_to_fail(
        &mut self,
        entries: &[Entry],
        is_wanted: impl Fn(&Failure) -> bool,
    ) -> Result<Option<(usize, Failure)>, Error> {
        entries.iter().filter(|entry| entry.history.is_empty()).for_each(|entry| self.send(entry));
        for (at, entry) in entries.iter().enumerate() {
            if let Some(failure) = self.judge_entry(entry)?.failure().filter(&is_wanted) {
                self.discard(entries[at + 1..].iter().map(|entry| &entry.case))?;
                return Ok(Some((at, failure)));
            }
        }
        Ok(None)
    }

    pub fn reset(&mut self) {
        self.relay.iter_mut().for_each(|relay| *relay = Relay::default());
        self.reference.reset();
        self.engine.reset();
    }

    pub fn set_watch(&mut self, watch: &Watch) {
        self.reference.set_watch(watch);
        self.engine.set_watch(watch);
        self.excuses.baseline.iter_mut().for_each(|baseline| baseline.set_watch(watch));
    }

    /// Lets both sides end, and gives a warning for each that ended badly.
    pub fn finish(&mut self) -> Vec<String> {
        let baseline = self.excuses.baseline.take().and_then(|baseline| baseline.problem());
        [self.engine.finish(), self.reference.finish(), baseline].into_iter().flatten().collect()
    }
}

/// The frames of an answer, with the fault if they came late; or the verdict where there are none.
fn frames(side: Side, answer: Answer) -> Result<(Frames, Option<Fault>), Box<Verdict>> {
    let gap = if side == Side::Engine { Gap::EngineDeclined } else { Gap::ReferenceDeclined };
    match answer {
        Answer::Frames(frames) => Ok((frames, None)),
        Answer::Late(frames, slow) => Ok((frames, Some(slow))),
        Answer::Unsupported(why) => Err(Verdict::Unsupported(gap, why).into()),
        Answer::Failed(fault) => Err(Verdict::Failed(Failure::Fault(side, fault)).into()),
    }
}
