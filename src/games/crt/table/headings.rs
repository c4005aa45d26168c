//! Reads one line of column headings: odds, numbers, both, and names beside them.

use crate::games::crt::column::{Column, Measure, Sort};
use crate::games::crt::columns::Columns;
use crate::model::Fault;
use crate::table::{
    self, Along, Fraction, Limit, Odds, Scale, Sheet, Span, fraction, has_word, is_name,
};

#[derive(Clone, Debug, Default)]
pub struct Headings {
    /// Empty if the table has no other line.
    pub terrain: String,
    /// What they measure, unless they leave it in doubt.
    pub measure: Option<Measure>,
    /// Those that strengths pick among, worst first, and then those with names.
    pub columns: Vec<Column>,
    /// Numbers as the odds that they may be instead, or odds as numbers.
    otherwise: Option<Vec<Column>>,
    /// One is written as `2/1`, which no fraction is.
    has_sides: bool,
    /// Why they cannot be read, which matters only to a battle in this terrain.
    pub faults: Vec<Fault>,
}

impl Headings {
    /// `sheet` has just these headings. Where a table has several lines, one may have gaps.
    pub fn read(terrain: &str, sheet: &Sheet, has_gaps: bool) -> Option<Headings> {
        // These stand for odds, and would never be picked as names.
        const PLACES: [&str; 11] = [
            "less", "lower", "worse", "under", "below", "even", "more", "higher", "better", "over",
            "above",
        ];
        let text = |at: usize| sheet.heading(Along::Columns, at);
        let is_named = |at: &&usize| {
            is_name(text(**at)) && !has_word(text(**at), &PLACES)
                || sheet.width() == 1 && text(**at).is_empty()
        };
        let all: Vec<usize> =
            (0..sheet.width()).filter(|&at| !has_gaps || !text(at).is_empty()).collect();
        let first = all.iter().take_while(is_named).count();
        let last = all.len() - all[first..].iter().rev().take_while(is_named).count();
        let mut headings = match &all[first..last] {
            [] => Headings::default(),
            places => on_part(sheet, places, scale)?,
        };
        let name =
            |&at: &usize| Column::named(if text(at).is_empty() { "result" } else { text(at) }, at);
        headings.columns.extend(all[..first].iter().chain(&all[last..]).map(name));
        Some(Headings { terrain: terrain.into(), ..headings })
    }

    pub fn each_column(&mut self) -> impl Iterator<Item = &mut Column> {
        self.columns.iter_mut().chain(self.otherwise.iter_mut().flatten())
    }

    /// Whether strengths can pick any of them.
    pub fn has_scale(&self) -> bool {
        self.columns.iter().any(|column| column.sort != Sort::Name)
    }

    /// Whether they were taken for odds, but are lone numbers such as `½` and `2`.
    pub fn may_be_numbers(&self) -> bool {
        self.measure == Some(Measure::Odds) && self.otherwise.is_some() && !self.has_sides
    }

    /// Those that strengths pick among, if they can be read as `measure`.
    pub fn scale(&self, measure: Measure) -> Option<Columns> {
        let own = || self.columns.iter().filter(|own| own.sort != Sort::Name).cloned().collect();
        let is_mixed = self.columns.iter().any(|column| column.sort == Sort::Difference);
        let measure =
            if is_mixed && measure == Measure::Difference { Measure::Odds } else { measure };
        let is_as_read = (self.measure == Some(Measure::Odds)) == (measure == Measure::Odds);
        let all = match &self.otherwise {
            _ if is_as_read || !self.has_scale() => own(),
            Some(columns) => columns.clone(),
            // Ranges such as `1.5-1.9` are ratios to 1.
            None => (self.measure.is_none() && self.columns[0].from > Fraction::ZERO).then(own)?,
        };
        Some(Columns { measure, all })
    }

    fn of(measure: Option<Measure>, columns: Vec<Column>) -> Headings {
        Headings { measure, columns, ..Headings::default() }
    }
}

/// What `read` makes of the headings at `places`.
fn on_part(
    sheet: &Sheet,
    places: &[usize],
    read: fn(&Sheet) -> Option<Headings>,
) -> Option<Headings> {
    let part = sheet.part(places);
    let headings = read(&part);
    sheet.take_in(part);
    let mut headings = headings?;
    headings.each_column().for_each(|column| column.at = places[column.at]);
    Some(headings)
}

fn texts(sheet: &Sheet) -> impl Iterator<Item = &str> + Clone {
    (0..sheet.width()).map(|at| sheet.heading(Along::Columns, at))
}

