//! The reference's working at the site of a difference: one unit's turns in one frame.

use std::cell::Cell;
use std::collections::BTreeMap;

use itertools::Itertools;
use twinstep_observe::{Boundary, Event, Observer, Rule, Value};

use crate::base::panic::catch;
use crate::edit::moves::Site;
use crate::evidence::signature::Features;
use crate::kind::case::Case;

/// One line of working.
pub enum Step {
    Fired(&'static Rule, Vec<(&'static str, Value)>),
    /// Both sides of a boundary had this value.
    Met(&'static Boundary, i64),
}

impl Step {
    pub fn feature(&self) -> String {
        match self {
            Self::Fired(rule, _) => rule.name.to_owned(),
            Self::Met(boundary, _) => format!("={}", boundary.name),
        }
    }

    /// The section, and what it says.
    pub fn law(&self) -> String {
        match self {
            Self::Fired(rule, _) => format!("§{} {}", rule.section, rule.says),
            Self::Met(boundary, _) => format!("§{} exactly at {}", boundary.section, boundary.says),
        }
    }

    pub fn values(&self) -> String {
        match self {
            Self::Fired(_, values) => {
                values.iter().map(|(name, v)| format!("{name} {v}")).join(", ")
            }
            Self::Met(_, value) => format!("both sides are {value}"),
        }
    }
}

/// What happened at a site.
#[derive(Default)]
pub struct Working {
    /// In order, with at most `repeats` steps of any one rule or boundary.
    pub steps: Vec<Step>,
}

impl Working {
    /// Runs the reference as far as the site. A site with no frame is the whole case.
    pub fn at(case: &Case, site: Site, repeats: u32) -> Self {
        let mut working = Self::default();
        let mut counts = BTreeMap::<_, u32>::new();
        listen_at(case, site, &mut |_, event| {
            let count = counts.entry(key_of(event)).or_default();
            *count = count.saturating_add(1);
            if *count <= repeats {
                working.steps.push(event.into());
            }
        });
        working
    }

    pub fn features(&self) -> Features {
        self.steps.iter().map(Step::feature).collect()
    }
}

/// The features of each unit in each of the first `frames` frames; where there are no units, of each frame.
pub fn features_by_turn(case: &Case, frames: usize) -> Vec<Features> {
    let mut turns = BTreeMap::<_, BTreeMap<_, String>>::new();
    listen(case, frames, &mut |frame, unit, event| {
        let features = turns.entry((frame, unit)).or_default();
        features.entry(key_of(event)).or_insert_with(|| Step::from(event).feature());
    });
    let has_units = turns.keys().any(|(_, unit)| unit.is_some());
    let sites = turns.iter().filter(|((_, unit), _)| unit.is_some() == has_units);
    // What the world did in a frame is part of every unit's working in it.
    let with_world = |(&(frame, _), features): (_, &BTreeMap<_, _>)| {
        let world = turns.get(&(frame, None)).into_iter().flat_map(BTreeMap::values);
        features.values().chain(world).cloned().collect()
    };
    sites.map(with_world).collect()
}

impl From<Event<'_>> for Step {
    fn from(event: Event) -> Self {
        match event {
            Event::Fired(rule, values) => Self::Fired(rule, values.to_vec()),
            Event::Met(boundary, value) => Self::Met(boundary, value),
        }
    }
}

/// Which rule or boundary a step is of. Two calls of `rules!` share indices, so it has the name too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub is_boundary: bool,
    index: usize,
    pub name: &'static str,
}

pub fn key_of(event: Event) -> Key {
    match event {
        Event::Fired(&Rule { index, name, .. }, _) => Key { is_boundary: false, index, name },
        Event::Met(&Boundary { index, name, .. }, _) => Key { is_boundary: true, index, name },
    }
}

/// Tells `hear` of each event at a site, with its unit. What the world did is part of every site.
pub fn listen_at(case: &Case, site: Site, hear: &mut dyn FnMut(Option<u64>, Event)) {
    let frames = site.frame.map_or(usize::MAX, |frame| frame.saturating_add(1));
    listen(case, frames, &mut |frame, unit, event| {
        let elsewhere = site.frame.is_some_and(|wanted| wanted != frame)
            || site.unit.zip(unit).is_some_and(|(wanted, unit)| wanted != unit);
        if !elsewhere {
            hear(unit, event);
        }
    });
}

type Hear<'a> = &'a mut dyn FnMut(usize, Option<u64>, Event);

/// Tells `hear` of each event of the first `frames` frames, with its frame and its unit.
fn listen(case: &Case, frames: usize, hear: Hear) {
    let (frame, unit) = (&Cell::new(0), &Cell::new(None));
    let mut listener = Listener { frame, unit, hear };
    // The working up to a panic is still worth having.
    let _ = catch(|| {
        for _ in case.reference(&mut listener).take(frames) {
            frame.set(frame.get() + 1);
            unit.set(None);
        }
    });
}

struct Listener<'a> {
    frame: &'a Cell<usize>,
    unit: &'a Cell<Option<u64>>,
    hear: Hear<'a>,
}

impl Observer for Listener<'_> {
    fn turn(&mut self, unit: Option<u64>) {
        self.unit.set(unit);
    }

    fn fired(&mut self, rule: &'static Rule, values: &[(&'static str, Value)]) {
        (self.hear)(self.frame.get(), self.unit.get(), Event::Fired(rule, values));
    }

    fn compared(&mut self, boundary: &'static Boundary, left: i64, right: i64) {
        if left == right {
            (self.hear)(self.frame.get(), self.unit.get(), Event::Met(boundary, left));
        }
    }
}
