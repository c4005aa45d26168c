//! What a scenario asks of its results: `expect`, at the top or in a case, and `[check]`.

use super::assign::flatten;
use super::cases::Cases;
use super::expression::suggest_metric;
use super::filter::Filter;
use super::keys::Keys;
use super::node::Node;
use super::rulebook::Rulebook;
use crate::model::{Bounds, Fault, Faults, Kind, Metric, Target, for_count, same};

pub const TARGET_KEYS: [&str; 6] = ["min", "max", "near", "within", "rises_with", "falls_with"];

/// A target as it was written, until a plan tells whether its metric exists.
#[derive(Clone)]
pub struct Expectation {
    pub target: Target,
    node: Node,
}

impl Expectation {
    /// `listed` are the variants that the scenario or the command line runs.
    pub fn read_all(
        root: Keys,
        rulebook: &mut Rulebook,
        listed: &[String],
        cases: &Cases,
    ) -> Vec<Expectation> {
        let (faults, mut all) = (root.faults, Vec::new());
        let of_cases =
            root.items("cases").iter().map(|case| (case, case.get("name").map(Node::to_string)));
        for (owner, case) in [(root.node, None)].into_iter().chain(of_cases) {
            let sections = owner.get("expect").and_then(|own| faults.keep(own.entries()));
            for section in sections.unwrap_or_default() {
                if is_target(section, "") {
                    let name = &section.key.written;
                    let cure = format!(
                        "write `expect.{}.\"{name}\"`",
                        listed.last().map_or("mine", |own| own)
                    );
                    faults.add(section.key_fault("this target names no variant", cure));
                    continue;
                }
                let Some(variant) = rulebook.variant(&section.key_as_value()) else { continue };
                if !listed.contains(&variant.name) {
                    let cause =
                        format!("the variant `{}` has targets, but is not run", variant.name);
                    faults.add(section.key_fault(cause, "add it to `variants`"));
                }
                for node in
                    flatten(faults.keep(section.written_entries()).unwrap_or_default(), is_target)
                {
                    if !node.is_table() {
                        faults.add(node.mismatch(
                            "a target",
                            "{ max = \"5%\" }, or { near = \"40%\", within = \"3%\" }",
                        ));
                        continue;
                    }
                    let (variant, metric) = (variant.name.clone(), node.key.written.clone());
                    let (case, bounds) = (case.clone(), Bounds::default());
                    let blank =
                        Target { variant, metric, case, bounds, is_near: false, axis: None };
                    let targets =
                        read(Keys::of(&node, "a target", &TARGET_KEYS, faults), blank, cases);
                    all.extend(
                        targets
                            .into_iter()
                            .map(|target| Expectation { target, node: node.clone() }),
                    );
                }
            }
        }
        all
    }

    /// The warning for `count` targets, from this one on, whose variant --variants leaves out.
    pub fn unjudged(&self, count: usize) -> Fault {
        let targets = for_count(count, "target is", "targets are");
        let variant = &self.target.variant;
        let cause = format!("{count} {targets} not judged, as the variant `{variant}` is not run");
        self.node.key_fault(cause, format!("add `{variant}` to --variants"))
    }

    /// One for each of its variant's `metrics` that it names or matches, in that one's spelling.
    pub fn settle(&self, metrics: &[&Metric], faults: &Faults) -> Vec<Expectation> {
        let (name, node) = (&self.target.metric, &self.node);
        let names: Vec<&str> = metrics.iter().map(|metric| metric.name.as_str()).collect();
        let named = metrics.iter().find(|own| own.name == *name);
        let found: Vec<&&Metric> =
            match named.or_else(|| metrics.iter().find(|own| same(&own.name, name))) {
                Some(metric) => vec![metric],
                None if name.contains(['*', '?']) => {
                    let mut filter = Filter::read(&[node.key_as_value()], faults);
                    filter.settle(&names, faults);
                    let is_meant =
                        |name: &str| filter.keeps(name) && Metric::whole_of(name).is_none();
                    metrics.iter().filter(|metric| is_meant(&metric.name)).collect()
                }
                None => {
                    faults.add(node.key_fault(
                        format!("unknown metric `{name}`"),
                        suggest_metric(name, &names),
                    ));
                    Vec::new()
                }
            };
        let settled = |metric: &&Metric| {
            let (name, is_chance) = (&metric.name, metric.kind == Kind::Chance);
            let mut target = Target { metric: name.clone(), ..self.target.clone() };
            let number = |key| node.get(key)?.number().ok();
            if is_chance
                && TARGET_KEYS[..4]
                    .iter()
                    .filter_map(|key| number(key))
                    .any(|own| !(0.0..=1.0).contains(&plain(own)))
            {
                let cause = format!("`{name}` is a chance, so its bounds lie from 0 to 1");
                faults.add(node.fault(cause, "write a percentage with its sign: \"5%\""));
            }
            // A percentage of an amount can only be a share of it.
            if let (true, Some((near, false)), Some((within, true))) =
                (target.is_near && !is_chance, number("near"), number("within"))
            {
                target.bounds = around(near, near.abs() * within / 100.0);
            }
            Expectation { target, node: node.clone() }
        };
        found.into_iter().map(settled).collect()
    }
}