/// The first reading that is sound; or else the faults of the likeliest.
fn scale(sheet: &Sheet) -> Option<Headings> {
    let all: Vec<usize> = (0..sheet.width()).collect();
    let is_signed = |text: &str| text == "0" || Limit::split(text).1.starts_with(['-', '+']);
    let is_mixed = texts(sheet).any(is_signed) && all.iter().any(|&at| is_odds(sheet, at));
    let is_sound = |read: fn(&Sheet) -> Option<Headings>| read(&sheet.part(&all)).is_some();
    let has_odds = |&at: &usize| is_odds(sheet, at) && sheet.ranges_over(at).is_empty();
    match [of_one_sort, with_fractions].into_iter().find(|&read| is_sound(read)) {
        Some(read) => read(sheet),
        None if is_mixed && (is_sound(mixed) || all.iter().any(has_odds)) => mixed(sheet),
        None => of_one_sort(sheet),
    }
}

/// All odds, or all whole numbers and ranges.
fn of_one_sort(sheet: &Sheet) -> Option<Headings> {
    let typed: Option<Vec<Odds>> = texts(sheet).map(Odds::parse).collect();
    let has = |test: fn(&Odds) -> bool| {
        typed.iter().flatten().any(|odds| odds.attack == 1000 && test(odds))
    };
    // `1-2` beside a lone `1` is no range.
    let read = match has(|odds| odds.defense == 1000) && has(|odds| odds.defense > 1000) {
        true => table::Columns::Odds(sheet.odds(Along::Columns)?),
        false => sheet.combat_columns()?,
    };
    Some(match read {
        table::Columns::Odds(bands) => {
            let all: Vec<usize> = (0..sheet.width()).collect();
            let numbers =
                numbers(&sheet.part(&all)).filter(|_| !all.iter().any(|&at| is_dated(sheet, at)));
            let columns = odds_columns(sheet, &bands)?;
            let has_sides = texts(sheet).any(|text| text.ends_with("/1"));
            Headings { otherwise: numbers, has_sides, ..Headings::of(Some(Measure::Odds), columns) }
        }
        table::Columns::Spans(basis, bands) => {
            let measure = basis.map(Measure::of);
            let odds =
                typed.map(|all| bands.iter().map(|b| (all[b.index], b.index)).collect::<Vec<_>>());
            let odds = odds.filter(|odds| odds.is_sorted_by(|a, b| a.0.compare(&b.0).is_lt()));
            let as_odds = odds.map(|odds| {
                odds.iter().map(|&(odds, at)| Column::of_odds([odds; 2], at)).collect()
            });
            Headings {
                otherwise: as_odds,
                ..Headings::of(measure, span_columns(sheet, &bands, measure))
            }
        }
    })
}

fn is_dated(sheet: &Sheet, at: usize) -> bool {
    sheet.date_over(at).is_some()
}

fn span_columns(
    sheet: &Sheet,
    bands: &[table::Band<Span>],
    measure: Option<Measure>,
) -> Vec<Column> {
    let limit = |at| Limit::split(sheet.heading(Along::Columns, at)).0;
    bands.iter().map(|b| Column::of_span(b.value, limit(b.index), measure, b.index)).collect()
}

fn odds_columns(sheet: &Sheet, bands: &[table::Band<Odds>]) -> Option<Vec<Column>> {
    let text = |at| sheet.heading(Along::Columns, at);
    let all_have_plus = bands.len() > 2 && bands.iter().all(|b| b.value.limit == Limit::OrMore);
    let mut columns: Vec<Column> = Vec::new();
    for band in bands {
        let two = Odds::parse_two(text(band.index)).filter(|two| two[0] == band.value);
        let mut odds =
            two.filter(|_| Odds::parse(text(band.index)).is_none()).unwrap_or([band.value; 2]);
        // A first column of `1:4+` is for 4 defenders or more.
        let is_worse = odds[0].attack < odds[0].defense && text(band.index).ends_with('+');
        if columns.is_empty() && is_worse && !all_have_plus {
            odds.iter_mut()
                .filter(|own| own.limit == Limit::OrMore)
                .for_each(|own| own.limit = Limit::OrLess);
        }
        let column = Column::of_odds(odds, band.index);
        if let Some(before) =
            columns.last().filter(|own| own.from < own.to && own.to >= column.from)
        {
            let cause =
                format!("the columns `{}` and `{}` overlap", before.heading, column.heading);
            sheet.refuse_heading(
                Along::Columns,
                band.index,
                cause,
                "give each odds once, in order",
            );
            return None;
        }
        columns.push(column);
    }
    Some(columns)
}

