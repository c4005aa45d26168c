//! `.xlsx` and `.ods` workbooks. Each cell becomes the text that a CSV file would have.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};

use super::archive::{self, Refusal};
use super::{SAVE_AS, fault, ods};
use crate::model::{Fault, limits};
use crate::table::grid::{CELLS, Cell, Grid, clean, too_large};

pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Grid>, Fault> {
    let mut book = Book { name, sheets: Vec::new(), cells: 0, bytes: 0 };
    let parts = archive::unpack(bytes).map_err(|refusal| match refusal {
        Refusal::Damaged => book.damaged("it does not unpack"),
        Refusal::TooLarge => fault(
            name,
            format!("the workbook unpacks to over the limit of {} MB", archive::UNPACKED >> 20),
            "copy the table alone to a new file",
        ),
    })?;
    let part =
        |wanted: &str| parts.iter().rfind(|part| part.0.eq_ignore_ascii_case(wanted.as_bytes()));
    if let Some((_, content)) = part("content.xml") {
        book.read_ods(bytes, &String::from_utf8_lossy(content))?;
    } else if part("xl/workbook.xml").is_some() {
        book.read_xlsx(bytes)?;
    } else {
        return Err(fault(name, "this is neither an .xlsx nor an .ods workbook", SAVE_AS));
    }
    book.sheets.retain(|(_, cells)| !cells.is_empty());
    let several = book.sheets.len() > 1;
    let grid = |(tab, cells): (String, _)| {
        Grid::new(if several { format!("{name}#{tab}") } else { name.to_owned() }, tab, cells)
    };
    let mut area = 0;
    let within = |grid: Result<Grid, Fault>| {
        let grid = grid?;
        area += grid.lines.len() * grid.lines[0].len();
        if area > CELLS { Err(too_large(name)) } else { Ok(grid) }
    };
    book.sheets.into_iter().map(grid).map(within).collect()
}

struct Book<'a> {
    name: &'a str,
    sheets: Vec<(String, Vec<Cell>)>,
    cells: usize,
    bytes: usize,
}

impl Book<'_> {
    fn damaged(&self, error: impl Display) -> Fault {
        let cure = format!("open it in a spreadsheet and {SAVE_AS}, with no password");
        fault(self.name, format!("the workbook is damaged or locked: {error}"), cure)
    }

    /// Cell by cell, since a whole range would be as large as its farthest cell makes it.
    fn read_xlsx(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let mut file = Xlsx::new(Cursor::new(bytes)).map_err(|error| self.damaged(error))?;
        for (_, tab) in self.shown(file.sheets_metadata())? {
            let mut reader = file.worksheet_cells_reader(&tab).map_err(|e| self.damaged(e))?;
            let mut cells = Vec::new();
            while let Some((cell, style)) =
                reader.next_cell_with_style_id().map_err(|error| self.damaged(error))?
            {
                let format = reader.styles().get(style).and_then(|s| s.number_format.as_ref());
                let percent = format.is_some_and(|format| scales(&format.format_code));
                let text = text(&cell.get_value().clone().into(), percent);
                cells.extend(self.cell(&text, cell.get_position())?);
            }
            self.sheets.push((tab, cells));
        }
        Ok(())
    }

    fn read_ods(&mut self, bytes: &[u8], content: &str) -> Result<(), Fault> {
        let percentages = ods::survey(content).ok_or_else(|| too_large(self.name))?;
        let mut file = Ods::new(Cursor::new(bytes)).map_err(|error| self.damaged(error))?;
        for (sheet, tab) in self.shown(file.sheets_metadata())? {
            let range = file.worksheet_range(&tab).map_err(|error| self.damaged(error))?;
            let (top, left) = range.start().unwrap_or_default();
            let mut cells = Vec::new();
            for (row, column, value) in range.used_cells() {
                let (row, column) = (top + row as u32, left + column as u32);
                let text = text(value, percentages.contains(&(sheet, row, column)));
                cells.extend(self.cell(&text, (row, column))?);
            }
            self.sheets.push((tab, cells));
        }
        Ok(())
    }

    /// The place and name of each sheet of cells that is not hidden.
    fn shown(&self, sheets: &[calamine::Sheet]) -> Result<Vec<(usize, String)>, Fault> {
        const SHEETS: usize = 64;
        if sheets.len() > SHEETS {
            let cause = format!("the workbook is over the limit of {SHEETS} sheets");
            return Err(fault(self.name, cause, "copy the table alone to a new file"));
        }
        let shown = sheets.iter().enumerate().filter(|(_, sheet)| {
            sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
        });
        Ok(shown.map(|(place, sheet)| (place, sheet.name.clone())).collect())
    }

    fn cell(&mut self, text: &str, (row, column): (u32, u32)) -> Result<Option<Cell>, Fault> {
        self.cells += usize::from(!text.is_empty());
        self.bytes += text.len();
        if self.cells > CELLS || self.bytes as u64 > limits::FILE_BYTES {
            return Err(too_large(self.name));
        }
        Ok(Some(Cell { text: clean(text), row, column }).filter(|cell| !cell.is_blank()))
    }
}

/// Whether a number format shows 0.2 as 20%. A quoted or escaped `%` is only a label.
fn scales(format: &str) -> bool {
    format.replace("\\%", "").split('"').step_by(2).any(|bare| bare.contains('%'))
}

fn text(value: &Data, percent: bool) -> String {
    let number = |number: f64| {
        let (scale, sign) = if percent { (100.0, "%") } else { (1.0, "") };
        format!("{}{sign}", (number * scale * 1e9).round() / 1e9 + 0.0)
    };
    match value {
        Data::Int(whole) => number(*whole as f64),
        Data::Float(float) => number(*float),
        // Hours run past 24 in `30:1`. No date that a table's text turns into is so early.
        Data::DateTime(time) if (0.0..60.0).contains(&time.as_f64()) => {
            let tenths = (time.as_f64() * 864_000.0).round() as u32;
            let seconds = f64::from(tenths % 600) / 10.0;
            format!("{:02}:{:02}:{seconds:02}", tenths / 36_000, tenths / 600 % 60)
        }
        Data::DateTime(date) if (60.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        Data::DurationIso(time) => {
            time.trim_start_matches("PT").trim_end_matches('S').replace(['H', 'M'], ":")
        }
        other => other.to_string(),
    }
}
