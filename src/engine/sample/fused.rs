//! A whole plan as one decision graph over its dice, for plans with few ways to end. A trial is
//! then a few table look-ups, and only endings need counting.

use rayon::prelude::*;

use super::{lookup, vector};
use crate::engine::dice::{BLOCK, Stream, Tray};
use crate::engine::explore::Tree;
use crate::engine::rows::Rows;
use crate::model::{Plan, Program, Slot, Walker};

/// One look-up: from a node and the faces of some dice to a node of the next level.
struct Level {
    dice: Vec<Stream>,
    next: Vec<u32>,
}

impl Level {
    /// Entries in a level made of several dice; about what the fastest cache holds.
    const JOINED: usize = 8192;

    fn faces(&self) -> usize {
        self.dice.iter().map(|die| usize::from(die.sides)).product()
    }

    /// Takes in the following level, if the two are small enough together.
    fn absorb(&mut self, following: &Level) -> bool {
        let faces = following.faces();
        if self.next.len() * faces > Self::JOINED {
            return false;
        }
        self.dice.extend(&following.dice);
        self.next = self
            .next
            .iter()
            .flat_map(|&node| &following.next[node as usize * faces..][..faces])
            .copied()
            .collect();
        true
    }
}

pub struct Fused {
    levels: Vec<Level>,
    /// Each state in which a trial can end.
    pub endings: Rows,
}

impl Fused {
    /// Pairs of endings, the baseline's and a variant's, that a thread may keep counts of.
    const PAIRS: usize = 1 << 21;

    /// Every plan compiled, if that repays itself within `trials`.
    pub fn all(plans: &[Plan], trials: u64) -> Option<Vec<Fused>> {
        let effort = (trials / 2).min(100_000) as usize;
        let all: Vec<Fused> =
            plans.par_iter().map(|plan| Fused::of(&plan.program, effort)).collect::<Option<_>>()?;
        let pairs: usize =
            all[1..].iter().map(|fused| fused.endings.len() * all[0].endings.len()).sum();
        (pairs <= Self::PAIRS.min(8 * trials as usize)).then_some(all)
    }

    /// `None` if it would take more than `effort` visits to states.
    pub fn of(program: &Program, effort: usize) -> Option<Fused> {
        let mut states = Rows::new(program.start.len());
        states.intern(&program.start);
        let mut compiler = Compiler { program, states, levels: Vec::new(), effort: Some(effort) };
        program.walk(&mut compiler);
        compiler.effort?;
        let mut levels = compiler.levels;
        levels.dedup_by(|following, level| level.absorb(following));
        for level in &mut levels {
            level.next.resize(level.next.len().next_power_of_two(), 0);
        }
        Some(Fused { levels, endings: compiler.states })
    }

    /// Each trial's index into `endings`.
    pub fn play(&self, tray: &mut Tray, nodes: &mut [u32; BLOCK]) {
        nodes.fill(0);
        for level in &self.levels {
            for &die in &level.dice {
                vector::append_faces(nodes, tray.column(die), die.sides);
            }
            lookup::replace(nodes, &level.next);
        }
    }
}

struct Compiler<'a> {
    program: &'a Program,
    /// What the nodes at the end of the last level stand for.
    states: Rows,
    levels: Vec<Level>,
    /// `None` once it has run out.
    effort: Option<usize>,
}

impl Compiler<'_> {
    const MOST_STATES: usize = 8192;

    /// Charges for `states` states, a wide one counting as several. Too many at once end it too.
    fn spend(&mut self, states: usize) -> Option<()> {
        let cost = states * self.program.start.len().div_ceil(256);
        let left = self.effort.and_then(|left| left.checked_sub(cost));
        self.effort = left.filter(|_| cost <= Self::MOST_STATES);
        self.effort.map(drop)
    }

    /// Makes `count` nodes, whose states `state_of` writes, the nodes at the end of the last
    /// level, merging those that are equal.
    fn settle(&mut self, count: usize, state_of: impl Fn(&Rows, usize, &mut [i64])) {
        let (mut merged, mut state) =
            (Rows::new(self.program.start.len()), self.program.start.clone());
        let mut renumber = |node| {
            state_of(&self.states, node, &mut state);
            merged.intern(&state).0
        };
        let numbers: Vec<u32> = (0..count).map(&mut renumber).collect();
        for node in self.levels.last_mut().into_iter().flat_map(|level| &mut level.next) {
            *node = numbers[*node as usize];
        }
        self.states = merged;
    }

    fn compile(&mut self, index: usize, passes: &[u32]) -> Option<()> {
        let phase = &self.program.phases[index];
        self.spend(self.states.len())?;
        let (mut state, mut trees, mut leaves) = (self.program.start.clone(), Vec::new(), 0);
        for index in 0..self.states.len() {
            phase
                .inputs()
                .for_each(|slot| state[slot.index()] = self.states.row(index)[slot.index()]);
            leaves += trees.push_mut(Tree::of(phase, &mut state)).leaves();
            if leaves > Self::MOST_STATES {
                return self.spend(leaves);
            }
        }
        if trees.iter().all(|tree| matches!(tree, Tree::Done(changes) if changes.is_empty())) {
            return Some(());
        }
        let mut nodes: Vec<(usize, &Tree)> = trees.iter().enumerate().collect();
        for &die in &phase.dice {
            if !nodes.iter().any(|(_, tree)| matches!(tree, Tree::Roll(own, _) if *own == die)) {
                continue;
            }
            let (mut children, mut next) = (Vec::new(), Vec::new());
            for (state, tree) in nodes {
                for (faces, branch) in tree.on(die) {
                    next.extend(std::iter::repeat_n(children.len() as u32, faces.into()));
                    children.push((state, branch));
                }
            }
            self.spend(children.len())?;
            self.levels.push(Level { dice: vec![Stream::of(self.program, die, passes)], next });
            nodes = children;
        }
        self.settle(nodes.len(), |states, node, state| {
            let (before, tree) = nodes[node];
            state.copy_from_slice(states.row(before));
            tree.changes().iter().for_each(|(slot, added)| state[slot.index()] += added);
        });
        Some(())
    }
}

impl Walker<'_> for Compiler<'_> {
    fn phase(&mut self, index: usize, passes: &[u32]) {
        self.compile(index, passes);
    }

    /// A loop in which any trial is stuck never ends here, so a long one is given up.
    fn watch(&mut self, _: usize, passes: &[u32]) {
        self.effort = self.effort.filter(|_| passes.last() < Some(&64));
    }

    fn clear(&mut self, slots: &[Slot]) {
        if self.spend(self.states.len()).is_some() {
            self.settle(self.states.len(), |states, node, state| {
                state.copy_from_slice(states.row(node));
                slots.iter().for_each(|slot| state[slot.index()] = 0);
            });
        }
    }

    fn is_open(&mut self, gate: Option<Slot>) -> bool {
        let open_somewhere = |gate: Slot| {
            (0..self.states.len()).any(|state| self.states.row(state)[gate.index()] != 0)
        };
        self.effort.is_some() && gate.is_none_or(open_somewhere)
    }
}
