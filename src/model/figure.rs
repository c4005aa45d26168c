//! Numbers in words, with only the digits that their error supports.

use std::fmt;

use super::words::{counted, grouped};

/// Exact probabilities that should add up to 1 may miss it by this much.
pub const ROUNDING: f64 = 1e-12;
/// Below this a chance is also given as "1 in N".
pub(super) const RARE: f64 = 0.01;
/// Below this a percentage has too many zeros to read.
const TINY: f64 = 1e-6;

/// Stands for a number with too many zeros to read.
const A_TRACE: &str = "a trace";

/// A mean, or a difference of means. It displays in full: `0.04% (1 in 2,500)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub value: f64,
    /// 0 if exact, and `None` if one trial leaves it unknown.
    pub std_error: Option<f64>,
    /// Shown as a percentage.
    pub is_chance: bool,
    /// The trials behind it; `None` if exact.
    pub trials: Option<u64>,
}

impl Figure {
    pub fn exact(value: f64, is_chance: bool) -> Self {
        Figure { value, std_error: Some(0.0), is_chance, trials: None }
    }

    /// A chance that was found in this many `trials`, or exactly.
    pub fn share(chance: f64, trials: Option<f64>) -> Self {
        let value = if chance > 1.0 - ROUNDING { 1.0 } else { chance };
        let std_error = Some(trials.map_or(0.0, |trials| (value * (1.0 - value) / trials).sqrt()));
        Figure { value, std_error, is_chance: true, trials: trials.map(|n| n.round() as u64) }
    }

    /// For a table's cell: `16.7%`, `0.04%`, `not seen`, `2.83`.
    pub fn short(&self) -> String {
        let (value, sampled) = (self.value, self.trials.is_some());
        match self.is_chance {
            true if value <= 0.0 => if sampled { "not seen" } else { "never" }.to_owned(),
            true if value >= 1.0 => if sampled { "every time" } else { "always" }.to_owned(),
            true if value < TINY => "almost never".to_owned(),
            true if value > 1.0 - TINY => "almost always".to_owned(),
            // Nearly always needs the digits that its opposite does.
            true if value > 0.999 => trimmed(100.0 * value, self.decimals(1.0 - value)) + "%",
            true => digits(100.0 * value, self.decimals(value.min(1.0 - value))) + "%",
            false => self.amount(value),
        }
    }

    /// `1 in 2,500`, for a chance of up to one in two.
    pub fn one_in(&self) -> Option<String> {
        const NAMES: [(f64, &str); 3] = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")];
        if !self.is_chance || self.value <= 0.0 || self.value > 0.5 + ROUNDING {
            return None;
        }
        let is_rough = self.std_error.is_none_or(|error| error > 0.1 * self.value);
        let number = 1.0 / self.value;
        let decimals = first_digit(number) + i32::from(!is_rough);
        let number = rounded(number, decimals);
        Some(match NAMES.iter().find(|&&(unit, _)| number >= unit) {
            _ if number >= 1e15 => "under 1 in 1,000 trillion".to_owned(),
            Some((unit, name)) => format!("1 in {} {name}", trimmed(number / unit, 1)),
            None => format!("1 in {}", trimmed(number, 1)),
        })
    }

    /// To follow a name: `is 16.7%`, `never happens`, `was not seen in 1,000 trials`.
    pub fn stated(&self) -> String {
        match self.trials {
            _ if !self.is_certain() => format!("is {self}"),
            Some(_) if self.value > 0.0 => format!("was seen {self}"),
            Some(_) => format!("was {self}"),
            None => format!("{self} happens"),
        }
    }

    /// Whether it is put in words, as a chance of 0 or 1 is.
    pub fn is_certain(&self) -> bool {
        self.is_chance && (self.value <= 0.0 || self.value >= 1.0)
    }

    /// With no more digits than another figure that has this `std_error`, so that the two compare
    /// at a glance. A small one keeps its own, having none to spare.
    pub fn beside(self, std_error: f64) -> Self {
        let is_small = self.value.abs() < if self.is_chance { RARE } else { 1.0 };
        let widen = |own: f64| if own > 0.0 && !is_small { own.max(std_error) } else { own };
        Figure { std_error: self.std_error.map(widen), ..self }
    }

    /// [`Figure::one_in`], where the chance is rare.
    pub fn rarity(&self) -> Option<String> {
        self.one_in().filter(|_| self.value < RARE)
    }

