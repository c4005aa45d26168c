//! The combat table as something to tune.

use super::combat::DIE;
use super::{CombatTable, Effect};
use crate::table::{Board, BoardRow, Loaded, Span};

/// A cell may pair any two of the results that the table has for one side. Leader risk has no order.
pub fn board(loaded: &Loaded<CombatTable>) -> Board {
    let table = loaded.table.clone();
    let columns = 0..table.columns();
    let cells = || columns.clone().flat_map(|at| table.cells.rows.iter().map(move |row| row[at]));
    let mut effects = Vec::new();
    for effect in cells().flatten() {
        effects.extend((!effects.contains(&effect)).then_some(effect));
    }
    let text = |[attacker, defender]: [Effect; 2]| format!("{attacker} {defender}");
    let pairs = effects.iter().flat_map(|&own| effects.iter().map(move |&other| [own, other]));
    let row = |(roll, _)| BoardRow { played: Span::one(roll), written: Span::one(roll) };
    Board {
        table: loaded.untyped(),
        switch: "combat_table",
        dice: DIE.into(),
        columns: columns.clone().map(|at| table.heading(at).into()).collect(),
        ranked: columns.clone(),
        rows: table.cells.iter().map(row).collect(),
        cells: cells().map(text).collect(),
        further: pairs.filter(|&pair| pair != [Effect::Captured; 2]).map(text).collect(),
        one_roll: &[("counter", Some("false")), ("shift", Some("never"))],
        is_merit_all: true,
        merit: Box::new(|text| {
            let [attacker, defender] = Effect::pair(text).ok()?.map(|own| own.severity() as f64);
            Some(vec![-attacker, defender])
        }),
        find: Box::new(move |text| table.named(text)),
    }
}
