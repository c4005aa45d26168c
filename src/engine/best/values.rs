//! What each position is worth to each player, worked back from the end. Positions that lead to one
//! another are valued over and over, until they settle.

use super::Refusal;
use super::graph::{Edge, Graph};
use crate::engine::exact::{Meter, TAIL};
use crate::model::DecisionId;

/// Options that differ by no more than this tie.
const TIE: f64 = 1e-12;
/// The same as a share of their size, where that is more: it allows for rounding.
const ROUNDING: f64 = 1e-14;
/// Values that still move after so many rounds are taken never to settle.
const ROUNDS: u32 = 1_000_000;

/// Gives the goal for which a choice is made; `None` if the first option is always taken.
type Picker<'a> = dyn Fn(DecisionId) -> Option<usize> + 'a;

/// What is played for.
pub struct Stakes<'a> {
    goals: usize,
    /// For each of the graph's rewards, what it adds to each goal.
    rewards: Vec<f64>,
    picker: &'a Picker<'a>,
    /// It is the chance of coming to a node that has not been played from.
    is_getting_past: bool,
}

impl<'a> Stakes<'a> {
    pub fn goals(graph: &Graph, goals: usize, picker: &'a Picker<'a>) -> Self {
        let bits = (0..graph.rewards.len()).flat_map(|at| graph.rewards.row(at));
        let rewards = bits.map(|&own| f64::from_bits(own as u64)).collect();
        Stakes { goals, rewards, picker, is_getting_past: false }
    }

    pub fn getting_past(graph: &Graph) -> Self {
        let rewards = vec![0.0; graph.rewards.len()];
        Stakes { goals: 1, rewards, picker: &|_| Some(0), is_getting_past: true }
    }
}

pub struct Values {
    goals: usize,
    rewards: Vec<f64>,
    /// For each node and goal, what is still to be gained.
    values: Vec<f64>,
    /// The option that is taken at each node.
    picks: Vec<i64>,
}

impl Values {
    pub fn of(graph: &Graph, stakes: &Stakes, meter: &mut Meter) -> Result<Values, Refusal> {
        let (goals, nodes) = (stakes.goals, graph.len() as usize);
        let (rewards, values) = (stakes.rewards.clone(), vec![0.0; goals * nodes]);
        let mut all = Values { goals, rewards, values, picks: vec![0; nodes] };
        for members in graph.groups.each() {
            let (first, edges) = (members[0], graph.edges(members[0]));
            if edges.is_empty() {
                all.values[goals * first as usize] =
                    (stakes.is_getting_past && !graph.is_played(first)).into();
            } else if members.len() == 1 && edges.iter().all(|edge| edge.to != first) {
                all.update(graph, first, Some(stakes.picker));
                meter.spend(20 + 6 * goals * edges.len(), 0).ok_or(graph.too_large())?;
            } else if stakes.is_getting_past {
                all.settle(graph, members, Some(stakes.picker), 0.0, meter)?;
            } else {
                // Starting far too low leaves going round for ever the worst of all for everyone.
                let low = -1e6 * all.size(graph, members).max(1.0);
                all.settle(graph, members, Some(stakes.picker), low, meter)?;
                if all.find_ways_out(graph, members, stakes.picker)? {
                    all.settle(graph, members, None, low, meter)?;
                }
            }
        }
        Ok(all)
    }

    pub fn at(&self, node: u32, goal: usize) -> f64 {
        self.values[self.goals * node as usize + goal]
    }

    pub fn pick(&self, node: u32) -> i64 {
        self.picks[node as usize]
    }

    fn gain(&self, edge: &Edge, goal: usize) -> f64 {
        self.rewards[self.goals * edge.reward as usize + goal] + self.at(edge.to, goal)
    }

    fn worth(&self, edges: &[Edge], goal: usize) -> f64 {
        edges.iter().map(|edge| edge.chance * self.gain(edge, goal)).sum()
    }

    /// What the best option is worth, and how far short of that another may fall and still tie.
    fn best(&self, graph: &Graph, node: u32, goal: usize) -> (f64, f64) {
        let size = |edges: &[Edge]| {
            edges.iter().map(|edge| edge.chance * self.gain(edge, goal).abs()).sum::<f64>()
        };
        let worths = graph.options(node).map(|edges| (self.worth(edges, goal), edges));
        let (best, edges) = worths.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an option");
        (best, TIE.max(ROUNDING * size(edges)))
    }

    /// As [`Answer::options`](super::Answer::options).
    pub fn shortfalls(&self, graph: &Graph, node: u32, goal: usize) -> Vec<(i64, f64)> {
        let (best, tie) = self.best(graph, node, goal);
        let short = |edges: &[Edge]| Some(best - self.worth(edges, goal)).filter(|&own| own > tie);
        graph.options(node).map(|edges| (edges[0].option, short(edges).unwrap_or(0.0))).collect()
    }

