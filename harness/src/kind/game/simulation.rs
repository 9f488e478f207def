//! A stateful system in Rust.

use crate::edit::data::Data;
use crate::edit::draws::Unstructured;
use crate::kind::scene::Shape;

/// Why a simulation does not take a set-up, some inputs or a save. Any error or text converts to it.
pub type Refusal = Box<dyn std::error::Error>;

/// A deterministic system that moves in ticks. [`Games`](crate::Games) holds it to its twins.
pub trait Simulation: Sized + 'static {
    /// All that a game starts from.
    type Setup: Data;
    /// One thing that is done to a game. A tick has any number.
    type Input: Data;
    /// All of a game that must be the same in its twins. Floats are compared bit for bit.
    type State: Data;

    /// How things look from the other seat, if the game is the same from there.
    const MIRROR: Option<Mirror<Self>> = None;

    /// Makes a set-up from any draws. See [`Draw`](crate::Draw).
    fn generate(u: &mut Unstructured) -> Self::Setup;

    /// A new game. Shrinking tries simpler set-ups, so refuse those that are not legal.
    fn start(setup: &Self::Setup) -> Result<Self, Refusal>;

    /// Inputs for the next tick that are legal now. By default there are none.
    fn suggest(&self, _u: &mut Unstructured) -> Vec<Self::Input> {
        Vec::new()
    }

    /// Plays one tick. Shrinking tries other inputs, so refuse those that are not legal now. The game
    /// is then dropped.
    fn step(&mut self, inputs: &[Self::Input]) -> Result<(), Refusal>;

    /// What is compared.
    fn state(&self) -> Self::State;

    /// A save, if it can make one.
    fn save(&self) -> Option<Vec<u8>> {
        None
    }

    /// Goes back or on to a save of a game with the same set-up.
    fn load(&mut self, _saved: &[u8]) -> Result<(), Refusal> {
        Err("it has no `load`".into())
    }

    /// A picture of a state, which may hold any values at all.
    fn draw(_state: &Self::State) -> Vec<Shape> {
        Vec::new()
    }
}

/// Each part of a game as it is seen from the other seat. Twice over, each must give what it was given.
pub struct Mirror<S: Simulation> {
    /// That of a set-up.
    pub setup: fn(&S::Setup) -> S::Setup,
    /// That of a tick's inputs.
    pub inputs: fn(&[S::Input]) -> Vec<S::Input>,
    /// That of a state.
    pub state: fn(&S::State) -> S::State,
}
