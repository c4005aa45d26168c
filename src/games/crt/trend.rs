//! Whether a table gets better for the attacker from column to column, as nearly all do.

use super::column::Column;
use super::dice::Dice;
use super::results::{ALL, Meaning};
use super::table::ResultsTable;

/// What a column does on average to the attacker, and to the defender. Losses, shares, matched
/// losses, retreats and marks are kept apart, since no rate turns one into another.
type Harm = [[f64; 5]; 2];
/// For each side, the chance that it is eliminated, that it takes any loss, and any harm at all.
/// These do set an elimination against an exchange or a retreat.
type Risk = [[f64; 3]; 2];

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
        let (mut harm, mut risk) = (Harm::default(), Risk::default());
        for &(total, chance) in &totals {
            let text = table.cell(column.at, dice.roll(total));
            let (_, meaning) =
                cells.iter().find(|(known, own)| known == text && !own.is_unknown)?;
            let mut gravest = [3; 2];
            for (who, effect) in meaning.parts.iter().flat_map(|part| &part.first) {
                let ((sort, amount), side) = (effect.harm(), who.usual_side());
                harm[side][sort] += chance * amount;
                if amount > 0.0 {
                    gravest[side] = gravest[side].min(if *effect == ALL {
                        0
                    } else if sort < 3 {
                        1
                    } else {
                        2
                    });
                }
            }
            for (own, grade) in risk.iter_mut().zip(gravest) {
                own[grade..].iter_mut().for_each(|sum| *sum += chance);
            }
        }
        Some((column, harm, risk))
    };
    let harms: Vec<_> = columns.iter().filter_map(harm).collect();
    let declines = |(from, harm, risk): &(&'a Column, Harm, Risk),
                    (to, new_harm, new_risk): &(&'a Column, Harm, Risk),
                    is_throughout| {
        let is_worse = worsens(harm, new_harm, 5) || worsens(risk, new_risk, 1);
        is_worse.then_some(Decline { from, to, is_throughout })
    };
    declines(harms.first()?, harms.last()?, true)
        .or_else(|| harms.windows(2).find_map(|pair| declines(&pair[0], &pair[1], false)))
}

/// Whether no figure gets better for the attacker, and one of the first `telling` gets worse.
fn worsens<const N: usize>(before: &[[f64; N]; 2], after: &[[f64; N]; 2], telling: usize) -> bool {
    let worse = |count| {
        (0..count).flat_map(|at| [after[0][at] - before[0][at], before[1][at] - after[1][at]])
    };
    worse(N).all(|by| by > -1e-9) && worse(telling).any(|by| by > 1e-9)
}
