//! The same digits all the way down a table.

use super::figure::{Figure, RARE, digits, rounded};

/// The decimals of a table's amounts, and of its percentages.
#[derive(Clone, Copy, Debug)]
pub struct Digits([i32; 2]);

impl Digits {
    /// What most of `figures` support.
    pub fn of(figures: impl IntoIterator<Item = Figure>) -> Digits {
        let mut wanted = [Vec::new(), Vec::new()];
        for figure in figures {
            wanted[usize::from(figure.is_chance)].extend(supported(figure));
        }
        let median = |mut all: Vec<i32>| {
            all.sort_unstable();
            all.get(all.len() / 2).map_or(0, |&decimals| decimals.clamp(0, 2))
        };
        let [amounts, chances] = wanted;
        Digits([median(amounts), if chances.is_empty() { 1 } else { median(chances) }])
    }

    /// As [`Figure::short`].
    pub fn text(self, figure: Figure) -> String {
        let (scale, unit) = figure.unit();
        let even = self.decimals(figure).filter(|_| !is_extreme(figure));
        even.map_or_else(
            || figure.short(),
            |decimals| digits(scale * figure.value, decimals) + unit,
        )
    }

    /// As [`Figure::signed`], for the `change` that led to `figure`.
    pub fn signed(self, change: Figure, figure: Figure) -> String {
        let is_fine = is_extreme(figure) && !figure.is_certain() && change.value.abs() < RARE;
        match self.decimals(change).filter(|_| !is_fine) {
            Some(decimals) => {
                let sign = if change.value > 0.0 { "+" } else { "" };
                format!("{sign}{}", digits(change.unit().0 * change.value, decimals))
            }
            None => change.signed(),
        }
    }

    /// `None` for a figure that would round to 0, or is far rougher than the others.
    fn decimals(self, figure: Figure) -> Option<i32> {
        let (decimals, value) = (self.0[usize::from(figure.is_chance)], figure.value);
        let vanishes = value != 0.0 && rounded(figure.unit().0 * value, decimals) == 0.0;
        let is_rough = supported(figure).is_some_and(|own| own + 1 < decimals);
        (!vanishes && !is_rough).then_some(decimals)
    }
}

/// A chance so near 0 or 1 that it needs words, or digits of its own.
fn is_extreme(figure: Figure) -> bool {
    figure.is_chance && !(RARE..=1.0 - RARE).contains(&figure.value.abs())
}

/// `None` for a figure that has no say in the matter.
fn supported(figure: Figure) -> Option<i32> {
    let is_whole = figure.value.fract() == 0.0 && figure.std_error.is_none_or(|error| error == 0.0);
    (!is_extreme(figure) && !is_whole).then(|| figure.decimals(figure.value.abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_one_number_of_decimals_but_hides_nothing_rare() {
        let amounts = [3.0, 4.333, 0.033, 0.001].map(|value| Figure::exact(value, false));
        let chances = [0.5, 0.0004, 0.99996, 0.0].map(|value| Figure::exact(value, true));
        let even = Digits::of(amounts.into_iter().chain(chances));
        assert_eq!(amounts.map(|own| even.text(own)), ["3.00", "4.33", "0.03", "0.001"]);
        assert_eq!(chances.map(|own| even.text(own)), ["50.0%", "0.04%", "99.996%", "never"]);
        assert_eq!(even.signed(Figure::exact(-2.0, false), amounts[0]), "-2.00");
        assert_eq!(even.signed(chances[1], chances[1]), "+0.04");
        assert_eq!(Digits::of([amounts[0]]).text(amounts[0]), "3");
    }
}
