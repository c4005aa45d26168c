//! Reads a sheet's headings as ranges or as odds, and checks them for gaps and overlaps.

use super::dates::{Date, Order, Time};
use super::odds::Odds;
use super::shape::{odds, readings};
use super::sheet::{AS_TEXT, Along, Sheet};
use super::span::{Limit, Span};
use crate::model::{for_count, plural};

/// A heading as it was understood, and the index in the sheet of its row or column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band<T> {
    pub value: T,
    pub index: usize,
}

/// Which numbers a set of headings must cover, between its first and its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Every whole number.
    Whole,
    /// Every whole number; or, if the headings are those of a d66, each of its rolls.
    Rolls,
    /// Every whole number, unless no heading is a range: then each is where its column begins.
    Thresholds,
}

/// What picks a column that is not headed by odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Percent,
    Difference,
}

/// A combat table's columns, from the worst for the attacker to the best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Columns {
    Odds(Vec<Band<Odds>>),
    /// With no basis where plain numbers leave it in doubt, as a fire table's strengths do.
    Spans(Option<Basis>, Vec<Band<Span>>),
}

/// Which roll follows which.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RollOrder {
    Plain,
    /// 21 follows 16.
    D66,
}

impl RollOrder {
    pub fn of(spans: &[Span]) -> RollOrder {
        let is_d66 = spans.iter().all(|&span| RollOrder::D66.has(span))
            && spans.iter().any(|span| span.printed().to > 20);
        if is_d66 { RollOrder::D66 } else { RollOrder::Plain }
    }

    pub fn has(self, span: Span) -> bool {
        let two_faces = |roll: i64| (11..=66).contains(&roll) && (1..=6).contains(&(roll % 10));
        self == RollOrder::Plain || two_faces(span.printed().from) && two_faces(span.printed().to)
    }

    pub fn next(self, roll: i64) -> i64 {
        roll.saturating_add(if self == RollOrder::D66 && roll % 10 == 6 { 5 } else { 1 })
    }

    pub fn previous(self, roll: i64) -> i64 {
        roll - if self == RollOrder::D66 && roll % 10 == 1 { 5 } else { 1 }
    }
}

impl Sheet {
    /// The headings as ranges, lowest first. Only the first and last can be open.
    pub fn spans(&self, along: Along, scale: Scale) -> Option<Vec<Band<Span>>> {
        let choices: Vec<Vec<Span>> =
            self.headings(along).iter().map(|h| readings(&h.text)).collect();
        for index in (0..choices.len()).filter(|&index| choices[index].is_empty()) {
            self.unreadable_heading(along, index, "a number or a range, such as 3, 4-5 or 9+");
        }
        if choices.iter().any(Vec::is_empty) {
            return None;
        }
        let mut sound = combinations(&choices).filter(|bands| breaks(bands, scale).is_empty());
        let bands = match (sound.next(), sound.next()) {
            (Some(bands), None) => bands,
            _ if choices.iter().any(|spans| spans.len() > 1) => return self.undated(along),
            _ => combinations(&choices).next()?,
        };
        for band in &bands {
            let heading = &self.headings(along)[band.index];
            if Date::parse(&heading.text).is_some() {
                self.recover(heading, &band.value.to_string());
            }
        }
        let breaks = breaks(&bands, scale);
        for (before, after, numbers) in &breaks {
            self.refuse_break(along, *before, *after, *numbers);
        }
        breaks.is_empty().then_some(bands)
    }

