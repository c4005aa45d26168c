//! What a game declares, in the shape of `crtlab rules --format json`.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::metric::{Kind, MetricDef};
use crate::model::name::same;
use crate::model::words::grouped;
use crate::scenario::game::{Game, Preset, RAN, StepDef};
use crate::scenario::keys::KeyDef;
use crate::scenario::outline::{COMMON_KEYS, FLOW};
use crate::scenario::switch::{self, Values};

type Text = &'static str;

#[derive(Serialize)]
pub struct Reference {
    pub game: Text,
    pub title: Text,
    pub switches: Vec<Switch>,
    pub variants: Vec<Variant>,
    pub default_variants: &'static [Text],
    /// The game's own keys at the top of a scenario.
    pub sections: Vec<Key>,
    /// The keys that any step may have.
    pub step_keys: Vec<Key>,
    pub steps: Vec<Step>,
    pub things: Vec<Thing>,
    pub reserved_ids: &'static [Text],
    pub tables: Vec<Table>,
}

#[derive(Serialize)]
pub struct Switch {
    pub name: Text,
    /// Those that can be listed.
    pub values: Vec<Value>,
    /// What it accepts besides them, in words.
    pub accepts: Option<String>,
    pub default: Option<Value>,
    pub source: Text,
    pub meaning: Text,
}

#[derive(Serialize)]
pub struct Variant {
    pub name: Text,
    pub meaning: Text,
    pub extends: &'static [Text],
    /// With those that it inherits.
    pub sets: Map<String, Value>,
}

#[derive(Serialize)]
pub struct Key {
    pub name: Text,
    pub meaning: Text,
}

#[derive(Serialize)]
pub struct Metric {
    pub name: Text,
    pub kind: Text,
    pub meaning: Text,
}

#[derive(Serialize)]
pub struct Step {
    pub name: Text,
    pub meaning: Text,
    pub keys: Vec<Key>,
    pub metrics: Vec<Metric>,
}

#[derive(Serialize)]
pub struct Thing {
    pub name: Text,
    pub metrics: Vec<Metric>,
}

#[derive(Serialize)]
pub struct Table {
    pub name: Text,
    pub title: Text,
    /// False where the user must supply it.
    pub built_in: bool,
    pub stand_in: bool,
}

impl Reference {
    pub fn of(game: &Game) -> Reference {
        let variant = |preset: &Preset| Variant {
            name: preset.name,
            meaning: preset.meaning,
            extends: preset.extends,
            sets: settings(game, preset),
        };
        let tables = game.tables.iter().map(|table| Table {
            name: table.name,
            title: table.title,
            built_in: table.ships(),
            stand_in: table.stand_in,
        });
        let things = game.things.iter().map(|&(name, defs)| Thing { name, metrics: metrics(defs) });
        Reference {
            game: game.name,
            title: game.title,
            switches: game.switches.iter().map(describe).collect(),
            variants: game.variants.iter().map(variant).collect(),
            default_variants: game.default_variants,
            sections: keys(game.sections),
            step_keys: keys(&COMMON_KEYS),
            steps: game.steps.iter().chain(&FLOW).map(step).collect(),
            things: things.collect(),
            reserved_ids: game.reserved,
            tables: tables.collect(),
        }
    }
}

/// A flag or a number as that, and anything else as text.
fn typed(value: &str) -> Value {
    value.parse().unwrap_or_else(|_| value.into())
}

fn describe(switch: &switch::Switch) -> Switch {
    let (values, accepts): (&[&str], _) = match switch.values {
        Values::Flag => (&["false", "true"], None),
        Values::Words(words) => (words, None),
        Values::Integer { min, max, .. } => {
            (&[], Some(format!("{} to {}", grouped(min), grouped(max))))
        }
        Values::Table(names) => (names, Some("a file".into())),
        Values::Custom { form, .. } => (&[], Some(form.into())),
        Values::Cells => (&[], Some("a list of { column, roll, result }".into())),
        Values::Entries => (&[], Some(format!("entries, each as `{}.NAME`", switch.name))),
    };
    Switch {
        name: switch.name,
        values: values.iter().copied().map(typed).collect(),
        accepts,
        default: switch.default().filter(|value| !value.is_empty()).map(|value| typed(&value)),
        source: switch.source,
        meaning: switch.meaning,
    }
}

fn settings(game: &Game, preset: &Preset) -> Map<String, Value> {
    let parent = |name: &&str| game.variants.iter().find(|other| same(other.name, name));
    let inherited = preset.extends.iter().filter_map(parent).flat_map(|p| settings(game, p));
    inherited.chain(preset.sets.iter().map(|&(name, value)| (name.into(), typed(value)))).collect()
}

fn step(def: &StepDef) -> Step {
    let ran = def.metrics.first().map(|_| &RAN);
    let metrics = metrics(ran.into_iter().chain(def.metrics));
    Step { name: def.name, meaning: def.meaning, keys: keys(def.keys), metrics }
}

fn keys(defs: &[KeyDef]) -> Vec<Key> {
    defs.iter().map(|key| Key { name: key.name, meaning: key.meaning }).collect()
}

fn metrics<'a>(defs: impl IntoIterator<Item = &'a MetricDef>) -> Vec<Metric> {
    let metric = |def: &MetricDef| {
        let kind = if def.yes_no { Kind::Chance } else { Kind::Amount };
        Metric { name: def.name, kind: kind.name(), meaning: def.meaning }
    };
    defs.into_iter().map(metric).collect()
}
