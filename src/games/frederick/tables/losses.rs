//! The Percentage Loss Table.

use std::sync::Arc;

use super::effect::percentage;
use super::{lint, redraw};
use crate::model::limits;
use crate::table::{
    Along, Axis, Draw, Finding, Kind, Others, Printed, Scale, Shape, Sheet, Span, Summary, Table,
    whole,
};

pub static KIND: Kind = Kind::of::<LossTable>(
    "losses",
    Shape::of(
        Axis {
            noun: "strength",
            labels: &["strength", "sp", "sps"],
            fits: Some(|text| !text.contains('%') && Axis::within(text, 0, limits::STRENGTH)),
        },
        Axis { fits: Some(|text| heading(text).is_some()), ..Axis::NUMBERS },
    ),
    "head the columns with percentages such as 5 and 10, and the rows with strengths from 1",
)
.recognized_by(|sheet| {
    let headings = (0..sheet.width()).filter_map(|at| heading(sheet.heading(Along::Columns, at)));
    2 * headings.filter(|&percent| percent > 0 && percent % 5 == 0).count() > sheet.width()
        && sheet.mostly(|text| text == "-" || whole(text).is_some())
});

#[derive(Clone, Debug)]
pub struct LossTable {
    /// Rising.
    pub(super) percentages: Vec<i64>,
    /// For each strength from 1.
    pub(super) rows: Vec<Vec<i64>>,
}

impl LossTable {
    /// The SP lost. A strength past the last row is as many last rows as fit, and the remainder.
    /// The table must have a column for `percent`.
    pub fn loss(&self, strength: i64, percent: i64) -> i64 {
        if percent == 0 {
            return 0;
        }
        let column = self.percentages.binary_search(&percent);
        let column = column.expect("a scenario's percentages are checked against the loss table");
        let row =
            |strength: i64| if strength < 1 { 0 } else { self.rows[strength as usize - 1][column] };
        let last = self.rows.len() as i64;
        strength / last * row(last) + row(strength % last)
    }

    pub fn has_column(&self, percent: i64) -> bool {
        percent == 0 || self.percentages.binary_search(&percent).is_ok()
    }
}

fn heading(text: &str) -> Option<i64> {
    let number = text.trim_matches(['%', ' ']).replace(',', ".");
    percentage(&number, text.contains('%')).filter(|&percent| percent <= 100)
}

/// Each column's percentage and its index in the sheet, rising.
fn read_columns(sheet: &Sheet) -> Option<Vec<(i64, usize)>> {
    let texts: Vec<&str> = (0..sheet.width()).map(|at| sheet.heading(Along::Columns, at)).collect();
    let fractions = texts.iter().any(|text| text.starts_with("0.") || text.starts_with("0,"));
    let mut columns: Vec<(i64, usize)> = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let cause = match heading(text).map(|p| if fractions && p == 1 { 100 } else { p }) {
            None if text.is_empty() => "this column has no heading".to_owned(),
            None => format!("cannot read the column heading `{text}`"),
            Some(p) if columns.iter().any(|known| known.0 == p) => {
                format!("two columns are for {p}%")
            }
            Some(percent) => {
                columns.push((percent, index));
                continue;
            }
        };
        sheet.refuse_heading(Along::Columns, index, cause, "give each percentage up to 100 once");
    }
    columns.sort_unstable();
    (columns.len() == texts.len()).then_some(columns)
}

fn read_cell(sheet: &Sheet, row: usize, column: usize) -> Option<i64> {
    let loss = if sheet.text(row, column) == "-" { 0 } else { sheet.number(row, column)? };
    let strength = Span::parse(sheet.heading(Along::Rows, row)).map(|span| span.printed().to);
    if loss < 0 || strength.is_some_and(|strength| loss > strength) {
        let cure = "a loss is from 0 to the strength of its row";
        sheet.refuse(row, column, format!("this force cannot lose {loss} SP"), cure);
    }
    Some(loss)
}

impl Table for LossTable {
    fn read(sheet: &Sheet) -> Option<Self> {
        let columns = read_columns(sheet);
        let bands = sheet.spans(Along::Rows, Scale::Whole);
        let cells = sheet.each_cell(|row, column| read_cell(sheet, row, column));
        let (columns, bands, cells) = (columns?, bands?, cells?);
        let last = bands.last()?.value.printed().to;
        if bands[0].value.from > 1 || last < 1 {
            sheet.refuse_table("no row for strength 1", "give a row for every strength from 1");
            return None;
        }
        if last > limits::STRENGTH {
            let cause = format!("a row for {last} SP is over the limit of {}", limits::STRENGTH);
            sheet.refuse_table(cause, "end the table sooner: larger forces are looked up in parts");
            return None;
        }
        let row = |strength: i64| {
            let band = bands[bands.partition_point(|band| band.value.to < strength)];
            columns.iter().map(|&(_, index)| cells[band.index][index].min(strength)).collect()
        };
        let percentages = columns.iter().map(|&(percent, _)| percent).collect();
        Some(LossTable { percentages, rows: (1..=last).map(row).collect() })
    }

    fn printed(&self) -> Printed {
        let texts = |numbers: &[i64]| numbers.iter().map(i64::to_string).collect();
        let rows = (1..).zip(&self.rows).map(|(strength, row)| (format!("{strength}"), texts(row)));
        Printed { corner: "strength", columns: texts(&self.percentages), rows: rows.collect() }
    }

    fn lint(&self, others: Others) -> Vec<Finding> {
        lint::losses(self, others)
    }

    fn summaries(&self, _modifier: i64) -> Vec<Summary> {
        let last = self.rows.len() as i64;
        let column = |&percent: &i64| {
            let lost = (1..=last).map(|strength| self.loss(strength, percent)).sum::<i64>() as f64;
            let all = (1..=last).sum::<i64>() as f64;
            (percent.to_string(), vec![lost / last as f64, 100.0 * lost / all])
        };
        vec![Summary {
            title: "Expected losses over all rows".into(),
            figures: vec!["SP lost".into(), "% of strength".into()],
            columns: self.percentages.iter().map(column).collect(),
        }]
    }

    fn agreement(&self, ours: &dyn Table) -> Vec<bool> {
        let (ours, mut agreement) = (ours.as_kind::<Self>(), Vec::new());
        for (strength, row) in (1..).zip(&self.rows) {
            agreement.extend(self.percentages.iter().zip(row).map(|(&percent, &loss)| {
                ours.has_column(percent) && ours.loss(strength, percent) == loss
            }));
        }
        agreement
    }

    fn redrawn(&self, _ours: &dyn Table, name: &str, draw: Draw) -> Option<Arc<dyn Table>> {
        Some(Arc::new(redraw::losses(self, name, draw)))
    }
}
