//! Playing a game: once to fill it in and see that it is legal, and again as each twin.
//!
//! Steps are sent ahead only if they are known to be legal, since a program is promised a fresh start
//! after a refusal.

use std::collections::VecDeque;

use super::{Host, Player, Slot, Stop};
use crate::base::error::Error;
use crate::base::json::exact;
use crate::base::text::one_line;
use crate::kind::case::Frame;
use crate::kind::game::Rollback;
use crate::kind::game::request::{Part, Request};
use crate::kind::game::{GameTwin, Script};

/// How many ticks are sent ahead of their answers.
const AHEAD: usize = 64;

impl Host<'_> {
    /// Plays `game` straight through, with the set-up and the inputs that it asks for. If that stops
    /// short, the game ends with what stopped it. `seen` gets each state with its number.
    pub fn fill(
        self,
        slot: Slot,
        game: &mut Script,
        seen: &mut dyn FnMut(usize, Frame),
    ) -> Result<(), Stop> {
        let plan = (game.leave_out.is_some() || game.suggest.contains(&None)).then(|| game.clone());
        match (self.fill_once(slot, game, seen), plan) {
            // Not every simulation takes an idle tick, or a part of what it has suggested.
            (Err(Stop::Declined(_)), Some(mut plan)) => {
                plan.suggest.retain(Option::is_some);
                plan.leave_out = None;
                let len = plan.len();
                plan.reloads.iter_mut().for_each(|all| all.retain(|&tick| tick <= len));
                plan.rollbacks.iter_mut().for_each(|all| all.retain(|it| it.tick <= len));
                *game = plan;
                self.fill_once(slot, game, seen)
            }
            (filled, _) => filled,
        }
    }

    /// Gives the process in `slot` a past. Whatever is wrong in that game is left for a case to find.
    pub fn play_another_game(self, slot: Slot) -> Result<(), Error> {
        match self.fill(slot, &mut Script::another(), &mut |_, _| {}) {
            Err(Stop::Error(error)) => Err(error),
            _ => Ok(()),
        }
    }

    fn fill_once(
        self,
        slot: Slot,
        game: &mut Script,
        seen: &mut dyn FnMut(usize, Frame),
    ) -> Result<(), Stop> {
        let (mut suggest, leave_out) = (std::mem::take(&mut game.suggest), game.leave_out.take());
        let player = &mut *self.player(slot, false)?;
        let setup = match (&game.setup, game.generate) {
            (None, Some(generate)) => {
                let setup = player.ask(Request::Generate(generate));
                setup.map_err(|it| it.owed(|| "to generate a set-up".to_owned(), "generate"))?
            }
            (setup, _) => setup.clone().expect("a game has a set-up, or asks for one"),
        };
        let start = match player.ask(Request::Start(setup.clone())) {
            Err(stop @ Stop::Declined(_)) if game.generate.is_some() => {
                return Err(stop.owed(|| format!("its own set-up {}", shown(&setup)), "set-up"));
            }
            Err(Stop::Declined(why)) => {
                Err(Stop::Declined(format!("the set-up is refused: {why}")))
            }
            start => start,
        };
        (game.setup, game.generate) = (Some(setup), None);
        seen(0, start?);
        let played = self.play_on(player, &mut game.ticks, &mut suggest, leave_out, seen);
        game.suggest = suggest;
        played
    }

    /// Plays `ticks`, and adds to them those that `suggest` asks for.
    fn play_on(
        self,
        player: &mut dyn Player,
        ticks: &mut Vec<Frame>,
        suggest: &mut Vec<Option<u32>>,
        leave_out: Option<u32>,
        seen: &mut dyn FnMut(usize, Frame),
    ) -> Result<(), Stop> {
        let (simulation, seeds) = (self.kind.simulation(), std::mem::take(suggest));
        for tick in 1..=ticks.len() {
            self.go_on(tick)?;
            // Nothing is sent ahead, since any of these may be refused.
            let stepped = player.ask(Request::Step(ticks[tick - 1].clone()));
            seen(
                tick,
                stepped.map_err(|stop| match stop {
                    Stop::Declined(why) => Stop::Declined(format!("tick {tick} is refused: {why}")),
                    stop => {
                        ticks.truncate(tick);
                        stop
                    }
                })?,
            );
        }
        let mut is_asked = false;
        for (at, &seed) in seeds.iter().enumerate() {
            self.go_on(at)?;
            let mut stop_at_seed = |stop: Stop, what: &dyn Fn() -> String| {
                suggest.push(seed);
                stop.owed(what, "suggestion")
            };
            seed.filter(|_| !is_asked)
                .into_iter()
                .for_each(|seed| player.send(Request::Suggest(seed)));
            let suggested = seed.map(|_| player.receive()).transpose();
            let suggested =
                suggested.map_err(|it| stop_at_seed(it, &|| "to suggest".to_owned()))?;
            let fewer = suggested
                .as_ref()
                .zip(leave_out)
                .and_then(|(all, it)| (simulation.without)(all, it));
            let is_its_own = suggested.is_some() && fewer.is_none();
            let inputs = fewer.or(suggested).unwrap_or_else(|| simulation.idle.clone());
            player.send(Request::Step(inputs.clone()));
            let next = seeds.get(at + 1).copied().flatten().filter(|_| is_its_own);
            is_asked = next.inspect(|&seed| player.send(Request::Suggest(seed))).is_some();
            match player.receive() {
                Err(stop @ Stop::Declined(_)) if is_its_own => {
                    return Err(stop_at_seed(stop, &|| {
                        format!("its own suggestion {}", shown(&inputs))
                    }));
                }
                stepped => {
                    ticks.push(inputs);
                    seen(ticks.len(), stepped?);
                }
            }
        }
        Ok(())
    }

    fn go_on(self, tick: usize) -> Result<(), Stop> {
        if tick.is_multiple_of(AHEAD) { Ok(self.watch.go_on()?) } else { Ok(()) }
    }
}

