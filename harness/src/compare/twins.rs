//! Comparing a game with each twin that its simulation can have.
//!
//! A twin becomes a case of its own once it fails, so a known bug in one hides nothing in another.
//! It is blamed only after the game has repeated in that twin's processes.

use std::cell::RefCell;

use super::failure::{Counterpart, Failure};
use super::in_flight::UnderWay;
use super::lockstep::{Lockstep, frames_in};
use super::pair::{Gap, Pair, Verdict};
use crate::base::error::Error;
use crate::base::secrets::mask;
use crate::kind::case::{Frame, Frames};
use crate::kind::game::request::Request;
use crate::kind::game::{GameTwin, Script};
use crate::kind::terms::{Extent, Terms};
use crate::store::entry::Entry;
use crate::subjects::fault::Side;
use crate::subjects::game::play::Play;
use crate::subjects::game::{Host, Slot, Stop};
use crate::subjects::running::Running;

/// The states of a longer game are not kept. It is played again beside each twin.
const MAX_KEPT_TICKS: usize = 256;

/// The reason for one way in which a game does not repeat.
pub const SUGGESTING: &str = "asking for a suggestion changed the game";

/// What came of a game.
pub struct Played {
    /// As it was filled in.
    pub game: Script,
    pub twins: Vec<Compared>,
    /// Its last state, unless all were like the first.
    pub end: Option<Frame>,
}

pub struct Compared {
    pub twin: GameTwin,
    /// How many states after the first agreed.
    pub ticks: u64,
    pub verdict: Verdict,
    /// The game with only this twin, if that has not agreed.
    pub entry: Option<Entry>,
}

/// A game that has been played once.
pub struct Table<'a> {
    entry: &'a Entry,
    pub engine: Host<'a>,
    reference: Host<'a>,
    terms: &'a Terms,
    reads_on: bool,
    pub game: Script,
    states: Option<Vec<Frame>>,
    end: Option<Frame>,
    extent: RefCell<Extent>,
}

/// The twins of a game that were read, and why either stopped short.
type Read<T> = (T, Script, Option<(Side, Stop)>);

impl<'a> Table<'a> {
    /// Plays the game, and says why if it did not get through.
    pub fn open(
        entry: &'a Entry,
        [reference, engine]: [Host<'a>; 2],
        terms: &'a Terms,
    ) -> (Self, Option<Stop>) {
        let (mut game, mut first, mut end) = (entry.case.script(), None, None);
        let mut states = (game.len() <= MAX_KEPT_TICKS).then(Vec::new);
        let stop = engine.fill(Slot::Plain, &mut game, &mut |tick, state| {
            let first = first.get_or_insert_with(|| state.clone());
            if end.is_some() || !agree(entry, terms, first, &state) {
                end = Some(state.clone());
            }
            if let Some(states) = &mut states {
                states.truncate(tick);
                states.push(state);
            }
        });
        // Pictures are drawn only of findings, so a sample of the games asks for one too.
        let drawn =
            end.clone().filter(|_| game.fresh && engine.abilities().is_some_and(|it| it.draws));
        let draw = |state| match engine.player(Slot::Plain, false)?.ask(Request::Draw(state)) {
            Ok(_) | Err(Stop::Declined(_)) => Ok(()),
            Err(stop) => Err(stop),
        };
        let stop = stop.and_then(|()| drawn.map_or(Ok(()), draw)).err();
        game.spread_saves();
        (
            Self {
                entry,
                engine,
                reference,
                terms,
                reads_on: false,
                game,
                states,
                end,
                extent: RefCell::default(),
            },
            stop,
        )
    }

    /// The states of the game itself, as far as they are kept.
    pub fn kept(&self) -> Frames<'_> {
        frames_in(self.states.as_deref().unwrap_or_default())
    }

    /// What `read` makes of the trusted states, and of those of `game`, which is the game for one twin.
    pub fn both<T>(
        &self,
        game: Script,
        slot: Slot,
        read: impl FnOnce(Frames, Frames) -> T,
    ) -> Read<T> {
        let is_reference = game.twin == Some(GameTwin::Reference);
        let plain = || Script { fresh: false, ..self.game.clone() }.for_twin(GameTwin::Repeat);
        let mut again = self.states.is_none().then(|| Play::new(self.engine, plain(), Slot::Plain));
        let mut twin =
            Play::new(if is_reference { self.reference } else { self.engine }, game, slot);
        let own: Frames = match &mut again {
            Some(play) => Box::new(play.map(|(state, _)| state)),
            None => self.kept(),
        };
        let latest = RefCell::new(None);
        let result = match (is_reference, &self.entry.outcome) {
            (true, Some(stored)) => read(frames_in(stored), own),
            (true, None) => read(Box::new(twin.by_ref().map(|(state, _)| state)), own),
            (false, _) => {
                // All must agree, so the one that stands is the first that does not.
                let differs = |state: &Frame| {
                    let latest = latest.borrow();
                    latest.as_ref().is_none_or(|ours| !agree(self.entry, self.terms, ours, state))
                };
                let stands = |(stepped, loaded): (Frame, Vec<Frame>)| {
                    loaded
                        .into_iter()
                        .fold(stepped, |it, next| if differs(&it) { it } else { next })
                };
                let own = own.inspect(|state| drop(latest.replace(Some(state.clone()))));
                read(Box::new(own), Box::new(twin.by_ref().map(stands)))
            }
        };
        let side = if is_reference { Side::Reference } else { Side::Engine };
        let stop = again.and_then(|it| it.stop).map(|it| (Side::Engine, it));
        (result, twin.game, stop.or(twin.stop.map(|it| (side, it))))
    }

