//! The reference's working, in words: what bears on a difference, and the rest on request.

use std::collections::HashMap;

use itertools::Itertools;
use twinstep_observe::{Bearing, Event, Question};

use super::difference::Difference;
use super::working::{Key, Step, key_of, listen_at};
use crate::base::json::path;
use crate::edit::moves::Site;
use crate::kind::case::Case;

/// A rule that may matter is only sampled if it fires more often than this in one turn.
const MOST_REPEATS: usize = 24;
const SAMPLE: usize = 3;
/// The most lines under one heading. The search of a vast map takes millions of steps.
const MOST_LINES: usize = 100_000;

/// How the working is told.
#[derive(Clone, Copy, Default)]
pub struct Narration {
    /// Whether every step is wanted, and not only those that bear on the difference.
    pub is_full: bool,
    /// Whether a program is the reference, so that the working is only the built-in law's.
    pub is_beside_program: bool,
    /// The case's tick, if it is from a log.
    pub logged_tick: Option<u64>,
}

/// The working that led to a difference, in its frame and in the one before.
pub fn leading_to(case: &Case, difference: &Difference, narration: Narration) -> Vec<String> {
    let (mut field, mut indices) = ("", Vec::new());
    for step in &difference.path.0 {
        match step {
            path::Step::Field(name) => (field, indices) = (name, Vec::new()),
            path::Step::Index(index) => indices.push(*index),
        }
    }
    // The first field that differs may only follow from a later one.
    let siblings = difference.siblings(case);
    let others = siblings.iter().filter(|&name| name != field).map(|name| Question::new(name, &[]));
    let questions = others.chain([Question::new(field, &indices)]).collect_vec();

    let site = difference.site();
    let before = difference.frame.checked_sub(1).map(|frame| {
        let questions = questions.iter().map(|it| it.a_frame_before()).collect_vec();
        Sifted::at(case, Site { frame: Some(frame), ..site }, &questions)
    });
    let own = Some(Sifted::at(case, site, &questions)).filter(Sifted::has_bearing);
    let own = own.unwrap_or_else(|| Sifted::whole(case, site));
    tell(case, before.into_iter().filter(Sifted::has_bearing).chain([own]), narration)
}

/// The reference's working at a site, under a heading; nothing if it did none there.
#[cfg(feature = "cli")]
pub fn working(case: &Case, site: Site, narration: Narration) -> Vec<String> {
    tell(case, [Sifted::whole(case, site)], narration)
}

pub fn line_of(step: &Step) -> String {
    match step.values() {
        values if values.is_empty() => format!("  {}", step.law()),
        values => format!("  {} — {values}", step.law()),
    }
}

fn tell(
    case: &Case,
    frames: impl IntoIterator<Item = Sifted>,
    narration: Narration,
) -> Vec<String> {
    let author = if narration.is_beside_program { "The built-in law" } else { "The reference" };
    let (mut first, mut rest, mut added) = (Vec::new(), Vec::new(), 0);
    for Sifted { site, shown, others } in frames {
        let unit = site.unit.map(|unit| format!(" for unit {unit}")).unwrap_or_default();
        let tick = site.frame.filter(|_| case.kind().framed);
        let tick = tick.map(|tick| format!(" in tick {tick}")).unwrap_or_default();
        if !(shown.lines.is_empty() && others.lines.is_empty()) {
            first.push(shown.under(format!("{author}'s working{unit}{tick}:"), site));
        }
        if narration.is_full && !others.lines.is_empty() {
            rest.push(others.under(format!("The other steps{unit}{tick}:"), site));
        }
        added += others.lines.len();
    }
    let mut lines = [first, rest].concat().join(&String::new());
    if added > 0 && !narration.is_full {
        lines.push(format!("`explain --full` adds {}.", steps(added)));
    }
    lines
}

fn steps(count: usize) -> String {
    format!("{count} {}", if count == 1 { "step" } else { "steps" })
}

/// The steps at a site, parted into those that are always shown and the others.
struct Sifted {
    site: Site,
    shown: Listing,
    others: Listing,
}

impl Sifted {
    fn whole(case: &Case, site: Site) -> Self {
        Self::at(case, site, &[Question::new("", &[])])
    }

