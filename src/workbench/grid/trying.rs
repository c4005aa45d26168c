//! Trying a change: the grid's edits become a variant's `cells`, and the table's file stays as it is.

use super::sheet::Sheet;
use crate::model::{Error, Fault, Faults, same};
use crate::scenario::{Entries, Node, Options, Rulebook, Scenario, Value, cells, node};
use crate::study;
use crate::table::{Aid, Board, Edit, Span, changed_cells, clean};
use crate::workbench::draft::{Reading, numbered};
use crate::workbench::edit::{Deed, Typing};
use crate::workbench::faults;
use crate::workbench::tree::{self, Spot};
use crate::workbench::variants;

const CELLS: &str = "cells";

/// One variant's combat table.
pub struct Trying {
    pub name: String,
    /// Its place among those compared.
    at: usize,
    pub aid: Aid,
    board: Option<Board>,
    /// If not, the scenario has faults, and `aid` has none of the `cells` of its own variants.
    is_sound: bool,
}

impl Trying {
    /// That of `wanted`; or else of the first variant to have `cells` of its own, or the baseline.
    pub fn of(reading: &Reading, wanted: Option<&str>) -> Option<Trying> {
        let root = reading.root().ok()?;
        match reading.scenario() {
            Ok(scenario) => Trying::read(scenario, root, wanted, true),
            Err(_) => Trying::read(
                &reading.load(bare(root), &Options::default()).ok()?,
                root,
                wanted,
                false,
            ),
        }
    }

    fn read(
        scenario: &Scenario,
        root: &Node,
        wanted: Option<&str>,
        is_sound: bool,
    ) -> Option<Trying> {
        let situation = scenario.situation(0).ok()?;
        let names = || situation.variants.iter().map(|own| &*own.label);
        let at = (names().position(|name| wanted.is_some_and(|own| same(own, name))))
            .or_else(|| names().position(|name| own_cells(root, name).node.is_some()))
            .unwrap_or(0);
        let (aid, board) = scenario.cells_table(&situation, &situation.variants[at]).ok()??;
        Some(Trying { name: situation.variants[at].label.clone(), at, aid, board, is_sound })
    }

    /// A built-in variant cannot change, and a baseline is there to be compared with.
    fn needs_a_variant(&self, root: &Node) -> bool {
        let is_own = Spot::root(root).key("rules").key(&self.name).node.is_some();
        !is_own || (self.at == 0 && own_cells(root, &self.name).node.is_none())
    }

    fn new_name(&self, reading: &Reading, root: &Node) -> String {
        numbered("mine", |name| {
            !reading.game().is_ok_and(|game| variants::is_taken(game, root, name))
        })
    }

    /// What an edit calls the column.
    fn column_name(&self, column: usize) -> &str {
        self.board
            .as_ref()
            .and_then(|own| own.columns.get(column))
            .unwrap_or(&self.aid.printed.columns[column])
    }

    fn rolls(&self, row: usize) -> Option<Span> {
        Span::parse(&self.aid.printed.rows.get(row).filter(|_| row >= self.aid.heading_rows)?.0)
    }

    /// The rows and the column, in the standard form, whose every roll an edit sets.
    fn places(&self, edit: &Edit) -> Vec<(usize, usize)> {
        let column = match &self.board {
            Some(board) => (board.find)(&edit.column),
            None => self.aid.printed.columns.iter().position(|own| same(own, &edit.column)),
        };
        let is_set = |rolls: Span| {
            [rolls.printed().from, rolls.printed().to].iter().all(|&end| edit.roll.contains(end))
        };
        let rows =
            (0..self.aid.printed.rows.len()).filter(|&row| self.rolls(row).is_some_and(is_set));
        rows.filter_map(|row| {
            Some((row, column.filter(|&own| own < self.aid.printed.columns.len())?))
        })
        .collect()
    }

