//! The tuned variant's table: which of its cells may change, and to what.

use super::key::Key;
use super::leeway::Leeway;
use crate::model::{Error, Fault, Faults, Place, listed, same, suggest};
use crate::scenario::{Entries, Node, Scenario, Tuning, Value, Variant, entry};
use crate::study::cells::{edit, with_edits};
use crate::table::{Board, BoardRow, Order, Printed, Span, clean};

pub struct Cells {
    pub board: Board,
    /// The draft's own, and those that it may take.
    pub results: Vec<String>,
    pub leeway: Leeway,
    /// For each of the scenario's variants, whether it has the tuned variant's table.
    pub heirs: Vec<bool>,
}

impl Cells {
    /// `None` if only keys are to change.
    pub fn of(
        scenario: &Scenario,
        tuning: &Tuning,
        variant: usize,
        keys: &[Key],
    ) -> Result<Option<Cells>, Error> {
        let node = &tuning.node;
        let is_wanted = keys.is_empty()
            || ["columns", "rolls", "results"].iter().any(|key| node.get(key).is_some());
        let is_shut = ["columns", "rolls"]
            .iter()
            .any(|key| node.get(key).is_some_and(|own| !own.is_table() && own.items().is_empty()));
        let board = match board(scenario, variant, keys)? {
            _ if is_shut && keys.is_empty() => {
                return Err(node
                    .key_fault(
                        "nothing may change",
                        "list some `columns`, or some keys under `vary`",
                    )
                    .into());
            }
            Err((cause, cure)) if is_wanted && !is_shut => {
                return Err(node.key_fault(cause, cure).into());
            }
            Ok(board) if !is_shut => board,
            _ => return Ok(None),
        };
        let (faults, rows) = (Faults::default(), board.rows.len());
        let columns = chosen_columns(&board, node.get("columns"), &faults);
        let rolls = chosen_rows(&board, tuning, &faults);
        let open: Vec<bool> =
            (0..board.cells.len()).map(|cell| columns[cell / rows] && rolls[cell % rows]).collect();

        let read = |own: &Node| faults.keep(read_result(scenario, variant, &board, own));
        let given: Vec<_> =
            node.get("results").map_or(&[][..], Node::items).iter().filter_map(read).collect();
        faults.check()?;
        let (mut results, mut merits) = (Vec::<String>::new(), Vec::new());
        let mut number = |text: &String, merit: Option<Vec<f64>>| {
            results.iter().position(|own| own == text).unwrap_or_else(|| {
                results.push(text.clone());
                merits.push(merit);
                results.len() - 1
            })
        };
        let draft: Vec<usize> =
            board.cells.iter().map(|text| number(text, (board.merit)(text))).collect();
        let ranking: Vec<usize> =
            given.into_iter().map(|(text, merit)| number(&text, merit)).collect();
        if ranking.is_empty() {
            board.further.iter().for_each(|text| _ = number(text, (board.merit)(text)));
        }
        let allowed: Vec<usize> =
            (0..results.len()).filter(|own| ranking.is_empty() || ranking.contains(own)).collect();
        let shown = if board.is_merit_all { &[][..] } else { &draft };
        let order =
            |listed: &[usize]| Order::new(shown, rows, board.ranked.clone(), listed, &merits);
        if let Some(list) =
            node.get("results").filter(|_| tuning.is_orderly && is_backwards(&ranking, &order(&[])))
        {
            let cause = "these run from the attacker's best result to his worst";
            return Err(list.fault(cause, "list them the other way round").into());
        }
        let order = order(&ranking);
        let strain = |was: usize, result: usize| strain(&order, &results, was, result);
        let kept = if tuning.is_orderly { order.clone() } else { order.clone().waived() };
        let leeway = Leeway::new(draft, kept, &open, &allowed, strain);
        Ok(Some(Cells { heirs: heirs(scenario, variant)?, board, results, leeway }))
    }

    /// `variant`, playing with `table`.
    pub fn edited(&self, variant: &Variant, table: &[usize]) -> Variant {
        with_edits(variant, self.edits(table, self.leeway.changed(table)))
    }