    fn compare(&self, game: Script, slot: Slot) -> Result<(Verdict, Script, u64), Error> {
        let (twin, mut states) = (game.twin, 0_u64);
        let counterpart = match (twin, &self.entry.outcome) {
            (Some(GameTwin::Reference), Some(_)) => Counterpart::Vector,
            (Some(GameTwin::Reference), None) => Counterpart::Engine,
            _ => Counterpart::Itself,
        };
        let mut lockstep = Lockstep::new(&self.entry.case, self.terms);
        lockstep.reads_on = self.reads_on;
        let (failure, game, stop) = self.both(game, slot, |ours, theirs| {
            lockstep.first_failure(counterpart, ours, theirs, |_| states += 1)
        });
        let has_both =
            |it: &Failure| it.difference().is_some_and(|it| it.frames.iter().all(Option::is_some));
        let is_vacuous = !lockstep.extent.has_compared && !lockstep.extent.left_out.is_empty();
        self.extent.borrow_mut().absorb(lockstep.extent);
        let verdict = match (failure, stop) {
            (_, Some((_, Stop::Error(error)))) => return Err(error),
            // Once two games have parted, one may well refuse what the other takes.
            (Some(failure), stop) if stop.is_none() || has_both(&failure) => {
                Verdict::Failed(failure)
            }
            (_, Some((side, stop))) => verdict_of(side, stop)?,
            _ if is_vacuous => Verdict::Unsupported(
                Gap::OutOfScope,
                "its states have none of the fields that are compared".to_owned(),
            ),
            _ => Verdict::Agreed,
        };
        let verdict = if let Verdict::Failed(it) = verdict {
            Verdict::Failed(it.in_twin(twin))
        } else {
            verdict
        };
        Ok((verdict, game, states.saturating_sub(1)))
    }

    fn repeated(&self, slot: Slot) -> Result<Verdict, Error> {
        Ok(self
            .compare(Script { fresh: false, ..self.game.clone() }.for_twin(GameTwin::Repeat), slot)?
            .0)
    }

    fn judge(&self, twin: GameTwin) -> Result<(Verdict, Script, u64), Error> {
        if twin == GameTwin::Repeat && self.engine.is_new(Slot::Twin) {
            // Processes with the same past agree on whatever they keep from it.
            self.engine.play_another_game(Slot::Twin)?;
            if let verdict @ Verdict::Failed(_) = self.repeated(Slot::Twin)? {
                return Ok((
                    verdict,
                    Script { fresh: false, ..self.game.clone() }.for_twin(twin),
                    0,
                ));
            }
        }
        let (mut verdict, mut game, ticks) =
            self.compare(self.game.clone().for_twin(twin), Slot::Twin)?;
        match &mut verdict {
            Verdict::Agreed if twin == GameTwin::Repeat && self.game.fresh => {
                verdict = self.repeated(Slot::Twin)?
            }
            Verdict::Failed(Failure::Differs(_, difference))
                if twin == GameTwin::Repeat
                    && self.is_changed_by_suggestions(&difference.values)? =>
            {
                game = self.entry.case.script().for_twin(twin);
                difference.reason = Some(SUGGESTING.to_owned());
            }
            // No twin is to blame in a game that does not repeat.
            Verdict::Failed(failure) if twin != GameTwin::Repeat && !failure.is_time_out() => {
                for slot in [Slot::Twin, Slot::Spare, Slot::Twin] {
                    if let again @ Verdict::Failed(Failure::Differs(..)) = self.repeated(slot)? {
                        // It may be the earlier twins that have left something behind.
                        return Ok((again, self.game.clone(), ticks));
                    }
                }
            }
            _ => {}
        }
        Ok((verdict, game, ticks))
    }

