//! Tries a scenario's cases and variants before any is played, so that faults show at once.

use std::collections::HashSet;

use super::Scenario;
use super::cases::Case;
use super::node::Node;
use super::rulebook::Rulebook;
use super::targets::Expectation;
use super::variant::{SET, Variant};
use crate::model::{Fault, Faults, Metric, Plan, Target, distinct};

/// `others` are the variants that the file names or defines, whether or not they are run.
pub fn survey(scenario: &mut Scenario, others: &[Node], allows_unused: bool, faults: &Faults) {
    let (mut metrics, mut seen) = (Vec::new(), HashSet::new());
    let mut warnings = std::mem::take(&mut scenario.warnings);
    let mut unused: Option<Vec<Fault>> = None;
    // Each list of metrics, to look targets up in: by variant, and by case if that has its own.
    let mut samples: Vec<((String, String), Vec<Metric>)> = Vec::new();
    let mut has_choices = false;
    let mut whole = !scenario.variants.is_empty();
    if !whole && !scenario.game.variants.is_empty() {
        // No variant could be read. The rest of the file may have faults of its own.
        let (switches, (name, label, settings)) =
            (scenario.game.switches.clone(), Default::default());
        scenario.variants.push(Variant { name, label, switches, settings });
    }
    for index in scenario.cases.probes() {
        let Some(situation) = faults.keep(scenario.situation(index)) else {
            whole = false;
            continue;
        };
        for variant in situation.variants.iter() {
            let Some(mut plan) = faults.keep(scenario.write_plan(&situation, variant)) else {
                whole = false;
                continue;
            };
            narrow(&mut unused, &plan);
            has_choices |= !plan.decisions.is_empty();
            warnings.extend(overridden(scenario, &situation.case, variant));
            warnings.append(&mut plan.warnings);
            metrics.extend(plan.reported().filter(|m| seen.insert(m.name.clone())).cloned());
            let target = |own: &Expectation| own.target.case.as_ref() == Some(&situation.case.name);
            let has_own = scenario.expectations.iter().any(target);
            let key = (
                variant.name.clone(),
                if has_own { situation.case.name.clone() } else { String::new() },
            );
            if !samples.iter().any(|(own, known)| *own == key && known.iter().eq(plan.reported())) {
                samples.push((key, plan.reported().cloned().collect()));
            }
        }
        warnings = distinct(warnings);
    }
    (scenario.warnings, scenario.has_choices) = (warnings, has_choices);
    if !whole {
        return;
    }
    let mut unused = unused.filter(|unused| !unused.is_empty() && !allows_unused);
    if let (Some(_), Ok(situation)) = (&unused, scenario.situation(0)) {
        let ignored = Faults::default();
        let mut rulebook = Rulebook::new(&scenario.game, &situation.script.written, &ignored);
        for variant in others.iter().filter_map(|name| rulebook.variant(name)) {
            scenario
                .write_plan(&situation, &variant)
                .iter()
                .for_each(|plan| narrow(&mut unused, plan));
        }
    }
    unused.into_iter().flatten().for_each(|fault| faults.add(fault));

    let names: Vec<&str> = metrics.iter().map(|metric| metric.name.as_str()).collect();
    scenario.filter.settle(&names, faults);
    scenario.check.metrics.settle(&names, faults);
    let mut unjudged = Vec::new();
    for expectation in std::mem::take(&mut scenario.expectations) {
        let Target { variant, case, .. } = &expectation.target;
        let own = samples.iter().filter(|((name, within), _)| {
            name == variant && case.as_ref().is_none_or(|case| case == within)
        });
        let mut seen = HashSet::new();
        let metrics: Vec<&Metric> =
            own.flat_map(|(_, all)| all).filter(|own| seen.insert(&own.name)).collect();
        match scenario.variants.iter().any(|own| own.name == *variant) {
            true => scenario.expectations.extend(expectation.settle(&metrics, faults)),
            false => unjudged.push(expectation),
        }
    }
    unjudged.sort_by(|a, b| a.target.variant.cmp(&b.target.variant));
    let groups = unjudged.chunk_by(|a, b| a.target.variant == b.target.variant);
    scenario.warnings.extend(groups.map(|group| group[0].unjudged(group.len())));
    scenario.metrics = metrics;
}

/// A variant's `set` comes last, so it undoes what the sweep, a case or `--set` gave that key.
fn overridden(scenario: &Scenario, case: &Case, variant: &Variant) -> Vec<Fault> {
    let mut warnings = Vec::new();
    for (set, node) in variant.under(SET) {
        let is_under = |change: &&Node| {
            change
                .name()
                .strip_prefix(set)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        for change in case.changes.iter().chain(&scenario.pinned).filter(is_under) {
            let by = match change.name() {
                name if scenario.pinned.iter().any(|pin| pin.name() == name) => "--set",
                name if scenario.cases.sweeps(name) => "the sweep",
                _ => "a case",
            };
            let (name, key) = (&variant.name, &change.key.written);
            let cause =
                format!("the variant `{name}` sets `{key}`, which overrides what {by} gives it");
            let cure =
                "if it should vary under this variant too, remove it from the variant's `set`";
            warnings.push(node.key_fault(cause, cure));
        }
    }
    warnings
}

/// Keeps only what `plan`, too, leaves unused.
fn narrow(unused: &mut Option<Vec<Fault>>, plan: &Plan) {
    let unused = unused.get_or_insert_with(|| plan.unused.clone());
    unused.retain(|fault| plan.unused.iter().any(|other| other.cause == fault.cause));
}
