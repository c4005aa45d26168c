//! Results as one Excel workbook. Its cells have types, so accents, decimal commas and text that
//! looks like a formula come out right in any locale, as they do not from CSV.

use std::io;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::Folder;
use crate::model::{Fault, Results, grouped, limits};
use crate::report::overview::{method_line, stand_in_notice};
use crate::report::rows::{Rows, Value};

impl Folder {
    /// Warns of each table that there is no room for.
    pub fn write_workbook(
        &self,
        file: &str,
        results: &Results,
        tables: &[Rows],
    ) -> Result<Vec<Fault>, Fault> {
        let mut warnings = Vec::new();
        self.write(file, |out| {
            let tables: Vec<Rows> =
                tables.iter().map(|table| table.until(self.is_stopped)).collect();
            out.write_all(&workbook(file, results, &tables, &mut warnings)?)
        })?;
        Ok(warnings)
    }
}

/// A sheet about the run, and one for each table.
pub fn workbook(
    file: &str,
    results: &Results,
    tables: &[Rows],
    warnings: &mut Vec<Fault>,
) -> io::Result<Vec<u8>> {
    let mut about = vec![results.title.clone(), method_line(results)];
    about.extend(stand_in_notice(results).into_iter().chain(results.remarks.clone()));
    let (mut sheets, mut room) = (Vec::new(), limits::WORKBOOK_CELLS);
    for table in tables {
        let mut cells = 0;
        table.each(&mut |row| {
            cells += row.len();
            Ok(())
        })?;
        if cells <= room {
            room -= cells;
            sheets.push(sheet(table)?);
            continue;
        }
        let (name, limit) = (table.name, grouped(limits::WORKBOOK_CELLS));
        let cause =
            format!("`{name}` is left out of {file}, which would pass its limit of {limit} cells");
        let other = results.formats.table(name);
        about.push(format!("{cause}. It is in {other}."));
        warnings.push(Fault::general(cause, format!("keep fewer --metrics, or read {other}")));
    }
    book(&about, sheets).map_err(io::Error::other)
}

/// Made in memory: the library panics if a disk fills under it.
fn book(about: &[String], sheets: Vec<Worksheet>) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    // With no time in it, the same run gives the same bytes.
    book.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    let first = book.add_worksheet().set_name("about")?.set_column_width(0, 110)?;
    for (row, line) in (0..).zip(about) {
        let wrapped = Format::new().set_text_wrap();
        let format = if row == 0 { wrapped.set_bold() } else { wrapped };
        first.write_string_with_format(row, 0, fitted(line), &format)?;
    }
    sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
    book.save_to_buffer()
}

fn sheet(table: &Rows) -> io::Result<Worksheet> {
    let (mut sheet, mut row) = (Worksheet::new(), 0);
    let mut widths: Vec<usize> = table.headings.iter().map(|(name, _)| name.len().max(8)).collect();
    table.each(&mut |values| {
        row += 1;
        for ((column, &value), width) in (0..).zip(values).zip(&mut widths) {
            let written = match value {
                Value::Null => continue,
                Value::Text(text) => {
                    *width = text.len().max(*width);
                    sheet.write_string(row, column, fitted(text))
                }
                Value::Integer(number) => sheet.write_number(row, column, number as f64),
                Value::Number(number) => sheet.write_number(row, column, number),
                Value::Flag(flag) => sheet.write_boolean(row, column, flag),
            };
            written.map_err(io::Error::other)?;
        }
        Ok(())
    })?;
    head(&mut sheet, table, &widths, row).map_err(io::Error::other)?;
    Ok(sheet)
}

fn head(sheet: &mut Worksheet, table: &Rows, widths: &[usize], rows: u32) -> Result<(), XlsxError> {
    for ((column, (name, _)), &width) in (0..).zip(&table.headings).zip(widths) {
        sheet.write_string_with_format(0, column, fitted(name), &Format::new().set_bold())?;
        sheet.set_column_width(column, width.min(45) as u32 + 4)?;
    }
    sheet.set_name(table.name)?.set_freeze_panes(1, 0)?.autofilter(
        0,
        0,
        rows,
        widths.len() as u16 - 1,
    )?;
    Ok(())
}

/// No more than a cell holds.
fn fitted(text: &str) -> &str {
    &text[..text.floor_char_boundary(32_767)]
}
