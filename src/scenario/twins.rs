//! Result codes that differ in case alone, as `DR` and `Dr` do. No other name heeds its case.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::game::Game;
use super::key_def::Values;
use super::node::{Key, Node};
use crate::model::{Text, canonical};

pub struct Twins {
    /// The names of the tables whose keys are codes.
    tables: Vec<Text>,
    codes: Vec<String>,
}

impl Twins {
    pub fn of(game: &Game, root: &mut Node) -> Twins {
        let tables = game.switches.iter().filter(|switch| matches!(switch.values, Values::Entries));
        let mut twins =
            Twins { tables: tables.map(|own| own.name.clone()).collect(), codes: vec![] };
        let mut spellings: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        twins.each_key(root, "", &mut |_, parts| {
            for (code, _) in parts.iter().filter(|(_, is_code)| *is_code) {
                spellings.entry(canonical(code)).or_default().insert(code.to_string());
            }
        });
        twins.codes = spellings.into_values().filter(|all| all.len() > 1).flatten().collect();
        twins
    }

    /// Keeps the twins' case in the name of each key in `node`, so that all that compares or hashes
    /// names tells them apart.
    pub fn mark(&self, node: &mut Node) {
        if self.codes.is_empty() {
            return;
        }
        let is_twin =
            |&(part, is_code): &(&str, bool)| is_code && self.codes.iter().any(|c| c == part);
        self.each_key(node, "", &mut |key, parts| {
            if parts.iter().any(is_twin) {
                let name = |own: &(&str, bool)| {
                    if is_twin(own) { own.0.to_owned() } else { canonical(own.0) }
                };
                let canonical = parts.iter().map(name).collect::<Vec<_>>().join(".");
                *key = Arc::new(Key {
                    canonical,
                    written: key.written.clone(),
                    place: key.place.clone(),
                });
            }
        });
    }

    /// A value as it is compared: as it is written, if it may name a twin.
    pub fn spelling(&self, value: &Node) -> String {
        let text = value.to_string();
        if self.codes.iter().any(|code| text.contains(code)) { text } else { canonical(&text) }
    }

    /// Visits each key with its dotted parts, and whether each of those is a code.
    fn each_key(
        &self,
        node: &mut Node,
        parent: &str,
        visit: &mut impl FnMut(&mut Arc<Key>, &[(&str, bool)]),
    ) {
        if self.tables.is_empty() {
            return;
        }
        let key = node.key.clone();
        let parts = || key.written.split('.').map(|part| part.trim().trim_matches('"'));
        let holds_codes = |name: &str| self.tables.contains(&canonical(name).into());
        let are_codes = [parent].into_iter().chain(parts()).map(holds_codes);
        visit(&mut node.key, &parts().zip(are_codes).collect::<Vec<_>>());
        // A list's items share its key.
        let inner = if node.is_table() { parts().next_back().unwrap_or_default() } else { parent };
        node.inside().iter_mut().for_each(|node| self.each_key(node, inner, visit));
    }
}
