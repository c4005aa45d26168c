//! Best play, by backward induction.
//!
//! [`route`] cuts the program down to what can bear on a goal, [`scout`] lists every position that
//! any play can reach, and [`values`] works back from the end. [`follow`] then writes the answers
//! into the program, so that every engine plays them without knowing of choices.

mod follow;
mod graph;
mod route;
mod scout;
mod values;

use std::collections::BTreeMap;

use super::Control;
use super::exact::{Budget, Meter, in_turn};
use super::explore::Changes;
use crate::model::{DecisionId, Fault, Plan, Rule, Slot};
use graph::Graph;
use route::Route;
use values::{Stakes, Values};

/// A position is not told of if any play could take it past the listed ones more often than this.
const DOUBT: f64 = 1e-12;

pub struct Solution {
    pub sites: Vec<Site>,
    /// For each goal that a choice is made for: its index, its mean, and its mean if its player keeps
    /// to the fixed rule.
    pub means: Vec<(usize, f64, Option<f64>)>,
    pub first: Option<First>,
    /// Each slot that counts the passes of a loop, with the loop's step.
    pub counters: Vec<(Slot, usize)>,
}

/// A phase in which a choice can come up.
pub struct Site {
    pub phase: usize,
    /// The slots that can bear on a goal from here on.
    pub live: Vec<Slot>,
    pub answers: Vec<Answer>,
    /// As the game wrote it.
    rule: Rule,
}

pub struct Answer {
    /// The live slots that differ from the trial's start, with their values.
    pub position: Changes,
    pub decision: DecisionId,
    /// Each that is on offer, with how much less of the goal it gives than the best: 0 for a tie.
    pub options: Vec<(i64, f64)>,
    pub best: i64,
    /// How often a trial comes here under best play.
    pub visits: f64,
    /// It lies at the far end of a loop that has no last pass, where the values are rough.
    pub is_rough: bool,
}

impl Answer {
    pub fn value(&self, slot: Slot, start: &[i64]) -> i64 {
        let found = self.position.binary_search_by_key(&slot, |own| own.0);
        found.map_or(start[slot.index()], |at| self.position[at].1)
    }
}

/// The earliest choice that comes up under best play.
pub struct First {
    pub decision: DecisionId,
    pub chance: f64,
    /// What is taken, unless that depends on the dice before it.
    pub best: Option<i64>,
    /// The mean of the goal if each option is taken the first time, and the best after that.
    pub means: Vec<(i64, f64)>,
}

pub enum Refusal {
    /// The budget's room ran out, with this many positions; or else its work.
    TooLarge(Option<usize>),
    /// Play need never end in a loop of this step.
    Endless(usize),
    NoGoal(DecisionId),
    /// Some play passes one of the plan's limits.
    Overflow(Fault),
    Stopped,
}

/// Finds the best option in every position, and has the plan's rules take it.
pub fn solve(plan: &mut Plan, control: Control) -> Result<Solution, Refusal> {
    let attempt = |budget: Budget| {
        let mut meter = Meter { left: budget, control };
        work_out(plan, &mut meter).map_err(|why| match why {
            Refusal::TooLarge(_) if control.is_stopped() => Refusal::Stopped,
            Refusal::TooLarge(_) if meter.left.work == 0 => Refusal::TooLarge(None),
            why => why,
        })
    };
    let solution = match attempt(Budget::FULL.small()) {
        Err(Refusal::TooLarge(Some(_))) => in_turn(|| attempt(Budget::FULL)),
        outcome => outcome,
    }?;
    solution.write_into(plan);
    Ok(solution)
}

fn work_out(plan: &Plan, meter: &mut Meter) -> Result<Solution, Refusal> {
    let mut route = Route::of(plan, meter).ok_or(Refusal::TooLarge(None))?;
    let (graph, doubts) = scout::explore(plan, &mut route, meter)?;
    let goal_of = |decision: DecisionId| plan.goal_of(decision).expect("the graph has checked");
    let settle = |fixed: Option<usize>, meter: &mut Meter| {
        let picker = |decision| Some(goal_of(decision)).filter(|&own| Some(own) != fixed);
        Values::of(&graph, &Stakes::goals(&graph, plan.goals.len(), &picker), meter)
    };
    let values = settle(None, meter)?;
    let mean = |values: &Values, goal: usize| {
        let own = &plan.goals[goal];
        let start = own.weights.iter().map(|(slot, by)| by * route.start[slot.index()] as f64);
        own.constant + start.sum::<f64>() + values.at(Graph::START, goal)
    };

    let (visits, mut sites) = (values.visits(&graph, None, meter)?, BTreeMap::new());
    for (node, decision) in graph.choices() {
        let stop = &route.stops[graph.stop(node)];
        let phase = stop.phase().expect("a choice is made in a phase");
        let site = sites.entry(phase).or_insert_with(|| Site {
            phase,
            live: stop.live.clone(),
            answers: Vec::new(),
            rule: plan.program.phases[phase].rule.clone(),
        });
        site.answers.push(Answer {
            position: graph.position(node).to_vec(),
            decision,
            options: values.shortfalls(&graph, node, goal_of(decision)),
            best: values.pick(node),
            visits: visits[node as usize],
            is_rough: doubts.as_ref().is_some_and(|own| own.at(node, 0) > DOUBT),
        });
    }

    let mut goals: Vec<usize> = graph.choices().map(|(_, decision)| goal_of(decision)).collect();
    goals.sort_unstable();
    goals.dedup();
    let mut means = Vec::new();
    for goal in goals {
        let fixed = match settle(Some(goal), meter) {
            Err(Refusal::Endless(_)) => None,
            values => Some(mean(&values?, goal)),
        };
        means.push((goal, mean(&values, goal), fixed));
    }

    let earliest = sites.values().flat_map(|site| &site.answers).find(|own| own.visits > 0.0);
    let first = earliest.map(|&Answer { decision, .. }| {
        let (goal, arrivals) = (goal_of(decision), values.visits(&graph, Some(decision), meter)?);
        let is_met = |&(node, own): &(u32, _)| own == decision && arrivals[node as usize] > 0.0;
        let nodes: Vec<u32> = graph.choices().filter(is_met).map(|(node, _)| node).collect();
        let mut means: Vec<(i64, f64)> = Vec::new();
        for &node in &nodes {
            for (option, shortfall) in values.shortfalls(&graph, node, goal) {
                let at = means.iter().position(|own| own.0 == option).unwrap_or(means.len());
                means.extend((at == means.len()).then(|| (option, mean(&values, goal))));
                means[at].1 -= arrivals[node as usize] * shortfall;
            }
        }
        let chance = nodes.iter().map(|&node| arrivals[node as usize]).sum();
        let best = Some(values.pick(nodes[0]))
            .filter(|&own| nodes.iter().all(|&at| values.pick(at) == own));
        Ok(First { decision, chance, best, means })
    });
    let (first, sites) = (first.transpose()?, sites.into_values().collect());
    Ok(Solution { sites, means, first, counters: route.counters })
}
