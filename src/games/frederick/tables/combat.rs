//! The Combat Results Table.

use std::sync::Arc;

use super::effect::{Effect, FORM, Flaw, Risk};
use super::rolls::{ByRoll, ROLLS, die};
use super::{lint, redraw};
use crate::model::Fault;
use crate::table::{
    Along, Axis, Band, Draw, Edit, Finding, Kind, Others, Printed, Scale, Shape, Sheet, Span,
    Summary, Table,
};

pub static KIND: Kind = Kind::of::<CombatTable>(
    "combat",
    Shape::of(ROLLS, Axis { fits: Some(|text| Axis::within(text, 10, 10_000)), ..Axis::COMBAT })
        .with_pairs(),
    "head the columns with percentages such as 66-99, and the rows with rolls",
)
.recognized_by(|sheet| {
    let in_fives = |pair: [Effect; 2]| pair.iter().all(|effect| effect.severity() % 5 == 0);
    sheet.mostly(|text| Effect::pair(text).is_ok_and(in_fives))
})
.with_caveat("The two stand-ins were made to differ in leader risk alone.");

#[derive(Clone, Debug)]
pub struct CombatTable {
    /// Each column's lowest ratio, and its heading.
    columns: Vec<(i64, String)>,
    pub(super) cells: ByRoll<Vec<[Effect; 2]>>,
    percentages: Vec<i64>,
    has_risk_rolls: bool,
}

impl CombatTable {
    /// The last column whose lower bound the ratio reaches.
    pub fn column(&self, ratio: i64) -> Option<usize> {
        self.columns.partition_point(|&(lowest, _)| lowest <= ratio).checked_sub(1)
    }

    pub fn columns(&self) -> usize {
        self.columns.len()
    }

    pub fn heading(&self, column: usize) -> &str {
        &self.columns[column].1
    }

    pub fn lowest_ratio(&self) -> i64 {
        self.columns[0].0
    }

    /// The attacker's result and the defender's.
    pub fn cell(&self, column: usize, roll: i64) -> [Effect; 2] {
        self.cells.get(roll)[column]
    }

    /// Each percentage in the table, once.
    pub fn percentages(&self) -> Vec<i64> {
        self.percentages.clone()
    }

    pub fn has_risk_rolls(&self) -> bool {
        self.has_risk_rolls
    }

    /// Brings up to date what is asked of the cells for every case.
    pub(super) fn index(&mut self) {
        (self.percentages, self.has_risk_rolls) = (Vec::new(), false);
        for effect in self.cells.rows.iter().flatten().flatten() {
            if let Effect::Loss { percent, risk } = *effect {
                self.percentages.push(percent);
                self.has_risk_rolls |= matches!(risk, Risk::Faces(..));
            }
        }
        self.percentages.sort_unstable();
        self.percentages.dedup();
    }

    /// The column with this heading, or that begins at this ratio.
    pub(super) fn named(&self, text: &str) -> Option<usize> {
        let given = Span::parse(text);
        self.columns.iter().position(|(lowest, heading)| {
            given == Span::parse(heading) || given == Some(Span::one(*lowest))
        })
    }

    pub(super) fn edit(&mut self, edit: &Edit) -> Result<(), Fault> {
        let fault = |cause: String, cure: &str| Fault::new(edit.place.clone(), cause, cure);
        let column = self.named(&edit.column).ok_or_else(|| {
            let headings: Vec<&str> = (0..self.columns()).map(|at| self.heading(at)).collect();
            let cure = format!("use one of: {}", headings.join(", "));
            fault(format!("the combat table has no column `{}`", edit.column), &cure)
        })?;
        let (first, last) = (self.cells.first, self.cells.last());
        if edit.roll.printed().from < first || edit.roll.printed().to > last {
            let cure = format!("use a roll from {first} to {last}");
            return Err(fault(
                format!("the combat table has no row for roll {}", edit.roll),
                &cure,
            ));
        }
        let result = Effect::pair(&edit.result).map_err(|flaw| match flaw {
            Flaw::Unreadable => {
                fault(format!("cannot read `{}` as two results", edit.result), FORM)
            }
            Flaw::Has(what) => {
                fault(format!("roll {}, column {} {what}", edit.roll, edit.column), FORM)
            }
        })?;
        for (_, row) in (first..).zip(&mut self.cells.rows).filter(|row| edit.roll.contains(row.0))
        {
            row[column] = result;
        }
        self.index();
        Ok(())
    }

    /// Whether, roll by roll, one of its columns has the results of one of `ours`.
    fn compared(&self, column: usize, ours: &Self, other: usize) -> impl Iterator<Item = bool> {
        self.cells.rolls().map(move |roll| self.cell(column, roll) == ours.cell(other, roll))
    }

    /// The column of `ours` that is most like `column`, among those for any of the same ratios.
    fn counterpart(&self, column: usize, ours: &Self) -> usize {
        let highest = self.columns.get(column + 1).map_or(i64::MAX, |next| next.0 - 1);
        let [first, last] = [self.columns[column].0, highest].map(|r| ours.column(r).unwrap_or(0));
        let agreeing = |&other: &usize| self.compared(column, ours, other).filter(|&is| is).count();
        (first..=last).max_by_key(agreeing).unwrap_or(first)
    }

