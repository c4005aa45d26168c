//! The odds of a battle, as players say them.

use std::fmt;

/// The attacker's strength to the defender's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ratio(num_rational::Ratio<i128>);

impl Ratio {
    /// The usual columns of a combat table, by which a sweep is told.
    pub const USUAL: [(i128, i128); 11] =
        [(1, 5), (1, 4), (1, 3), (1, 2), (2, 3), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1), (5, 1)];

    /// `None` unless both sides have some strength.
    pub fn new(attack: impl Into<i128>, defense: impl Into<i128>) -> Option<Ratio> {
        let (attack, defense) = (attack.into(), defense.into());
        (attack > 0 && defense > 0).then(|| Ratio(num_rational::Ratio::new(attack, defense)))
    }

    /// How many of [`Ratio::USUAL`] it reaches.
    pub fn band(self) -> usize {
        let (attack, defense) = self.0.into_raw();
        Ratio::USUAL.partition_point(|(over, under)| attack * under >= over * defense)
    }
}

/// `2:3`, or `1.9:1`. It is rounded against the attacker, so it never names a column that he
/// falls short of.
impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = |tenths: i128| format!("{}.{}", tenths / 10, tenths % 10);
        match self.0.into_raw() {
            (attack, defense) if attack.min(defense) == 1 || attack.max(defense) <= 4 => {
                write!(f, "{attack}:{defense}")
            }
            (attack, defense) if attack > defense => {
                write!(f, "{}:1", tenths(10 * attack / defense))
            }
            (attack, defense) => write!(f, "1:{}", tenths((10 * defense + attack - 1) / attack)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_are_reduced_and_never_flatter_the_attacker() {
        let odds = [(13, 26), (20, 30), (39, 20), (20, 41), (40, 4)]
            .map(|(a, d)| Ratio::new(a, d).unwrap());
        assert_eq!(odds.map(|own| own.to_string()), ["1:2", "2:3", "1.9:1", "1:2.1", "10:1"]);
        assert_eq!(odds.map(Ratio::band), [4, 5, 7, 3, 11]);
        assert_eq!(Ratio::new(0, 3), None);
    }
}
