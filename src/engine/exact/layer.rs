//! Steps a set of weighted states through the phases of a slice.

use std::collections::BTreeMap;

use super::marginal::{Edge, Marginal};
use super::slice::{Slice, Stage};
use super::{Budget, Unsolved};
use crate::engine::Control;
use crate::engine::explore::{Changes, Tree};
use crate::engine::rows::Rows;
use crate::model::{Phase, Plan, Slot};

/// A metric on its way.
enum Total {
    /// Nothing has changed it yet.
    Untouched(i64),
    Running(Marginal),
    Settled(BTreeMap<i64, f64>),
}

/// What one phase can do from the states of a layer.
struct Branching {
    /// For each state, an index into `starts`: states with equal inputs share their outcomes.
    keys: Vec<u32>,
    starts: Vec<usize>,
    outcomes: Vec<(f64, Changes)>,
}

pub struct Solver<'a> {
    plan: &'a Plan,
    slice: &'a Slice,
    /// Each metric's slots, the last stage that can change them, and its total so far.
    totals: Vec<(&'a [Slot], usize, Total)>,
    stage: usize,
    live: Vec<bool>,
    /// The value of every live slot that is not among `columns`.
    shared: Vec<i64>,
    /// The slots in which states can differ.
    columns: Vec<Slot>,
    states: Rows,
    chances: Vec<f64>,
    work: u64,
}

impl<'a> Solver<'a> {
    pub fn new(plan: &'a Plan, slice: &'a Slice, metrics: &[usize]) -> Self {
        let program = &plan.program;
        let total = |&metric: &usize| {
            let slots = plan.gauges[metric].slots.as_slice();
            let start = slots.iter().map(|slot| program.start[slot.index()]).sum();
            let changes = |phase: usize| {
                program.phases[phase].changes.iter().any(|slot| slots.contains(slot))
            };
            match slice.stages.iter().rposition(|stage| stage.phase.is_some_and(changes)) {
                Some(last) => (slots, last, Total::Untouched(start)),
                None => (slots, 0, Total::Settled([(start, 1.0)].into())),
            }
        };
        let mut states = Rows::new(0);
        states.intern(&[]);
        Solver {
            plan,
            slice,
            totals: metrics.iter().map(total).collect(),
            stage: 0,
            live: slice.live.clone(),
            shared: program.start.clone(),
            columns: Vec::new(),
            states,
            chances: vec![1.0],
            work: 0,
        }
    }

    /// The distribution of each metric's sum of slots. After running out of budget it can be
    /// called again with more.
    pub fn run(
        &mut self,
        budget: Budget,
        control: Control,
    ) -> Result<Vec<BTreeMap<i64, f64>>, Unsolved> {
        let program = &self.plan.program;
        while let Some(Stage { phase, flips }) = self.slice.stages.get(self.stage) {
            if control.is_stopped() {
                return Err(Unsolved::Stopped);
            }
            flips.iter().for_each(|slot| self.live[slot.index()] = phase.is_none());
            let Some(phase) = phase.map(|index| &program.phases[index]) else {
                flips.iter().for_each(|slot| self.shared[slot.index()] = 0);
                self.stage += 1;
                continue;
            };
            if self.work > budget.work || self.advance(phase, budget.bytes, control).is_none() {
                if control.is_stopped() {
                    return Err(Unsolved::Stopped);
                }
                return Err(Unsolved::TooLarge {
                    step: program.steps[phase.step].clone(),
                    states: self.states.len(),
                });
            }
            self.stage += 1;
        }
        let settled = self.totals.drain(..).map(|(.., total)| match total {
            Total::Settled(distribution) => distribution,
            _ => unreachable!("a metric is settled at the last stage that can change it"),
        });
        Ok(settled.collect())
    }

    /// Plays one phase, or changes nothing and gives `None` if that needs over `bytes` or
    /// it is stopped.
    fn advance(&mut self, phase: &Phase, bytes: usize, control: Control) -> Option<()> {
        let totals = self.totals.iter();
        let carried =
            totals.map(|(.., total)| if let Total::Running(m) = total { m.bytes() } else { 0 });
        let mut room = bytes.checked_sub(self.states.bytes() + carried.sum::<usize>())?;
        let branching = self.branch(phase, &mut room, control)?;
        let is_idle = branching.outcomes.iter().all(|(_, changes)| changes.is_empty())
            && self.columns.iter().all(|slot| self.live[slot.index()])
            && self.totals.iter().all(|&(_, last, _)| last != self.stage);
        if is_idle {
            return Some(());
        }
        let columns = self.next_columns(&branching);
        let (states, edges) = self.follow(&branching, &columns, &mut room, control)?;
        let carried: Vec<Option<Total>> = (0..self.totals.len())
            .map(|metric| self.carry(metric, &branching, &edges, states.len(), &mut room))
            .collect::<Option<_>>()?;
        for ((.., total), carried) in self.totals.iter_mut().zip(carried) {
            carried.into_iter().for_each(|carried| *total = carried);
        }
        let mut chances = vec![0.0; states.len()];
        for edge in &edges {
            chances[edge.to as usize] +=
                self.chances[edge.from as usize] * branching.outcomes[edge.outcome as usize].0;
        }
        (self.columns, self.states, self.chances) = (columns, states, chances);
        Some(())
    }

