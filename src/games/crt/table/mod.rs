//! A combat results table as it is printed: its cells are text, until a scenario defines them.

mod convert;
mod headings;
mod read;
mod rolls;

pub use headings::Headings;
pub use rolls::{Cure, Misfit};

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use super::column::{Column, Measure, Sort, called};
use super::dice::Dice;
use crate::games::d66;
use crate::model::{Error, Fault, FaultKind, Place, counted, same};
use crate::scenario::Node;
use crate::table::{
    BoardRow, Conversion, Edit, Finding, Kind, Library, Loaded, Others, Printed, Sheet, Span,
    Summary, Table,
};

pub static KIND: Kind = Kind::of::<ResultsTable>(
    "crt",
    read::USUAL,
    "head the columns with odds, percentages, differences, strengths or names, and the rows with \
     rolls; give each its own cell, with commas or tabs between",
)
.or_laid_out(&read::OTHERS);

/// Characters in a cell.
pub const LONGEST: usize = 60;
pub const IN_DOUBT: &str = "the headings could be odds, percentages, differences or strengths";
pub const SAY_WHICH: &str = "say what picks a column: `columns = \"strength\"` for the firing \
    side's strength alone, or \"odds\", \"percent\" or \"difference\"";

#[derive(Clone, Debug)]
pub struct ResultsTable {
    /// One for each terrain, from the top; or just one.
    pub lines: Vec<Headings>,
    /// Lowest first. Only a d66's have gaps between them.
    rows: Vec<Row>,
    blanks: Vec<Blank>,
    /// Those that are named over the rolls.
    corner_dice: Option<Dice>,
    /// The words over its rows are not about dice.
    has_other_corner: bool,
    omits_misses: bool,
    /// False if it was printed with the rolls in its cells.
    has_own_rows: bool,
}

#[derive(Clone, Debug)]
struct Row {
    rolls: Span,
    cells: Vec<String>,
    printed_at: usize,
}

#[derive(Clone, Debug)]
struct Blank {
    column: usize,
    rolls: Span,
    place: Place,
}

/// What a table is called: its sheet, or else its file without the ending.
pub fn short_name(path: &str) -> Option<Cow<'_, str>> {
    Some(Path::new(path.rsplit('#').next()?).file_stem()?.to_string_lossy())
}

impl ResultsTable {
    /// The table that `named` names, from `folder`.
    pub fn load(library: &Library, folder: &Path, named: &Node) -> Result<Loaded<Self>, Error> {
        library.named(&KIND, &named.text()?, folder, &named.place)
    }

    /// The line of headings that is nearest to the cells.
    pub fn usual(&self) -> &Headings {
        &self.lines[self.lines.len() - 1]
    }

    /// What a line of headings measures, as it or another line shows.
    pub fn measure(&self, line: &Headings) -> Option<Measure> {
        let mut others = self.lines.iter().filter_map(|other| other.measure);
        line.measure.or_else(|| others.find(|&measure| line.scale(measure).is_some()))
    }

    pub fn width(&self) -> usize {
        self.rows[0].cells.len()
    }

    /// A roll past the first or last row reads that row.
    pub fn cell(&self, column: usize, roll: i64) -> &str {
        let row = self.rows.partition_point(|row| row.rolls.from <= roll).saturating_sub(1);
        or_nothing(&self.rows[row].cells[column])
    }

    /// Each different cell, in the order of the columns and then of the rolls.
    pub fn texts(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let column = |at: usize| self.rows.iter().map(move |row| or_nothing(&row.cells[at]));
        (0..self.width()).flat_map(column).filter(|text| seen.insert(*text)).collect()
    }

    /// A column's cells, from the top of the printed page.
    pub fn down(&self, column: usize) -> Vec<&str> {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        rows.sort_by_key(|row| row.printed_at);
        rows.into_iter().map(|row| or_nothing(&row.cells[column])).collect()
    }

    /// One fault for all the blank cells, unless there are none. `under` says where a switch goes.
    pub fn blank_cells(&self, under: &str) -> Option<Fault> {
        let is_blank = |blank: &&Blank| {
            let mut rows = self.rows.iter().filter(|row| blank.rolls.contains(row.rolls.from));
            rows.any(|row| row.cells[blank.column].is_empty())
        };
        let mut blanks = self.blanks.iter().filter(is_blank);
        let place = blanks.next()?.place.clone();
        let cause = match blanks.count() {
            0 => "the cell is blank".to_owned(),
            more => format!("the cell is blank, like {}", counted(more, "other")),
        };
        let cure = format!(
            "if the printed table has blanks for no effect, write `blank = \"no-effect\"`{under}; \
             if not, type each result"
        );
        Some(Fault::new(place, cause, cure).of(FaultKind::Table))
    }

