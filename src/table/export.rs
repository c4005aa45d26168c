//! The built-in tables as files to type over.

use super::grid::Cell;
use super::kind::{BuiltIn, Printed};
use super::span::whole;

/// A table as CSV in which a spreadsheet finds no date, time or formula.
pub fn csv(table: &BuiltIn) -> Vec<u8> {
    let lines = table.grid().lines;
    let texts = |line: &Vec<Cell>| line.iter().map(|cell| unmistakable(&cell.text)).collect();
    file_text(&csv_text(lines.iter().map(texts))).into()
}

/// Without the mark, Excel takes UTF-8 for Windows-1252.
pub fn file_text(text: &str) -> String {
    [if text.is_ascii() { "" } else { "\u{feff}" }, text].concat()
}

/// A table as it was understood, in the same manner.
pub fn printed_csv(table: &Printed) -> String {
    csv_text(table.lines().map(|line| line.into_iter().map(unmistakable).collect()))
}

pub(super) fn csv_text(lines: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for line in lines {
        writer.write_record(line).expect("memory can be written to");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to")).into_owned()
}

/// Text that reads as `text` does, and that a spreadsheet leaves alone.
pub fn unmistakable(text: &str) -> String {
    let digits =
        |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let two = |between| text.split_once(between).filter(|(a, b)| digits(a) && digits(b));
    let has_month =
        |&(a, b): &(&str, &str)| [a, b].iter().any(|n| whole(n).is_some_and(|n| n <= 12));
    if let Some((a, b)) = two('-').filter(has_month).or(two(':')) {
        format!("{a} to {b}")
    } else if let Some((a, b)) = two(',') {
        format!("{a} or {b}")
    } else if let Some(hour) = text.strip_suffix(" P").filter(|hour| digits(hour)) {
        format!("{hour}/P")
    } else if let Some(number) = text.strip_suffix(" or less").filter(|n| n.starts_with('-')) {
        format!("<={number}")
    } else if two('/').is_some()
        || text.starts_with(['=', '+', '-', '@']) && text.len() > 1 && whole(text).is_none()
    {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// One workbook, with a sheet for each table. Whole columns are formatted as text, so that what
/// is typed into them stays as typed.
#[cfg(feature = "cli")]
pub fn workbook(tables: &[&BuiltIn]) -> Result<Vec<u8>, rust_xlsxwriter::XlsxError> {
    use rust_xlsxwriter::{Format, IgnoreError, Workbook};

    const SPARE_COLUMNS: u16 = 30;
    let text = Format::new().set_num_format("@");
    let bold = text.clone().set_bold();
    let mut book = Workbook::new();
    for table in tables {
        let sheet = book.add_worksheet().set_name(table.name)?;
        let lines = table.grid().lines;
        let width = lines[0].len() as u16;
        sheet.set_column_range_format(0, width + SPARE_COLUMNS, &text)?;
        for column in 0..width {
            let longest = lines.iter().map(|line| line[usize::from(column)].text.len()).max();
            sheet.set_column_width(column, longest.unwrap_or(0).clamp(5, 60) as u32 + 3)?;
        }
        for (row, line) in (0..).zip(&lines) {
            for (column, cell) in (0..).zip(line) {
                let format = if row == 0 || column == 0 { &bold } else { &text };
                sheet.write_string_with_format(row, column, &cell.text, format)?;
            }
        }
        sheet.ignore_error_range(0, 0, 999, 99, IgnoreError::NumberStoredAsText)?;
        sheet.set_freeze_panes(1, 1)?;
    }
    book.save_to_buffer()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_spreadsheet_would_convert_is_spelled_another_way() {
        for (text, safe) in [
            ("11-26", "11 to 26"),
            ("2:1", "2 to 1"),
            ("1,2", "1 or 2"),
            ("10 P", "10/P"),
            ("-3 or less", "<=-3"),
            ("1/2", "'1/2"),
            ("=1+1", "'=1+1"),
            ("66-99", "66-99"),
            ("-2", "-2"),
            ("-", "-"),
        ] {
            assert_eq!(unmistakable(text), safe);
        }
    }
}