    fn branch(&mut self, phase: &Phase, room: &mut usize, control: Control) -> Option<Branching> {
        let columns = self.columns.iter().copied().enumerate();
        let inputs = columns.filter(|(_, slot)| phase.inputs().any(|s| s == *slot));
        let inputs: Vec<(usize, Slot)> = inputs.collect();
        let mut seen = Rows::new(inputs.len());
        let mut branching = Branching { keys: Vec::new(), starts: vec![0], outcomes: Vec::new() };
        let mut key = vec![0; inputs.len()];
        for state in 0..self.states.len() {
            let row = self.states.row(state);
            key.iter_mut().zip(&inputs).for_each(|(value, &(column, _))| *value = row[column]);
            let (index, is_new) = seen.intern(&key);
            branching.keys.push(index);
            if is_new && control.is_stopped() {
                return None;
            } else if is_new {
                inputs.iter().for_each(|&(column, slot)| self.shared[slot.index()] = row[column]);
                let before = branching.outcomes.len();
                Tree::of(phase, &mut self.shared).outcomes(1.0, &mut branching.outcomes);
                branching.starts.push(branching.outcomes.len());
                let found = branching.outcomes.len() - before;
                *room =
                    room.checked_sub(found * (80 + 16 * phase.changes.len()) + 16 * key.len())?;
                self.work += 1000 * found as u64;
            }
        }
        self.work += 20 * self.states.len() as u64;
        Some(branching)
    }

    /// The live slots in which states differ now, or may after this phase.
    fn next_columns(&self, branching: &Branching) -> Vec<Slot> {
        let mut columns: Vec<Slot> =
            self.columns.iter().copied().filter(|slot| self.live[slot.index()]).collect();
        for &(slot, _) in branching.outcomes.iter().flat_map(|(_, changes)| changes) {
            if self.live[slot.index()] && !columns.contains(&slot) {
                columns.push(slot);
            }
        }
        columns
    }

    fn follow(
        &mut self,
        branching: &Branching,
        columns: &[Slot],
        room: &mut usize,
        control: Control,
    ) -> Option<(Rows, Vec<Edge>)> {
        let spread =
            |key: &u32| branching.starts[*key as usize]..branching.starts[*key as usize + 1];
        let count: usize = branching.keys.iter().map(|key| spread(key).len()).sum();
        *room = room.checked_sub(count * size_of::<Edge>())?;
        let mut places = vec![usize::MAX; self.shared.len()];
        columns.iter().enumerate().for_each(|(place, slot)| places[slot.index()] = place);
        let mut before: Vec<i64> = columns.iter().map(|slot| self.shared[slot.index()]).collect();
        let mut after = before.clone();
        let (mut states, mut edges) = (Rows::new(columns.len()), Vec::with_capacity(count));
        for (from, key) in branching.keys.iter().enumerate() {
            for (slot, &value) in self.columns.iter().zip(self.states.row(from)) {
                before.get_mut(places[slot.index()]).into_iter().for_each(|own| *own = value);
            }
            for outcome in spread(key) {
                after.copy_from_slice(&before);
                for (slot, added) in &branching.outcomes[outcome].1 {
                    after.get_mut(places[slot.index()]).into_iter().for_each(|own| *own += added);
                }
                edges.push(Edge {
                    from: from as u32,
                    to: states.intern(&after).0,
                    outcome: outcome as u32,
                });
            }
            room.checked_sub(states.bytes()).filter(|_| !control.is_stopped())?;
        }
        *room -= states.bytes();
        self.work += 50 * count as u64;
        Some((states, edges))
    }

    /// A metric's total after the phase: `Some(None)` if it is as before.
    fn carry(
        &mut self,
        metric: usize,
        branching: &Branching,
        edges: &[Edge],
        states: usize,
        room: &mut usize,
    ) -> Option<Option<Total>> {
        let (slots, last, total) = &self.totals[metric];
        if matches!(total, Total::Settled(_)) {
            return Some(None);
        }
        let added = |changes: &Changes| {
            changes.iter().filter(|(slot, _)| slots.contains(slot)).map(|(_, by)| by).sum()
        };
        let effects: Vec<(f64, i64)> =
            branching.outcomes.iter().map(|(chance, changes)| (*chance, added(changes))).collect();
        let is_last = *last == self.stage;
        let marginal = match total {
            Total::Running(marginal) => marginal,
            Total::Untouched(start) if is_last || effects.iter().any(|&(_, added)| added != 0) => {
                &Marginal::constant(*start, &self.chances)
            }
            _ => return Some(None),
        };
        self.work += (marginal.cost() * edges.len()) as u64;
        if is_last {
            return Some(Some(Total::Settled(marginal.settle(edges, &effects))));
        }
        let next = marginal.advance(edges, &effects, states, *room)?;
        *room -= next.bytes();
        Some(Some(Total::Running(next)))
    }
}
