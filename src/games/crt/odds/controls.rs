//! The inputs whose choices come from the table.

use std::path::Path;
use std::sync::Arc;

use crate::games::crt::table::ResultsTable;
use crate::model::limits;
use crate::scenario::{Control, Inputs, Piece, node};
use crate::table::Library;

fn table(all: &Inputs, library: &Library) -> Option<Arc<ResultsTable>> {
    Some(ResultsTable::load(library, Path::new(""), &node(&**all.get("table")?)).ok()?.table)
}

pub fn strength(text: &str, _: &Inputs, _: &Library) -> Control {
    Control::of(Piece::number(text, 0..=limits::STRENGTH))
}

pub fn dice(text: &str, all: &Inputs, library: &Library) -> Control {
    let guess = table(all, library).map(|own| own.guessed_dice().to_string());
    let piece = Piece::text(text).or(guess.as_deref().unwrap_or_default());
    Control { is_wanted: guess.is_some(), guess, ..Control::of(piece) }
}

pub fn terrain(text: &str, all: &Inputs, library: &Library) -> Control {
    let lines = table(all, library).map(|own| own.lines.clone()).unwrap_or_default();
    let names: Vec<String> =
        lines.into_iter().map(|own| own.terrain).filter(|own| !own.is_empty()).collect();
    let guess = names.first().cloned();
    let piece = Piece::choice(text, names).or(guess.as_deref().unwrap_or_default());
    Control { is_wanted: guess.is_some(), guess, ..Control::of(piece) }
}

pub fn column(text: &str, all: &Inputs, library: &Library) -> Control {
    let table = table(all, library);
    let is_wanted = table.as_ref().is_some_and(|own| !own.usual().has_scale());
    let names = table.map(|own| own.column_names()).unwrap_or_default();
    Control { is_wanted, ..Control::of(Piece::choice(text, names)) }
}
