//! A question's scenario, its answer, and the answers to "what if".

use std::path::Path;

use super::draft::{Draft, Entries};
use super::script::Script;
use crate::cli::flags::default_tables;
use crate::cli::watch::{watched, workload};
use crate::engine::exact::Budget;
use crate::model::fault::{Error, Fault, FaultKind, Faults};
use crate::model::name::canonical;
use crate::model::results::{Method, Results, VariantResult};
use crate::scenario::Scenario;
use crate::scenario::document::argument;
use crate::scenario::filter::Filter;
use crate::scenario::load::Options;
use crate::scenario::switch::Variant;
use crate::study::{self, Effort, replay};

/// A fraction of a second for each group of metrics.
const PATIENCE: Budget = Budget { bytes: 24 << 20, work: 400_000_000 };

/// Enough to give a chance within a third of a point, and few enough to give it at once.
const TRIALS: i64 = 100_000;

pub struct Inquiry {
    pub draft: Draft,
    pub script: Script,
    pub scenario: Scenario,
    pub results: Results,
}

impl Inquiry {
    /// Answers exactly if that is quick, unless the draft names its method.
    pub fn answer(mut draft: Draft, path: &Path) -> Result<Inquiry, Error> {
        let options = Options { default_tables: default_tables(), ..Options::default() };
        let insisted = draft.get("method").is_some();
        if draft.get("trials").is_none() {
            draft.change(Entries::new().with("trials", TRIALS))?;
        }
        let mut next = (!insisted).then_some(Method::Exact);
        loop {
            draft.change(Entries::new().flag("method", next.map(Method::name)))?;
            let script = Script::of(&draft, path);
            let scenario = script.load(path, &options)?;
            if scenario.cases.count() > 1 || scenario.cases.are_named() {
                let cure = "--save the scenario without them, add them, and `crtlab run` it";
                return Err(
                    Fault::general("`odds` takes no sweep or cases from --set", cure).into()
                );
            }
            match play(&scenario, if insisted { Budget::FULL } else { PATIENCE }) {
                Ok(results) => return Ok(Inquiry { draft, script, scenario, results }),
                Err(e) if e.is(FaultKind::TooLarge) && !insisted => next = Some(Method::MonteCarlo),
                Err(halt) => return Err(script.blame(halt)),
            }
        }
    }

    /// The results of each variant.
    pub fn columns(&self) -> &[VariantResult] {
        &self.results.cases[0].variants
    }

    /// The variants in which a switch is on.
    pub fn offering(&self, switch: &str) -> impl Iterator<Item = &Variant> {
        self.scenario.variants.iter().filter(move |variant| variant.flag(switch))
    }

    /// The ids of a force's leaders, from the highest rank down.
    pub fn leaders(&self, force: &str) -> Vec<String> {
        let list = self.draft.get(&format!("forces.{force}.leaders"));
        list.iter().flat_map(|list| list.items()).map(|id| canonical(&id.to_string())).collect()
    }

    /// Some `metrics` of the same situation under other `variants`, on the same dice.
    pub fn what_if(
        &self,
        variants: Vec<Variant>,
        metrics: &[String],
    ) -> Result<Vec<VariantResult>, Error> {
        let patterns: Vec<_> = metrics.iter().map(|name| argument("the advice", name)).collect();
        let mut scenario = self.scenario.clone();
        (scenario.variants, scenario.expectations) = (variants, Vec::new());
        scenario.filter = Filter::read(&patterns, &Faults::default());
        // Even where the answer was sampled, noise should not decide a choice.
        scenario.method = Method::Exact;
        let mut outcome = play(&scenario, PATIENCE);
        if matches!(&outcome, Err(e) if e.is(FaultKind::TooLarge)) {
            scenario.method = Method::MonteCarlo;
            outcome = play(&scenario, PATIENCE);
        }
        let mut results = outcome.map_err(|halt| self.script.blame(halt))?;
        Ok(results.cases.swap_remove(0).variants)
    }

    /// What the rules say before the first die is rolled.
    pub fn narration(&self, variant: &Variant) -> Result<Vec<String>, Error> {
        let plan = self.scenario.plan(&self.scenario.situation(0)?, variant)?;
        Ok(replay::narration(&plan))
    }
}

/// The variant, with each dotted key of `changes` set in its situation.
pub fn altered(variant: &Variant, changes: Entries) -> Variant {
    changes.0.into_iter().fold(variant.clone(), Variant::setting)
}

fn play(scenario: &Scenario, budget: Budget) -> Result<Results, Error> {
    let effort = Effort { precision: None, budget };
    watched("odds", workload(scenario), |control| study::run(scenario, effort, control))
}