    fn refuse_break(&self, along: Along, before: Band<Span>, after: Band<Span>, numbers: Span) {
        let (noun, Span { from, to }) = (self.shape.rows.noun, numbers.printed());
        let which = if from == to { from.to_string() } else { format!("{from} to {to}") };
        let noun = for_count(to - from + 1, noun, &plural(noun)).to_owned();
        let [first, second] = [before, after].map(|band| self.heading(along, band.index));
        let cause = match (along, before.value.to < after.value.from) {
            (Along::Rows, true) => format!("no row for {noun} {which}"),
            (Along::Columns, true) => format!("no column covers {which}"),
            (Along::Rows, false) => format!("two rows overlap at {noun} {which}"),
            (Along::Columns, false) => format!("two columns overlap at {which}"),
        };
        let cure = format!(
            "check the headings `{first}` and `{second}`: each number belongs under exactly one{}",
            if along == Along::Rows && first == second {
                "; keep one table to a sheet"
            } else {
                ""
            }
        );
        self.refuse_heading(along, after.index, cause, &cure);
    }

    /// The headings as odds, worst first.
    pub fn odds(&self, along: Along) -> Option<Vec<Band<Odds>>> {
        let headings = self.headings(along);
        let read =
            |order| headings.iter().map(|h| odds(&h.text, order)).collect::<Option<Vec<_>>>();
        let Some(mut all) = read(Order::AsKept) else {
            for index in
                (0..headings.len()).filter(|&i| odds(&headings[i].text, Order::AsKept).is_none())
            {
                self.unreadable_heading(along, index, "odds, such as 1-2, 3:2 or 6-1+");
            }
            return None;
        };
        if let Some(swapped) = read(Order::Swapped).filter(|swapped| *swapped != all) {
            let order = match (rise(&all), rise(&swapped)) {
                (true, false) => Order::AsKept,
                (false, true) => Order::Swapped,
                _ => return self.undated(along),
            };
            self.order.get_or_init(|| order);
            all = read(order)?;
        }
        for (heading, odds) in headings.iter().zip(&all) {
            if Date::parse(&heading.text).is_some() || Time::parse(&heading.text).is_some() {
                self.recover(heading, &odds.to_string());
            }
        }
        let mut bands: Vec<_> =
            (0..).zip(all).map(|(index, value)| Band { value, index }).collect();
        if bands.first()?.value.compare(&bands.last()?.value).is_gt() {
            bands.reverse();
        }
        let mut sound = true;
        for pair in bands.windows(2).filter(|pair| !rise(&[pair[0].value, pair[1].value])) {
            let cause = format!("the odds do not rise from {} to {}", pair[0].value, pair[1].value);
            self.refuse_heading(along, pair[1].index, cause, "give each odds once, in order");
            sound = false;
        }
        for pair in bands.windows(2).filter(|pair| sound && leaps(pair[0].value, pair[1].value)) {
            let cause = format!("the odds leap from {} to {}", pair[0].value, pair[1].value);
            self.doubt_heading(
                along,
                pair[1].index,
                cause,
                "check both for a slip, such as `41` for `4-1`",
            );
        }
        sound.then_some(bands)
    }

    /// A column's heading as each range that it may be.
    pub fn ranges_over(&self, column: usize) -> Vec<Span> {
        readings(self.heading(Along::Columns, column))
    }

    /// The two numbers, the smaller first, of a column's heading that has become a date.
    pub fn date_over(&self, column: usize) -> Option<Span> {
        Date::parse(self.heading(Along::Columns, column))?.spans().into_iter().min()
    }

    /// Notes what a column's heading that had become a date was read as.
    pub fn recover_heading(&self, column: usize, read: &str) {
        self.recover(&self.columns[column], read);
    }

    /// The column headings as whichever they are: odds, percentages, differences or strengths.
    pub fn combat_columns(&self) -> Option<Columns> {
        let texts: Vec<&str> = self.columns.iter().map(|heading| heading.text.as_str()).collect();
        let any = |test: fn(&str) -> bool| texts.iter().any(|text| test(text));
        let choices: Vec<Vec<Span>> = texts.iter().map(|text| readings(text)).collect();
        let ranges =
            combinations(&choices).find(|bands| breaks(bands, Scale::Thresholds).is_empty());
        let basis = if any(|text| text.contains('%')) {
            Some(Basis::Percent)
        } else if any(|text| Limit::split(text).1.starts_with(['-', '+'])) {
            Some(Basis::Difference)
        } else if ranges.is_none() && any(is_surely_odds) {
            return self.odds(Along::Columns).map(Columns::Odds);
        } else {
            let even = |bands: &Vec<Band<Span>>| {
                let breaks_at_even =
                    |band: &Band<Span>| band.value.from == 100 && band.value.to > 100;
                bands[0].value.printed().from >= 20 && bands.iter().any(breaks_at_even)
            };
            ranges.filter(even).map(|_| Basis::Percent)
        };
        Some(Columns::Spans(basis, self.spans(Along::Columns, Scale::Thresholds)?))
    }

