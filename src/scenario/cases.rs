//! `[[cases]]` and `[sweep]`: the situations that a scenario is played in.

use std::collections::HashSet;

use super::assign::{changes, check_scope, flatten};
use super::joint;
use super::keys::Keys;
use super::node::{Node, Value};
use super::twins::Twins;
use crate::model::{Axis, AxisValue, Fault, Faults, POOLED, canonical, grouped, limits, suggest};

struct Named {
    name: String,
    weight: f64,
    changes: Vec<Node>,
}

/// Each point of the sweep with each named case. The named cases vary fastest, then the last axis.
#[derive(Default)]
pub struct Cases {
    pub axes: Vec<Axis>,
    /// For each axis, the changes that each of its values makes.
    changes: Vec<Vec<Vec<Node>>>,
    named: Vec<Named>,
}

/// One situation.
pub struct Case {
    pub name: String,
    pub weight: f64,
    /// For each axis, an index into its values.
    pub point: Vec<usize>,
    /// What sets it apart from the scenario as written.
    pub changes: Vec<Node>,
}

impl Cases {
    /// `pinned` are the command line's changes: an axis that one of them sets keeps that value.
    pub fn read(root: Keys, pinned: &[Node], twins: &Twins) -> Cases {
        let faults = root.faults;
        let mut cases = Cases { named: named(root), ..Cases::default() };
        let mut count = cases.group() as u64;
        for axis in flatten(root.entries("sweep"), is_range) {
            let (is_joint, room) = (joint::is_joint(&axis), limits::CASES / count);
            let values = match pinned.iter().rfind(|change| change.name() == axis.name()) {
                _ if is_joint => {
                    joint::values(&axis, faults).and_then(|own| values(&own, room, twins, faults))
                }
                Some(change) => Some(vec![change.clone()]),
                None => values(&axis, room, twins, faults),
            };
            if !is_joint {
                faults.keep(check_scope(&axis, "a sweep", &[]));
            }
            let Some(values) = values else { continue };
            let changes = |value: &Node| {
                if is_joint { joint::changes(&axis, value, faults) } else { vec![value.clone()] }
            };
            let changes: Vec<Vec<Node>> = values.iter().map(changes).collect();
            for twice in changes[0].iter().filter(|own| cases.sweeps(own.name())) {
                faults.add(twice.key_fault("this key is an axis twice", "keep one of the two"));
            }
            count *= values.len() as u64;
            let mut key = axis.key.written.to_lowercase();
            if cases.axes.iter().any(|twin| twin.key == key) {
                key.clone_from(&axis.key.written);
            }
            cases.axes.push(Axis { key, label: axis.key.written.clone(), values: typed(&values) });
            cases.changes.push(changes);
        }
        cases
    }

    /// A warning for each axis whose key a named case sets too, in vain.
    pub fn overridden(&self) -> impl Iterator<Item = Fault> {
        self.swept().filter_map(|swept| {
            let key = swept.name();
            let (name, change) =
                self.named.iter().find_map(|Named { name, changes, .. }| {
                    Some((name, changes.iter().find(|change| change.name() == key)?))
                })?;
            let key = &change.key.written;
            let cause = format!("the sweep overrides `{key}`, which the case `{name}` sets");
            Some(change.key_fault(cause, "set it in the cases or in the sweep, not in both"))
        })
    }

    /// Whether an axis moves the key of this name.
    pub fn sweeps(&self, name: &str) -> bool {
        self.swept().any(|own| own.name() == name)
    }

    /// A change of each key that an axis moves.
    fn swept(&self) -> impl Iterator<Item = &Node> {
        self.changes.iter().flat_map(|values| &values[0])
    }

    /// A change of each key that an axis or a named case sets.
    pub fn all_set(&self) -> impl Iterator<Item = &Node> {
        self.swept().chain(self.named.iter().flat_map(|named| &named.changes))
    }

    /// The axis that `name` names: by its key, by one that it moves, or by the end of one.
    pub fn axis(&self, name: &Node) -> Result<usize, Fault> {
        let wanted = canonical(&name.text()?);
        let find = |is_it: &dyn Fn(&str) -> bool| {
            let mut found = (0..self.axes.len()).filter(|&at| {
                is_it(&canonical(&self.axes[at].key))
                    || self.changes[at][0].iter().any(|own| is_it(own.name()))
            });
            found.next().filter(|_| found.next().is_none())
        };
        let found = find(&|key| key == wanted)
            .or_else(|| find(&|key| key.ends_with(&format!(".{wanted}"))));
        found.ok_or_else(|| {
            let labels: Vec<&str> = self.axes.iter().map(|axis| &*axis.label).collect();
            let cure = if labels.is_empty() {
                "add it under [sweep]".into()
            } else {
                suggest(&wanted, &labels)
            };
            name.fault(format!("the sweep has no axis `{name}`"), cure)
        })
    }

    pub fn are_named(&self) -> bool {
        !self.named.is_empty()
    }

    /// Those of the named cases.
    pub fn weights(&self) -> Vec<f64> {
        self.named.iter().map(|named| named.weight).collect()
    }

    /// How many cases there are at each point of the sweep.
    pub fn group(&self) -> usize {
        self.named.len().max(1)
    }

