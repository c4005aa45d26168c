//! What spreadsheets make of `1-2`, `1/2`, `3:1` and `10 P`, and what may have been typed.

use super::span::Span;

/// How the spreadsheet that made a date read the two numbers typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The first number typed is [`Date::first`].
    AsKept,
    Swapped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    /// The month where the text tells it from the day; else the first number shown.
    first: i64,
    second: i64,
    /// Whether `first` is surely the month.
    month_first: bool,
    /// `10/35` is no day of October, so it becomes the first of October 1935.
    month_and_year: Option<(i64, i64)>,
    /// It is shown as `Oct-35`, which is only ever typed in that order.
    as_typed: bool,
}

impl Date {
    pub fn parse(text: &str) -> Option<Date> {
        if !(5..40).contains(&text.len()) {
            return None;
        }
        let lower = text.to_lowercase();
        let midnight = lower.find("00:00").or_else(|| lower.find(" 0:00"));
        let day = midnight.map_or(&*lower, |at| lower[..at].trim_end_matches(['t', ' ']));
        let parts: Vec<&str> =
            day.split(['-', '/', '.', ' ', ',']).filter(|p| !p.is_empty()).collect();
        let number = |part: &str| part.parse::<u16>().ok().map(i64::from);
        let date = |month: i64, day: i64, year: Option<i64>| Date {
            first: month,
            second: day,
            month_first: true,
            month_and_year: year.filter(|_| day == 1).map(|year| (month, year % 100)),
            as_typed: false,
        };
        let date = match parts[..] {
            [serial] if day == serial => {
                let serial = number(serial).filter(|serial| (40_000..60_000).contains(serial))?;
                let kind = calamine::ExcelDateTimeType::DateTime;
                let day = calamine::ExcelDateTime::new(serial as f64, kind, false);
                let (year, month, day, ..) = day.to_ymd_hms_milli();
                date(month.into(), day.into(), Some(year.into()))
            }
            [a, b] => match month(a) {
                Some(month) => Date { as_typed: true, ..date(month, number(b)? % 100, None) },
                None => date(month(b)?, number(a)?, None),
            },
            [year, m, day] if year.len() == 4 && month(year).is_none() => {
                date(number(m)?, number(day)?, Some(number(year)?))
            }
            [a, b, year] if matches!(year.len(), 2 | 4) => match (month(a), month(b)) {
                (Some(month), _) => date(month, number(b)?, Some(number(year)?)),
                (_, Some(month)) => date(month, number(a)?, Some(number(year)?)),
                _ if day.contains([',', ' ']) => return None,
                _ => {
                    let (first, second, year) = (number(a)?, number(b)?, number(year)? % 100);
                    let month_and_year = (first.min(second) == 1).then_some((first * second, year));
                    Date { first, second, month_first: false, month_and_year, as_typed: false }
                }
            },
            _ => return None,
        };
        let (low, high) = (date.first.min(date.second), date.first.max(date.second));
        ((0..=12).contains(&low) && high < 100).then_some(date)
    }

    /// As [`Date::parse`], for a cell that may hold words. `Dec 1` and `Out-2` stay words: when a
    /// spreadsheet writes two parts, it joins them with a sign and gives a second part two digits.
    pub fn in_cell(text: &str) -> Option<Date> {
        let is_written = match text.split_once(['-', '/', '.', ' ']) {
            Some((first, rest))
                if rest.trim_matches(['.', ' ', '-']).chars().all(char::is_alphanumeric) =>
            {
                let digits = rest.bytes().filter(u8::is_ascii_digit).count();
                let is_spaced = text[first.len()..].starts_with(' ');
                // German has `Okt 35` for a month and a year. No day is so large.
                let is_year = rest.parse().is_ok_and(|year: u16| year == 0 || year > 31);
                digits != 1 && (!is_spaced || is_year)
            }
            _ => true,
        };
        Date::parse(text).filter(|_| is_written)
    }

    /// How it was typed, in a spreadsheet that takes the month first or in one that does not.
    pub fn order(self, month_typed_first: bool) -> Option<Order> {
        let month_leads = self.month_first || self.second > 12;
        let order = if month_leads == month_typed_first { Order::AsKept } else { Order::Swapped };
        (month_leads || self.first > 12).then_some(order)
    }

    pub fn typed(self, order: Order) -> (i64, i64) {
        match order {
            Order::AsKept => (self.first, self.second),
            Order::Swapped => (self.second, self.first),
        }
    }

