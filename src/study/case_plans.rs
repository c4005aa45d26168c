//! One case with a plan for each variant, ready for an engine.

use std::sync::Arc;

use super::{choices, perverse};
use crate::engine::best::{self, Solution};
use crate::engine::{Control, stalemate};
use crate::model::{BestPlay, Error, Metric, Plan, RuleSet, Topic};
use crate::scenario::{Case, RAN, Scenario, Situation, Variant};

pub struct CasePlans {
    pub case: Case,
    /// The baseline's first. They measure what the scenario reports, and what explains that.
    pub plans: Vec<Plan>,
    pub rules: Vec<RuleSet>,
    pub advice: Vec<Option<Arc<BestPlay>>>,
}

impl Scenario {
    /// The plan of a situation under any variant of the game, ready to play.
    pub(crate) fn plan(&self, situation: &Situation, variant: &Variant) -> Result<Plan, Error> {
        let mut plan = self.write_plan(situation, variant)?;
        self.prepare(&mut plan, variant, Control::NONE).map(|_| plan)
    }

    /// Makes a plan that has just been written ready to play, and gives its best play if it has choices.
    pub(crate) fn prepare(
        &self,
        plan: &mut Plan,
        variant: &Variant,
        control: Control,
    ) -> Result<Option<Solution>, Error> {
        stalemate::watch_for(&mut plan.program);
        let solved = (!plan.decisions.is_empty()).then(|| best::solve(plan, control));
        solved.transpose().map_err(|why| choices::refusal(self, plan, &variant.name, why))
    }
}

impl CasePlans {
    pub fn of(scenario: &Scenario, case: usize) -> Result<CasePlans, Error> {
        CasePlans::with(scenario, case, false, Control::NONE)
    }

    pub fn with(
        scenario: &Scenario,
        case: usize,
        advises: bool,
        control: Control,
    ) -> Result<CasePlans, Error> {
        let situation = scenario.situation(case)?;
        let (mut plans, mut rules, mut advice) = (Vec::new(), Vec::new(), Vec::new());
        for variant in situation.variants.iter() {
            let mut plan = scenario.write_plan(&situation, variant)?;
            let solution = scenario.prepare(&mut plan, variant, control)?.filter(|_| advises);
            let advised = solution.map(|own| choices::advise(scenario, &plan, &own, control));
            advice.push(advised.transpose()?.flatten().map(Arc::new));
            narrow(&mut plan, scenario);
            rules.push(rule_set(variant, &plan));
            plans.push(plan);
        }
        Ok(CasePlans { case: situation.case, plans, rules, advice })
    }
}

pub fn rule_set(variant: &Variant, plan: &Plan) -> RuleSet {
    RuleSet {
        name: variant.name.clone(),
        label: variant.label.clone(),
        switches: variant.describe(),
        tables: plan.tables.clone(),
    }
}

/// Whether the scenario reports this metric of the plan.
pub fn is_reported(scenario: &Scenario, plan: &Plan, metric: &Metric) -> bool {
    scenario.filter.keeps(&metric.name) && !plan.hidden.contains(&metric.name)
}

/// Whether the metric counts a step's runs.
pub fn counts_runs(metric: &Metric) -> bool {
    metric.subject.is_step && metric.name.split_once('.').is_some_and(|(_, name)| name == RAN)
}

/// Leaves in the plan what is reported or has a target, and what those are read against.
fn narrow(plan: &mut Plan, scenario: &Scenario) {
    if scenario.filter.is_empty() {
        return;
    }
    let has_target =
        |metric: &Metric| scenario.expectations.iter().any(|e| e.target.metric == metric.name);
    let is_wanted = |metric: &&Metric| is_reported(scenario, plan, metric) || has_target(metric);
    let mut wanted: Vec<&Metric> =
        plan.metrics.iter().chain(&plan.ratios).filter(is_wanted).collect();
    let swept =
        |metric: &&Metric| metric.subject.sides.iter().any(|key| scenario.cases.sweeps(key));
    let weighs =
        |other: &&Metric| wanted.iter().any(|own| perverse::is_weighed_against(own, other));
    let weights: Vec<&Metric> = plan.metrics.iter().filter(weighs).filter(swept).collect();
    wanted.extend(weights);
    let mut kept: Vec<String> = Vec::new();
    for metric in wanted {
        kept.extend(metric.per.iter().chain([&metric.name]).cloned());
        kept.extend(metric.is_ratio.then(|| Metric::parts(&metric.name)).into_iter().flatten());
        kept.extend((metric.topic == Topic::Question).then(|| Metric::condition_of(&metric.name)));
    }
    kept.extend(plan.overflows.iter().map(|(metric, _)| metric.clone()));
    plan.retain(|metric| kept.contains(&metric.name));
}
