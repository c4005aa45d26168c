//! What a game declares, for a program to read.

use serde_json::{Value, json};

use super::{accepted, settings, step_metrics, steps};
use crate::model::MetricDef;
use crate::report::manifest::typed;
use crate::scenario::{COMMON_KEYS, Game, KeyDef, Preset, StepDef};
use crate::table::BuiltIn;

pub fn json(game: &Game) -> Value {
    let variant = |preset: &Preset| {
        let Preset { name, meaning, extends, .. } = preset;
        json!({ "name": name, "meaning": meaning, "extends": extends, "sets": settings(game, preset) })
    };
    let things = game.things.iter();
    let things = things.map(|(name, defs)| json!({ "name": name, "metrics": each(defs, metric) }));
    json!({
        "game": game.name,
        "title": game.title,
        "switches": each(game.switches.iter(), switch),
        "variants": each(&game.variants, variant),
        "default_variants": game.default_variants,
        "sections": each(&game.sections, |section| key(&section.key)),
        "step_keys": each(&*COMMON_KEYS, key),
        "steps": each(steps(game), step),
        "things": things.collect::<Value>(),
        "reserved_ids": game.reserved,
        "tables": each(game.tables, table),
    })
}

fn each<T>(items: impl IntoIterator<Item = T>, describe: impl Fn(T) -> Value) -> Value {
    items.into_iter().map(describe).collect()
}

fn switch(switch: &KeyDef) -> Value {
    let (values, accepts) = accepted(switch);
    json!({
        "name": switch.name,
        "values": each(values, typed),
        "accepts": accepts,
    "also": switch.also,
        "default": switch.default.as_ref().map(|value| typed(&value.to_string())),
        "source": switch.source,
        "meaning": switch.meaning,
    })
}

fn step(def: &StepDef) -> Value {
    let (keys, metrics) = (each(&def.keys, key), each(&step_metrics(def), metric));
    json!({ "name": def.name, "meaning": def.meaning, "keys": keys, "metrics": metrics })
}

fn key(key: &KeyDef) -> Value {
    json!({ "name": key.name, "meaning": key.meaning })
}

fn metric(def: &MetricDef) -> Value {
    json!({ "name": def.name, "kind": def.kind().name(), "meaning": def.meaning })
}

fn table(table: &BuiltIn) -> Value {
    let BuiltIn { name, title, stand_in, .. } = table;
    json!({ "name": name, "title": title, "built_in": table.ships(), "stand_in": stand_in })
}
