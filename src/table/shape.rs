//! What a game says that a kind of table looks like.

use super::dates::{Date, Order, Time};
use super::odds::Odds;

use super::span::Span;
use super::wording::{DICE, NOTES, has_word, with_digits};

/// What one set of a table's headings looks like.
#[derive(Clone, Copy)]
pub struct Axis {
    /// What one heading is, for messages: "roll".
    pub noun: &'static str,
    /// Words, in lower case, that may stand over these headings.
    pub labels: &'static [&'static str],
    /// Whether a text looks like such a heading; `None` for rows that may be called anything.
    /// It only guides the search: a heading that does not fit is still handed over.
    pub fits: Option<fn(&str) -> bool>,
}

impl Axis {
    /// Rolls and ranges of them.
    pub const ROLLS: Axis = Axis {
        noun: "roll",
        labels: &["roll", "rolls", "die", "dice", "dr", "d6", "2d6", "d10", "d66"],
        fits: Some(|text| {
            !text.starts_with('+') && !text.contains('%') && Axis::within(text, -99, 200)
        }),
    };
    /// Any whole numbers and ranges of them.
    pub const NUMBERS: Axis =
        Axis { noun: "row", labels: &[], fits: Some(|text| !readings(text).is_empty()) };
    /// Odds, percentages, differences or strengths.
    pub const COMBAT: Axis = Axis {
        noun: "odds",
        labels: &["odds", "ratio"],
        fits: Some(|text| !readings(text).is_empty() || odds(text, Order::AsKept).is_some()),
    };
    /// Words, such as `Infantry` or `Result`.
    pub const NAMES: Axis = Axis {
        noun: "column",
        labels: &[],
        fits: Some(|text| is_name(text) && !has_word(text, &DICE)),
    };
    /// Any short text, such as a result.
    pub const CODES: Axis = Axis {
        noun: "result",
        labels: &[],
        fits: Some(|text| !text.is_empty() && !text.contains('=') && !has_word(text, &NOTES)),
    };
    /// The one column of a list, headed by any word or by nothing. A table of one row is a list
    /// on its side.
    pub const LIST: Axis = Axis { noun: "column", labels: &[], fits: None };

    /// Whether a heading is a number or a range from `least` to `most`.
    pub fn within(text: &str, least: i64, most: i64) -> bool {
        readings(text).iter().any(|span| span.printed().from >= least && span.printed().to <= most)
    }

    pub fn is_label(&self, text: &str) -> bool {
        has_word(text, self.labels)
    }
}

/// What a kind of table looks like the right way up.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: Axis,
    pub columns: Axis,
    /// A cell may be spread over two columns, the attacker's and the defender's.
    pub pairs: bool,
    /// There may be several lines of column headings, each with a name.
    pub tiers: bool,
    /// The rolls are in the cells, under headings that are results.
    pub rolls_in_cells: bool,
}

impl Shape {
    pub const fn of(rows: Axis, columns: Axis) -> Shape {
        Shape { rows, columns, pairs: false, tiers: false, rolls_in_cells: false }
    }

    pub const fn with_pairs(self) -> Shape {
        Shape { pairs: true, ..self }
    }
}

/// Whether a heading is a word, and no slip for a number.
pub fn is_name(text: &str) -> bool {
    let is_number = |text: &str| !readings(text).is_empty() || odds(text, Order::AsKept).is_some();
    let is_roman = !text.contains(|c| c != 'I');
    text.starts_with(char::is_alphabetic)
        && !text.starts_with("Err:")
        && !has_word(text, &NOTES)
        && (is_roman || !is_number(text) && !is_number(&with_digits(text)))
}

/// Each range that a heading may be.
pub(super) fn readings(text: &str) -> Vec<Span> {
    Date::parse(text).map_or_else(|| Span::parse(text).into_iter().collect(), Date::spans)
}

pub(super) fn odds(text: &str, order: Order) -> Option<Odds> {
    if let Some(time) = Time::parse(text) {
        return Odds::parse(&time.odds()?);
    }
    match Date::parse(text).map(|date| date.typed(order)) {
        Some((attack, defense)) => Odds::parse(&format!("{attack}:{defense}")),
        None => Odds::parse(text).or_else(|| Some(Odds::parse_two(text)?[0])),
    }
}
