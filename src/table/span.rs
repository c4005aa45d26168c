//! Whole numbers and ranges of them as tables print them: `[7]`, `66%-99%`, `+2,3`, `9+`.

use std::fmt;

/// No heading or cell is larger, of either sign.
const LARGEST: i64 = 1_000_000;

/// The words or signs around a heading's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Under,
    OrLess,
    Exactly,
    OrMore,
    Over,
}

impl Limit {
    /// A heading with this limit on `number`.
    pub fn around(self, number: &str) -> String {
        match self {
            Limit::Under => format!("under {number}"),
            Limit::OrLess => format!("{number} or less"),
            Limit::Exactly => number.to_owned(),
            Limit::OrMore => format!("{number}+"),
            Limit::Over => format!("over {number}"),
        }
    }

    /// The limit, and the rest of a heading in lower case with no spaces, brackets or units.
    pub fn split(heading: &str) -> (Limit, String) {
        use Limit::*;
        const BEFORE: [(Limit, &[&str]); 4] = [
            (OrLess, &["<=", "=<", "upto", "atmost"]),
            (OrMore, &[">=", "=>", "atleast"]),
            (Under, &["<", "under", "below", "lessthan", "worsethan"]),
            (Over, &[">", "over", "above", "morethan", "greaterthan", "betterthan"]),
        ];
        const AFTER: [(Limit, &[&str]); 2] = [
            (OrLess, &["less", "lower", "fewer", "under", "below", "worse", "-"]),
            (OrMore, &["more", "higher", "greater", "over", "above", "better", "up", "plus", "+"]),
        ];
        let mut text = heading.to_lowercase();
        if text.contains('p') {
            text = text.replace("sps", "").replace("sp", "");
        }
        // Two numbers with only a space between them are not one.
        let words: Vec<&str> = text.split(' ').collect();
        let digit = |c: char| c.is_ascii_digit();
        if !words.windows(2).any(|pair| pair[0].ends_with(digit) && pair[1].starts_with(digit)) {
            text.retain(|c| !" []()%*†‡".contains(c));
        }
        for (limit, words) in BEFORE {
            if let Some(rest) = words.iter().find_map(|word| text.strip_prefix(word)) {
                return (limit, rest.to_owned());
            }
        }
        for (limit, words) in AFTER {
            if let Some(rest) = words.iter().find_map(|word| text.strip_suffix(word)) {
                let bare = ["or", "and", "&"].iter().find_map(|word| rest.strip_suffix(word));
                return (limit, bare.unwrap_or(rest).to_owned());
            }
        }
        (Exactly, text)
    }
}

/// Finding a table tries most of its cells as headings, and this rules most of those out at once.
pub(super) fn has_number(text: &str) -> bool {
    text.contains(char::is_numeric)
}

/// Reads `7`, `+3`, `-2`, `7.0` and `7E+00`.
pub fn whole(text: &str) -> Option<i64> {
    // `1.000` is a thousand to some and one to others.
    let bare = [".0", ".00"].iter().find_map(|zeros| text.strip_suffix(zeros)).unwrap_or(text);
    let scientific = || {
        let number: f64 = text.parse().ok().filter(|_| text.to_lowercase().contains("e+"))?;
        (number.fract() == 0.0).then_some(number as i64)
    };
    bare.parse().ok().or_else(scientific).filter(|number| (-LARGEST..=LARGEST).contains(number))
}

/// The numbers `from..=to`. An open end is `i64::MIN` or `i64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub from: i64,
    pub to: i64,
}

impl Span {
    pub const fn one(number: i64) -> Span {
        Span { from: number, to: number }
    }

    /// Reads text that has been through [`clean`](super::clean).
    pub fn parse(text: &str) -> Option<Span> {
        if let Some(number) = whole(text) {
            return Some(Span::one(number));
        }
        has_number(text).then_some(())?;
        let (limit, rest) = Limit::split(text);
        let Span { from, to } = closed(&rest)?;
        Some(match limit {
            Limit::Exactly => Span { from, to },
            Limit::OrLess => Span { from: i64::MIN, to },
            Limit::OrMore => Span { from, to: i64::MAX },
            Limit::Under => Span { from: i64::MIN, to: from - 1 },
            Limit::Over => Span { from: to + 1, to: i64::MAX },
        })
    }

