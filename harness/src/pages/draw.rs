//! Working out what a page shows of two outcomes.

use std::iter::from_fn;

use serde_json::Value;

use super::Page;
use super::frames::{Drawn, FrameList, FramePair};
use crate::base::json::exact;
use crate::base::json::path::{Path, same, unequal_children};
use crate::base::panic::catch;
use crate::compare::blame::with_whole_points;
use crate::compare::difference::{Difference, unit_at};
use crate::compare::failure::Failure;
use crate::kind::case::{Case, Frame, Frames};
use crate::kind::foreign::frames_of;
use crate::kind::terms::{Extent, Terms};

/// Unless it is told how many ticks to hold, a page stops when its patches take this much, before any
/// compression. A browser takes a few seconds to unpack so many.
pub const PAGE_BYTES: usize = 32 << 20;

/// The ticks that a page is asked to hold. By default it is all that fit.
#[derive(Clone, Copy, Default)]
pub struct Window {
    pub from: Option<usize>,
    pub ticks: Option<usize>,
}

impl Window {
    pub fn is_filled_by(self, frames: &FrameList) -> bool {
        let held = frames.end() - frames.first_frame;
        self.ticks.map_or(frames.bytes() > PAGE_BYTES, |ticks| held >= ticks)
    }
}

impl Page {
    /// Has `draw` make the frames. Unless the window says where to start, they hold the first
    /// difference, even where that takes a later start.
    pub fn fill<E>(
        &mut self,
        mut window: Window,
        draw: impl Fn(Window) -> Result<FrameList, E>,
    ) -> Result<(), E> {
        self.frames = draw(window)?;
        let wanted = self.first_difference().filter(|_| window.from.is_none());
        while let Some(wanted) = wanted.filter(|&it| self.frames.is_cut && self.frames.end() <= it)
            && self.frames.first_frame < wanted
        {
            let held = self.frames.end() - self.frames.first_frame;
            window.from = Some(wanted - held * 3 / 4);
            self.frames = draw(window)?;
        }
        self.state_any_cut();
        Ok(())
    }

    pub fn state_any_cut(&mut self) {
        let (first, end) = (self.frames.first_frame, self.frames.end());
        let hidden = self.first_difference().filter(|tick| !(first..end).contains(tick));
        let hidden =
            hidden.map(|tick| format!(" The first difference, in tick {tick}, is not among them."));
        let held = match end - first {
            0 => format!("There is no tick {first}, so this page holds none."),
            _ => format!("This page holds only ticks {first} to {}, of both sides.", end - 1),
        };
        let how = "`view --from TICK --ticks N` shows others.";
        self.notices.extend(
            self.frames.is_cut.then(|| format!("{held}{} {how}", hidden.unwrap_or_default())),
        );
    }
}

type Painter<'a> = &'a dyn Fn(&Frame) -> Vec<crate::kind::scene::Shape>;

/// A case, and what came of comparing on it.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub case: &'a Case,
    pub terms: &'a Terms,
    pub failure: Option<&'a Failure>,
    /// What draws a frame, if its kind does not.
    pub shapes: Option<Painter<'a>>,
}

impl Sides<'_> {
    /// Draws the two outcomes in step, so that any cut is the same for both.
    pub fn draw(self, ours: Frames, theirs: Option<Frames>, window: Window) -> FrameList {
        let Self { case, terms, failure, shapes } = self;
        let mut list = FrameList::starting_at(window.from.unwrap_or(0));
        let shown =
            |frames: Option<_>| until_a_panic(case, frames).skip(window.from.unwrap_or(0)).fuse();
        let (mut ours, mut theirs) = (shown(Some(ours)), shown(theirs));
        let difference = failure.and_then(Failure::difference).filter(|_| !has_parts(case));
        let has_fault = failure.is_some_and(|failure| failure.fault().is_some());
        loop {
            let mut frames = [ours.next(), theirs.next()];
            let first = difference.filter(|first| first.frame == list.end());
            if let Some(first) = first {
                // An engine that comes and goes may have answered otherwise this time.
                frames.clone_from(&first.frames);
            }
            if frames.iter().all(Option::is_none) {
                return list;
            } else if window.is_filled_by(&list) {
                list.is_cut = true;
                return list;
            }
            let mut pair = draw_pair(case, terms, frames.each_ref().map(Option::as_ref), first);
            for (drawn, frame) in [&mut pair.reference, &mut pair.engine].into_iter().zip(&frames) {
                if let (Some(drawn), Some(frame), Some(shapes)) = (drawn, frame, shapes) {
                    drawn.shapes = if frame.is_untyped() { Vec::new() } else { shapes(frame) };
                }
            }
            if has_fault && frames.iter().any(Option::is_none) {
                // A side that failed has not said that there is nothing.
                pair.tolerated = vec![String::new()];
            }
            list.push(pair);
        }
    }
}

