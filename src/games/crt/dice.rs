//! The dice that are rolled on a table.

use std::collections::BTreeMap;
use std::fmt;

use crate::games::d66;
use crate::model::{Builder, Die, Fault, Play, Slot, grouped};
use crate::scenario::Node;
use crate::table::{Fraction, Span, clean};

pub const FORM: &str = "NdM, such as 2d6 or 1d10; d66; or d0-9";
pub const KEEPING: &str = "the highest or lowest of several, such as 2d6kh1 or 3d6kl2";
const MOST: u8 = 20;
/// Different sets of faces that may be kept. The engines tell them all apart.
const MOST_HANDS: u64 = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dice {
    /// Added up. On a die that counts from zero, the highest face is the 0.
    Sum {
        count: u8,
        sides: u8,
        from_zero: bool,
        keep: Option<Keep>,
    },
    D66,
}

/// Only this many dice count: the highest, or the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keep {
    count: u8,
    highest: bool,
}

impl Keep {
    /// What is kept once one more die is rolled, lowest first.
    fn with(self, mut kept: Vec<i64>, value: i64) -> Vec<i64> {
        kept.insert(kept.partition_point(|&own| own < value), value);
        if kept.len() > self.count.into() {
            kept.remove(if self.highest { 0 } else { kept.len() - 1 });
        }
        kept
    }
}

impl Dice {
    pub const fn d6(count: u8) -> Dice {
        Dice::Sum { count, sides: 6, from_zero: false, keep: None }
    }

    pub const fn one(sides: u8, from_zero: bool) -> Dice {
        Dice::Sum { count: 1, sides, from_zero, keep: None }
    }

    /// A d6, if none are given.
    pub fn read(node: Option<&Node>) -> Result<Dice, Fault> {
        let Some(node) = node else { return Ok(Dice::d6(1)) };
        Dice::parse(&node.to_string()).ok_or_else(|| {
            let cure = match node.to_string().contains(['k', 'K']) {
                true => format!(
                    "write {KEEPING}: up to {MOST} dice, of which those kept can fall in at most {} \
                     ways",
                    grouped(MOST_HANDS)
                ),
                false => format!("write {FORM}: up to {MOST} dice of 2 to 255 sides"),
            };
            node.fault(format!("cannot read `{node}` as dice"), cure)
        })
    }

    pub fn parse(text: &str) -> Option<Dice> {
        let text = clean(text).to_lowercase().replace(' ', "").replace("d%", "d100");
        let (text, keep) = text.split_once('k').map_or((&*text, None), |(a, b)| (a, Some(b)));
        let (count, faces) = text.split_once('d')?;
        let or_one =
            |count: &str| if count.is_empty() { Some(1) } else { count.parse::<u8>().ok() };
        let count = or_one(count)?;
        let (lowest, highest) = faces.split_once('-').unwrap_or(("1", faces));
        let from_zero = lowest.parse::<u8>().ok().filter(|&lowest| lowest <= 1)? == 0;
        let sides = highest.parse::<u8>().ok()?.checked_add(from_zero.into())?;
        let keep = match keep {
            None => None,
            Some(rest) => {
                let kept = or_one(rest.strip_prefix(['h', 'l'])?)
                    .filter(|kept| (1..=count).contains(kept))?;
                let hands = (1..=u64::from(kept)).try_fold(1, |ways, die| {
                    Some(ways * (u64::from(sides) + die - 1) / die)
                        .filter(|&ways| ways <= MOST_HANDS)
                });
                hands.filter(|_| faces != "66")?;
                (kept < count).then_some(Keep { count: kept, highest: rest.starts_with('h') })
            }
        };
        match (count, sides) {
            _ if faces == "66" => (count == 1).then_some(Dice::D66),
            (1..=MOST, 2..) => Some(Dice::Sum { count, sides, from_zero, keep }),
            _ => None,
        }
    }

    /// The sides of each die.
    fn each(self) -> Vec<u8> {
        match self {
            Dice::Sum { count, sides, .. } => vec![sides; count.into()],
            Dice::D66 => vec![6, 6],
        }
    }

    fn keep(self) -> Option<Keep> {
        match self {
            Dice::Sum { keep, .. } => keep,
            Dice::D66 => None,
        }
    }

