//! The grid, which changes a table in one of two ways: `trying` makes a variant's `cells`, to be
//! compared with the table as it is, and `typing` changes the table's own file.

mod offers;
mod sheet;
mod shelf;
mod trying;
mod typing;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use trying::{add_cells, proposed};

use super::draft::{Draft, Reading};
use super::edit::Change;
use super::variants::listed;
use crate::model::{Error, Fault, TableUse};
use crate::scenario::{Game, Node};

use trying::Trying;

/// What the grid shows: a table to type in, or else the table of a variant.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Look {
    variant: Option<String>,
    table: Option<String>,
}

impl Change {
    pub fn apply(self, reading: &Reading, look: &mut Look) -> Result<Draft, Error> {
        let gone = || {
            Fault::general(
                "the table that this was to change cannot be read",
                "mend the faults first",
            )
        };
        let (root, game) = (reading.root()?, reading.game()?);
        match (self, &look.table) {
            (change, Some(id)) => {
                let all = shelf::tables(reading, root, game);
                let table = all.iter().find(|own| own.id == *id).ok_or_else(gone)?;
                let (draft, id) =
                    shelf::put(reading, &all, table, typing::changed(reading, table, change)?)?;
                look.table = Some(id);
                Ok(draft)
            }
            (Change::Cells { cells }, None) => {
                let trying = Trying::of(reading, look.variant.as_deref()).ok_or_else(gone)?;
                let (root, variant) = trying.changed(reading, &cells)?;
                look.variant = Some(variant);
                reading.saying(&root)
            }
            _ => Err(gone().into()),
        }
    }
}

/// `look` becomes what is in fact shown.
pub fn view(
    reading: &Reading,
    root: &Node,
    game: &Game,
    faults: &[Fault],
    look: &mut Look,
) -> Value {
    let (all, trying) =
        (shelf::tables(reading, root, game), Trying::of(reading, look.variant.as_deref()));
    // While there are faults, a table that was in view may come back.
    let can_try = trying.is_some() || (!faults.is_empty() && look.variant.is_some());
    let read =
        trying.as_ref().map_or_else(|| read_by_baseline(reading), |own| vec![own.aid.used.clone()]);
    let usual = read.iter().find_map(|used| all.iter().find(|own| own.is(used))).or(all.first());
    let chosen =
        all.iter().find(|own| Some(&own.id) == look.table.as_ref()).or(usual.filter(|_| !can_try));
    look.table = chosen.map(|own| own.id.clone());
    if let Some(trying) = &trying {
        look.variant = Some(trying.name.clone());
    }
    let sheet = match chosen {
        Some(table) => Some(typing::sheet(reading, table, faults)),
        None => trying.map(|own| own.sheet(reading, faults)),
    };
    // The list is in view only while a table is typed in.
    let choice = |own: &shelf::Table| json!({ "id": own.id, "title": own.title, "standIn": chosen.is_some() && own.is_stand_in(reading) });
    json!({
        "variants": if can_try { listed(game, root) } else { Vec::new() },
        "tables": all.iter().map(choice).collect::<Value>(),
        "usual": usual.map(|own| &own.id),
        "offers": offers::of(reading, root, game, sheet.as_ref(), faults),
        "sheet": sheet,
    })
}

fn read_by_baseline(reading: &Reading) -> Vec<TableUse> {
    let read = || {
        let scenario = reading.scenario()?;
        let situation = scenario.situation(0)?;
        scenario.aids(&situation, &situation.variants[0])
    };
    read().unwrap_or_default().into_iter().map(|aid| aid.used).collect()
}