fn until_a_panic<'a>(
    case: &'a Case,
    mut frames: Option<Frames<'a>>,
) -> impl Iterator<Item = Frame> + 'a {
    from_fn(move || catch(|| frames.as_mut()?.next()).ok()?)
        .fuse()
        .flat_map(|frame| parts(case, frame))
}

/// To a program's own kind, a whole outcome is one frame.
fn has_parts(case: &Case) -> bool {
    case.kind().is_foreign && !case.kind().framed
}

/// What a page shows as the frames of `frame`.
fn parts(case: &Case, frame: Frame) -> Vec<Frame> {
    let outcome = frame
        .value::<Value>()
        .filter(|it| has_parts(case) && it.as_object().is_some_and(|all| all.len() == 1));
    match outcome.and_then(frames_of) {
        Some(frames) => frames.iter().cloned().map(Frame::new).collect(),
        None => vec![frame],
    }
}

/// The number on the page of the frame that holds `difference`.
pub fn frame_shown(case: &Case, difference: &Difference) -> usize {
    let is_split =
        difference.frames.iter().flatten().any(|frame| parts(case, frame.clone()).len() > 1);
    difference.entry().filter(|_| is_split).map_or(difference.frame, |(_, number)| number)
}

/// Both sides of one frame. `first` is the first difference, if it is in this frame.
pub fn draw_pair(
    case: &Case,
    terms: &Terms,
    [ours, theirs]: [Option<&Frame>; 2],
    first: Option<&Difference>,
) -> FramePair {
    let reconciled = ours
        .zip(theirs)
        .map(|(ours, theirs)| terms.reconcile(ours, theirs, &mut Extent::default()));
    let mut tolerated = first.map(|first| first.tolerated(case)).unwrap_or_default();
    let [our_values, their_values] = [ours, theirs].map(|frame| frame.map(Frame::to_value));
    // What the terms excuse, or a partial frame lacks, is pictured as the reference has it.
    let mut pictured = None;
    if let (Some(ours), Some(reconciled), Some(our_values), Some(their_values)) =
        (ours, &reconciled, &our_values, &their_values)
    {
        if !terms.is_exact() {
            let judged = reconciled.to_value();
            list_unequal(Path::default(), [Some(their_values), Some(&judged)], &mut tolerated);
            pictured = Some(with_whole_points(our_values, their_values, judged));
        }
        if case.agree(ours, reconciled).is_ok() {
            tolerated = vec![Path::default()];
        }
    }
    let draw = |values: Value, frame: Option<&Frame>, pictured: Option<Value>| {
        let frame = pictured.and_then(|it| typed(case, it)).or_else(|| {
            frame.filter(|it| !it.is_untyped()).cloned().or_else(|| typed(case, values.clone()))
        });
        let frame = frame.as_ref();
        let shapes = frame.and_then(|frame| catch(|| (case.kind().draw_frame)(case, frame)).ok());
        let units = (0..longest_list(&values)).map_while(|at| unit_at(case, frame?, at));
        let units = units.map(|unit| unit.to_string()).collect();
        Drawn { shapes: shapes.unwrap_or_default(), values, units }
    };
    FramePair {
        reference: our_values.map(|values| draw(values, ours, None)),
        engine: their_values.map(|values| draw(values, theirs, pictured)),
        tolerated: tolerated.iter().map(Path::to_string).collect(),
    }
}

/// The values as a frame that the kind can draw: rounded, if its type has no room for fractions.
fn typed(case: &Case, mut values: Value) -> Option<Frame> {
    let parse = |values: &Value| (case.kind().parse_frame)(&values.to_string()).ok();
    parse(&values).or_else(|| {
        exact::round(&mut values);
        parse(&values)
    })
}

/// The length of the longest list that is in no other.
fn longest_list(value: &Value) -> usize {
    match value {
        Value::Object(fields) => fields.values().map(longest_list).max().unwrap_or(0),
        other => other.as_array().map_or(0, Vec::len),
    }
}

/// Adds the innermost places under `path` at which two values are unequal.
fn list_unequal(path: Path, values: [Option<&Value>; 2], places: &mut Vec<Path>) {
    let steps = match values {
        [Some(ours), Some(theirs)] if same(ours, theirs) => return,
        [Some(ours), Some(theirs)] => unequal_children(ours, theirs),
        _ => Vec::new(),
    };
    for step in &steps {
        list_unequal(path.join(step), values.map(|value| step.get(value?)), places);
    }
    places.extend(steps.is_empty().then_some(path));
}
