//! Follows a route down every option and every roll, to list its graph.

use rustc_hash::FxHashMap;

use super::Refusal;
use super::graph::{Edge, Graph, Key, position};
use super::route::{Action, Route};
use super::values::{Stakes, Values};
use crate::engine::exact::{Meter, TAIL};
use crate::engine::explore::{self, Changes, Tree};
use crate::model::{DecisionId, Dice, Die, Phase, Plan};

/// A graph that keeps finding new positions is cut once no play is at all likely to reach those. It
/// then comes with the most that the chance of that can be, from each node.
pub fn explore(
    plan: &Plan,
    route: &mut Route,
    meter: &mut Meter,
) -> Result<(Graph, Option<Values>), Refusal> {
    let mut weights = vec![Vec::new(); route.start.len()];
    for (at, goal) in plan.goals.iter().enumerate() {
        goal.weights.iter().for_each(|&(slot, by)| weights[slot.index()].push((at, by)));
    }
    let (graph, earned) = (Graph::new(route, plan.goals.len()), vec![0.0; plan.goals.len()]);
    let (known, told, state) = Default::default();
    let mut scout = Scout { plan, route, graph, weights, known, told, state, earned };
    let (mut node, may_be_endless) = (Graph::START, plan.program.has_open_loops());
    while node < scout.graph.len() {
        if may_be_endless && node >= 4096 && node.is_power_of_two() {
            scout.graph.group();
            let doubts = Values::of(&scout.graph, &Stakes::getting_past(&scout.graph), meter)?;
            if doubts.at(Graph::START, 0) < TAIL {
                return Ok((scout.graph, Some(doubts)));
            }
        }
        scout.play_from(node, meter)?;
        node += 1;
    }
    scout.graph.group();
    Ok((scout.graph, None))
}

struct Scout<'s, 'a> {
    plan: &'s Plan,
    route: &'s mut Route<'a>,
    graph: Graph,
    /// For each slot, the goals that count it, and by how much.
    weights: Vec<Vec<(usize, f64)>>,
    known: FxHashMap<Key, u32>,
    /// Each choosing phase, as it is when told to take an option.
    told: FxHashMap<(usize, i64), Phase>,
    /// Along the edge that is being followed: the state, and what each goal has gained.
    state: Vec<i64>,
    earned: Vec<f64>,
}

/// An option, a chance, and what then changes.
type Way = (i64, f64, Changes);

impl Scout<'_, '_> {
    fn play_from(&mut self, node: u32, meter: &mut Meter) -> Result<(), Refusal> {
        let (stop, position) = (self.graph.stop(node), self.graph.position(node));
        let mut state = self.route.start.clone();
        position.iter().for_each(|&(slot, value)| state[slot.index()] = value);
        let found = self.ways(stop, &mut state, meter);
        let (decision, ways, next) = found.ok_or(self.graph.too_large())?;
        if let Some(decision) = decision.filter(|&own| self.plan.goal_of(own).is_none()) {
            return Err(Refusal::NoGoal(decision));
        }
        for (option, chance, changes) in ways {
            self.state.clone_from(&state);
            self.earned.fill(0.0);
            self.change(&changes)?;
            let stop = self.go_on(next, meter)?;
            let to = self.node_at(stop, meter).ok_or(self.graph.too_large())?;
            let earned: Vec<i64> = self.earned.iter().map(|own| own.to_bits() as i64).collect();
            let reward = self.graph.rewards.intern(&earned).0;
            self.graph.add_edge(Edge { to, reward, option, chance });
        }
        self.graph.finish_node(decision);
        Ok(())
    }

