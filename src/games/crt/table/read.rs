//! The layouts in which a combat results table is printed, and how a sheet becomes one.

use super::headings::Headings;
use super::{Blank, LONGEST, ResultsTable, Row};
use crate::games::crt::dice::Dice;
use crate::model::FaultKind;
use crate::table::{Along, Axis, Scale, Shape, Sheet};

pub const USUAL: Shape = Shape { tiers: true, ..Shape::of(Axis::ROLLS, Axis::COMBAT).with_pairs() };

pub const OTHERS: [Shape; 3] = [
    Shape::of(Axis::ROLLS, Axis::NAMES).with_pairs(),
    Shape { rolls_in_cells: true, ..Shape::of(Axis { fits: None, ..Axis::NAMES }, Axis::CODES) },
    Shape { rolls_in_cells: true, ..Shape::of(Axis::COMBAT, Axis::CODES) },
];

/// Different cells in a table: each is a metric.
const DIFFERENT: usize = 500;

pub fn table(sheet: &Sheet) -> Option<ResultsTable> {
    let lines = lines(sheet);
    let rolls = sheet.spans(Along::Rows, Scale::Rolls);
    let cells = sheet.each_cell(|row, column| cell(sheet, row, column));
    let (mut lines, rolls, cells) = (lines?, rolls?, cells?);

    let mut order: Vec<usize> = lines.last()?.columns.iter().map(|column| column.at).collect();
    if order.len() < sheet.width() {
        order = (0..sheet.width()).collect();
    }
    for column in lines.iter_mut().flat_map(Headings::each_column) {
        column.at = order.iter().position(|&at| at == column.at)?;
    }
    let (mut rows, mut blanks) = (Vec::new(), Vec::new());
    for band in rolls {
        let cells: Vec<String> = order.iter().map(|&at| cells[band.index][at].clone()).collect();
        for column in (0..cells.len()).filter(|&column| cells[column].is_empty()) {
            let place = sheet.place(band.index, order[column]);
            blanks.push(Blank { column, rolls: band.value, place });
        }
        rows.push(Row { rolls: band.value, cells, printed_at: band.index });
    }
    let corner_dice = sheet.corner().split([' ', '(', ')', ',']).find_map(Dice::parse);
    let has_other_corner = !sheet.corner().is_empty()
        && !Axis::ROLLS.is_label(sheet.corner())
        && corner_dice.is_none();
    let table = ResultsTable {
        lines,
        rows,
        blanks,
        corner_dice,
        has_other_corner,
        omits_misses: sheet.omits_misses,
        has_own_rows: !sheet.was_turned,
    };
    if table.texts().len() > DIFFERENT {
        let cause = format!("the table is over the limit of {DIFFERENT} different cells");
        sheet.refuse_table(cause, "keep only the table on its sheet");
    }
    Some(table)
}

/// Each line of headings. Only the last must be sound, since it serves where no terrain is named.
fn lines(sheet: &Sheet) -> Option<Vec<Headings>> {
    let tiers = sheet.tiers();
    let count = tiers.len();
    let line = |(at, (terrain, part)): (usize, (&str, Sheet))| {
        let mut headings = Headings::read(terrain, &part, count > 1);
        if headings.is_none() && at + 1 < count {
            let mut unread = Headings::default();
            (unread.terrain, unread.faults) = (terrain.into(), part.take_faults());
            unread.faults.iter_mut().for_each(|fault| fault.kind = FaultKind::Table);
            headings = Some(unread);
        }
        sheet.take_in(part);
        headings
    };
    tiers.into_iter().enumerate().map(line).collect()
}

/// A blank one is empty: the scenario says whether that will do.
fn cell(sheet: &Sheet, row: usize, column: usize) -> Option<String> {
    let text = sheet.restored(row, column, |attacker, defender| attacker.max(defender) <= 20)?;
    let is_spoiled = text.starts_with('=') && text.len() > 1
        || text.starts_with('#') && text.ends_with(['!', '?']) && text.len() > 4
        || text.starts_with("Err:")
        || text == "#N/A"
        || text.contains('\u{fffd}');
    if is_spoiled {
        sheet.unreadable(row, column, "a result", "type it as printed");
    } else if text.chars().count() > LONGEST {
        let cause = format!("the cell is over the limit of {LONGEST} characters");
        sheet.refuse(row, column, cause, "use a short code, and define it under [results]");
    }
    Some(text)
}
