//! A game's switches, variants, steps, metrics and tables, as a page to read.

mod reference;

pub use reference::Reference;

use serde_json::Value;

use super::document::{Block, Document};
use crate::model::words::capitalized;
use reference::{Key, Metric, Switch, Table, Variant};

const METRICS: &[&str] = &["Metric", "Meaning"];

/// `games` are the names of all.
pub fn document(reference: &Reference, games: &[&str]) -> Document {
    let mut page =
        vec![Block::Title(format!("{} (game = \"{}\")", reference.title, reference.game))];
    page.extend(switches(reference).into_iter().chain(variants(reference)));
    let text = "Besides those that all games share.";
    page.extend(chapter("Scenario keys", text, keys(&reference.sections)));
    let text = "Any step may have these keys. Below, a bare value after a semicolon is a key's \
                default, and ID is the step's id.";
    page.extend(chapter("Steps", text, keys(&reference.step_keys)));
    for step in &reference.steps {
        page.push(Block::Heading(format!("do = \"{}\"", step.name)));
        page.push(Block::Help(capitalized(step.meaning) + "."));
        page.extend(keys(&step.keys));
        page.extend(list(METRICS, step.metrics.iter().map(|def| metric("ID", def))));
    }
    page.extend(things(reference));
    let text = "`crtlab table export DIR` writes them to type over, and `--tables DIR` uses yours.";
    page.extend(chapter(
        "Tables",
        text,
        list(&["Table", "Meaning"], reference.tables.iter().map(table)),
    ));
    let others = games.iter().filter(|&&name| name != reference.game);
    let others = joined(others.map(|name| format!("`crtlab rules {name}`")));
    page.extend([Block::Chapter("Other games".into()), Block::Help(others)]);
    Document(page)
}

fn switches(reference: &Reference) -> Vec<Block> {
    let columns = &["Switch", "Meaning", "Values", "Default", "Source"];
    let text = "Set them under `[rules.NAME]`, and name that in `variants`.";
    chapter("Switches", text, list(columns, reference.switches.iter().map(switch)))
}

fn variants(reference: &Reference) -> Vec<Block> {
    let defaults = quoted(reference.default_variants);
    let mut text = "`a+b` is `a`, and then the switches that `b` sets.".to_owned();
    if !defaults.is_empty() {
        text += &format!(" A scenario that names no variants runs {defaults}.");
    }
    let rows = reference.variants.iter().map(variant);
    chapter("Variants", &text, list(&["Variant", "Meaning", "Sets"], rows))
}

fn things(reference: &Reference) -> Vec<Block> {
    let reserved = reference.reserved_ids;
    let mut text = "A word in capitals stands for the id of such a thing.".to_owned();
    if !reserved.is_empty() {
        text += &format!(" The game's own ids are {}.", quoted(reserved));
    }
    let rows = reference.things.iter().flat_map(|thing| {
        let is_id = reserved.contains(&thing.name);
        let id = if is_id { thing.name.to_owned() } else { thing.name.to_uppercase() };
        thing.metrics.iter().map(move |def| metric(&id, def))
    });
    chapter("Metrics of things", &text, list(METRICS, rows))
}

/// Left out if it has nothing to list.
fn chapter(heading: &str, text: &str, list: Option<Block>) -> Vec<Block> {
    let whole = |list| vec![Block::Chapter(heading.into()), Block::Help(text.into()), list];
    list.map(whole).unwrap_or_default()
}

fn list(
    columns: &'static [&'static str],
    rows: impl Iterator<Item = Vec<String>>,
) -> Option<Block> {
    let rows: Vec<_> = rows.collect();
    (!rows.is_empty()).then_some(Block::Glossary(columns, rows))
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn quoted(names: &[&str]) -> String {
    joined(names.iter().map(|name| format!("`{name}`")))
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn switch(switch: &Switch) -> Vec<String> {
    let values = joined(switch.values.iter().map(plain).chain(switch.accepts.clone()));
    let default = switch.default.as_ref().map(plain).unwrap_or_default();
    vec![switch.name.into(), switch.meaning.into(), values, default, switch.source.into()]
}

fn variant(variant: &Variant) -> Vec<String> {
    let setting = |(name, value): (&String, &Value)| match value {
        Value::Bool(true) => name.clone(),
        value => format!("{name}={}", plain(value)),
    };
    let sets = joined(variant.sets.iter().map(setting));
    let sets = if sets.is_empty() { "nothing".into() } else { sets };
    vec![variant.name.into(), variant.meaning.into(), sets]
}

fn table(table: &Table) -> Vec<String> {
    let note = match (table.stand_in, table.built_in) {
        (true, _) => ": a stand-in, not the printed one",
        (false, true) => "",
        (false, false) => ": none is built in, so bring your own",
    };
    vec![table.name.into(), format!("{}{note}", table.title)]
}

fn keys(keys: &[Key]) -> Option<Block> {
    list(&["Key", "Meaning"], keys.iter().map(|key| vec![key.name.into(), key.meaning.into()]))
}

/// `id` stands for the step's or the thing's.
fn metric(id: &str, metric: &Metric) -> Vec<String> {
    vec![format!("{id}.{}", metric.name), format!("{}: {}", metric.kind, metric.meaning)]
}
