//! Checks that a variant's table, dice, columns and codes fit one another.

use std::collections::BTreeSet;

use super::columns::{Column, Measure};
use super::dice::Dice;
use super::legend::{Legend, spelling};
use super::results::Meaning;
use super::table::{IN_DOUBT, ResultsTable, SAY_WHICH};
use crate::model::{Builder, Fault};
use crate::scenario::{Checked, Setup};
use crate::table::Span;

pub struct Review<'a> {
    pub setup: &'a Setup<'a>,
    pub table: &'a ResultsTable,
    /// The table, as the scenario names it.
    pub name: &'a str,
    pub plan: &'a mut Builder,
}

impl Review<'_> {
    /// A fault that points at the switch, or at the table's name if the switch is not set.
    fn fault(&self, switch: &str, cause: String, cure: impl Into<String>) -> Fault {
        let node = self.setup.variant.node(switch).or(self.setup.variant.node("table"));
        Fault::new(node.map(|node| node.place.clone()).unwrap_or_default(), cause, cure)
    }

    fn warn(&mut self, switch: &str, cause: String, cure: impl Into<String>) {
        let warning = self.fault(switch, cause, cure);
        self.plan.plan.warnings.push(warning);
    }

    pub fn columns(&mut self) -> Result<(Measure, Vec<Column>), Fault> {
        let (variant, name) = (self.setup.variant, self.name);
        let word = variant.word("columns");
        let measure = match word {
            "odds" => Measure::Odds,
            "percent" => Measure::Percent,
            "difference" => Measure::Difference,
            "strength" => Measure::Strength,
            _ => (self.table.measure)
                .ok_or_else(|| self.fault("table", format!("in {name}, {IN_DOUBT}"), SAY_WHICH))?,
        };
        let columns = self.table.columns(measure).ok_or_else(|| {
            let cause =
                format!("the headings of {name} cannot be read with `columns = \"{word}\"`");
            self.fault("columns", cause, "write `columns = \"headings\"`, or correct them")
        })?;
        let is_set = variant.node("below").is_some_and(|below| below.to_string() != "first");
        if is_set && columns[0].is_open_below() {
            let first = &columns[0].heading;
            let cause = format!("`below` never applies to {name}, whose first column is `{first}`");
            self.warn("below", cause, "head that column with the least that it takes");
        }
        Ok((measure, columns.to_vec()))
    }

    /// A roll past the edge reads the edge, but the wrong dice must not pass for that.
    pub fn dice(&mut self, dice: Dice) {
        let (table, name) = (self.table, self.name);
        let is_given = self.setup.variant.node("dice").is_some();
        let rolls: Vec<i64> = dice.totals().iter().map(|&(total, _)| dice.roll(total)).collect();
        let missing: Vec<i64> = rolls.iter().copied().filter(|&r| !table.has_row(r)).collect();
        let likely = table.likely_dice().filter(|&likely| likely != dice);
        let Span { from, to } = table.rolls();
        let last = rolls[rolls.len() - 1];
        let rows = format!("the rows of {name} run from {from} to {to}");
        let cure = match likely {
            Some(likely) => format!("if the table is for {likely}, write `dice = \"{likely}\"`"),
            None => format!(
                "set `dice`, add the row, or head the outer rows `{from} or less` and `{to}+`"
            ),
        };
        if table.is_for_d66() && dice != Dice::D66 {
            let cause = format!("{rows}, as a d66's do, but the dice are {dice}");
            self.setup.faults.add(self.fault("dice", cause, cure));
        } else if let Some(roll) = missing.first() {
            let cause = format!("no row for roll {roll} of {dice}: {rows}");
            if is_given && likely.is_none() && 2 * missing.len() < rolls.len() {
                self.warn("dice", cause + ", so it reads the nearest", cure);
            } else {
                self.setup.faults.add(self.fault("dice", cause, cure));
            }
        } else if table.is_headed_by(&rolls) && (from > rolls[0] || !(to - 3..=to).contains(&last))
        {
            let cause = format!("{rows}, and its columns look like the rolls of {dice}");
            self.warn("table", cause, "if it is on its side, turn it so that each roll is a row");
        } else if !is_given && to > 8 {
            let cause = format!("{rows}, but `dice` is not given, so {dice} is rolled");
            let cure = format!(
                "if the outer rows are for modifiers, confirm it with `dice = \"{dice}\"`; if not, \
                 name the dice, such as `dice = \"1d10\"`"
            );
            self.warn("dice", cause, cure);
        }
    }

    /// What each of the table's cells does.
    pub fn cells(&mut self, texts: &[&str], legend: &Legend) -> Vec<(String, Meaning)> {
        let (mut cells, mut undefined, mut used) = (Vec::new(), Vec::new(), BTreeSet::new());
        for &text in texts {
            let reading = legend.read(text).unwrap_or_else(|| {
                undefined.extend(legend.undefined(text));
                Default::default()
            });
            used.extend(reading.codes);
            cells.push((text.to_owned(), reading.meaning));
        }
        if undefined.is_empty() {
            self.spellings(legend, &Vec::from_iter(used));
        } else if self.setup.variant.word("undefined") == "error" {
            let mut codes = Vec::from_iter(BTreeSet::from_iter(undefined));
            codes.dedup_by_key(|(code, _)| *code);
            let listed = codes.iter().map(|(code, word)| match code == word {
                true => format!("`{code}`"),
                false => format!("`{code}` (in `{word}`)"),
            });
            let listed = listed.collect::<Vec<_>>().join(", ");
            let cause = format!("undefined codes in {}: {listed}", self.name);
            let cure = format!(
                "say what each does under [results], as `\"{}\" = {{ defender = 1 }}`, or `{{}}` \
                 for nothing",
                codes[0].0
            );
            self.setup.faults.add(self.fault("table", cause, cure));
        }
        cells
    }

    /// `used` has each code of the table, in order, once for each way that the table spells it.
    fn spellings(&mut self, legend: &Legend, used: &[(usize, String)]) {
        let name = self.name;
        for pair in used.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (one, other) = (&pair[0].1, &pair[1].1);
            let cause =
                format!("{name} has both `{one}` and `{other}`, which are read as one code");
            self.warn("table", cause, "if they are two, define each under [results]");
        }
        for (code, node) in self.setup.variant.under("results.") {
            let at = legend.find(&spelling(code));
            if !used.iter().any(|(known, _)| Some(*known) == at) {
                let cause = format!("`{code}` is not in {name}, so defining it changes nothing");
                self.plan.plan.warnings.push(node.key_fault(cause, "check its spelling"));
            }
        }
    }
}
