//! A scenario that the program writes, in which each value remembers the input that gave it.

use std::sync::Arc;

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table};

use super::assign;
use super::keys::Keys;
use super::node::{Key, Node, Value};
use crate::model::{Error, Faults, Place};

/// The entries of a TOML table, in order.
#[derive(Clone, Default)]
pub struct Entries(pub Vec<Node>);

impl Entries {
    pub fn of(key: &str, value: impl Into<Value>) -> Self {
        Entries::default().with(key, value)
    }

    pub fn step(kind: &str, id: &str) -> Self {
        Entries::of("do", kind).with("id", id)
    }

    /// A value of our own choosing.
    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        self.at(key, value, &Place::Nowhere)
    }

    /// A value that stands for what the user typed at `place`.
    pub fn at(mut self, key: &str, value: impl Into<Value>, place: &Place) -> Self {
        self.0.push(entry(key, value, place));
        self
    }

    /// Those of the inputs `keys` that were given.
    pub fn given(mut self, inputs: Keys, keys: &[&str]) -> Self {
        self.0.extend(keys.iter().filter_map(|key| inputs.get(key)).cloned());
        self
    }

    /// If the input `key` was given, the id of the thing that it stands for.
    pub fn naming(self, inputs: Keys, key: &str, id: &str) -> Self {
        inputs.get(key).into_iter().fold(self, |all, input| all.at(key, id, &input.place))
    }

    /// Left out if it is empty.
    pub fn section(self, key: &str, entries: Entries) -> Self {
        if entries.0.is_empty() { self } else { self.with(key, entries) }
    }

    pub fn and(mut self, more: Entries) -> Self {
        self.0.extend(more.0);
        self
    }
}

impl From<Entries> for Value {
    fn from(entries: Entries) -> Self {
        Value::Table(Arc::new(entries.0))
    }
}

/// A value under its key, which stands for what was typed at `place`.
pub fn entry(key: &str, value: impl Into<Value>, place: &Place) -> Node {
    let node = Node { place: place.clone(), ..node(value) };
    assign::renamed(&node, &Key::new(key, place.clone()))
}

/// A value that no input gave.
pub fn node(value: impl Into<Value>) -> Node {
    Node { key: Key::new("", Place::Nowhere), place: Place::Nowhere, value: value.into() }
}

pub fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    items.into_iter().map(node).collect::<Vec<_>>().into()
}

pub struct Draft {
    pub root: Node,
    /// A comment for the top-level key, or the step, of each name.
    pub comments: &'static [(&'static str, &'static str)],
}

impl Draft {
    /// `variants` are run unless the user names others.
    pub fn new(title: &str, variants: &[&str], body: Entries) -> Draft {
        let top = Entries::of("title", title).with("variants", list(variants.iter().copied()));
        Draft { root: entry("scenario", top.and(body), &Place::Nowhere), comments: &[] }
    }

    /// Gives each dotted key of `changes` its value.
    pub fn change(&mut self, changes: Entries) -> Result<(), Error> {
        let faults = Faults::default();
        for change in &changes.0 {
            faults.keep(assign::apply(&mut self.root, change));
        }
        put_in_order(&mut self.root, 0);
        faults.check()
    }

    pub fn toml(&self) -> String {
        DocumentMut::from(self.table(&self.root, 0)).to_string()
    }

    fn table(&self, node: &Node, depth: usize) -> Table {
        let (mut table, is_section) = (Table::new(), sections(node, depth));
        for entry in node.written_entries().unwrap_or_default() {
            let top = if depth == 0 { entry.name() } else { "" };
            let section = |node: &Node| {
                let mut table = self.table(node, depth + 1);
                let id = node.get("id").map_or(top.to_owned(), Node::to_string);
                table.set_implicit(!table.is_empty());
                table.decor_mut().set_prefix(format!("\n{}", self.comment(&id)));
                table
            };
            let mut key = toml_edit::Key::new(&entry.key.written);
            let item = if !is_section(entry) {
                key.leaf_decor_mut().set_prefix(self.comment(top));
                Item::Value(value(entry))
            } else if entry.is_table() {
                Item::Table(section(entry))
            } else {
                entry.items().iter().map(section).collect::<ArrayOfTables>().into()
            };
            table.insert_formatted(&key, item);
        }
        table
    }

    fn comment(&self, name: &str) -> String {
        let found = self.comments.iter().find(|(own, _)| *own == name);
        found.map(|(_, comment)| format!("# {comment}\n")).unwrap_or_default()
    }
}

pub fn value(node: &Node) -> toml_edit::Value {
    match &node.value {
        Value::Text(text) => (&**text).into(),
        Value::Integer(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::Flag(flag) => (*flag).into(),
        Value::List(items) => items.iter().map(value).collect(),
        Value::Table(entries) => {
            InlineTable::from_iter(entries.iter().map(|own| (&own.key.written, value(own)))).into()
        }
    }
}

/// Which of a table's entries go under headings of their own, and not on one line.
fn sections(table: &Node, depth: usize) -> impl Fn(&Node) -> bool + use<> {
    let are_tables = |nodes: &[Node]| !nodes.is_empty() && nodes.iter().all(Node::is_table);
    let nests = depth == 0 || (depth == 1 && table.written_entries().is_ok_and(are_tables));
    move |entry| match &entry.value {
        Value::List(items) => (depth == 0 || entry.name() == "steps") && are_tables(items),
        _ => nests && entry.is_table(),
    }
}

/// Plain keys before sections, as the file will have them, so that the two have one hash.
fn put_in_order(table: &mut Node, depth: usize) {
    let is_section = sections(table, depth);
    table.inside().sort_by_key(&is_section);
    for entry in table.inside().iter_mut().filter(|entry| is_section(entry)) {
        let tables = if entry.is_table() { std::slice::from_mut(entry) } else { entry.inside() };
        tables.iter_mut().for_each(|table| put_in_order(table, depth + 1));
    }
}