    fn unreadable_heading(&self, along: Along, index: usize, wanted: &str) {
        let line = if along == Along::Rows { "row" } else { "column" };
        let cause = match self.heading(along, index) {
            "" => format!("this {line} has no heading"),
            text => format!("cannot read the {line} heading `{text}`"),
        };
        self.refuse_heading(
            along,
            index,
            cause,
            &format!("write {wanted}; or `Notes`, if the {line} is no part of the table"),
        );
    }

    /// Refuses headings that have become dates, and have no one reading.
    fn undated<T>(&self, along: Along) -> Option<T> {
        for (index, heading) in self.headings(along).iter().enumerate() {
            if Date::parse(&heading.text).is_some() {
                let cause = format!(
                    "a spreadsheet has made the date `{}` of this heading, and no one reading \
                     puts the headings in order",
                    heading.text
                );
                self.refuse_heading(along, index, cause, AS_TEXT);
            }
        }
        None
    }
}

/// Odds that no range is written as, or that have a 1 on one side.
fn is_surely_odds(text: &str) -> bool {
    let even = |odds: Odds| odds.defense == 1000 && text.contains(['-', '/', 't']);
    let dated = Date::parse(text).is_some();
    odds(text, Order::AsKept).is_some_and(|odds| dated || even(odds) || Span::parse(text).is_none())
}

/// By more than tables do from one column to the next.
fn leaps(from: Odds, to: Odds) -> bool {
    to.attack * from.defense > 5 * from.attack * to.defense
}

fn rise(odds: &[Odds]) -> bool {
    odds.windows(2).all(|pair| pair[0].compare(&pair[1]).is_lt())
}

/// Each way to take one reading of every heading, sorted; none if there are too many to try.
fn combinations(choices: &[Vec<Span>]) -> impl Iterator<Item = Vec<Band<Span>>> {
    let ways = choices.iter().fold(1usize, |ways, spans| ways.saturating_mul(spans.len()));
    (0..if ways > 64 { 0 } else { ways }).map(move |mut way| {
        let mut bands = Vec::new();
        for (index, spans) in choices.iter().enumerate() {
            bands.push(Band { value: spans[way % spans.len()], index });
            way /= spans.len();
        }
        bands.sort_by_key(|band| band.value);
        bands
    })
}

/// Each two neighbors that do not meet, with the numbers that both or neither cover.
fn breaks(bands: &[Band<Span>], scale: Scale) -> Vec<(Band<Span>, Band<Span>, Span)> {
    let printed = || bands.iter().map(|band| band.value.printed());
    let thresholds = scale == Scale::Thresholds && printed().all(|span| span.from == span.to);
    let order = match scale {
        Scale::Rolls => RollOrder::of(&printed().collect::<Vec<_>>()),
        _ => RollOrder::Plain,
    };
    let broken = |pair: &[Band<Span>]| {
        let (before, after) = (pair[0].value, pair[1].value);
        let numbers = if before.to >= after.from {
            Span { from: after.from, to: before.to.min(after.to) }
        } else if thresholds || order.next(before.to) == after.from {
            return None;
        } else {
            Span { from: order.next(before.to), to: order.previous(after.from) }
        };
        Some((pair[0], pair[1], numbers))
    };
    bands.windows(2).filter_map(broken).collect()
}
