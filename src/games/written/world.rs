//! A rules file as one scenario sets it up.

use std::cell::RefCell;
use std::sync::Arc;

use super::act::{Act, How};
use super::cast::{Cast, value_of};
use super::number::ONE;
use super::text::{Kind, Routine, Rules, Setting};
use super::value::{Lexicon, Value};
use super::{compile, forces, phases};
use crate::games::crt::ResultsTable;
use crate::model::{Builder, Fault, Gauge, Slot, listed, same};
use crate::scenario::{Checked, RAN, Setup, Step, World, cells};
use crate::table::{Aid, Loaded};

struct Battlefield {
    rules: Arc<Rules>,
    cast: Cast,
    lexicon: Lexicon,
    switches: Vec<(String, Value)>,
    tables: Vec<(String, Loaded<ResultsTable>)>,
    /// Holds the number of the first of `alarms` that a trial sets off.
    alarm: Slot,
    alarms: RefCell<Vec<Fault>>,
}

pub fn set_up(rules: &Arc<Rules>, setup: &Setup, plan: &mut Builder) -> Option<Box<dyn World>> {
    let lexicon = Lexicon::new(&rules.words);
    let changed = rules.changed_by(setup.steps.iter().map(|step| routine(rules, step)));
    let cast = forces::read(rules, setup, &changed, &lexicon, plan);
    let switches = rules.switches.iter().map(|switch| {
        let name = &*switch.key.name;
        forces::check_list(
            setup.variant.node(name).filter(|_| switch.kind == Kind::List),
            setup.faults,
        );
        (name.to_owned(), value_of(switch, setup.variant.value(name), &lexicon))
    });
    let switches = switches.collect();
    let tables = rules.switches.iter().filter(|switch| switch.kind == Kind::Table).enumerate();
    let tables: Vec<_> =
        tables.map(|(at, switch)| table(rules, switch, at == 0, setup, plan)).collect();
    let (tables, alarm) = (tables.into_iter().collect::<Option<_>>()?, plan.slot(0));
    Some(Box::new(Battlefield {
        rules: rules.clone(),
        cast,
        lexicon,
        switches,
        tables,
        alarm,
        alarms: RefCell::default(),
    }))
}

fn routine<'a>(rules: &'a Rules, step: &Step) -> &'a Routine {
    rules.steps.iter().find(|own| same(&own.name, &step.def.name)).expect("it is one of the game's")
}

fn table(
    rules: &Rules,
    switch: &Setting,
    is_first: bool,
    setup: &Setup,
    plan: &mut Builder,
) -> Option<(String, Loaded<ResultsTable>)> {
    let (name, faults) = (switch.key.name.to_string(), setup.faults);
    let Some(file) = setup.variant.node(&name) else {
        let cause =
            format!("the variant `{}` names no file for the table `{name}`", setup.variant.label);
        let cure = format!(
            "in the scenario, write `{name} = \"FILE.csv\"` under `[rules.NAME]`, and run that variant"
        );
        faults.add(rules.fault(&switch.span, cause, cure));
        return None;
    };
    let loaded = faults.keep(ResultsTable::load(setup.library, setup.folder, file))?;
    let edits = cells::edits(setup.variant.node("cells").filter(|_| is_first), faults);
    let loaded = faults.keep(setup.library.edit(loaded, &edits, "edited", ResultsTable::edit))?;
    plan.plan.warnings.extend(loaded.warnings.iter().cloned());
    Some((name, loaded))
}

impl Battlefield {
    fn keys(&self, routine: &Routine, step: &Step) -> Option<Vec<(String, Value)>> {
        let (ids, mut named): (Vec<&str>, _) =
            (self.cast.forces.iter().map(|force| force.id.key()).collect(), Vec::new());
        let values = routine.keys.iter().map(|setting| {
            let name = &*setting.key.name;
            if setting.kind != Kind::Force {
                return Some((
                    name.to_owned(),
                    forces::checked(setting, &[step.keys], &self.lexicon),
                ));
            }
            let force = step.keys.choice(name, "force", &ids)?;
            if named.contains(&force) {
                step.keys.refuse(
                    name,
                    format!("`{}` is on both sides", ids[force]),
                    "name another force",
                );
            }
            named.push(force);
            Some((name.to_owned(), Value::Force(force)))
        });
        values.collect::<Vec<_>>().into_iter().collect()
    }
}

impl World for Battlefield {
    fn step(&self, step: &Step, plan: &mut Builder) {
        let Battlefield { rules, cast, lexicon, switches, tables, alarms, .. } = self;
        let routine = routine(rules, step);
        let Some(keys) = self.keys(routine, step) else { return };
        let sides = keys.iter().filter_map(|(_, value)| match value {
            &Value::Force(force) => Some(cast.forces[force].id.to_string()),
            _ => None,
        });
        let sides: Vec<String> = sides.collect();
        let caption = if sides.len() == 2 { sides.join(" against ") } else { listed(&sides) };
        let counters = (!step.def.metrics.is_empty()).then(|| step.counters(plan, caption));
        let slots = counters
            .iter()
            .flat_map(|own| step.def.metrics.iter().map(|def| (&*def.name, own[&def.name])));
        let (tables, runs_once) = (Some(&tables[..]), step.passes <= 1);
        let game = compile::Game { rules, cast, lexicon, switches, tables, runs_once, alarms };
        let compiled = compile::step(&game, routine, keys, &slots.collect::<Vec<_>>(), plan);
        let Some((acts, _)) = step.keys.faults.keep(compiled) else { return };
        let ran = counters.map(|own| Act::Change(How::Add, own[RAN], ONE, None));
        phases::write(ran.into_iter().chain(acts).collect(), self.alarm, plan);
    }

    fn finish(&self, plan: &mut Builder) {
        plan.refuse_by(Gauge::sum([self.alarm]), self.alarms.take());
    }

    fn aids(&self) -> Vec<Aid> {
        self.tables.iter().map(|(name, loaded)| loaded.aid(&name.replace('_', " "))).collect()
    }
}
