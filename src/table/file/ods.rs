//! What calamine does not tell of an `.ods` file: how large its sheets will be once their
//! repeated rows and cells are spelled out, and how they look.

use super::archive::UNPACKED;
use super::looks::Looks;
use crate::table::grid::CELLS;

/// Each sheet's looks. `None` if the sheets are too large to load.
pub fn survey(content: &str) -> Option<Vec<Looks>> {
    let (mut sheets, mut area, mut bytes) = (vec![Looks::default()], 0, 0);
    let (mut row, mut rows, mut column, mut copies) = (0, 0, 0, 0);
    let (mut width, mut height) = (0, 0);
    for tag in content.split('<') {
        let count = |attribute| {
            let given = value(tag, attribute).map(|text| text.parse().unwrap_or(u64::MAX));
            given.unwrap_or(1).min(1 << 20)
        };
        let span = |from: u64, count: u64| {
            let [from, to] = [from, from + count].map(|at| at.try_into().unwrap_or(u32::MAX));
            from..to
        };
        let is_hidden = || value(tag, "table:visibility").is_some_and(|shown| shown != "visible");
        let looks = sheets.last_mut()?;
        match tag.split(|c: char| c.is_whitespace() || c == '>').next()?.trim_end_matches('/') {
            "table:table" => {
                // Even an empty sheet takes room.
                area += width * height + 100;
                (row, rows, column, width, height) = (0, 0, 0, 0, 0);
                sheets.push(Looks::default());
            }
            "table:table-column" => {
                let columns = count("table:number-columns-repeated");
                looks.hidden[1].extend(is_hidden().then(|| span(column, columns)));
                column += columns;
            }
            "table:table-row" => {
                (row, rows, column) = (row + rows, count("table:number-rows-repeated").max(1), 0);
                looks.hidden[0].extend(is_hidden().then(|| span(row, rows)));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let (first, columns) = (column, count("table:number-columns-repeated"));
                (column, copies) = (first + columns, 0);
                if tag.contains("value") || tag.contains("formula") {
                    copies = rows * columns;
                    (width, height) = (width.max(column), row + rows);
                }
                if width.saturating_mul(height).saturating_add(area) > 4 * CELLS as u64 {
                    return None;
                }
                let size = ["table:number-rows-spanned", "table:number-columns-spanned"].map(count);
                let is_percentage = value(tag, "office:value-type") == Some("percentage");
                let is_formula = tag.contains("table:formula");
                for copy in 0..copies {
                    let (row, column) = (row + copy / columns, first + copy % columns);
                    let spot = (row as u32, column as u32);
                    looks.percentages.extend(is_percentage.then_some(spot));
                    looks.formulas.extend(is_formula.then_some(spot));
                    let range = [span(row, size[0]), span(column, size[1])];
                    looks.merged.extend((size != [1, 1]).then_some(range));
                }
            }
            "/table:table-row" => copies = 0,
            "text:s" => bytes += copies * count("text:c"),
            _ => {}
        }
        bytes += copies * tag.len() as u64;
        if bytes > 2 * UNPACKED as u64 || area > 4 * CELLS as u64 {
            return None;
        }
    }
    Some(sheets.split_off(1))
}

fn value<'a>(tag: &'a str, attribute: &str) -> Option<&'a str> {
    tag.split_once(attribute)?.1.split(['"', '\'']).nth(1)
}
