//! A battle's table as something to tune.

use std::collections::HashMap;
use std::sync::Arc;

use super::chart::Chart;
use super::results::{ALL, Effect, Meaning};
use crate::table::Board;

pub fn of(chart: &Chart, marks: usize) -> Board {
    let table = chart.table.clone();
    let rows = table.board_rows(&chart.loaded.table);
    let cells =
        (0..table.width()).flat_map(|column| rows.iter().map(move |row| (column, row.played.from)));
    let mut whole = chart.loaded.clone();
    Arc::make_mut(&mut whole.table).reach(chart.dice.rolls());
    let texts = table.texts();
    let known =
        chart.cells.iter().filter(|(text, own)| !own.is_unknown && texts.contains(&&**text));
    let merits: HashMap<String, Vec<f64>> =
        known.map(|(text, own)| (text.clone(), merit(own, marks))).collect();
    Board {
        table: whole.untyped(),
        switch: "table",
        dice: chart.dice.to_string(),
        columns: table.column_names(),
        ranked: table.ranked(),
        cells: cells.map(|(column, roll)| table.cell(column, roll).into()).collect(),
        rows,
        further: Vec::new(),
        is_merit_all: false,
        one_roll: &[("rounds", None), ("fire", None), ("shift", None), ("below", Some("cancel"))],
        merit: Box::new(move |text| merits.get(text).cloned()),
        find: Box::new(move |text| Some(table.column(text)?.at)),
    }
}

/// Each kind of harm to each side. Elimination outweighs them all.
fn merit(meaning: &Meaning, marks: usize) -> Vec<f64> {
    let mut harm = [0, 1].map(|_| vec![0.0; 4 + marks]);
    for (who, effect) in meaning.parts.iter().flat_map(|part| &part.first) {
        let (sort, amount) = effect.harm();
        let own = &mut harm[who.usual_side()];
        match *effect {
            _ if *effect == ALL => own.fill(f64::INFINITY),
            Effect::Becomes(mark) => own[sort + mark] += amount,
            _ => own[sort] += amount,
        }
    }
    harm[0].iter().map(|own| -own).chain(harm[1].iter().copied()).collect()
}
