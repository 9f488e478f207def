//! petgraph's `StableGraph` as a simulation. Each node and edge has its name as its weight.

use petgraph::stable_graph::StableGraph;
use twinstep_harness::{Draw, Refusal, Simulation, Unstructured};

use crate::model::{
    Model,
    Op::{self, *},
};

#[derive(Default)]
pub struct Real {
    graph: StableGraph<u8, u8>,
    slots: usize,
}

impl Simulation for Real {
    type Setup = ();
    type Input = Op;
    type State = Model;

    fn generate(_: &mut Unstructured) {}
    fn start((): &()) -> Result<Self, Refusal> {
        Ok(Self::default())
    }
    fn suggest(&self, u: &mut Unstructured) -> Vec<Op> {
        let (Model { nodes, edges, .. }, [a, b, c]) =
            (self.state(), [(); 3].map(|()| u.int(0..=5)));
        let node = if nodes.contains(&a) { RemoveNode(a) } else { AddNode(a) };
        let edge = if edges.contains_key(&a) { RemoveEdge(a) } else { AddEdge(a, b, c) };
        vec![u.weighted(&[
            (3, node),
            (3 * u32::from(nodes.is_superset(&[b, c].into())), edge),
            (1, Reverse),
        ])]
    }
    fn step(&mut self, ops: &[Op]) -> Result<(), Refusal> {
        for &op in ops {
            let g = &mut self.graph;
            let node = |name| g.node_indices().find(|&it| g[it] == name).ok_or("no such node");
            let edge = |name| g.edge_indices().find(|&it| g[it] == name).ok_or("no such edge");
            match op {
                AddNode(name) if node(name).is_err() => {
                    self.slots = self.slots.max(g.add_node(name).index() + 1)
                }
                RemoveNode(name) => _ = g.remove_node(node(name)?),
                AddEdge(name, from, to) if edge(name).is_err() => {
                    _ = g.add_edge(node(from)?, node(to)?, name)
                }
                RemoveEdge(name) => _ = g.remove_edge(edge(name)?),
                Reverse => g.reverse(),
                _ => return Err("the name is taken".into()),
            }
        }
        Ok(())
    }
    fn state(&self) -> Model {
        let (g, slots) = (&self.graph, self.slots);
        let edges = g
            .edge_indices()
            .flat_map(|it| g.edge_endpoints(it).map(|(from, to)| (g[it], (g[from], g[to]))));
        Model { nodes: g.node_weights().copied().collect(), edges: edges.collect(), slots }
    }
}