    /// Each pair that may have been typed, in a spreadsheet that is known to read in `order`.
    pub fn readings(self, order: Option<Order>) -> Vec<(i64, i64)> {
        let orders = match order {
            _ if self.as_typed => vec![Order::AsKept],
            Some(order) => vec![order],
            None => vec![Order::AsKept, Order::Swapped],
        };
        let mut pairs: Vec<_> = orders.into_iter().map(|order| self.typed(order)).collect();
        pairs.extend(self.month_and_year);
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Each range that may have been typed. A range rises, which settles the order.
    pub fn spans(self) -> Vec<Span> {
        let readings = Date { as_typed: false, ..self }.readings(None).into_iter();
        readings.filter(|(from, to)| from <= to).map(|(from, to)| Span { from, to }).collect()
    }
}

/// A month's number from its name or its usual short form, in English, German, French, Spanish,
/// Italian, Portuguese or Dutch.
fn month(name: &str) -> Option<i64> {
    const NAMES: [&str; 12] = [
        "jan january januar jän jänner janv janvier ene enero gen gennaio janeiro januari",
        "feb february februar fév févr février febrero febbraio fev fevereiro februari",
        "mar march mär märz mrz mars marzo março mrt maart",
        "apr april avr avril abr abril aprile",
        "may mai mayo mag maggio maio mei",
        "jun june juni juin junio giu giugno junho",
        "jul july juli juil juill juillet julio lug luglio julho",
        "aug august aoû août ago agosto augustus",
        "sep sept september septembre septiembre set settembre setembro",
        "oct october okt oktober octobre octubre ott ottobre out outubro",
        "nov november novembre noviembre novembro",
        "dec december dez dezember déc décembre dic diciembre dicembre dezembro",
    ];
    if !name.starts_with(char::is_alphabetic) {
        return None;
    }
    let found = NAMES.iter().position(|names| names.split(' ').any(|known| known == name));
    found.map(|place| place as i64 + 1)
}

/// A time of day or a duration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    hours: u32,
    minutes: u32,
    seconds: f64,
}

impl Time {
    /// `1:2` is not one: it needs no recovering.
    pub fn parse(text: &str) -> Option<Time> {
        let lower = text.to_lowercase().replace("a.m.", "am").replace("p.m.", "pm");
        if lower.starts_with("0.") && lower.len() > 6 {
            // A time whose format was cleared is a fraction of a day.
            let exact = lower.parse::<f64>().ok()? * 1440.0;
            let minutes =
                Some(exact.round() as u32).filter(|&m| (exact - f64::from(m)).abs() < 0.02)?;
            return Some(Time { hours: minutes / 60, minutes: minutes % 60, seconds: 0.0 });
        }
        let epoch = ["1899-12-30", "1899-12-31", "1900-01-00"];
        let rest = epoch.iter().find_map(|day| lower.strip_prefix(day)).unwrap_or(&lower);
        let half = [("am", 0), ("pm", 12)].into_iter().find(|(mark, _)| rest.ends_with(mark));
        let clock = rest.trim_start_matches(['t', ' ']).trim_end_matches(['a', 'p', 'm', ' ']);
        let (hours, minutes, seconds) = match clock.split(':').collect::<Vec<_>>()[..] {
            [h, m] if m.len() == 2 && (half.is_some() || m.starts_with('0')) => (h, m, "0"),
            [h, m, s] => (h, m, s),
            _ => return None,
        };
        let hours: u32 = hours.parse().ok()?;
        let hours = half.map_or(hours, |(_, added)| hours % 12 + added);
        Some(Time { hours, minutes: minutes.parse().ok()?, seconds: seconds.parse().ok()? })
    }

    /// The odds that were typed. `1:1.5` is taken for minutes and seconds.
    pub fn odds(self) -> Option<String> {
        match self {
            Time { hours, minutes, seconds: 0.0 } => Some(format!("{hours}:{minutes}")),
            Time { hours: 0, minutes, seconds } => Some(format!("{minutes}:{seconds}")),
            _ => None,
        }
    }

    /// The cell that was typed: `10 P` is taken for ten at night, and `2:1` for a time.
    pub fn cell(self) -> Option<String> {
        match self {
            Time { hours: hours @ 13..24, minutes: 0, seconds: 0.0 } => {
                Some(format!("{} P", hours - 12))
            }
            Time { minutes: 0, .. } => None,
            _ => self.odds(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_in_any_form_gives_back_its_two_numbers() {
        let forms = ["02-Mar", "Mar-02", "2. Mrz", "3/2/2026", "02.03.26", "2026-03-02", "46083"];
        for text in forms.into_iter().chain(["2026-03-02T00:00:00", "March 2, 2026"]) {
            assert_eq!(Date::parse(text).unwrap().spans(), [Span { from: 2, to: 3 }], "{text}");
        }
        assert_eq!(["1-2", "20 20", "10,11,12", "D2", "1r/0"].map(Date::parse), [None; 5]);
    }

    #[test]
    fn words_in_a_cell_are_no_date() {
        let words = ["Decisive 1", "Marginal-12", "Dec 1", "Mar-2", "2 Out", "Set 12", "March 2"];
        assert_eq!(words.map(Date::in_cell), [None; 7]);
        for text in ["2-Mar", "Mar-02", "02. Mrz", "02/mar", "2-févr.", "oct.-35", "Okt 35"] {
            assert!(Date::in_cell(text).is_some(), "{text}");
        }
    }

    #[test]
    fn a_time_in_any_form_gives_back_its_odds() {
        for text in ["03:01:00", "3:01", "3:01:00 AM", "1899-12-30 03:01:00", "0.125694444"] {
            assert_eq!(Time::parse(text).unwrap().odds().unwrap(), "3:1", "{text}");
        }
        assert_eq!(Time::parse("00:01:1.5").unwrap().odds().unwrap(), "1:1.5");
        for text in ["00:01:00", "0:01", "12:01:00 AM"] {
            assert_eq!(Time::parse(text).unwrap().cell().unwrap(), "0:1", "{text}");
        }
        assert_eq!(Time::parse("10:00 PM").unwrap().cell().unwrap(), "10 P");
        assert_eq!(["3:1", "1:10", "20"].map(Time::parse), [None; 3]);
    }
}
