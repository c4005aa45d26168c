//! A candidate as files, and what they give when they are run.

use std::path::Path;

use super::cells::{Cells, rule_change};
use super::search::Candidate;
use super::space::Space;
use crate::model::{Error, Fault, Results, Source, canonical, same};
use crate::scenario::{Node, Options, Scenario, Tables};
use crate::table::{Printed, export};

pub struct Solution {
    pub keys: Vec<KeyChange>,
    pub cells: Vec<CellChange>,
    /// The whole table, if a cell changed, with those in brackets.
    pub table: Option<Printed>,
    /// Of its files, run alone.
    pub results: Results,
    pub files: Files,
}

pub struct KeyChange {
    pub name: String,
    pub was: Option<String>,
    /// It is a switch of the tuned variant, and not a key that all variants share.
    pub is_own: bool,
    pub now: String,
}

pub struct CellChange {
    pub column: String,
    pub roll: String,
    pub was: String,
    pub now: String,
}

pub struct Files {
    /// As it was, but perhaps for its method.
    scenario: Scenario,
    variant: usize,
    keys: Vec<Node>,
    /// The switch that names the new table, and the table's file name and text.
    table: Option<(&'static str, String, String)>,
    /// What the variant's `cells` become, if they change.
    cells: Option<Vec<Node>>,
    /// The changed cells, as edits to the draft.
    edits: Vec<Node>,
}

impl Files {
    /// The scenario's text, for a file beside a folder called `folder`, and that folder's files.
    pub fn text(&self, folder: &str) -> (String, Tables) {
        let (variant, mut changes) = (&self.scenario.variants[self.variant], self.keys.clone());
        let copy =
            |changes: &[Node]| self.scenario.copy(folder, Some(self.scenario.trials), changes);
        changes.extend(self.cells.clone().map(|cells| rule_change(variant, "cells", cells)));
        let Some((switch, stem, csv)) = &self.table else { return copy(&changes) };
        let taken = copy(&changes).1;
        let mut names = [format!("{stem}.csv")]
            .into_iter()
            .chain((2..).map(|number| format!("{stem}-{number}.csv")));
        let name = names
            .find(|name| taken.keys().all(|own| !same(own, name)))
            .expect("there is no end of numbers");
        changes.push(rule_change(variant, switch, format!("{folder}/{name}").as_str()));
        let (text, mut tables) = copy(&changes);
        tables.insert(name, export::file_text(csv).into());
        (text, tables)
    }

    /// Each dotted key that changes, with its value, and the edits to add to the tuned variant's `cells`.
    pub fn changes(&self) -> (&[Node], &[Node]) {
        (&self.keys, &self.edits)
    }

    /// The tuned variant, as two: `before` and `after`.
    pub fn pair(&self) -> Scenario {
        let variant = &self.scenario.variants[self.variant];
        let own = variant.node("cells").map_or(&[][..], Node::items);
        let cells = (!self.edits.is_empty())
            .then(|| rule_change(variant, "cells", [own, &self.edits].concat()));
        self.scenario.proposing(self.variant, self.keys.iter().cloned().chain(cells).collect())
    }

    fn load(&self) -> Result<Scenario, Error> {
        let ((text, tables), path) = (self.text("tables"), format!("{}.toml", self.scenario.stem));
        let tables = tables.into_iter().map(|(name, bytes)| (format!("tables/{name}"), bytes));
        let source = Source::memory(tables.chain([(path.clone(), text.into())]));
        Scenario::read(
            &source,
            Path::new(&path),
            &Options { seed: Some(self.scenario.seed), ..Options::default() },
            self.scenario.games,
        )
    }

    /// Gives the variant a table of its own. Edits that it inherits would still apply, so any cell that
    /// does not come out right is edited back.
    fn add_table(&mut self, cells: &Cells, table: &[usize]) -> Result<(), Error> {
        let (at, variant) = (self.variant, self.scenario.variants[self.variant].clone());
        let wanted = cells.board_of(&self.scenario, at, table)?;
        let name = &cells.board.table.used.name;
        let stem = format!("{}-tuned", name.strip_suffix("-tuned").unwrap_or(name));
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && !" _.".contains(c), "-");
        self.edits = cells.edits(table, cells.leeway.changed(table));
        self.table = wanted.table.csv().map(|csv| (wanted.switch, stem, csv));
        self.cells = variant.node("cells").map(|_| Vec::new());
        for _ in 0..2 {
            let read = cells.board_of(&self.load()?, at, &cells.leeway.draft)?;
            // Its rows may be fewer than the wanted table's.
            let found = |cell: usize| {
                &read.cells[read.cell(
                    cell / cells.board.rows.len(),
                    cells.board.place(cell).1.played.printed().from,
                )]
            };
            let wrong = (0..table.len()).filter(|&cell| *found(cell) != cells.results[table[cell]]);
            let edits = cells.edits(table, wrong);
            if edits.is_empty() {
                return Ok(());
            }
            self.cells = Some(edits);
        }
        Err(Fault::general(
            "the tuned table cannot be written so that it reads the same",
            "save the draft with `crtlab table show --format csv`, and tune that",
        )
        .into())
    }
}

impl Solution {
    pub fn of(
        scenario: &Scenario,
        space: &Space,
        candidate: &Candidate,
        run: impl Fn(&Scenario) -> Result<Results, Error>,
    ) -> Result<Solution, Error> {
        let keys = space.changes(&candidate.picks);
        let mut files = Files {
            scenario: scenario.clone(),
            variant: space.variant,
            keys,
            table: None,
            cells: None,
            edits: Vec::new(),
        };
        let (mut changed, mut table) = (Vec::new(), None);
        if let Some(cells) =
            space.cells.as_ref().filter(|cells| cells.leeway.draft != candidate.table)
        {
            files.add_table(cells, &candidate.table)?;
            table = Some(cells.printed(&candidate.table));
            changed.extend(cells.leeway.changed(&candidate.table).map(|cell| {
                let (column, row) = cells.board.place(cell);
                let (was, now) =
                    (cells.board.cells[cell].clone(), cells.results[candidate.table[cell]].clone());
                CellChange { column: column.into(), roll: row.written.to_string(), was, now }
            }));
        }
        let picked = space.keys.iter().zip(&candidate.picks).filter(|&(_, &pick)| pick > 0);
        let keys = picked.map(|(key, pick)| KeyChange {
            name: key.name.clone(),
            is_own: canonical(&key.name).starts_with(&canonical(&format!(
                "rules.{}.",
                scenario.variants[space.variant].label
            ))),
            was: key.now.as_ref().map(ToString::to_string),
            now: key.values[pick - 1].to_string(),
        });
        Ok(Solution {
            keys: keys.collect(),
            cells: changed,
            table,
            results: run(&files.load()?)?,
            files,
        })
    }

    pub fn changes(&self) -> usize {
        self.keys.len() + self.cells.len()
    }
}
