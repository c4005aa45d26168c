//! Between them, Frederick's scenarios use every step and make every switch matter.

use std::path::{Path, PathBuf};

use crtlab::{Method, Options, Report, Scenario};
use serde_json::Value;

use crate::rules::command::{names, reference};
use crate::support::{repo, scenarios_in};

/// Frederick's scenarios of one or a few cases, each with its text as a tree.
fn scenarios() -> Vec<(PathBuf, Value)> {
    let read = |path: PathBuf| {
        let tree: Value = toml::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let is_small = tree["sweep"].is_null() && tree["cases"][3].is_null();
        let is_fredericks = tree["game"].as_str().is_none_or(|game| game == "frederick");
        (is_small && is_fredericks).then_some((path, tree))
    };
    scenarios_in("scenarios").into_iter().filter_map(read).collect()
}

fn sample(path: &Path, mut options: Options) -> Report {
    (options.trials, options.method) = (Some(1024), Some(Method::MonteCarlo));
    let report = Scenario::load(path, &options).and_then(|scenario| scenario.run());
    report.unwrap_or_else(|error| panic!("{error}"))
}

fn kinds_of_step(tree: &Value) -> Vec<&str> {
    let inner = ["steps", "then", "else"].into_iter().filter_map(|key| tree[key].as_array());
    let options = tree["options"].as_object().into_iter().flat_map(|all| all.values());
    inner
        .chain(options.filter_map(Value::as_array))
        .flatten()
        .flat_map(kinds_of_step)
        .chain(tree["do"].as_str())
        .collect()
}

#[test]
fn none_gives_a_warning() {
    for (path, _) in scenarios() {
        let warnings: Vec<String> = sample(&path, Options::default()).warnings().collect();
        assert!(warnings.is_empty(), "{}", warnings.join("\n"));
    }
}

#[test]
fn they_use_every_step() {
    let (scenarios, rules) = (scenarios(), reference("frederick"));
    let used: Vec<&str> = scenarios.iter().flat_map(|(_, tree)| kinds_of_step(tree)).collect();
    let mut unused = names(&rules["steps"]);
    unused.retain(|step| !used.contains(step));
    assert!(unused.is_empty(), "no scenario has {unused:?}");
}

/// A value other than the switch's default, as `--set` takes it.
fn other_value(switch: &Value) -> String {
    match (switch["name"].as_str().unwrap(), switch["default"].as_i64()) {
        ("cells", _) => r#"[{ column = "50-65", roll = 4, result = "50 5" }]"#.into(),
        ("siege_table", _) => format!("'{}'", repo("tests/data/rules/sure-breach.csv")),
        ("attrition_percent", _) => "15".into(),
        (_, Some(default)) => (default + 1).to_string(),
        _ => switch["values"][1].to_string(),
    }
}

#[test]
fn every_switch_changes_one_of_them() {
    let rules = reference("frederick");
    let switches = rules["switches"].as_array().unwrap();
    let mut idle: Vec<(&str, String)> =
        names(&rules["switches"]).into_iter().zip(switches.iter().map(other_value)).collect();
    let mut scenarios = scenarios();
    // The quick ones first, which leaves few switches for the campaign.
    scenarios.sort_by_key(|(_, tree)| kinds_of_step(tree).len());
    for (path, tree) in &scenarios {
        for base in tree["variants"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            if idle.is_empty() {
                return;
            }
            let mut options = Options::default();
            options.variants = vec![base.to_owned()];
            options.set = vec!["expect={}".to_owned()];
            for (name, value) in &idle {
                options.variants.push(format!("{base}+try_{name}"));
                options.set.push(format!("rules.try_{name}={{ {name} = {value} }}"));
            }
            let report = sample(path, options);
            // Variants share their dice, so a switch that does nothing changes no mean at all.
            let means = |variant: &str| -> Vec<_> {
                let rows = report.rows().filter(|row| row.variant() == variant);
                rows.map(|row| row.estimate().map(|estimate| estimate.mean)).collect()
            };
            idle.retain(|(name, _)| {
                let changed = means(&format!("{base}+try_{name}"));
                assert!(!changed.is_empty(), "no results for {name}");
                changed == means(base)
            });
        }
    }
    assert!(idle.is_empty(), "these change no scenario: {idle:?}");
}
