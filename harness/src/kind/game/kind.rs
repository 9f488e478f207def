//! Filling in a definition for the games of a simulation: one in Rust, or a program.

use std::sync::{LazyLock, OnceLock};

use serde_json::Value;
use twinstep_observe::limits::Invalid;

use super::request::{Abilities, Answerer, Part, abilities, answerer};
use super::simulation::Simulation;
use super::{Game, Script, bits, form, plan, shrink};
use crate::base::json::{self, exact, path};
use crate::edit::data::Data;
use crate::kind::agreement::Disagreement;
use crate::kind::case::{Case, Frame};
use crate::kind::definition::{AnyKind, Definition, Editing};
use crate::kind::scene::Shape;

/// The kind of a program that simulates.
pub const SIMULATION: &str = "simulation";
/// A game is many ticks, and is played many times.
const GAMES: u64 = 1_000;

/// What the kind of a simulation has besides the rest.
pub struct Simulated {
    open: fn(&Case) -> Script,
    close: fn(&Case, &Script) -> Case,
    pub parse: fn(Part, &str) -> Result<Frame, Invalid>,
    /// The inputs of an idle tick.
    pub idle: Frame,
    /// A tick's inputs less those that a `leave_out` leaves out, if it has any such.
    pub without: fn(&Frame, u32) -> Option<Frame>,
    pub engine: Option<Own>,
    pub reference: Option<Own>,
}

/// A simulation in this process.
pub struct Own {
    pub start: fn() -> Answerer,
    probe: fn() -> Abilities,
    abilities: OnceLock<Abilities>,
}

impl Own {
    pub fn of<S: Simulation>() -> Self {
        Self { start: answerer::<S>, probe: abilities::<S>, abilities: OnceLock::new() }
    }

    pub fn abilities(&self) -> Abilities {
        *self.abilities.get_or_init(self.probe)
    }
}

impl Case {
    pub(crate) fn is_game(&self) -> bool {
        self.kind().simulated.is_some()
    }

    /// For how many usual cases it counts. Only a recorded game is long enough to be more than one.
    pub(crate) fn cost(&self) -> u32 {
        if self.is_game() { (self.script().len() / 2_000 + 1) as u32 } else { 1 }
    }

    pub(crate) fn script(&self) -> Script {
        (self.kind().simulation().open)(self)
    }

    /// Another game of the same simulation.
    pub(crate) fn with_script(&self, script: &Script) -> Self {
        (self.kind().simulation().close)(self, script)
    }
}

impl AnyKind {
    /// The kind of any program that simulates. Its set-ups, inputs and states are any JSON.
    pub(crate) fn of_programs_games() -> &'static Self {
        static KIND: LazyLock<AnyKind> = LazyLock::new(|| AnyKind::new(of_program()));
        &KIND
    }

    pub(crate) fn simulation(&self) -> &Simulated {
        self.simulated.as_ref().expect("only a simulation has games")
    }
}

/// The games of `S`, with `reference` as a further twin.
pub fn of_type<S: Simulation>(name: &'static str, reference: Option<Own>) -> Definition {
    let parse = |part, text: &str| match part {
        Part::Setup => json::parse_text::<S::Setup>(text).map(Frame::new),
        Part::Inputs => json::parse_text::<Vec<S::Input>>(text).map(Frame::new),
        Part::State => json::parse_text::<S::State>(text).map(Frame::new),
        Part::Saved => json::parse_text::<Vec<u8>>(text).map(Frame::new),
        Part::Shapes => shapes(text),
    };
    Definition {
        agree: Box::new(|_, ours, theirs| bits::agree::<S::State>(ours.typed(), theirs.typed())),
        ..games::<S::Setup, S::Input, S::State>(name, parse, [Some(Own::of::<S>()), reference])
    }
}

fn of_program() -> Definition {
    type Untyped = Game<Value, Vec<Value>>;
    fn parse(part: Part, text: &str) -> Result<Frame, Invalid> {
        match part {
            Part::Inputs => match exact::parse(text)? {
                Value::Array(inputs) => Ok(Frame::new(inputs)),
                _ => Err(Invalid::new("", "expected a list")),
            },
            Part::State => exact::parse_by_value_and_sign(text).map(Frame::new),
            Part::Setup | Part::Saved => exact::parse(text).map(Frame::new),
            Part::Shapes => shapes(text),
        }
    }
    Definition {
        is_foreign: true,
        parse_case: |text| {
            Ok(Box::new(json::parse_text::<Untyped>(&exact::parse(text)?.to_string())?))
        },
        parse_frame: |text| parse(Part::State, text),
        agree: Box::new(|_, ours, theirs| {
            Disagreement::unless(path::identical(ours.typed(), theirs.typed()))
        }),
        admits: Box::new(|game, edited| form::is_kept(game.typed(), edited.typed())),
        ..games::<Value, Value, Value>(SIMULATION, parse, [None, None])
    }
}

fn games<S: Data, I: Data, F: Data>(
    name: &'static str,
    parse: fn(Part, &str) -> Result<Frame, Invalid>,
    [engine, reference]: [Option<Own>; 2],
) -> Definition {
    let simulated = Simulated {
        open: |case| {
            case.typed::<Game<S, Vec<I>>>()
                .map(|it| Frame::new(it.clone()), |it| Frame::new(it.clone()))
        },
        close: |case, script| {
            case.with(script.map(|it| it.typed::<S>().clone(), |it| it.typed::<Vec<I>>().clone()))
        },
        parse,
        idle: Frame::new(Vec::<I>::new()),
        without: |inputs, leave_out| {
            let all = inputs.typed::<Vec<I>>();
            let kept = all.iter().filter(|it| !plan::is_left_out(&json::to_value(it), leave_out));
            Some(Vec::from_iter(kept.cloned()))
                .filter(|kept| kept.len() < all.len())
                .map(Frame::new)
        },
        engine,
        reference,
    };
    Definition {
        simulated: Some(simulated),
        framed: true,
        cases: GAMES,
        validate: Box::new(|case| case.typed::<Game<S, Vec<I>>>().validate()),
        // The simulation says what is legal, by refusing the rest.
        editing: Box::new(|_| Editing::Value),
        size: |case| shrink::size::<S, I>(case.typed()),
        passes: shrink::names::<S, I>,
        moves: |case, pass, site, from| {
            Box::new(shrink::moves::<S, I>(case.typed(), pass, site, from).map(|it| case.with(it)))
        },
        ..Definition::new::<_, F>(name, |u, scope| Ok(Game::<S, Vec<I>>::planned(u, scope.size)))
    }
}

/// A picture has whole numbers.
fn shapes(text: &str) -> Result<Frame, Invalid> {
    let mut shapes = exact::parse(text)?;
    exact::round(&mut shapes);
    json::parse::<Vec<Shape>>(shapes).map(Frame::new)
}