    /// As a difference, in percentage points for chances: `+16.7`, `-0.25`.
    pub fn signed(&self) -> String {
        let size = self.value.abs();
        let size = match self.is_chance {
            true if size < TINY => A_TRACE.to_owned(),
            true => digits(100.0 * size, self.decimals(size)),
            false => self.amount(size),
        };
        format!("{}{size}", if self.value < 0.0 { '-' } else { '+' })
    }

    /// As [`Figure::signed`], with its unit: `+16.7 points`.
    pub fn change(&self) -> String {
        self.signed() + if self.is_chance && self.value.abs() >= TINY { " points" } else { "" }
    }

    /// With as many more digits as it takes not to read as one of `bounds`.
    pub fn apart_from(&self, bounds: &[f64]) -> String {
        let (scale, unit) = self.unit();
        let reads_as_bound = |decimals: i32| {
            let shown = |number: f64| rounded(scale * number, decimals);
            bounds.iter().any(|&bound| bound != self.value && shown(bound) == shown(self.value))
        };
        let is_worded = self.is_chance && !(TINY..=1.0 - TINY).contains(&self.value);
        let usual = self.decimals(self.value.abs());
        match (usual..usual + 6).find(|&decimals| !reads_as_bound(decimals)) {
            Some(more) if more > usual && !is_worded => digits(scale * self.value, more) + unit,
            _ => self.to_string(),
        }
    }

    /// An interval around it, rounded outward: `4.9% to 5.2%`.
    pub fn range(&self, (low, high): (f64, f64)) -> String {
        let (scale, unit) = self.unit();
        let decimals = if high > low { first_digit(scale * (high - low) / 2.0) } else { 2 };
        let decimals = decimals.max(if self.is_chance { 0 } else { decimals });
        let step = 10_f64.powi(decimals);
        let low = digits((scale * low * step).floor() / step, decimals);
        let high = digits((scale * high * step).ceil() / step, decimals);
        format!("{low}{unit} to {high}{unit}")
    }

    /// A number that someone chose, such as a target: `5%`, `2.5`.
    pub fn given(&self) -> String {
        let (scale, unit) = self.unit();
        trimmed(scale * self.value, 10) + unit
    }

    pub(super) fn unit(&self) -> (f64, &'static str) {
        if self.is_chance { (100.0, "%") } else { (1.0, "") }
    }

    fn amount(&self, value: f64) -> String {
        if value.fract() == 0.0 && self.std_error.is_none_or(|error| error == 0.0) {
            digits(value, 0)
        } else if value != 0.0 && value.abs() < TINY {
            format!("{}{A_TRACE}", if value < 0.0 { "-" } else { "" })
        } else {
            digits(value, self.decimals(value.abs()))
        }
    }

    /// The last digit is worth at least a fifth of the interval's half-width, and is no finer
    /// than a glance needs. Something of this `size` never rounds to 0.
    pub(super) fn decimals(&self, size: f64) -> i32 {
        let scale = self.unit().0;
        let first = if size > 0.0 { first_digit(scale * size) } else { 0 };
        let (fewest, usual) = if self.is_chance { (first.max(0), 1) } else { (first, 2) };
        let (supported, glance) = match self.std_error {
            Some(error) if error > 0.0 => {
                let supported = (-(0.4 * scale * error).log10()).floor() as i32;
                // Whoever runs that many trials wants a further digit.
                (supported, usual + i32::from(self.is_chance && supported > usual + 1))
            }
            Some(_) => (i32::MAX, usual),
            None => (0, usual),
        };
        let decimals = supported.min(glance.max(first + 1)).max(fewest);
        // An exact 0.04% is not 0.040%.
        let ends_in_zero = rounded(scale * size, decimals) == rounded(scale * size, decimals - 1);
        decimals - i32::from(decimals > glance.max(fewest) && ends_in_zero)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.trials.filter(|_| self.is_chance), self.rarity()) {
            (Some(trials), _) if self.value <= 0.0 => {
                write!(f, "not seen in {}", counted(trials, "trial"))
            }
            (Some(trials), _) if self.value >= 1.0 => {
                write!(f, "every time in {}", counted(trials, "trial"))
            }
            (_, Some(one_in)) if self.value < TINY => f.write_str(&one_in),
            (_, Some(one_in)) => write!(f, "{} ({one_in})", self.short()),
            (_, None) => f.write_str(&self.short()),
        }
    }
}

