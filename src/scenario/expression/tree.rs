//! An expression whose names are known, and its value in a trial.

use std::sync::Arc;

use super::operator::{Ends, Operator};
use crate::model::{Gauge, Slot, limits};

#[derive(Clone)]
pub enum Expression {
    Number(i64),
    Metric {
        gauge: Gauge,
        is_chance: bool,
        is_question: bool,
    },
    /// With what it can hold.
    Slot(Slot, Ends),
    Apply(Operator, Arc<[Expression]>),
    /// A game's own function of its parts, with what it can give.
    Call(Arc<Function>, Arc<[Expression]>, Ends),
}

pub type Function = dyn Fn(&[i64]) -> i64 + Send + Sync;

impl Expression {
    /// `None` if any part passes about 10^38, is divided by 0, or is a question whose answer is
    /// past its limit.
    pub fn value(&self, state: &impl Fn(Slot) -> i64) -> Option<i128> {
        Some(match self {
            Self::Number(number) => (*number).into(),
            Self::Metric { gauge, is_question, .. } => {
                let value = gauge.read(state).unwrap_or(0);
                (!is_question || value.abs() <= limits::ANSWER).then_some(value)?.into()
            }
            Self::Slot(slot, _) => state(*slot).into(),
            Self::Apply(operator, parts) => {
                operator.apply(parts.len(), |at| parts[at].value(state))?
            }
            Self::Call(function, parts, _) => {
                let values = parts.iter().map(|part| i64::try_from(part.value(state)?).ok());
                function(&values.collect::<Option<Vec<_>>>()?).into()
            }
        })
    }

    /// The most that its value can be, of either sign; `None` if it may have none.
    pub fn bound(&self) -> Option<i128> {
        let size = |&(low, high): &Ends| low.unsigned_abs().max(high.unsigned_abs()).into();
        match self {
            Self::Number(number) => Some(number.unsigned_abs().into()),
            Self::Metric { is_chance: true, .. } => Some(1),
            Self::Metric { is_question, .. } => (!is_question).then_some(i64::MAX.into()),
            Self::Slot(_, ends) => Some(size(ends)),
            Self::Apply(operator, parts) => {
                let bounds = parts.iter().map(Self::bound).collect::<Option<Vec<_>>>()?;
                let may_be_zero = |(low, high): Ends| low <= 0 && high >= 0;
                let may_fail = matches!(operator, Operator::Divide(_))
                    && may_be_zero(parts[1].ends(&|_| (i64::MIN, i64::MAX)));
                operator.bound(&bounds).filter(|_| !may_fail)
            }
            Self::Call(_, parts, ends) => {
                let fits =
                    |part: &Self| part.bound().is_some_and(|own| own <= i128::from(i64::MAX));
                parts.iter().all(fits).then(|| size(ends))
            }
        }
    }

    /// The least and the greatest that it could be, given those of each amount in it.
    pub fn ends(&self, of: &dyn Fn(&Gauge) -> Ends) -> Ends {
        match self {
            Self::Number(number) => (*number, *number),
            Self::Metric { is_chance: true, .. } => (0, 1),
            Self::Metric { gauge, .. } => of(gauge),
            Self::Slot(_, ends) | Self::Call(.., ends) => *ends,
            Self::Apply(operator, parts) => {
                operator.ends(&parts.iter().map(|part| part.ends(of)).collect::<Vec<_>>())
            }
        }
    }

    /// Whether it can only be 0 or 1.
    pub fn is_chance(&self) -> bool {
        match self {
            Self::Number(number) => matches!(number, 0 | 1),
            Self::Metric { is_chance, .. } => *is_chance,
            Self::Slot(_, (low, high)) | Self::Call(.., (low, high)) => *low >= 0 && *high <= 1,
            Self::Apply(Operator::Product | Operator::Min | Operator::Max, parts) => {
                parts.iter().all(Self::is_chance)
            }
            Self::Apply(Operator::If, parts) => parts[1..].iter().all(Self::is_chance),
            Self::Apply(Operator::Sum, parts) => matches!(
                &parts[..],
                [Self::Number(1), Self::Apply(Operator::Negative, part)] if part[0].is_chance()
            ),
            Self::Apply(operator, _) => operator.gives_yes_or_no(),
        }
    }

    pub fn parts(&self) -> &[Expression] {
        match self {
            Self::Apply(_, parts) | Self::Call(_, parts, _) => parts,
            _ => &[],
        }
    }

    /// Shows `visit` a slot each time that it is named.
    pub fn each_slot(&self, visit: &mut impl FnMut(Slot)) {
        match self {
            Self::Metric { gauge, .. } => gauge.slots.iter().copied().for_each(visit),
            Self::Slot(slot, _) => visit(*slot),
            _ => self.parts().iter().for_each(|part| part.each_slot(visit)),
        }
    }

    /// The slots that it reads, once each.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.each_slot(&mut |slot| slots.push(slot));
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}
