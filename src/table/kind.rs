//! What a game supplies for each kind of table that it reads.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use sha2::{Digest, Sha256};

use super::choice::{self, Found};
use super::grid::{Cell, Grid};
use super::shape::Shape;
use super::sheet::Sheet;
use super::span::Span;
use super::{file, ranges};
use crate::model::{Error, Fault, Place, hex};

/// The most columns in a table.
const COLUMNS: usize = 200;

/// A table as a game understands it.
pub trait Table: Any + Send + Sync {
    /// Reads every heading and cell. It gives up only after keeping a fault in the sheet.
    fn read(sheet: &Sheet) -> Option<Self>
    where
        Self: Sized;

    /// The table in one standard form, however it was saved. It is shown, compared and hashed.
    fn printed(&self) -> Printed;

    /// What `table lint` says of a table that could be read.
    fn lint(&self, _others: Others) -> Vec<Finding> {
        Vec::new()
    }

    /// What stops a scenario that uses the table, unless that scenario allows for it.
    fn faults_in_use(&self) -> Vec<Fault> {
        Vec::new()
    }

    /// What the table comes to on average, for `table diff`, with `modifier` added to its rolls.
    fn summaries(&self, _modifier: i64) -> Vec<Summary> {
        Vec::new()
    }

    /// What is rolled on every table of this kind, if that is fixed.
    fn dice(&self) -> Option<&'static str> {
        None
    }

    /// The nearest table on the dice `to`, if this kind can have any. `from` are its own, if they were given.
    fn on_dice(&self, _from: Option<&str>, _to: &str) -> Option<Result<Conversion, Fault>> {
        None
    }

    /// For each cell, whether the stand-in `ours`, of the same kind, gives that result there.
    /// A kind that has a stand-in answers by looking it up, so that the shape does not matter.
    fn agreement(&self, _ours: &dyn Table) -> Vec<bool> {
        Vec::new()
    }

    /// Another table that the real one might as well be. Asked only of a table that is, or was
    /// made from, `ours`, the stand-in `name`.
    fn redrawn(&self, _ours: &dyn Table, _name: &str, _draw: Draw) -> Option<Arc<dyn Table>> {
        None
    }
}

/// Gives the table in use under a built-in table's name, unless it cannot be read.
pub type Others<'a> = &'a dyn Fn(&str) -> Option<Arc<dyn Table>>;

impl dyn Table {
    /// The table as the type of its kind.
    pub fn as_kind<T: Table>(&self) -> &T {
        (self as &dyn Any).downcast_ref().expect("tables are compared within one kind")
    }
}

/// A table as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    /// What the rows' headings are: "roll".
    pub corner: &'static str,
    pub columns: Vec<String>,
    /// Each row's heading, and its cells.
    pub rows: Vec<(String, Vec<String>)>,
}

impl Printed {
    /// The line of headings, then each row with its heading first.
    pub fn lines(&self) -> impl Iterator<Item = Vec<&str>> {
        let rows = self.rows.iter().map(|(heading, cells)| (heading.as_str(), cells));
        std::iter::once((self.corner, &self.columns)).chain(rows).map(|(first, rest)| {
            std::iter::once(first).chain(rest.iter().map(String::as_str)).collect()
        })
    }

    /// Each cell by its row's heading and its column's.
    pub fn cells(&self) -> HashMap<(&str, &str), &str> {
        let mut all = HashMap::new();
        for (row, cells) in &self.rows {
            all.extend(self.columns.iter().zip(cells).map(|(c, cell)| ((&**row, &**c), &**cell)));
        }
        all
    }

    pub(super) fn hash(&self) -> String {
        let mut hash = Sha256::new();
        for line in self.lines() {
            hash.update(line.join("\t") + "\n");
        }
        hex(&hash.finalize())
    }
}

/// Something that `table lint` reports.
#[derive(Clone, Debug)]
pub struct Finding {
    /// An error would stop a run; anything else is a warning.
    pub is_error: bool,
    /// Where in the table, in words: `roll 3, column 100-149`.
    pub spot: String,
    pub cause: String,
    pub cure: String,
}

/// Figures for each column of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub title: String,
    /// What each figure is, with its unit.
    pub figures: Vec<String>,
    /// Each column's heading, and its figures.
    pub columns: Vec<(String, Vec<f64>)>,
}

/// A table on other dice.
pub struct Conversion {
    /// The dice, before and after.
    pub dice: [String; 2],
    pub table: Arc<dyn Table>,
    pub columns: Vec<Nearness>,
    /// The table had rows that only a modifier reaches.
    pub drops_rows: bool,
}

/// How near a column is to the old one.
pub struct Nearness {
    pub column: String,
    /// Each result, with its chance before and after.
    pub chances: Vec<(String, [f64; 2])>,
}

impl Nearness {
    /// The most by which the chance of any set of results differs.
    pub fn distance(&self) -> f64 {
        self.chances.iter().map(|(_, [was, now])| (was - now).abs()).sum::<f64>() / 2.0
    }
}

/// One change to a cell, from a variant's `cells` or from errata.
#[derive(Clone, Debug)]
pub struct Edit {
    /// Like `result`, it has been through [`clean`](super::clean).
    pub column: String,
    pub roll: Span,
    pub result: String,
    pub place: Place,
}

/// One of the redrawings of a `--perturb` run.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub seed: u64,
    pub number: u64,
}

impl Draw {
    /// Random numbers for one purpose. Two tables that name the same purpose are redrawn alike.
    pub fn random(self, purpose: &str) -> Xoshiro256PlusPlus {
        let seed = Sha256::digest(format!("{} {} {purpose}", self.seed, self.number));
        Xoshiro256PlusPlus::from_seed(seed.into())
    }
}

