//! Moves on a generator's draws. The generator runs again on each, so every case is one that it can make.
//!
//! The draws are a list of numbers to the passes that lower numbers. The passes that take parts out
//! find the entries of a list by the sites that drew them.

use std::iter::{once, repeat_n};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::edit::{Edits, proposals};
use super::{Moves, lowering, related, reshape, stretches};
use crate::edit::draws::Choice;

/// Runs the generator on edited draws, and gives those that it took.
pub type Replay<'a> = &'a dyn Fn(Draws) -> Option<Draws>;
pub type Draws = Vec<Choice>;

pub enum DrawPass {
    Numbers(Edits),
    Parts(for<'a> fn(&'a [Choice], Replay<'a>) -> Moves<'a, Draws>),
}

pub const DRAW_PASSES: &[(&str, DrawPass)] = &[
    ("cut large parts", DrawPass::Parts(|draws, replay| counted(draws, replay, 32))),
    ("zero values", DrawPass::Numbers(lowering::zeros)),
    ("drop counted entries", DrawPass::Parts(|draws, replay| counted(draws, replay, usize::MAX))),
    ("drop entries", DrawPass::Parts(repeats)),
    ("join lists", DrawPass::Parts(joins)),
    ("lower equal numbers", DrawPass::Numbers(related::equals)),
    ("try small numbers", DrawPass::Numbers(lowering::small_values)),
    ("round numbers", DrawPass::Numbers(lowering::roundings)),
    ("lower numbers together", DrawPass::Numbers(related::groups)),
    ("lower numbers", DrawPass::Numbers(lowering::bisections)),
    ("change choices", DrawPass::Parts(choices)),
    ("reorder entries", DrawPass::Numbers(reshape::reorderings)),
    ("move pairs of numbers", DrawPass::Numbers(related::pairs)),
    ("lower numbers in strides", DrawPass::Numbers(lowering::strides)),
    ("drop short runs", DrawPass::Parts(short_runs)),
];

/// The passes that try many things for each draw wait until there are no more than this.
const FEW: usize = 200;

impl DrawPass {
    pub fn moves<'a>(
        &self,
        draws: &'a [Choice],
        replay: Replay<'a>,
        from: usize,
    ) -> Moves<'a, Draws> {
        match *self {
            Self::Parts(pass) => Box::new(pass(draws, replay).skip(from)),
            Self::Numbers(edits) => {
                let values = draws.iter().map(|draw| draw.value).collect_vec();
                let with = |values: Vec<i128>| {
                    draws
                        .iter()
                        .zip(values)
                        .map(|(draw, value)| Choice { value, ..*draw })
                        .collect()
                };
                Box::new(proposals(&values, edits).skip(from).map(with))
            }
        }
    }
}

/// A draw that may be the length of a list, or the number of things that later draws pick from.
struct Count {
    at: usize,
    len: usize,
    /// The first draw of each of the list's last entries, as far as they are known.
    starts: Vec<usize>,
}

fn counts<'a>(draws: &'a [Choice], replay: Replay<'a>) -> impl Iterator<Item = Count> {
    let mut plain = FxHashSet::default();
    (0..draws.len()).filter_map(move |at| {
        let Choice { value, least, span, site } = draws[at];
        let len = usize::try_from(value).ok().filter(|&len| len <= draws.len() + FEW)?;
        let least = usize::try_from(least.max(0)).ok().filter(|&least| least < len)?;
        // With a count of `len`, the generator first asks for something else where that entry began.
        let start = |len: usize| {
            let taken = replay(edited(draws, at, len as i128))?;
            let alike = draws.iter().zip(&taken).take_while(|(a, b)| a.site == b.site).count();
            Some(alike).filter(|&start| start < draws.len())
        };
        let key = (site, least, span);
        let Some(last) = (!plain.contains(&key)).then(|| start(len - 1)).flatten() else {
            plain.insert(key);
            return Some(Count { at, len, starts: Vec::new() });
        };
        let first = start(least)?;
        let begins = |place: &usize| draws[*place].site == draws[first].site;
        let mut starts = (first..=last).filter(begins).collect_vec();
        if starts.len() != len - least {
            starts = (least..len).map(start).collect::<Option<_>>()?;
        }
        starts.splice(..0, (at + 1..first).filter(begins).tail(least));
        starts.is_sorted().then_some(Count { at, len, starts })
    })
}

