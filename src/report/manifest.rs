//! `manifest.json`: what a run's numbers depend on.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{html, rows, tables};
use crate::model::{Axis, DICE_VERSION, Formats, Results, RuleSet, TableUse};

pub const FILE: &str = "manifest.json";
pub const FORMAT: u32 = 1;
const PROGRAM: &str = env!("CARGO_PKG_NAME");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub program: String,
    pub version: String,
    pub dice_version: u32,
    pub scenario: String,
    pub title: String,
    pub game: String,
    pub scenario_hash: String,
    pub method: String,
    pub seed: u64,
    /// In each case; `None` if exact.
    pub trials: Option<u64>,
    pub finished: bool,
    /// How many, pooled ones included.
    pub cases: usize,
    pub axes: Vec<AxisEntry>,
    /// The baseline first.
    pub variants: Vec<VariantEntry>,
    /// The stand-in tables that any variant reads.
    pub stand_ins: Vec<String>,
    pub remarks: Vec<String>,
    /// See [`files`]. Format 1 began without this list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<String>>,
}

/// An axis by its ends, since the tables have every value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AxisEntry {
    pub key: String,
    pub count: usize,
    pub first: Value,
    pub last: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantEntry {
    pub name: String,
    /// A switch that differs from case to case has the list of its values.
    pub switches: Map<String, Value>,
    /// Those that it reads in any case.
    pub tables: Vec<TableUse>,
}

impl Manifest {
    pub fn of(results: &Results) -> Self {
        let variants = 0..results.cases[0].variants.len();
        Manifest {
            format: FORMAT,
            program: PROGRAM.to_owned(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            dice_version: DICE_VERSION,
            scenario: results.scenario.clone(),
            title: results.title.clone(),
            game: results.game.clone(),
            scenario_hash: results.scenario_hash.clone(),
            method: results.method.name().to_owned(),
            seed: results.seed,
            trials: results.trials,
            finished: results.finished,
            cases: results.cases.len(),
            axes: results.axes.iter().map(AxisEntry::of).collect(),
            variants: variants.map(|variant| VariantEntry::of(results, variant)).collect(),
            stand_ins: super::overview::stand_ins(results).into_iter().map(Into::into).collect(),
            remarks: results.remarks.clone(),
            files: Some(files(results.formats, tables::WIDE)),
        }
    }

    /// The error says why `text` is not a manifest that this program can read.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        let manifest: Manifest = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if manifest.program != PROGRAM || manifest.format != FORMAT {
            return Err(format!("it is not in {PROGRAM}'s format {FORMAT}"));
        }
        Ok(manifest)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }
}

impl AxisEntry {
    fn of(axis: &Axis) -> Self {
        AxisEntry {
            key: axis.key.clone(),
            count: axis.values.len(),
            first: json!(axis.values.first().map(rows::Value::from)),
            last: json!(axis.values.last().map(rows::Value::from)),
        }
    }
}

impl VariantEntry {
    fn of(results: &Results, variant: usize) -> Self {
        let mut seen = HashSet::new();
        let rule_sets: Vec<&Arc<RuleSet>> = (results.cases.iter())
            .map(|case| &case.variants[variant].rules)
            .filter(|rules| seen.insert(Arc::as_ptr(rules)))
            .collect();

        let (mut switches, mut seen) = (Map::new(), HashSet::new());
        let settings = rule_sets.iter().flat_map(|rules| &rules.switches);
        for (switch, value) in settings.filter(|&setting| seen.insert(setting)) {
            match switches.get_mut(switch) {
                Some(Value::Array(values)) => values.push(typed(value)),
                Some(only) => *only = json!([only, typed(value)]),
                None => drop(switches.insert(switch.clone(), typed(value))),
            }
        }

        let mut seen = HashSet::new();
        let tables = rule_sets.iter().flat_map(|rules| &rules.tables);
        let tables = tables.filter(|&table| seen.insert(table)).cloned();
        VariantEntry { name: rule_sets[0].name.clone(), switches, tables: tables.collect() }
    }
}

/// The tables and the page that every run has in these `formats`, given the name of its wide table.
pub fn files(formats: Formats, wide: &str) -> Vec<String> {
    let tables = [tables::SUMMARY.name, wide, tables::COMPARISON.name, tables::DISTRIBUTION.name];
    let files = tables.into_iter().flat_map(|table| formats.files_of(table));
    files.chain(formats.html.then(|| html::FILE.into())).collect()
}

/// A switch's value as JSON would have it: `true`, `6` or `"roll"`.
pub fn typed(value: &str) -> Value {
    let (flag, number) = (value.parse::<bool>(), value.parse::<i64>());
    flag.map(Value::from).or(number.map(Value::from)).unwrap_or_else(|_| value.into())
}
