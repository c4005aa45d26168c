//! A game's switches, variants, steps, metrics and tables, as a page to read.

mod json;

pub use json::json;

use serde_json::{Map, Value};

use super::document::{Block, Document};
use super::manifest::typed;
use crate::model::{MetricDef, Text, capitalized, grouped, same};
use crate::scenario::{COMMON_KEYS, FLOW, Game, KeyDef, Preset, StepDef, Values, ran};
use crate::table::BuiltIn;

const METRICS: &[&str] = &["Metric", "Meaning"];

/// `games` are the names of all.
pub fn document(game: &Game, games: &[&str]) -> Document {
    let mut page = vec![Block::Title(format!("{} (game = \"{}\")", game.title, game.name))];
    page.extend(switches(game).into_iter().chain(variants(game)));
    let text = "Besides those that all games share.";
    let sections = keys(game.sections.iter().map(|section| &section.key));
    page.extend(chapter("Scenario keys", text, sections));
    let text = "Any step may have these keys. Below, a bare value after a semicolon is a key's \
                default, and ID is the step's id.";
    page.extend(chapter("Steps", text, keys(&*COMMON_KEYS)));
    for step in steps(game) {
        page.push(Block::Heading(format!("do = \"{}\"", step.name)));
        page.push(Block::Help(capitalized(&step.meaning) + "."));
        page.extend(keys(&step.keys));
        page.extend(list(METRICS, step_metrics(step).iter().map(|def| metric("ID", def))));
    }
    page.extend(things(game));
    let text = "`crtlab table export DIR` writes them to type over, and `--tables DIR` uses yours.";
    let tables = list(&["Table", "Meaning"], game.tables.iter().map(table));
    page.extend(chapter("Tables", text, tables));
    let others = games.iter().filter(|&&name| name != game.name);
    let others = joined(others.map(|name| format!("`crtlab rules {name}`")));
    page.extend([Block::Chapter("Other games".into()), Block::Help(others)]);
    Document(page)
}

fn switches(game: &Game) -> Vec<Block> {
    let columns = &["Switch", "Meaning", "Values", "Default", "Source"];
    let text = "Set them under `[rules.NAME]`, and name that in `variants`.";
    chapter("Switches", text, list(columns, game.switches.iter().map(switch)))
}

fn variants(game: &Game) -> Vec<Block> {
    let defaults = quoted(&game.default_variants);
    let mut text = "`a+b` is `a`, and then the switches that `b` sets.".to_owned();
    if !defaults.is_empty() {
        text += &format!(" A scenario that names no variants runs {defaults}.");
    }
    let rows = game.variants.iter().map(|preset| variant(game, preset));
    chapter("Variants", &text, list(&["Variant", "Meaning", "Sets"], rows))
}

fn things(game: &Game) -> Vec<Block> {
    let reserved = &game.reserved;
    let mut text = "A word in capitals stands for the id of such a thing.".to_owned();
    if !reserved.is_empty() {
        text += &format!(" The game's own ids are {}.", quoted(reserved));
    }
    let rows = game.things.iter().flat_map(|(name, metrics)| {
        let id = if reserved.contains(name) { name.to_string() } else { name.to_uppercase() };
        metrics.iter().map(move |def| metric(&id, def))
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

fn quoted(names: &[Text]) -> String {
    joined(names.iter().map(|name| format!("`{name}`")))
}

fn steps(game: &Game) -> impl Iterator<Item = &StepDef> {
    game.steps.iter().chain(&*FLOW)
}

fn step_metrics(step: &StepDef) -> Vec<MetricDef> {
    step.metrics.first().map(|_| ran()).into_iter().chain(step.metrics.clone()).collect()
}

/// The values of a switch that can be listed, and what it accepts besides them.
fn accepted(switch: &KeyDef) -> (Vec<&str>, Option<String>) {
    let besides = match &switch.values {
        Values::Flag => return (vec!["false", "true"], None),
        Values::Words(words) => return (words.iter().map(Text::as_ref).collect(), None),
        Values::Table(names) => {
            return (names.iter().map(Text::as_ref).collect(), Some("a file".into()));
        }
        Values::Integer(range) => {
            format!("{} to {}", grouped(*range.start()), grouped(*range.end()))
        }
        Values::Custom(form) => form.to_string(),
        Values::Cells => "a list of { column, roll, result }".into(),
        Values::Entries => format!("entries, each as `{}.NAME`", switch.name),
    };
    (Vec::new(), Some(besides))
}

/// With those that it inherits.
fn settings(game: &Game, preset: &Preset) -> Map<String, Value> {
    let parent = |name: &Text| game.variants.iter().find(|other| same(&other.name, name));
    let inherited = preset.extends.iter().filter_map(parent).flat_map(|p| settings(game, p));
    inherited
        .chain(preset.sets.iter().map(|(name, value)| (name.to_string(), typed(value))))
        .collect()
}

fn switch(switch: &KeyDef) -> Vec<String> {
    let (values, besides) = accepted(switch);
    let also = switch.also.as_ref().map_or(String::new(), |also| format!("; also {also}"));
    let values = joined(values.into_iter().map(String::from).chain(besides)) + &also;
    let default = switch.default.as_ref().map(ToString::to_string).unwrap_or_default();
    vec![
        switch.name.to_string(),
        switch.meaning.to_string(),
        values,
        default,
        switch.source.to_string(),
    ]
}

fn variant(game: &Game, preset: &Preset) -> Vec<String> {
    let sets = joined(settings(game, preset).into_iter().map(|(name, value)| match value {
        Value::Bool(true) => name,
        Value::String(word) => format!("{name}={word}"),
        value => format!("{name}={value}"),
    }));
    let sets = if sets.is_empty() { "nothing".into() } else { sets };
    vec![preset.name.to_string(), preset.meaning.to_string(), sets]
}

fn table(table: &BuiltIn) -> Vec<String> {
    let note = match (table.stand_in, table.ships()) {
        (true, _) => ": a stand-in, not the printed one",
        (false, true) => "",
        (false, false) => ": none is built in, so bring your own",
    };
    vec![table.name.into(), format!("{}{note}", table.title)]
}

fn keys<'a>(keys: impl IntoIterator<Item = &'a KeyDef>) -> Option<Block> {
    let rows = keys.into_iter().map(|key| vec![key.name.to_string(), key.meaning.to_string()]);
    list(&["Key", "Meaning"], rows)
}

/// `id` stands for the step's or the thing's.
fn metric(id: &str, metric: &MetricDef) -> Vec<String> {
    vec![format!("{id}.{}", metric.name), format!("{}: {}", metric.kind().name(), metric.meaning)]
}
