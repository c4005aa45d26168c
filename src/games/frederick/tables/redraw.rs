//! Other tables that the printed ones might as well be, for `--perturb`.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{CombatTable, Effect, LossTable, Risk, SiegeTable};
use crate::table::Draw;

pub const BOUNDS: &str = "Each stand-in is redrawn within these bounds: percentages by up to 5 \
    either way, the L's to any rows of their column, risk ranges by one face, the breach roll by \
    1, and the point at which losses round up. Cells that a source gives, and your own tables, \
    stay as they are.";

/// A result's row, column and side.
type Spot = (usize, usize, usize);

/// The one result that a source gives: 25L for the attacker in column 66-99, row 7.
pub(super) fn known(table: &CombatTable) -> Option<Spot> {
    let row = usize::try_from(7 - table.cells.first).ok()?;
    Some((row, table.column(66)?, 0))
}

/// Both combat tables get the same percentages, since only their leader risk is known to differ.
pub fn combat(ours: &CombatTable, draw: Draw) -> CombatTable {
    let mut table = ours.clone();
    for side in 0..2 {
        move_percentages(&mut table, side, draw);
        move_leader_losses(&mut table, side, draw);
    }
    move_risk_ranges(&mut table, draw);
    table.index();
    table
}

/// Each by up to 5, leaning one way over the whole table so that the changes do not cancel out.
/// Losses still grow toward the side's worse rolls and odds.
fn move_percentages(table: &mut CombatTable, side: usize, draw: Draw) {
    let mut random = draw.random(&format!("percentages {side}"));
    let lean = random.random_range(-100..=100i64);
    // The trend is restored by raising cells or by lowering them, so that neither prevails.
    let raise: bool = random.random();
    let (height, width, known) = (table.cells.rows.len(), table.columns(), known(table));
    let forward = raise == (side == 1);
    let sign = if raise { 1 } else { -1 };
    let mut floors = vec![i64::MIN; width];
    for down in 0..height {
        let mut floor = i64::MIN;
        for (across, above) in floors.iter_mut().enumerate() {
            let (row, column) =
                if forward { (down, across) } else { (height - 1 - down, width - 1 - across) };
            let step = ((lean + random.random_range(-100..=100i64)) / 50).signum();
            floor = floor.max(*above);
            if let Effect::Loss { percent, .. } = &mut table.cells.rows[row][column][side]
                && known != Some((row, column, side))
            {
                floor = floor.max(sign * (*percent + 5 * step).max(5));
                *percent = sign * floor;
            }
            *above = floor;
        }
    }
}

/// The L's of each column go to any of its rows.
fn move_leader_losses(table: &mut CombatTable, side: usize, draw: Draw) {
    let mut random = draw.random(&format!("leader losses {side}"));
    let known = known(table);
    for column in 0..table.columns() {
        let rows = table.cells.rows.iter_mut().enumerate();
        let free = rows.filter(|(row, _)| known != Some((*row, column, side)));
        let marks = free.filter_map(|(_, cells)| match &mut cells[column][side] {
            Effect::Loss { risk: risk @ (Risk::None | Risk::Certain), .. } => Some(risk),
            _ => None,
        });
        let marks: Vec<&mut Risk> = marks.collect();
        let mut moved: Vec<Risk> = marks.iter().map(|risk| **risk).collect();
        moved.shuffle(&mut random);
        marks.into_iter().zip(moved).for_each(|(mark, risk)| *mark = risk);
    }
}

/// Each range gains or loses a face wherever it is printed, and a wider one stays no narrower.
fn move_risk_ranges(table: &mut CombatTable, draw: Draw) {
    let mut random = draw.random("risk ranges");
    let mut ends: Vec<i64> =
        (1..=6).map(|to| (to + random.random_range(-1..=1i64)).min(6)).collect();
    ends.sort_unstable();
    for effect in table.cells.rows.iter_mut().flatten().flatten() {
        if let Effect::Loss { risk, .. } = effect
            && let Risk::Faces(from, to) = *risk
        {
            let to = ends[to as usize - 1];
            *risk = if to < from { Risk::None } else { Risk::Faces(from, to) };
        }
    }
}

/// Another point at which a fraction of an SP rounds up.
pub fn losses(ours: &LossTable, name: &str, draw: Draw) -> LossTable {
    // In the original, 15% of 35 is 5. In the errata's, two forces of 1 SP can both be wiped out.
    let hundredths = if name == "losses-new" { 85..=99i64 } else { 0..=74 };
    let added = draw.random(name).random_range(hundredths);
    let row =
        |strength: i64| ours.percentages.iter().map(|p| (strength * p + added) / 100).collect();
    LossTable { rows: (1..=ours.rows.len() as i64).map(row).collect(), ..ours.clone() }
}

/// A breach takes a roll of one less, the same, or one more.
pub fn siege(ours: &SiegeTable, draw: Draw) -> SiegeTable {
    let shift = draw.random("breach").random_range(-1..=1i64);
    let mut table = ours.clone();
    for (roll, cell) in (ours.cells.first..).zip(&mut table.cells.rows) {
        cell.breach = ours.cell(roll + shift).breach;
    }
    table
}
