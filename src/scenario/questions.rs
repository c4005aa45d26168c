//! `[questions]`: the scenario's own metrics, judged at the end of a trial.

use std::sync::Arc;

use super::expression::Guarded;
use super::game::check_id;
use super::keys::Keys;
use super::node::Node;
use crate::model::{
    Builder, Faults, Gauge, Id, Metric, MetricDef, Scale, Slot, Subject, Topic, amount, chance,
    limits,
};

pub fn ask(root: &Node, faults: &Faults, plan: &mut Builder) {
    let questions = root.get("questions").and_then(|all| faults.keep(all.entries()));
    for node in questions.unwrap_or_default() {
        question(node, faults, plan);
    }
}

fn question(node: &Node, faults: &Faults, plan: &mut Builder) -> Option<()> {
    faults.keep(check_id(node.name(), &node.key.place))?;
    let keys =
        node.is_table().then(|| Keys::of(node, "a question", &["ask", "ratio", "given"], faults));
    let (name, words) =
        (format!("questions.{}", node.name()), node.id().to_string().replace('_', " "));
    let given_node = node.get("given");
    let label = given_node.map_or(words.clone(), |given| format!("{words}, given {given}"));
    if let Some(parts) = node.get("ratio") {
        return ratio(node, parts, (name, label), faults, plan);
    }
    let ask_node = keys.map_or(Some(node), |keys| keys.require("ask"))?;
    let given = given_node.and_then(|given| faults.keep(Guarded::read(given, plan)));
    let ask = faults.keep(Guarded::read(ask_node, plan))?;

    let def = MetricDef { yes_no: ask.expression.is_chance(), ..amount("", "", "") };
    let scale = if given.is_some() { Scale::Given } else { Scale::Plain };
    let slot = answer(ask, given, scale, words, plan);
    let gauge = Gauge { slots: vec![slot], scale };
    declare(&name, label, def.headline(Topic::Question), gauge, plan);
    if let Some(given) = given_node {
        let (name, def) = (Metric::condition_of(&name), chance("", "", ""));
        declare(&name, format!("how often {given} holds"), def, Gauge::any([slot]), plan);
        plan.plan.hidden.push(name);
    }
    Some(())
}

/// Where its `given` does not hold both parts are 0, which leaves the ratio that of the other trials.
fn ratio(
    node: &Node,
    parts: &Node,
    (name, label): (String, String),
    faults: &Faults,
    plan: &mut Builder,
) -> Option<()> {
    if let Some(ask) = node.get("ask") {
        faults.add(ask.key_fault("a question has `ask` or `ratio`, not both", "remove one"));
    }
    let [over, under] = parts.items() else {
        let example = "[\"battle.attacker_losses\", \"battle.defender_losses\"]";
        faults.add(parts.fault(
            "a `ratio` has two parts: what is divided, and by what",
            format!("write {example}"),
        ));
        return None;
    };
    let [numerator, denominator, sum] = Metric::parts(&name);
    let slots = [(over, numerator), (under, denominator)].map(|(part, name)| {
        let given = node.get("given").and_then(|given| faults.keep(Guarded::read(given, plan)));
        let ask = faults.keep(Guarded::read(part, plan))?;
        let def = MetricDef { yes_no: ask.expression.is_chance(), ..amount("", "", "") };
        let label = format!("{label}: {}", name.rsplit('.').next()?);
        let slot = answer(ask, given, Scale::Plain, label.clone(), plan);
        declare(&name, label, def, Gauge::sum([slot]), plan);
        Some(slot)
    });
    // How the sum varies tells how the two vary together.
    let of_sum =
        declare(&sum, String::new(), amount("", "", ""), Gauge::sum([slots[0]?, slots[1]?]), plan);
    let ratio =
        Metric { name, label: label.into(), headline: true, is_ratio: true, ..of_sum.clone() };
    plan.plan.hidden.push(sum);
    plan.plan.ratios.push(ratio);
    Some(())
}

/// A question or a goal, as its name says. One that is hidden is a question.
pub fn declare<'a>(
    name: &str,
    label: String,
    def: MetricDef,
    gauge: Gauge,
    plan: &'a mut Builder,
) -> &'a Metric {
    let (id, _) = name.split_once('.').filter(|own| !own.0.is_empty()).unwrap_or(("questions", ""));
    let subject =
        Arc::new(Subject { id: Id::new(id), noun: id.to_owned().into(), ..Subject::default() });
    let metric = plan.metric(&subject, &def.topic(Topic::Question), gauge);
    (metric.name, metric.label) = (name.into(), label.into());
    metric
}

/// Writes the phase that puts the value of `ask` in a slot, where `given` holds.
pub fn answer(
    ask: Guarded,
    given: Option<Guarded>,
    scale: Scale,
    words: String,
    plan: &mut Builder,
) -> Slot {
    let (answer, asked) = (plan.slot(0), ask.expression.clone());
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
        play.add(answer, if scale == Scale::Given { Scale::given(value) } else { value });
    });
    answer
}
