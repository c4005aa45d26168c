//! All that the page shows of a draft, but for its results.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::draft::{Reading, digest, name_of};
use super::grid::{self, Look};
use super::{downloads, faults, forms, saving};

use crate::scenario::{Games, Node};
use crate::table::lines_of;

pub fn of(reading: &Reading, mut look: Look) -> Value {
    let scenario = reading.scenario();
    let errors = scenario.as_ref().err().map_or(&[][..], |error| error.faults());
    let warnings = scenario.as_ref().map_or(&[][..], |own| &own.warnings);
    let parts = reading.root().ok().zip(reading.game().ok());
    let forms =
        parts.map(|(root, game)| forms::of(root, game, scenario.as_ref().ok().copied(), errors));
    let tables = parts.map(|(root, game)| grid::view(reading, root, game, errors, &mut look));
    let texts = texts(reading);
    // Last, when all has been read.
    let read = reading
        .disk
        .read_under()
        .into_iter()
        .map(|(path, bytes)| (name_of(&path), saving::on_disk(&bytes)));
    let read: BTreeMap<_, _> = read.collect();
    // Saving moves a text from the draft to the folder, and changes no result.
    let content =
        |file: &Value| file[if file["text"].is_null() { "digest" } else { "text" }].clone();
    let mut contents: BTreeMap<_, _> =
        read.iter().map(|(name, file)| (name, content(file))).collect();
    contents.extend(reading.draft.files.iter().map(|(name, text)| (name, json!(text))));
    let title = reading.root().ok().and_then(|root| root.get("title")).map(Node::to_string);
    json!({
        "draft": reading.draft,
        "stamp": digest(json!([reading.draft.path, contents]).to_string().as_bytes()),
        "read": read,
        "look": look,
        "title": title,
        "faults": faults::json(errors, false),
        "warnings": faults::json(warnings, true),
        "variants": scenario.iter().flat_map(|own| &own.variants).map(|own| &*own.label).collect::<Value>(),
        "hasCases": scenario.is_ok_and(|own| own.cases.count() > 1),
        "forms": forms,
        "tables": tables,
        "texts": texts,
        "downloads": downloads::offered(),
    })
}

/// The scenario's text, and that of its rules. Those of a bundled game have no path.
fn texts(reading: &Reading) -> Vec<Value> {
    let mut texts = vec![
        json!({ "name": reading.draft.path, "path": reading.draft.path, "text": reading.text }),
    ];
    let named = reading.root().ok().and_then(|root| root.get("game")).map(Node::to_string);
    if let Some(path) = named.filter(|name| Games::is_file(name)).map(|name| reading.beside(&name))
    {
        let text = |bytes: Vec<u8>| json!({ "name": name_of(&path), "path": name_of(&path), "text": lines_of(&bytes) });
        texts.extend(reading.source.read(&path).map(text));
    } else if let Some(rules) = reading.game().ok().and_then(|game| game.rules.as_ref()) {
        texts.push(json!({ "name": rules.source.name, "path": null, "text": rules.source.text }));
    }
    texts
}
