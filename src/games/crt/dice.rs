//! The dice that a table is rolled on.

use std::fmt;

use crate::games::d66;
use crate::model::Fault;
use crate::scenario::Node;
use crate::table::clean;

pub const FORM: &str = "NdM, such as 2d6 or 1d10; d66; or d0-9";
const MOST: u8 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dice {
    /// Added up. On a die that counts from zero, the highest face is the 0.
    Sum {
        count: u8,
        sides: u8,
        from_zero: bool,
    },
    D66,
}

impl Dice {
    pub const fn d6(count: u8) -> Dice {
        Dice::Sum { count, sides: 6, from_zero: false }
    }

    pub fn read(node: &Node) -> Result<Dice, Fault> {
        Dice::parse(&node.to_string()).ok_or_else(|| {
            let cure = format!("write {FORM}: up to {MOST} dice of 2 to 255 sides");
            node.fault(format!("cannot read `{node}` as dice"), cure)
        })
    }

    fn parse(text: &str) -> Option<Dice> {
        let text = clean(text).to_lowercase().replace(' ', "").replace("d%", "d100");
        let (count, faces) = text.split_once('d')?;
        let count = if count.is_empty() { 1 } else { count.parse().ok()? };
        let (lowest, highest) = faces.split_once('-').unwrap_or(("1", faces));
        let from_zero = lowest.parse::<u8>().ok().filter(|&lowest| lowest <= 1)? == 0;
        let sides = highest.parse::<u8>().ok()?.checked_add(from_zero.into())?;
        match (count, sides) {
            _ if faces == "66" => (count == 1).then_some(Dice::D66),
            (1..=MOST, 2..) => Some(Dice::Sum { count, sides, from_zero }),
            _ => None,
        }
    }

    /// The sides of each die.
    pub fn each(self) -> Vec<u8> {
        match self {
            Dice::Sum { count, sides, .. } => vec![sides; count.into()],
            Dice::D66 => vec![6, 6],
        }
    }

    /// What a face of the die at `index` adds to the total, to which modifiers are added too.
    pub fn adds(self, index: usize, face: i64) -> i64 {
        match self {
            Dice::Sum { sides, from_zero: true, .. } => face % i64::from(sides),
            Dice::Sum { .. } => face,
            Dice::D66 if index == 0 => d66::place(face, 1),
            Dice::D66 => d66::place(1, face),
        }
    }

    /// The roll that a total stands for.
    pub fn roll(self, total: i64) -> i64 {
        if self == Dice::D66 { d66::roll(total) } else { total }
    }

    /// Each unmodified total, rising, with its chance.
    pub fn totals(self) -> Vec<(i64, f64)> {
        let mut chances = vec![1.0];
        for (index, sides) in self.each().into_iter().enumerate() {
            let amounts = || (1..=sides).map(|face| self.adds(index, face.into()) as usize);
            let mut next = vec![0.0; chances.len() + amounts().max().unwrap_or(0)];
            for (total, chance) in chances.iter().enumerate() {
                amounts().for_each(|amount| next[total + amount] += chance / f64::from(sides));
            }
            chances = next;
        }
        (0..).zip(chances).filter(|&(_, chance)| chance > 0.0).collect()
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Dice::Sum { count: 1, sides, from_zero: true } => write!(f, "d0-{}", sides - 1),
            Dice::Sum { count, sides, from_zero: true } => write!(f, "{count}d0-{}", sides - 1),
            Dice::Sum { count, sides, .. } => write!(f, "{count}d{sides}"),
            Dice::D66 => f.write_str("d66"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_read() {
        for (text, read) in [
            ("D6", "1d6"),
            ("2 d 6", "2d6"),
            ("1D66", "d66"),
            ("d0–9", "d0-9"),
            ("d00-99", "d0-99"),
            ("d1-10", "1d10"),
            ("d%", "1d100"),
        ] {
            assert_eq!(Dice::parse(text).unwrap().to_string(), read);
        }
        let bad = ["6", "0d6", "d1", "2d66", "21d6", "d256", "d0-255", "d2-9", "2d6+1"];
        assert_eq!(bad.map(Dice::parse), [None; 9]);
    }
}
