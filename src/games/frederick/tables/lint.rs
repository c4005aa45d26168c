//! What is likely wrong with a table that can be read.

use super::{CombatTable, Effect, LossTable, SiegeTable, redraw};
use crate::table::{Finding, Others};

const CHECK: &str = "check it against the printed table; if it is right, leave it";

fn warning(spot: String, cause: String) -> Finding {
    Finding { is_error: false, spot, cause, cure: CHECK.into() }
}

pub fn combat(table: &CombatTable, others: Others) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for name in ["losses-original", "losses-new"] {
        // A loss table that cannot be read has faults of its own.
        let Some(losses) = others(name) else { continue };
        let losses: &LossTable = losses.as_kind();
        for percent in table.percentages().into_iter().filter(|&p| !losses.has_column(p)) {
            let has = |effect: &Effect| matches!(*effect, Effect::Loss { percent: p, .. } if p == percent);
            let spots = table.cells.iter().flat_map(|(roll, cells)| {
                let columns = (0..cells.len()).filter(|&column| cells[column].iter().any(has));
                columns.map(move |column| spot(table, roll, column))
            });
            let spot = spots.take(5).collect::<Vec<_>>().join("; ");
            let cause = format!("{percent}% has no column in the loss table");
            if !findings.iter().any(|known| known.cause.starts_with(&cause)) {
                findings.push(Finding {
                    is_error: name == "losses-original",
                    spot,
                    cause: format!("{cause} `{name}`"),
                    cure:
                        "correct the cell, or add that column; only `percentile_losses` needs none"
                            .into(),
                });
            }
        }
    }
    for (side, whose) in ["attacker", "defender"].into_iter().enumerate() {
        // The defender's losses grow down and to the right, and the attacker's shrink.
        let sign = if side == 0 { -1 } else { 1 };
        let row =
            |cells: &Vec<[Effect; 2]>| cells.iter().map(|c| sign * c[side].severity()).collect();
        for (row, column) in outliers(&table.cells.rows.iter().map(row).collect::<Vec<_>>()) {
            let effect = table.cells.rows[row][column][side];
            if redraw::known(table) != Some((row, column, side)) || effect.severity() != 25 {
                let cause =
                    format!("the {whose}'s `{effect}` breaks the trend of the cells around it");
                findings.push(warning(spot(table, table.cells.first + row as i64, column), cause));
            }
        }
    }
    findings
}

fn spot(table: &CombatTable, roll: i64, column: usize) -> String {
    format!("roll {roll}, column {}", table.heading(column))
}

pub fn losses(table: &LossTable, others: Others) -> Vec<Finding> {
    let mut findings = Vec::new();
    let trend = outliers(&table.rows);
    for (row, cells) in table.rows.iter().enumerate() {
        for (column, (&loss, &percent)) in cells.iter().zip(&table.percentages).enumerate() {
            let (strength, exact) = (row as i64 + 1, (row as i64 + 1) * percent);
            let cause = if trend.binary_search(&(row, column)).is_ok() {
                format!("`{loss}` breaks the trend of the cells around it")
            } else if (100 * loss - exact).abs() >= 200 {
                format!("`{loss}` is far from {percent}% of {strength}")
            } else {
                continue;
            };
            findings.push(warning(format!("strength {strength}, column {percent}"), cause));
        }
    }
    let combat = ["crt-original", "crt-new"].map(others);
    let used = combat.iter().flatten().flat_map(|own| own.as_kind::<CombatTable>().percentages());
    let mut missing: Vec<i64> =
        used.chain([10]).filter(|&percent| !table.has_column(percent)).collect();
    missing.sort_unstable();
    missing.dedup();
    findings.extend(missing.into_iter().map(|percent| Finding {
        is_error: false,
        spot: String::new(),
        cause: format!("there is no column for {percent}%, which a combat table or attrition uses"),
        cure: "add the column, or replace the combat tables too".into(),
    }));
    findings
}

pub fn siege(table: &SiegeTable) -> Vec<Finding> {
    let breaches = |roll| table.cell(roll).breach;
    let rolls = table.cells.first..=table.cells.last();
    if !rolls.clone().any(breaches) {
        return vec![warning(String::new(), "no roll makes a breach".into())];
    }
    let broken = rolls.filter(|&roll| breaches(roll - 1) && !breaches(roll));
    let cause = "no breach here breaks the trend: a lower roll makes one";
    broken.map(|roll| warning(format!("roll {roll}"), cause.into())).collect()
}

/// The cells to blame where numbers fail to grow down and to the right: of two neighbors out of
/// order, the one that is out of order with more of its row and column, or else both.
fn outliers(rows: &[Vec<i64>]) -> Vec<(usize, usize)> {
    const REACH: isize = 3;
    let clashes = |(row, column): (usize, usize), reach: isize| {
        let steps = (-reach..=reach).flat_map(|step| [(step, 0), (0, step)]);
        steps.filter_map(move |(down, across)| {
            let other = (row.checked_add_signed(down)?, column.checked_add_signed(across)?);
            let rise = rows.get(other.0)?.get(other.1)? - rows[row][column];
            (rise * ((down + across) as i64) < 0).then_some(other)
        })
    };
    let blame = |cell| clashes(cell, REACH).count();
    let cells =
        (0..rows.len()).flat_map(|row| (0..rows[row].len()).map(move |column| (row, column)));
    cells.filter(|&cell| clashes(cell, 1).any(|other| blame(cell) >= blame(other))).collect()
}
