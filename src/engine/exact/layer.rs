//! Steps a set of weighted states through the phases of a slice.

use std::collections::BTreeMap;

use super::budget::{Budget, Meter, Unsolved};
use super::marginal::{Edge, Marginal};
use super::part::Part;
use super::slice::{Action, Move, Slice, Stage};
use crate::engine::Control;
use crate::engine::explore::{Changes, Tree};
use crate::engine::rows::Rows;
use crate::model::{Op, Plan, Slot};

/// A metric on its way.
pub enum Total {
    /// Nothing has changed it yet.
    Untouched(i64),
    Running(Marginal),
    Settled(BTreeMap<i64, f64>),
}

/// The chance of each state, with its slots in order; alone, and with each value of each running total.
pub type Picture = BTreeMap<(Vec<(Slot, i64)>, Option<(usize, i64)>), f64>;

/// How things stood as one of a loop's passes began.
pub struct Mark {
    pub pass: u32,
    pub work: u64,
    pub states: usize,
    /// Of each metric's running total.
    pub widths: Vec<usize>,
}

/// What one phase can do from the states of a layer.
struct Branching {
    /// For each state, an index into `starts`: states with equal inputs share their outcomes.
    keys: Vec<u32>,
    starts: Vec<usize>,
    outcomes: Vec<(f64, Changes)>,
}

pub struct Solver<'a> {
    pub plan: &'a Plan,
    pub slice: &'a Slice<'a>,
    /// Each metric's slots, the last stage that can change them, and its total so far.
    pub totals: Vec<(&'a [Slot], usize, Total)>,
    pub stage: usize,
    /// The stages before this one are passes that would change nothing.
    pub idle_until: usize,
    /// How things stood a pass ago, by the last pass of the loop.
    pub pictures: BTreeMap<usize, Picture>,
    pub live: Vec<bool>,
    /// The value of every live slot that is not among `columns`.
    pub shared: Vec<i64>,
    /// The slots in which states can differ.
    pub columns: Vec<Slot>,
    pub states: Rows,
    pub chances: Vec<f64>,
    pub work: u64,
    /// At passes 1, 2, 4 and so on, by the last pass of the loop.
    pub marks: BTreeMap<usize, Vec<Mark>>,
}

