//! `[questions]`: the scenario's own metrics, judged at the end of a trial.

use std::sync::Arc;

use super::expression::Guarded;
use super::game::{check_id, thing};
use super::keys::Keys;
use super::node::Node;
use crate::model::{
    Builder, Faults, Gauge, Id, Metric, MetricDef, Scale, Topic, amount, chance, limits,
};

pub fn ask(root: &Node, faults: &Faults, plan: &mut Builder) {
    let questions = root.get("questions").and_then(|all| faults.keep(all.entries()));
    for node in questions.unwrap_or_default() {
        question(node, faults, plan);
    }
}

fn question(node: &Node, faults: &Faults, plan: &mut Builder) -> Option<()> {
    faults.keep(check_id(node.name(), &node.key.place))?;
    let (ask_node, given_node) = if node.is_table() {
        let keys = Keys::of(node, "a question", &["ask", "given"], faults);
        (keys.require("ask")?, keys.get("given"))
    } else {
        (node, None)
    };
    let given = given_node.and_then(|given| faults.keep(Guarded::read(given, plan)));
    let ask = faults.keep(Guarded::read(ask_node, plan))?;

    let answer = plan.slot(0);
    let def = MetricDef { yes_no: ask.expression.is_chance(), ..amount("", "", "") };
    let scale = if given.is_some() { Scale::Given } else { Scale::Plain };
    let gauge = Gauge { slots: vec![answer], scale };
    let metric = plan.metric(
        &thing(&Id::new("questions"), "questions"),
        &def.headline(Topic::Question),
        gauge,
    );
    metric.name.push_str(node.name());
    let words = node.id().to_string().replace('_', " ");
    metric.label =
        given_node.map_or(words.clone(), |given| format!("{words}, given {given}")).into();

    if given.is_some() {
        let (subject, name) = (metric.subject.clone(), Metric::condition_of(&metric.name));
        let label =
            format!("how often {} holds", given_node.map(Node::to_string).unwrap_or_default());
        let def = MetricDef { label: label.into(), ..chance("", "", "").topic(Topic::Question) };
        plan.metric(&subject, &def, Gauge::any([answer])).name.clone_from(&name);
        plan.plan.hidden.push(name);
    }

    let asked = ask.expression.clone();
    plan.plan.answers.push((answer, Arc::new(move |of| asked.ends(of))));
    let both = || given.iter().chain([&ask]);
    let phase = plan.phase().reads(both().flat_map(|own| own.expression.slots()));
    phase.changes(both().filter_map(|own| own.alarm)).changes([answer]).rule(move |play| {
        if given.as_ref().is_some_and(|given| given.value(play) == 0) {
            return play.say(|| format!("{words}: not asked"));
        }
        // One past the limit stands for any answer too large, and is refused after the run.
        let past = i128::from(limits::ANSWER + 1);
        let value = ask.value(play).clamp(-past, past) as i64;
        play.say(|| format!("{words}: {value}"));
        play.add(answer, if given.is_some() { Scale::given(value) } else { value });
    });
    Some(())
}
