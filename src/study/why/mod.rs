//! Splits a variant's difference from the baseline among the settings in which they differ.
//!
//! A setting's part is its Shapley value: what it adds, averaged over the orders in which the
//! settings could be taken up. Shapley (1953), Contributions to the Theory of Games II, 307-317.

mod choice;
mod mixes;
mod scheme;
mod split;
mod totals;

use std::sync::Arc;

use rayon::prelude::*;

use super::run::{Effort, run, unsolved};
use crate::engine::Control;
use crate::model::{Error, Fault, Metric, Results, TableUse};
use crate::scenario::Scenario;
use choice::Group;
use mixes::Mixer;
use scheme::Scheme;
use totals::{BatchTotals, Tallier};

pub use choice::Choice;
pub use mixes::{Change, Lever};

/// The orders that are sampled, unless more are asked for.
pub const ORDERS: u16 = 64;
/// Up to this many settings, every mix of them is played.
const EVERY_MIX: usize = 8;
/// Trials enough to see which settings act at all. One that is missed shows up in the full run.
const SCREENING_TRIALS: u64 = 4_096;

/// What `crtlab why` found.
pub struct Attribution {
    /// The baseline and the variant, compared as by `run`.
    pub results: Results,
    pub cases: Vec<Explained>,
}

pub struct Explained {
    /// Index into [`Results::cases`].
    pub case: usize,
    pub levers: Vec<Lever>,
    pub basis: Basis,
    pub splits: Vec<Split>,
}

/// Which mixes of the settings were played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    EveryMix,
    /// Sampled orders showed that few settings act; then every mix of those.
    Narrowed {
        orders: usize,
    },
    Sampled {
        orders: usize,
    },
}

/// One metric's difference.
pub struct Split {
    pub metric: Arc<Metric>,
    /// One for each lever. `None` if some mix gives the metric no mean.
    pub parts: Option<Vec<Part>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub share: Effect,
    /// Taken up on the baseline, with no other.
    pub alone: Effect,
    /// Whether it changed the metric in any mix that was tried.
    pub acts: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub value: f64,
    /// From the dice and the sampled orders together. One trial gives none.
    pub std_error: Option<f64>,
    pub interval: Option<(f64, f64)>,
}

/// Explains the second of the scenario's variants against the first, with `orders` sampled
/// where there are too many settings. `control` hears of each mix played.
pub fn explain(
    scenario: &Scenario,
    choice: &Choice,
    orders: usize,
    control: Control,
) -> Result<Attribution, Error> {
    choice.check(scenario)?;
    let mut results = run(scenario, Effort::default(), Control { progress: &|_| {}, ..control })?;
    if !results.finished {
        return Err(Error::stopped());
    }
    let explainer = Explainer { scenario, results: &results, orders, control };
    let groups = choice.groups(scenario, &results);
    let found: Vec<Found> =
        groups.par_iter().map(|group| explainer.explain(group)).collect::<Result<_, _>>()?;
    let mut cases = Vec::new();
    for Found { explained, tables } in found {
        // A mix may read a table that neither end does, and the parts rest on that one too.
        for case in &explained {
            let rules = &mut results.cases[case.case].variants[1].rules;
            for table in &tables {
                if !rules.tables.contains(table) {
                    Arc::make_mut(rules).tables.push(table.clone());
                }
            }
        }
        cases.extend(explained);
    }
    if cases.iter().all(|case| case.levers.is_empty()) {
        let [baseline, variant] = [0, 1].map(|at| &scenario.variants[at].name);
        let cause = format!("`{variant}` and `{baseline}` differ in no setting");
        return Err(Fault::general(cause, "name another --variant or --baseline").into());
    }
    Ok(Attribution { results, cases })
}

struct Explainer<'a> {
    scenario: &'a Scenario,
    results: &'a Results,
    orders: usize,
    control: Control<'a>,
}

/// A group's cases, and the stand-ins that any of its mixes reads.
struct Found {
    explained: Vec<Explained>,
    tables: Vec<TableUse>,
}

impl Found {
    fn acting(&self, levers: usize) -> Vec<bool> {
        (0..levers).map(|lever| self.explained.iter().any(|case| case.acts(lever))).collect()
    }
}

impl Explained {
    /// Whether the lever was seen to change any metric.
    pub fn acts(&self, lever: usize) -> bool {
        self.splits.iter().flat_map(|split| &split.parts).any(|parts| parts[lever].acts)
    }
}

/// Why a group's mixes were not played through.
enum Setback {
    /// This mix of levers is no valid scenario.
    Unplayable(Vec<bool>),
    Failed(Error),
}

