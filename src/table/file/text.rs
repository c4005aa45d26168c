//! CSV and its relatives, in any usual encoding and with any usual separator.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{SAVE_AS, fault};
use crate::model::Fault;
use crate::table::grid::{Cell, Grid, clean};

/// Of two that fit equally, the later wins: commas also occur inside cells.
const SEPARATORS: [u8; 4] = *b",|;\t";

pub fn read(name: &str, bytes: &[u8]) -> Result<Grid, Fault> {
    let text = &lines_of(bytes);
    let markup = ["%PDF", "<?xml", "<html", "<!DOCTYPE", "{\\rtf"];
    if text.contains('\0') || markup.iter().any(|start| text.trim_start().starts_with(start)) {
        return Err(fault(name, "this is neither a text table nor a workbook", SAVE_AS));
    }
    let (text, separator) = separated(text);
    let unclosed = text.matches('"').count() % 2 == 1;
    let mut cells = Vec::new();
    for (row, record) in records(&text, separator) {
        // The rule under a Markdown table's headings.
        let rule = |field: &str| field.chars().all(|c| "-:= ".contains(c));
        if record.iter().all(rule) && record.as_slice().contains("---") {
            continue;
        }
        for (column, field) in (0..).zip(&record) {
            let cell = Cell::new(clean(field), row, column);
            if unclosed && field.trim_end().contains('\n') {
                let cause = "a quotation mark is never closed";
                return Err(Fault::new(cell.place(name, ""), cause, "remove or close it"));
            }
            if !cell.is_blank() && !cell.text.starts_with("sep=") {
                cells.push(cell);
            }
        }
    }
    Grid::new(name.to_owned(), String::new(), cells)
}

/// Decoded, with plain line ends.
pub fn lines_of(bytes: &[u8]) -> String {
    let text = decode(bytes).replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    text.trim_end_matches(['\0', '\x1a']).into()
}

/// The text with a separator between its cells, and that separator.
pub fn separated(text: &str) -> (String, u8) {
    match SEPARATORS.map(|s| (evenness(text, s), s)).iter().max_by_key(|s| s.0) {
        Some(&((2.., _), separator)) => (text.to_owned(), separator),
        _ => (text.lines().map(tabs_for_spaces).collect(), b'\t'),
    }
}

/// Text in whichever encoding an editor or a spreadsheet saved it.
pub fn decode(bytes: &[u8]) -> String {
    let zeros = |from| bytes.iter().skip(from).step_by(2).filter(|&&byte| byte == 0).count();
    let wide = |from: usize| zeros(from) > bytes.len() / 4 && zeros(1 - from) < zeros(from) / 2;
    let encoding = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        None if wide(1) => UTF_16LE,
        None if wide(0) => UTF_16BE,
        None => match str::from_utf8(bytes) {
            Ok(_) => encoding_rs::UTF_8,
            Err(_) => WINDOWS_1252,
        },
    };
    let text = encoding.decode(bytes).0;
    mended(&text).as_deref().unwrap_or(&text).trim_start_matches('\u{feff}').to_owned()
}

/// Undoes UTF-8 having been opened as Windows-1252 and saved again. Sound text such as `É»` can
/// look like that, so it takes a sign that nobody types: `â€“` for a dash, or `mÃ¼` in a word.
fn mended(text: &str) -> Option<String> {
    let (narrow, _, lossy) = WINDOWS_1252.encode(text);
    let mended = str::from_utf8(&narrow).ok().filter(|_| !lossy)?;
    let is_telling = |(before, c): (char, char)| match c {
        '\u{a0}' | '½' | '·' | '\u{2000}'..='\u{25ff}' | '\u{feff}' => true,
        'À'..='ſ' => before.is_lowercase(),
        _ => false,
    };
    let mut pairs = std::iter::once(' ').chain(mended.chars()).zip(mended.chars());
    pairs.any(is_telling).then(|| mended.to_owned())
}

/// Each record with its row as a spreadsheet counts them, blank ones included.
pub fn records(text: &str, separator: u8) -> impl Iterator<Item = (u32, csv::StringRecord)> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let mut next = 0;
    reader.from_reader(text.as_bytes()).into_records().flatten().map(move |record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let row =
            next + text.as_bytes()[start..].iter().take_while(|&&b| b == b'\n').count() as u32;
        next = row + 1;
        (row, record)
    })
}

/// How many lines a separator splits, and the most that it splits into one number of fields.
fn evenness(text: &str, separator: u8) -> (usize, usize) {
    let mut widths = BTreeMap::new();
    for (_, record) in records(text, separator).take(500).filter(|(_, record)| record.len() > 1) {
        *widths.entry(record.len()).or_insert(0) += 1;
    }
    let alike = widths.values().copied().max().unwrap_or(0);
    let split: usize = widths.values().sum();
    ((alike + split).div_ceil(2), alike)
}

/// A line whose columns are lined up with spaces.
fn tabs_for_spaces(line: &str) -> String {
    let fields: Vec<&str> = line.split("  ").map(str::trim).filter(|f| !f.is_empty()).collect();
    fields.join("\t") + "\n"
}
