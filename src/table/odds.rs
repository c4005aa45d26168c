//! Odds as tables print them: `1-2`, `3:2`, `1.5:1`, `1 to 2`, `6-1+`.

use std::cmp::Ordering;
use std::fmt;

use super::fraction::{Fraction, approximate, fraction};
use super::span::{Limit, has_number};

/// `attack` to `defense`, both in thousandths and above 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Odds {
    pub attack: i64,
    pub defense: i64,
    pub limit: Limit,
}

impl Odds {
    /// Reads text that has been through [`clean`](super::clean). A lone number is that to 1.
    pub fn parse(text: &str) -> Option<Odds> {
        has_number(text).then_some(())?;
        // `4+:1` is `4:1+`.
        let inside = ["+:", "+-", "+ :", "+ -", "+ to"].iter().find_map(|mark| text.find(mark));
        let moved = inside.map(|at| format!("{}{}+", &text[..at], &text[at + 1..]));
        let (limit, rest) = Limit::split(moved.as_deref().unwrap_or(text));
        let rest = rest.trim_matches(['x', '×']);
        let sides = ["to", ":", "-", "/"].iter().find_map(|word| rest.split_once(word));
        let (attack, defense) = sides.unwrap_or((rest, "1"));
        Some(Odds { attack: thousandths(attack)?, defense: thousandths(defense)?, limit })
    }

    /// The worse and the better of a heading that has two: `2-1, 3-1`, `2:1-3:1`, `2-3:1`.
    pub fn parse_two(text: &str) -> Option<[Odds; 2]> {
        has_number(text).then_some(())?;
        let whole = |text: &str| {
            let has_sides =
                text.trim().trim_matches('-').contains([':', '-']) || text.contains("to");
            Odds::parse(text.trim()).filter(|_| has_sides)
        };
        let split = |(at, word): (usize, &str)| {
            let (first, second) = (&text[..at], &text[at + word.len()..]);
            // The side that the two have in common may be printed once.
            let (first, second) = match (first.split_once(':'), second.split_once(':')) {
                (None, Some((_, defense))) => {
                    (format!("{first}:{}", defense.trim_end_matches('+')), second.into())
                }
                (Some((attack, _)), None) => (first.into(), format!("{attack}:{second}")),
                _ => (first.to_owned(), second.to_owned()),
            };
            whole(&first).zip(whole(&second))
        };
        // The rest of `1:3 (-2)` or `1:3 -2` is a modifier.
        let is_signed = |(at, _): (usize, &str)| !text[at + 2..].starts_with(' ');
        if text.contains('(') || text.match_indices(" -").any(is_signed) {
            return None;
        }
        let words = [",", ";", "/", "&", " or ", " and ", " to ", "-", " "];
        let (a, b) = words.iter().find_map(|word| text.match_indices(word).find_map(split))?;
        Some(if a.compare(&b).is_le() { [a, b] } else { [b, a] })
    }

    pub fn ratio(self) -> Fraction {
        Fraction::new(self.attack.into(), self.defense.into())
    }

    /// Worse odds first. Of equal ratios, `under 1:1` comes before `1:1`.
    pub fn compare(&self, other: &Odds) -> Ordering {
        let strict = |limit| match limit {
            Limit::OrLess | Limit::OrMore => Limit::Exactly,
            other => other,
        };
        let ratio = (self.attack * other.defense).cmp(&(other.attack * self.defense));
        ratio.then(strict(self.limit).cmp(&strict(other.limit)))
    }
}

fn thousandths(text: &str) -> Option<i64> {
    let text = text.replace(',', ".");
    let plain = text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let number = if plain { text.parse().ok()? } else { approximate(fraction(&text)?) };
    (0.001..=1000.0).contains(&number).then(|| (number * 1000.0).round() as i64)
}

impl fmt::Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (attack, defense) = (self.attack as f64 / 1000.0, self.defense as f64 / 1000.0);
        f.write_str(&self.limit.around(&format!("{attack}:{defense}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printed_form_is_read() {
        for (text, read) in [
            ("1-2", "1:2"),
            ("3 : 2", "3:2"),
            ("1,5:1", "1.5:1"),
            ("1½-1", "1.5:1"),
            ("1 to 2", "1:2"),
            ("6-1+", "6:1+"),
            ("5:1 or more", "5:1+"),
            ("<1:1", "under 1:1"),
            ("4+:1", "4:1+"),
            ("3x", "3:1"),
        ] {
            assert_eq!(Odds::parse(text).unwrap().to_string(), read);
        }
        assert_eq!(["1:0", "-1", "1:2:3", "inf"].map(Odds::parse), [None; 4]);
    }

    #[test]
    fn a_heading_may_have_two() {
        for text in ["2-1, 3-1", "3:1/2:1", "2:1-3:1", "2 to 1 or 3 to 1", "2-1 3-1", "2-3:1"] {
            assert_eq!(Odds::parse_two(text).unwrap().map(|odds| odds.to_string()), ["2:1", "3:1"]);
        }
        assert_eq!(Odds::parse_two("1:3-4").unwrap().map(|odds| odds.to_string()), ["1:4", "1:3"]);
        assert_eq!(
            ["2-1", "2:1", "1,2", "1-2-3", "1:3 (-2)", "1:3 -2"].map(Odds::parse_two),
            [None; 6]
        );
    }
}
