//! The forces, units and decks of one scenario, and their slots.

use std::collections::BTreeSet;

use super::number::ZERO;
use super::text::{Kind, Rules, Setting};
use super::value::{Lexicon, Scalar, Sort, Value};
use crate::model::{Builder, Id, Slot};
use crate::scenario::expression::Expression;
use crate::scenario::{self, Node};

#[derive(Default)]
pub struct Cast {
    pub forces: Vec<Force>,
    pub stacks: Vec<Stack>,
    /// For each deck, how many cards of each kind are left in it.
    pub decks: Vec<Vec<Slot>>,
}

pub struct Force {
    pub id: Id,
    /// One for each that the rules declare.
    pub holdings: Vec<Held>,
    /// Indexes into the cast's stacks, in their order of loss.
    pub stacks: Vec<usize>,
    /// Adds up what the rules say that it `wants`.
    pub goal: Slot,
}

/// Units that are alike. Where the rules change ratings, each unit is a stack of its own.
pub struct Stack {
    pub force: usize,
    /// Its type, or `unit` if it has none.
    pub kind: Id,
    /// Among the force's stacks of its type, from 1.
    pub number: usize,
    pub count: Slot,
    pub at_start: i64,
    /// One for each that the rules declare.
    pub ratings: Vec<Held>,
}

#[derive(Clone)]
pub enum Held {
    Fixed(Value),
    Changing(Slot, Sort),
}

/// A value that has been checked against its setting. One that is missing, for which a fault has
/// been kept, is 0.
pub fn value_of(setting: &Setting, given: Option<&scenario::Value>, lexicon: &Lexicon) -> Value {
    let number = |number: i64| Value::number(Expression::Number(number));
    match (setting.kind, given) {
        (Kind::List, Some(scenario::Value::List(items))) => {
            Value::List(items.iter().filter_map(Node::whole).map(number).collect())
        }
        (Kind::List, only) => Value::List(
            only.and_then(|own| scenario::node(own.clone()).whole())
                .map(number)
                .into_iter()
                .collect(),
        ),
        (Kind::Table, _) => Value::Table(setting.key.name.to_string()),
        (Kind::Flag, own) => Value::yes_no(Expression::Number(
            matches!(own, Some(scenario::Value::Flag(true))).into(),
        )),
        (Kind::Word, word) => {
            let word = word.and_then(|word| lexicon.declared(&word.to_string()));
            Value::One(word.unwrap_or(Scalar { value: ZERO, sort: Sort::Word }))
        }
        (_, Some(&scenario::Value::Integer(own))) => number(own),
        _ => Value::number(ZERO),
    }
}

impl Cast {
    pub fn new(rules: &Rules, plan: &mut Builder) -> Cast {
        let decks = rules
            .decks
            .iter()
            .map(|deck| deck.kinds.iter().map(|&(count, _)| plan.slot(count as i64)).collect());
        Cast { decks: decks.collect(), ..Cast::default() }
    }

    pub fn add_force(&mut self, id: Id, holdings: Vec<Held>, plan: &mut Builder) {
        self.forces.push(Force { id, holdings, stacks: Vec::new(), goal: plan.slot(0) });
    }

    /// To the force that was added last.
    pub fn add_stack(&mut self, kind: Id, at_start: i64, ratings: Vec<Held>, plan: &mut Builder) {
        let force = self.forces.len() - 1;
        let stacks = &mut self.forces[force].stacks;
        let number =
            1 + stacks.iter().filter(|&&own| self.stacks[own].kind.key() == kind.key()).count();
        stacks.push(self.stacks.len());
        self.stacks.push(Stack {
            force,
            kind,
            number,
            count: plan.slot(at_start),
            at_start,
            ratings,
        });
    }

    /// "red tank", or "red tank 2" where the force has several stacks of them.
    pub fn called(&self, stack: usize) -> String {
        format!("{} {}", self.forces[self.stacks[stack].force].id, self.called_at_home(stack))
    }

    pub fn called_at_home(&self, stack: usize) -> String {
        let Stack { force, kind, number, .. } = &self.stacks[stack];
        let is_namesake = |&own: &usize| own != stack && self.stacks[own].kind.key() == kind.key();
        match self.forces[*force].stacks.iter().any(is_namesake) {
            true => format!("{kind} #{number}"),
            false => kind.to_string(),
        }
    }
}

/// Each of `values`, in a slot if its setting is among those `changed`.
pub fn hold(
    settings: &[Setting],
    values: &[Value],
    changed: &BTreeSet<&str>,
    plan: &mut Builder,
) -> Vec<Held> {
    let held = |(setting, value): (&Setting, &Value)| match value {
        &Value::One(Scalar { value: Expression::Number(start), sort })
            if changed.contains(&*setting.key.name) =>
        {
            Held::Changing(plan.slot(start), sort)
        }
        _ => Held::Fixed(value.clone()),
    };
    settings.iter().zip(values).map(held).collect()
}
