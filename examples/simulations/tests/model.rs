//! A naive graph of two maps. Each operation that makes something also names it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use twinstep_harness::{Refusal, Simulation, Unstructured};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    AddNode(u8),
    RemoveNode(u8),
    AddEdge(u8, u8, u8),
    RemoveEdge(u8),
    Reverse,
}

/// It is its own state. `slots` is the most nodes that it has held, since a free slot is used again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub nodes: BTreeSet<u8>,
    pub edges: BTreeMap<u8, (u8, u8)>,
    pub slots: usize,
}

impl Simulation for Model {
    type Setup = ();
    type Input = Op;
    type State = Self;

    fn generate(_: &mut Unstructured) {}
    fn start((): &()) -> Result<Self, Refusal> {
        Ok(Self::default())
    }
    fn state(&self) -> Self {
        self.clone()
    }
    fn step(&mut self, ops: &[Op]) -> Result<(), Refusal> {
        for &op in ops {
            match op {
                Op::AddNode(name) => _ = self.nodes.insert(name),
                Op::RemoveNode(name) => self.nodes.retain(|&it| it != name),
                Op::AddEdge(name, from, to) => _ = self.edges.insert(name, (from, to)),
                Op::RemoveEdge(name) => _ = self.edges.remove(&name),
                Op::Reverse => self.edges.values_mut().for_each(|it| *it = (it.1, it.0)),
            }
            self.edges.retain(|_, it| self.nodes.contains(&it.0) && self.nodes.contains(&it.1));
            self.slots = self.slots.max(self.nodes.len());
        }
        Ok(())
    }
}