    fn at(case: &Case, site: Site, questions: &[Question]) -> Self {
        let mut totals = HashMap::<_, usize>::new();
        listen_at(case, site, &mut |unit, event| {
            *totals.entry((unit, key_of(event))).or_default() += 1;
        });
        let (mut shown, mut others) = (Listing::default(), Listing::default());
        let mut counts = HashMap::<_, usize>::new();
        listen_at(case, site, &mut |unit, event| {
            let bearings = questions.iter().map(|&it| (case.kind().bearing)(case, it, event));
            let bearing = bearings.max().unwrap_or(Bearing::Possible);
            let is_shown = match bearing {
                Bearing::Aside | Bearing::InnerLoop => false,
                Bearing::Possible => {
                    let key = (unit, key_of(event));
                    let count = counts.entry(key).or_default();
                    *count += 1;
                    match event {
                        Event::Met(..) => *count == 1,
                        Event::Fired(..) => *count <= SAMPLE || totals[&key] <= MOST_REPEATS,
                    }
                }
                _ => true,
            };
            if bearing == Bearing::InnerLoop {
                shown.sum_up(unit, event);
            }
            let listing = if is_shown { &mut shown } else { &mut others };
            listing.push(unit, || match bearing {
                Bearing::Context => Line::Context(event.into()),
                _ => Line::Step(event.into()),
            });
        });
        Self { site, shown, others }
    }

    fn has_bearing(&self) -> bool {
        self.shown.lines.iter().any(|(_, line)| !matches!(line, Line::Context(_)))
    }
}

/// Lines in order, each with the unit whose turn it is.
#[derive(Default)]
struct Listing {
    lines: Vec<(Option<u64>, Line)>,
    /// How many steps there was no room for.
    left_out: usize,
}

enum Line {
    Step(Step),
    Context(Step),
    /// An inner loop: its section, and how often each rule or boundary came in it.
    Loop(&'static str, Vec<(Key, usize)>),
}

impl Listing {
    fn push(&mut self, unit: Option<u64>, line: impl FnOnce() -> Line) {
        if self.lines.len() < MOST_LINES {
            self.lines.push((unit, line()));
        } else {
            self.left_out += 1;
        }
    }

    /// Counts a step in the loop that is the last line, or begins one.
    fn sum_up(&mut self, unit: Option<u64>, event: Event) {
        let key = key_of(event);
        match self.lines.last_mut() {
            Some((its_unit, Line::Loop(_, counts))) if *its_unit == unit => {
                match counts.iter_mut().find(|(known, _)| *known == key) {
                    Some((_, count)) => *count += 1,
                    None => counts.push((key, 1)),
                }
            }
            _ => self.push(unit, || Line::Loop(event.section(), vec![(key, 1)])),
        }
    }

    /// Where the heading names no unit, each turn does.
    fn under(&self, heading: String, site: Site) -> Vec<String> {
        let names_turns = site.unit.is_none() && self.lines.iter().any(|(unit, _)| unit.is_some());
        let mut lines = vec![heading];
        for (unit, turn) in &self.lines.iter().chunk_by(|(unit, _)| unit) {
            let name = unit.map_or("  For all:".into(), |unit| format!("  For unit {unit}:"));
            lines.extend(names_turns.then_some(name));
            let indent = if names_turns { "  " } else { "" };
            lines.extend(turn.map(|(_, line)| format!("{indent}{}", line.text())));
        }
        let left_out = format!("  (there is no room for {} more)", self.left_out);
        lines.extend((self.left_out > 0).then_some(left_out));
        lines
    }
}

impl Line {
    fn text(&self) -> String {
        match self {
            Self::Step(step) | Self::Context(step) => line_of(step),
            Self::Loop(section, counts) => {
                let total = steps(counts.iter().map(|(_, count)| count).sum());
                let part = |(key, count): &(Key, usize)| {
                    let tie = if key.is_boundary { "exactly at " } else { "" };
                    format!("{tie}{} ×{count}", key.name)
                };
                let parts = counts.iter().map(part).join(", ");
                format!("  §{section} an inner loop of {total} — {parts}")
            }
        }
    }
}
