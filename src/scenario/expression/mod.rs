//! Conditions and questions: arithmetic and logic over metrics.

mod guarded;
mod lexer;
mod parser;

pub use guarded::{Guarded, alarm};
pub use lexer::{in_word, suggest_metric};

use std::cmp::Ordering;

use super::node::Node;
use crate::model::{Fault, Gauge, Plan, Slot, limits};

#[derive(Clone, Debug)]
pub enum Expression {
    Number(i64),
    Metric { gauge: Gauge, is_chance: bool, is_question: bool },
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

    /// `None` if any part passes about 10^38, or is a question whose answer is past its limit.
    pub fn value(&self, state: &impl Fn(Slot) -> i64) -> Option<i128> {
        let value = |part: &Expression| part.value(state);
        // `and` and `or` go no further than the first part that settles them.
        let any_is = |parts: &[Expression], wanted: bool| {
            let mut truths = parts.iter().map(|part| Some(value(part)? != 0));
            truths
                .find(|&truth| truth != Some(!wanted))
                .map_or(Some(false), |truth| truth.map(|_| true))
        };
        Some(match self {
            Self::Number(number) => (*number).into(),
            Self::Metric { gauge, is_question, .. } => {
                let value = gauge.read(state).unwrap_or(0);
                (!is_question || value.abs() <= limits::ANSWER).then_some(value)?.into()
            }
            Self::Negative(part) => value(part)?.checked_neg()?,
            Self::Sum(parts) => {
                parts.iter().try_fold(0, |sum, part| value(part)?.checked_add(sum))?
            }
            Self::Product(parts) => {
                parts.iter().try_fold(1, |all, part| value(part)?.checked_mul(all))?
            }
            Self::Compare(sides, holds) => holds(value(&sides[0])?.cmp(&value(&sides[1])?)).into(),
            Self::Not(part) => (value(part)? == 0).into(),
            Self::And(parts) => (!any_is(parts, false)?).into(),
            Self::Or(parts) => any_is(parts, true)?.into(),
        })
    }

    /// The most that its value can be, of either sign; `None` if it may have none.
    fn bound(&self) -> Option<i128> {
        let truth =
            |parts: &[Expression]| parts.iter().try_fold(1, |one, part| part.bound().map(|_| one));
        match self {
            Self::Number(number) => Some(number.unsigned_abs().into()),
            Self::Metric { is_chance: true, .. } => Some(1),
            Self::Metric { is_question, .. } => (!is_question).then_some(i64::MAX.into()),
            Self::Negative(part) => part.bound(),
            Self::Sum(parts) => {
                parts.iter().try_fold(0, |sum, part| part.bound()?.checked_add(sum))
            }
            Self::Product(parts) => {
                parts.iter().try_fold(1, |all, part| part.bound()?.checked_mul(all))
            }
            Self::Compare(sides, _) => truth(&sides[..]),
            Self::Not(part) => truth(std::slice::from_ref(part)),
            Self::And(parts) | Self::Or(parts) => truth(parts),
        }
    }

    /// The least and the greatest that it could be, given those of each amount in it.
    pub fn ends(&self, of: &dyn Fn(&Gauge) -> (i64, i64)) -> (i64, i64) {
        let each =
            |parts: &'_ [Expression]| parts.iter().map(|part| part.ends(of)).collect::<Vec<_>>();
        match self {
            Self::Number(number) => (*number, *number),
            Self::Metric { is_chance: true, .. } => (0, 1),
            Self::Metric { gauge, .. } => of(gauge),
            Self::Negative(part) => {
                let (low, high) = part.ends(of);
                (high.saturating_neg(), low.saturating_neg())
            }
            Self::Sum(parts) => each(parts).into_iter().fold((0, 0), |sum, (low, high)| {
                (low.saturating_add(sum.0), high.saturating_add(sum.1))
            }),
            Self::Product(parts) => each(parts).into_iter().fold((1, 1), |(a, b), (c, d)| {
                let mut corners =
                    [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| i64::saturating_mul(x, y));
                corners.sort_unstable();
                (corners[0], corners[3])
            }),
            Self::Compare(..) | Self::Not(_) | Self::And(_) | Self::Or(_) => (0, 1),
        }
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
            builder.metric(
                &thing(&crate::model::Id::new(id), "force"),
                &amount(name, "", ""),
                gauge,
            );
        }
        let plan = builder.plan;
        let expression =
            Expression::parse(&argument("when", text), &plan).map_err(|f| f.to_string())?;
        expression.value(&|slot| plan.program.start[slot.index()]).ok_or("overflow".into())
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
            ("red.strength * 1000000000000 * 1000000000000 * 1000000000000 * 25 > 0", "overflow"),
            (&deep, "limit of 64"),
        ] {
            let message = value(text).unwrap_err();
            assert!(message.contains(words), "{text}: {message}");
        }
    }
}
