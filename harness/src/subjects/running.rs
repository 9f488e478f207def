//! A subject that has been started, and what holds for every one of them.

use twinstep_observe::Observer;

use super::fault::Fault;
use super::fault::Side;
use super::game::play::Play;
use super::game::{Host, Simulator, Slot, Slots, Stop};
use super::in_process::OwnReference;
use super::process::LAST_GRACE;
use super::protocol::Greeting;
use super::reply::Reply;
use super::{Answer, Subject};
use crate::base::error::Error;
use crate::base::job::Watch;
use crate::base::panic::catch;
use crate::base::secrets::mask;
use crate::kind::case::{Case, Frames, nobody};
use crate::kind::definition::AnyKind;
use crate::kind::game::GameTwin;

/// It is given only the cases that it has greeted with, and its panics are caught.
pub struct Running {
    subject: Box<dyn Subject>,
    pub greeting: Greeting,
    simulator: Simulator,
    watch: Watch,
}

/// Why there is no outcome to read.
pub enum NoOutcome {
    Unsupported(String),
    Failed(Fault),
}

#[cfg(feature = "cli")]
impl NoOutcome {
    /// What `side` did, with some of its standard error.
    pub fn describe(&self, side: Side) -> String {
        match self {
            Self::Unsupported(why) => format!("unsupported by {side}: {why}"),
            Self::Failed(fault) => super::program::with_stderr(fault.describe(side), &fault.stderr),
        }
    }
}

impl Running {
    pub fn new(subject: Box<dyn Subject>, simulator: Simulator) -> Self {
        let mut greeting = subject.greeting();
        greeting.name = mask(&greeting.name).into_owned();
        Self { greeting, subject, simulator, watch: Watch::default() }
    }

    pub fn own_reference() -> Self {
        Self::new(Box::new(OwnReference), Simulator::Own(Side::Reference))
    }

    /// A program that simulates, and so takes no other case.
    pub fn of_games(greeting: Greeting, slots: Slots) -> Self {
        Self::new(Box::new(OnlyGames(greeting)), Simulator::Program(slots.into()))
    }

    pub fn host<'a>(&'a self, kind: &'a AnyKind) -> Host<'a> {
        Host { simulator: &self.simulator, kind, watch: &self.watch, beats: None }
    }

    pub fn send(&mut self, case: &Case) {
        if self.greeting.refusal(case).is_none() && !case.is_game() {
            self.subject.send(case);
        }
    }

    pub fn answer<'a>(
        &'a mut self,
        case: &'a Case,
        observer: &'a mut dyn Observer,
    ) -> Result<Answer<'a>, Error> {
        let game = case.is_game().then_some("a game is played, a tick at a time");
        if let Some(why) = self.greeting.refusal(case).or(game) {
            return Ok(Answer::Unsupported(why.to_owned()));
        }
        let subject = &mut self.subject;
        let answer = catch(move || {
            // Moved in, so that the answer can outlive the closure.
            let (subject, observer) = (subject, observer);
            subject.answer(case, observer)
        });
        match answer {
            Ok(Ok(Answer::Unsupported(why))) => Ok(Answer::Unsupported(mask(&why).into_owned())),
            Ok(answer) => answer,
            Err(panic) => Ok(Answer::Failed(Fault::panic(panic))),
        }
    }

    /// What `read` makes of the frames as they come, with the fault if they came late.
    pub fn read<T>(
        &mut self,
        case: &Case,
        read: impl FnOnce(Frames) -> T,
    ) -> Result<Result<(T, Option<Fault>), NoOutcome>, Error> {
        if case.is_game() {
            return self.read_game(case, read);
        }
        let read = |frames| catch(|| read(frames)).map_err(Fault::panic);
        let result = match self.answer(case, nobody())? {
            Answer::Frames(frames) => read(frames).map(|result| (result, None)),
            Answer::Late(frames, slow) => read(frames).map(|result| (result, Some(slow))),
            Answer::Unsupported(why) => return Ok(Err(NoOutcome::Unsupported(why))),
            Answer::Failed(fault) => Err(fault),
        };
        Ok(result.inspect_err(|fault| self.recover_from(fault)).map_err(NoOutcome::Failed))
    }

    /// Like [`read`](Self::read), for the states of a game that is played straight through.
    fn read_game<T>(
        &self,
        case: &Case,
        read: impl FnOnce(Frames) -> T,
    ) -> Result<Result<(T, Option<Fault>), NoOutcome>, Error> {
        let (host, mut game) = (self.host(case.kind()), case.script().for_twin(GameTwin::Repeat));
        let played = host.fill(Slot::Plain, &mut game, &mut |_, _| {}).and_then(|()| {
            let mut play = Play::new(host, game, Slot::Plain);
            let result = read(Box::new(play.by_ref().map(|(state, _)| state)));
            play.stop.map_or(Ok(result), Err)
        });
        match played {
            Ok(result) => Ok(Ok((result, None))),
            Err(Stop::Declined(why)) => Ok(Err(NoOutcome::Unsupported(mask(&why).into_owned()))),
            Err(Stop::Failed(fault)) => Ok(Err(NoOutcome::Failed(*fault))),
            Err(Stop::Error(error)) => Err(error),
        }
    }

    /// The whole answer.
    pub fn reply(&mut self, case: &Case) -> Result<Reply, Error> {
        Ok(match self.read(case, |frames| frames.collect())? {
            Ok((frames, late)) => Reply::Frames(frames, late),
            Err(NoOutcome::Unsupported(why)) => Reply::Unsupported(why),
            Err(NoOutcome::Failed(fault)) => Reply::Failed(fault),
        })
    }

    pub fn allow_partial_answers(&mut self) {
        self.subject.allow_partial_answers();
    }

    pub fn has_fault_ahead(&self) -> bool {
        self.subject.has_fault_ahead()
    }

    pub fn recover_from(&mut self, fault: &Fault) {
        if fault.is_fatal() {
            self.subject.recover();
        }
    }

    pub fn reset(&mut self) {
        self.subject.reset();
        self.slots().into_iter().for_each(Slots::reset);
    }

    pub fn set_watch(&mut self, watch: &Watch) {
        self.subject.set_watch(watch);
        self.watch = watch.clone();
        self.slots().into_iter().for_each(|slots| slots.program.watch = watch.clone());
    }

    pub fn finish(&mut self) -> Option<String> {
        self.subject.finish().or_else(|| self.slots()?.end(LAST_GRACE))
    }

    fn slots(&mut self) -> Option<&mut Slots> {
        if let Simulator::Program(slots) = &mut self.simulator { Some(slots) } else { None }
    }
}

struct OnlyGames(Greeting);

impl Subject for OnlyGames {
    fn greeting(&self) -> Greeting {
        self.0.clone()
    }

    fn reset(&mut self) {}

    fn answer<'a>(&'a mut self, _: &'a Case, _: &mut dyn Observer) -> Result<Answer<'a>, Error> {
        Ok(Answer::Unsupported("it takes only games".to_owned()))
    }
}
