//! Buttons above the grid, for what is likely to be wanted next.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::sheet::Sheet;
use crate::model::{Fault, Source, listed};
use crate::scenario::{Entries, Form, Game, Node, node, parse};
use crate::table::{BuiltIn, Typed, is_called, stem};
use crate::workbench::draft::Reading;
use crate::workbench::edit::{Edit, Shape};
use crate::workbench::tree::{self, Spot};

pub fn of(
    reading: &Reading,
    root: &Node,
    game: &Game,
    sheet: Option<&Sheet>,
    faults: &[Fault],
) -> Vec<Value> {
    let codes = sheet
        .filter(|_| !faults.is_empty())
        .and_then(|sheet| new_codes(reading, root, game, sheet, faults));
    folders(reading, root, game)
        .into_iter()
        .chain(codes)
        .chain(faulty_cells(root, faults))
        .collect()
}

/// A change whose column or row has gone is in no cell of the grid, where it could be put back.
fn faulty_cells(root: &Node, faults: &[Fault]) -> Option<Value> {
    Spot::root(root).key("rules").entries().into_iter().find_map(|(variant, rules)| {
        let is_faulty = |(own, _): &(&Node, Spot)| faults.iter().any(|fault| own.place.holds(&fault.place));
        let (cell, spot) = rules.key("cells").items().into_iter().find(is_faulty)?;
        let (name, column, roll) = (&variant.key.written, cell.get("column")?, cell.get("roll")?);
        let edit = Edit::Remove { path: spot.path, keep: rules.path.len() };
        Some(json!({ "label": format!("Take back {name}'s change at {column}, roll {roll}"), "edit": edit }))
    })
}

/// For the codes that the faults name, the lines that a first scenario for this table would have.
fn new_codes(
    reading: &Reading,
    root: &Node,
    game: &Game,
    sheet: &Sheet,
    faults: &[Fault],
) -> Option<Value> {
    const FILE: &str = "table.csv";
    let legend = &game.sections.iter().find(|def| matches!(def.form, Form::Legend))?.key.name;
    let mut typed = Typed::default();
    for (row, line) in sheet.lines.iter().enumerate() {
        line.iter().enumerate().for_each(|(column, cell)| typed.set(row, column, &cell.text));
    }
    let text =
        reading.games.first_scenario(&Source::memory([(FILE, typed.text())]), FILE, FILE).ok()?;
    let mut codes = parse(Path::new(""), &text).ok()?.get(legend)?.written_entries().ok()?.to_vec();
    let spot = Spot::root(root).key(legend);
    codes.retain(|code| {
        let code = &code.key.written;
        spot.entries().iter().all(|(own, _)| own.key.written != *code)
            && faults.iter().any(|fault| fault.cause.contains(code))
    });
    let names: Vec<&str> = codes.iter().map(|code| &*code.key.written).collect();
    let label = (!names.is_empty()).then(|| format!("Add {} to the legend", listed(&names)))?;
    let edit = Edit::Merge { path: spot.path, toml: Shape::Value.text(&node(Entries(codes))) };
    Some(json!({ "label": label, "edit": edit }))
}

/// The folders beside the scenario that hold tables typed for another.
fn folders(reading: &Reading, root: &Node, game: &Game) -> Vec<Value> {
    let ours: Vec<&BuiltIn> = game.tables.iter().filter(|own| own.ships()).collect();
    if ours.is_empty() || root.get("tables").is_some() {
        return Vec::new();
    }
    let source = &reading.source;
    let is_ours = |file: &PathBuf| ours.iter().any(|table| is_called(&stem(file), table.name));
    let folders = source.list(reading.folder()).unwrap_or_default().into_iter();
    let offer = |folder: PathBuf| {
        let name = folder.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
        source.list(&folder).ok()?.iter().any(is_ours).then_some(())?;
        let edit =
            Edit::Type { path: tree::path(["tables"]), shape: Shape::Text, text: name.into() };
        Some(json!({ "label": format!("Use your tables in {name}"), "edit": edit }))
    };
    folders.filter(|own| source.is_folder(own)).take(200).filter_map(offer).collect()
}