    pub fn sheet(&self, reading: &Reading, faults: &[Fault]) -> Sheet {
        let (mut sheet, name) = (Sheet::of(&self.aid), &self.name);
        let (Ok(root), Ok(game)) = (reading.root(), reading.game()) else { return sheet };
        sheet.lead = match self.needs_a_variant(root) {
            true => format!(
                "Type over a cell. That makes a new variant, {}, from {name}.",
                self.new_name(reading, root)
            ),
            false => {
                format!("What you type changes the variant {name} alone. Delete puts a cell back.")
            }
        };
        if let (Ok(scenario), Some(board)) = (reading.scenario(), &self.board) {
            for (column, roll) in study::in_play(scenario, self.at).unwrap_or_default() {
                let roll = board.place(board.cell(column, roll)).1.written.printed().from;
                if let Some(row) = self.row_for(roll) {
                    sheet.lines[row + 1][column + 1].in_play = true;
                }
            }
        } else if !self.is_sound {
            let ignored = Faults::default();
            let variant = Rulebook::new(game, root, &ignored).variant(&node(name.as_str()));
            sheet.chances = None;
            for edit in cells::edits(variant.as_ref().and_then(|own| own.node(CELLS)), &ignored) {
                for (row, column) in self.places(&edit) {
                    let cell = &mut sheet.lines[row + 1][column + 1];
                    let was = std::mem::replace(&mut cell.text, edit.result.clone());
                    cell.was.get_or_insert(was);
                    let is_its = |fault: &&Fault| {
                        edit.place.holds(&fault.place)
                            || fault.cause.contains(&format!("`{}`", edit.result))
                    };
                    cell.fault = faults.iter().find(is_its).map(faults::words);
                }
            }
        }
        sheet
    }

    /// A roll past the first or the last row reads that row.
    fn row_for(&self, roll: i64) -> Option<usize> {
        let distance = |rolls: Span| roll.clamp(rolls.from, rolls.to).abs_diff(roll);
        (0..self.aid.printed.rows.len())
            .filter_map(|row| Some((distance(self.rolls(row)?), row)))
            .min()
            .map(|(_, row)| row)
    }

    /// `d1` as the table's `D1`, or the two would be counted apart; unless the scenario tells them apart.
    fn spelled(&self, reading: &Reading, text: String) -> String {
        fn has_key(node: &Node, key: &str) -> bool {
            node.written_entries()
                .unwrap_or_default()
                .iter()
                .any(|own| own.key.written == key || has_key(own, key))
        }
        let cells = || self.aid.printed.rows.iter().flat_map(|(_, cells)| cells);
        let is_its_own = cells().any(|own| *own == text)
            || reading.root().is_ok_and(|root| has_key(root, &text));
        cells().find(|own| !is_its_own && own.eq_ignore_ascii_case(&text)).cloned().unwrap_or(text)
    }

    fn result(&self, roll: i64, column: usize) -> Option<&String> {
        self.aid.printed.rows[self.row_for(roll)?].1.get(column)
    }

    fn unedited(&self, row: usize, column: usize) -> &str {
        let edit = self.aid.edits.iter().find(|own| own.0 == (row, column));
        edit.map_or(&self.aid.printed.rows[row].1[column], |(_, was)| was)
    }

    /// Whether an item of `cells` sets only some of these `places`.
    fn is_within(&self, item: &Node, places: &[(usize, usize)]) -> bool {
        let edits = cells::edits(Some(item), &Faults::default());
        let covered: Vec<_> = edits.iter().flat_map(|own| self.places(own)).collect();
        !covered.is_empty() && covered.iter().all(|own| places.contains(own))
    }