/// Lowers a count, with the entries that it no longer counts and the indices that follow them.
fn counted<'a>(draws: &'a [Choice], replay: Replay<'a>, most: usize) -> Moves<'a, Draws> {
    Box::new(counts(draws, replay).flat_map(move |Count { at, len, starts }| {
        let is_index = move |draw: &Choice| draw.least == 0 && draw.span + 1 == len as u128;
        let has_indices = len > 1 && draws[at + 1..].iter().any(is_index);
        let is_worth_it = has_indices || !starts.is_empty();
        let start = move |entry: usize| starts.get(entry.checked_sub(len - starts.len())?).copied();
        let gaps = stretches(if is_worth_it { len } else { 0 })
            .filter(move |gap| (len - gap.len()) as i128 >= draws[at].least)
            .take(most);
        let ways = [false, true].into_iter().take(1 + usize::from(has_indices));
        gaps.cartesian_product(ways).filter_map(move |(gap, renumbers)| {
            // The last entries go by themselves, since the generator no longer asks for them.
            let run = start(gap.start).zip(start(gap.end)).map_or(0..0, |(from, to)| from..to);
            let is_repeat = draws[run.end..].starts_with(&draws[run.clone()]) && gap.end < len;
            if is_repeat && !renumbers {
                return None;
            }
            let mut draws = edited(draws, at, (len - gap.len()) as i128);
            for index in draws[at + 1..].iter_mut().filter(|draw| renumbers && is_index(draw)) {
                index.value -= (index.value - gap.start as i128).clamp(0, gap.len() as i128);
            }
            draws.drain(run);
            Some(draws)
        })
    }))
}

/// Adds the first draw of an entry to that of the one before. Where it is a length, two lists become one.
fn joins<'a>(draws: &'a [Choice], replay: Replay<'a>) -> Moves<'a, Draws> {
    Box::new(counts(draws, replay).flat_map(move |Count { at, len, starts }| {
        starts.into_iter().tuple_windows().take(FEW).map(move |(one, next)| {
            let mut draws = edited(draws, at, len as i128 - 1);
            draws[one].value = draws[one].value.saturating_add(draws.remove(next).value);
            draws
        })
    }))
}

/// Drops the draws from one up to a later one of the same site: entries that no count governs, or
/// the way from a node of a tree down to a descendant.
fn repeats<'a>(draws: &'a [Choice], _: Replay) -> Moves<'a, Draws> {
    Box::new((0..draws.len()).take(FEW).flat_map(move |from| {
        let alike = (from + 1..draws.len()).filter(|&to| draws[to].site == draws[from].site);
        let ends = (1_usize..).zip(alike).filter(|&(nth, _)| nth <= 8 || nth.is_power_of_two());
        let ends = ends.map(|(_, to)| to).chain(once(draws.len())).collect_vec();
        ends.into_iter().rev().map(move |to| [&draws[..from], &draws[to..]].concat())
    }))
}

/// Tries each other option of a choice among few. The next draws then serve it, or new ones do.
fn choices<'a>(draws: &'a [Choice], _: Replay) -> Moves<'a, Draws> {
    let few = (0..draws.len()).take(FEW).filter(|&at| draws[at].span < 8);
    let options = few.flat_map(move |at| {
        let Choice { value, least, span, .. } = draws[at];
        (0..=span as i128)
            .map(move |it| (at, least.wrapping_add(it)))
            .filter(move |it| it.1 != value)
    });
    let ways = [(0, 0), (1, 0), (2, 0), (0, 1), (0, 2)];
    Box::new(options.cartesian_product(ways).map(|((at, value), (reused, new))| {
        let mut draws = edited(draws, at, value);
        draws[at + 1..].iter_mut().take(reused).for_each(|draw| draw.site = None);
        draws.splice(at + 1..at + 1, repeat_n(Choice::default(), new));
        draws
    }))
}

/// Drops a few neighbours, for entries that sites do not tell apart, as in bytes.
fn short_runs<'a>(draws: &'a [Choice], _: Replay) -> Moves<'a, Draws> {
    let runs = (1..=17).rev().cartesian_product((0..draws.len()).take(FEW));
    Box::new(
        runs.filter_map(|(width, from)| {
            Some([&draws[..from], draws.get(from + width..)?].concat())
        }),
    )
}

fn edited(draws: &[Choice], at: usize, value: i128) -> Draws {
    let mut draws = draws.to_vec();
    draws[at].value = value;
    draws
}
