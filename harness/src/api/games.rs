//! Holding a simulation in Rust to its twins.

use std::marker::PhantomData;

use super::isolation;
use crate::kind::definition::AnyKind;
use crate::kind::game::kind::{Own, of_type};
use crate::kind::game::simulation::Simulation;
use crate::kind::registry::Registry;
use crate::runs::gate::Gate;

/// The games of a [`Simulation`], each compared with every twin that it can have.
///
/// ```
/// use twinstep_harness::{Draw, Games, Refusal, Simulation, Unstructured};
///
/// struct Counter(u8);
///
/// impl Simulation for Counter {
///     type Setup = u8;
///     type Input = u8;
///     type State = u8;
///
///     fn generate(u: &mut Unstructured) -> u8 {
///         u.int(0..=9)
///     }
///     fn start(&first: &u8) -> Result<Self, Refusal> {
///         Ok(Self(first))
///     }
///     fn suggest(&self, u: &mut Unstructured) -> Vec<u8> {
///         vec![u.int(0..=9)]
///     }
///     fn step(&mut self, inputs: &[u8]) -> Result<(), Refusal> {
///         self.0 = inputs.iter().fold(self.0, |sum, &it| sum.wrapping_add(it));
///         Ok(())
///     }
///     fn state(&self) -> u8 {
///         self.0
///     }
/// }
///
/// Games::<Counter>::new("counter").assert();
/// ```
#[must_use]
pub struct Games<S> {
    name: &'static str,
    reference: Option<Own>,
    is_isolated: bool,
    simulation: PhantomData<fn() -> S>,
}

impl<S: Simulation> Games<S> {
    /// `name` is the `kind` of its case files. Give each simulation its own, in lower case with hyphens.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned().leak(),
            reference: None,
            is_isolated: false,
            simulation: PhantomData,
        }
    }

    /// Adds the reference twin: a naive model, which only ever starts, steps and shows its state.
    pub fn against<M: Simulation<Setup = S::Setup, Input = S::Input, State = S::State>>(
        self,
    ) -> Self {
        Self { reference: Some(Own::of::<M>()), ..self }
    }

    /// Has the simulation run in child processes, as [`Property::isolated`](crate::Property::isolated) does.
    /// A fresh game then has a process of its own, and not only an instance.
    pub fn isolated(self) -> Self {
        Self { is_isolated: true, ..self }
    }

    /// The gate for it, with all the settings.
    pub fn gate(self) -> Gate {
        let is_isolated = self.is_isolated;
        let gate = Gate::new(Registry::default().with_kind(self));
        if is_isolated { isolation::isolate(gate) } else { gate }
    }

    /// The body of a test. See [`Gate::assert`].
    #[track_caller]
    pub fn assert(self) {
        self.gate().assert();
    }
}

impl<S: Simulation> From<Games<S>> for AnyKind {
    fn from(games: Games<S>) -> Self {
        Self::new(of_type::<S>(games.name, games.reference))
    }
}
