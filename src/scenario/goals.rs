//! `[goals]`: what each player wants the highest mean of.

use super::expression::{Expression, Guarded, Operator, alarm};
use super::game::check_id;
use super::key_def::GOAL;
use super::node::Node;
use super::questions::{answer, declare};
use crate::model::{
    Builder, DecisionId, Fault, Faults, Gauge, Goal, Id, MetricDef, Scale, Topic, amount, limits,
    same, suggest,
};

pub const GOALS: &str = "goals";

fn all<'a>(root: &'a Node, faults: &Faults) -> &'a [Node] {
    root.get(GOALS).and_then(|all| faults.keep(all.entries())).unwrap_or_default()
}

/// The player that the value of `by` or `stop` names.
pub fn player(root: &Node, named: &Node) -> Result<Id, Fault> {
    let (name, goals) = (named.to_string(), all(root, &Faults::default()));
    let found = goals.iter().find(|goal| same(goal.name(), &name));
    found.map(Node::id).ok_or_else(|| {
        let names: Vec<&str> = goals.iter().map(|goal| &*goal.key.written).collect();
        let known = if names.is_empty() { String::new() } else { suggest(&name, &names) + "; or " };
        if named.text().is_ok() && check_id(&name, &named.place).is_ok() && !same(&name, GOAL) {
            let cure = format!("{known}say what he wants most of, as `goals.{name} = \"...\"`");
            return named.fault(format!("the player `{name}` has no goal"), cure);
        }
        let condition = if named.name() == "stop" { ". A condition goes in `until`" } else { "" };
        let cure = format!("{known}add one under [goals]{condition}");
        named.fault(format!("`{}` takes the name of a player who has a goal", named.name()), cure)
    })
}

/// Writes the goals, with the `questions` between them: a question may use a goal, or a goal a question.
pub fn write(
    root: &Node,
    faults: &Faults,
    plan: &mut Builder,
    questions: impl FnOnce(&mut Builder),
) {
    let goals = all(root, faults);
    plan.plan.goals.retain(|own| goals.iter().all(|goal| goal.name() != own.player.key()));
    for Goal { player, is_chance, weights, .. } in plan.plan.goals.clone() {
        measure(&player, is_chance, Gauge::sum(weights.iter().map(|own| own.0)), plan);
    }
    let later: Vec<&Node> = goals.iter().filter(|node| goal(node, plan).is_err()).collect();
    questions(plan);
    later.into_iter().for_each(|node| _ = faults.keep(goal(node, plan)));

    // Which of two players has a choice may depend on the dice. One that needs a goal is found in play.
    let (plan, is_sound) = (&plan.plan, faults.is_empty());
    for decision in plan.decisions.iter().filter(|_| is_sound) {
        let mut alike =
            (0..plan.decisions.len()).filter(|&at| plan.decisions[at].name == decision.name);
        if alike.all(|at| plan.goal_of(DecisionId(at)).is_none()) {
            return faults.add(decision.without_goal());
        }
    }
}

fn measure(player: &Id, yes_no: bool, gauge: Gauge, plan: &mut Builder) {
    let def = MetricDef { yes_no, ..amount("", "", "") }.headline(Topic::Question);
    declare(&Goal::metric_of(player), format!("goal of {player}"), def, gauge, plan);
}

fn goal(node: &Node, plan: &mut Builder) -> Result<(), Fault> {
    check_id(node.name(), &node.key.place)?;
    let whole = Guarded::read(node, plan)?;
    let is_chance = whole.expression.is_chance();
    let mut goal = Goal { player: node.id(), is_chance, constant: 0.0, weights: Vec::new() };
    plan.step(GOALS, |plan| weigh(&whole.expression, 1.0, node, &mut goal, plan));
    let slot = answer(whole, None, Scale::Plain, format!("goal of {}", goal.player), plan);
    measure(&goal.player, is_chance, Gauge::sum([slot]), plan);
    plan.plan.goals.push(goal);
    Ok(())
}

/// Adds `part` to the goal, `weight` times. What is no plain sum of slots is worked out into a slot.
fn weigh(part: &Expression, weight: f64, node: &Node, goal: &mut Goal, plan: &mut Builder) {
    let fixed = |part: &Expression| part.slots().is_empty().then(|| part.value(&|_| 0))?;
    let (numbers, others): (Vec<_>, Vec<_>) =
        part.parts().iter().partition(|own| fixed(own).is_some());
    match (part, &others[..]) {
        _ if fixed(part).is_some() => goal.constant += weight * fixed(part).unwrap_or(0) as f64,
        (Expression::Metric { gauge, .. }, _) if gauge.scale == Scale::Plain => {
            goal.weights.extend(gauge.slots.iter().map(|&slot| (slot, weight)));
        }
        (Expression::Apply(Operator::Sum, parts), _) => {
            parts.iter().for_each(|own| weigh(own, weight, node, goal, plan));
        }
        (Expression::Apply(Operator::Negative, _), [own]) => weigh(own, -weight, node, goal, plan),
        (Expression::Apply(Operator::Product, _), [own]) => {
            let factors = numbers.into_iter().filter_map(fixed).map(|number| number as f64);
            weigh(own, weight * factors.product::<f64>(), node, goal, plan);
        }
        _ => {
            let cause = "after some play this goal divides by 0, or passes the limit of ±10^12";
            let fault = node.fault(cause, "use smaller numbers, and divide only inside an `if`");
            let is_small = |value: i128| value.abs() <= i128::from(limits::ANSWER);
            let alarm = (!part.bound().is_some_and(is_small)).then(|| alarm(fault, plan));
            let (slot, part) = (plan.slot(0), part.clone());
            goal.weights.push((slot, weight));
            plan.phase().reads(part.slots()).changes([slot]).changes(alarm).rule(move |play| {
                match part.value(&|slot| play.get(slot)).filter(|&own| is_small(own)) {
                    Some(value) => play.add(slot, value as i64),
                    None => play.add(alarm.expect("what has a small bound is small"), 1),
                }
            });
        }
    }
}