impl Explainer<'_> {
    fn explain(&self, group: &Group) -> Result<Found, Error> {
        let mut mixer = Mixer::new(self.scenario, group.played.iter().map(|case| case.index))?;
        loop {
            match self.attempt(group, &mixer) {
                Ok(found) => return Ok(found),
                Err(Setback::Unplayable(mix)) => mixer.bind(mix)?,
                Err(Setback::Failed(error)) => return Err(error),
            }
        }
    }

    fn attempt(&self, group: &Group, mixer: &Mixer) -> Result<Found, Setback> {
        let (count, orders, trials) = (mixer.levers.len(), self.orders, self.results.trials);
        let play = |scheme: &Scheme, basis, trials, acting: &[bool]| {
            self.play(group, mixer, (scheme, acting), basis, trials)
        };
        let all = vec![true; count];
        if count <= EVERY_MIX {
            return play(&Scheme::every_mix(&all), Basis::EveryMix, trials, &all);
        }
        let are_many = |acting: &[bool]| acting.iter().filter(|&&acts| acts).count() > EVERY_MIX;
        let sampled = |orders| Scheme::sampled(count, orders, self.scenario.seed);
        let in_orders = |first, trials, acting: &[bool]| {
            play(&sampled(first), Basis::Sampled { orders }, trials, acting)
        };
        let few_trials = trials.map(|trials| trials.min(SCREENING_TRIALS));
        // The first few orders, whose mixes are among the others', may show that too many act.
        let mut acting = all;
        for first in [2, 8, 24].into_iter().filter(|&first| 2 * first < orders && trials.is_some())
        {
            acting = in_orders(first, few_trials, &acting)?.acting(count);
            if are_many(&acting) {
                return in_orders(orders, trials, &acting);
            }
        }
        let screened = in_orders(orders, few_trials, &acting)?;
        let acting = screened.acting(count);
        if !are_many(&acting) {
            let narrowed =
                play(&Scheme::every_mix(&acting), Basis::Narrowed { orders }, trials, &acting)?;
            if narrowed.acting(count).iter().zip(&acting).all(|(now, before)| now <= before) {
                return Ok(narrowed);
            }
        }
        if few_trials == trials {
            return Ok(screened);
        }
        in_orders(orders, trials, &acting)
    }

    /// Plays every mix of the scheme in each case of the group, exactly if there are no `trials`.
    /// Which levers are known to be `acting` decides only the speed.
    fn play(
        &self,
        group: &Group,
        mixer: &Mixer,
        (scheme, acting): (&Scheme, &[bool]),
        basis: Basis,
        trials: Option<u64>,
    ) -> Result<Found, Setback> {
        let names: Vec<&str> = group.metrics.iter().map(String::as_str).collect();
        let explained = |case: usize, tallies: &[Vec<BatchTotals>]| {
            let sides = &self.results.cases[case].variants;
            let splits = names.iter().enumerate().filter_map(|(at, name)| {
                let metric = sides[0].measure(name).and(sides[1].measure(name))?.metric.clone();
                let parts = split::parts(scheme, tallies.iter().map(|mix| &mix[at]), trials);
                Some(Split { metric, parts })
            });
            Explained { case, levers: mixer.levers.clone(), basis, splits: splits.collect() }
        };
        let mut found = Found { explained: Vec::new(), tables: Vec::new() };
        let mut pooled = vec![vec![BatchTotals::default(); names.len()]; scheme.mixes.len()];
        for (place, case) in group.played.iter().enumerate() {
            let plans: Vec<_> = scheme.mixes.par_iter().map(|mix| mixer.plan(place, mix)).collect();
            if let Some(invalid) = plans.iter().position(Result::is_err) {
                return Err(Setback::Unplayable(scheme.mixes[invalid].clone()));
            }
            for table in plans.iter().flatten().flat_map(|plan| &plan.tables) {
                if table.stand_in && !found.tables.contains(table) {
                    found.tables.push(table.clone());
                }
            }
            let mut plans: Vec<_> = plans.into_iter().map(Result::ok).collect();
            let families = scheme.families(acting);
            let kin: Vec<Vec<_>> = families
                .iter()
                .map(|own| own.iter().filter_map(|&mix| plans[mix].take()).collect())
                .collect();
            let tallier = Tallier::new(&names, self.scenario.seed, trials, self.control);
            let played: Result<Vec<_>, _> =
                kin.into_par_iter().with_max_len(1).map(|plans| tallier.tally(plans)).collect();
            let played =
                played.map_err(|why| Setback::Failed(unsolved(self.scenario, mixes::NAME, why)))?;
            let mut tallies = vec![Vec::new(); scheme.mixes.len()];
            for (&mix, own) in families.iter().flatten().zip(played.into_iter().flatten()) {
                tallies[mix] = own;
            }
            for (all, own) in pooled.iter_mut().flatten().zip(tallies.iter().flatten()) {
                all.add(own, case.weight);
            }
            found.explained.push(explained(case.result, &tallies));
        }
        found.explained.extend(group.pooled.map(|case| explained(case, &pooled)));
        Ok(found)
    }
}
