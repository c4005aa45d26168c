//! Builds expressions, working out at once whatever does not depend on the trial.

use crate::scenario::expression::{Ends, Expression, Operator};

pub const ZERO: Expression = Expression::Number(0);
pub const ONE: Expression = Expression::Number(1);

/// What a slot that is added to again and again can hold.
pub const ANY: Ends = (-1 << 60, 1 << 60);

pub fn fixed(value: &Expression) -> Option<i64> {
    if let Expression::Number(number) = value { Some(*number) } else { None }
}

pub fn is(value: &Expression, number: i64) -> bool {
    fixed(value) == Some(number)
}

pub fn ends(value: &Expression) -> Ends {
    value.ends(&|_| ANY)
}

pub fn apply(operator: Operator, parts: impl IntoIterator<Item = Expression>) -> Expression {
    let mut parts: Vec<Expression> = parts.into_iter().collect();
    let truth = |part: &Expression| fixed(part).map(|own| own != 0);
    match operator {
        Operator::Sum => parts.retain(|part| !is(part, 0)),
        Operator::Product if parts.iter().any(|part| is(part, 0)) => return ZERO,
        Operator::Product => parts.retain(|part| !is(part, 1)),
        Operator::And | Operator::Or => {
            let settles = operator == Operator::Or;
            if parts.iter().any(|part| truth(part) == Some(settles)) {
                return Expression::Number(settles.into());
            }
            parts.retain(|part| truth(part).is_none());
        }
        Operator::If if truth(&parts[0]).is_some() => {
            return parts.swap_remove(if truth(&parts[0]) == Some(true) { 1 } else { 2 });
        }
        _ => {}
    }
    match (operator, &parts[..]) {
        (Operator::Sum | Operator::Or, []) => return ZERO,
        (Operator::Product | Operator::And, []) => return ONE,
        (Operator::Sum | Operator::Product | Operator::Min | Operator::Max, [_]) => {
            return parts.remove(0);
        }
        _ => {}
    }
    let all: Vec<Ends> = parts.iter().map(ends).collect();
    let is_fixed = parts.iter().all(|part| fixed(part).is_some());
    let whole = Expression::Apply(operator, parts.into());
    let settled = match operator {
        _ if is_fixed => whole.value(&|_| 0).and_then(|value| i64::try_from(value).ok()),
        Operator::Compare(holds) if whole.bound().is_some() => settled(holds, all[0], all[1]),
        _ => None,
    };
    settled.map_or(whole, Expression::Number)
}

/// A comparison that comes out the same wherever its sides are within their ends.
fn settled(holds: [bool; 3], a: Ends, b: Ends) -> Option<i64> {
    let is_known = [a.0, a.1, b.0, b.1].iter().all(|end| (ANY.0..=ANY.1).contains(end));
    let possible = [a.0 < b.1, a.0 <= b.1 && b.0 <= a.1, a.1 > b.0];
    let mut results = holds.into_iter().zip(possible).filter(|own| own.1).map(|own| own.0);
    let first = results.next()?;
    (is_known && results.all(|own| own == first)).then_some(first.into())
}

pub fn sum(parts: impl IntoIterator<Item = Expression>) -> Expression {
    apply(Operator::Sum, parts)
}

pub fn negative(value: Expression) -> Expression {
    apply(Operator::Negative, [value])
}

pub fn minus(a: Expression, b: Expression) -> Expression {
    sum([a, negative(b)])
}

pub fn times(a: Expression, b: Expression) -> Expression {
    apply(Operator::Product, [a, b])
}

pub fn min(a: Expression, b: Expression) -> Expression {
    apply(Operator::Min, [a, b])
}

pub fn max(a: Expression, b: Expression) -> Expression {
    apply(Operator::Max, [a, b])
}

/// 0 in place of anything less.
pub fn not_negative(value: Expression) -> Expression {
    if ends(&value).0 >= 0 { value } else { max(value, ZERO) }
}

pub fn equal(a: Expression, b: Expression) -> Expression {
    apply(Operator::EQUAL, [a, b])
}

pub fn over(a: Expression, b: Expression) -> Expression {
    apply(Operator::GREATER, [a, b])
}

pub fn at_least(a: Expression, b: Expression) -> Expression {
    apply(Operator::AT_LEAST, [a, b])
}

pub fn not(value: Expression) -> Expression {
    apply(Operator::Not, [value])
}

/// 1 unless it is 0.
pub fn truth(value: Expression) -> Expression {
    if value.is_chance() { value } else { not(not(value)) }
}

pub fn and(a: Expression, b: Expression) -> Expression {
    apply(Operator::And, [a, b])
}

pub fn any(parts: impl IntoIterator<Item = Expression>) -> Expression {
    apply(Operator::Or, parts)
}

pub fn choose(condition: Expression, then: Expression, otherwise: Expression) -> Expression {
    apply(Operator::If, [condition, then, otherwise])
}

/// The value of the case whose number `which` is, or 0 if there is none.
pub fn select(
    which: &Expression,
    cases: impl IntoIterator<Item = (i64, Expression)>,
) -> Expression {
    let case = |(number, value): (i64, Expression)| match is(&value, 0) {
        true => ZERO,
        false => choose(equal(which.clone(), Expression::Number(number)), value, ZERO),
    };
    sum(cases.into_iter().map(case))
}

/// `function` of `parts`, which stays within `ends`.
pub fn call(
    parts: Vec<Expression>,
    ends: Ends,
    function: impl Fn(&[i64]) -> i64 + Send + Sync + 'static,
) -> Expression {
    match parts.iter().map(fixed).collect::<Option<Vec<_>>>() {
        Some(values) => Expression::Number(function(&values)),
        None => Expression::Call(std::sync::Arc::new(function), parts.into(), ends),
    }
}

/// The least and the greatest of some numbers; 0 if there are none.
pub fn ends_of(numbers: impl Iterator<Item = i64> + Clone) -> Ends {
    (numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0))
}
