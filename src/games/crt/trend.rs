//! Whether a table gets better for the attacker from column to column, as nearly all do.

use super::column::Column;
use super::dice::Dice;
use super::results::{Effect, Meaning, Who};
use super::table::ResultsTable;
use crate::table::approximate;

/// What a column does on average to the attacker, and to the defender. Losses, shares, matched
/// losses, retreats and marks are kept apart, since no rate turns one into another.
type Harm = [[f64; 5]; 2];

/// Two columns, of which the later is in no way better for the attacker and in some way worse.
pub struct Decline<'a> {
    pub from: &'a Column,
    pub to: &'a Column,
    /// The table as a whole runs the wrong way.
    pub is_throughout: bool,
}

/// A column with a cell whose meaning is unknown is passed over.
pub fn decline<'a>(
    table: &ResultsTable,
    columns: &'a [Column],
    dice: Dice,
    cells: &[(String, Meaning)],
) -> Option<Decline<'a>> {
    let totals = dice.totals();
    let harm = |column: &'a Column| {
        let mut harm = Harm::default();
        for &(total, chance) in &totals {
            let text = table.cell(column.at, dice.roll(total));
            let (_, meaning) =
                cells.iter().find(|(known, own)| known == text && !own.is_unknown)?;
            for (who, effect) in meaning.parts.iter().flat_map(|part| &part.first) {
                let (sort, amount) = match *effect {
                    Effect::Loses(count) => (0, approximate(count)),
                    Effect::LosesShare(share) => (1, approximate(share)),
                    Effect::Matches(share) => (2, approximate(share)),
                    Effect::Retreats(hexes) => (3, hexes as f64),
                    Effect::Becomes(_) => (4, 1.0),
                };
                harm[usize::from(matches!(who, Who::Defender | Who::Smaller))][sort] +=
                    chance * amount;
            }
        }
        Some((column, harm))
    };
    let harms: Vec<(&Column, Harm)> = columns.iter().filter_map(harm).collect();
    let declines =
        |(from, before): &(&'a Column, Harm), (to, after): &(&'a Column, Harm), is_throughout| {
            let worse =
                (0..5).flat_map(|at| [after[0][at] - before[0][at], before[1][at] - after[1][at]]);
            let is_worse = worse.clone().all(|by| by > -1e-9) && worse.clone().any(|by| by > 1e-9);
            is_worse.then_some(Decline { from, to, is_throughout })
        };
    declines(harms.first()?, harms.last()?, true)
        .or_else(|| harms.windows(2).find_map(|pair| declines(&pair[0], &pair[1], false)))
}