    /// For a player's aid.
    pub fn chances(&self) -> Summary {
        type Figure = (&'static str, fn([Effect; 2]) -> i64);
        let figures: [Figure; 5] = [
            ("attacker's percentage is lower %", |[a, d]| {
                600 * i64::from(a.severity() < d.severity())
            }),
            ("the two are equal %", |[a, d]| 600 * i64::from(a.severity() == d.severity())),
            ("defender's percentage is lower %", |[a, d]| {
                600 * i64::from(a.severity() > d.severity())
            }),
            ("attacker risks a leader %", |cell| 100 * faces_at_risk(cell, 0)),
            ("defender risks a leader %", |cell| 100 * faces_at_risk(cell, 1)),
        ];
        let column = |column: usize| {
            let chance = |(_, of): Figure| {
                (1..=6).map(|roll| of(self.cell(column, roll))).sum::<i64>() as f64 / 36.0
            };
            (self.heading(column).to_owned(), figures.map(chance).into())
        };
        Summary {
            title: format!("Chances on {}", die(0)),
            figures: figures.map(|(name, _)| name.into()).into(),
            columns: (0..self.columns()).map(column).collect(),
        }
    }

    fn summary(&self, title: String, rolls: std::ops::RangeInclusive<i64>) -> Summary {
        let figures =
            ["attacker loses %", "defender loses %", "attacker's leader %", "defender's leader %"];
        let column = |column| {
            let mean = |side: usize, of: fn(Effect) -> i64| {
                let total: i64 = rolls.clone().map(|roll| of(self.cell(column, roll)[side])).sum();
                total as f64 / rolls.clone().count() as f64
            };
            let losses = [0, 1].map(|side| mean(side, Effect::severity));
            let risks = [0, 1].map(|side| mean(side, Effect::faces_at_risk) * 100.0 / 6.0);
            (self.heading(column).to_owned(), [losses, risks].concat())
        };
        Summary {
            title: format!("Expected losses and leader risk {title} (P counts 100)"),
            figures: figures.map(String::from).into(),
            columns: (0..self.columns()).map(column).collect(),
        }
    }
}

/// A side that captures the other risks no leader.
fn faces_at_risk(cell: [Effect; 2], side: usize) -> i64 {
    if cell[1 - side] == Effect::Captured { 0 } else { cell[side].faces_at_risk() }
}

fn read_cell(sheet: &Sheet, row: usize, column: usize) -> Option<[Effect; 2]> {
    let text = sheet.restored(row, column, |a, b| a % 5 == 0 && b % 5 == 0)?;
    let refuse = |flaw| match flaw {
        Flaw::Unreadable => sheet.unreadable(row, column, "two results", FORM),
        Flaw::Has(what) => {
            sheet.refuse(row, column, format!("{} {what}", sheet.spot(row, column)), FORM)
        }
    };
    Effect::pair(&text).map_err(refuse).ok()
}

pub(super) const DIE: &str = "1d6";

impl Table for CombatTable {
    fn read(sheet: &Sheet) -> Option<Self> {
        let bands = sheet.spans(Along::Columns, Scale::Thresholds);
        let rolls = sheet.spans(Along::Rows, Scale::Whole);
        let rows = sheet.each_cell(|row, column| read_cell(sheet, row, column));
        let (bands, rolls, rows) = (bands?, rolls?, rows?);
        if let Band { value: Span { from, to }, index } = *bands.last()?
            && from < to
            && to < i64::MAX
        {
            let cause =
                format!("no column is for ratios over {to}%, so the last one serves for them");
            let cure = &format!("add one, or write `{from}+`");
            sheet.doubt_heading(Along::Columns, index, cause, cure);
        }
        let in_order = |row: &Vec<_>| bands.iter().map(|band| row[band.index]).collect();
        let cells = ByRoll::read(sheet, &rolls, &rows.iter().map(in_order).collect::<Vec<_>>())?;
        let column = |(at, band): (usize, &Band<Span>)| {
            let to = bands.get(at + 1).map_or(i64::MAX, |next| next.value.from - 1);
            let from = band.value.from.max(0);
            (from, Span { from, to }.to_string())
        };
        let columns = bands.iter().enumerate().map(column).collect();
        let mut table = CombatTable { columns, cells, percentages: vec![], has_risk_rolls: false };
        table.index();
        Some(table)
    }

    fn printed(&self) -> Printed {
        let row = |(roll, cells): (i64, &Vec<[Effect; 2]>)| {
            (roll.to_string(), cells.iter().map(|[a, d]| format!("{a} {d}")).collect())
        };
        let columns = self.columns.iter().map(|(_, heading)| heading.clone()).collect();
        Printed { corner: "roll", columns, rows: self.cells.iter().map(row).collect() }
    }

    fn lint(&self, others: Others) -> Vec<Finding> {
        lint::combat(self, others)
    }

    fn dice(&self) -> Option<&'static str> {
        Some(DIE)
    }

    fn summaries(&self, modifier: i64) -> Vec<Summary> {
        vec![
            self.summary(format!("on {}", die(modifier)), 1 + modifier..=6 + modifier),
            self.summary("over all rows".into(), self.cells.first..=self.cells.last()),
        ]
    }

    fn agreement(&self, ours: &dyn Table) -> Vec<bool> {
        let ours: &Self = ours.as_kind();
        let column = |column| self.compared(column, ours, self.counterpart(column, ours));
        (0..self.columns()).flat_map(column).collect()
    }

    /// A copy keeps its shape, for edits to name, and takes the results of `ours` redrawn, where
    /// it has not been tuned.
    fn redrawn(&self, ours: &dyn Table, _name: &str, draw: Draw) -> Option<Arc<dyn Table>> {
        let ours: &Self = ours.as_kind();
        let (redrawn, mut table) = (redraw::combat(ours, draw), self.clone());
        for column in 0..self.columns() {
            let other = self.counterpart(column, ours);
            for (roll, row) in (self.cells.first..).zip(&mut table.cells.rows) {
                if row[column] == ours.cell(other, roll) {
                    row[column] = redrawn.cell(other, roll);
                }
            }
        }
        table.index();
        Some(Arc::new(table))
    }
}
