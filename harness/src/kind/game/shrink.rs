//! Smaller games. The simulation refuses those that are not legal.

use std::iter::empty;
use std::ops::Range;

use itertools::Itertools;

use super::{Game, GameTwin};
use crate::edit::data::Data;
use crate::edit::moves::{
    Moves, Site, Size, stretches, structural_moves, structural_passes, structural_size, widths,
};

type Typed<S, I> = Game<S, Vec<I>>;

/// One change to a game. It is made only when it is tried, since a game can be very long.
#[derive(Clone)]
enum Cut {
    /// Drops the seeds of rollbacks that were never played.
    Unseed,
    Warm,
    Repeat,
    /// The other ticks of the rollback at this position become the end of a game that has none.
    Straighten(usize),
    Saves(Range<usize>),
    Ticks(Range<usize>),
    Suggestions(Range<usize>),
    Inputs(Range<usize>),
    /// Those of the rollback at this position.
    OtherTicks(usize, Range<usize>),
    /// This tick's inputs go into the one before.
    Join(usize),
    /// A save goes from one state to another. If that is earlier, the game ends as much sooner.
    Save(usize, usize),
}

type Cuts<S, I> = fn(&Typed<S, I>, Site) -> Moves<'_, Cut>;

/// How many of the longest stretches are tried before any short one.
const BOLD: usize = 32;

fn cuts<S, I>() -> [(&'static str, Cuts<S, I>); 11] {
    [
        ("cut the end", |game, site| {
            Box::new(site.frame.map(|it| Cut::Ticks(it..game.ticks.len())).into_iter())
        }),
        ("simplify the twin", |game, _| {
            let last = game.rollbacks.as_ref().and_then(|all| all.len().checked_sub(1));
            Box::new(
                [Cut::Unseed, Cut::Warm, Cut::Repeat].into_iter().chain(last.map(Cut::Straighten)),
            )
        }),
        ("drop saves", |game, _| Box::new(stretches(game.saves().count()).map(Cut::Saves))),
        ("drop suggestions", |game, _| {
            Box::new(stretches(game.suggest.len()).map(Cut::Suggestions))
        }),
        ("drop many ticks", |game, _| {
            Box::new(stretches(game.ticks.len()).take(BOLD).map(Cut::Ticks))
        }),
        ("drop many inputs", |game, _| {
            Box::new(stretches(game.inputs().count()).take(BOLD).map(Cut::Inputs))
        }),
        ("drop ticks", |game, _| Box::new(stretches(game.ticks.len()).map(Cut::Ticks))),
        ("drop inputs", |game, _| Box::new(stretches(game.inputs().count()).map(Cut::Inputs))),
        ("shorten rollbacks", |game, _| {
            let rollbacks = game.rollbacks.iter().flatten().enumerate();
            Box::new(rollbacks.flat_map(|(at, it)| {
                stretches(it.ticks.len()).map(move |it| Cut::OtherTicks(at, it))
            }))
        }),
        ("move saves", |game, _| {
            Box::new(game.saves().flat_map(|from| {
                let later = widths(game.len() - from).map(move |by| from + by);
                later
                    .chain(widths(from).map(move |by| from - by))
                    .map(move |to| Cut::Save(from, to))
            }))
        }),
        ("join ticks", |game, _| Box::new((1..game.ticks.len()).map(Cut::Join))),
    ]
}

pub fn names<S: Data, I: Data>() -> Vec<&'static str> {
    let own = cuts::<S, I>().map(|(name, _)| name);
    own.into_iter().chain(structural_passes::<(S, Vec<I>)>().iter().map(|pass| pass.name)).collect()
}

/// The cuts, and then the usual passes on the set-up and all the inputs, which stay in their ticks.
pub fn moves<S: Data, I: Data>(
    game: &Typed<S, I>,
    pass: usize,
    site: Site,
    from: usize,
) -> Moves<'_, Typed<S, I>> {
    let cuts = cuts();
    if let Some((_, cuts)) = cuts.get(pass) {
        return Box::new(cuts(game, site).skip(from).map(|cut| game.clone().cut(cut)));
    }
    let Some(setup) = &game.setup else { return Box::new(empty()) };
    let count = game.inputs().count();
    let values = (setup.clone(), game.inputs().cloned().collect_vec());
    Box::new(structural_moves(&values, pass - cuts.len()).skip(from).map(move |(setup, inputs)| {
        let mut game = game.clone();
        if inputs.len() == count {
            game.all_ticks().flatten().zip(inputs).for_each(|(old, new)| *old = new);
            game.setup = Some(setup);
        }
        game
    }))
}

