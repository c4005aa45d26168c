//! Typing in a table: the grid is its file, headings and all, as a spreadsheet would show it.

use super::sheet::{Cell, Chances, Sheet};
use super::shelf::Table;
use crate::model::{Fault, Place, limits};
use crate::table::{Aid, Typed};
use crate::workbench::draft::{Reading, name_of};
use crate::workbench::edit::{Change, Typing};
use crate::workbench::faults;

fn within_limit((rows, columns): (usize, usize)) -> Result<(), Fault> {
    let (most_rows, most_columns) = limits::GRID;
    let cause = format!("the grid takes at most {most_rows} rows and {most_columns} columns");
    (rows <= most_rows && columns <= most_columns)
        .then_some(())
        .ok_or_else(|| Fault::general(cause, "change a larger table in a spreadsheet"))
}

fn typed(reading: &Reading, table: &Table) -> Result<Typed, Fault> {
    let typed = Typed::of(&table.text(reading)?);
    within_limit(typed.size()).map(|()| typed)
}

/// The table's new text. What is pasted over a stand-in may be that stand-in with a few changes, so it
/// stays marked until its owner says otherwise.
pub fn changed(reading: &Reading, table: &Table, change: Change) -> Result<String, Fault> {
    let mut typed = match &change {
        Change::Whole { csv } => Typed::of(csv),
        _ => typed(reading, table)?,
    };
    match &change {
        Change::Cells { cells } => {
            for Typing(row, column, text) in cells {
                within_limit((row.saturating_add(1), column.saturating_add(1)))?;
                typed.set(*row, *column, text);
            }
        }
        &Change::Row { at, adds } => typed.change_rows(at, adds),
        &Change::Column { at, adds } => typed.change_columns(at, adds),
        Change::Printed | Change::Whole { .. } => {}
    }
    if table.is_stand_in(reading) {
        typed.set_mark(!matches!(change, Change::Printed));
    }
    within_limit(typed.size()).map(|()| typed.text())
}

pub fn sheet(reading: &Reading, table: &Table, faults: &[Fault]) -> Sheet {
    let mut sheet = Sheet {
        title: table.title.clone(),
        stand_in: table.is_stand_in(reading),
        ..Sheet::default()
    };
    let typed = match typed(reading, table) {
        Ok(typed) => typed,
        Err(fault) => return Sheet { lead: faults::words(&fault), ..sheet },
    };
    let ours = table.built_in.filter(|_| sheet.stand_in).map(|own| Typed::of(own.csv));
    let cell = |row: usize, column: usize| {
        let text = typed.get(row, column);
        // By its headings, since rows and columns may have come and gone.
        let was = ours.as_ref().and_then(|ours| {
            let (rows, columns) = ours.size();
            let row = (1..rows).find(|&own| ours.get(own, 0) == typed.get(row, 0))?;
            Some(ours.get(row, (1..columns).find(|&own| ours.get(0, own) == typed.get(0, column))?))
        });
        let is_made_up = was.is_some_and(|was| was == text);
        Cell { text, is_made_up, ..Cell::default() }
    };
    // A blank row and column at the edges are there to type in.
    let (rows, columns) = typed.size();
    sheet.lines =
        (0..=rows).map(|row| (0..=columns).map(|column| cell(row, column)).collect()).collect();
    sheet.is_marked = typed.mark().is_some();
    sheet.lead = match (table.text_file(reading), table.built_in) {
        _ if sheet.stand_in => "This table is made up. Type or paste the printed one over it; the mark stays until you say that all of it is typed.".into(),
        (Some(path), _) => format!("What you type changes {} itself, for every variant that reads it.", name_of(path)),
        (None, _) => "What you type goes to a new file, which every variant then reads in place of this.".into(),
    };
    mark_faults(&mut sheet, reading, table, faults);
    let Some(aid) = aid(reading, table) else { return sheet };
    match places(&typed, &aid) {
        Some((row, places)) => {
            sheet.chances = aid.chances.as_ref().and_then(|own| Chances::of(own, &places));
            sheet.lines[row].iter_mut().for_each(|cell| cell.is_heading = !cell.text.is_empty());
            let body = sheet.lines.iter_mut().skip(row).take(aid.printed.rows.len() + 1);
            body.for_each(|line| line[places[0] - 1].is_heading = true);
        }
        None => sheet.understood = Some(Box::new(Sheet::of(&aid).fixed())),
    }
    Sheet { notes: aid.notes, legend: aid.legend, ..sheet }
}

fn mark_faults(sheet: &mut Sheet, reading: &Reading, table: &Table, faults: &[Fault]) {
    let Some(path) = table.text_file(reading).map(name_of) else { return };
    // A built-in table that no variant reads has no faults among the scenario's.
    let own = table
        .examined(reading)
        .filter(|_| table.built_in.is_some())
        .and_then(|own| own.outcome.as_ref().err());
    for fault in faults.iter().chain(own.iter().flat_map(|own| own.faults())) {
        if let Place::File { name, cell, .. } = &fault.place
            && name_of(name.as_ref()) == path
        {
            let place = cell.and_then(|(row, column)| {
                sheet.lines.get_mut(row as usize)?.get_mut(column as usize)
            });
            match place {
                Some(cell) => cell.fault = Some(faults::words(fault)),
                None => sheet.lead = faults::words(fault),
            }
        }
    }
}

/// The table as the first variant to read it has it, without any `cells`; or else as it is read alone.
fn aid(reading: &Reading, table: &Table) -> Option<Aid> {
    let in_play = || {
        let scenario = reading.scenario().ok()?;
        let situation = scenario.situation(0).ok()?;
        situation.variants.iter().find_map(|variant| {
            let mut variant = variant.clone();
            variant.settings.retain(|own| own.key != "cells");
            scenario
                .aids(&situation, &variant)
                .ok()?
                .into_iter()
                .find(|aid| table.is(&aid.used) && aid.edits.is_empty())
        })
    };
    let alone = || Some(table.examined(reading)?.outcome.as_ref().ok()?.1.aid(""));
    in_play().or_else(|| alone().filter(|_| table.built_in.is_some()))
}

/// The line that has the table's headings, and the column of each, if the file is laid out as the standard form is.
fn places(typed: &Typed, aid: &Aid) -> Option<(usize, Vec<usize>)> {
    let (rows, columns) = typed.size();
    let plain = |text: &str| {
        text.to_lowercase().replace(" to ", ":").replace('-', ":").replace(['%', ' '], "")
    };
    (0..rows).find_map(|row| {
        let place = |heading: &String| {
            (1..columns).find(|&column| plain(&typed.get(row, column)) == plain(heading))
        };
        let places: Vec<usize> = aid.printed.columns.iter().map(place).collect::<Option<_>>()?;
        (!places.is_empty() && places.windows(2).all(|pair| pair[0] + 1 == pair[1]))
            .then_some((row, places))
    })
}