    /// The line of headings for a terrain, by its whole name or by one of those that it lists.
    pub fn line(&self, terrain: &str) -> Option<&Headings> {
        let is_it =
            |name: &str| same(&name.trim().replace(' ', "_"), &terrain.trim().replace(' ', "_"));
        let lists_it = |line: &&Headings| {
            let name = line.terrain.replace(" or ", ",").replace(" and ", ",");
            name.split([',', '/', ';', '&']).any(is_it)
        };
        let mut listing = self.lines.iter().filter(lists_it);
        let whole = self.lines.iter().find(|line| is_it(&line.terrain));
        whole.or_else(|| listing.next().filter(|_| listing.next().is_none()))
    }

    /// A column by its heading, which may follow its terrain: `Marsh 4:1`.
    pub fn column(&self, text: &str) -> Option<&Column> {
        called(self.usual().columns.iter(), text).or_else(|| {
            let mut splits = text.match_indices(' ').map(|(at, _)| text.split_at(at));
            splits
                .find_map(|(terrain, rest)| called(self.line(terrain)?.columns.iter(), rest.trim()))
        })
    }

    pub fn edit(&mut self, edit: &Edit) -> Result<(), Fault> {
        let fault = |cause: String, cure: String| Fault::new(edit.place.clone(), cause, cure);
        let column = self.column(&edit.column).map(|column| column.at).ok_or_else(|| {
            let cure = format!("use one of: {}", self.column_names().join(", "));
            fault(format!("the table has no column `{}`", edit.column), cure)
        })?;
        let Span { from, to } = edit.roll.printed();
        self.reach(Span { from, to });
        let is_roll = |roll: i64| !self.is_for_d66() || d66::is_roll(roll);
        if [from, to].into_iter().any(|roll| !self.has_row(roll) || !is_roll(roll)) {
            let cure = format!("use a roll from {} to {}", self.rolls().from, self.rolls().to);
            return Err(fault(format!("the table has no row for roll {}", edit.roll), cure));
        }
        if !(1..=LONGEST).contains(&edit.result.chars().count()) {
            let cause = format!("a result has from 1 to {LONGEST} characters");
            return Err(fault(cause, "write it as the table would, or `-` for no effect".into()));
        }
        // An edit to the last roll printed goes on serving for those past it.
        let Span { from: first, to: last } = self.rolls();
        let roll = Span {
            from: if from == first { i64::MIN } else { edit.roll.from },
            to: if to == last { i64::MAX } else { edit.roll.to },
        };
        self.split_before(roll.from);
        self.split_before(roll.to.saturating_add(1));

        for row in self.rows.iter_mut().filter(|row| roll.contains(row.rolls.from)) {
            row.cells[column].clone_from(&edit.result);
        }
        Ok(())
    }

    /// Makes a row begin at `roll`, if one goes through it.
    fn split_before(&mut self, roll: i64) {
        let is_cut = |row: &Row| row.rolls.from < roll && row.rolls.contains(roll);
        if let Some(at) = self.rows.iter().position(is_cut).filter(|_| roll < i64::MAX) {
            self.rows.insert(at, self.rows[at].clone());
            (self.rows[at].rolls.to, self.rows[at + 1].rolls.from) = (roll - 1, roll);
        }
    }

    /// For each column, the chance of each of its [`ResultsTable::texts`].
    pub fn chances(&self, dice: Dice, modifier: i64) -> Summary {
        let (texts, totals) = (self.texts(), dice.totals());
        let column = |(at, name): (usize, String)| {
            let chance = |text: &&str| {
                let gives = |total: i64| self.cell(at, dice.roll(total + modifier)) == *text;
                totals.iter().filter(|t| gives(t.0)).fold(0.0, |sum, t| sum + 100.0 * t.1)
            };
            (name, texts.iter().map(chance).collect())
        };
        let modifier = if modifier == 0 { String::new() } else { format!("{modifier:+}") };
        Summary {
            title: format!("The chance of each result on {dice}{modifier}"),
            figures: texts.iter().map(|text| format!("{text} %")).collect(),
            columns: self.column_names().into_iter().enumerate().map(column).collect(),
        }
    }

