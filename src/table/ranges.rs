//! A table with results for headings and ranges of rolls in its cells, turned into one with a
//! row for each roll.

use std::collections::BTreeSet;

use super::grid::Cell;
use super::headings::RollOrder;
use super::shape::{Axis, Shape, readings};
use super::sheet::Sheet;
use super::span::Span;
use super::wording::{DICE, has_word, is_dash};
use crate::model::Error;

pub fn has_range(line: &[Cell]) -> bool {
    line.iter().any(|cell| readings(&cell.text).iter().any(|span| span.from < span.to))
}

/// Of `4+` and then `6+`, the first stops where the second begins. They must be printed in that
/// order, which tells such a table from itself on its side.
fn close_ends<'a>(printed: impl DoubleEndedIterator<Item = &'a mut Span>, order: RollOrder) {
    let mut next: Option<i64> = None;
    for span in printed.rev() {
        if let Some(from) = next.filter(|&from| span.to == i64::MAX && span.from < from) {
            span.to = order.previous(from);
        }
        next = Some(span.from);
    }
}

/// Those of a d66, if nearly all of the cells could be.
fn roll_order(sheet: &Sheet) -> RollOrder {
    let cells = sheet.cells.iter().flatten().filter(|cell| !cell.is_nothing());
    let d66 = |cell: &Cell| readings(&cell.text).into_iter().find(|&span| RollOrder::D66.has(span));
    let spans: Vec<Span> = cells.clone().filter_map(d66).collect();
    if 8 * spans.len() >= 7 * cells.count() { RollOrder::of(&spans) } else { RollOrder::Plain }
}

/// Whether nearly every line shares out one run of rolls among its cells. Pairs of losses such as
/// `1-2` do not, and neither do lone numbers.
pub fn are_in_cells(sheet: &Sheet) -> bool {
    let order = roll_order(sheet);
    let run = |line: &Vec<Cell>| {
        let span = |cell: &Cell| readings(&cell.text).into_iter().find(|&span| order.has(span));
        let cells = line.iter().filter(|cell| !cell.is_nothing());
        let mut spans: Vec<Span> = cells.map(span).collect::<Option<_>>()?;
        close_ends(spans.iter_mut(), order);
        spans.sort_unstable();
        let meet = spans.windows(2).all(|pair| order.next(pair[0].to) == pair[1].from);
        let rise = spans.windows(2).all(|pair| pair[0].from < pair[1].from);
        Some((Span { from: spans.first()?.from, to: spans.last()?.to }, meet)).filter(|_| rise)
    };
    let lines = sheet.cells.iter().filter(|line| !line.iter().all(Cell::is_nothing));
    let (runs, meet): (Vec<Span>, Vec<bool>) = lines.clone().filter_map(run).unzip();
    let sharing = |end: fn(&Span) -> i64| {
        runs.iter().map(|run| runs.iter().filter(|other| end(other) == end(run)).count()).max()
    };
    let agreeing = sharing(|run| run.from).max(sharing(|run| run.to)).unwrap_or(0);
    let (ranged, count) = (lines.clone().filter(|line| has_range(line)).count(), lines.count());
    let cells = || sheet.cells.iter().flatten().filter(|cell| !cell.is_nothing());
    let unread = cells().filter(|cell| readings(&cell.text).is_empty()).count();
    let is_result = |cell: &Cell| !cell.is_blank() && !has_word(&cell.text, &DICE);
    let tops: Vec<i64> = runs.iter().map(|run| run.to).collect();
    let reaches_a_die = 3 * tops.iter().filter(|&&top| top >= 6).count() >= 2 * count.min(3);
    // Where low rolls hit, they may never reach 6: `1`, `1-2`, `1-3`.
    let grows = sharing(|run| run.from) == Some(sheet.height())
        && !meet.contains(&false)
        && (tops.is_sorted() || tops.iter().rev().is_sorted())
        && BTreeSet::from_iter(&tops).len() >= 3;
    // A few lines may have slips in them, which are then refused.
    2 * ranged > count
        && ranged.min(agreeing) >= 2
        && 3 * agreeing >= 2 * count
        && 2 * meet.iter().filter(|&&meet| meet).count() >= count
        && 4 * unread <= cells().count()
        && (reaches_a_die || grows)
        && sheet.columns.iter().all(is_result)
        && BTreeSet::from_iter(sheet.rows.iter().map(|row| &row.text)).len() == sheet.height()
}

/// Each range of a line, lowest first, with the place of its result.
fn ranges(sheet: &Sheet, row: usize, order: RollOrder) -> Vec<(Span, usize)> {
    let filled = (0..sheet.width()).filter(|&column| !sheet.cells[row][column].is_nothing());
    let read = |column| Some((sheet.span(row, column, |span| order.has(span))?, column));
    let mut ranges: Vec<(Span, usize)> = filled.filter_map(read).collect();
    close_ends(ranges.iter_mut().map(|(span, _)| span), order);
    ranges.sort_unstable();
    for pair in ranges.windows(2) {
        let ((before, _), (after, column)) = (pair[0], pair[1]);
        if before.to >= after.from {
            let cause = format!("the rolls {before} and {after} overlap");
            sheet.refuse(row, column, cause, "check both: each roll has one result");
        } else if order.next(before.to) != after.from {
            let cause = format!("no result has the rolls between {before} and {after}");
            let cure = "check both; if those rolls have no effect, put them under a heading `-`";
            sheet.refuse(row, column, cause, cure);
        }
    }
    ranges
}

/// Where no heading is for no effect, that is what the rolls before or after a line's ranges have.
pub fn by_roll(mut sheet: Sheet) -> Result<Sheet, Error> {
    const MISSES: [&str; 6] = ["0", "ne", "no effect", "none", "miss", "nil"];
    let order = roll_order(&sheet);
    let lines: Vec<_> = (0..sheet.height()).map(|row| ranges(&sheet, row, order)).collect();
    sheet.faults.check()?;
    let spans = || lines.iter().flatten().map(|&(span, _)| span);
    let last = spans().map(|span| span.to).max().unwrap_or(0);
    let ends = spans().filter(|span| span.to < last).map(|span| order.next(span.to));
    let starts = Vec::from_iter(BTreeSet::from_iter(spans().map(|span| span.from).chain(ends)));
    let is_miss = |cell: &Cell| is_dash(&cell.text) || MISSES.contains(&&*cell.text.to_lowercase());
    sheet.corner.clear();
    sheet.omits_misses = !sheet.columns.iter().any(is_miss);
    sheet.was_turned = true;

    let result = |roll: i64, (line, heading): (&Vec<(Span, usize)>, &Cell)| {
        let nothing = if sheet.omits_misses { "-" } else { "" };
        match line.iter().find(|(span, _)| span.contains(roll)) {
            Some(&(_, column)) => sheet.columns[column].clone(),
            None => Cell { text: nothing.into(), ..*heading },
        }
    };
    let row = |&roll: &i64| lines.iter().zip(&sheet.rows).map(|line| result(roll, line)).collect();
    let cells = starts.iter().map(row).collect();
    let rolls = starts.iter().enumerate().map(|(at, &from)| {
        let to = starts.get(at + 1).map_or(last, |&next| order.previous(next));
        Cell { text: Span { from, to }.to_string(), ..sheet.cells[0][0] }
    });
    let rolls = rolls.collect();
    sheet.columns = std::mem::replace(&mut sheet.rows, rolls);
    (sheet.cells, sheet.shape) = (cells, Shape::of(Axis::ROLLS, sheet.shape.rows));
    Ok(sheet)
}
