//! The modifier for an assault's odds.

use super::{listed_numbers, signed, suspect};
use crate::table::{
    Along, Axis, Finding, Kind, Limit, Odds, Others, Printed, Shape, Sheet, Table, whole,
};

pub static KIND: Kind = Kind::of::<AssaultOdds>(
    "assault-odds",
    Shape::of(Axis::COMBAT, Axis::LIST),
    "give two columns: odds such as 2:1, and the attacker's modifier",
)
.recognized_by(is_odds_by_numbers);

/// Without this, it would pass for a combat table of one row.
fn is_odds_by_numbers(sheet: &Sheet) -> bool {
    let fits = |&row: &usize| {
        let heading = sheet.heading(Along::Rows, row);
        let is_odds = Odds::parse(heading).is_some() && heading.contains([':', '-', 't']);
        is_odds && whole(sheet.text(row, 0)).is_some()
    };
    sheet.width() == 1
        && !Axis::ROLLS.is_label(sheet.corner())
        && 2 * (0..sheet.height()).filter(fits).count() > sheet.height()
}

/// Worst odds first.
pub struct AssaultOdds(Vec<(Odds, i64)>);

impl AssaultOdds {
    /// The last row that the steps reach, or else the first.
    pub fn row(&self, attack: i64, defense: i64) -> (Odds, i64) {
        let odds = Odds { attack, defense, limit: Limit::Exactly };
        *self.0.iter().rfind(|(row, _)| odds.compare(row).is_ge()).unwrap_or(&self.0[0])
    }
}

impl Table for AssaultOdds {
    fn read(sheet: &Sheet) -> Option<Self> {
        let (bands, numbers) = sheet.odds(Along::Rows).zip(listed_numbers(sheet))?;
        Some(AssaultOdds(bands.iter().map(|band| (band.value, numbers[band.index])).collect()))
    }

    fn printed(&self) -> Printed {
        let rows = self.0.iter().map(|&(odds, number)| (odds.to_string(), vec![signed(number)]));
        Printed { corner: "odds", columns: vec!["modifier".into()], rows: rows.collect() }
    }

    fn lint(&self, _: Others) -> Vec<Finding> {
        let finding = |pair: &[(Odds, i64)]| {
            let cause = format!("{:+} is less than the {:+} at worse odds", pair[1].1, pair[0].1);
            suspect(format!("odds {}", pair[1].0), cause)
        };
        self.0.windows(2).filter(|pair| pair[1].1 < pair[0].1).map(finding).collect()
    }
}
