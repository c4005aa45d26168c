//! One situation under one variant to a [`Plan`]: the game's steps inside the scenario's
//! control flow, and then its goals and questions.

use std::collections::HashMap;
use std::sync::Arc;

use super::formulas::{Effect, Formulas};
use super::game::{Ids, Setup, Step, World, ran};
use super::node::Value;
use super::outline::{Body, Item, Times};
use super::script::Script;
use super::variant::Variant;
use super::{Scenario, choosing, goals, questions};
use crate::model::{
    Builder, Fault, Faults, Flag, Gauge, Op, Plan, Program, Slot, Stretch, Subject, counted,
    grouped, limits,
};

/// Gives up only after keeping a fault in `faults`, which may hold some even if it does not.
pub fn compile(
    scenario: &Scenario,
    script: &Script,
    variant: &Variant,
    faults: &Faults,
) -> Option<(Plan, Box<dyn World>)> {
    let Scenario { game, library, folder, .. } = scenario;
    let Script { written: root, outline, .. } = script;
    faults.extend(&script.faults);
    faults.extend(&outline.faults);
    let sections = game.sections.iter().zip(&script.sections).map(|(def, section)| {
        faults.extend(&section.faults);
        (&*def.key.name, section.records.iter().map(|record| record.open(faults)).collect())
    });
    let formulas = &Formulas::default();
    let steps = outline.steps.iter().enumerate().map(|(index, step)| {
        let (def, keys) = (&game.steps[step.kind], step.record.open(faults));
        Step { index, id: &step.id, def, keys, passes: step.passes, formulas }
    });
    let (sections, steps) = (&sections.collect::<Vec<_>>(), &steps.collect::<Vec<_>>());
    let (ids, mut plan) = (&Ids::new(game), Builder::default());
    let setup = Setup { root, sections, variant, steps, library, folder, faults, ids };
    let world = (game.world)(&setup, &mut plan);
    for (id, place) in outline.ids.iter() {
        faults.keep(ids.claim(id, place));
    }
    faults.keep(root.get(goals::GOALS).map_or(Ok(()), |all| ids.claim(all.name(), &all.key.place)));
    let things = plan.plan.metrics.len();
    let room = limits::PHASES / scenario.variants.len().max(1);
    let mut flow = Flow {
        world: world?,
        steps,
        formulas,
        turns: 0,
        room,
        firsts: HashMap::new(),
        depth: 0,
        gates: HashMap::new(),
    };
    flow.items(&outline.items, false, &mut plan);
    if plan.plan.program.phases.len() > room {
        faults.add(too_long(scenario, &plan.plan.program));
        return None;
    }
    // Conditions and goals would only be told that those metrics are unknown.
    (!outline.has_gaps).then_some(())?;
    // What happened comes before how things stand at the end.
    plan.plan.metrics.rotate_left(things);
    plan.plan.gauges.rotate_left(things);
    flow.world.finish(&mut plan);
    formulas.read_all(&mut plan, faults);
    goals::write(root, faults, &mut plan, |plan| questions::ask(root, faults, plan));
    Some((plan.plan, flow.world))
}

fn too_long(scenario: &Scenario, program: &Program) -> Fault {
    let cause = format!(
        "written out for {}, the steps up to here pass the limit of {} rules; a step has some for \
         each force and leader that it concerns",
        counted(scenario.variants.len(), "variant"),
        grouped(limits::PHASES)
    );
    let place = scenario.step_place(program.steps.last().map_or("", String::as_str));
    Fault::new(
        place,
        cause,
        "write steps that recur once, inside a `repeat`; or run fewer variants",
    )
}

struct Flow<'a> {
    world: Box<dyn World>,
    steps: &'a [Step<'a>],
    formulas: &'a Formulas,
    turns: u64,
    /// The most phases that this variant may have.
    room: usize,
    /// The first step to have some keys, and what was written for it.
    firsts: HashMap<(String, bool), (usize, Stretch)>,
    /// How many items the one being written lies in.
    depth: usize,
    /// The first gate of each kind at each depth.
    gates: HashMap<(Gate, usize), Slot>,
}

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    When,
    Otherwise,
    Going,
    Option(usize),
}

impl<'a> Flow<'a> {
    /// `in_branch`: some condition decides whether these run.
    fn items(&mut self, items: &'a [Item], in_branch: bool, plan: &mut Builder) {
        for item in items {
            if plan.plan.program.phases.len() > self.room {
                return;
            }
            self.depth += 1;
            plan.step(item.id.key(), |plan| self.item(item, in_branch, plan));
            self.depth -= 1;
        }
    }

    /// Items at one depth are played one after another, so their gates are twins.
    fn gate(&mut self, kind: Gate, plan: &mut Builder) -> Flag {
        let gate: Flag = plan.scratch();
        let first = *self.gates.entry((kind, self.depth)).or_insert(gate.raw());
        plan.plan.program.twins.slots.insert(gate.raw(), first);
        gate
    }

    fn item(&mut self, item: &'a Item, in_branch: bool, plan: &mut Builder) {
        let Some(when) = &item.when else { return self.body(item, in_branch, plan) };
        let gate = self.gate(Gate::When, plan);
        let otherwise = match &item.body {
            Body::If { otherwise, .. } if !otherwise.is_empty() => {
                Some((self.gate(Gate::Otherwise, plan), otherwise))
            }
            _ => None,
        };
        self.formulas.write(when, Effect::Opens(gate, otherwise.map(|(gate, _)| gate)), plan);
        plan.gated(gate, |plan| self.body(item, true, plan));
        if let Some((gate, items)) = otherwise {
            plan.gated(gate, |plan| self.items(items, true, plan));
        }
    }

