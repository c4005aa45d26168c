//! A table on other dice.

use std::sync::Arc;

use super::{ResultsTable, Row};
use crate::games::crt::dice::Dice;
use crate::model::{Fault, grouped};
use crate::scenario::argument;
use crate::table::{Conversion, Nearness, Order, Span, nearest};

const MOST_ROLLS: usize = 300;

pub fn convert(printed: &ResultsTable, from: Option<&str>, to: &str) -> Result<Conversion, Fault> {
    let read = |flag: &str, text: &str| {
        let node = argument(flag, text);
        let dice = Dice::read(Some(&node))?;
        let cause = format!("{dice} has over {} different rolls", grouped(MOST_ROLLS));
        (dice.totals().len() <= MOST_ROLLS)
            .then_some(dice)
            .ok_or_else(|| node.fault(cause, "use fewer dice, or smaller ones"))
    };
    let (to, given) = (read("--dice", to)?, from.map(|text| read("--from", text)).transpose()?);
    let Span { from: first, to: last } = printed.rolls();
    let from = given.or(printed.corner_dice).or(printed.likely_dice()).ok_or_else(|| {
        let cause =
            format!("the rows run from {first} to {last}, which does not tell what is rolled");
        Fault::general(cause, format!("say so, as in `--from {}`", printed.guessed_dice()))
    })?;
    if let Some(misfit) = printed.misfit(from, true).filter(|own| own.is_error) {
        return Err(Fault::general(
            format!("the table is not for {from}: {}", misfit.cause),
            "name its dice with --from",
        ));
    }
    let completed = printed.completed(from);
    let (old, totals) = (completed.as_ref().unwrap_or(printed), from.totals());
    let texts = old.texts();
    let number = |column: usize, total: i64| {
        texts.iter().position(|own| *own == old.cell(column, from.roll(total)))
    };
    let cells = (0..old.width())
        .flat_map(|column| totals.iter().filter_map(move |own| number(column, own.0)));
    let cells: Vec<usize> = cells.collect();
    let order = Order::new(&cells, totals.len(), old.ranked(), &[], &vec![None; texts.len()]);
    let chances =
        |dice: Dice| dice.totals().into_iter().map(|(_, chance)| chance).collect::<Vec<_>>();
    let columns = nearest(&cells, &order, &chances(from), &chances(to));

    let row = |(at, (total, _)): (usize, (i64, f64))| {
        let cells = columns.iter().map(|column| texts[column[at]].to_owned()).collect();
        Row { rolls: Span::one(to.roll(total)), cells, printed_at: at }
    };
    let rows = to.totals().into_iter().enumerate().map(row).collect();
    let new = ResultsTable { rows, blanks: Vec::new(), corner_dice: Some(to), ..old.clone() };
    let (before, after) = (old.chances(from, 0), new.chances(to, 0));
    let nearness = |at: usize| {
        let ((column, was), (_, now)) = (&before.columns[at], &after.columns[at]);
        let chance = |at: usize| {
            let kept = after.figures.iter().position(|own| *own == before.figures[at]);
            (
                texts[at].to_owned(),
                [was[at], kept.map_or(0.0, |own| now[own])].map(|own| own / 100.0),
            )
        };
        let chances = (0..texts.len()).filter(|&at| was[at] > 0.0).map(chance);
        Nearness { column: column.clone(), chances: chances.collect() }
    };
    let is_unrolled = |row: &Row| totals.iter().all(|own| !row.rolls.contains(from.roll(own.0)));
    Ok(Conversion {
        dice: [from, to].map(|own| own.to_string()),
        columns: (0..old.width()).map(nearness).collect(),
        drops_rows: old.rows.iter().any(is_unrolled),
        table: Arc::new(new),
    })
}
