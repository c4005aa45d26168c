//! What a check compares: every distribution of a run, fresh or stored.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::{DICE_VERSION, Kind, POOLED, Results, Share, canonical};

/// All that decides which faces a sampled run rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    pub version: u32,
    pub seed: u64,
    pub trials: u64,
}

/// Which distribution is meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// From [`case_label`].
    pub case: Arc<str>,
    pub variant: Arc<str>,
    pub metric: Arc<str>,
}

impl Key {
    /// The same for every spelling of the key, and so for codes that differ in case alone.
    pub fn identity(&self) -> [String; 3] {
        [&self.case, &self.variant, &self.metric].map(|name| canonical(name))
    }
}

/// One metric under one variant in one case.
#[derive(Clone, Debug)]
pub struct Series {
    pub key: Key,
    /// A stored series does not say, and has `false`.
    pub is_chance: bool,
    /// It is a weighted mean of cases, so it has no counts.
    pub is_pooled: bool,
    /// The share of the trials that count: 1, except for a question with `given`.
    pub holds: f64,
    /// In rising order of value. None if `holds` is 0.
    pub shares: Vec<Share>,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    /// `None` if exact.
    pub dice: Option<Dice>,
    pub series: Vec<Series>,
}

impl Snapshot {
    pub fn of(results: &Results) -> Snapshot {
        let mut names: HashMap<&str, Arc<str>> = HashMap::new();
        let mut shared = |name| names.entry(name).or_insert_with(|| name.into()).clone();
        let mut series = Vec::new();
        for case in &results.cases {
            let point = results.axes.iter().zip(&case.point);
            let point = point.map(|(axis, &at)| (axis.key.as_str(), axis.values[at].to_string()));
            let name = results.named_cases.then_some(case.name.as_str());
            let label = case_label(name, point);
            for variant in &case.variants {
                // A ratio has no distribution; its parts have.
                for measure in variant.measures.iter().filter(|own| !own.metric.is_ratio) {
                    series.push(Series {
                        key: Key {
                            case: label.clone(),
                            variant: shared(&variant.rules.name),
                            metric: shared(&measure.metric.name),
                        },
                        is_chance: measure.metric.kind == Kind::Chance,
                        is_pooled: name == Some(POOLED),
                        holds: if measure.shares.is_empty() { 0.0 } else { measure.counted },
                        shares: measure.shares.clone(),
                    });
                }
            }
        }
        let dice = |trials| Dice { version: DICE_VERSION, seed: results.seed, trials };
        Snapshot { dice: results.trials.map(dice), series }
    }
}

/// A case by its name and its place in the sweep, since its number changes when an axis grows:
/// `outnumbered, forces.red.strength = 5`. Empty for a scenario's only case.
pub fn case_label<'a>(
    name: Option<&str>,
    point: impl Iterator<Item = (&'a str, String)>,
) -> Arc<str> {
    // Quotes keep two cases from reading alike. Git may change a line end, even inside a cell.
    let plain = |text: &str| match text.contains([',', '=', '"', '\n']) {
        true => format!("\"{}\"", text.replace('\r', "").replace('"', "\"\"")),
        false => text.to_owned(),
    };
    let mut point: Vec<_> = point.collect();
    point.sort_by_cached_key(|(key, _)| canonical(key));
    let places = point.iter().map(|(key, value)| format!("{key} = {}", plain(value)));
    name.map(plain).into_iter().chain(places).collect::<Vec<_>>().join(", ").into()
}