fn shown(frame: &Frame) -> String {
    one_line(&exact::shown(&frame.to_value()), 200)
}

/// A legal game, played as its `twin` says. Each state comes with those that loads then gave.
pub struct Play<'a> {
    host: Host<'a>,
    /// With its rollbacks filled in as far as they have been played.
    pub game: Script,
    pub stop: Option<Stop>,
    slot: Slot,
    player: Option<Box<dyn Player + 'a>>,
    /// How many states have been made.
    made: usize,
    ready: VecDeque<(Frame, Vec<Frame>)>,
}

impl Iterator for Play<'_> {
    type Item = (Frame, Vec<Frame>);

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() && self.stop.is_none() && self.made <= self.game.ticks.len() {
            self.stop = self.advance().err();
        }
        self.ready.pop_front()
    }
}

impl<'a> Play<'a> {
    pub fn new(host: Host<'a>, game: Script, slot: Slot) -> Self {
        Self { host, game, stop: None, slot, player: None, made: 0, ready: VecDeque::new() }
    }

    /// Plays on to the next save, or for as long as can be sent ahead.
    fn advance(&mut self) -> Result<(), Stop> {
        self.host.watch.go_on()?;
        let (first, ticks) = (self.made, self.game.ticks.len());
        let next_save = self.game.saves().find(|&tick| tick >= first);
        let last = ticks.min(first + AHEAD).min(next_save.unwrap_or(ticks));
        let inputs =
            self.mirrored(Part::Inputs, self.game.ticks[first.max(1) - 1..last].to_vec())?;
        let mut player = self.player.take().map_or_else(|| self.starting(), Ok)?;
        inputs.into_iter().for_each(|inputs| player.send(Request::Step(inputs)));
        let mut states = Vec::with_capacity(last + 1 - first);
        let stepped = (first..=last).try_for_each(|tick| {
            let what = || {
                if tick == 0 {
                    "the set-up".to_owned()
                } else {
                    format!("the inputs of tick {tick}")
                }
            };
            states.push(
                player.receive().map_err(|it| it.owed(|| what() + " of a legal game", "game"))?,
            );
            Ok::<_, Stop>(())
        });
        let states = self.mirrored(Part::State, states)?;
        self.ready.extend(states.into_iter().map(|state| (state, Vec::new())));
        stepped?;
        self.made = last + 1;
        if next_save == Some(last) {
            self.save_and_load(&mut player, last)?;
        }
        self.player = Some(player);
        Ok(())
    }

    /// A player in the present slot, which has been sent the start.
    fn starting(&self) -> Result<Box<dyn Player + 'a>, Stop> {
        let setup = self.mirrored(Part::Setup, Vec::from_iter(self.game.setup.clone()))?;
        let mut player = self.host.player(self.slot, self.game.fresh)?;
        setup.into_iter().for_each(|setup| player.send(Request::Start(setup)));
        Ok(player)
    }

    fn save_and_load(
        &mut self,
        player: &mut Box<dyn Player + 'a>,
        tick: usize,
    ) -> Result<(), Stop> {
        let owed = |what: &'static str| {
            move |it: Stop| it.owed(|| format!("to {what} in tick {tick}"), what)
        };
        let saved = player.ask(Request::Save).map_err(owed("save"))?;
        let load = |player: &mut dyn Player| {
            player.ask(Request::Load(saved.clone())).map_err(owed("load its own save"))
        };
        let Some(rollbacks) = &mut self.game.rollbacks else {
            self.slot = if self.slot == Slot::Twin { Slot::Spare } else { Slot::Twin };
            *player = self.starting()?;
            player.receive().map_err(owed("start again"))?;
            self.ready.back_mut().expect("a state has been made").1.push(load(&mut **player)?);
            return Ok(());
        };
        let at = rollbacks.partition_point(|it| it.tick < tick);
        let Rollback { ticks, suggest, .. } = &mut rollbacks[at];
        for round in 0..(ticks.len() + suggest.len()).min(2) {
            // A failure cuts off the ticks after it, and one in the second round may need them all.
            let ticks = if round == 0 { &mut *ticks } else { &mut ticks.clone() };
            let played = self.host.play_on(&mut **player, ticks, suggest, None, &mut |_, _| {});
            played.map_err(|stop| match stop {
                Stop::Declined(why) if round == 0 => {
                    Stop::Declined(format!("in the rollback at tick {tick}, {why}"))
                }
                stop => owed("play a rollback again")(stop),
            })?;
            // Netcode goes on saving, and then loads an older save.
            player.ask(Request::Save).map_err(owed("save"))?;
            self.ready.back_mut().expect("a state has been made").1.push(load(&mut **player)?);
        }
        Ok(())
    }

    /// The parts as they are, or for the mirror twin as they are seen from the other seat.
    fn mirrored(&self, part: Part, parts: Vec<Frame>) -> Result<Vec<Frame>, Stop> {
        if self.game.twin != Some(GameTwin::Mirror) {
            return Ok(parts);
        }
        let (mut mirror, count) = (self.host.player(Slot::Spare, false)?, parts.len());
        parts.into_iter().for_each(|it| mirror.send(Request::Mirror(part, it)));
        let owed = |it: Stop| it.owed(|| format!("to mirror its own {}", part.name()), "mirror");
        (0..count).map(|_| mirror.receive().map_err(owed)).collect()
    }
}