pub fn size<S: Data, I: Data>(game: &Typed<S, I>) -> Size {
    let other_ticks = game.rollbacks.iter().flatten().map(|it| it.ticks.len() + it.suggest.len());
    let counts = [
        usize::from(game.twin != Some(GameTwin::Repeat)) + usize::from(game.fresh),
        game.len() + other_ticks.sum::<usize>(),
        game.inputs().count(),
        game.saves().count(),
        // A save says most when it is just before the difference.
        game.saves().map(|tick| game.len().saturating_sub(tick)).sum(),
    ];
    let values = structural_size(&(&game.setup, game.inputs().collect_vec()));
    counts.into_iter().map(|count| count as u64).chain(values).collect()
}

impl<S, I> Game<S, Vec<I>> {
    /// Those of its ticks, and then those of its rollbacks.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &I> {
        self.ticks.iter().chain(self.rollbacks.iter().flatten().flat_map(|it| &it.ticks)).flatten()
    }

    fn all_ticks(&mut self) -> impl Iterator<Item = &mut Vec<I>> {
        self.ticks
            .iter_mut()
            .chain(self.rollbacks.iter_mut().flatten().flat_map(|it| &mut it.ticks))
    }

    fn cut(mut self, cut: Cut) -> Self {
        match cut {
            Cut::Unseed => self.rollbacks.iter_mut().flatten().for_each(|it| it.suggest.clear()),
            Cut::Warm => self.fresh = false,
            Cut::Repeat => return self.for_twin(GameTwin::Repeat),
            Cut::Straighten(at) => {
                let rollback = self.rollbacks.take().expect("it has rollbacks").swap_remove(at);
                self.ticks.truncate(rollback.tick);
                self.ticks.extend(rollback.ticks);
                return self.for_twin(GameTwin::Repeat);
            }
            Cut::Saves(gone) => {
                let mut is_kept = outside(gone);
                self.reloads.iter_mut().for_each(|all| all.retain(|_| is_kept()));
                self.rollbacks.iter_mut().for_each(|all| all.retain(|_| is_kept()));
            }
            Cut::Ticks(gone) if gone.is_empty() => {}
            Cut::Ticks(Range { start, end }) => {
                let is_last = end == self.ticks.len();
                self.ticks.drain(start..end);
                self.move_saves(|tick| {
                    (tick <= start || !is_last).then(|| tick - (tick.clamp(start, end) - start))
                });
            }
            Cut::Suggestions(gone) => drop(self.suggest.drain(gone)),
            Cut::Inputs(gone) => {
                let mut is_kept = outside(gone);
                self.all_ticks().for_each(|inputs| inputs.retain(|_| is_kept()));
            }
            Cut::OtherTicks(at, gone) => {
                self.rollbacks.iter_mut().for_each(|all| drop(all[at].ticks.drain(gone.clone())))
            }
            Cut::Join(tick) => {
                let inputs = self.ticks.remove(tick);
                self.ticks[tick - 1].extend(inputs);
                self.move_saves(|at| Some(at - usize::from(at >= tick)));
            }
            Cut::Save(from, to) => {
                self.move_saves(|at| Some(if at == from { to } else { at }));
                self.ticks.truncate(self.ticks.len().saturating_sub(from.saturating_sub(to)));
            }
        }
        self
    }

    /// Of saves that come to one state, the last stays.
    fn move_saves(&mut self, to: impl Fn(usize) -> Option<usize>) {
        let moved = |tick: &mut usize| to(*tick).map(|to| *tick = to).is_some();
        if let Some(reloads) = &mut self.reloads {
            reloads.retain_mut(moved);
            reloads.dedup();
        }
        if let Some(rollbacks) = &mut self.rollbacks {
            rollbacks.retain_mut(|it| moved(&mut it.tick));
            rollbacks.reverse();
            rollbacks.dedup_by_key(|it| it.tick);
            rollbacks.reverse();
        }
    }
}

/// Says of one thing after another whether its place is outside `stretch`.
fn outside(stretch: Range<usize>) -> impl FnMut() -> bool {
    let mut places = 0..;
    move || places.next().is_some_and(|place| !stretch.contains(&place))
}
