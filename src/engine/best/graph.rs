//! Every position that any play can reach, and the ways from each to the next.

use std::rc::Rc;

use super::Refusal;
use super::route::{Action, Route, Stop};
use crate::engine::groups::Groups;
use crate::engine::rows::Rows;
use crate::model::{DecisionId, Slot};

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    /// Index into [`Graph::rewards`].
    pub reward: u32,
    /// The option that leads this way, or 0. A node's edges are in the order of its offer.
    pub option: i64,
    pub chance: f64,
}

/// A stop of the route, and the slots that are live there and differ from the start, with their values.
pub type Key = (usize, Rc<[(Slot, i64)]>);

/// The `live` slots whose values differ from the start's.
pub fn position<T: FromIterator<(Slot, i64)>>(live: &[Slot], state: &[i64], start: &[i64]) -> T {
    let values = live.iter().map(|&slot| (slot, state[slot.index()]));
    values.filter(|&(slot, value)| value != start[slot.index()]).collect()
}

pub struct Graph {
    keys: Vec<Key>,
    /// For each node that has been played from, the choice that is made there.
    decisions: Vec<Option<DecisionId>>,
    /// Where the edges of each begin, and last where they end.
    starts: Vec<usize>,
    edges: Vec<Edge>,
    /// What an edge adds to each goal. Each is the bits of a float.
    pub rewards: Rows,
    pub groups: Groups,
    /// For each stop that ends a pass, its loop's step.
    steps: Vec<Option<usize>>,
}

impl Graph {
    pub const START: u32 = 0;

    /// With only the start, which has not been played from.
    pub fn new(route: &Route, goals: usize) -> Graph {
        let step = |stop: &Stop| match stop.action {
            Action::Again { step, .. } => Some(step),
            _ => None,
        };
        Graph {
            keys: vec![(route.first, [].into())],
            decisions: Vec::new(),
            starts: vec![0],
            edges: Vec::new(),
            rewards: Rows::new(goals),
            groups: Groups::default(),
            steps: route.stops.iter().map(step).collect(),
        }
    }

    pub fn add_node(&mut self, key: Key) -> u32 {
        self.keys.push(key);
        self.len() - 1
    }

    /// To the first node that has not been played from.
    pub fn add_edge(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    /// That node has all of its edges.
    pub fn finish_node(&mut self, decision: Option<DecisionId>) {
        self.decisions.push(decision);
        self.starts.push(self.edges.len());
    }

    pub fn group(&mut self) {
        self.groups = Groups::of(self.keys.len(), |own| self.edges(own), |edge| edge.to);
    }

    pub fn len(&self) -> u32 {
        self.keys.len() as u32
    }

    pub fn is_played(&self, node: u32) -> bool {
        (node as usize) < self.decisions.len()
    }

    pub fn edges(&self, node: u32) -> &[Edge] {
        let ends = self.starts.get(node as usize..node as usize + 2);
        ends.map_or(&[], |ends| &self.edges[ends[0]..ends[1]])
    }

    /// The edges of each option; or all, where there is no choice.
    pub fn options(&self, node: u32) -> impl Iterator<Item = &[Edge]> {
        self.edges(node).chunk_by(|a, b| a.option == b.option)
    }

    pub fn decision(&self, node: u32) -> Option<DecisionId> {
        *self.decisions.get(node as usize)?
    }

    pub fn choices(&self) -> impl Iterator<Item = (u32, DecisionId)> {
        (0..self.len()).filter_map(|node| Some((node, self.decision(node)?)))
    }

    pub fn stop(&self, node: u32) -> usize {
        self.keys[node as usize].0
    }

    pub fn position(&self, node: u32) -> &[(Slot, i64)] {
        &self.keys[node as usize].1
    }

    /// The step of the loop that these go round.
    pub fn step_around(&self, members: &[u32]) -> usize {
        members.iter().find_map(|&own| self.steps[self.stop(own)]).unwrap_or(0)
    }

    pub fn too_large(&self) -> Refusal {
        Refusal::TooLarge(Some(self.keys.len()))
    }
}