    fn taken<'a>(&self, graph: &'a Graph, node: u32) -> &'a [Edge] {
        graph.options(node).find(|edges| edges[0].option == self.pick(node)).unwrap_or_default()
    }

    /// Values a node by those after it, and tells how far that moved it. With no `picker`, its pick stays.
    fn update(&mut self, graph: &Graph, node: u32, picker: Option<&Picker>) -> f64 {
        let chooser = picker.zip(graph.decision(node)).and_then(|(picker, own)| picker(own));
        let best = chooser.map(|goal| (goal, self.best(graph, node, goal)));
        if picker.is_some() {
            let is_best = |edges: &&[Edge]| {
                best.is_none_or(|(goal, (best, tie))| best - self.worth(edges, goal) <= tie)
            };
            self.picks[node as usize] =
                graph.options(node).find(is_best).map_or(0, |own| own[0].option);
        }
        let (edges, mut moved) = (self.taken(graph, node), 0.0_f64);
        for goal in 0..self.goals {
            let value = best
                .filter(|own| own.0 == goal)
                .map_or_else(|| self.worth(edges, goal), |own| own.1.0);
            let before =
                std::mem::replace(&mut self.values[self.goals * node as usize + goal], value);
            moved = moved.max((value - before).abs());
        }
        moved
    }

    /// The most that any edge of a group gains, of either sign, while the members are still worth 0.
    fn size(&self, graph: &Graph, members: &[u32]) -> f64 {
        let edges = members.iter().flat_map(|&own| graph.edges(own));
        let gains = edges.flat_map(|edge| (0..self.goals).map(|goal| self.gain(edge, goal).abs()));
        gains.fold(0.0, f64::max)
    }

    fn fill(&mut self, members: &[u32], value: f64) {
        members
            .iter()
            .for_each(|&own| self.values[self.goals * own as usize..][..self.goals].fill(value));
    }

    fn settle(
        &mut self,
        graph: &Graph,
        members: &[u32],
        picker: Option<&Picker>,
        start: f64,
        meter: &mut Meter,
    ) -> Result<(), Refusal> {
        // Two players' values may end by going round in their last digits.
        const PATIENCE: u32 = 200;
        self.fill(members, 0.0);
        let size = self.size(graph, members).max(-1e-6 * start);
        self.fill(members, start);
        let work: usize =
            members.iter().map(|&own| 20 + 6 * self.goals * graph.edges(own).len()).sum();
        let mut least = (f64::INFINITY, 0);
        for round in 0..ROUNDS {
            meter.spend(work, 0).ok_or(graph.too_large())?;
            let moves = members.iter().rev().map(|&own| self.update(graph, own, picker));
            let moved = moves.fold(0.0, f64::max);
            if moved <= TAIL * size || moved <= TIE * size && round > least.1 + PATIENCE {
                return Ok(());
            } else if moved < least.0 {
                least = (moved, round);
            } else if round > least.1 + PATIENCE + members.len() as u32 && round > 20_000 {
                break;
            }
        }
        Err(Refusal::Endless(graph.step_around(members)))
    }

    /// Where ties would keep play in a group for ever, takes options that lead out instead. Tells
    /// whether there were any.
    fn find_ways_out(
        &mut self,
        graph: &Graph,
        members: &[u32],
        picker: &Picker,
    ) -> Result<bool, Refusal> {
        let (mut stuck, mut has_changed) = (members.to_vec(), false);
        stuck.sort_unstable();
        while !stuck.is_empty() {
            let leads_out =
                |edges: &[Edge]| edges.iter().any(|own| stuck.binary_search(&own.to).is_err());
            let mut rest = stuck.clone();
            rest.retain(|&own| !leads_out(self.taken(graph, own)));
            if rest.len() == stuck.len() {
                let way_out = |&node: &u32| {
                    let shortfalls = self.shortfalls(graph, node, picker(graph.decision(node)?)?);
                    let mut options = shortfalls.into_iter().zip(graph.options(node));
                    Some((node, options.find(|(own, edges)| own.1 == 0.0 && leads_out(edges))?.0.0))
                };
                let endless = Refusal::Endless(graph.step_around(members));
                let (node, option) = stuck.iter().find_map(way_out).ok_or(endless)?;
                (self.picks[node as usize], has_changed) = (option, true);
            }
            stuck = rest;
        }
        Ok(has_changed)
    }

    /// How often a trial comes to each node. It is followed no further than the choice `until`.
    pub fn visits(
        &self,
        graph: &Graph,
        until: Option<DecisionId>,
        meter: &mut Meter,
    ) -> Result<Vec<f64>, Refusal> {
        let mut visits = vec![0.0; graph.len() as usize];
        let mut waiting = visits.clone();
        waiting[Graph::START as usize] = 1.0;
        for members in graph.groups.each().rev() {
            let left =
                |waiting: &[f64]| members.iter().map(|&own| waiting[own as usize]).sum::<f64>();
            let least = (TAIL * left(&waiting)).max(f64::MIN_POSITIVE);
            while left(&waiting) > least {
                for &node in members {
                    let chance = std::mem::take(&mut waiting[node as usize]);
                    visits[node as usize] += chance;
                    let goes_on = until.is_none() || graph.decision(node) != until;
                    let edges = if goes_on { self.taken(graph, node) } else { &[] };
                    edges.iter().for_each(|edge| waiting[edge.to as usize] += chance * edge.chance);
                    meter.spend(20 + 4 * edges.len(), 0).ok_or(graph.too_large())?;
                }
            }
        }
        Ok(visits)
    }
}
