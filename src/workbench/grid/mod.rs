//! The grid, which changes a table in one of two ways: `trying` makes a variant's `cells`, to be
//! compared with the table as it is, and `typing` changes the table's own file.

mod sheet;
mod shelf;
mod trying;
mod typing;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use trying::{add_cells, proposed};

use super::draft::{Draft, Reading};
use super::forms::variants::listed;
use crate::model::{Error, Fault};
use crate::scenario::{Game, Node};
use sheet::Typing;
use trying::Trying;

/// What the grid shows: a table to type in, or else the table of a variant.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Look {
    variant: Option<String>,
    table: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Change {
    Cells {
        cells: Vec<Typing>,
    },
    /// A blank row before the row `at`, or that row removed.
    Row {
        at: usize,
        adds: bool,
    },
    Column {
        at: usize,
        adds: bool,
    },
    /// Another table in its place.
    Whole {
        csv: String,
    },
    /// Its owner says that no cell is a stand-in's any longer.
    Printed,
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
    let usual = all
        .iter()
        .find(|own| trying.as_ref().is_some_and(|trying| own.is(&trying.aid.used)))
        .or(all.first());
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
    let choice = |own: &shelf::Table| json!({ "id": own.id, "title": own.title, "standIn": own.is_stand_in(reading) });
    json!({
        "variants": if can_try { listed(game, root) } else { Vec::new() },
        "tables": all.iter().map(choice).collect::<Value>(),
        "usual": usual.map(|own| &own.id),
        "offers": shelf::offers(reading, root, game),
        "sheet": sheet,
    })
}