    /// From the first column that strengths pick to the last.
    pub fn ranked(&self) -> Range<usize> {
        let all = self.lines.iter().flat_map(|line| &line.columns);
        let places = all.filter(|column| column.sort != Sort::Name).map(|column| column.at);
        places.clone().min().unwrap_or(0)..places.max().map_or(0, |last| last + 1)
    }

    /// Its rows, where it is the `printed` table as some dice complete it. If the rolls were printed in the
    /// cells, each is a row, so that a range can grow or shrink.
    pub fn board_rows(&self, printed: &ResultsTable) -> Vec<BoardRow> {
        const MOST: i64 = 200;
        let is_split = !self.has_own_rows && self.rolls().to - self.rolls().from < MOST;
        let rows = |row: &Row| {
            let Span { from, to } = row.rolls.printed();
            if is_split && from < to {
                let rolls = (from..=to).filter(|&roll| !self.is_for_d66() || d66::is_roll(roll));
                return rolls.map(Span::one).collect();
            }
            vec![row.rolls]
        };
        let row = |played: Span| {
            let is_ten = printed.has_zero_for_ten() && !self.has_row(0) && played.from == 10;
            BoardRow { played, written: if is_ten { Span::one(0) } else { played } }
        };
        self.rows.iter().flat_map(rows).map(row).collect()
    }

    /// What an edit can call each column.
    pub fn column_names(&self) -> Vec<String> {
        let name = |at: usize| {
            let mut lines = self.lines.iter().rev();
            lines.find_map(|line| {
                let heading = &line.columns.iter().find(|column| column.at == at)?.heading;
                Some(format!("{} {heading}", line.terrain).trim().to_owned())
            })
        };
        (0..self.width()).map(|at| name(at).unwrap_or_default()).collect()
    }
}

fn or_nothing(cell: &str) -> &str {
    if cell.is_empty() { "-" } else { cell }
}

impl Table for ResultsTable {
    fn read(sheet: &Sheet) -> Option<Self> {
        read::table(sheet)
    }

    /// With several lines of headings, the columns are numbered, and those lines are its first rows.
    fn printed(&self) -> Printed {
        let rows = self.rows.iter().map(|row| (row.rolls.to_string(), row.cells.clone()));
        if self.lines.len() == 1 {
            return Printed { corner: "roll", columns: self.column_names(), rows: rows.collect() };
        }
        let line = |line: &Headings| {
            let mut cells = vec![String::new(); self.width()];
            line.columns.iter().for_each(|column| cells[column.at].clone_from(&column.heading));
            (line.terrain.clone(), cells)
        };
        let columns = (1..=self.width()).map(|number| number.to_string()).collect();
        Printed {
            corner: "column",
            columns,
            rows: self.lines.iter().map(line).chain(rows).collect(),
        }
    }

    fn lint(&self, _: Others) -> Vec<Finding> {
        let warning = |spot: &str, cause: String, cure: &str| Finding {
            is_error: false,
            spot: spot.into(),
            cause,
            cure: cure.into(),
        };
        let doubt = self.usual().has_scale() && self.measure(self.usual()).is_none();
        let doubt = doubt.then(|| warning("the headings", IN_DOUBT.into(), SAY_WHICH));
        let missing = d66::rolls().find(|&roll| !self.has_row(roll));
        let missing = missing.filter(|_| self.is_for_d66() && !self.omits_misses).map(|roll| {
            let cause = format!("the rows are those of a d66, but there is none for {roll}");
            warning("the rolls", cause, "cover each roll from 11 to 66")
        });
        doubt.into_iter().chain(missing).collect()
    }

    fn faults_in_use(&self) -> Vec<Fault> {
        let unread = self.lines.iter().flat_map(|line| line.faults.clone());
        unread.chain(self.blank_cells(" in the scenario")).collect()
    }

    fn on_dice(&self, from: Option<&str>, to: &str) -> Option<Result<Conversion, Fault>> {
        Some(convert::convert(self, from, to))
    }

    fn summaries(&self, modifier: i64) -> Vec<Summary> {
        let of = |dice| self.completed(dice).as_ref().unwrap_or(self).chances(dice, modifier);
        self.likely_dice().map(of).into_iter().collect()
    }
}
