//! What changed between two runs, as their manifests tell it.

use serde_json::Value;

use crate::model::{TableUse, listed, same};
use crate::report::manifest::{Manifest, VariantEntry, typed};
use crate::scenario::KeyDef;
use crate::study::drift::Snapshot;

/// A baseline that has been read, and found whole.
pub struct Baseline {
    pub manifest: Manifest,
    pub snapshot: Snapshot,
    /// The figures add up, but are not those that were written with the manifest.
    pub is_altered: bool,
}

/// Never empty. `is_noisy` says whether chance could be the cause.
pub fn causes(baseline: &Baseline, now: &Manifest, defs: &[KeyDef], is_noisy: bool) -> Vec<String> {
    let was = &baseline.manifest;
    let mut shared: Vec<(String, Vec<&str>)> = Vec::new();
    for new in &now.variants {
        let Some(old) = was.variants.iter().find(|old| same(&old.name, &new.name)) else {
            continue;
        };
        for cause in tables(old, new).into_iter().chain(switches(old, new, defs)) {
            match shared.iter_mut().find(|(known, _)| *known == cause) {
                Some((_, variants)) => variants.push(&new.name),
                None => shared.push((cause, vec![&new.name])),
            }
        }
    }
    let under =
        |(cause, variants): (String, Vec<&str>)| format!("{cause}, under {}.", listed(&variants));
    let mut causes: Vec<String> = shared.into_iter().map(under).collect();
    if was.scenario_hash != now.scenario_hash {
        causes.push("The scenario changed, in its file or by --set.".into());
    }
    if was.version != now.version {
        causes
            .push(format!("The program changed from version {} to {}.", was.version, now.version));
    }
    if was.dice_version != now.dice_version && was.trials.and(now.trials).is_some() {
        causes.push("The program now rolls other dice from a seed.".into());
    }
    if baseline.is_altered {
        causes.push("The baseline was edited, or is not the one written with its manifest.".into());
    }
    if causes.is_empty() {
        let chance = if is_noisy { ", or this is a false alarm" } else { "" };
        causes.push(format!(
            "The scenario, switches and tables are the same, so the program's code changed{chance}."
        ));
    }
    causes
}

fn tables(old: &VariantEntry, new: &VariantEntry) -> Vec<String> {
    fn only_in<'a>(own: &'a VariantEntry, other: &VariantEntry) -> Vec<&'a TableUse> {
        let is_shared = |table: &&TableUse| other.tables.iter().any(|t| t.hash == table.hash);
        own.tables.iter().filter(|table| !is_shared(table)).collect()
    }
    let (dropped, added) = (only_in(old, new), only_in(new, old));
    let mut causes = Vec::new();
    for TableUse { name, origin, .. } in &added {
        causes.push(match dropped.iter().find(|table| table.name == *name) {
            Some(was) if was.origin == *origin => format!("The table {name} ({origin}) changed"),
            Some(was) => format!("The table {name} changed (was {}; now {origin})", was.origin),
            None => format!("The table {name} ({origin}) is now read"),
        });
    }
    let unread = dropped.iter().filter(|table| added.iter().all(|other| other.name != table.name));
    causes.extend(unread.map(|table| format!("The table {} is no longer read", table.name)));
    // A sweep over a cell has many tables of one name.
    causes.dedup();
    causes
}

fn switches(old: &VariantEntry, new: &VariantEntry, defs: &[KeyDef]) -> Vec<String> {
    let words = |value: Option<&Value>| match value {
        Some(Value::String(text)) if !text.is_empty() => text.clone(),
        Some(Value::Array(values)) => {
            let values = values.iter().map(|v| v.as_str().map_or(v.to_string(), Into::into));
            listed(&values.collect::<Vec<_>>())
        }
        Some(Value::String(_)) | None => "unset".to_owned(),
        Some(value) => value.to_string(),
    };
    let dropped = old.switches.keys().filter(|name| !new.switches.contains_key(*name));
    let change = |name: &String| {
        // A switch that is newer than the baseline had its default then.
        let default =
            defs.iter().find(|def| def.name == *name).and_then(|def| def.default.as_ref());
        let default = default.map(|value| typed(&value.to_string()));
        let (was, now) = (old.switches.get(name).or(default.as_ref()), new.switches.get(name));
        let words = || format!("The switch {name} changed from {} to {}", words(was), words(now));
        (was != now).then(words)
    };
    new.switches.keys().chain(dropped).filter_map(change).collect()
}
