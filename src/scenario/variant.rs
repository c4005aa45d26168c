//! The values that one variant gives to a game's switches.

use std::collections::HashSet;
use std::sync::Arc;

use super::key_def::{Checked, KeyDef, Values};
use super::node::{Node, Value};
use crate::model::Place;

/// One thing that a variant sets: a switch, `results.DR`, or `set.forces.red.strength`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: String,
    pub value: Node,
}

/// The prefix of settings that change the situation and not the rules.
pub const SET: &str = "set.";

/// A named rule set.
#[derive(Clone, Debug)]
pub struct Variant {
    /// As the files have it, in lower case.
    pub name: String,
    /// As it was typed.
    pub label: String,
    pub switches: Arc<[KeyDef]>,
    /// Checked, and in the order in which they were last set.
    pub settings: Vec<Setting>,
}

impl Checked for Variant {
    fn value(&self, key: &str) -> Option<&Value> {
        let switch = self.switches.iter().find(|switch| switch.name == key);
        let default = &switch.expect("a game asks only for its own switches").default;
        self.node(key).map(|node| &node.value).or(default.as_ref())
    }
}

impl Variant {
    /// What the variant gave the switch, if anything.
    pub fn node(&self, key: &str) -> Option<&Node> {
        self.settings.iter().find(|setting| setting.key == key).map(|setting| &setting.value)
    }

    /// Where the variant gave the switch its value.
    pub fn place(&self, key: &str) -> Place {
        self.node(key).map(|node| node.place.clone()).unwrap_or_default()
    }

    /// The settings whose keys start with `prefix`, with the rest of each key.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a Node)> {
        self.settings.iter().filter_map(move |s| Some((s.key.strip_prefix(prefix)?, &s.value)))
    }

    /// Lays a setting over those that it has.
    pub fn apply(&mut self, mut setting: Setting) {
        if let Some(at) = self.settings.iter().position(|old| old.key == setting.key) {
            let old = self.settings.remove(at);
            let accumulates = |s: &KeyDef| s.name == old.key && matches!(s.values, Values::Cells);
            if self.switches.iter().any(accumulates) {
                // An edit inherited along two lines counts once.
                let newer: HashSet<_> = setting.value.items().iter().map(Node::to_string).collect();
                let older = old.value.items().iter().filter(|e| !newer.contains(&e.to_string()));
                let edits: Vec<Node> = older.chain(setting.value.items()).cloned().collect();
                setting.value.value = Value::List(edits.into());
            }
        }
        self.settings.push(setting);
    }

    /// The same rules in a changed situation. `change` is named for its dotted key.
    pub fn setting(mut self, change: Node) -> Variant {
        self.apply(Setting { key: format!("{SET}{}", change.name()), value: change });
        self
    }

    /// Every switch with its value, then the other settings.
    pub fn describe(&self) -> Vec<(String, String)> {
        let switches = self.switches.iter().filter_map(|switch| {
            Some((switch.name.to_string(), self.value(&switch.name)?.to_string()))
        });
        let others = self.settings.iter().filter(|setting| setting.key.contains('.'));
        switches.chain(others.map(|s| (s.key.clone(), s.value.to_string()))).collect()
    }
}
