//! One step of a scenario, taken out to be played by itself.

use std::sync::Arc;

use super::assign::find_step;
use super::draft::{Entries, entry};
use super::filter::Filter;
use super::goals::GOALS;
use super::node::Node;
use super::variant::SET;
use super::{Scenario, Situation};
use crate::model::{Error, Method, Place};

impl Scenario {
    /// An exact scenario of just the step `id`, as a variant has it in a situation. `edit` may change the step's keys.
    /// The goals and questions that are about that step stay.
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

        let written = script.written.clone();
        let mut alone = Scenario {
            script,
            variants: vec![variant],
            cases: Arc::default(),
            method: Method::Exact,
            filter: Filter::default(),
            expectations: Vec::new(),
            ..self.clone()
        };
        let put = |alone: &mut Scenario, section: &str, all: &[Node]| {
            alone.script.edit(&self.game, &entry(section, Entries(all.to_vec()), &Place::Nowhere))
        };
        let sections = [GOALS, "questions"].map(|name| Some((name, written.get(name)?)));
        sections.iter().flatten().try_for_each(|(name, _)| put(&mut alone, name, &[]))?;
        for (name, section) in sections.into_iter().flatten() {
            let mut kept = Vec::new();
            for own in section.written_entries().unwrap_or_default() {
                kept.push(own.clone());
                put(&mut alone, name, &kept)?;
                if alone.write_plan(&alone.situation(0)?, &alone.variants[0]).is_err() {
                    kept.pop();
                }
            }
            put(&mut alone, name, &kept)?;
        }
        let plan = alone.write_plan(&alone.situation(0)?, &alone.variants[0])?;
        alone.metrics = plan.reported().cloned().collect();
        Ok(alone)
    }
}
