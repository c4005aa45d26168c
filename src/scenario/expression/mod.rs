//! Conditions and questions: arithmetic and logic over metrics.

mod lexer;
mod parser;

pub use lexer::{in_word, suggest_metric};

use std::cmp::Ordering;

use super::node::Node;
use crate::model::{Fault, Gauge, Plan, Slot};

#[derive(Clone, Debug)]
pub enum Expression {
    Number(i64),
    Metric { gauge: Gauge, is_chance: bool },
    Negative(Box<Expression>),
    Sum(Vec<Expression>),
    Product(Vec<Expression>),
    Compare(Box<[Expression; 2]>, fn(Ordering) -> bool),
    Not(Box<Expression>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
}

impl Expression {
    /// Reads the text of `node`, over the metrics that `plan` has so far.
    pub fn parse(node: &Node, plan: &Plan) -> Result<Expression, Fault> {
        match node.flag() {
            Ok(flag) => Ok(Expression::Number(flag.into())),
            Err(_) => parser::parse(&node.text()?, &node.place, plan),
        }
    }

    /// Saturates at about 10^38, far past the largest answer that a question may have.
    pub fn value(&self, state: &impl Fn(Slot) -> i64) -> i128 {
        let value = |part: &Expression| part.value(state);
        match self {
            Self::Number(number) => (*number).into(),
            Self::Metric { gauge, .. } => gauge.read(state).unwrap_or(0).into(),
            Self::Negative(part) => value(part).saturating_neg(),
            Self::Sum(parts) => parts.iter().map(value).fold(0, i128::saturating_add),
            Self::Product(parts) => parts.iter().map(value).fold(1, i128::saturating_mul),
            Self::Compare(sides, holds) => holds(value(&sides[0]).cmp(&value(&sides[1]))).into(),
            Self::Not(part) => (!part.holds(state)).into(),
            Self::And(parts) => parts.iter().all(|part| part.holds(state)).into(),
            Self::Or(parts) => parts.iter().any(|part| part.holds(state)).into(),
        }
    }

    pub fn holds(&self, state: &impl Fn(Slot) -> i64) -> bool {
        self.value(state) != 0
    }

    /// Whether it can only be 0 or 1.
    pub fn is_chance(&self) -> bool {
        match self {
            Self::Number(number) => matches!(number, 0 | 1),
            Self::Metric { is_chance, .. } => *is_chance,
            Self::Product(parts) => parts.iter().all(Self::is_chance),
            Self::Sum(parts) => matches!(
                parts.as_slice(),
                [Self::Number(1), Self::Negative(part)] if part.is_chance()
            ),
            Self::Negative(_) => false,
            Self::Compare(..) | Self::Not(_) | Self::And(_) | Self::Or(_) => true,
        }
    }

    /// The slots that it reads, once each.
    pub fn slots(&self) -> Vec<Slot> {
        let parts = match self {
            Self::Number(_) => &[],
            Self::Metric { gauge, .. } => return gauge.slots.clone(),
            Self::Negative(part) | Self::Not(part) => std::slice::from_ref(&**part),
            Self::Compare(sides, _) => &sides[..],
            Self::Sum(parts) | Self::Product(parts) | Self::And(parts) | Self::Or(parts) => parts,
        };
        let mut slots: Vec<Slot> = parts.iter().flat_map(Self::slots).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Builder;
    use crate::model::amount;
    use crate::scenario::argument;
    use crate::scenario::thing;

    /// `red.strength` is 7, `old_guard.strength` 2 and `olmütz.falls` 1.
    fn value(text: &str) -> Result<i128, String> {
        let mut builder = Builder::default();
        for (id, name, value) in
            [("red", "strength", 7_i64), ("old_guard", "strength", 2), ("olmütz", "falls", 1)]
        {
            let gauge = Gauge::sum([builder.slot(value)]);
            builder.metric(&thing(id, "force"), &amount(name, "", ""), gauge);
        }
        let plan = builder.plan;
        let expression =
            Expression::parse(&argument("when", text), &plan).map_err(|f| f.to_string())?;
        Ok(expression.value(&|slot| plan.program.start[slot.index()]))
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        for (text, expected) in [
            ("1 + 2 * 3", 7),
            ("10 - 3 - 2", 5),
            ("-2 * (red.strength + 1)", -16),
            ("not red.strength < 7", 1),
            ("1 or 0 and 0", 1),
            ("not 0 and 0", 0),
            ("(red.strength >= 7) + (red.strength > 7) + (red.strength != 7)", 1),
            ("red.strength and 5", 1),
            ("Red.Strength-Old-Guard.strength-1", 4),
            ("OLMÜTZ.falls AND 'red.strength' == 7", 1),
            ("red.strength ≤ 1_000", 1),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_bad_expression_points_at_its_word() {
        let deep = format!("{}1{}", "(".repeat(500), ")".repeat(500));
        for (text, words) in [
            ("1 + red.strenght", "|     ^^^^^^^^^^^^\n  help: did you mean `red.strength`?"),
            ("red.strength && 1", "`and`"),
            ("red.strength / 2", "no division"),
            ("1 < 2 < 3", "`and`"),
            ("(1 + 2", "never closed"),
            ("1 +", "ends too soon"),
            ("1 2", "operator"),
            ("red.strength > 2.5", "whole"),
            ("99999999999999999999", "limit"),
            (&deep, "limit of 64"),
        ] {
            let message = value(text).unwrap_err();
            assert!(message.contains(words), "{text}: {message}");
        }
    }
}
