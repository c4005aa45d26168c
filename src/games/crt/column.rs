//! One column of a table, and what its heading measures.

use crate::model::same;
use crate::table::{Basis, Fraction, Limit, Odds, Span, approximate, decimal, fraction};

pub fn whole(number: i64) -> Fraction {
    Fraction::from_integer(number.into())
}

/// What the headings measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Odds,
    Percent,
    Difference,
    Strength,
}

impl Measure {
    pub const NAMES: [(&str, Measure); 4] = [
        ("odds", Measure::Odds),
        ("percent", Measure::Percent),
        ("difference", Measure::Difference),
        ("strength", Measure::Strength),
    ];

    pub fn of(basis: Basis) -> Measure {
        match basis {
            Basis::Percent => Measure::Percent,
            Basis::Difference => Measure::Difference,
        }
    }

    /// `None` for `headings`.
    pub fn named(word: &str) -> Option<Measure> {
        Measure::NAMES.iter().find(|(name, _)| same(name, word)).map(|&(_, measure)| measure)
    }

    pub fn name(self) -> &'static str {
        Measure::NAMES[self as usize].0
    }

    pub fn is_ratio(self) -> bool {
        matches!(self, Measure::Odds | Measure::Percent)
    }

    /// For a ratio, both figures are above 0.
    pub fn value(self, [attack, defense]: [Fraction; 2]) -> Fraction {
        match self {
            Measure::Odds => attack / defense,
            Measure::Percent => attack * 100 / defense,
            Measure::Difference => attack - defense,
            Measure::Strength => attack,
        }
    }

    /// Its value where neither side has the advantage.
    pub fn even(self) -> Fraction {
        whole(match self {
            Measure::Odds => 1,
            Measure::Percent => 100,
            Measure::Difference | Measure::Strength => 0,
        })
    }

    pub fn describe(self, figures: [Fraction; 2]) -> String {
        let value = self.value(figures);
        // Rounded down, so that a ratio never looks as if it reached a column that it misses.
        let down = || approximate((value * 100).floor() / 100);
        match self {
            Measure::Odds if value < self.even() => {
                format!("1:{}", approximate((value.recip() * 100).ceil() / 100))
            }
            Measure::Odds => format!("{}:1", down()),
            Measure::Percent => format!("{}%", down()),
            Measure::Difference if value < self.even() => {
                format!("a difference of {}", decimal(value))
            }
            Measure::Difference => format!("a difference of +{}", decimal(value)),
            Measure::Strength => format!("a strength of {}", decimal(value)),
        }
    }
}

/// What sort of thing heads a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Odds,
    Number,
    /// Beside columns of odds.
    Difference,
    /// No strengths pick it.
    Name,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub heading: String,
    /// Its place among the cells of a row.
    pub at: usize,
    pub sort: Sort,
    /// The least and the most that the heading prints.
    pub from: Fraction,
    pub to: Fraction,
    pub limit: Limit,
    /// If it is headed `over` something, that.
    pub over: Option<Fraction>,
}

impl Column {
    pub fn named(heading: &str, at: usize) -> Column {
        let column = Column::of_numbers([whole(0); 2], Limit::Exactly, at);
        Column { heading: heading.into(), sort: Sort::Name, ..column }
    }

    /// `worse` and `better` are the same, unless the heading has two odds.
    pub fn of_odds([worse, better]: [Odds; 2], at: usize) -> Column {
        let heading =
            if worse == better { worse.to_string() } else { format!("{worse}, {better}") };
        let limit = [worse.limit, better.limit].into_iter().find(|&own| own != Limit::Exactly);
        let ends = [worse.ratio(), better.ratio()];
        let column = Column::of_numbers(ends, limit.unwrap_or(Limit::Exactly), at);
        Column { heading, sort: Sort::Odds, ..column }
    }

    pub fn of_numbers([from, to]: [Fraction; 2], limit: Limit, at: usize) -> Column {
        let range = match from == to {
            true => decimal(from),
            false => format!("{}-{}", decimal(from), decimal(to)),
        };
        let (heading, over) = (limit.around(&range), (limit == Limit::Over).then_some(from));
        Column { heading, at, sort: Sort::Number, from, to, limit, over }
    }

    /// `printed` is the limit as the heading has it, which a span of whole numbers forgets.
    pub fn of_span(span: Span, printed: Limit, measure: Option<Measure>, at: usize) -> Column {
        let Span { from, to } = span.printed();
        let number = |number: i64| match measure {
            Some(Measure::Percent) => format!("{number}%"),
            Some(Measure::Difference) if number > 0 => format!("+{number}"),
            _ => number.to_string(),
        };
        let is_signed = measure == Some(Measure::Difference);
        let (limit, heading) = match (span.from, span.to) {
            _ if printed == Limit::Under && measure.is_none() => {
                (Limit::OrLess, format!("under {}", to + 1))
            }
            (i64::MIN, _) => (Limit::OrLess, format!("{} or less", number(to))),
            (_, i64::MAX) if is_signed => (Limit::OrMore, format!("{} or more", number(from))),
            (_, i64::MAX) => (Limit::OrMore, format!("{}+", number(from))),
            _ if from == to => (Limit::Exactly, number(from)),
            _ if is_signed => (Limit::Exactly, format!("{} to {}", number(from), number(to))),
            _ => (Limit::Exactly, format!("{from}-{}", number(to))),
        };
        let ends = [whole(from), whole(to + i64::from(printed == Limit::Under))];
        let over = (printed == Limit::Over).then(|| whole(from - 1));
        Column { heading, over, ..Column::of_numbers(ends, limit, at) }
    }

    /// Whether it is headed `or less`, so that nothing is under it.
    pub fn is_open_below(&self) -> bool {
        matches!(self.limit, Limit::Under | Limit::OrLess)
    }

    pub fn is_reached_by(&self, value: Fraction) -> bool {
        self.over.map_or(value >= self.from, |over| value > over)
    }

    /// Whether `text` is its heading in some spelling, or the number at which it begins.
    pub fn is_called(&self, text: &str) -> bool {
        let span = || Some(Column::of_span(Span::parse(text)?, Limit::Exactly, None, 0));
        let number = || Some(Column::of_numbers([fraction(text)?; 2], Limit::Exactly, 0));
        let odds = || Odds::parse(text).map(|odds| [odds; 2]).or_else(|| Odds::parse_two(text));
        let readings = match self.sort {
            Sort::Odds => [odds().map(|odds| Column::of_odds(odds, 0)), None],
            Sort::Number | Sort::Difference => [span(), number()],
            Sort::Name => [None, None],
        };
        let strict = |limit| matches!(limit, Limit::Under | Limit::Over).then_some(limit);
        let is_end = |number| [self.from, self.to].contains(&number);
        same(&self.heading, text)
            || readings.into_iter().flatten().any(|named| {
                (named.from == self.from || self.sort == Sort::Odds && is_end(named.from))
                    && is_end(named.to)
                    && strict(named.limit) == strict(self.limit)
            })
    }
}

/// Which of `columns` is called `text`. `1` is a number before it is odds.
pub fn called<'a>(columns: impl Iterator<Item = &'a Column>, text: &str) -> Option<&'a Column> {
    columns.filter(|column| column.is_called(text)).min_by_key(|column| column.sort == Sort::Odds)
}
