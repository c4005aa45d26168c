//! What each operator makes of its parts: of their values, and of how far those can go.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Negative,
    Sum,
    Product,
    Divide(Rounding),
    Min,
    Max,
    Abs,
    /// Whether it holds if the first is less than the second, equal to it, or greater.
    Compare([bool; 3]),
    Not,
    And,
    Or,
    /// A condition, the value if it holds, and the value if not.
    If,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    /// A half goes up.
    Nearest,
}

/// The least and the greatest that something can be.
pub type Ends = (i64, i64);

impl Operator {
    pub const EQUAL: Operator = Operator::Compare([false, true, false]);
    pub const GREATER: Operator = Operator::Compare([false, false, true]);
    pub const AT_LEAST: Operator = Operator::Compare([false, true, true]);

    pub fn gives_yes_or_no(self) -> bool {
        matches!(self, Self::Compare(_) | Self::Not | Self::And | Self::Or)
    }

    /// `part` works out one of its `count` parts, and is asked only for those that matter.
    /// `None` if anything passes about 10^38, or is divided by 0.
    #[inline]
    pub fn apply(self, count: usize, part: impl Fn(usize) -> Option<i128>) -> Option<i128> {
        let fold = |join: fn(i128, i128) -> Option<i128>| {
            (1..count).try_fold(part(0)?, |all, at| join(all, part(at)?))
        };
        let any_is = |wanted: bool| {
            let mut truths = (0..count).map(|at| Some(part(at)? != 0));
            let settling = truths.find(|&truth| truth != Some(!wanted));
            settling.map_or(Some(false), |truth| truth.map(|_| true))
        };
        Some(match self {
            Self::Negative => part(0)?.checked_neg()?,
            Self::Sum => fold(i128::checked_add)?,
            Self::Product => fold(i128::checked_mul)?,
            Self::Divide(rounding) => rounding.divide(part(0)?, part(1)?)?,
            Self::Min => fold(|a, b| Some(a.min(b)))?,
            Self::Max => fold(|a, b| Some(a.max(b)))?,
            Self::Abs => part(0)?.checked_abs()?,
            Self::Compare(holds) => holds[(part(0)?.cmp(&part(1)?) as i8 + 1) as usize].into(),
            Self::Not => (part(0)? == 0).into(),
            Self::And => (!any_is(false)?).into(),
            Self::Or => any_is(true)?.into(),
            Self::If => part(if part(0)? != 0 { 1 } else { 2 })?,
        })
    }

    pub fn ends(self, parts: &[Ends]) -> Ends {
        let fold = |join: fn(Ends, Ends) -> Ends| parts[1..].iter().copied().fold(parts[0], join);
        let size = |(low, high): Ends| low.saturating_abs().max(high.saturating_abs());
        match self {
            Self::Negative => (parts[0].1.saturating_neg(), parts[0].0.saturating_neg()),
            Self::Sum => fold(|a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1))),
            Self::Product => fold(|(a, b), (c, d)| {
                let mut corners =
                    [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| i64::saturating_mul(x, y));
                corners.sort_unstable();
                (corners[0], corners[3])
            }),
            Self::Divide(rounding) if parts[1].0 > 0 => {
                let ((a, b), (c, d)) = (parts[0], parts[1]);
                let mut corners = [(a, c), (a, d), (b, c), (b, d)]
                    .map(|(x, y)| rounding.divide(x.into(), y.into()).unwrap_or(0) as i64);
                corners.sort_unstable();
                (corners[0], corners[3])
            }
            Self::Divide(_) => (-size(parts[0]), size(parts[0])),
            Self::Min => fold(|a, b| (a.0.min(b.0), a.1.min(b.1))),
            Self::Max => fold(|a, b| (a.0.max(b.0), a.1.max(b.1))),
            Self::Abs => (0, size(parts[0])),
            Self::If => (parts[1].0.min(parts[2].0), parts[1].1.max(parts[2].1)),
            Self::Compare(_) | Self::Not | Self::And | Self::Or => (0, 1),
        }
    }

    /// The most that it can be, of either sign, given the same of its parts. `None` past 10^38.
    pub fn bound(self, parts: &[i128]) -> Option<i128> {
        match self {
            Self::Sum | Self::Product => self.apply(parts.len(), |at| Some(parts[at])),
            // Rounding to the nearest doubles both.
            Self::Divide(_) => parts[0].checked_add(parts[1])?.checked_mul(2).map(|_| parts[0]),
            _ if self.gives_yes_or_no() => Some(1),
            _ => parts.iter().copied().max(),
        }
    }
}

impl Rounding {
    fn divide(self, over: i128, under: i128) -> Option<i128> {
        let (over, under) = (over.checked_mul(under.signum())?, under.checked_abs()?);
        match self {
            Self::Down => over.checked_div_euclid(under),
            Self::Up => over.checked_neg()?.checked_div_euclid(under)?.checked_neg(),
            Self::Nearest => {
                let doubled = over.checked_mul(2)?.checked_add(under)?;
                doubled.checked_div_euclid(under.checked_mul(2)?)
            }
        }
    }
}