    pub fn count(&self) -> usize {
        self.group() * self.changes.iter().map(Vec::len).product::<usize>()
    }

    pub fn get(&self, index: usize) -> Case {
        let mut rest = index / self.group();
        let mut point = vec![0; self.axes.len()];
        for (place, values) in point.iter_mut().zip(&self.changes).rev() {
            (*place, rest) = (rest % values.len(), rest / values.len());
        }
        let named = self.named.get(index % self.group());
        let swept = point.iter().zip(&self.changes).flat_map(|(&place, values)| &values[place]);
        Case {
            name: named.map_or_else(|| index.to_string(), |named| named.name.clone()),
            weight: named.map_or(1.0, |named| named.weight),
            changes: named.iter().flat_map(|named| &named.changes).chain(swept).cloned().collect(),
            point,
        }
    }

    /// A few cases that between them try each named case, and each axis from end to end.
    pub fn probes(&self) -> Vec<usize> {
        const PER_AXIS: usize = 64;
        let mut probes: Vec<usize> = (0..self.group()).chain([self.count() - 1]).collect();
        let mut stride = self.group();
        for length in self.changes.iter().map(Vec::len).rev() {
            let places = (0..length).step_by(length.div_ceil(PER_AXIS)).chain([length - 1]);
            probes.extend(places.map(|place| place * stride));
            stride *= length;
        }
        probes.sort_unstable();
        probes.dedup();
        probes
    }
}

/// A step may have keys called `from` and `to`, and things may have them as their ids.
pub fn is_range(node: &Node, key: &str) -> bool {
    let is_step = key.strip_prefix("steps.").is_some_and(|id| !id.contains('.'));
    let is_end = |end| node.get(end).is_some_and(Node::is_single);
    !is_step && (is_end("from") && is_end("to") || joint::is_joint(node))
}

fn named(root: Keys) -> Vec<Named> {
    let mut names = HashSet::from([POOLED.to_owned()]);
    let read = |node: &Node| {
        let keys = Keys::of(node, "a case", &["name", "weight", "set", "expect"], root.faults);
        let weight = keys.read("weight", Node::number).map_or(1.0, |(weight, _)| weight);
        if !(1e-12..=1e12).contains(&weight) {
            let cause = "a case's weight must be above 0, and at most 10^12";
            keys.refuse("weight", cause, "write one such as 2");
        }
        let changes = keys.read("set", changes).unwrap_or_default();
        for change in &changes {
            root.faults.keep(check_scope(change, "a case", &[]));
        }
        let name = root.faults.keep(keys.require("name")?.text())?;
        if name.trim().is_empty() || !names.insert(canonical(&name)) {
            let cause =
                format!("the name `{name}` is empty, or taken by another case or the pooled one");
            keys.refuse("name", cause, "choose another name");
        }
        Some(Named { name, weight, changes })
    };
    root.items("cases").iter().filter_map(read).collect()
}

/// An axis's values, each under the axis's key. There may be at most `room` of them.
pub(super) fn values(axis: &Node, room: u64, twins: &Twins, faults: &Faults) -> Option<Vec<Node>> {
    let check_count = |count: u64| {
        let (most, cure) =
            (grouped(limits::CASES), "list some, or make `step` run from `from` to `to`");
        let cause = format!("with this axis the sweep is over the limit of {most} cases");
        match count {
            0 => Err(axis.fault("this axis has no values", cure)),
            _ if count <= room => Ok(()),
            _ => Err(axis.key_fault(cause, "take larger steps, or fewer axes")),
        }
    };
    let at =
        |place: &Node, value| Node { key: axis.key.clone(), place: place.place.clone(), value };
    if !axis.is_table() {
        faults.keep(check_count(axis.items().len() as u64))?;
        let mut seen = HashSet::new();
        if let Some(twice) = axis.items().iter().find(|item| !seen.insert(twins.spelling(item))) {
            faults.add(twice.fault("this value is on the axis twice", "remove one"));
        }
        return Some(axis.items().iter().map(|item| at(item, item.value.clone())).collect());
    }
    let keys = Keys::of(axis, "a range", &["from", "to", "step"], faults);
    let bounds = || -limits::ANSWER..=limits::ANSWER;
    let [from, to] = ["from", "to"].map(|key| faults.keep(keys.require(key)?.integer(bounds())));
    let (from, to, step) =
        (from?, to?, keys.read("step", |step| step.integer(bounds())).unwrap_or(1));
    let runs = step != 0 && (to - from).signum() * step.signum() >= 0;
    let count = if runs { (to - from) / step + 1 } else { 0 };
    faults.keep(check_count(count as u64))?;
    Some((0..count).map(|index| at(axis, Value::Integer(from + index * step))).collect())
}

/// The values as one column's type.
fn typed(values: &[Node]) -> Vec<AxisValue> {
    let integers = values.iter().map(|value| value.whole().map(AxisValue::Integer));
    let flags = values.iter().map(|value| value.flag().ok().map(AxisValue::Flag));
    (integers.collect::<Option<_>>().or_else(|| flags.collect()))
        .unwrap_or_else(|| values.iter().map(|value| AxisValue::Text(value.to_string())).collect())
}