/// A table, and the warnings from reading it.
pub(super) type Read = Result<(Arc<dyn Table>, Vec<Fault>), Error>;

/// A kind of table. Several built-in tables may be of one kind.
pub struct Kind {
    /// A word that is unique among all games, for `--kind`: "combat".
    pub name: &'static str,
    /// How it is laid out, as a cure for a file in which none is found.
    pub layout: &'static str,
    /// What to say where two different stand-ins of this kind are compared.
    pub caveat: Option<&'static str>,
    pub(super) shape: Shape,
    /// Other ways in which it may be laid out.
    others: &'static [Shape],
    pub(super) recognizes: Option<fn(&Sheet) -> bool>,
    read: fn(Sheet) -> Read,
}

impl Kind {
    pub const fn of<T: Table>(name: &'static str, shape: Shape, layout: &'static str) -> Kind {
        let read = |sheet: Sheet| -> Read {
            let table = T::read(&sheet);
            sheet.finish(table.map(|table| Arc::new(table) as Arc<dyn Table>))
        };
        Kind { name, layout, caveat: None, shape, others: &[], recognizes: None, read }
    }

    /// How `crtlab table` tells this kind in a file of any name, even with slips in it. Without
    /// this, it goes by the headings that the file shares with a built-in table.
    pub const fn recognized_by(self, recognizes: fn(&Sheet) -> bool) -> Kind {
        Kind { recognizes: Some(recognizes), ..self }
    }

    pub const fn or_laid_out(self, others: &'static [Shape]) -> Kind {
        Kind { others, ..self }
    }

    /// The likeliest reading of a grid as a table of this kind.
    pub(super) fn find(&self, grid: &Grid) -> Option<Found> {
        choice::choose(grid, self.shape, self.others)
    }

    pub const fn with_caveat(self, caveat: &'static str) -> Kind {
        Kind { caveat: Some(caveat), ..self }
    }

    pub(super) fn read(&self, grid: &Grid) -> Read {
        let Some(Found { sheet, .. }) = self.find(grid) else {
            check_worked_out(grid.lines.iter().flatten(), &grid.name)?;
            let cause = format!("no {} table was found here", self.name);
            return Err(Fault::new(Place::file(&grid.name), cause, self.layout).into());
        };
        self.read_sheet(sheet)
    }

    pub(super) fn read_sheet(&self, sheet: Sheet) -> Read {
        if sheet.width() > COLUMNS || sheet.shape.rolls_in_cells && sheet.height() > COLUMNS {
            let cause = format!("the table is over the limit of {COLUMNS} columns");
            return Err(Fault::new(Place::file(sheet.name), cause, self.layout).into());
        }
        check_worked_out(sheet.all_cells(), &sheet.name)?;
        sheet.doubt_hidden();
        let sheet = if sheet.shape.rolls_in_cells { ranges::by_roll(sheet)? } else { sheet };
        (self.read)(sheet)
    }
}

pub(super) fn check_worked_out<'a>(
    mut cells: impl Iterator<Item = &'a Cell>,
    name: &str,
) -> Result<(), Fault> {
    let Some(cell) = cells.find(|cell| cell.is_unworked) else { return Ok(()) };
    let cause = "this formula has never been worked out, so the file does not hold its value";
    let cure = "open the workbook in a spreadsheet, recalculate it (Ctrl+Shift+F9 in LibreOffice), and save it";
    Err(Fault::new(cell.place(name, ""), cause, cure))
}

/// A table that ships with a game.
pub struct BuiltIn {
    /// Unique among all games. A file of this name in a tables folder replaces it.
    pub name: &'static str,
    /// What it is, in a few words.
    pub title: &'static str,
    pub kind: &'static Kind,
    /// The table as `table export` lays it out. Empty for a kind that only users supply.
    pub csv: &'static str,
    /// We made it up, for want of the printed one.
    pub stand_in: bool,
    parsed: OnceLock<Arc<dyn Table>>,
    /// Apart, since printing a table may ask for the one that ships.
    hash: OnceLock<String>,
}

impl BuiltIn {
    pub const fn new(
        name: &'static str,
        kind: &'static Kind,
        title: &'static str,
        csv: &'static str,
        stand_in: bool,
    ) -> BuiltIn {
        BuiltIn { name, title, kind, csv, stand_in, parsed: OnceLock::new(), hash: OnceLock::new() }
    }

    /// Makes known to `crtlab table` a kind of which the game ships no table.
    pub const fn none_of(kind: &'static Kind, title: &'static str) -> BuiltIn {
        BuiltIn::new(kind.name, kind, title, "", false)
    }

    pub fn ships(&self) -> bool {
        !self.csv.is_empty()
    }

    pub(super) fn grid(&self) -> Grid {
        let grids = file::grids(self.name, self.csv.as_bytes());
        grids.unwrap_or_else(|fault| panic!("a built-in table is sound: {fault}")).remove(0)
    }

    /// The table as it ships, whatever replaces it.
    pub fn table(&self) -> &dyn Table {
        &**self.parsed()
    }

    pub(super) fn parsed(&self) -> &Arc<dyn Table> {
        self.parsed.get_or_init(|| {
            let read = self.kind.read(&self.grid());
            read.unwrap_or_else(|error| panic!("a built-in table is sound: {error}")).0
        })
    }

    pub(super) fn hash(&self) -> &str {
        self.hash.get_or_init(|| self.table().printed().hash())
    }
}
