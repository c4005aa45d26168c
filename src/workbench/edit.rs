//! What a form or the grid can do to a draft. A form carries its edits ready made, and the page
//! adds what was typed.

use serde::{Deserialize, Serialize};

use super::draft::{Draft, Reading, file_stem, name_of};
use super::forms::variants;
use super::grid::{self, Look};
use super::tree::{self, Part, Spot};
use crate::model::{Error, Fault};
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
    /// Adds an item to a list.
    Push {
        path: Vec<Part>,
        toml: String,
    },
    Remove {
        path: Vec<Part>,
        keep: usize,
    },
    /// Does something to the variant `name`, or with [`variants::Deed::Add`] to the one that `text` names.
    Variant {
        deed: variants::Deed,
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
        change: grid::Change,
    },
}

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

    /// `look` follows, where the grid's variant or file changes.
    pub fn apply(self, reading: &Reading, look: &mut Look) -> Result<Draft, Error> {
        if let Edit::Rename { text } = self {
            return renamed(reading, &text);
        }
        let mut root = reading.root()?.clone();
        match self {
            Edit::Type { path, shape, text }
                if text.trim().is_empty() && shape != Shape::Needed =>
            {
                tree::remove(&mut root, &path, path.len());
            }
            Edit::Type { path, shape, text } => tree::put(&mut root, &path, shape.read(&text))?,
            Edit::Name { mut path, toml, text } => {
                path.push(Part::Key(new_name(&root, &path, &text)?));
                tree::put(&mut root, &path, Shape::Value.read(&toml))?;
            }
            Edit::Push { path, toml } => tree::push(&mut root, &path, Shape::Value.read(&toml))?,
            Edit::Remove { path, keep } => tree::remove(&mut root, &path, keep),
            Edit::Variant { deed, name, text } => {
                deed.apply(reading.game()?, &mut root, &name, &text)?
            }
            Edit::Rules => return own_rules(reading, root),
            Edit::Grid { change } => return change.apply(reading, look),
            Edit::Rename { .. } => unreachable!("it needs no scenario that can be read"),
        }
        reading.saying(&root)
    }
}

/// `text`, if the table at `path` has no such key yet.
fn new_name(root: &Node, path: &[Part], text: &str) -> Result<String, Fault> {
    let inner = |spot: Spot<'_>, part: &Part| match part {
        Part::Key(key) => spot.key(key).node.cloned(),
        Part::Item(at) => spot.node?.items().get(*at).cloned(),
    };
    let table = path.iter().try_fold(root.clone(), |own, part| inner(Spot::root(&own), part));
    let name = text.trim();
    if name.is_empty() {
        Err(Fault::general("it has no name yet", "type one, and then add it"))
    } else if table
        .iter()
        .flat_map(|own| own.written_entries().unwrap_or_default())
        .any(|own| own.key.written == name)
    {
        Err(Fault::general(
            format!("`{name}` is there already"),
            "change that one, or choose another name",
        ))
    } else {
        Ok(name.into())
    }
}

fn own_rules(reading: &Reading, mut root: Node) -> Result<Draft, Error> {
    let game = reading.game()?;
    let bundled = game.rules.as_ref().filter(|own| own.is_bundled);
    let rules = bundled.ok_or_else(|| {
        Fault::general("this game has no bundled rules file", "look at the page again")
    })?;
    let name = reading.free_name(&game.name, ".rules");
    let path = Spot::root(&root).key("game").path;
    tree::put(&mut root, &path, name.as_str().into())?;
    let mut draft = reading.saying(&root)?;
    draft.files.insert(name_of(&reading.beside(&name)), rules.source.text.replace("\r\n", "\n"));
    Ok(draft)
}

/// It stays in its folder, so that its paths hold.
fn renamed(reading: &Reading, name: &str) -> Result<Draft, Error> {
    let name = name.trim().trim_end_matches(".toml");
    if name.is_empty() {
        return Err(Fault::general("it has no name yet", "type one").into());
    }
    let mut draft = reading.draft.clone();
    draft.files.remove(&draft.path);
    draft.path = name_of(&reading.beside(&format!("{}.toml", file_stem(name))));
    draft.files.insert(draft.path.clone(), reading.text.clone());
    Ok(draft)
}
