//! A scenario under construction, in which each value remembers the flag that gave it.

use std::path::Path;
use std::sync::Arc;

use crate::games::GAMES;
use crate::model::fault::{Error, Faults};
use crate::model::name::same;
use crate::model::place::Place;
use crate::scenario::assign;
use crate::scenario::document::{argument, assignment};
use crate::scenario::game::Game;
use crate::scenario::node::{Key, Node, Value};
use crate::scenario::switch::Values;

/// The entries of a TOML table, in order.
#[derive(Clone, Default)]
pub struct Entries(pub Vec<Node>);

impl Entries {
    pub fn new() -> Self {
        Entries::default()
    }

    pub fn step(kind: &str, id: &str) -> Self {
        Entries::new().with("do", kind).with("id", id)
    }

    /// A value of our own choosing.
    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        self.at(key, value, Place::Nowhere)
    }

    /// A value that the user typed at `place`.
    pub fn at(mut self, key: &str, value: impl Into<Value>, place: Place) -> Self {
        self.0.push(Node { key: Key::new(key, place.clone()), place, value: value.into() });
        self
    }

    /// The value of the flag that is named after `key`, if it was given.
    pub fn flag(self, key: &str, value: Option<impl Into<Value> + ToString>) -> Self {
        let Some(value) = value else { return self };
        let place = argument(&flag_for(key), &value.to_string()).place;
        self.at(key, value, place)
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

/// `--cuts-supply` for `cuts_supply`.
pub fn flag_for(key: &str) -> String {
    format!("--{}", key.replace('_', "-"))
}

/// A value that no flag gave.
pub fn node(value: impl Into<Value>) -> Node {
    Node { key: Key::new("", Place::Nowhere), place: Place::Nowhere, value: value.into() }
}

pub fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    items.into_iter().map(node).collect::<Vec<_>>().into()
}

impl From<Entries> for Value {
    fn from(entries: Entries) -> Self {
        Value::Table(Arc::new(entries.0))
    }
}

impl From<Vec<Node>> for Value {
    fn from(items: Vec<Node>) -> Self {
        Value::List(Arc::new(items))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Value::Integer(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Value::Flag(flag)
    }
}

pub struct Draft {
    pub root: Node,
    /// A comment for the top-level key, or the step, of each name.
    pub comments: Vec<(&'static str, &'static str)>,
    /// Keys that a fault may tell the user to set, and that have flags of their own.
    pub flags: &'static [&'static str],
}

impl Draft {
    /// Gives each dotted key of `changes` its value.
    pub fn change(&mut self, changes: Entries) -> Result<(), Error> {
        let faults = Faults::default();
        for change in &changes.0 {
            faults.keep(assign::apply(&mut self.root, change));
        }
        faults.check()
    }

    /// Writes the changes of `--set` into the scenario itself.
    pub fn set(&mut self, assignments: &[String]) -> Result<(), Error> {
        let changes = assignments.iter().map(|text| assignment("--set", text));
        self.change(Entries(changes.collect::<Result<_, _>>()?))
    }

    /// The entry at a dotted key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        key.split('.').try_fold(&self.root, |node, part| node.get(part))
    }

    /// Respells each path, which starts from the working directory, for a scenario in `folder`.
    pub fn move_to(&mut self, folder: &Path) {
        let name = self.get("game").map(Node::to_string).unwrap_or_default();
        let game = GAMES.iter().find(|game| same(game.name, &name)).unwrap_or(&GAMES[0]);
        let Value::Table(top) = &mut self.root.value else { return };
        for entry in Arc::make_mut(top) {
            if entry.name() == "tables" {
                respell(entry, folder);
            } else if entry.name() == "rules" {
                let settings = inside(entry).iter_mut().flat_map(inside);
                settings.filter(|node| names_file(node, game)).for_each(|n| respell(n, folder));
            }
        }
    }
}

fn inside(table: &mut Node) -> &mut [Node] {
    match &mut table.value {
        Value::Table(entries) => Arc::make_mut(entries).as_mut_slice(),
        _ => &mut [],
    }
}

fn names_file(setting: &Node, game: &Game) -> bool {
    let switch = game.switches.iter().find(|switch| switch.name == setting.name());
    let Some(Values::Table(words)) = switch.map(|switch| switch.values) else { return false };
    let mut built_in = words.iter().copied().chain(game.tables.iter().map(|table| table.name));
    !built_in.any(|name| same(name, &setting.to_string()))
}

/// From `folder` if it lies inside that, and otherwise from the root.
fn respell(path: &mut Node, folder: &Path) {
    let Value::Text(written) = &path.value else { return };
    let (Ok(full), Ok(folder)) = (std::path::absolute(&**written), std::path::absolute(folder))
    else {
        return;
    };
    let from_folder = full.strip_prefix(&folder).unwrap_or(&full).to_string_lossy();
    path.value = if from_folder.is_empty() { "." } else { &from_folder }.into();
}