    /// What a face of the die at `index` adds to the total, to which modifiers are added too.
    fn adds(self, index: usize, face: i64) -> i64 {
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

    /// From the lowest unmodified roll to the highest.
    pub fn rolls(self) -> Span {
        let Dice::Sum { count, sides, from_zero, keep } = self else {
            return Span { from: 11, to: 66 };
        };
        let (count, lowest) =
            (i64::from(keep.map_or(count, |keep| keep.count)), i64::from(!from_zero));
        Span { from: count * lowest, to: count * (i64::from(sides) - 1 + lowest) }
    }

    /// Each unmodified total, rising, with its chance.
    pub fn totals(self) -> Vec<(i64, f64)> {
        let mut hands = BTreeMap::from([(Vec::new(), 1.0)]);
        for (index, sides) in self.each().into_iter().enumerate() {
            for (hand, chance) in std::mem::take(&mut hands) {
                for value in (1..=sides).map(|face| self.adds(index, face.into())) {
                    let next = match self.keep() {
                        Some(keep) => keep.with(hand.clone(), value),
                        None => vec![hand.iter().sum::<i64>() + value],
                    };
                    *hands.entry(next).or_insert(0.0) += chance / f64::from(sides);
                }
            }
        }
        let mut totals = BTreeMap::new();
        for (hand, chance) in hands {
            *totals.entry(hand.iter().sum()).or_insert(0.0) += chance;
        }
        totals.into_iter().collect()
    }

    /// Writes the phases that roll them and add the result to `total`, unless `needs` is empty.
    /// A die to a phase: together, the engines would try every combination of their faces.
    pub fn write(self, purpose: &str, total: Slot, needs: Option<Slot>, plan: &mut Builder) {
        let held: Vec<Slot> =
            (0..self.keep().map_or(0, |keep| keep.count)).map(|_| plan.scratch()).collect();
        let each = self.each();
        for (index, &sides) in each.iter().enumerate() {
            let (die, held) = (plan.die(sides, nth(purpose, index)), held.clone());
            let is_last = index + 1 == each.len();
            let phase = plan.phase().needs(needs).updates(held.clone()).changes([total]);
            phase.rolls([die]).rule(move |play| {
                let value = self.adds(index, play.roll(die));
                let Some(keep) = self.keep() else { return play.add(total, value) };
                let before = held.iter().take(index).map(|&slot| play.get(slot)).collect();
                for (&slot, value) in held.iter().zip(keep.with(before, value)) {
                    play.set(slot, if is_last { 0 } else { value });
                    play.add(total, if is_last { value } else { 0 });
                }
            });
        }
    }
}

fn nth(purpose: &str, index: usize) -> String {
    if index == 0 { purpose.to_owned() } else { format!("{purpose} {}", index + 1) }
}

/// The d100s that settle a chance.
#[derive(Clone, Default)]
pub struct Percentile(pub Vec<Die>);

impl Percentile {
    /// One die will do for `whole_percents`. Seven match any fraction to within 1e-14.
    pub fn new(purpose: &str, whole_percents: bool, plan: &mut Builder) -> Percentile {
        let count = if whole_percents { 1 } else { 7 };
        Percentile((0..count).map(|at| plan.die(100, nth(purpose, at))).collect())
    }

    /// Rolls against each pair of the chance's decimals in turn, until one settles it.
    pub fn happens(&self, chance: Fraction, play: &mut Play) -> bool {
        let (mut rest, under) = chance.into_raw();
        for &die in &self.0 {
            let digits = (100 * rest / under) as i64;
            rest = 100 * rest % under;
            match play.band(die, &[digits, digits + 1]) {
                0 => return true,
                1 if rest > 0 => {}
                _ => return false,
            }
        }
        false
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Dice::Sum { count: 1, sides, from_zero: true, .. } => write!(f, "d0-{}", sides - 1),
            Dice::Sum { count, sides, from_zero: true, .. } => write!(f, "{count}d0-{}", sides - 1),
            Dice::Sum { count, sides, .. } => write!(f, "{count}d{sides}"),
            Dice::D66 => f.write_str("d66"),
        }?;
        self.keep().map_or(Ok(()), |Keep { count, highest }| {
            write!(f, "k{}{count}", if highest { 'h' } else { 'l' })
        })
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
            ("2D6 KH", "2d6kh1"),
            ("3d0-9kl2", "3d0-9kl2"),
            ("2d6kh2", "2d6"),
        ] {
            assert_eq!(Dice::parse(text).unwrap().to_string(), read);
        }
        let bad = ["6", "0d6", "d1", "2d66", "21d6", "d256", "d0-255", "d2-9", "2d6+1"];
        assert_eq!(bad.map(Dice::parse), [None; 9]);
        assert_eq!(
            ["2d6kh3", "2d6kh0", "2d6k1", "d66kh1", "20d20kh10"].map(Dice::parse),
            [None; 5]
        );
    }
}
