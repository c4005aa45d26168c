//! `.xlsx` and `.ods` workbooks. Each cell becomes the text that a CSV file would have.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};

use super::archive::{self, Archive, Refusal};
use super::looks::{Looks, Spot};
use super::{SAVE_AS, fault, ods, xlsx};
use crate::model::{Fault, limits};
use crate::table::grid::{CELLS, Cell, Grid, clean, too_large};

pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Grid>, Fault> {
    let mut book = Book { name, sheets: Vec::new(), cells: 0, bytes: 0 };
    let archive = archive::unpack(bytes).map_err(|refusal| match refusal {
        Refusal::Damaged => book.damaged("it does not unpack"),
        Refusal::TooLarge => fault(
            name,
            format!("the workbook unpacks to over the limit of {} MB", archive::UNPACKED >> 20),
            "copy the table alone to a new file",
        ),
    })?;
    if let Some(content) = archive.text("content.xml") {
        book.read_ods(bytes, &content)?;
    } else if xlsx::is_one(&archive) {
        book.read_xlsx(bytes, &archive)?;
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
    fn read_xlsx(&mut self, bytes: &[u8], archive: &Archive) -> Result<(), Fault> {
        let mut file = Xlsx::new(Cursor::new(bytes)).map_err(|error| self.damaged(error))?;
        let is_unworked = xlsx::is_unworked(archive);
        for (place, tab) in self.shown(file.sheets_metadata())? {
            let looks = xlsx::looks(archive, place)
                .ok_or_else(|| self.damaged(format!("the sheet `{tab}` cannot be read")))?;
            let mut reader = file.worksheet_cells_reader(&tab).map_err(|e| self.damaged(e))?;
            let mut cells = Vec::new();
            while let Some((cell, style)) =
                reader.next_cell_with_style_id().map_err(|error| self.damaged(error))?
            {
                let format = reader.styles().get(style).and_then(|s| s.number_format.as_ref());
                let percent = format.is_some_and(|format| scales(&format.format_code));
                let (value, spot): (Data, _) =
                    (cell.get_value().clone().into(), cell.get_position());
                let text = text(&value, percent);
                let is_missing =
                    value == Data::Empty || is_unworked && ["", "0", "0%"].contains(&&*text);
                cells.extend(self.cell(
                    &text,
                    spot,
                    is_missing && looks.formulas.contains(&spot),
                )?);
            }
            self.add(tab, cells, &looks)?;
        }
        Ok(())
    }

    fn read_ods(&mut self, bytes: &[u8], content: &str) -> Result<(), Fault> {
        let all = ods::survey(content).ok_or_else(|| too_large(self.name))?;
        let mut file = Ods::new(Cursor::new(bytes)).map_err(|error| self.damaged(error))?;
        for (sheet, tab) in self.shown(file.sheets_metadata())? {
            let range = file.worksheet_range(&tab).map_err(|error| self.damaged(error))?;
            let (top, left) = range.start().unwrap_or_default();
            let mut cells = Vec::new();
            let looks = all.get(sheet).ok_or_else(|| self.damaged("a sheet is missing"))?;
            for (row, column, value) in range.used_cells() {
                let spot = (top + row as u32, left + column as u32);
                cells.extend(self.cell(
                    &text(value, looks.percentages.contains(&spot)),
                    spot,
                    false,
                )?);
            }
            for &spot in &looks.formulas {
                if range.get_value(spot).is_none_or(|value| *value == Data::Empty) {
                    cells.extend(self.cell("", spot, true)?);
                }
            }
            self.add(tab, cells, looks)?;
        }
        Ok(())
    }

    fn add(&mut self, tab: String, cells: Vec<Cell>, looks: &Looks) -> Result<(), Fault> {
        self.sheets.push((tab, looks.shown(cells).ok_or_else(|| too_large(self.name))?));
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

    fn cell(
        &mut self,
        text: &str,
        (row, column): Spot,
        is_unworked: bool,
    ) -> Result<Option<Cell>, Fault> {
        let text = if is_unworked && text.is_empty() { "=" } else { text };
        self.cells += usize::from(!text.is_empty());
        self.bytes += text.len();
        if self.cells > CELLS || self.bytes as u64 > limits::FILE_BYTES {
            return Err(too_large(self.name));
        }
        let cell = Cell { is_unworked, ..Cell::new(clean(text), row, column) };
        Ok((!cell.is_blank()).then_some(cell))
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
