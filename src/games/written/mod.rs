//! Games that are written in the rules language, which `docs/language.md` describes.
//!
//! `text` reads a file once. For each scenario and variant, `forces` sets up the cast, `compile`
//! turns each step into acts, and `phases` cuts those into phases, which `perform` plays.

mod act;
mod cast;
mod check;
mod compile;
mod forces;
mod number;
mod odds;
mod perform;
mod phases;
mod text;
mod value;
mod world;

use std::path::Path;
use std::sync::Arc;

use crate::games::crt;
use crate::model::{Error, SourceText, Text};
use crate::scenario::{Game, Preset, RulesFile, StepDef, Values, key, preset};
use text::{Kind, Routine, Rules};

const ORIGINAL: &str = "original";

const BUNDLED: [(&str, &str); 3] = [
    ("risk", include_str!("bundled/risk.rules")),
    ("axis-allies", include_str!("bundled/axis-allies.rules")),
    ("blocks", include_str!("bundled/blocks.rules")),
];

pub fn bundled() -> impl Iterator<Item = Game> {
    BUNDLED.into_iter().map(|(name, text)| {
        let source =
            SourceText { name: format!("{name}.rules"), text: text.into(), has_lines: true };
        game(source, Some(name)).expect("the bundled rules are sound")
    })
}

/// Reads and checks a user's rules.
pub fn read(source: SourceText) -> Result<Game, Error> {
    game(source, None)
}

fn game(source: SourceText, bundled: Option<&str>) -> Result<Game, Error> {
    let rules = Arc::new(text::read(Arc::new(source))?);
    let metrics = check::check(&rules)?;
    let path = &rules.source.name;
    let file = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
    let name: Text = bundled.unwrap_or(&file).to_owned().into();
    let has_tables = rules.switches.iter().any(|switch| switch.kind == Kind::Table);
    let cells = key("cells", "edits to the first table").takes(Values::Cells).cites("yours");
    let switches = rules.switches.iter().map(|switch| switch.key.clone());
    let steps = rules
        .steps
        .iter()
        .zip(metrics)
        .map(|(step, metrics)| StepDef { metrics, ..step_def(step) });
    let own = rules.clone();
    Ok(Game {
        title: rules.title.clone().map_or(name.clone(), Text::from),
        name,
        switches: switches.chain(has_tables.then_some(cells)).collect(),
        variants: variants(&rules),
        // Only a variant of the scenario's own can name a table.
        default_variants: if has_tables { vec![] } else { vec![ORIGINAL.into()] },
        sections: forces::sections(&rules),
        steps: steps.collect(),
        things: vec![("force".into(), forces::metrics(&rules))],
        reserved: vec![],
        tables: if has_tables { &crt::TABLES } else { &[] },
        redrawing: "".into(),
        questions: vec![odds::question(&rules, bundled.unwrap_or(path))],
        first_scenario: None,
        rules: Some(RulesFile {
            source: rules.source.clone(),
            wording: rules.wording.clone(),
            is_bundled: bundled.is_some(),
        }),
        world: Box::new(move |setup, plan| world::set_up(&own, setup, plan)),
    })
}

fn variants(rules: &Rules) -> Vec<Preset> {
    let own = rules.variants.iter().map(|(node, meaning)| {
        let switches = node.written_entries().unwrap_or_default().iter();
        Preset {
            name: node.name().replace('_', "-").into(),
            meaning: meaning.clone().into(),
            extends: vec![],
            sets: switches
                .map(|own| (own.name().to_owned().into(), own.to_string().into()))
                .collect(),
        }
    });
    [preset(ORIGINAL, "every switch at its default")].into_iter().chain(own).collect()
}

/// Without its metrics.
fn step_def(step: &Routine) -> StepDef {
    let keys = step.keys.iter().map(|setting| {
        let mut key = setting.key.clone();
        let usual = if setting.kind == Kind::Force { "a force" } else { "a value" };
        let meaning = if key.meaning.is_empty() { usual } else { &key.meaning };
        let words = if let Values::Words(words) = &key.values {
            format!(": {}", words.join(", "))
        } else {
            String::new()
        };
        let default = key.default.as_ref().map(|own| format!("; {own}")).unwrap_or_default();
        key.meaning = format!("{meaning}{words}{default}").into();
        key
    });
    let meaning =
        if step.meaning.is_empty() { step.name.replace('_', " ") } else { step.meaning.clone() };
    StepDef {
        name: step.name.replace('_', "-").into(),
        meaning: meaning.into(),
        keys: keys.collect(),
        metrics: vec![],
    }
}
