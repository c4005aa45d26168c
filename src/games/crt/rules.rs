//! The switches, and what one variant makes of them and of its table.

use std::sync::Arc;

use super::columns::{Column, Measure};
use super::dice::{self, Dice};
use super::legend::{Code, Legend, spelling};
use super::results::{Marks, Meaning};
use super::review::Review;
use super::table::{KIND, ResultsTable};
use crate::model::limits::MODIFIER;
use crate::model::{Builder, Error, Fault, Faults, same};
use crate::scenario::{Checked, KeyDef, Node, Setup, Values, cells, key};
use crate::table::Loaded;

const BELOW: &str = "first, cancel, or a modifier";

pub fn switches() -> [KeyDef; 9] {
    [
key("table", "the combat results table, as it is printed").table(&[]),
key("cells", "edits to the table").takes(Values::Cells),
key("dice", "what is rolled").takes(Values::Custom(dice::FORM.into())).or("1d6"),
key("columns", "what picks a column, where the headings leave a doubt; `strength` is the attacker's alone").words(&["headings", "odds", "percent", "difference", "strength"]),
key("rounding", "which of two columns to use between them; `chance` is in proportion to the distance").words(&["down", "up", "chance"]),
key("below", "under the first column: use it, cancel the attack, or use it with a modifier").takes(Values::Custom(BELOW.into())).or("first"),
key("above", "a modifier, from as far past the last column as that is past the one before").modifier(),
key("results", "what a code does, in place of the scenario's [results]").takes(Values::Entries),
key("undefined", "a cell with an undefined code is an error, or is counted and has no effect").words(&["error", "ignore"]),
].map(|switch| switch.cites("yours"))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    Chance,
}

pub struct Rules {
    pub table: Arc<ResultsTable>,
    pub dice: Dice,
    pub measure: Measure,
    pub columns: Vec<Column>,
    pub rounding: Rounding,
    /// The modifier under the first column; `None` if the attack is cancelled.
    pub below: Option<i64>,
    pub above: i64,
    /// Each different cell, with what it does. Those that only another rule set's table has come
    /// last, so that every variant has the same metrics.
    pub cells: Vec<(String, Meaning)>,
}

impl Rules {
    /// Gives up only after keeping a fault.
    pub fn read(setup: &Setup, marks: &mut Marks, plan: &mut Builder) -> Option<Rules> {
        let Setup { variant, faults, .. } = *setup;
        let dice = faults.keep(variant.node("dice").map_or(Ok(Dice::d6(1)), Dice::read));
        let below = faults.keep(variant.node("below").map_or(Ok(Some(0)), below));
        let loaded = table(setup);
        let texts = loaded.as_ref().map(|loaded| loaded.table.texts()).unwrap_or_default();
        let legend = legend(setup, &texts, marks);
        let others = other_rule_sets(setup, marks);
        let Loaded { table, used, warnings, .. } = loaded.as_ref()?;
        plan.uses(used);
        plan.plan.warnings.extend_from_slice(warnings);

        let mut review = Review { setup, table, name: &used.origin, plan };
        let mut cells = review.cells(&texts, &legend);
        for text in others {
            if !cells.iter().any(|(known, _)| *known == text) {
                cells.push((text, Meaning::default()));
            }
        }
        dice.into_iter().for_each(|dice| review.dice(dice));
        let (measure, columns) = faults.keep(review.columns())?;
        Some(Rules {
            table: table.clone(),
            dice: dice?,
            measure,
            columns,
            rounding: match variant.word("rounding") {
                "up" => Rounding::Up,
                "chance" => Rounding::Chance,
                _ => Rounding::Down,
            },
            below: below?,
            above: variant.integer("above"),
            cells,
        })
    }
}

fn below(node: &Node) -> Result<Option<i64>, Fault> {
    match node.whole() {
        Some(_) => node.integer(-MODIFIER..=MODIFIER).map(Some),
        None => (node.word(&[("first", Some(0)), ("cancel", None)]))
            .map_err(|_| node.mismatch(BELOW, "\"first\", \"cancel\", or a number such as -1")),
    }
}

fn load(setup: &Setup, named: &Node) -> Result<Loaded<ResultsTable>, Error> {
    setup.library.named(&KIND, &named.text()?, setup.folder, &named.place)
}

/// The variant's table, with its edits.
fn table(setup: &Setup) -> Option<Loaded<ResultsTable>> {
    let Setup { variant, faults, .. } = *setup;
    let edits = cells::edits(variant.node("cells"), faults);
    let Some(named) = variant.node("table") else {
        let rules = rule_sets(setup).iter().find(|rules| same(rules.name(), &variant.name));
        let place = rules.map(|rules| rules.key.place.clone()).unwrap_or_default();
        let cure =
            "give it one, as `table = \"my-table.csv\"`, or let it extend a rule set that has";
        faults.add(Fault::new(place, format!("the variant `{}` has no table", variant.name), cure));
        return None;
    };
    let loaded = faults.keep(load(setup, named))?;
    faults.keep(setup.library.edit(loaded, &edits, "edited", ResultsTable::edit))
}

fn rule_sets<'a>(setup: &Setup<'a>) -> &'a [Node] {
    definitions(setup.root.get("rules"))
}

fn definitions(section: Option<&Node>) -> &[Node] {
    section.and_then(|section| section.written_entries().ok()).unwrap_or_default()
}

/// The cells of every rule set's table. Their marks are added too; their faults are their own.
fn other_rule_sets(setup: &Setup, marks: &mut Marks) -> Vec<String> {
    let (mut texts, ignored) = (Vec::new(), Faults::default());
    for rules in rule_sets(setup) {
        if let Some(Ok(loaded)) = rules.get("table").map(|named| load(setup, named)) {
            texts.extend(loaded.table.texts().into_iter().map(String::from));
        }
        texts.extend(cells::edits(rules.get("cells"), &ignored).into_iter().map(|e| e.result));
        for node in definitions(rules.get("results")) {
            Meaning::read(node, marks, &ignored);
        }
    }
    texts
}

/// The scenario's `[results]`, with the variant's laid over them. `texts` are the table's cells.
fn legend(setup: &Setup, texts: &[&str], marks: &mut Marks) -> Legend {
    let mut legend = Legend::default();
    let own = setup.root.get("results").and_then(|all| setup.faults.keep(all.written_entries()));
    let own = own.unwrap_or_default().iter().map(|node| (node, false));
    let is_printed = |code: &str| texts.iter().any(|text| spelling(text).contains(code));
    for (node, overrides) in own.chain(setup.variant.under("results.").map(|(_, n)| (n, true))) {
        let spelling = spelling(&node.key.written);
        let code = Code { spelling, meaning: Meaning::read(node, marks, setup.faults) };
        // `Dr` is a new code beside `DR`, and no respelling of it, if the table has both.
        let is_same = |old: &str| {
            old == code.spelling || overrides && !(is_printed(old) && is_printed(&code.spelling))
        };
        match legend.find(&code.spelling).filter(|&at| is_same(&legend.codes[at].spelling)) {
            Some(at) if overrides => legend.codes[at].meaning = code.meaning,
            None if !code.spelling.is_empty() => legend.codes.push(code),
            _ => {
                let cause =
                    format!("the code `{}` is blank, or is defined twice", node.key.written);
                setup.faults.add(node.key_fault(cause, "remove it: spaces tell no codes apart"));
            }
        }
    }
    legend
}