    /// The scenario with these cells typed, and the variant that has them. A blank puts a cell back.
    pub fn changed(&self, reading: &Reading, typed: &[Typing]) -> Result<(Node, String), Error> {
        let place = |Typing(row, column, _): &Typing| {
            let (row, column) = (row.checked_sub(1)?, column.checked_sub(1)?);
            (column < self.aid.printed.columns.len() && self.rolls(row).is_some())
                .then_some((row, column))
        };
        let places: Vec<_> = typed.iter().map(place).collect::<Option<_>>().ok_or_else(|| {
            let cure = "paste results alone, without headings; or to change the headings, choose Type in the table";
            Fault::general("this does not fit inside the table's cells", cure)
        })?;
        let (mut root, mut name) = (reading.root()?.clone(), self.name.clone());
        if self.needs_a_variant(&root) {
            name = self.new_name(reading, &root);
            Deed::Add.apply(reading.game()?, &mut root, &self.name, &name)?;
        }
        let Spot { path, node: old } = own_cells(&root, &name);
        let old = old.map_or(&[][..], Node::items);
        let kept: Vec<Node> =
            old.iter().filter(|own| !self.is_within(own, &places)).cloned().collect();
        let has_fewer = kept.len() < old.len();
        tree::put(&mut root, &path, kept.into())?;
        // A cell needs no edit if the table has that result without one.
        let without =
            has_fewer.then(|| reading.load(root.clone(), &Options::default()).ok()).flatten();
        let without = without.and_then(|own| Trying::read(&own, &root, Some(&name), true));
        let without = without.as_ref().or((!has_fewer && self.is_sound).then_some(self));
        for (&(row, column), Typing(.., text)) in places.iter().zip(typed) {
            let text = Some(self.spelled(reading, clean(text))).filter(|own| !own.is_empty());
            let text = text.unwrap_or_else(|| self.unedited(row, column).into());
            let rolls = self.rolls(row).expect("its place has been checked");
            if without.and_then(|own| own.result(rolls.printed().from, column)) != Some(&text) {
                let heading = self.aid.printed.rows[row].0.as_str();
                let roll: Value =
                    if rolls.from == rolls.to { rolls.from.into() } else { heading.into() };
                let edit = Entries::of("column", self.column_name(column)).with("roll", roll);
                tree::push(&mut root, &path, edit.with("result", text.as_str()).into())?;
            }
        }
        match own_cells(&root, &name).items().is_empty() {
            // Nothing has changed, so no variant is made.
            true if name != self.name => return Ok((reading.root()?.clone(), self.name.clone())),
            true => tree::remove(&mut root, &path, path.len()),
            false => {}
        }
        Ok((root, name))
    }
}

fn own_cells<'a>(root: &'a Node, variant: &str) -> Spot<'a> {
    Spot::root(root).key("rules").key(variant).key(CELLS)
}

/// Without what may be half typed, and is not needed to find a table.
fn bare(root: &Node) -> Node {
    let (top, mut bare) = (Spot::root(root), root.clone());
    let cells = top.key("rules").entries().into_iter().map(|(_, own)| own.key(CELLS));
    for spot in cells.chain(
        ["expect", "questions", "sweep", "cases", "tune", "metrics", "check"]
            .map(|key| top.key(key)),
    ) {
        tree::remove(&mut bare, &spot.path, spot.path.len());
    }
    bare
}

/// Adds edits to the `cells` of one of the scenario's own variants.
pub fn add_cells(root: &mut Node, variant: &str, edits: &[Node]) -> Result<(), Fault> {
    let path = own_cells(root, variant).path;
    edits.iter().try_for_each(|edit| tree::push(root, &path, edit.value.clone()))
}

/// A variant's table in the draft `after`, with each cell marked that differs from `before`.
pub fn proposed(before: &Reading, after: &Reading, variant: &str) -> Option<Sheet> {
    let (before, after) = (Trying::of(before, Some(variant))?, Trying::of(after, Some(variant))?);
    let mut sheet = Sheet::of(&after.aid).fixed();
    sheet.mark(&changed_cells(&before.aid.printed, &after.aid.printed));
    Some(sheet)
}