    /// With the cells that differ from the draft's in brackets.
    pub fn printed(&self, table: &[usize]) -> Printed {
        let text = |cell: usize| {
            let result = &self.results[table[cell]];
            if table[cell] == self.leeway.draft[cell] {
                result.clone()
            } else {
                format!("[{result}]")
            }
        };
        let row = |(at, row): (usize, &BoardRow)| {
            (
                row.written.to_string(),
                (at..table.len()).step_by(self.board.rows.len()).map(text).collect(),
            )
        };
        Printed {
            corner: "roll",
            columns: self.board.columns.clone(),
            rows: self.board.rows.iter().enumerate().map(row).collect(),
        }
    }

    /// What makes these `cells` as they are in `table`.
    pub fn edits(&self, table: &[usize], cells: impl Iterator<Item = usize>) -> Vec<Node> {
        cells
            .map(|cell| edit(&self.board, cell, &self.results[table[cell]], &Place::Nowhere))
            .collect()
    }

    /// The table of a scenario's variant, with the changes that `table` has.
    pub fn board_of(
        &self,
        scenario: &Scenario,
        variant: usize,
        table: &[usize],
    ) -> Result<Board, Error> {
        for case in 0..scenario.cases.count() {
            let situation = scenario.situation(case)?;
            if let Some(board) =
                scenario.board(&situation, &self.edited(&situation.variants[variant], table))?
            {
                return Ok(board);
            }
        }
        Err(Fault::general("no step reads the tuned table", "tune its cells without the keys")
            .into())
    }
}

/// A change to a switch of one of the scenario's own rule sets.
pub fn rule_change(variant: &Variant, switch: &str, value: impl Into<Value>) -> Node {
    entry(&format!("rules.{}.{switch}", variant.label), value, &Place::Nowhere)
}

/// Why a variant's cells cannot be tuned, and the cure.
type Hindrance = (String, String);

fn board(
    scenario: &Scenario,
    variant: usize,
    keys: &[Key],
) -> Result<Result<Board, Hindrance>, Error> {
    let name = &scenario.variants[variant].label;
    let of = |case: usize, changes: &[Node]| {
        let situation = scenario.situation_with(case, changes)?;
        scenario.board(&situation, &situation.variants[variant])
    };
    let boards = (0..scenario.cases.count()).map(|case| of(case, &[]));
    let mut boards = boards.filter_map(Result::transpose);
    let Some(board) = boards.next().transpose()? else {
        let cause = format!("no step reads a combat table of `{name}` that could be tuned");
        return Ok(Err((cause, "list the keys to try under [tune.vary]".into())));
    };
    let own =
        scenario.written().get("rules").and_then(|all| all.entries().ok()).unwrap_or_default();
    if !own.iter().any(|rules| same(rules.name(), name)) {
        let cause = format!(
            "`{name}` is not one of the scenario's own rule sets, so its table cannot change"
        );
        return Ok(Err((
            cause,
            format!(
                "add `rules.mine.extends = \"{name}\"`, list `mine` in `variants`, and tune that"
            ),
        )));
    }
    let differs = |other: &Board| other.table.used != board.table.used || other.rows != board.rows;
    for other in boards {
        if differs(&other?) {
            return Ok(Err((
                format!("the table of `{name}` is not the same in every case"),
                "tune one table at a time".into(),
            )));
        }
    }
    for key in keys {
        for value in &key.values {
            if of(0, std::slice::from_ref(value))?.as_ref().is_some_and(differs) {
                let cause =
                    format!("`{}` changes the table, so its cells cannot be tuned too", key.name);
                return Ok(Err((cause, "tune the key first, and then the cells".into())));
            }
        }
    }
    Ok(Ok(board))
}

fn heirs(scenario: &Scenario, variant: usize) -> Result<Vec<bool>, Error> {
    const MARK: &str = "the tuned variant's";
    let marked = scenario.situation_with(
        0,
        &[rule_change(
            &scenario.variants[variant],
            "cells",
            vec![entry("", Entries::of("column", MARK), &Place::Nowhere)],
        )],
    )?;
    let table = |own: &Variant| {
        let situation = scenario.situation_with(0, &[]).ok()?;
        Some(scenario.board(&situation, own).ok()??.table.used.name.clone())
    };
    let tuned = table(&scenario.variants[variant]);
    let inherits =
        |own: &Variant| own.node("cells").is_some_and(|cells| cells.to_string().contains(MARK));
    Ok(marked
        .variants
        .iter()
        .zip(&scenario.variants)
        .map(|(marked, own)| inherits(marked) && table(own) == tuned)
        .collect())
}

