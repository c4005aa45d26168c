//! An axis with a name of its own that moves several keys: `size = { keys = [...], from, to }`.

use std::collections::HashSet;

use super::assign::{check_scope, renamed};
use super::draft::{Entries, entry};
use super::keys::Keys;
use super::node::{Key, Node, Value};
use crate::model::{Faults, canonical, counted};

/// An axis is a column in every table of results, beside these.
pub const COLUMNS: &str = "scenario case variant metric kind mean std_dev std_error ci_low ci_high \
    trials method stand_ins baseline baseline_mean variant_mean difference p_value p_adjusted value \
    count probability min max verdict missed_by rises_with falls_with trial axis weaker stronger \
    weaker_chance stronger_chance setback lowest highest draws holds positive negative zero unclear \
    setting baseline_value variant_value part alone alone_std_error alone_ci_low alone_ci_high acts orders";

pub fn is_joint(axis: &Node) -> bool {
    !axis.name().contains('.') && axis.get("keys").is_some_and(|keys| !keys.is_table())
}

/// The list or the range of its values, under the axis's name.
pub fn values(axis: &Node, faults: &Faults) -> Option<Node> {
    let keys = Keys::of(axis, "an axis", &["keys", "values", "from", "to", "step"], faults);
    if COLUMNS.split(' ').any(|column| column == axis.name()) {
        let cause = format!("`{}` is a column of the results already", axis.key.written);
        faults.add(axis.key_fault(cause, "give the axis another name"));
    }
    if keys.items("keys").is_empty() {
        keys.refuse("keys", "this axis moves no key", "list some, such as \"forces.red.strength\"");
    }
    let range: Vec<Node> =
        ["from", "to", "step"].iter().filter_map(|key| keys.get(key)).cloned().collect();
    match (keys.get("values"), range.is_empty()) {
        (Some(list), true) => Some(renamed(list, &axis.key)),
        (None, false) => Some(Node { value: Entries(range).into(), ..axis.clone() }),
        _ => {
            let cause = "this axis needs either `values`, or `from` and `to`";
            faults.add(axis.fault(cause, "write `values = [8, 12]`, or `from = 8, to = 29`"));
            None
        }
    }
}

/// What one of its values sets. A list has a value for each key.
pub fn changes(axis: &Node, value: &Node, faults: &Faults) -> Vec<Node> {
    let keys = axis.get("keys").map_or(&[][..], Node::items);
    let each = if let Value::List(each) = &value.value { Some(each) } else { None };
    if each.is_some_and(|each| each.len() != keys.len()) {
        let cause = format!(
            "the axis moves {}, and this list is not one value for each",
            counted(keys.len(), "key")
        );
        faults.add(value.fault(cause, "give one value for them all, or a list with one for each"));
        return Vec::new();
    }
    let change = |(at, key): (usize, &Node)| {
        let key = Key::new(faults.keep(key.text())?.trim(), key.place.clone());
        let change = renamed(each.map_or(value, |each| &each[at]), &key);
        faults.keep(check_scope(&change, "a sweep", &[]))?;
        Some(change)
    };
    keys.iter().enumerate().filter_map(change).collect()
}

/// Lets `--set` win over such axes: one that it names keeps that value, and none moves a key that it
/// sets. Tells whether it named an axis, and so is no key's.
pub fn pin(root: &mut Node, change: &Node) -> bool {
    let sweeps = root.inside().iter_mut().filter(|own| own.name() == "sweep");
    for axis in sweeps.flat_map(Node::inside).filter(|axis| is_joint(axis)) {
        let mut entries = axis.written_entries().unwrap_or_default().to_vec();
        let keys = axis.get("keys").map_or(&[][..], Node::items);
        let moved = keys.iter().position(|key| canonical(&key.to_string()) == change.name());
        let is_named = axis.name() == change.name();
        if is_named || (moved.is_some() && keys.len() == 1) {
            entries.retain(|own| own.name() == "keys");
            entries.push(entry("values", vec![change.clone()], &change.place));
        } else if let Some(at) = moved {
            let remove = |list: &mut Node| {
                if matches!(&list.value, Value::List(items) if items.len() == keys.len()) {
                    list.value = [&list.items()[..at], &list.items()[at + 1..]].concat().into();
                }
            };
            for own in &mut entries {
                match own.name() {
                    "keys" => remove(own),
                    "values" => {
                        own.inside().iter_mut().for_each(remove);
                        // Values that differed only in that key are now one.
                        let mut seen = HashSet::new();
                        let mut values = own.items().to_vec();
                        values.retain(|own| {
                            seen.insert(Vec::from_iter(own.items().iter().map(Node::to_string)))
                        });
                        own.value = values.into();
                    }
                    _ => {}
                }
            }
        }
        axis.value = Entries(entries).into();
        if is_named {
            return true;
        }
    }
    false
}
