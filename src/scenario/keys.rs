//! The keys of one table of a scenario: checked once, and then read by a game.

use super::key_def::{Checked, KeyDef};
use super::node::{Node, Value};
use crate::model::{Fault, Faults, Text, nearest, suggest};

/// A step or a thing, checked against the keys that its game declares.
pub struct Record {
    pub node: Node,
    what: Text,
    values: Vec<(Text, Option<Value>)>,
    /// They count only if a plan is made of it: a case or a variant may yet mend it.
    faults: Vec<Fault>,
}

impl Record {
    pub fn read<'a>(
        node: &Node,
        what: Text,
        defs: impl Iterator<Item = &'a KeyDef> + Clone,
    ) -> Record {
        let (faults, known) = (Faults::default(), defs.clone().map(|def| &*def.name));
        let keys = Keys::of(node, &what, &known.collect::<Vec<_>>(), &faults);
        let value = |def: &KeyDef| {
            let given = if def.required { keys.require(&def.name) } else { keys.get(&def.name) };
            let checked = given.and_then(|given| faults.keep(def.check(given)));
            (def.name.clone(), checked.or_else(|| def.default.clone()))
        };
        Record {
            node: node.clone(),
            values: defs.map(value).collect(),
            faults: faults.take(),
            what,
        }
    }

    /// Its faults are kept in `faults`.
    pub fn open<'a>(&'a self, faults: &'a Faults) -> Keys<'a> {
        faults.extend(&self.faults);
        Keys { node: &self.node, faults, what: &self.what, values: &self.values }
    }
}

/// Each getter gives `None` if the key is absent, or if it is bad and a fault was kept.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub node: &'a Node,
    pub faults: &'a Faults,
    what: &'a str,
    /// Those of a [`Record`].
    values: &'a [(Text, Option<Value>)],
}

impl Checked for Keys<'_> {
    fn value(&self, key: &str) -> Option<&Value> {
        let found = self.values.iter().find(|(name, _)| name == key);
        found.expect("a game asks only for keys that it declares").1.as_ref()
    }
}

impl<'a> Keys<'a> {
    /// Refuses any key that is not `known`. `what` names the table: "a force".
    pub fn of(node: &'a Node, what: &'a str, known: &[&str], faults: &'a Faults) -> Self {
        for entry in faults.keep(node.entries()).unwrap_or_default() {
            if !known.contains(&entry.name()) {
                let cause = format!("unknown key `{}` in {what}", entry.key.written);
                faults.add(entry.key_fault(cause, suggest(entry.name(), known)));
            }
        }
        Keys { node, faults, what, values: &[] }
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node.get(key)
    }

    /// The key's value, or a fault for its absence.
    pub fn require(&self, key: &str) -> Option<&'a Node> {
        let found = self.get(key);
        let entries = self.node.written_entries().ok()?;
        // A misspelling of it has its own fault already.
        let misspelt = || entries.iter().any(|entry| nearest(entry.name(), &[key]).is_some());
        if found.is_none() && (self.faults.is_empty() || !misspelt()) {
            let cause = format!("{} needs `{key}`", self.what);
            self.faults.add(self.node.fault(cause, format!("add `{key} = ...`")));
        }
        found
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(&'a Node) -> Result<T, Fault>) -> Option<T> {
        self.faults.keep(read(self.get(key)?))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.read(key, Node::text)
    }

    /// Which of `names` the key names, if it is there.
    pub fn choice<S: AsRef<str>>(&self, key: &str, what: &str, names: &[S]) -> Option<usize> {
        self.read(key, |node| node.choice(what, names))
    }

    pub fn items(&self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::items)
    }

    pub fn entries(&self, key: &str) -> &'a [Node] {
        self.read(key, Node::entries).unwrap_or_default()
    }

    /// Keeps a fault that points at the key's value, or else at the table.
    pub fn refuse(&self, key: &str, cause: impl Into<String>, cure: impl Into<String>) {
        self.faults.add(self.get(key).unwrap_or(self.node).fault(cause, cure));
    }
}