    fn body(&mut self, item: &'a Item, in_branch: bool, plan: &mut Builder) {
        match &item.body {
            Body::Game(index) => self.step(&self.steps[*index], in_branch, plan),
            Body::If { then, .. } => self.items(then, true, plan),
            Body::Choose { by, options } => {
                let gates = (0..options.len()).map(|at| self.gate(Gate::Option(at), plan));
                let gates: Vec<Flag> = gates.collect();
                choosing::write_choice(item, by, options, &gates, plan);
                for (option, gate) in options.iter().zip(gates) {
                    plan.gated(gate, |plan| self.items(&option.items, true, plan));
                }
            }
            Body::Repeat {
                times: Times { most, formula: None },
                items,
                until: None,
                stop: None,
            } => {
                plan.repeat(*most, |plan| self.items(items, in_branch, plan));
            }
            Body::Repeat { times, items, until, stop } => {
                let going = self.gate(Gate::Going, plan);
                let stop = stop.as_ref().map(|by| (by, choosing::count_runs(item, by, plan)));
                // After the last pass there is nothing to choose, so a `stop` needs the count too.
                let left =
                    (times.formula.is_some() || stop.is_some()).then(|| self.passes(times, plan));
                plan.phase().reads(left).changes([going]).rule(move |play| {
                    play.fill(going, left.is_none_or(|left| play.get(left) > 0));
                });
                plan.gated(going, |plan| {
                    plan.repeat(times.most, |plan| {
                        self.items(items, in_branch || times.formula.is_some(), plan);
                        if let Some(until) = until {
                            self.formulas.write(until, Effect::Shuts(going), plan);
                        }
                        left.into_iter().for_each(|left| count_down(left, going, plan));
                        stop.into_iter()
                            .for_each(|(by, stops)| choosing::write_stop(by, going, stops, plan));
                    });
                });
            }
        }
    }

    /// The slot in which a `repeat` finds the value of its `times`.
    fn passes(&self, times: &Times, plan: &mut Builder) -> Slot {
        let (left, most) = (plan.scratch(), times.most);
        let Some(times) = &times.formula else {
            plan.phase().changes([left]).rule(move |play| play.add(left, most));
            return left;
        };
        plan.show(left, "passes_left", "passes left");
        let cause = format!("in some trials this asks for more than {}", counted(most, "pass"));
        let fault = times.fault(cause, "give the step an `at_most` of as many as it can ask for");
        self.formulas.write(times, Effect::Adds(left, -limits::ANSWER..=most.into(), fault), plan);
        left
    }

    fn step(&mut self, step: &Step, in_branch: bool, plan: &mut Builder) {
        if in_branch && step.def.metrics.is_empty() {
            watch(step, plan);
        }
        let before = plan.plan.program.ops.len();
        let written = plan.stretch(|plan| self.world.step(step, plan));
        if self.steps.len() > 1 {
            let key = (orders(step), step.passes > 1);
            let (at, first) = self.firsts.entry(key).or_insert((step.index, written.clone()));
            if *at != step.index && self.world.are_alike(step, &self.steps[*at]) {
                plan.twin(written, first.clone());
            }
        }
        let within_limit = self.turns <= limits::TURNS;
        self.turns += step.passes * longest_loop(&plan.plan.program.ops[before..]);
        if within_limit && self.turns > limits::TURNS {
            let cause = format!(
                "here a trial passes the limit of {} turns and rounds",
                grouped(limits::TURNS)
            );
            step.keys.refuse("do", cause, "repeat fewer times, or allow fewer turns");
        }
    }
}

/// All of a step's keys that its rules can depend on.
fn orders(step: &Step) -> String {
    let mut keys = step.keys.node.written_entries().unwrap_or_default().to_vec();
    keys.retain(|key| !["id", "when"].contains(&key.name()));
    keys.sort_by(|a, b| a.name().cmp(b.name()));
    Value::Table(keys.into()).to_string()
}

/// Ends a `repeat` whose passes have run out.
fn count_down(left: Slot, going: Flag, plan: &mut Builder) {
    plan.phase().updates([left]).changes([going]).rule(move |play| {
        play.add(left, -1);
        if !play.is(left) {
            play.lower(going);
        }
    });
}

/// Counts the runs of a step that has no metrics, to warn if there are none.
fn watch(step: &Step, plan: &mut Builder) {
    let subject = Subject {
        id: step.id.clone(),
        noun: step.def.name.clone(),
        is_step: true,
        ..Subject::default()
    };
    let runs = plan.slot(0);
    let name = plan.metric(&Arc::new(subject), &ran(), Gauge::any([runs])).name.clone();
    plan.plan.hidden.push(name);
    plan.phase().changes([runs]).rule(move |play| play.add(runs, 1));
}

fn longest_loop(ops: &[Op]) -> u64 {
    let length = |op: &Op| match op {
        Op::Loop { times, body, .. } => u64::from(*times) * longest_loop(body),
        _ => 1,
    };
    ops.iter().map(length).max().unwrap_or(1)
}