    /// Whether the game repeats, and has these `values` every time that it is filled in.
    fn is_changed_by_suggestions(
        &self,
        values: &[Option<serde_json::Value>; 2],
    ) -> Result<bool, Error> {
        if self.entry.case.script().suggest.is_empty() {
            return Ok(false);
        }
        for _ in 0..4 {
            let (mut table, None) =
                Self::open(self.entry, [self.reference, self.engine], self.terms)
            else {
                return Ok(false);
            };
            let asked = table.repeated(Slot::Twin)?.failure();
            table.states = None;
            if asked.is_none_or(|it| it.difference().is_none_or(|it| it.values != *values))
                || !matches!(table.repeated(Slot::Twin)?, Verdict::Agreed)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn agree(entry: &Entry, terms: &Terms, ours: &Frame, theirs: &Frame) -> bool {
    entry.case.agree(ours, &terms.reconcile(ours, theirs, &mut Extent::default())).is_ok()
}

fn verdict_of(side: Side, stop: Stop) -> Result<Verdict, Error> {
    match stop {
        Stop::Declined(why) => {
            Ok(Verdict::Unsupported(Gap::EngineDeclined, mask(&why).into_owned()))
        }
        Stop::Failed(fault) => Ok(Verdict::Failed(Failure::Fault(side, *fault))),
        Stop::Error(error) => Err(error),
    }
}

impl Pair {
    /// The reference and the engine, for games of the entry's kind.
    pub fn hosts<'a>(&'a self, entry: &'a Entry) -> [Host<'a>; 2] {
        [&self.reference, &self.engine].map(|side| side.host(entry.case.kind()))
    }

    /// The worst verdict on the entry's game, which it leaves in [`narrowed`](Self::narrowed). A baseline is
    /// `lent` the reference.
    pub(super) fn judge_game(
        &mut self,
        entry: &Entry,
        lent: Option<&Running>,
    ) -> Result<Verdict, Error> {
        let rank = |it: &Compared| match it.verdict {
            Verdict::Failed(_) => 0,
            Verdict::Unsupported(..) => 1,
            Verdict::Excused(..) => 2,
            Verdict::Agreed => 3,
        };
        let worst = self.play_twins(entry, lent, false)?.twins.into_iter().min_by_key(rank);
        let Compared { verdict, entry, .. } = worst.expect("every game is repeated");
        self.narrowed = entry;
        Ok(verdict)
    }

    /// Compares the game with its twins, up to the first that fails unless it `goes_on`.
    pub fn play_twins(
        &mut self,
        entry: &Entry,
        lent: Option<&Running>,
        goes_on: bool,
    ) -> Result<Played, Error> {
        let (case, terms, is_against) =
            (&entry.case, self.terms_for(entry), self.against().is_some());
        let reference = lent.unwrap_or(&self.reference);
        let beats = self.in_flight.as_deref().map(|it| &it.beats);
        let hosts = [reference, &self.engine].map(|side| Host { beats, ..side.host(case.kind()) });
        let busy = || self.in_flight.as_deref().map(|it| it.begin(UnderWay::Case(case.clone())));
        let ((mut table, stop), abilities) = {
            let _busy = busy();
            (Table::open(entry, hosts, &terms), hosts[1].abilities().unwrap_or_default())
        };
        table.reads_on = self.takes_answers;
        let can_have = |twin: &GameTwin| match twin {
            GameTwin::Repeat => true,
            GameTwin::Reload | GameTwin::Rollback => abilities.saves && table.game.saves_in(*twin),
            GameTwin::Mirror => abilities.mirrors,
            GameTwin::Reference => entry.outcome.is_some() || hosts[0].abilities().is_some(),
        };
        let all = [
            GameTwin::Repeat,
            GameTwin::Reload,
            GameTwin::Rollback,
            GameTwin::Mirror,
            GameTwin::Reference,
        ];
        let is_wanted = |twin: &GameTwin| match table.game.twin {
            _ if stop.is_some() => *twin == GameTwin::Repeat,
            Some(named) => named == *twin,
            None => can_have(twin) || is_against && *twin == GameTwin::Reference,
        };
        let (wanted, mut stop, mut twins) =
            (Vec::from_iter(all.into_iter().filter(is_wanted)), stop, Vec::new());
        for twin in wanted {
            let unplayed = |verdict| (verdict, table.game.clone().for_twin(twin), 0);
            let (mut verdict, game, ticks) = match stop.take() {
                Some(stop) => unplayed(verdict_of(Side::Engine, stop)?),
                None if can_have(&twin) => {
                    let _busy = busy();
                    table.judge(twin)?
                }
                None => unplayed(Verdict::Unsupported(
                    Gap::EngineDeclined,
                    format!("there is no {twin} twin"),
                )),
            };
            let own = (!matches!(verdict, Verdict::Agreed))
                .then(|| Entry { case: case.with_script(&game), ..entry.clone() });
            if let (Some(own), Verdict::Failed(failure)) = (&own, &verdict)
                && let Some(by) = self.excuses.find(own, None, reference, &self.terms, failure)?
            {
                verdict = Verdict::Excused(failure.clone(), by);
            }
            let is_last =
                matches!(verdict, Verdict::Failed(_)) && (!goes_on || twin == GameTwin::Repeat);
            twins.push(Compared { twin, ticks, verdict, entry: own });
            if is_last {
                break;
            }
        }
        self.extent.absorb(table.extent.into_inner());
        Ok(Played { game: table.game, twins, end: table.end })
    }
}