/// A metric may be called `min`, and two may differ in case alone.
pub fn is_target(node: &Node, _: &str) -> bool {
    TARGET_KEYS.iter().any(|own| node.get(own).is_some_and(|bound| !bound.is_table()))
}

fn plain((number, is_percent): (f64, bool)) -> f64 {
    if is_percent { number / 100.0 } else { number }
}

/// Rounded, so that 15% less 4% is written as 0.11.
fn around(near: f64, within: f64) -> Bounds {
    let [min, max] = [near - within, near + within].map(|end| format!("{end:.14e}").parse().ok());
    Bounds { min, max }
}

/// One target for its bounds, and one for each trend.
fn read(keys: Keys, blank: Target, cases: &Cases) -> Vec<Target> {
    let node = keys.node;
    if !is_target(node, "") {
        let cause =
            "a target needs `min` or `max`, `near` with `within`, `rises_with` or `falls_with`";
        keys.faults.add(node.fault(cause, "write { max = \"5%\" }"));
    }
    let [min, max, near, within] =
        [0, 1, 2, 3].map(|at| keys.read(TARGET_KEYS[at], Node::number).map(plain));
    let has = |key| keys.get(key).is_some();
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        keys.refuse("min", "`min` is above `max`, so nothing can meet this", "swap them");
    } else if has("near") != has("within") {
        let cure = "write both, as { near = \"50%\", within = \"3%\" }";
        keys.faults.add(node.fault("`near` and `within` go together", cure));
    } else if within.is_some_and(|within| within < 0.0) {
        keys.refuse("within", "`within` cannot be negative", "it counts either way: drop the sign");
    }
    let mut targets = Vec::new();
    if min.or(max).is_some() {
        targets.push(Target { bounds: Bounds { min, max }, ..blank.clone() });
    }
    if let Some((near, within)) = near.zip(within) {
        targets.push(Target { bounds: around(near, within), is_near: true, ..blank.clone() });
    }
    let trends = [("rises_with", Some(0.0), None), ("falls_with", None, Some(0.0))];
    for (key, min, max) in trends {
        let axes = keys.items(key).iter().filter_map(|name| keys.faults.keep(cases.axis(name)));
        targets.extend(axes.map(|axis| Target {
            bounds: Bounds { min, max },
            axis: Some(axis),
            ..blank.clone()
        }));
    }
    targets
}

/// How `crtlab check` treats this scenario.
#[derive(Clone, Default)]
pub struct CheckSettings {
    /// In percentage points.
    pub tolerance: Option<f64>,
    pub metrics: Filter,
    pub skip: bool,
}

impl CheckSettings {
    pub fn read(root: Keys) -> CheckSettings {
        let Some(node) = root.get("check") else { return CheckSettings::default() };
        let keys = Keys::of(node, "[check]", &["tolerance", "metrics", "skip"], root.faults);
        let tolerance = keys.read("tolerance", Node::number).map(|(points, _)| points);
        if tolerance.is_some_and(|points| !(0.0..100.0).contains(&points)) {
            let cause = "`tolerance` is in percentage points, from 0 to under 100";
            keys.refuse("tolerance", cause, "write one such as 0.1");
        }
        let metrics = Filter::read(keys.items("metrics"), root.faults);
        CheckSettings { tolerance, metrics, skip: keys.read("skip", Node::flag).unwrap_or(false) }
    }
}
