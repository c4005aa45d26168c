//! Finds a rules file's mistakes before any scenario uses it, by compiling every sentence of each
//! step for made-up forces.

use super::cast::{Cast, hold, value_of};
use super::compile::{self, Game};
use super::forces;
use super::text::{Kind, Rules, Setting};
use super::value::{Lexicon, Value};
use crate::model::{Builder, Error, Fault, Faults, Id, MetricDef};
use crate::scenario::{self, KeyDef, Record, Values};

/// The metrics of each step.
pub fn check(rules: &Rules) -> Result<Vec<Vec<MetricDef>>, Error> {
    let faults = Faults::default();
    forces::check_unit_types(rules, &faults);
    let is_plain = |switch: &&Setting| !matches!(switch.kind, Kind::Table | Kind::List);
    let switches: Vec<KeyDef> =
        rules.switches.iter().filter(is_plain).map(|own| own.key.clone()).collect();
    for (node, _) in &rules.variants {
        Record::read(node, "a variant".into(), switches.iter()).open(&faults);
    }
    if let Some(rating) = rules.ratings.first().filter(|_| !rules.has_units) {
        faults.add(rules.fault(
            &rating.span,
            "no force has units",
            "add the line `force has units`",
        ));
    }
    let metrics = (0..rules.steps.len()).map(|step| faults.keep(metrics(rules, step)));
    let metrics: Vec<_> = metrics.collect();
    faults.finish(metrics.into_iter().collect())
}

fn metrics(rules: &Rules, step: usize) -> Result<Vec<MetricDef>, Fault> {
    let (step, lexicon, plan) =
        (&rules.steps[step], &Lexicon::new(&rules.words), &mut Builder::default());
    let usual = |setting: &Setting| {
        let made_up = match &setting.key.values {
            Values::Integer(range) => {
                Some(scenario::Value::from(6.clamp(*range.start(), *range.end())))
            }
            Values::Words(words) => Some(words[0].as_ref().into()),
            _ => Some(1.into()),
        };
        value_of(setting, setting.key.default.as_ref().or(made_up.as_ref()), lexicon)
    };
    let (mut cast, changed) = (Cast::new(rules, plan), rules.changed_by(rules.steps.iter()));
    let [holdings, ratings] =
        [&rules.holdings, &rules.ratings].map(|all| all.iter().map(usual).collect::<Vec<_>>());
    let mut keys = Vec::new();
    for setting in &step.keys {
        let mut value = usual(setting);
        if setting.kind == Kind::Force {
            value = Value::Force(cast.forces.len());
            cast.add_force(
                Id::new(&setting.key.name),
                hold(&rules.holdings, &holdings, &changed, plan),
                plan,
            );
            let own = rules.changed_by([step].into_iter());
            cast.add_stack(Id::new("unit"), 1, hold(&rules.ratings, &ratings, &own, plan), plan);
        }
        keys.push((setting.key.name.to_string(), value));
    }
    let switches: Vec<_> =
        rules.switches.iter().map(|own| (own.key.name.to_string(), usual(own))).collect();
    let game = Game {
        rules,
        cast: &cast,
        lexicon,
        switches: &switches,
        tables: None,
        runs_once: true,
        alarms: &Default::default(),
    };
    Ok(compile::step(&game, step, keys, &[], plan)?.1)
}
