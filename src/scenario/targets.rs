//! What a scenario asks of its results: `[expect.*]` and `[check]`.

use super::assign::flatten;
use super::expression::suggest_metric;
use super::filter::Filter;
use super::keys::Keys;
use super::node::Node;
use super::rulebook::Rulebook;
use crate::model::{Fault, Faults, Kind, Plan, Target, for_count, same};

/// A target as it was written, until a plan tells whether its metric exists.
#[derive(Clone)]
pub struct Expectation {
    pub target: Target,
    node: Node,
}

impl Expectation {
    /// `listed` are the variants that the scenario or the command line runs.
    pub fn read_all(root: Keys, rulebook: &mut Rulebook, listed: &[String]) -> Vec<Expectation> {
        let faults = root.faults;
        let mut all = Vec::new();
        for section in root.entries("expect") {
            let Some(variant) = rulebook.variant(&section.key_as_value()) else { continue };
            if !listed.contains(&variant.name) {
                let cause = format!("the variant `{}` has targets, but is not run", variant.name);
                faults.add(section.key_fault(cause, "add it to `variants`"));
            }
            // A metric may be called `min`, and two may differ in case alone.
            let is_target = |node: &Node, _: &str| {
                ["min", "max"]
                    .iter()
                    .any(|own| node.get(own).is_some_and(|bound| !bound.is_table()))
            };
            for node in
                flatten(faults.keep(section.written_entries()).unwrap_or_default(), is_target)
            {
                let keys = Keys::of(&node, "a target", &["min", "max"], faults);
                let [min, max] = ["min", "max"].map(|bound| {
                    keys.read(bound, Node::number)
                        .map(|(n, percent)| if percent { n / 100.0 } else { n })
                });
                if node.is_table() && !is_target(&node, "") {
                    faults
                        .add(node.fault("a target needs `min` or `max`", "write { max = \"5%\" }"));
                } else if min.zip(max).is_some_and(|(min, max)| min > max) {
                    let cause = "`min` is above `max`, so nothing can meet this";
                    keys.refuse("min", cause, "swap them");
                }
                let (variant, metric) = (variant.name.clone(), node.key.written.clone());
                all.push(Expectation { target: Target { variant, metric, min, max }, node });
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

    /// Finds the metric in its variant's plans, and takes that spelling.
    pub fn settle(&mut self, plans: &[&Plan], faults: &Faults) {
        let (Target { metric: name, min, max, .. }, node) = (&mut self.target, &self.node);
        let metrics = || plans.iter().flat_map(|plan| plan.reported());
        let found =
            metrics().find(|m| m.name == *name).or_else(|| metrics().find(|m| same(&m.name, name)));
        let Some(metric) = found else {
            let names: Vec<&str> = metrics().map(|metric| metric.name.as_str()).collect();
            return faults.add(
                node.key_fault(format!("unknown metric `{name}`"), suggest_metric(name, &names)),
            );
        };
        name.clone_from(&metric.name);
        if metric.kind == Kind::Chance && min.iter().chain(&*max).any(|b| !(0.0..=1.0).contains(b))
        {
            let cause = format!("`{name}` is a chance, so its bounds lie from 0 to 1");
            faults.add(node.fault(cause, "write a percentage with its sign: \"5%\""));
        }
    }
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
