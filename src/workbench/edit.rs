//! What a form or the grid can do to a draft. A form carries its edits ready made, and the page
//! adds what was typed.

use serde::{Deserialize, Serialize};

use super::tree::Part;
use crate::scenario::{Node, Value, as_toml, assignment, list, node};

#[derive(Deserialize, Serialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Edit {
    /// Gives a key the value that `text` spells. No text removes it.
    Type {
        path: Vec<Part>,
        shape: Shape,
        text: String,
    },
    /// Adds the key `text` to a table.
    Name {
        path: Vec<Part>,
        toml: String,
        text: String,
    },
    /// Adds the entries of `toml` to a table.
    Merge {
        path: Vec<Part>,
        toml: String,
    },
    /// Adds an item to a list.
    Push {
        path: Vec<Part>,
        toml: String,
    },
    Remove {
        path: Vec<Part>,
        keep: usize,
    },
    /// Does something to the variant `name`, or with [`Deed::Add`] to the one that `text` names.
    Variant {
        deed: Deed,
        name: String,
        text: String,
    },
    /// Gives the scenario a copy of its bundled game's rules.
    Rules,
    /// Gives the scenario another file name.
    Rename {
        text: String,
    },
    Grid {
        change: Change,
    },
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    /// A new one, which extends the one that is named.
    Add,
    /// It is compared, or not.
    Run,
    Baseline,
    Remove,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Change {
    Cells {
        cells: Vec<Typing>,
    },
    /// A blank row before the row `at`, or that row removed.
    Row {
        at: usize,
        adds: bool,
    },
    Column {
        at: usize,
        adds: bool,
    },
    /// Another table in its place.
    Whole {
        csv: String,
    },
    /// Its owner says that no cell is a stand-in's any longer.
    Printed,
}

/// What was typed in a row and a column of the grid.
#[derive(Deserialize, Serialize)]
pub struct Typing(pub usize, pub usize, pub String);

/// How a field's text is read.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Text,
    /// A number, true or false, TOML in brackets or braces, or else text.
    Value,
    /// As a value, but with no text it stays.
    Needed,
    /// Values with commas between them.
    List,
}

impl Shape {
    pub fn read(self, text: &str) -> Value {
        let trimmed = text.trim();
        let toml = || {
            Some(assignment("", &format!("value={trimmed}")).ok()?.value)
                .filter(|own| !matches!(own, Value::Text(_)))
        };
        // `1.000` is a thousand to some.
        let is_decimal = || trimmed.contains('.') && !trimmed.ends_with(".000");
        match self {
            Shape::Text => text.into(),
            _ if trimmed.starts_with(['[', '{']) => toml().unwrap_or_else(|| trimmed.into()),
            Shape::List => list(
                trimmed
                    .split(',')
                    .filter(|own| !own.trim().is_empty())
                    .map(|own| Shape::Value.read(own)),
            ),
            _ => (trimmed.parse::<i64>().map(Value::from).ok())
                .or_else(|| trimmed.parse().ok().filter(|_| is_decimal()).map(Value::Float))
                .or_else(|| trimmed.parse::<bool>().map(Value::from).ok())
                .unwrap_or_else(|| trimmed.into()),
        }
    }

    /// Text that reads as the node's value.
    pub fn text(self, node: &Node) -> String {
        let is_plain = |own: &Node| own.is_single() && !own.to_string().contains(',');
        match &node.value {
            _ if node.is_single() => node.to_string(),
            Value::List(items)
                if self == Shape::List && !items.is_empty() && items.iter().all(is_plain) =>
            {
                items.iter().map(Node::to_string).collect::<Vec<_>>().join(", ")
            }
            _ => as_toml(node).to_string().trim().into(),
        }
    }
}

impl Edit {
    pub fn put(path: Vec<Part>, value: impl Into<Value>) -> Edit {
        Edit::Type { path, shape: Shape::Value, text: Shape::Value.text(&node(value)) }
    }
}
