//! What a simulation is asked, and how one in Rust answers.

use serde::{Deserialize, Serialize};

use super::Generate;
use super::simulation::{Refusal, Simulation};
use crate::base::panic::catch;
use crate::edit::draws::Unstructured;
use crate::kind::case::Frame;

pub enum Request {
    Generate(Generate),
    Start(Frame),
    Suggest(u32),
    Step(Frame),
    Save,
    Load(Frame),
    Mirror(Part, Frame),
    Draw(Frame),
}

/// What an answer holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Setup,
    Inputs,
    State,
    Saved,
    Shapes,
}

impl Part {
    /// Its field in the protocol.
    pub fn name(self) -> &'static str {
        ["setup", "inputs", "state", "saved", "shapes"][self as usize]
    }
}

impl Request {
    pub fn asks_for(&self) -> Part {
        match *self {
            Self::Generate(_) => Part::Setup,
            Self::Start(_) | Self::Step(_) | Self::Load(_) => Part::State,
            Self::Suggest(_) => Part::Inputs,
            Self::Save => Part::Saved,
            Self::Mirror(part, _) => part,
            Self::Draw(_) => Part::Shapes,
        }
    }
}

/// What a simulation can do besides play, as its greeting says it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Abilities {
    pub saves: bool,
    pub mirrors: bool,
    pub draws: bool,
}

/// Answers requests about one game at a time.
pub type Answerer = Box<dyn FnMut(Request) -> Result<Frame, Refusal>>;

pub fn answerer<S: Simulation>() -> Answerer {
    let mut game: Option<S> = None;
    Box::new(move |request| {
        let draws = |seed: u32| Unstructured::seeded(seed.into(), "", 0);
        let live = game.as_mut().ok_or("no game has been started");
        Ok(match request {
            Request::Generate(it) => Frame::new(S::generate(&mut draws(it.seed))),
            Request::Start(setup) => Frame::new(game.insert(S::start(setup.typed())?).state()),
            Request::Suggest(seed) => Frame::new(live?.suggest(&mut draws(seed))),
            Request::Step(inputs) => {
                let live = live?;
                live.step(inputs.typed::<Vec<_>>()).map(|()| Frame::new(live.state()))?
            }
            Request::Save => Frame::new(live?.save().ok_or("`save` gave `None`")?),
            Request::Load(saved) => {
                let live = live?;
                live.load(saved.typed::<Vec<_>>()).map(|()| Frame::new(live.state()))?
            }
            Request::Mirror(part, it) => match (part, S::MIRROR.ok_or("it has no mirror")?) {
                (Part::Setup, mirror) => Frame::new((mirror.setup)(it.typed())),
                (Part::Inputs, mirror) => Frame::new((mirror.inputs)(it.typed::<Vec<_>>())),
                (_, mirror) => Frame::new((mirror.state)(it.typed())),
            },
            Request::Draw(state) => Frame::new(S::draw(state.typed())),
        })
    })
}

pub fn abilities<S: Simulation>() -> Abilities {
    // Only a plain `None` says that it cannot save. Any trouble is left for a game to find.
    let cannot_save = |index| {
        let game = S::start(&S::generate(&mut Unstructured::seeded(0, "abilities", index)));
        game.is_ok_and(|game| game.save().is_none())
    };
    let saves = !catch(|| (0..8).all(cannot_save)).unwrap_or(false);
    Abilities { saves, mirrors: S::MIRROR.is_some(), draws: true }
}
