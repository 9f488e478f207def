//! petgraph's `StableGraph` against two maps. Each operation that makes something also names it.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::stable_graph::StableGraph;
use serde::{Deserialize, Serialize};
use twinstep_harness::{Draw, Refusal, Simulation, Unstructured};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op { AddNode(u8), RemoveNode(u8), AddEdge(u8, u8, u8), RemoveEdge(u8), Reverse }

/// It is its own state. `slots` is the most nodes that it has held, since a free slot is used again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model { nodes: BTreeSet<u8>, edges: BTreeMap<u8, (u8, u8)>, slots: usize }

#[derive(Default)]
pub struct Real { graph: StableGraph<u8, u8>, slots: usize }

impl Simulation for Model {
    type Setup = ();
    type Input = Op;
    type State = Self;

    fn generate(_: &mut Unstructured) {}
    fn start((): &()) -> Result<Self, Refusal> { Ok(Self::default()) }
    fn state(&self) -> Self { self.clone() }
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

impl Simulation for Real {
    type Setup = ();
    type Input = Op;
    type State = Model;

    fn generate(_: &mut Unstructured) {}
    fn start((): &()) -> Result<Self, Refusal> { Ok(Self::default()) }
    fn suggest(&self, u: &mut Unstructured) -> Vec<Op> {
        let (Model { nodes, edges, .. }, [a, b, c]) = (self.state(), [(); 3].map(|()| u.int(0..=5)));
        let node = if nodes.contains(&a) { Op::RemoveNode(a) } else { Op::AddNode(a) };
        let edge = if edges.contains_key(&a) { Op::RemoveEdge(a) } else { Op::AddEdge(a, b, c) };
        vec![u.weighted(&[(3, node), (3 * u32::from(nodes.is_superset(&[b, c].into())), edge), (1, Op::Reverse)])]
    }
    fn step(&mut self, ops: &[Op]) -> Result<(), Refusal> {
        for &op in ops {
            let g = &mut self.graph;
            let node = |name| g.node_indices().find(|&it| g[it] == name).ok_or("no such node");
            let edge = |name| g.edge_indices().find(|&it| g[it] == name).ok_or("no such edge");
            match op {
                Op::AddNode(name) if node(name).is_err() => self.slots = self.slots.max(g.add_node(name).index() + 1),
                Op::RemoveNode(name) => _ = g.remove_node(node(name)?),
                Op::AddEdge(name, from, to) if edge(name).is_err() => _ = g.add_edge(node(from)?, node(to)?, name),
                Op::RemoveEdge(name) => _ = g.remove_edge(edge(name)?),
                Op::Reverse => g.reverse(),
                _ => return Err("the name is taken".into()),
            }
        }
        Ok(())
    }
    fn state(&self) -> Model {
        let (g, slots) = (&self.graph, self.slots);
        let edges = g.edge_indices().flat_map(|it| g.edge_endpoints(it).map(|(from, to)| (g[it], (g[from], g[to]))));
        Model { nodes: g.node_weights().copied().collect(), edges: edges.collect(), slots }
    }
}
