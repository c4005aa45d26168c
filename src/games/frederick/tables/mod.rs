//! The game's tables: our stand-ins, or the owner's own.

mod board;
mod combat;
mod effect;
mod lint;
mod losses;
mod redraw;
mod rolls;
mod roster;
mod siege;

pub use board::board;
pub use combat::CombatTable;
pub use effect::{Effect, Risk};
pub use losses::LossTable;
pub use redraw::BOUNDS;
pub use roster::{Roster, RosterEntry};
pub use siege::SiegeTable;

use crate::model::{Error, same};
use crate::scenario::{Checked, Setup, cells};
use crate::table::{BuiltIn, Edit, Library, Loaded, Span};

macro_rules! built_in {
    ($name:literal, $kind:expr, $stand_in:literal, $title:literal) => {{
        let csv = include_str!(concat!("data/", $name, ".csv"));
        BuiltIn::new($name, &$kind, $title, csv, $stand_in)
    }};
}

pub static BUILT_IN: [BuiltIn; 6] = [
    built_in!("crt-original", combat::KIND, true, "Combat Results Table"),
    built_in!("crt-new", combat::KIND, true, "Combat Results Table of Smith's variant"),
    built_in!("losses-original", losses::KIND, true, "Percentage Loss Table"),
    built_in!("losses-new", losses::KIND, true, "Percentage Loss Table of the errata"),
    built_in!("siege", siege::KIND, true, "Siege Resolution Table"),
    built_in!("leaders", roster::KIND, false, "Leaders' ratings"),
];

fn built_in(name: &str) -> &'static BuiltIn {
    BUILT_IN.iter().find(|table| table.name == name).expect("the game names only its own tables")
}

/// The tables that one variant reads.
#[derive(Clone)]
pub struct Tables {
    pub combat: Loaded<CombatTable>,
    pub losses: Loaded<LossTable>,
    pub siege: Loaded<SiegeTable>,
    pub roster: Loaded<Roster>,
}

impl Tables {
    /// Gives up only after keeping a fault.
    pub fn load(setup: &Setup) -> Option<Tables> {
        let combat = combat_table(setup);
        let words = [("original", "losses-original"), ("new", "losses-new")];
        let losses = setup.table("loss_table", &losses::KIND, &words);
        let siege = setup.table("siege_table", &siege::KIND, &[("original", "siege")]);
        let roster = setup.faults.keep(roster(setup.library));
        Some(Tables { combat: combat?, losses: losses?, siege: siege?, roster: roster? })
    }
}

pub fn roster(library: &Library) -> Result<Loaded<Roster>, Error> {
    library.built_in(built_in("leaders"))
}

/// The chosen combat table, then the errata, then the variant's own edits.
fn combat_table(setup: &Setup) -> Option<Loaded<CombatTable>> {
    const ERRATA: [(i64, &str); 3] = [(7, "20 20L"), (8, "20L 25"), (9, "10 20")];
    let Setup { variant, library, faults, .. } = setup;
    let edits = cells::edits(variant.node("cells"), faults);
    let words = [("original", "crt-original"), ("new", "crt-new")];
    let mut table = setup.table("combat_table", &combat::KIND, &words)?;
    let word = variant.word("combat_table");
    if variant.flag("crt_errata") && (word == "original" || same(word, "crt-original")) {
        let place = variant.place("crt_errata");
        let errata = ERRATA.map(|(roll, result)| Edit {
            column: "66-99".into(),
            roll: Span::one(roll),
            result: result.into(),
            place: place.clone(),
        });
        let correct = |table: &mut CombatTable, edit: &Edit| {
            table.edit(edit).map_err(|mut fault| {
                fault.cause =
                    format!("`crt_errata` corrects column 66-99, rows 7 to 9, but {}", fault.cause);
                fault.cure = "check your crt-original table, or set `crt_errata = false`".into();
                fault
            })
        };
        table = faults.keep(library.edit(table, &errata, "with errata", correct))?;
    }
    faults.keep(library.edit(table, &edits, "edited", CombatTable::edit))
}

#[cfg(test)]
mod tests;