/// Whether a heading has two sides, and no sign before it.
fn is_odds(sheet: &Sheet, at: usize) -> bool {
    let text = sheet.heading(Along::Columns, at);
    let bare = Limit::split(text).1;
    let has_sides = bare.contains([':', '-', 'x', '×']) || bare.contains("to");
    !bare.starts_with(['-', '+']) && (has_sides || is_dated(sheet, at))
}

/// Differences, with odds on one side of them or on both.
fn mixed(sheet: &Sheet) -> Option<Headings> {
    let all: Vec<usize> = (0..sheet.width()).collect();
    let first = all.iter().take_while(|&&at| is_odds(sheet, at)).count();
    let last = all.len() - all[first..].iter().rev().take_while(|&&at| is_odds(sheet, at)).count();
    let differences = on_part(sheet, &all[first..last], |part| {
        let bands = part.spans(Along::Columns, Scale::Thresholds)?;
        Some(Headings::of(None, span_columns(part, &bands, Some(Measure::Difference))))
    });
    let odds = on_part(sheet, &[&all[..first], &all[last..]].concat(), |part| {
        Some(Headings::of(None, odds_columns(part, &part.odds(Along::Columns)?)?))
    });
    let (differences, odds) = (differences?.columns, odds?.columns);
    let is_reversed = differences.first()?.at > differences.last()?.at;
    let mut columns: Vec<Column> = differences
        .into_iter()
        .map(|own| Column { sort: Sort::Difference, ..own })
        .chain(odds)
        .collect();
    columns.sort_by_key(|column| if is_reversed { all.len() - column.at } else { column.at });
    let odds: Vec<&Column> = columns.iter().filter(|column| column.sort == Sort::Odds).collect();
    if let Some(pair) = odds.windows(2).find(|pair| pair[0].from > pair[1].from) {
        let cause = "the odds fall where the differences rise";
        sheet.refuse_heading(Along::Columns, pair[1].at, cause, "give them all in one order");
        return None;
    }
    Some(Headings::of(Some(Measure::Odds), columns))
}

fn with_fractions(sheet: &Sheet) -> Option<Headings> {
    let columns = numbers(sheet)?;
    let has_fraction = |own: &Column| !own.from.is_integer() || !own.to.is_integer();
    let is_percent = texts(sheet).any(|text| text.contains('%'));
    let measure = is_percent.then_some(Measure::Percent);
    columns.iter().any(has_fraction).then(|| Headings::of(measure, columns))
}

/// Numbers and ranges that need not be whole, in either order. It keeps no fault.
fn numbers(sheet: &Sheet) -> Option<Vec<Column>> {
    let in_order = |places: &mut dyn Iterator<Item = usize>| {
        let mut columns: Vec<Column> = Vec::new();
        for at in places {
            let follows = |own: &Column| {
                columns.last().is_none_or(|before| {
                    let may_touch = before.limit == Limit::Under || own.limit == Limit::Over;
                    before.to < own.from || may_touch && before.to == own.from
                })
            };
            columns.push(number_readings(sheet, at).into_iter().find(follows)?);
        }
        let has_ranges = columns.iter().any(|column| column.from < column.to);
        let has_gap = columns.windows(2).any(|pair| pair[1].from - pair[0].to > Fraction::ONE);
        (!has_ranges || !has_gap).then_some(columns)
    };
    let places = || 0..sheet.width();
    let columns = in_order(&mut places()).or_else(|| in_order(&mut places().rev()))?;
    for column in columns.iter().filter(|column| is_dated(sheet, column.at)) {
        sheet.recover_heading(column.at, &column.heading);
    }
    Some(columns)
}

/// `1/2` is a half before it is a range, and so is a date that was made of it.
fn number_readings(sheet: &Sheet, at: usize) -> Vec<Column> {
    let text = sheet.heading(Along::Columns, at);
    let (limit, bare) = Limit::split(text);
    let range = || {
        let (from, to) = bare.split_once("to").or_else(|| bare.split_once('-'))?;
        Some([fraction(from.trim())?, fraction(to.trim())?]).filter(|[from, to]| from < to)
    };
    let typed = match sheet.date_over(at) {
        Some(Span { from: 1, to }) => Some([Fraction::new(1, to.into()); 2]),
        Some(_) => None,
        None => fraction(bare.trim()).map(|number| [number; 2]).or_else(range),
    };
    let typed = typed.map(|ends| Column::of_numbers(ends, limit, at));
    let spans =
        sheet.ranges_over(at).into_iter().map(|span| Column::of_span(span, limit, None, at));
    typed.into_iter().chain(spans).collect()
}