    /// The choice that is made at a stop, all that can happen there, and the stop after it.
    fn ways(
        &mut self,
        stop: usize,
        state: &mut [i64],
        meter: &mut Meter,
    ) -> Option<(Option<DecisionId>, Vec<Way>, usize)> {
        let own = &mut self.route.stops[stop];
        let only = |changes| vec![(0, 1.0, changes)];
        Some(match &mut own.action {
            Action::End => (None, Vec::new(), stop),
            Action::Clear(_) | Action::Enter { .. } => (None, only(Changes::new()), stop),
            Action::Again { counter, .. } => {
                (None, only(counter.map(|slot| (slot, 1)).into_iter().collect()), own.next)
            }
            Action::Move(part) => {
                let slots = part.outputs.clone();
                let way = |(chance, added): (f64, &[i64])| {
                    (0, chance, slots.iter().copied().zip(added.iter().copied()).collect())
                };
                (None, part.outcomes(state, meter)?.map(way).collect(), own.next)
            }
            &mut Action::Choose(index) => {
                let (phase, mut offer) = (&self.plan.program.phases[index], Offer::default());
                explore::changes(phase, state, &mut offer);
                let (decision, options) = offer.0.unzip();
                let mut ways = Vec::new();
                for option in options.unwrap_or(vec![0]) {
                    let told = self
                        .told
                        .entry((index, option))
                        .or_insert_with(|| phase.choosing(move |_, _, _| option));
                    let mut leaves = Vec::new();
                    Tree::of(told, state).outcomes(1.0, &mut leaves);
                    meter.spend(phase.cost * (1 + leaves.len()), 0)?;
                    ways.extend(leaves.into_iter().map(|(chance, own)| (option, chance, own)));
                }
                (decision, ways, own.next)
            }
        })
    }

    /// Plays on from a stop while only one thing can happen, and no further than the end of a pass.
    fn go_on(&mut self, mut stop: usize, meter: &mut Meter) -> Result<usize, Refusal> {
        let mut changes = Changes::new();
        loop {
            meter.spend(30, 0).ok_or(self.graph.too_large())?;
            let (own, state) = (&mut self.route.stops[stop], &mut self.state);
            stop = match &mut own.action {
                Action::End | Action::Again { .. } => return Ok(stop),
                &mut Action::Choose(index) => {
                    if self.plan.program.phases[index].applies(|slot| state[slot.index()]) {
                        return Ok(stop);
                    }
                    own.next
                }
                Action::Clear(slots) => {
                    slots.iter().for_each(|slot| state[slot.index()] = 0);
                    own.next
                }
                &mut Action::Enter { gate, counter, body } => {
                    let is_open = gate.is_none_or(|gate| state[gate.index()] != 0)
                        && counter.is_none_or(|(slot, most)| state[slot.index()] < most.into());
                    counter.iter().filter(|_| !is_open).for_each(|own| state[own.0.index()] = 0);
                    if is_open { body } else { own.next }
                }
                Action::Move(part) => {
                    changes.clear();
                    changes.extend(part.outputs.iter().map(|&slot| (slot, 0)));
                    let mut all = part.outcomes(state, meter).ok_or(self.graph.too_large())?;
                    let (Some((_, added)), None) = (all.next(), all.next()) else {
                        return Ok(stop);
                    };
                    changes.iter_mut().zip(added).for_each(|(own, &added)| own.1 = added);
                    drop(all);
                    let next = own.next;
                    self.change(&changes)?;
                    next
                }
            };
        }
    }

    fn change(&mut self, changes: &Changes) -> Result<(), Refusal> {
        for &(slot, added) in changes.iter().filter(|own| own.1 != 0) {
            if let Some(&(_, at)) = self.route.alarms.iter().find(|own| own.0 == slot) {
                let faults = &self.plan.overflows[at].1;
                return Err(Refusal::Overflow(
                    faults[faults.len().min(added as usize) - 1].clone(),
                ));
            }
            self.state[slot.index()] += added;
            let weights = self.weights[slot.index()].iter();
            weights.for_each(|&(goal, weight)| self.earned[goal] += weight * added as f64);
        }
        Ok(())
    }

    fn node_at(&mut self, stop: usize, meter: &mut Meter) -> Option<u32> {
        // With what valuing it will take.
        const NODE_BYTES: usize = 200;
        let live = &self.route.stops[stop].live;
        let key: Key = (stop, position(live, &self.state, &self.route.start));
        meter.spend(250 + 2 * live.len() + self.state.len() / 4, size_of::<Edge>())?;
        if let Some(&node) = self.known.get(&key) {
            return Some(node);
        }
        meter.spend(300, NODE_BYTES + size_of_val(&*key.1))?;
        self.known.insert(key.clone(), self.graph.len());
        Some(self.graph.add_node(key))
    }
}

/// Hears what a rule offers.
#[derive(Default)]
struct Offer(Option<(DecisionId, Vec<i64>)>);

impl Dice for Offer {
    fn roll(&mut self, _: Die) -> i64 {
        1
    }

    fn choose(&mut self, decision: DecisionId, options: &[i64]) -> i64 {
        self.0 = Some((decision, options.to_vec()));
        options[0]
    }
}