    pub fn contains(self, number: i64) -> bool {
        (self.from..=self.to).contains(&number)
    }

    /// The numbers that are printed: an open end is drawn in to the other.
    pub fn printed(self) -> Span {
        match (self.from, self.to) {
            (i64::MIN, only) | (only, i64::MAX) => Span::one(only),
            _ => self,
        }
    }
}

fn closed(text: &str) -> Option<Span> {
    // A spreadsheet with decimal commas keeps `1,2` as the number 1.2.
    let listed =
        || list(&text.replace("or", ",").replace("and", ",").replace(['&', '/', '.'], ","));
    let thousands = || {
        let (high, low) = text.split_once(',').filter(|(_, low)| low.len() == 3)?;
        whole(&[high, low].concat()).map(Span::one)
    };
    whole(text).map(Span::one).or_else(|| range(text)).or_else(listed).or_else(thousands)
}

fn range(text: &str) -> Option<Span> {
    let (first, second) = ["through", "thru", "to", "...", "..", "~"]
        .iter()
        .find_map(|word| text.split_once(word))
        .or_else(|| {
            let (dash, _) = text.match_indices('-').find(|&(at, _)| at > 0)?;
            Some((&text[..dash], &text[dash + 1..]))
        })?;
    // Percentile dice show 100 as 00.
    let (from, to) = (whole(first)?, if second == "00" { 100 } else { whole(second)? });
    // `-1 to -3` counts away from 0, but `3-1` is odds.
    (from <= to || to < 0 && from <= 0).then_some(Span { from: from.min(to), to: from.max(to) })
}

/// Numbers that follow one another, or the two ends of a signed range: `+6,8`. In `-4,3` the sign
/// is printed once for both.
fn list(text: &str) -> Option<Span> {
    let mut numbers = Vec::new();
    for item in text.split(',') {
        // The end of `1,000`.
        if item.len() > 1 && item.starts_with('0') {
            return None;
        }
        let carried = text.starts_with('-') && !item.starts_with(['-', '+']);
        numbers.push(if carried { -whole(item)? } else { whole(item)? });
    }
    numbers.sort_unstable();
    let span = Span { from: *numbers.first()?, to: *numbers.last()? };
    let are_ends = numbers.len() == 2 && text.starts_with(['+', '-']) && span.to - span.from < 100;
    (are_ends || numbers.windows(2).all(|pair| pair[0] + 1 == pair[1])).then_some(span)
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.from, self.to) {
            (i64::MIN, to) => write!(f, "{to} or less"),
            (from, i64::MAX) => write!(f, "{from}+"),
            (from, to) if from == to => write!(f, "{from}"),
            (from @ ..0, to) => write!(f, "{from} to {to}"),
            (from, to) => write!(f, "{from}-{to}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::clean;

    #[test]
    fn every_printed_form_is_read() {
        let (min, max) = (i64::MIN, i64::MAX);
        for (text, from, to) in [
            ("[7]", 7, 7),
            ("7.0", 7, 7),
            ("66% – 99%", 66, 99),
            ("≥400%", 400, max),
            ("400%+", 400, max),
            (">6", 7, max),
            ("7 OR MORE", 7, max),
            ("−2 or less", min, -2),
            ("<1", min, 0),
            ("0-", min, 0),
            ("+2,3", 2, 3),
            ("-4,3", -4, -3),
            ("-1,0", -1, 0),
            ("1 or 2", 1, 2),
            ("-1 to -3", -3, -1),
            ("-3--1", -3, -1),
            ("91-00", 91, 100),
            ("1,000+", 1000, max),
        ] {
            assert_eq!(Span::parse(&clean(text)), Some(Span { from, to }), "{text}");
        }
    }

    #[test]
    fn what_is_no_range_is_refused() {
        for text in ["", "-", "1,3", "3-1", "2O", "1 2", "1.5", "1.000", "9 or mor", "99999999999"]
        {
            assert_eq!(Span::parse(text), None, "{text}");
        }
    }
}
