//! What one phase does for each input met so far, as a decision graph over its dice. It has a
//! level for each die, and equal branches are merged.

use rustc_hash::FxHashMap;

use crate::engine::explore::{Changes, Tree};
use crate::engine::rows::Rows;
use crate::model::{Die, Phase, Slot};

/// At every level, and among the outcomes: nothing happens, whatever is rolled.
pub const IDLE: u32 = 0;

pub struct Level {
    die: Die,
    /// A node is the place here of its first face's successor. Padded to a power of two.
    pub next: Vec<u32>,
    nodes: FxHashMap<Vec<u32>, u32>,
}

pub struct Graph {
    /// The slots whose values pick a root.
    pub inputs: Vec<Slot>,
    /// Those that the phase changes, and on which no metric depends.
    ignored: Vec<Slot>,
    keys: Rows,
    /// The key being looked up.
    key: Vec<i64>,
    roots: Vec<u32>,
    pub levels: Vec<Level>,
    /// What the last level leads to.
    pub outcomes: Vec<Changes>,
    outcome_numbers: FxHashMap<Changes, u32>,
}

impl Graph {
    pub fn new(phase: &Phase, matters: &[bool]) -> Graph {
        let mut inputs: Vec<Slot> = phase.inputs().collect();
        inputs.sort_unstable();
        inputs.dedup();
        let levels = phase.dice.iter().map(|&die| Level {
            die,
            next: Vec::new(),
            nodes: FxHashMap::default(),
        });
        let mut graph = Graph {
            keys: Rows::new(inputs.len()),
            key: Vec::new(),
            inputs,
            ignored: phase.changes.iter().copied().filter(|slot| !matters[slot.index()]).collect(),
            roots: Vec::new(),
            levels: levels.collect(),
            outcomes: Vec::new(),
            outcome_numbers: FxHashMap::default(),
        };
        graph.node(&Tree::Done(Changes::new()), 0, &mut 0);
        graph
    }

    /// The root for the inputs in `state`, learning it if `room` has bytes left.
    pub fn root(&mut self, phase: &Phase, state: &mut [i64], room: &mut usize) -> Option<u32> {
        self.key.clear();
        self.key.extend(self.inputs.iter().map(|slot| state[slot.index()]));
        if let Some(known) = self.keys.find(&self.key) {
            return Some(self.roots[known as usize]);
        }
        if *room == 0 {
            return None;
        }
        let root = self.node(&Tree::of(phase, state), 0, room);
        self.keys.intern(&self.key);
        self.roots.push(root);
        // With its place in the index.
        *room = room.saturating_sub(12 * self.key.len() + 128);
        Some(root)
    }

    /// How many inputs it has learnt.
    pub fn learnt(&self) -> usize {
        self.roots.len()
    }

    /// Whether `phase` does with the inputs that were learnt `nth` what the graph's own does.
    pub fn agrees(&mut self, nth: usize, phase: &Phase, state: &mut [i64]) -> bool {
        self.inputs
            .iter()
            .zip(self.keys.row(nth))
            .for_each(|(slot, &value)| state[slot.index()] = value);
        self.node(&Tree::of(phase, state), 0, &mut 0) == self.roots[nth]
    }

    fn keeps(&self, slot: Slot) -> bool {
        !self.ignored.contains(&slot)
    }

    pub fn turns_on_dice(&self, mut node: u32) -> bool {
        self.levels.iter().any(|level| {
            let successors = &level.next[node as usize..][..level.die.sides.into()];
            node = successors[0];
            successors.iter().any(|&own| own != node)
        })
    }

    fn node(&mut self, tree: &Tree, depth: usize, room: &mut usize) -> u32 {
        let Some(die) = self.levels.get(depth).map(|level| level.die) else {
            return self.outcome(tree.changes(), room);
        };
        let mut successors = Vec::with_capacity(die.sides.into());
        for (faces, branch) in tree.on(die) {
            successors
                .extend(std::iter::repeat_n(self.node(branch, depth + 1, room), faces.into()));
        }
        let Level { next, nodes, .. } = &mut self.levels[depth];
        let start = nodes.len() * successors.len();
        *nodes.entry(successors).or_insert_with_key(|successors| {
            let end = start + successors.len();
            next.resize(end.next_power_of_two(), IDLE);
            next[start..end].copy_from_slice(successors);
            *room = room.saturating_sub(12 * successors.len() + 64);
            start as u32
        })
    }

    fn outcome(&mut self, changes: &Changes, room: &mut usize) -> u32 {
        let kept = || changes.iter().copied().filter(|&(slot, _)| self.keeps(slot)).collect();
        let changes = if self.ignored.is_empty() { changes } else { &kept() };
        if let Some(&known) = self.outcome_numbers.get(changes) {
            return known;
        }
        *room = room.saturating_sub(32 * changes.len() + 160);
        self.outcome_numbers.insert(changes.clone(), self.outcomes.len() as u32);
        self.outcomes.push(changes.clone());
        self.outcomes.len() as u32 - 1
    }
}
