//! The page of a game and its twin, which are both played again for it.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;

use super::Page;
use super::draw::{Sides, Window};
use crate::base::json::exact;
use crate::base::secrets::mask;
use crate::base::text::{counted, one_line};
use crate::compare::failure::Failure;
use crate::compare::pair::Pair;
use crate::compare::twins::Table;
use crate::kind::case::Frame;
use crate::kind::game::request::Request;
use crate::kind::game::{GameTwin, Script};
use crate::kind::scene::{Shape, Stage};
use crate::store::entry::Entry;
use crate::subjects::game::{Host, Slot};

impl Page {
    /// The page with the states of the entry's game, beside those of the twin that has the `failure`.
    pub fn with_games(
        mut self,
        entry: &Entry,
        failure: Option<&Failure>,
        pair: &Pair,
        window: Window,
    ) -> Self {
        if failure.is_some_and(Failure::is_time_out) {
            self.notices.push(
                "The game is not shown, since playing it would take the time-out again.".to_owned(),
            );
            return self;
        }
        let terms = pair.terms_for(entry);
        let (table, stop) = Table::open(entry, pair.hosts(entry), &terms);
        let twin = table.game.twin.or(failure.and_then(Failure::twin)).unwrap_or(GameTwin::Repeat);
        let game = RefCell::new(table.game.clone().for_twin(twin));
        let painter = Painter::new(table.engine);
        let shapes = |state: &Frame| painter.shapes(state);
        let sides = Sides { case: &entry.case, terms: &terms, failure, shapes: Some(&shapes) };
        let Ok(()) = self.fill::<Infallible>(window, |window| {
            if stop.is_some() {
                return Ok(sides.draw(table.kept(), None, window));
            }
            let plan = game.borrow().clone();
            let (frames, played, _) =
                table.both(plan, Slot::Twin, |ours, theirs| sides.draw(ours, Some(theirs), window));
            game.replace(played);
            Ok(frames)
        });
        let ticks = (self.frames.first_frame..self.frames.end())
            .map(|tick| steps(&game.borrow(), tick))
            .collect();
        Self { game: Some(ticks), sides: sides_of(twin), stage: painter.stage(), ..self }
    }
}

pub(super) fn sides_of(twin: GameTwin) -> [String; 2] {
    match twin {
        GameTwin::Reference => ["reference".to_owned(), "engine".to_owned()],
        _ => ["game".to_owned(), format!("{twin} twin")],
    }
}

/// Has a simulation draw states, in a process that plays no game.
pub(super) struct Painter<'a> {
    host: Host<'a>,
    draws: Cell<bool>,
    /// How far the shapes have reached.
    size: Cell<Option<[i64; 2]>>,
}

impl<'a> Painter<'a> {
    pub fn new(host: Host<'a>) -> Self {
        let draws = host.abilities().is_some_and(|it| it.draws).into();
        Self { host, draws, size: Cell::new(None) }
    }

    pub fn shapes(&self, state: &Frame) -> Vec<Shape> {
        let ask =
            || self.host.player(Slot::Painter, false).ok()?.ask(Request::Draw(state.clone())).ok();
        let drawn = self.draws.get().then(ask).flatten();
        self.draws.set(drawn.is_some());
        let shapes = drawn.map(|it| it.typed::<Vec<Shape>>().clone()).unwrap_or_default();
        for shape in &shapes {
            let so_far = self.size.get().unwrap_or([1, 1]);
            self.size.set(Some([0, 1].map(|axis| so_far[axis].max(shape.reach(axis)))));
        }
        shapes
    }

    pub fn stage(&self) -> Option<Stage> {
        self.size.get().map(|size| Stage { size, ..Stage::default() })
    }
}

fn steps(game: &Script, tick: usize) -> Vec<String> {
    let shown = |what: &str, it: &Frame| {
        mask(&format!("{what}: {}", one_line(&exact::shown(&it.to_value()), 2_000))).into_owned()
    };
    let mut lines = Vec::from_iter(match tick.checked_sub(1) {
        None => game.setup.as_ref().map(|setup| shown("Set-up", setup)),
        Some(before) => game.ticks.get(before).map(|inputs| shown("Inputs", inputs)),
    });
    if game.reloads.iter().flatten().any(|&at| at == tick) {
        lines.push("The twin is then saved, and loaded into a fresh game.".to_owned());
    }
    for rollback in game.rollbacks.iter().flatten().filter(|it| it.tick == tick) {
        let ticks = counted(rollback.ticks.len() as u64, "other tick");
        lines.push(format!("The twin is then saved, plays {ticks}, and loads the save."));
        lines.extend(rollback.ticks.iter().map(|inputs| shown("Other inputs", inputs)));
    }
    lines
}