/// The decimal place of a positive number's first digit: 2 for 0.04, and -3 for 2,500.
fn first_digit(number: f64) -> i32 {
    -((number * (1.0 + 1e-12)).log10().floor() as i32)
}

pub(super) fn rounded(number: f64, decimals: i32) -> f64 {
    let step = 10_f64.powi(decimals.abs());
    if decimals < 0 { (number / step).round() * step } else { (number * step).round() / step }
}

pub(super) fn digits(number: f64, decimals: i32) -> String {
    let number = rounded(number, decimals);
    let text = format!("{:.*}", decimals.max(0) as usize, number.abs());
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let whole = whole.parse::<i128>().map_or_else(|_| whole.to_owned(), grouped);
    format!("{}{whole}{fraction}", if number < 0.0 { "-" } else { "" })
}

/// With no zeros at the end of its decimals.
fn trimmed(number: f64, decimals: i32) -> String {
    digits(number, decimals).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A whole number, if only rounding keeps it from being one.
pub fn settled(value: f64) -> f64 {
    let whole = value.round();
    if (value - whole).abs() < ROUNDING * whole.abs() { whole } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chance(events: u64, trials: u64) -> Figure {
        let value = events as f64 / trials as f64;
        let std_error = Some((value * (1.0 - value) / trials as f64).sqrt());
        Figure { value, std_error, is_chance: true, trials: Some(trials) }
    }

    fn amount(value: f64, std_error: f64) -> Figure {
        Figure { value, std_error: Some(std_error), is_chance: false, trials: Some(1_000) }
    }

    #[test]
    fn digits_stop_where_the_interval_says() {
        assert_eq!(chance(167, 1_000).to_string(), "17%");
        assert_eq!(chance(166_712, 1_000_000).to_string(), "16.7%");
        assert_eq!(chance(166_712, 1_000_000).beside(0.01).to_string(), "17%");
        assert_eq!(chance(166_712_345, 1_000_000_000).to_string(), "16.67%");
        let amounts = [amount(2.8349, 0.001), amount(2.8349, 0.04), amount(-12_345.6, 70.0)];
        assert_eq!(amounts.map(|figure| figure.short()), ["2.83", "2.8", "-12,300"]);
        assert_eq!([amount(3.0, 0.0).short(), amount(0.00042, 5e-5).short()], ["3", "0.0004"]);
    }

    #[test]
    fn a_rare_event_is_never_0_percent() {
        assert_eq!(chance(400, 1_000_000).to_string(), "0.04% (1 in 2,500)");
        assert_eq!(Figure::exact(0.0004, true).to_string(), "0.04% (1 in 2,500)");
        assert_eq!(Figure::exact(1.0 / 216.0, true).to_string(), "0.46% (1 in 220)");
        assert_eq!(chance(3, 1_000_000).to_string(), "0.0003% (1 in 300,000)");
        assert_eq!(Figure::exact(4e-10, true).to_string(), "1 in 2.5 billion");
        assert_eq!(Figure::exact(1e-300, true).to_string(), "under 1 in 1,000 trillion");
        assert_eq!(chance(0, 1_000_000).to_string(), "not seen in 1,000,000 trials");
        assert_eq!(Figure::exact(0.0, true).to_string(), "never");
    }

    #[test]
    fn nearly_always_is_never_100_percent() {
        assert_eq!(chance(999_960, 1_000_000).short(), "99.996%");
        assert_eq!(chance(999, 1_000).short(), "99.9%");
        assert_eq!(Figure::exact(1.0 - 1e-9, true).short(), "almost always");
        assert_eq!(Figure::exact(0.9, true).one_in(), None);
        assert_eq!(chance(50, 50).to_string(), "every time in 50 trials");
    }

    #[test]
    fn a_difference_has_a_sign_and_a_digit() {
        assert_eq!(Figure::exact(1.0 / 6.0, true).change(), "+16.7 points");
        assert_eq!(Figure::exact(-1.0, true).signed(), "-100.0");
        assert_eq!(Figure::exact(-3e-11, true).signed(), "-a trace");
        assert_eq!(amount(-0.0031, 0.0004).change(), "-0.003");
    }

    #[test]
    fn a_near_miss_does_not_read_as_its_target() {
        assert_eq!(Figure::exact(0.05004, true).apart_from(&[0.05]), "5.004%");
        assert_eq!(Figure::exact(0.07, true).given(), "7%");
        assert_eq!(chance(505, 10_000).range((0.0464, 0.0549)), "4.6% to 5.5%");
    }
}
