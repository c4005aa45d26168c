//! Two turns a month.

use std::fmt;

use crate::model::{Fault, canonical, nearest, stored_enum};
use crate::scenario::Node;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const TURNS_A_YEAR: i64 = 24;

/// A turn of the year, from 0 for early January.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date(i64);

stored_enum! {
    /// The parts of the year that any rule tells apart.
    pub enum Season { AprilToJuly, AugustToOctober, November, Winter }
}

impl Date {
    pub const LATE_APRIL: Date = Date(7);

    /// Reads `early November`. A month may be cut to three letters or more.
    pub fn read(node: &Node) -> Result<Date, Fault> {
        let text = node.text()?;
        let lower = canonical(&text);
        let words: Vec<&str> =
            lower.split([' ', '_', '.']).filter(|word| !word.is_empty()).collect();
        if let [half @ ("early" | "late"), month] = words[..]
            && month.len() >= 3
            && let Some(month) =
                MONTHS.iter().position(|name| name.to_lowercase().starts_with(month))
        {
            return Ok(Date(2 * month as i64 + i64::from(half == "late")));
        }
        let dates: Vec<String> = (0..TURNS_A_YEAR).map(|turn| Date(turn).to_string()).collect();
        let cure = match nearest(&text, &dates) {
            Some(date) => format!("did you mean `{date}`?"),
            None => "write \"early\" or \"late\", and a month: \"early November\"".to_owned(),
        };
        Err(node.fault(format!("unknown date `{text}`"), cure))
    }

    pub fn after(self, turns: i64) -> Date {
        Date((self.0 + turns) % TURNS_A_YEAR)
    }

    /// Turns until `date` next comes: none if that is now.
    pub fn until(self, date: Date) -> i64 {
        (date.0 - self.0).rem_euclid(TURNS_A_YEAR)
    }

    pub fn season(self) -> Season {
        match self.0 / 2 + 1 {
            4..=7 => Season::AprilToJuly,
            8..=10 => Season::AugustToOctober,
            11 => Season::November,
            _ => Season::Winter,
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half = if self.0 % 2 == 0 { "early" } else { "late" };
        write!(f, "{half} {}", MONTHS[self.0 as usize / 2])
    }
}
