//! One step of a scenario, taken out to be played by itself.

use std::sync::Arc;

use super::assign::find_step;
use super::draft::{Entries, entry};
use super::filter::Filter;
use super::node::Node;
use super::variant::SET;
use super::{Scenario, Situation};
use crate::model::{Error, Method, Place};

impl Scenario {
    /// An exact scenario of just the step `id`, as a variant has it in a situation. `edit` may change the step's keys.
    /// The questions that are about that step stay.
    pub(crate) fn alone(
        &self,
        situation: &Situation,
        variant: usize,
        id: &str,
        edit: impl Fn(&mut Vec<Node>),
    ) -> Result<Scenario, Error> {
        let (mut script, mut variant) =
            (situation.script.clone(), situation.variants[variant].clone());
        for (_, change) in variant.under(SET) {
            script.edit(&self.game, change)?;
        }
        variant.settings.retain(|own| !own.key.starts_with(SET));
        let mut step = find_step(&mut script.written, id, &mut Vec::new())
            .expect("the step has metrics")
            .clone();
        let mut keys = step.written_entries()?.to_vec();
        keys.retain(|own| own.name() != "when");
        edit(&mut keys);
        step.value = Entries(keys).into();
        script.edit(&self.game, &entry("steps", vec![step], &Place::Nowhere))?;

        let questions = script
            .written
            .get("questions")
            .and_then(|own| own.written_entries().ok())
            .unwrap_or_default()
            .to_vec();
        let mut alone = Scenario {
            script,
            variants: vec![variant],
            cases: Arc::default(),
            method: Method::Exact,
            filter: Filter::default(),
            expectations: Vec::new(),
            ..self.clone()
        };
        let mut kept = Vec::new();
        let ask = |alone: &mut Scenario, all: &[Node]| {
            alone
                .script
                .edit(&self.game, &entry("questions", Entries(all.to_vec()), &Place::Nowhere))
        };
        for question in questions {
            kept.push(question);
            ask(&mut alone, &kept)?;
            if alone.plan(&alone.situation(0)?, &alone.variants[0]).is_err() {
                kept.pop();
            }
        }
        ask(&mut alone, &kept)?;
        let plan = alone.plan(&alone.situation(0)?, &alone.variants[0])?;
        alone.metrics = plan.reported().cloned().collect();
        Ok(alone)
    }
}
