//! The Siege Resolution Table.

use std::fmt;
use std::sync::Arc;

use super::rolls::{ByRoll, ROLLS, die};
use super::{lint, redraw};
use crate::table::{
    Along, Axis, Draw, Finding, Kind, Others, Printed, Scale, Shape, Sheet, Summary, Table,
};

pub static KIND: Kind = Kind::of::<SiegeTable>(
    "siege",
    Shape::of(ROLLS, Axis::LIST),
    "give two columns: the roll, and its result",
)
.recognized_by(|sheet| sheet.width() <= 2 && sheet.mostly(|text| SiegeCell::parse(text).is_some()));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SiegeCell {
    pub breach: bool,
    pub depot_used: bool,
    pub besieger_loses: i64,
    pub garrison_loses: i64,
}

impl SiegeCell {
    fn parse(text: &str) -> Option<SiegeCell> {
        let lower = text.to_lowercase().replace("breach", "b").replace("depot", "d");
        let mut cell = SiegeCell::default();
        if ["-", "--", "•", "0", "ne", "none", "no effect"].contains(&lower.as_str()) {
            return Some(cell);
        }
        let mut rest = lower.as_str();
        while let Some(code) = rest.chars().next() {
            rest = rest[code.len_utf8()..].trim_start();
            let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
            let number = rest[..digits].parse::<u16>().ok().map(i64::from);
            match code {
                'b' if digits == 0 && !cell.breach => cell.breach = true,
                'd' if digits == 0 && !cell.depot_used => cell.depot_used = true,
                'a' if cell.besieger_loses == 0 => cell.besieger_loses = number?,
                'g' if cell.garrison_loses == 0 => cell.garrison_loses = number?,
                _ => return None,
            }
            rest = rest[digits..].trim_start_matches([' ', ',', ';', '/', '+', '&']);
        }
        (!text.is_empty()).then_some(cell)
    }
}

impl fmt::Display for SiegeCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let codes = [
            self.breach.then(|| "B".to_owned()),
            self.depot_used.then(|| "D".to_owned()),
            (self.besieger_loses > 0).then(|| format!("A{}", self.besieger_loses)),
            (self.garrison_loses > 0).then(|| format!("G{}", self.garrison_loses)),
        ];
        let codes: Vec<String> = codes.into_iter().flatten().collect();
        f.write_str(&if codes.is_empty() { "-".to_owned() } else { codes.join(" ") })
    }
}

#[derive(Clone, Debug)]
pub struct SiegeTable {
    pub(super) cells: ByRoll<SiegeCell>,
}

impl SiegeTable {
    pub fn cell(&self, roll: i64) -> SiegeCell {
        *self.cells.get(roll)
    }
}

impl Table for SiegeTable {
    fn read(sheet: &Sheet) -> Option<Self> {
        const FORM: &str = "write - for no effect, or any of B (breach), D (depot used up), \
                            A2 (besieger loses 2) and G1 (garrison loses 1)";
        if sheet.width() > 1 {
            let cure = "put all of a roll's codes in one cell, such as `B A2`";
            let cause = "a siege table has one column of results";
            sheet.refuse_heading(Along::Columns, 1, cause, cure);
            return None;
        }
        let rolls = sheet.spans(Along::Rows, Scale::Whole);
        let cells = sheet.each_cell(|row, column| {
            let cell = SiegeCell::parse(sheet.text(row, column));
            if cell.is_none() {
                sheet.unreadable(row, column, "a siege result", FORM);
            }
            cell
        });
        Some(SiegeTable { cells: ByRoll::read(sheet, &rolls?, &cells?.concat())? })
    }

    fn printed(&self) -> Printed {
        let rows = self.cells.iter().map(|(roll, cell)| (roll.to_string(), vec![cell.to_string()]));
        Printed { corner: "roll", columns: vec!["result".into()], rows: rows.collect() }
    }

    fn lint(&self, _: Others) -> Vec<Finding> {
        lint::siege(self)
    }

    fn summaries(&self, modifier: i64) -> Vec<Summary> {
        let mean = |of: fn(SiegeCell) -> i64| {
            (1..=6).map(|face| of(self.cell(face + modifier))).sum::<i64>() as f64 / 6.0
        };
        let figures = vec![
            mean(|cell| 100 * i64::from(cell.breach)),
            mean(|cell| 100 * i64::from(cell.depot_used)),
            mean(|cell| cell.besieger_loses),
            mean(|cell| cell.garrison_loses),
        ];
        let names = ["breach %", "depot used %", "besieger loses SP", "garrison loses SP"];
        vec![Summary {
            title: format!("Expected in one turn, on {}", die(modifier)),
            figures: names.map(String::from).into(),
            columns: vec![("result".into(), figures)],
        }]
    }

    fn agreement(&self, ours: &dyn Table) -> Vec<bool> {
        let ours: &Self = ours.as_kind();
        self.cells.rolls().map(|roll| self.cell(roll) == ours.cell(roll)).collect()
    }

    fn redrawn(&self, ours: &dyn Table, _name: &str, draw: Draw) -> Option<Arc<dyn Table>> {
        // A copy that ends at `5+` has no row for a later breach.
        Some(Arc::new(redraw::siege(ours.as_kind(), draw)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_read_in_any_order_and_each_once() {
        for text in ["B A2 G1", "g1,a2,b", "BA2G1", "Breach + A 2 + G 1"] {
            assert_eq!(SiegeCell::parse(text).unwrap().to_string(), "B A2 G1", "{text}");
        }
        assert_eq!(["", "A", "B2", "A1 A2", "X"].map(SiegeCell::parse), [None; 5]);
    }
}
