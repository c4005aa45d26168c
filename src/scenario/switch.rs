//! A game's switches, and the values that one variant gives them.

use std::collections::HashSet;

use super::node::{Node, Value};
use crate::model::fault::Fault;
use crate::model::name::same;

/// A rule that a variant can change. Parsing, `crtlab rules` and `why` all read this.
#[derive(Clone, Copy, Debug)]
pub struct Switch {
    pub name: &'static str,
    pub values: Values,
    /// The rule's number or document.
    pub source: &'static str,
    pub meaning: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub enum Values {
    /// False by default.
    Flag,
    /// The first is the default.
    Words(&'static [&'static str]),
    Integer {
        default: i64,
        min: i64,
        max: i64,
    },
    /// One of these built-in tables, the first by default, or a file.
    Table(&'static [&'static str]),
    /// The game reads it itself; `form` says what it may be.
    Custom {
        default: &'static str,
        form: &'static str,
    },
    /// A list of edits to cells. A variant's come after those of what it extends.
    Cells,
    /// A table whose entries are set one by one, as `NAME.ENTRY`. Case tells entries apart.
    Entries,
}

impl Switch {
    /// Checks a value, and spells it the standard way.
    pub fn check(&self, node: &Node) -> Result<Node, Fault> {
        let value = match self.values {
            Values::Flag => Value::Flag(node.flag()?),
            Values::Words(words) => {
                Value::Text(words[node.choice(&format!("`{}` value", self.name), words)?].into())
            }
            Values::Integer { min, max, .. } => Value::Integer(node.integer(min..=max)?),
            Values::Table(built_in) => {
                let text = node.text()?;
                let name = built_in.iter().find(|name| same(name, &text));
                Value::Text(name.map_or(text.as_str(), |name| name).into())
            }
            Values::Custom { .. } | Values::Cells | Values::Entries => node.value.clone(),
        };
        Ok(Node { value, ..node.clone() })
    }

    /// The value that it has until a variant sets it; `None` for lists and tables.
    pub fn default(&self) -> Option<String> {
        match self.values {
            Values::Flag => Some("false".to_owned()),
            Values::Words(words) | Values::Table(words) => words.first().map(|&word| word.into()),
            Values::Integer { default, .. } => Some(default.to_string()),
            Values::Custom { default, .. } => Some(default.to_owned()),
            Values::Cells | Values::Entries => None,
        }
    }
}

/// One thing that a variant sets: a switch, `results.DR`, or `set.forces.red.strength`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: String,
    pub value: Node,
}

/// The prefix of settings that change the situation and not the rules.
pub const SET: &str = "set.";

/// A named rule set. The getters take the name of one of the game's switches.
#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub switches: &'static [Switch],
    /// Checked, and in the order in which they were last set.
    pub settings: Vec<Setting>,
}

impl Variant {
    /// What the variant gave the switch, if anything.
    pub fn node(&self, key: &str) -> Option<&Node> {
        self.settings.iter().find(|setting| setting.key == key).map(|setting| &setting.value)
    }

    fn values(&self, name: &str) -> Values {
        let switch = self.switches.iter().find(|switch| switch.name == name);
        switch.expect("a game asks only for its own switches").values
    }

    pub fn flag(&self, name: &str) -> bool {
        assert!(matches!(self.values(name), Values::Flag));
        self.node(name).is_some_and(|node| matches!(node.value, Value::Flag(true)))
    }

    /// The value of a switch of words or tables.
    pub fn word(&self, name: &str) -> &str {
        match (self.node(name).map(|node| &node.value), self.values(name)) {
            (Some(Value::Text(word)), _) => word,
            (_, Values::Words(words) | Values::Table(words)) => words.first().unwrap_or(&""),
            _ => unreachable!("`{name}` is not a switch of words"),
        }
    }

    pub fn integer(&self, name: &str) -> i64 {
        match (self.node(name).and_then(Node::whole), self.values(name)) {
            (Some(number), _) | (_, Values::Integer { default: number, .. }) => number,
            _ => unreachable!("`{name}` is not a switch of numbers"),
        }
    }

    /// The settings whose keys start with `prefix`, with the rest of each key.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a Node)> {
        self.settings.iter().filter_map(move |s| Some((s.key.strip_prefix(prefix)?, &s.value)))
    }

    /// Lays a setting over those that it has.
    pub fn apply(&mut self, mut setting: Setting) {
        if let Some(at) = self.settings.iter().position(|old| old.key == setting.key) {
            let old = self.settings.remove(at);
            let accumulates = |s: &Switch| s.name == old.key && matches!(s.values, Values::Cells);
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
            let value = self.node(switch.name).map(Node::to_string).or_else(|| switch.default());
            Some((switch.name.to_owned(), value?))
        });
        let others = self.settings.iter().filter(|setting| setting.key.contains('.'));
        switches.chain(others.map(|s| (s.key.clone(), s.value.to_string()))).collect()
    }
}