impl<'a> Solver<'a> {
    pub fn new(plan: &'a Plan, slice: &'a Slice<'a>, metrics: &[usize]) -> Self {
        let program = &plan.program;
        let total = |&metric: &usize| {
            let slots = plan.gauges[metric].slots.as_slice();
            let start = slots.iter().map(|slot| program.start[slot.index()]).sum();
            let changes = |stage: &Stage| matches!(stage, Stage::Move(own, _) if own.footprint.changes.iter().any(|slot| slots.contains(slot)));
            match slice.stages.iter().rposition(changes) {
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
            idle_until: 0,
            pictures: BTreeMap::new(),
            live: slice.live.clone(),
            shared: program.start.clone(),
            columns: Vec::new(),
            states,
            chances: vec![1.0],
            work: 0,
            marks: BTreeMap::new(),
        }
    }

    /// Plays on to the end, or if it `may_pause`, until a long loop has passed a forecast. Tells whether
    /// it came to the end. After a pause, or running out of room, it can be called again.
    pub fn run(
        &mut self,
        budget: Budget,
        may_pause: bool,
        control: Control,
    ) -> Result<bool, Unsolved> {
        while let Some(stage) = self.slice.stages.get(self.stage) {
            if control.is_stopped() {
                return Err(Unsolved::Stopped);
            }
            match stage {
                Stage::Clear(slots) => {
                    for slot in slots {
                        (self.live[slot.index()], self.shared[slot.index()]) = (true, 0);
                    }
                }
                &Stage::Pass { number, last } if self.stage >= self.idle_until => {
                    self.skip_if_still(number, last);
                    let left = budget.work.saturating_sub(self.work);
                    match self.is_hopeless(number, last, left) {
                        Some(true) => {
                            // The work is as good as spent, and the refusal is to say so.
                            self.work = budget.work;
                            return Err(self.too_large(budget));
                        }
                        Some(false) if may_pause => {
                            self.stage += 1;
                            return Ok(false);
                        }
                        _ => {}
                    }
                }
                Stage::Pass { .. } => {}
                Stage::Move(own, last_read) => {
                    last_read.iter().for_each(|slot| self.live[slot.index()] = false);
                    if self.play(own, budget, control).is_none() {
                        return Err(if control.is_stopped() {
                            Unsolved::Stopped
                        } else {
                            self.too_large(budget)
                        });
                    }
                }
            }
            self.stage += 1;
        }
        Ok(true)
    }

    /// The distribution of each metric's sum of slots, once it has come to the end.
    pub fn sums(&mut self) -> Vec<BTreeMap<i64, f64>> {
        let settled = self.totals.drain(..).map(|(.., total)| match total {
            Total::Settled(distribution) => distribution,
            _ => unreachable!("a metric is settled at the last stage that can change it"),
        });
        settled.collect()
    }

    /// At the step of the next move.
    fn too_large(&self, budget: Budget) -> Unsolved {
        let step =
            |stage: &Stage| if let Stage::Move(own, _) = stage { Some(own.step) } else { None };
        let step = self.slice.stages[self.stage..].iter().find_map(step).unwrap_or(0);
        Unsolved::TooLarge {
            step: self.plan.program.steps[step].clone(),
            states: (self.work < budget.work).then_some(self.states.len()),
        }
    }

    /// The slots that anything after this stage reads or measures.
    pub fn matters(&self) -> Vec<bool> {
        let mut matters = self.live.clone();
        self.totals.iter().flat_map(|own| own.0).for_each(|slot| matters[slot.index()] = true);
        matters
    }

    /// Moves no state and gives `None` if that would pass the budget, or it is stopped.
    fn play(&mut self, own: &Move<'a>, budget: Budget, control: Control) -> Option<()> {
        if self.stage < self.idle_until {
            return Some(());
        }
        let totals = self.totals.iter();
        let carried =
            totals.map(|(.., total)| if let Total::Running(m) = total { m.bytes() } else { 0 });
        let bytes = budget.bytes.checked_sub(self.states.bytes() + carried.sum::<usize>())?;
        let work = budget.work.checked_sub(self.work)?;
        let mut meter = Meter { left: Budget { bytes, work, ..budget }, control };
        let played = match own.action {
            Action::Part(Op::Until(until)) => {
                self.go_round(until, &own.footprint.inputs, &mut meter)
            }
            _ => self.advance(own, &mut meter),
        };
        if played.is_some() || meter.left.work == 0 {
            self.work += work - meter.left.work;
        }
        played
    }

    fn advance(&mut self, own: &Move<'a>, meter: &mut Meter) -> Option<()> {
        let branching = self.branch(own, meter)?;
        let (mut room, control) = (meter.left.bytes, meter.control);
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

    fn branch(&mut self, own: &Move<'a>, meter: &mut Meter) -> Option<Branching> {
        let program = &self.plan.program;
        let mut part = match own.action {
            Action::Part(op) => Part::of(program, op, &mut self.matters()),
            Action::Phase(_) => None,
        };
        // A part that is given up leaves its work in the state.
        let mut spare = part.is_some().then(|| self.shared.clone());
        let state = spare.as_mut().unwrap_or(&mut self.shared);
        let columns = self.columns.iter().copied().enumerate();
        let inputs = columns.filter(|(_, slot)| own.footprint.inputs.contains(slot));
        let inputs: Vec<(usize, Slot)> = inputs.collect();
        let mut seen = Rows::new(inputs.len());
        let mut branching = Branching { keys: Vec::new(), starts: vec![0], outcomes: Vec::new() };
        let mut key = vec![0; inputs.len()];
        for at in 0..self.states.len() {
            let row = self.states.row(at);
            key.iter_mut().zip(&inputs).for_each(|(value, &(column, _))| *value = row[column]);
            let (index, is_new) = seen.intern(&key);
            branching.keys.push(index);
            if !is_new {
                continue;
            }
            inputs.iter().for_each(|&(column, slot)| state[slot.index()] = row[column]);
            let (outcomes, mut cost) = (&mut branching.outcomes, 100);
            let before = outcomes.len();
            match (own.action, &mut part) {
                (Action::Phase(index), _) => {
                    cost = program.phases[index].cost;
                    Tree::of(&program.phases[index], state).outcomes(1.0, outcomes);
                }
                (_, Some(part)) => {
                    let slots = part.outputs.clone();
                    for (chance, added) in part.outcomes(state, meter)? {
                        let changes = slots.iter().copied().zip(added.iter().copied());
                        outcomes.push((chance, changes.filter(|&(_, added)| added != 0).collect()));
                    }
                }
                (_, None) => outcomes.push((1.0, Changes::new())),
            }
            branching.starts.push(outcomes.len());
            let found = outcomes.len() - before;
            let bytes = found * (80 + 16 * own.footprint.changes.len()) + 16 * key.len();
            meter.spend(cost * found, bytes)?;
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
        let likely = count.min(2 * self.states.len()).min(*room / (16 + 8 * columns.len()));
        let (mut states, mut edges) =
            (Rows::with_room(columns.len(), likely), Vec::with_capacity(count));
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