fn chosen_columns(board: &Board, names: Option<&Node>, faults: &Faults) -> Vec<bool> {
    let mut chosen = vec![names.is_none(); board.columns.len()];
    for name in names.map_or(&[][..], Node::items) {
        let Some(text) = faults.keep(name.text()) else { continue };
        match (board.find)(&clean(&text)) {
            Some(column) => chosen[column] = true,
            None => faults.add(name.fault(
                format!("the table has no column `{text}`"),
                suggest(&text, &board.columns),
            )),
        }
    }
    chosen
}

fn chosen_rows(board: &Board, tuning: &Tuning, faults: &Faults) -> Vec<bool> {
    let rows: Vec<Span> = board.rows.iter().map(|row| row.written).collect();
    let Some(rolls) = &tuning.rolls else { return vec![true; rows.len()] };
    let meet = |a: &Span, b: &Span| a.from <= b.to && b.from <= a.to;
    // A row with an open end is named by its only number.
    let is_part = |row: &&Span| {
        row.printed() == **row
            && !(row.from..=row.to).all(|roll| rolls.iter().any(|(own, _)| own.contains(roll)))
    };
    for (span, node) in rolls {
        let mut touched = rows.iter().filter(|row| meet(row, span)).peekable();
        if touched.peek().is_none() {
            let all: Vec<String> = rows.iter().map(Span::to_string).collect();
            faults.add(node.fault(
                format!("the table has no row for the roll {span}"),
                format!("its rows are {}", listed(&all)),
            ));
        } else if let Some(row) = touched.find(is_part) {
            faults.add(node.fault(
                format!("the roll {span} is only part of the row {row}"),
                format!("write \"{row}\", or split that row in the table"),
            ));
        }
    }
    rows.iter().map(|row| rolls.iter().any(|(span, _)| meet(row, span))).collect()
}

/// A listed result as the table would have it, with its merit. It is tried in the place of the commonest,
/// so that no other is lost.
fn read_result(
    scenario: &Scenario,
    variant: usize,
    board: &Board,
    node: &Node,
) -> Result<(String, Option<Vec<f64>>), Error> {
    let text = clean(&node.text()?);
    let known = board.cells.iter().find(|own| **own == text);
    if let Some(known) = known.or_else(|| board.cells.iter().find(|own| same(own, &text))) {
        return Ok((known.clone(), (board.merit)(known)));
    }
    let count = |cell: &usize| board.cells.iter().filter(|own| **own == board.cells[*cell]).count();
    let cell = (0..board.cells.len()).max_by_key(count).unwrap_or(0);
    let situation = scenario.situation(0)?;
    let tried =
        with_edits(&situation.variants[variant], vec![edit(board, cell, &text, &node.place)]);
    let unread = || -> Fault {
        node.fault(format!("`{text}` is no result of this table"), "define it under [results]")
    };
    let refused = |error: Error| {
        node.fault(
            format!("a cell cannot hold `{text}`: {}", error.faults()[0].cause),
            error.faults()[0].cure(),
        )
    };
    let tried = scenario.board(&situation, &tried).map_err(refused)?.ok_or_else(unread)?;
    let merit = (tried.merit)(&tried.cells[cell]).ok_or_else(unread)?;
    Ok((tried.cells[cell].clone(), Some(merit)))
}

/// Whether most pairs of a list go against the order that the results and the draft have of themselves.
fn is_backwards(list: &[usize], order: &Order) -> bool {
    let pairs =
        list.iter().enumerate().flat_map(|(at, &a)| list[at..].iter().map(move |&b| (a, b)));
    order.is_against(pairs)
}

/// Mostly the number of results that it passes in the order, and a little how differently the two are
/// written. A change of a key is the gentler.
fn strain(order: &Order, results: &[String], was: usize, result: usize) -> u32 {
    let ranks = |own: usize, other: usize| [order.allows(own, other), order.allows(other, own)];
    let passed =
        (0..results.len()).filter(|&other| ranks(was, other) != ranks(result, other)).count();
    (1000 + 4 * passed + strsim::levenshtein(&results[was], &results[result])) as u32
}
